title: Locks expire in the buffer
about: SB-PRE-2, SB-PRE-3. A stale message still runs, and its next delivery waits behind it.
until: 24s
queues: {jobs: {lockDuration: 8s}}
producers: {source: {to: jobs, count: 4, batchSize: 100}}
consumers: {worker: {from: jobs, start: 1s, work: 3s, prefetchCount: 10, maxAutoLockRenewalDuration: 0}}
expect: {completed: 4, duplicateRuns: "> 0"}
