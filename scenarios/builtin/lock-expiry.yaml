title: If a lock expires, the message is processed again
about: |
  Five videos each take 90 seconds to encode, but a lock lasts 60 seconds. If it expires, the
  handler continues, and another handler gets the message.
queues:
  videos: {lockDuration: 60s}
producers:
  uploads: {to: videos, every: 1m, count: 5}
consumers:
  encoder: {from: videos, concurrency: 12, work: 90s}
expect: {offered: 5, lost: 0, pending: 0}
variants:
  no-renewal:
    about: does not renew the lock.
    set: {consumers.encoder.maxAutoLockRenewalDuration: 0}
    expect: {runs: 50, duplicateRuns: 45, lockLost: 50, completed: 0, deadLettered: 5}
  renewal:
    about: >-
      renews the lock while it works. The SDK's processor does this by default, for up to five
      minutes.
    expect: {runs: 5, duplicateRuns: 0, lockLost: 0, completed: 5}
  long-job:
    about: renews in the same way, but a video takes six minutes.
    set: {consumers.encoder.work: 6m}
    expect: {runs: 50, duplicateRuns: 45, lockLost: 50, completed: 0, deadLettered: 5}
  longer-renewal:
    about: allows that job ten minutes of renewal (`maxAutoLockRenewalDuration`).
    set: {consumers.encoder.work: 6m, consumers.encoder.maxAutoLockRenewalDuration: 10m}
    expect: {runs: 5, duplicateRuns: 0, lockLost: 0, completed: 5}
  storage:
    about: >-
      has a visibility timeout of 60 seconds. After ten tries, the worker moves the video to another
      queue, which counts here as dead-lettered.
    set:
      queues.videos: {service: storage}
      consumers.encoder.visibilityTimeout: 60s
      consumers.encoder.maxDequeueCount: 10
    expect: {runs: 50, duplicateRuns: 45, lockLost: 50, completed: 0, deadLettered: 5}
  storage-update:
    about: extends the visibility timeout with Update Message.
    set:
      queues.videos: {service: storage}
      consumers.encoder.visibilityTimeout: 60s
      consumers.encoder.maxDequeueCount: 10
      consumers.encoder.renewEvery: 40s
    expect: {runs: 5, duplicateRuns: 0, lockLost: 0, completed: 5}
focus:
  problem: no-renewal
  fix: renewal
  figures:
    duplicateRuns: Extra encodings
    lockLost: Lock lost errors
    deadLettered: Dead-lettered
  event: lock-lost
  finding: |
    Without renewal, each lock expired after {no-renewal.entities.videos.lockDuration}, so
    {no-renewal.offered} videos had {no-renewal.duplicateRuns} extra encodings. With renewal, they
    had {renewal.duplicateRuns}.

    Renewal has a time limit too: {long-job} passed it, and had {long-job.duplicateRuns} extra
    encodings.
  why: |
    A handler cannot complete a message after its lock expires. After ten deliveries Service Bus
    dead-letters the message, although no handler failed. On Storage, your own code must extend the
    timeout: `QueueClient` does not.
  try: |
    Try `--set consumers.encoder.concurrency=1 --set producers.uploads.count=1`. On Storage, a late
    delete works if no other worker has received the message.
