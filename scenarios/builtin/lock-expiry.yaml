title: Work that outlasts its lock is done again
about: |
  Five videos each take 90 seconds to encode, and a lock lasts 60. When a lock
  runs out nobody stops the handler: the message just goes to another one.

  - **no-renewal** encodes each video ten times. Every completion comes too
    late, and the videos end in the dead-letter queue although no run failed.
  - **renewal** is the processor's default: it renews the lock as it works.
  - **long-job** takes six minutes. Renewal stops after five, and the same
    trouble is back.
  - **longer-renewal** raises `maxAutoLockRenewalDuration` for that job.
  - **storage** has a visibility timeout of 60 seconds. A second Get replaces
    the pop receipt, so the first worker's Delete fails. Only the worker's own
    limit of ten tries ends it.
  - **storage-update** extends the timeout with Update Message. `QueueClient`
    never does that by itself.

  Look at the videos finished twice, and the runs that settled too late.

  Try `--set consumers.encoder.concurrency=1 --set producers.uploads.count=1`:
  on Storage a late Delete works if nobody else has fetched the message.
queues:
  videos: {lockDuration: 60s}
producers:
  uploads: {to: videos, every: 1m, count: 5}
consumers:
  encoder: {from: videos, concurrency: 12, work: 90s}
expect: {lost: 0, pending: 0}
variants:
  no-renewal:
    set: {consumers.encoder.maxAutoLockRenewalDuration: 0}
    expect: {runs: 50, duplicateRuns: 45, lockLost: 50, completed: 0, deadLettered: 5}
  renewal:
    expect: {runs: 5, lockLost: 0, completed: 5}
  long-job:
    set: {consumers.encoder.work: 6m}
    expect: {runs: 50, duplicateRuns: 45, lockLost: 50, completed: 0, deadLettered: 5}
  longer-renewal:
    set: {consumers.encoder.work: 6m, consumers.encoder.maxAutoLockRenewalDuration: 10m}
    expect: {runs: 5, lockLost: 0, completed: 5}
  storage:
    set:
      queues.videos: {service: storage}
      consumers.encoder.visibilityTimeout: 60s
      consumers.encoder.maxDequeueCount: 10
    expect: {runs: 50, duplicateRuns: 45, lockLost: 50, completed: 0, deadLettered: 5}
  storage-update:
    set:
      queues.videos: {service: storage}
      consumers.encoder.visibilityTimeout: 60s
      consumers.encoder.maxDequeueCount: 10
      consumers.encoder.renewEvery: 40s
    expect: {runs: 5, lockLost: 0, completed: 5}
focus:
  problem: no-renewal
  fix: renewal
  figures: [duplicateRuns, lockLost, deadLettered]
  event: lock-lost
