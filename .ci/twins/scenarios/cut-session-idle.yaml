title: A cut frees a slot that waits on an empty session, after one back-off
about: SB-CONN-3, SB-PROC-13. The slot then takes the other session.
until: 10s
queues: {steps: {requiresSession: true}}
producers:
  a: {to: steps, sessionId: a, count: 1}
  b: {to: steps, sessionId: b, start: 2s, count: 1}
consumers: {worker: {from: steps, start: 1s, work: 1s, concurrency: 1}}
faults: [{disconnect: worker, at: 4s}]
expect: {completed: 2}
