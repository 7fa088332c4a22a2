title: Customers are charged twice
level: medium
topic: duplicate-detection
lesson: once
symptom: |
  Shop tills send payments to a Service Bus queue over a poor network, each with its own `MessageId`. About one in twenty is
  charged twice, a minute apart. The two have the same id, but different sequence numbers. Duplicate detection is on.
  The tills log a timeout for just those payments, and then success. Billing itself sometimes fails, and a later try works.
goal: Each of the 1,000 payments is charged exactly once, and no till reports a failed send.
settings:
  producers.till.clientRetryOptions.maxRetries:
    start: 5
    takes: a whole number from 0 to 100
    about: How often the till's library repeats a failed send.
  queues.payments.lockDuration:
    start: 30s
    takes: a duration from 5s to 5m
    about: How long a lock lasts, from 5s to 5m.
  queues.payments.maxDeliveryCount:
    start: 10
    takes: a whole number from 1
    about: Deliveries before a message is dead-lettered.
  queues.payments.duplicateDetectionHistoryTimeWindow:
    start: 30s
    takes: a duration from 20s to 7d
    about: How long the queue remembers an id, from 20s to 7d.
  consumers.billing.mode:
    start: peek-lock
    takes: peek-lock or receive-and-delete
    about: "How billing receives: peek-lock or receive-and-delete."
hints:
  - A redelivery keeps its sequence number, so these are two messages. Run it and read a story, to see who made the second.
  - The first send worked, but its answer was lost. The till waits for its `TryTimeout`, a minute, and then sends again.
  - The queue must remember an id until the last retry, and there can be five. Try a window of `10m`.
debrief: |
  A sender that gets no answer cannot know whether its message was stored, so it sends again. Duplicate detection drops the
  repeat and reports success, but only while it remembers the id. So let the window cover every retry: here up to five
  timeouts of a minute, and the pauses between them.

  **The cost:** a longer window lowers the queue's throughput, and the Basic tier has no duplicate detection. It covers
  sends only. A message that is delivered again after a crash or a lost lock still runs twice, so billing should also
  record the ids that it has charged.
figures:
  Messages completed: completed
  Charged twice: duplicateRuns
  Sends reported as failed: sendFailed
  Repeats dropped by the queue: duplicatesDropped
  Locks lost: lockLost
scenario:
  until: 20m
  queues:
    payments: {requiresDuplicateDetection: true}
  producers:
    till: {to: payments, rate: 2/s, count: 1000, messageId: "payment-{n}"}
  consumers:
    billing: {from: payments, concurrency: 4, work: {uniform: [100ms, 500ms]}, handle: [{chance: 1%, then: fail}]}
  faults:
    - {loseReplies: till, chance: 5%}
  expect: {completed: 1000, duplicateRuns: 0, sendFailed: 0}
