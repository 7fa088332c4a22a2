title: A renewal that is due at the limit comes just before it
about: |
  SB-PROC-4, SB-PROC-6. The limit is eight times half of the lock, as the default limit is six times 50 s. Each renewal is a little
  early, so the eighth still happens, and the work ends within its lock.
until: 26s
queues: {jobs: {lockDuration: 5s}}
producers: {source: {to: jobs, count: 1}}
consumers: {worker: {from: jobs, start: 1s, work: 23.2s, maxAutoLockRenewalDuration: 20s}}
expect: {completed: 1, lockLost: 0}
