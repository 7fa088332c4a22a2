title: In a transaction, all operations succeed or none does
about: |
  For each of 100 orders, billing sends a message to shipping and then completes the order. On every
  tenth order, it crashes between the two.
queues:
  orders: {}
  shipping: {}
producers:
  shop: {to: orders, every: 2s, count: 100, messageId: "order-{n}"}
consumers:
  billing:
    from: orders
    work: 200ms
    handle:
      - when: "sys.MessageId LIKE '%0' AND sys.DeliveryCount = 1"
        send: [{to: shipping, copy: true}]
        then: crash
        down: 1s
      - send: [{to: shipping, copy: true}]
  warehouse: {from: shipping, work: 200ms}
expect:
  lost: 0
  pending: 0
  entities:
    orders: {runs: 110, completed: 100}
variants:
  separate:
    about: sends and completes in two separate operations.
    expect:
      entities:
        shipping: {enqueued: 110, completed: 110}
  transaction:
    about: >-
      sends and completes in one transaction. With two queues, the client needs
      `EnableCrossEntityTransactions`.
    set:
      consumers.billing.enableCrossEntityTransactions: true
      consumers.billing.handle:
        - when: "sys.MessageId LIKE '%0' AND sys.DeliveryCount = 1"
          send: [{to: shipping, copy: true}]
          transaction: true
          then: crash
          down: 1s
        - send: [{to: shipping, copy: true}]
          transaction: true
    expect:
      entities:
        shipping: {enqueued: 100, completed: 100}
  detection:
    about: >-
      has no transaction. The message to shipping has the order's `MessageId`, and that queue has
      duplicate detection.
    set: {queues.shipping.requiresDuplicateDetection: true}
    expect:
      duplicatesDropped: 10
      entities:
        shipping: {enqueued: 100, completed: 100}
  storage:
    about: has no transactions and no duplicate detection.
    set: {queues.orders.service: storage, queues.shipping.service: storage}
    expect:
      entities:
        shipping: {enqueued: 110, completed: 110}
focus:
  problem: separate
  fix: transaction
  figures:
    entities.shipping.enqueued: Parcels shipped
    entities.orders.completed: Orders completed
  event: crash
  finding: |
    Without a transaction, {separate.entities.orders.completed} orders became
    {separate.entities.shipping.enqueued} parcels. With a transaction, they became exactly
    {transaction.entities.shipping.enqueued}.

    Duplicate detection also gave {detection.entities.shipping.enqueued} parcels. Storage has
    neither, and gave {storage.entities.shipping.enqueued}.
  why: |
    After a crash, the order is delivered again, and billing sends again. In a transaction, the
    first send was rolled back, so shipping gets only one. A transaction covers only Service Bus: it
    does not undo a write to your database.
  try: |
    Try it with `--variant detection` and a window that ends before the redelivery:
    `--set queues.shipping.duplicateDetectionHistoryTimeWindow=20s`.
