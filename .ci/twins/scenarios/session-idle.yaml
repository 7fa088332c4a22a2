title: A slot keeps its session until it has been idle for sessionIdleTimeout
about: SB-PROC-9. A message of the held session starts the wait again, and the other session waits all that time.
until: 20s
queues: {steps: {requiresSession: true}}
producers:
  a: {to: steps, sessionId: a, times: [0s, 3.5s, 10s]}
  b: {to: steps, sessionId: b, times: [2s]}
consumers: {worker: {from: steps, start: 1s, work: 1s, concurrency: 1, sessionIdleTimeout: 3s}}
expect: {completed: 4}
