title: Without auto-complete, a message that is not settled comes again
about: SB-PROC-2, SB-PROC-5. Its lock is not renewed after the handler has returned.
until: 21s
queues: {jobs: {lockDuration: 6s, maxDeliveryCount: 3}}
producers: {source: {to: jobs, count: 2, batchSize: 100}}
consumers:
  worker:
    from: jobs
    start: 1s
    work: 1.5s
    autoCompleteMessages: false
    handle: [{when: "sys.MessageId = 'source-1'", then: ignore}]
expect: {completed: 1, deadLettered: 1}
