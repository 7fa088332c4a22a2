title: Orders vanish when the worker restarts
level: easy
topic: receive-modes
lesson: locks
symptom: |
  Customers paid for orders that never reached the warehouse. The shop's sends all succeeded, and the Service Bus queue
  and its dead-letter queue are empty. Each missing order was placed just before the worker's container was killed,
  which happens every few minutes; it is back in 10 s. An order takes about 2 s.
goal: Despite the restarts, all 1,500 orders complete, each within a minute.
settings:
  consumers.worker.mode:
    start: receive-and-delete
    takes: peek-lock or receive-and-delete
    about: "How the worker receives: receive-and-delete or peek-lock."
  consumers.worker.prefetchCount:
    start: 20
    takes: a whole number from 0 to 100000
    about: Messages fetched ahead into the worker's memory. 0 is off.
  queues.orders.lockDuration:
    start: 5m
    takes: a duration from 5s to 5m
    about: How long a lock lasts, from 5s to 5m.
  queues.orders.maxDeliveryCount:
    start: 10
    takes: a whole number from 1
    about: Deliveries before a message is dead-lettered.
hints:
  - Run it and read the story of a lost order. Where was the only copy when the worker crashed?
  - Receive-and-delete removes a message when it is delivered. In peek-lock the broker keeps it until it is completed.
  - A crashed worker's messages stay locked until their locks expire. Use `peek-lock`, with a lock such as `30s`.
debrief: |
  In receive-and-delete the worker holds the only copy, so a crash loses whatever it was handling or had prefetched.
  In peek-lock the broker keeps each message until it is completed, and delivers it again when its lock expires.
  So `lockDuration` is also how long recovery takes.

  **The cost:** a third billed operation for each message, the complete. And delivery is now at least once: a crash
  after the work but before the complete repeats the work, so the handler must be safe to run twice.
figures:
  Orders completed: completed
  Slowest order: latencyMax
  Lost: lost
  Dead-lettered: deadLettered
  Billed operations: operations
scenario:
  until: 20m
  queues:
    orders: {}
  producers:
    shop: {to: orders, rate: 3/s, count: 1500}
  consumers:
    worker: {from: orders, concurrency: 16, work: {uniform: [1s, 3s]}}
  faults:
    - {crash: worker, at: 1m, down: 10s}
    - {crash: worker, at: 4m, down: 10s}
    - {crash: worker, at: 7m, down: 10s}
  expect: {completed: 1500, latencyMax: <= 1m}
