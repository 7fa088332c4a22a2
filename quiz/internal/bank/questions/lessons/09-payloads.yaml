version: 1
topic: payloads
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/service-bus-messages-payloads]
questions:
  - id: two-parcels-one-order
    traps: [12]
    rules: [SB-MSG-2, SB-MSG-4, SB-DUP-1, SB-DUP-2]
    prompt: >-
      An order can have several parcels. You send one message for each parcel, to a queue with duplicate detection. You need
      to store each parcel once, even if its send is repeated. Support must find all the messages of an order. What should
      you set?
    scenario:
      servicebus: {latency: 0}
      queues: {parcels: {requiresDuplicateDetection: true}}
      producers: {shop: {to: parcels, every: 1s, count: 3}}
    goal: {pending: 2}
    options:
      - wrong: "`MessageId` to the order, and `CorrelationId` to the parcel"
        why: The second parcel would have the same `MessageId` as the first, so the broker would drop it.
        set: {producers.shop.messageId: order-17, producers.shop.correlationId: {cycle: [parcel-1, parcel-2]}}
      - right: "`MessageId` to the parcel, and `CorrelationId` to the order"
        why: "`MessageId` identifies one message, and `CorrelationId` connects the messages that belong together."
        set: {producers.shop.messageId: {cycle: [parcel-1, parcel-2]}, producers.shop.correlationId: order-17}
      - wrong: "`MessageId` to a new value for every send, and `CorrelationId` to the order"
        why: A repeated send would have a new ID, so the broker would store that parcel twice.
        set: {producers.shop.correlationId: order-17}
      - wrong: "`MessageId` to the order, and `Subject` to the parcel"
        why: Duplicate detection does not look at `Subject`, so it would drop the second parcel.
        set: {producers.shop.messageId: order-17, producers.shop.subject: {cycle: [parcel-1, parcel-2]}}

  - id: tills-with-wrong-clocks
    rules: [SB-MSG-3, SB-ORD-1, SB-MSG-5]
    prompt: >-
      A discount applies to orders that reach the queue before midnight. Some senders have wrong clocks, and a message may
      wait for hours before a worker receives it. You need the worker to decide if an order gets the discount. What should it
      read?
    options:
      - wrong: A time in an application property
        why: The sender writes application properties, so this time comes from a clock that may be wrong.
      - right: The enqueued time
        why: The broker sets it when it stores the message, and a sender cannot change it.
      - wrong: The sequence number
        why: It says which of two messages was stored first. It is not a time.
      - wrong: The worker's own clock
        why: That gives the time of the delivery, which may be hours after the order arrived.
