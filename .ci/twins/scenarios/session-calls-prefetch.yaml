title: With prefetch too, each call in a session stops by itself
about: SB-PROC-9. One call is idle for too long while the other works. Two later messages then run one after the other.
until: 20s
queues: {steps: {requiresSession: true}}
producers:
  slow: {to: steps, sessionId: a, count: 1}
  late: {to: steps, sessionId: a, start: 5s, count: 2, batchSize: 100}
consumers:
  worker:
    from: steps
    start: 1s
    work: 2s
    concurrency: 1
    prefetchCount: 5
    maxConcurrentCallsPerSession: 2
    sessionIdleTimeout: 2s
    handle: [{when: "sys.MessageId = 'slow-1'", work: 7s}]
expect: {completed: 3}
