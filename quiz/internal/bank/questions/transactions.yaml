version: 1
topic: transactions
exams: [az-204]
sources: [/azure/service-bus-messaging/service-bus-transactions]
questions:
  - id: send-then-crash
    traps: [6]
    rules: [SB-RECV-4, SB-SEND-1]
    prompt: >-
      A handler in peek-lock mode receives an order, sends a request to the queue `shipping`, and then completes the
      order. It uses no transaction. It crashes once, just after the send, and works normally after a restart. Both
      queues have default settings. How many requests does `shipping` get?
    scenario:
      queues: {orders: {}, shipping: {}}
      producers: {shop: {to: orders, count: 1}}
      consumers:
        billing:
          from: orders
          work: 1s
          handle:
            - {when: sys.DeliveryCount = 1, send: [{to: shipping}], then: crash}
            - {send: [{to: shipping}]}
    options:
      - right: Two, because the order is handled again
        why: >-
          The first request was stored when its send succeeded. The order was not completed, so it is delivered again
          and causes a second request.
        if: {entities: {shipping: {enqueued: 2}}}
      - wrong: One, because the crash undoes the first send
        why: Only a transaction can undo a send.
        if: {entities: {orders: {runs: 2}, shipping: {enqueued: 1}}}
      - wrong: One, because the send settles the order
        why: A send to one queue does nothing to a message locked in another.
        if: {entities: {orders: {runs: 1}, shipping: {enqueued: 1}}}
      - wrong: None, because the order is dead-lettered
        why: One crash is one delivery, and the default limit is ten.
        if: {entities: {orders: {deadLettered: 1}, shipping: {enqueued: 0}}}

  - id: one-request-per-order
    rules: [SB-TX-1, SB-TX-5, SB-DUP-1, SB-RECV-4]
    sources: [/azure/service-bus-messaging/service-bus-transactions, /azure/service-bus-messaging/duplicate-detection]
    prompt: |-
      A handler receives an order from `orders`, sends a request to `shipping`, and completes the order. Both queues are in
      one Standard namespace. The handler can crash after the send, and restarts within a minute.

      You need to put exactly one request in `shipping` for each order.

      Does the proposal meet the goal?
    scenario:
      queues: {orders: {}, shipping: {}}
      producers: {shop: {to: orders, count: 1}}
      consumers:
        billing:
          from: orders
          work: 1s
          handle:
            - {when: sys.DeliveryCount = 1, send: [{to: shipping, copy: true}], then: crash}
            - {send: [{to: shipping, copy: true}]}
    goal: {entities: {shipping: {enqueued: 1}}}
    proposals:
      - right: Send and complete inside one cross-entity transaction.
        why: The crash happens before the commit, so the first request is never stored. The second attempt commits both operations.
        set:
          consumers.billing.enableCrossEntityTransactions: true
          consumers.billing.handle:
            - {when: sys.DeliveryCount = 1, send: [{to: shipping, copy: true}], transaction: true, then: crash}
            - {send: [{to: shipping, copy: true}], transaction: true}
      - wrong: Create `orders` with duplicate detection and a one-hour window.
        why: The order was sent only once. It is the request that is sent twice, and to another queue.
        set: {queues.orders: {requiresDuplicateDetection: true, duplicateDetectionHistoryTimeWindow: 1h}}
      - right: >-
          Create `shipping` with duplicate detection and a one-hour window, and use the order number as the request's
          `MessageId`.
        why: The handler sends twice, but the broker discards the duplicate.
        set: {queues.shipping: {requiresDuplicateDetection: true, duplicateDetectionHistoryTimeWindow: 1h}}
      - wrong: Increase the lock duration of `orders` to five minutes.
        why: The order is delivered again later, and the request is still sent twice.
        set: {queues.orders.lockDuration: 5m}

  - id: what-joins-a-transaction
    rules: [SB-TX-1, SB-TX-7]
    prompt: Which two operations can be part of a Service Bus transaction, and so be undone by a rollback?
    options:
      - right: Dead-lettering a locked message
        why: Every way of settling a message in peek-lock mode can be part of a transaction.
      - wrong: Inserting a row in Azure SQL Database
        why: Service Bus does not share a transaction with any other service.
      - right: Sending a message to a topic
        why: The message is not visible until the commit. After a rollback, it does not exist.
      - wrong: Adding a message to a Storage queue
        why: Storage queues have no transactions, and cannot be part of a Service Bus transaction.
      - wrong: Receiving a message from a queue
        why: The receive happens before the transaction. Only the settlement is part of it.

  - id: csharp-scope-not-completed
    rules: [SB-TX-2, SB-TX-6]
    prompt: >-
      The client has `EnableCrossEntityTransactions` set, and `order` was received in peek-lock. This code runs without
      an exception. What is the result?
    language: csharp
    code: |
      using (var scope = new TransactionScope(
          TransactionScopeAsyncFlowOption.Enabled))
      {
          await receiver.CompleteMessageAsync(order);
          await sender.SendMessageAsync(invoice);
      }
    options:
      - wrong: The order is removed, and the invoice is sent.
        why: That needs a commit. The transaction commits only if the code calls `scope.Complete()`.
      - wrong: The order is still in its queue, and the invoice is sent.
        why: The send is part of the transaction, and is rolled back with the completion.
      - right: The order is still in its queue, and no invoice is sent.
        why: The code never calls `scope.Complete()`, so leaving the block rolls both operations back.
      - wrong: The order is removed, and no invoice is sent.
        why: Either all the operations of a transaction happen, or none. Completing the message does not commit the transaction.
