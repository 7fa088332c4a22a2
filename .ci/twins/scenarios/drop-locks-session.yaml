title: A dropped session lock ends the session and its buffer
about: SB-LOCK-12, SB-PROC-13. The prefetched messages do not run until the session is accepted again.
until: 18s
queues: {steps: {requiresSession: true}}
producers: {flow: {to: steps, count: 3, sessionId: s, batchSize: 100}}
consumers: {worker: {from: steps, start: 1s, work: 3s, concurrency: 1, prefetchCount: 5, sessionIdleTimeout: 2s}}
faults: [{dropLocks: steps, at: 2.5s}]
expect: {completed: 3, lockLost: 1}
