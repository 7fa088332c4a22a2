title: A prefetch count of 1 keeps a session's order
about: SB-PRE-10. The first message fails four times. It has the only place, so nothing overtakes it.
until: 16s
queues: {steps: {requiresSession: true}}
producers: {flow: {to: steps, count: 3, sessionId: s, batchSize: 100}}
consumers:
  worker:
    from: steps
    start: 1s
    work: 1.5s
    concurrency: 1
    prefetchCount: 1
    sessionIdleTimeout: 2s
    handle: [{when: "sys.MessageId = 'flow-1' AND sys.DeliveryCount < 5", then: fail}]
expect: {completed: 3, outOfOrder: 0}
