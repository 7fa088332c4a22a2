title: A killed process frees its session at once
about: SB-SESS-7, SB-SESS-9. The message that it was working on comes next, with the same delivery count.
until: 15s
queues: {steps: {requiresSession: true}}
producers: {flow: {to: steps, count: 3, sessionId: s, batchSize: 100}}
consumers: {worker: {from: steps, start: 1s, work: 2.5s, concurrency: 1, sessionIdleTimeout: 2s}}
faults: [{crash: worker, at: 4.75s, down: 1s}]
expect: {completed: 3, reruns: 1, outOfOrder: 0}
