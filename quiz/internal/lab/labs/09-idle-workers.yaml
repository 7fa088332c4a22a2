title: A backlog grows while workers sit idle
level: medium
topic: multiplexing
lesson: functions
symptom: |
  A function tracks parcels from a Service Bus queue with sessions, one for each parcel. A scan arrives about every
  500 ms, rarely for the same parcel as the last, and takes 1 s. Tracking is now many minutes behind. The function handles
  a few scans, does nothing for a minute, and handles a few more. There are no errors, and the CPU is idle.
goal: All 1,000 scans are completed, in order for each parcel, 99% within 10 s, by at most 16 handlers.
settings:
  consumers.tracker.maxConcurrentSessions:
    start: 8
    takes: a whole number from 1
    about: "host.json: sessions held at once."
  consumers.tracker.maxConcurrentCallsPerSession:
    start: 1
    takes: a whole number from 1
    about: "host.json: handlers in each session."
  consumers.tracker.prefetchCount:
    start: 0
    takes: a whole number from 0 to 100000
    about: "host.json: messages fetched ahead for each session. 0 is off."
  consumers.tracker.sessionIdleTimeout:
    takes: a duration from 1ms, or null
    about: "host.json: the wait for a session's next message, such as 30s. null leaves it unset."
  queues.scans.lockDuration:
    start: 1m
    takes: a duration from 5s to 5m
    about: How long a session's lock lasts, from 5s to 5m.
hints:
  - Run it and read the slowest scan's story. The function holds 8 sessions at once. What were those 8 slots doing?
  - A slot keeps an empty session, in case another message comes. By default it waits for `TryTimeout`, a minute.
  - Each scan holds a slot for its work plus the idle wait. Try a `sessionIdleTimeout` of `1s`.
debrief: |
  Each scan held a slot for 1 s of work and 60 s of waiting on its empty session, so 8 slots managed about 8 scans a
  minute of the 120 that arrived. A short `sessionIdleTimeout` frees the slot for a session that has work. More slots would
  also work, but you would need over 120.

  **The cost:** a session whose messages come a little further apart than the timeout is closed and accepted again for
  each one, which takes more calls. Keep a longer timeout where a few sessions are always busy.
figures:
  Scans completed: completed
  Out of order: outOfOrder
  Latency, p99: latencyP99
  Handlers busy: utilization
  Left in the queue after 12 min: pending
  Billed operations: operations
mostHandlers: 16
scenario:
  until: 12m
  queues:
    scans: {requiresSession: true}
  producers:
    depot: {to: scans, rate: 2/s, count: 1000, sessionId: {between: [1, 2000], text: "parcel-{n}"}}
  consumers:
    tracker: {from: scans, host: functions, work: {uniform: [500ms, 1500ms]}}
  expect: {completed: 1000, outOfOrder: 0, latencyP99: <= 10s}
