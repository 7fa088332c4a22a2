# May be 1.5s late, because each real try takes several round trips to open a link.
title: An outage ends a session
about: SB-SESS-9. The handler cannot complete its message. The slot backs off until it can accept the session again.
until: 21s
queues: {steps: {requiresSession: true}}
producers: {flow: {to: steps, count: 2, sessionId: s, batchSize: 100}}
consumers: {worker: {from: steps, start: 1s, work: 3s, concurrency: 1, sessionIdleTimeout: 2s}}
faults: [{outage: servicebus, at: 2.5s, for: 4.75s}]
expect: {completed: 2, lockLost: 1}
