title: Messages expire while nobody reads them
about: |
  A meter sends a reading every hour. The billing worker is switched off over
  the holidays and comes back after ten days, to 240 readings or fewer.

  - **service-bus** keeps them all. On Standard and Premium, messages by default
    never expire. (Basic keeps them for 14 days at most.)
  - **ttl-7d** gives the queue a time to live of a week. The first three days'
    readings are dropped without a trace.
  - **dead-letter** also sets `deadLetteringOnMessageExpiration`, so they can be
    found in the dead-letter queue, where nothing expires.
  - **storage** loses the same 72 with no setting at all: seven days is its
    default.
  - **storage-never** sends with a time to live of -1, which means never. Seven
    days is a default, no longer a limit.

  Look at what expired, and what was dead-lettered instead.

  Try `--set producers.meter.timeToLive=30d`: on Service Bus, the queue's
  shorter time silently wins.
queues:
  readings: {}
producers:
  meter: {to: readings, start: 30m, every: 1h, count: 240}
consumers:
  billing: {from: readings, start: 10d, work: 100ms}
expect: {enqueued: 240, pending: 0}
variants:
  service-bus:
    expect: {completed: 240, expired: 0}
  ttl-7d:
    set: {queues.readings.defaultMessageTimeToLive: 7d}
    expect: {completed: 168, expired: 72, deadLettered: 0}
  dead-letter:
    set:
      queues.readings.defaultMessageTimeToLive: 7d
      queues.readings.deadLetteringOnMessageExpiration: true
    expect: {completed: 168, expired: 0, deadLettered: 72}
  storage:
    set: {queues.readings.service: storage}
    expect: {completed: 168, expired: 72, deadLettered: 0}
  storage-never:
    set: {queues.readings.service: storage, producers.meter.timeToLive: never}
    expect: {completed: 240, expired: 0}
focus:
  problem: ttl-7d
  fix: dead-letter
  figures: [expired, deadLettered, completed]
  event: expire
