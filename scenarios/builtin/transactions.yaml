title: Complete and send, both or neither
about: |
  For each of 100 orders, billing sends a message to shipping and then completes
  the order. On every tenth order it crashes between the two.

  - **separate** has sent the message already. The order comes back and is sent
    again: 110 parcels for 100 orders.
  - **transaction** commits the send and the completion as one. After a crash
    neither has happened, so there are 100 parcels; the ten sends that were
    rolled back count as failed. Because two queues are involved, the client
    needs `EnableCrossEntityTransactions`.
  - **detection** gets there another way: the message to shipping reuses the
    order's `MessageId`, and that queue drops duplicates.
  - **storage** has neither transactions nor duplicate detection.

  Look at how many messages `shipping` received. Billing runs 110 times in every
  variant: a transaction covers Service Bus operations only, and would not undo
  a write to your database.

  Try `--variant detection --set queues.shipping.duplicateDetectionHistoryTimeWindow=20s`:
  the order returns after its lock of a minute, and by then its id is forgotten.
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
    expect:
      entities:
        shipping: {completed: 110}
  transaction:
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
        shipping: {completed: 100}
  detection:
    set: {queues.shipping.requiresDuplicateDetection: true}
    expect:
      duplicatesDropped: 10
      entities:
        shipping: {completed: 100}
  storage:
    set: {queues.orders.service: storage, queues.shipping.service: storage}
    expect:
      entities:
        shipping: {completed: 110}
focus:
  problem: separate
  fix: transaction
  figures: [entities.shipping.enqueued, entities.orders.completed]
  event: crash
