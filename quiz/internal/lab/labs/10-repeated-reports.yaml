title: Reports go out twice, or late
level: hard
topic: storage-basics
lesson: visibility
symptom: |
  Four workers poll a Storage queue and each builds one report at a time. 120 requests arrive together on the hour. Most
  take about 5 s; one in twenty takes 3 minutes. Customers get the same report several times, and many Deletes are rejected.
  A worker is also killed sometimes, and is back in 10 s. For that reason nobody wants to raise the timeout.
goal: All 120 reports are done within 12 minutes, none twice, by at most 4 handlers.
settings:
  consumers.builder.instances:
    start: 4
    takes: a whole number from 1
    about: Workers, each with one handler.
  consumers.builder.batchSize:
    start: 16
    takes: a whole number from 1 to 32
    about: Messages taken by one Get, from 1 to 32. The worker does them in turn.
  consumers.builder.visibilityTimeout:
    start: 30s
    takes: a duration from 1s to 7d
    about: How long a Get or an Update hides a message, from 1s to 7d.
  consumers.builder.renewEvery:
    takes: a duration from 1ms, or null
    about: How often the worker calls Update on the current message, such as 2m. null is never.
  consumers.builder.maxDequeueCount:
    start: 5
    takes: a whole number from 1
    about: Tries before the worker moves a message to reports-poison.
hints:
  - Run it and read the stories. The visibility timeout expires too early for two different reasons.
  - The timeout starts at the Get for the whole batch, even for messages that wait their turn.
  - A timeout that covers the longest report also hides a killed worker's message for that long. Renewing avoids that.
  - Try a `batchSize` of `1`, and `renewEvery` at `15s` with the timeout at `30s`.
debrief: |
  A message reappears when its visibility timeout expires, and the first worker is not told. Once another Get takes it, the
  old pop receipt is not valid and the Delete fails. That happened to long reports, and to short ones waiting in a batch.
  Taking one at a time ends the waiting. Calling Update during the work covers any length of report, while a killed
  worker's message still returns within one short timeout. A timeout just above 3 minutes can also pass, until the
  day a report takes longer.

  **The cost:** a Get for each message, and a billed Update for each renewal. The renewing is your own code, and must keep
  the new pop receipt that each Update returns: `QueueClient` does not do it for you.
figures:
  Reports done: completed
  Repeat reports: duplicateRuns
  Slowest report: latencyMax
  Deletes rejected: lockLost
  Moved to reports-poison: deadLettered
  Billed operations: operations
mostHandlers: 4
scenario:
  until: 40m
  queues:
    reports: {service: storage}
  producers:
    scheduler: {to: reports, count: 120, properties: {number: {cycle: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]}}}
  consumers:
    builder:
      from: reports
      work: {uniform: [3s, 7s]}
      handle:
        - {when: number = 3, work: 3m}
  faults:
    - {crash: builder, instance: 1, at: 2m, down: 10s}
    - {crash: builder, instance: 1, at: 6m, down: 10s}
  expect: {completed: 120, duplicateRuns: 0, latencyMax: <= 12m}
