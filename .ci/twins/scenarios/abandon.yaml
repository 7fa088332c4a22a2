title: A handler that throws has its message abandoned
about: SB-PROC-3, SB-LOCK-4. One message always fails, one fails once, and the handler dead-letters a third.
until: 15s
queues: {jobs: {maxDeliveryCount: 4}}
producers: {source: {to: jobs, count: 4, batchSize: 100}}
consumers:
  worker:
    from: jobs
    start: 1s
    work: 1.5s
    handle:
      - {when: "sys.MessageId = 'source-1'", then: fail}
      - {when: "sys.MessageId = 'source-2' AND sys.DeliveryCount = 1", then: fail}
      - {when: "sys.MessageId = 'source-3'", then: dead-letter}
expect: {completed: 2, deadLettered: 2}
