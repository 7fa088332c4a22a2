title: A message expires when its time to live ends
about: |
  A meter sends a reading every hour. The worker that receives them is stopped for ten days, so 240
  readings must wait.
queues:
  readings: {}
producers:
  meter: {to: readings, start: 30m, every: 1h, count: 240}
consumers:
  billing: {from: readings, start: 10d, work: 100ms}
expect: {enqueued: 240, pending: 0}
variants:
  service-bus:
    about: uses Service Bus Standard with its default settings.
    expect: {completed: 240, expired: 0}
  ttl-7d:
    about: gives the queue a time to live (TTL) of seven days.
    set: {queues.readings.defaultMessageTimeToLive: 7d}
    expect: {completed: 168, expired: 72, deadLettered: 0}
  dead-letter:
    about: has a TTL of seven days, and sets `deadLetteringOnMessageExpiration`.
    set:
      queues.readings.defaultMessageTimeToLive: 7d
      queues.readings.deadLetteringOnMessageExpiration: true
    expect: {completed: 168, expired: 0, deadLettered: 72}
  storage:
    about: uses a Storage queue with its default settings.
    set: {queues.readings.service: storage}
    expect: {completed: 168, expired: 72, deadLettered: 0}
  storage-never:
    about: sends to Storage with a TTL of -1, which means never expire.
    set: {queues.readings.service: storage, producers.meter.timeToLive: never}
    expect: {completed: 240, expired: 0}
focus:
  problem: ttl-7d
  fix: dead-letter
  figures:
    expired: Expired and deleted
    deadLettered: Dead-lettered
    completed: Processed
  event: expire
  finding: |
    With a time to live of {ttl-7d.entities.readings.defaultMessageTimeToLive}, {ttl-7d.expired} of
    {ttl-7d.enqueued} readings expired and were deleted. With dead-lettering on expiration, the
    {dead-letter.deadLettered} were kept in the dead-letter queue.

    With default settings, Storage deleted {storage.expired} readings, and Service Bus deleted
    {service-bus.expired}.
  why: |
    By default, a message expires after seven days on Storage, after 14 days on Service Bus Basic,
    and never on Standard and Premium. The sender gets no error. Messages do not expire in a
    dead-letter queue.
  try: |
    Try it with `--set producers.meter.timeToLive=30d`. On Service Bus, the queue's shorter TTL
    still applies.
