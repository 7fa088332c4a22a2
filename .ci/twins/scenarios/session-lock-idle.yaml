title: A session's lock runs out while its slot waits
about: SB-SESS-8, SB-PROC-13. The slot is free at once, long before its idle time has passed.
until: 11s
queues: {steps: {requiresSession: true, lockDuration: 6s}}
producers:
  a: {to: steps, sessionId: a, count: 1}
  b: {to: steps, sessionId: b, start: 2s, count: 1}
consumers: {worker: {from: steps, start: 1s, work: 1s, concurrency: 1, maxAutoLockRenewalDuration: 0}}
expect: {completed: 2}
