title: Order on a partitioned entity
about: 200 messages wait before one handler starts, so only the broker can change their order.
servicebus: {latency: 0}
queues:
  jobs: {enablePartitioning: true}
producers:
  source: {to: jobs, every: 100ms, count: 200}
consumers:
  worker: {from: jobs, start: 1m, work: 10ms}
variants:
  SB-ORD-3 one partition keeps the order:
    set: {queues.jobs.enablePartitioning: false}
    expect: {completed: 200, outOfOrder: 0}
  SB-PART-5 there is no order across partitions:
    expect: {completed: 200, outOfOrder: "> 50"}
  SB-PART-5 a message that never waits is not overtaken:
    set: {consumers.worker.start: 0}
    expect: {completed: 200, outOfOrder: 0}
  SB-PART-2 one partitionKey is one partition:
    set: {producers.source.partitionKey: all}
    expect: {completed: 200, outOfOrder: 0}
  SB-PART-2 each sessionId keeps its own order:
    set: {producers.source.sessionId: {between: [1, 40]}}
    expect: {completed: 200, outOfOrder: 0}
  SB-PART-2 with duplicate detection, each messageId is a key:
    set: {queues.jobs.requiresDuplicateDetection: true}
    expect: {completed: 200, outOfOrder: "> 50"}
  SB-PART-3 a partitionKey must equal the sessionId:
    set: {producers.source.sessionId: a, producers.source.partitionKey: b}
    expect: {sendFailed: 200}
  SB-PART-1 a Premium namespace partitions every queue:
    set: {servicebus: {tier: premium, premiumMessagingPartitions: 2, latency: 0}, queues.jobs: {}}
    expect: {completed: 200, outOfOrder: "> 0"}
  SB-PART-1 on Premium, enablePartitioning does nothing:
    set: {servicebus.tier: premium}
    expect: {completed: 200, outOfOrder: 0}
  SB-PART-5 a subscription has the partitions of its topic:
    set:
      queues: null
      topics: {jobs: {enablePartitioning: true, subscriptions: {all: {}}}}
      consumers.worker.from: jobs/all
    expect: {completed: 200, outOfOrder: "> 50"}
  SB-PART-9 a transaction can send to the partition that it settles in:
    set:
      producers.source: {to: jobs, count: 10, partitionKey: east, subject: first}
      consumers.worker.handle: [{when: sys.Label = 'first', send: {to: jobs, partitionKey: east}, transaction: true}]
    expect: {completed: 20, sendFailed: 0}
  SB-PART-9 it cannot send to another, so each of 10 deliveries fails:
    set:
      producers.source: {to: jobs, count: 10, partitionKey: east, subject: first}
      consumers.worker.handle: [{when: sys.Label = 'first', send: {to: jobs, partitionKey: west}, transaction: true}]
    expect: {completed: 0, sendFailed: 100, deadLettered: 10}
  SB-PART-3 a new sessionId replaces the partitionKey of a copy:
    set:
      producers.source: {to: jobs, count: 10, partitionKey: east, subject: first}
      consumers.worker.handle: [{when: sys.Label = 'first', send: {to: jobs, copy: true, subject: second, sessionId: west}}]
    expect: {completed: 20, sendFailed: 0}
