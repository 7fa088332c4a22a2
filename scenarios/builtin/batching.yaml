title: A batch carries many messages in one call
about: |
  A gateway sends 400 readings, and waits for each send to finish before it starts the next. Eight
  handlers store them. Only the calls take time.
queues:
  readings: {}
producers:
  gateway: {to: readings, count: 400, maxConcurrentSends: 1}
consumers:
  store: {from: readings, concurrency: 8}
expect: {completed: 400, sendFailed: 0, throttled: 0}
variants:
  one-by-one:
    about: sends and receives one message in each call.
    # 400 sends, receives and completes, and the receives still waiting at the end.
    expect: {calls: [">= 1200", "<= 1208"], operations: [">= 1200", "<= 1208"], lastRunEnd: 8s}
  batch-send:
    about: sends 100 messages in each call.
    set: {producers.gateway.batchSize: 100}
    expect: {calls: [">= 804", "<= 812"], operations: [">= 1200", "<= 1208"], lastRunEnd: "< 2.1s"}
  batch-both:
    about: sends 100 and receives 50 in each call. Each message is still completed by its own call.
    set: {producers.gateway.batchSize: 100, consumers.store.batchSize: 50}
    expect: {calls: [">= 412", "<= 430"], operations: [">= 1200", "<= 1208"], lastRunEnd: "< 1.2s"}
  large:
    about: >-
      does the same with readings of 60 KB. A batch on Standard is 256 KB at most, so only four fit
      in a send.
    set: {producers.gateway.batchSize: 100, consumers.store.batchSize: 50, producers.gateway.size: 60KB}
    # 100 sends of 20 ms each.
    expect: {calls: "> 500", lastRunEnd: ">= 2s"}
  storage:
    about: receives up to 32 in each call, but has no batch send or delete.
    set: {queues.readings.service: storage, consumers.store.batchSize: 32}
    # 400 Puts of 10 ms each, 400 Deletes, and the Gets.
    expect: {operations: ["> 812", "< 1200"], lastRunEnd: ">= 4s"}
focus:
  problem: one-by-one
  fix: batch-both
  figures:
    calls: Calls to Azure
    completed: Stored
    lastRunEnd: Finished after
    operations: Billed operations
  event: acknowledge
  finding: |
    Batches reduced the calls from {one-by-one.calls} to {batch-both.calls}, and the time from
    {one-by-one.lastRunEnd} to {batch-both.lastRunEnd}.

    In this simulation they did not reduce the billed operations on Service Bus:
    {one-by-one.operations} without batches, and {batch-both.operations} with them.
  why: |
    Each call is a round trip over the network, and a batch needs only one. Service Bus still counts
    each message of a batch when it limits your rate (throttling). We assume that it bills in the
    same way. Storage bills a receive of 32 messages as one request.
  try: |
    Try it with `--set servicebus.latency=70ms`. On a slower network, batches save more time.
