title: Long videos are encoded again and again
level: easy
topic: lock-expiry
lesson: functions
symptom: |
  A function encodes videos from a Service Bus queue. Clips take a minute and are fine. Full talks take 11 to 14
  minutes, and each is encoded ten times, then dead-lettered, although the output is good. Every run ends with
  `MessageLockLost`.
goal: All 24 videos are completed, and none is encoded twice.
settings:
  queues.videos.lockDuration:
    start: 1m
    takes: a duration from 5s to 5m
    about: How long a lock lasts, from 5s to 5m.
  queues.videos.maxDeliveryCount:
    start: 10
    takes: a whole number from 1
    about: Deliveries before a message is dead-lettered.
  consumers.encoder.functionTimeout:
    start: 30m
    takes: a duration above 0s, or never
    about: "host.json: a longer run restarts the worker, and every run in it fails."
  consumers.encoder.maxAutoLockRenewalDuration:
    start: 5m
    takes: a duration from 0s, or never
    about: "host.json: how long the host keeps renewing a lock."
hints:
  - Run it and read a story. How long after a talk is delivered does it come again?
  - No single lock can last 14 minutes. It has to be renewed for as long as the work goes on.
  - Set `maxAutoLockRenewalDuration` above the longest run, such as `20m`.
debrief: |
  The host renews a lock only for `maxAutoLockRenewalDuration`, 5 minutes by default. Then the lock expires and the
  message is delivered again. The first run is not told: it continues, and its complete is rejected. Renewing for longer
  than the longest run keeps the message with one handler.

  **The cost:** each renewal is a billed operation, and a run that hangs keeps its message for longer. A short
  `lockDuration` is still useful: it sets how soon a crashed host's messages come back. Azure can also drop a lock
  early, during an update, so the work should still be safe to repeat.
figures:
  Videos completed: completed
  Repeat encodings: duplicateRuns
  MessageLockLost errors: lockLost
  Dead-lettered: deadLettered
  Billed operations: operations
scenario:
  until: 4h
  queues:
    videos: {}
  producers:
    site: {to: videos, rate: 24/h, count: 24, properties: {kind: {cycle: [talk, clip, clip]}}}
  consumers:
    encoder:
      from: videos
      host: functions
      work: {uniform: [40s, 80s]}
      handle:
        - {when: kind = 'talk', work: {uniform: [11m, 14m]}}
  expect: {completed: 24, duplicateRuns: 0}
