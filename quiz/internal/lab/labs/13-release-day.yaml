title: Each release repeats exports and delays others
level: hard
topic: deploy
lesson: functions
symptom: |
  Four containers make exports from a Service Bus queue. An export takes 40 to 65 seconds. The team deploys a new version,
  and a container needs two minutes to start. After each deploy, some exports begin again, and new ones wait for
  minutes. The worker is written in Python, and its log has `MessageLockLostError` even between deploys.
goal: All 300 exports are completed, none is begun twice, and none takes longer than 2 minutes from its request.
settings:
  faults.0.grace:
    start: 30s
    takes: a duration from 0s
    about: The time that a container has to end, before the deploy kills it.
  faults.0.atOnce:
    start: 4
    takes: a whole number from 1
    about: How many containers the deploy stops at the same time.
  consumers.exporter.maxAutoLockRenewalDuration:
    takes: a duration from 0s, or never
    about: How long an `AutoLockRenewer` renews a lock. With null, the code has none.
  consumers.exporter.mode:
    start: peek-lock
    takes: peek-lock or receive-and-delete
    about: The receive mode.
  queues.exports.lockDuration:
    start: 1m
    takes: a duration from 5s to 5m
    about: How long a lock lasts.
hints:
  - Run it and read the stories. Exports are repeated for two different reasons. What are they?
  - Python's library renews no lock unless you ask for it. And a container is killed while it still works.
  - While all four containers restart, nobody receives. Three containers are enough for the load.
  - Set `maxAutoLockRenewalDuration` to 5m, `grace` to 90s, and `atOnce` to 1.
debrief: |
  The .NET processor renews locks by default, but Python's receiver does not. So each export of more than a minute lost its
  lock. A grace period longer than the longest export lets a container finish what it has begun. Stopping one container at
  a time leaves three to take new exports.

  **The cost:** a deploy now takes about ten minutes, and old and new code run together in that time. Both must understand
  the same messages. You also pay for one container more than the load needs. A crash still repeats an export.
figures:
  Exports completed: completed
  Exports begun again: reruns
  Latency, longest: latencyMax
  Lock lost errors: lockLost
  Work done again: workRedone
scenario:
  until: 45m
  queues:
    exports: {}
  producers:
    portal: {to: exports, every: 6s, count: 300}
  consumers:
    exporter: {from: exports, sdk: python, instances: 4, concurrency: 4, work: {uniform: [40s, 65s]}}
  faults:
    - {deploy: exporter, at: 5m, down: 2m}
  expect: {completed: 300, reruns: 0, latencyMax: <= 2m}
