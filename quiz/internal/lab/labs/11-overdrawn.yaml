title: Withdrawals overtake deposits
level: hard
topic: fifo
lesson: going-faster
symptom: |
  A bank sends 10 entries a second for 40 accounts to a Service Bus queue, in order, with the account as `SessionId`.
  Some are posted out of order, and accounts show as overdrawn. An entry takes about 400 ms. One run in twenty hits a
  database deadlock and throws, and a later try works.
goal: All 2,000 entries are posted, in order for each account, 99% within 10 s, by at most 16 handlers.
settings:
  queues.entries.requiresSession:
    start: false
    takes: true or false
    about: "Whether the queue has sessions: true or false."
  queues.entries.maxDeliveryCount:
    start: 10
    takes: a whole number from 1
    about: Deliveries before a message is dead-lettered.
  consumers.ledger.concurrency:
    start: 16
    takes: a whole number from 1
    about: Handlers; with sessions, the sessions held at once.
  consumers.ledger.prefetchCount:
    start: 10
    takes: a whole number from 0 to 100000
    about: Messages fetched ahead; with sessions, for each one. 0 is off.
  consumers.ledger.sessionIdleTimeout:
    takes: a duration from 1ms, or null
    about: "With sessions: the wait for a session's next message, such as 30s. null leaves it unset."
hints:
  - A queue delivers messages in order, but handlers finish in any order. One handler would be far too slow.
  - A `SessionId` does nothing until the queue requires sessions. Then 40 busy accounts share 16 slots, each for one session.
  - With sessions on, read the story of an entry that is still out of order. Where was the next entry when it failed?
  - Turn sessions on, set `sessionIdleTimeout` to `500ms`, and set `prefetchCount` to `0`.
debrief: |
  Three changes are needed. Sessions give each account to one handler at a time. A short `sessionIdleTimeout` makes a slot
  release an empty session, so that 16 slots can serve 40. And with no prefetch, a failed entry is the next one
  served; with a buffer, the entries already in it go first.

  **The cost:** one account can go no faster than one handler, and an entry that keeps failing blocks its account until it
  is dead-lettered. Sessions need Standard or Premium, and cannot be turned on for an existing queue: on Azure this fix
  means a new queue.
figures:
  Entries posted: completed
  Out of order: outOfOrder
  Latency, p99: latencyP99
  Dead-lettered: deadLettered
  Handlers busy: utilization
  Billed operations: operations
mostHandlers: 16
scenario:
  until: 6m
  queues:
    entries: {}
  producers:
    bank: {to: entries, rate: 10/s, count: 2000, sessionId: {between: [1, 40], text: "account-{n}"}}
  consumers:
    ledger:
      from: entries
      work: {uniform: [100ms, 700ms]}
      handle:
        - {chance: 5%, then: fail}
  expect: {completed: 2000, outOfOrder: 0, latencyP99: <= 10s}
