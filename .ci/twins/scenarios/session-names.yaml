title: A slot takes named sessions in turn
about: SB-PROC-9, SB-SESS-5. It accepts an empty session too, and waits on it.
until: 15s
queues: {steps: {requiresSession: true}}
producers:
  a: {to: steps, sessionId: a, times: [0s, 7s]}
  c: {to: steps, sessionId: c, count: 1}
consumers: {worker: {from: steps, start: 1s, work: 1s, concurrency: 1, sessionIdleTimeout: 3s, sessionIds: [a, b, c]}}
expect: {completed: 3}
