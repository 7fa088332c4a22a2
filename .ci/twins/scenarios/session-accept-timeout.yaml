title: A slot that finds no session backs off, and does not listen meanwhile
about: SB-PROC-14, SB-RETRY-2. The message comes during the second back-off.
until: 19s
queues: {steps: {requiresSession: true}}
producers: {flow: {to: steps, start: 10s, count: 1, sessionId: s}}
consumers: {worker: {from: steps, start: 1s, work: 1s, concurrency: 1, clientRetryOptions: {tryTimeout: 3s}}}
expect: {completed: 1, waitMean: "> 1s"}
