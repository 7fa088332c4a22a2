title: A prefetch count of 2 loses a session's order
about: SB-PRE-7. The first message fails four times, and comes back behind the one in the buffer.
until: 16s
queues: {steps: {requiresSession: true}}
producers: {flow: {to: steps, count: 3, sessionId: s, batchSize: 100}}
consumers:
  worker:
    from: steps
    start: 1s
    work: 1.5s
    concurrency: 1
    prefetchCount: 2
    sessionIdleTimeout: 2s
    handle: [{when: "sys.MessageId = 'flow-1' AND sys.DeliveryCount < 5", then: fail}]
expect: {completed: 3, outOfOrder: "> 0"}
