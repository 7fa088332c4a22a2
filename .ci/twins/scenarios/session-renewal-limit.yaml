title: A session's renewal limit counts from accepting it
about: SB-PROC-10, SB-PROC-13, SB-SESS-8. No message takes as long as the limit, and the third loses the lock.
until: 21s
queues: {steps: {requiresSession: true, lockDuration: 6s}}
producers: {flow: {to: steps, count: 3, sessionId: s, batchSize: 100}}
consumers:
  worker: {from: steps, start: 1s, work: 3.75s, concurrency: 1, maxAutoLockRenewalDuration: 4.5s, sessionIdleTimeout: 2s}
expect: {completed: 3, lockLost: 1}
