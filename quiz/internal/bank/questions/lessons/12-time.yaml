version: 1
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/message-expiration]
questions:
  - id: keep-late-orders-for-refund
    topic: time-to-live
    traps: [10]
    rules: [SB-TTL-1, SB-TTL-3, SB-CFG-4]
    prompt: |-
      Lunch orders are sent with a time to live of 30 minutes, so that the kitchen never gets an old one. Some customers
      paid for orders that expired and cannot be found.

      You need to keep such orders for a refund, and still keep them from the kitchen.

      What should you do?
    scenario:
      queues: {orders: {}}
      producers: {shop: {to: orders, count: 1, timeToLive: 30m}}
      consumers: {kitchen: {from: orders, start: 40m}}
      until: 1h
    goal: {runs: 0, deadLettered: 1}
    options:
      - wrong: Set the queue's default time to live to one day.
        why: The shorter time wins, so an order is still dropped after 30 minutes.
        set: {queues.orders.defaultMessageTimeToLive: 1d}
      - right: Turn on dead-lettering on message expiration.
        why: An expired order then moves to the dead-letter queue, where it stays until someone receives it.
        set: {queues.orders.deadLetteringOnMessageExpiration: true}
      - wrong: Set the queue's maximum delivery count to 1.
        why: That limit counts deliveries, and these orders were never delivered.
        set: {queues.orders.maxDeliveryCount: 1}
      - wrong: Send the orders with no time to live.
        why: The orders are then kept, but the kitchen gets them however old they are.
        set: {producers.shop.timeToLive: null}

  - id: sale-from-noon-to-one
    topic: scheduled-delivery
    rules: [SB-SCH-1, SB-TTL-6]
    prompt: |-
      At 09:00, a shop schedules a Service Bus message for 12:00. The message announces a sale that ends at 13:00.

      You need to make sure that it can be received until 13:00, and no later.

      Which time to live should it have?
    scenario:
      queues: {before: {}, after: {}}
      producers:
        first: {to: before, count: 1, delay: 3h}
        second: {to: after, count: 1, delay: 3h}
      consumers:
        in-time: {from: before, start: 3h59m}
        too-late: {from: after, start: 4h1m}
      until: 5h
    goal: {entities: {before: {completed: 1}, after: {completed: 0}}}
    options:
      - right: 1 hour
        why: The time to live starts at the scheduled time, 12:00.
        set: {producers.first.timeToLive: 1h, producers.second.timeToLive: 1h}
      - wrong: 3 hours
        why: That is the wait before the message is available. It would expire at 15:00.
        set: {producers.first.timeToLive: 3h, producers.second.timeToLive: 3h}
      - wrong: 4 hours
        why: The time to live does not start at the send. The message would expire at 16:00.
        set: {producers.first.timeToLive: 4h, producers.second.timeToLive: 4h}
