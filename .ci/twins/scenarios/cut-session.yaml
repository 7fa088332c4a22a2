title: A cut connection ends a session
about: SB-SESS-9, SB-PROC-13. The handler goes on, and cannot complete its message. Then the slot accepts the session again.
until: 17s
queues: {steps: {requiresSession: true}}
producers: {flow: {to: steps, count: 3, sessionId: s, batchSize: 100}}
consumers: {worker: {from: steps, start: 1s, work: 3s, concurrency: 1, sessionIdleTimeout: 2s}}
faults: [{disconnect: worker, at: 5.5s}]
expect: {completed: 3, lockLost: 1, duplicateRuns: 1}
