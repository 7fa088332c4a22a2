title: A speed-up made the import slower
level: medium
topic: prefetch
lesson: going-faster
symptom: |
  Each night 1,500 rows arrive at once on a Service Bus queue. A worker on another continent, where a call takes 250 ms,
  imports them with 2 handlers at about 400 ms a row. That took 11 minutes, so someone turned on prefetch. Now the first
  minute goes well, then nearly every complete fails with `MessageLockLost`, and rows are imported many times over.
goal: All 1,500 rows are completed within 9 minutes, none twice, by at most 2 handlers.
settings:
  consumers.importer.concurrency:
    start: 2
    takes: a whole number from 1
    about: Handlers in the worker.
  consumers.importer.prefetchCount:
    start: 1000
    takes: a whole number from 0 to 100000
    about: Messages fetched ahead into the worker's memory. 0 is off.
  consumers.importer.maxAutoLockRenewalDuration:
    start: 5m
    takes: a duration from 0s, or never
    about: How long the worker keeps renewing a lock.
  queues.rows.lockDuration:
    start: 1m
    takes: a duration from 5s to 5m
    about: How long a lock lasts, from 5s to 5m.
  queues.rows.maxDeliveryCount:
    start: 10
    takes: a whole number from 1
    about: Deliveries before a message is dead-lettered.
hints:
  - A handler takes much less than a minute. Run it and read a story, to see when the lock starts.
  - A message is locked when it enters the buffer, and nothing renews it there. How long does the 1,000th wait?
  - With no buffer, each row waits for one more call. A `prefetchCount` of `10` avoids that, and empties in seconds.
debrief: |
  A prefetched message is already locked, and renewal starts only when a handler takes it. The worker clears about 3 rows
  a second, so the end of a buffer of 1,000 waited over 5 minutes, which is more than the longest lock. Those rows were still
  handled, and also delivered again. A small buffer avoids the wait for each receive just as well.

  **The cost:** no other receiver can get a buffered message, and after a crash it waits for its lock to
  expire. Prefetch saves no billed operations. Keep the time to empty the buffer within about a third of the lock.
figures:
  Rows completed: completed
  Repeat imports: duplicateRuns
  Last run ended after: lastRunEnd
  MessageLockLost errors: lockLost
  Dead-lettered: deadLettered
  Left in the queue after 30 min: pending
mostHandlers: 2
scenario:
  until: 30m
  servicebus: {latency: 250ms}
  queues:
    rows: {}
  producers:
    export: {to: rows, every: 2ms, count: 1500}
  consumers:
    importer: {from: rows, work: {uniform: [300ms, 500ms]}}
  expect: {completed: 1500, duplicateRuns: 0, lastRunEnd: <= 9m}
