title: Saving progress in the message
about: |
  A film takes ten minutes to render. Seven and a half minutes in, the process
  that has it is killed, and a second machine takes over when it can get the
  message.

  - **storage** extends its visibility timeout every minute but records nothing.
    The second machine starts from the beginning.
  - **storage-progress** uses the same Update Message call to write its progress
    into the message text. The second machine resumes at minute seven.
  - **service-bus** renews its lock, but a message's body cannot be changed, so
    it starts again too.
  - **session-state** is Service Bus's way: progress goes in the session's state.
    It is also the first to go on, because a killed process frees its session at
    once. A message's lock or visibility timeout has to run out.

  Look at the work redone, and at when the last run ended. Each Update returns a
  new pop receipt, and only the newest can delete the message.

  Try `--variant storage-progress --set consumers.farm.checkpointEvery=10s`:
  less is redone, for more calls.
queues:
  renders: {service: storage}
producers:
  studio: {to: renders, count: 1, sessionId: film}
consumers:
  farm: {from: renders, instances: 2, concurrency: 1, work: 10m}
faults:
  - {crash: farm, instance: 1, at: 7m30s, down: 1h}
expect: {runs: 2, completed: 1, lockLost: 0}
variants:
  storage:
    set: {consumers.farm.visibilityTimeout: 2m, consumers.farm.renewEvery: 1m}
    # The last Update, at minute 7, hides it until minute 9.
    expect: {workRedone: ["> 449s", "<= 450s"], lastRunEnd: [">= 19m", "< 19m2s"]}
  storage-progress:
    set: {consumers.farm.visibilityTimeout: 2m, consumers.farm.checkpointEvery: 1m}
    expect: {workRedone: ["> 29s", "<= 30s"], lastRunEnd: [">= 12m", "< 12m2s"]}
  service-bus:
    set:
      queues.renders: {lockDuration: 2m}
      consumers.farm.maxAutoLockRenewalDuration: 15m
    # Renewed every 110 s: the last lock runs from 7m20s to 9m20s.
    expect: {workRedone: ["> 449s", "<= 450s"], lastRunEnd: ["> 19m19s", "< 19m22s"]}
  session-state:
    set:
      queues.renders: {lockDuration: 2m, requiresSession: true}
      consumers.farm.maxAutoLockRenewalDuration: 15m
      consumers.farm.keepState: session-state
      consumers.farm.checkpointEvery: 1m
    # The second machine has the session at 7m30s, and three minutes remain.
    expect: {workRedone: ["> 29s", "<= 30s"], lastRunEnd: ["> 10m30s", "< 10m37s"]}
focus:
  problem: storage
  fix: storage-progress
  figures: [workRedone, lastRunEnd]
  event: crash
