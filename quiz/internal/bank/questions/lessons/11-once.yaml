version: 1
exams: [az-204, ai-200]
questions:
  - id: resend-after-half-an-hour
    topic: duplicate-detection
    traps: [12]
    rules: [SB-DUP-1, SB-DUP-4, SB-CFG-7]
    sources: [/azure/service-bus-messaging/duplicate-detection]
    prompt: |-
      A queue has duplicate detection with a window of 10 minutes. A phone app uses the order number as the `MessageId`.
      When it loses its connection, it may send an order again up to 30 minutes later.

      You need to make the queue accept each order only once.

      What should you do?
    scenario:
      queues: {orders: {requiresDuplicateDetection: true, duplicateDetectionHistoryTimeWindow: 10m}}
      producers: {app: {to: orders, times: [0, 30m], messageId: order-7}}
      consumers: {worker: {from: orders, work: 1s}}
      until: 1h
    goal: {enqueued: 1}
    options:
      - wrong: Give each attempt a new `MessageId`.
        why: The broker then sees two different messages, and stores both.
        set: {producers.app.messageId: "attempt-{n}"}
      - wrong: Also put the order number in `CorrelationId`.
        why: Duplicate detection does not read `CorrelationId`.
        set: {producers.app.correlationId: order-7}
      - wrong: Raise the lock duration to 5 minutes.
        why: A lock is for receiving. It has no effect on which sends are stored.
        set: {queues.orders.lockDuration: 5m}
      - right: Raise the window to one hour.
        why: The broker then still remembers the `MessageId` when the second send comes.
        set: {queues.orders.duplicateDetectionHistoryTimeWindow: 1h}

  - id: card-charge-outside-transaction
    topic: transactions
    traps: [6, 13]
    rules: [SB-TX-1, SB-TX-2, SB-TX-7, SB-DUP-5]
    sources: [/azure/service-bus-messaging/service-bus-transactions]
    prompt: |-
      A worker receives an order, and charges a card through a bank's web API. Then it sends to `shipping` and completes the
      order, both in one transaction. After a crash, a customer was charged twice.

      You need to prevent this.

      What should you do?
    options:
      - wrong: Call the bank inside the Service Bus transaction.
        why: The transaction covers only Service Bus operations. A rollback does not undo the charge.
      - right: Have the bank ignore a repeated order number.
        why: The order is delivered again after a crash, so the charge must be idempotent.
      - wrong: Use duplicate detection on the queue of orders.
        why: The order was sent once and delivered twice. Duplicate detection checks only sends.
      - wrong: Receive the order inside the transaction.
        why: A receive is never part of a transaction, and the charge would still be repeated.
