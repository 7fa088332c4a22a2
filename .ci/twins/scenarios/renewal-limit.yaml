title: Renewal ends after maxAutoLockRenewalDuration
about: SB-PROC-5, SB-LOCK-7. The last lock runs to its end. The second handler then gets the message, while the first still works.
until: 25s
queues: {jobs: {lockDuration: 6s, maxDeliveryCount: 2}}
producers: {source: {to: jobs, count: 1}}
consumers: {worker: {from: jobs, start: 1s, work: 12s, concurrency: 2, maxAutoLockRenewalDuration: 4.5s}}
expect: {duplicateRuns: 1, deadLettered: 1}
