title: An outage fills the dead-letter queue
level: hard
topic: dead-letter
lesson: functions
symptom: |
  A function books a carrier for each order on a Service Bus queue, and sends a label to the queue `labels`. One order in
  five goes by air. The air carrier was down for 8 minutes, and each of its orders failed ten times within two seconds and
  was dead-lettered. The carrier has complained about the many calls. The shop's network is poor, and it repeats a send
  after a minute without an answer.
goal: >-
  Each of the 1,200 orders gets exactly one label. Half of all messages are handled within 2 s, by at most 8 handlers,
  and the function runs at most 2,500 times.
settings:
  consumers.booking.handle.0:
    start: throw
    takes: throw, sleep, dead-letter, resend or resend-new-id
    about: >-
      What the code does when the carrier is down: throw; sleep (for 50 s, then throw); dead-letter; resend (schedule a
      copy for a minute later, and complete); or resend-new-id (the same, with a new MessageId).
    choices:
      throw: {when: &air by = 'air', during: &outage [1m, 9m], then: fail}
      sleep: {when: *air, during: *outage, work: 50s, then: fail}
      dead-letter: {when: *air, during: *outage, then: dead-letter}
      resend: {when: *air, during: *outage, send: {to: orders, copy: true, delay: 1m}}
      resend-new-id: {when: *air, during: *outage, send: {to: orders, copy: true, delay: 1m, messageId: {sql: sys.MessageId + '-r'}}}
  consumers.booking.maxConcurrentCalls:
    start: 8
    takes: a whole number from 1
    about: "host.json: handlers."
  consumers.booking.clientRetryOptions.delay:
    start: 800ms
    takes: a duration from 1ms to 5m
    about: "host.json: the base pause between the library's retries."
  queues.orders.maxDeliveryCount:
    start: 10
    takes: a whole number from 1
    about: Deliveries before a message is dead-lettered.
  queues.orders.requiresDuplicateDetection:
    start: true
    takes: true or false
    about: Whether the queue drops a MessageId that it saw in the last 10 minutes.
hints:
  - Run it and read a story. How long does an abandoned message wait before its next delivery?
  - No setting delays an abandoned message, and `clientRetryOptions` covers only calls to the broker. The code has to make the pause.
  - A sleeping handler keeps road orders waiting. A scheduled copy waits in the broker, if the broker accepts it.
  - Duplicate detection drops a copy with the same id, and the shop's retries need it on. Use `resend-new-id`.
debrief: |
  A handler that throws has its message abandoned, and it comes back at once, so ten deliveries last only seconds. A higher
  limit only makes more calls to the carrier, and sleeping blocks the handlers that road orders need. A scheduled copy waits in the
  broker instead. It needs a new `MessageId`, or duplicate detection drops it while reporting success.

  **The cost:** each retry is a further send, receive and complete, and joins the back of the queue. A copy's delivery count
  starts again, so count attempts in a property and dead-letter after enough. A crash between the send and the complete leaves
  both messages, so booking must be safe to repeat. A transaction would prevent that, but .NET's isolated worker is
  reported not to support one.
figures:
  Labels sent: enqueued in labels
  Latency, median: latencyP50
  Function runs: runs
  Dead-lettered: deadLettered
  Dropped as duplicates: duplicatesDropped
  Billed operations: operations
mostHandlers: 8
scenario:
  until: 30m
  queues:
    orders: {}
    labels: {}
  producers:
    shop: {to: orders, rate: 2/s, count: 1200, messageId: "order-{n}", properties: {by: {cycle: [road, road, air, road, road]}}}
  consumers:
    booking:
      from: orders
      host: functions
      work: {uniform: [50ms, 150ms]}
      handle:
        - {when: *air, during: *outage, then: fail}
        - {send: {to: labels}}
  faults:
    - {loseReplies: shop, chance: 1%}
  expect: {latencyP50: <= 2s, runs: <= 2500, entities: {labels: {enqueued: 1200}}}
