title: A worker can save its progress in a Storage message
about: |
  A film takes ten minutes to render. After seven and a half minutes the worker crashes. A second
  worker continues when it can receive the message.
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
    about: extends the visibility timeout every minute, but saves nothing.
    set: {consumers.farm.visibilityTimeout: 2m, consumers.farm.renewEvery: 1m}
    # The last Update, at minute 7, hides it until minute 9.
    expect: {workRedone: ["> 449s", "<= 450s"], lastRunEnd: [">= 19m", "< 19m2s"]}
  storage-progress:
    about: >-
      writes its progress into the message each time that it extends the timeout, with Update
      Message.
    set: {consumers.farm.visibilityTimeout: 2m, consumers.farm.checkpointEvery: 1m}
    expect: {workRedone: ["> 29s", "<= 30s"], lastRunEnd: [">= 12m", "< 12m2s"]}
  service-bus:
    about: renews its lock, but cannot change the message.
    set:
      queues.renders: {lockDuration: 2m}
      consumers.farm.maxAutoLockRenewalDuration: 15m
    # Renewed every 110 s: the last lock runs from 7m20s to 9m20s.
    expect: {workRedone: ["> 449s", "<= 450s"], lastRunEnd: ["> 19m19s", "< 19m22s"]}
  session-state:
    about: saves its progress in Service Bus session state.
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
  figures:
    workRedone: Work repeated
    lastRunEnd: Finished after
  event: crash
  finding: |
    With no saved progress, the second worker repeated {storage.workRedone} of work. With progress
    saved in the message, it repeated only {storage-progress.workRedone}.

    Service Bus cannot change a message, so it repeated {service-bus.workRedone}. With session state
    it repeated {session-state.workRedone}.
  why: |
    Update Message can change a Storage message's text. It returns a new pop receipt, and only the
    newest receipt can delete the message. Session state finishes first because a crash releases a
    session at once, but a message's lock or visibility timeout must expire.
  try: |
    Try `--variant storage-progress --set consumers.farm.checkpointEvery=10s`. Saving more
    often repeats less work, but needs more calls.
