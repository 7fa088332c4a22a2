title: Batches save round trips, not throttling credits
about: |
  A gateway uploads 400 readings and waits for each send before it starts the
  next. Eight handlers store them. The work is nothing; the network is all.

  - **one-by-one** pays a round trip for every send: eight seconds.
  - **batch-send** sends 100 at a time, and now the handlers are the limit.
  - **batch-both** also receives 50 at a time. Each message is still completed
    by a call of its own.
  - **large** has readings of 60 KB. A batch on Standard is at most 256 KB, so
    only four fit in each.
  - **storage** can Get up to 32 at once, but has no batch send or delete.

  Look at the calls and the end of the last run, then at the billed operations.
  On Service Bus a batch uses one throttling credit for each message, and we
  assume that it is billed in the same way. On Storage a Get of 32 is one
  request. So a million such messages cost the same on Service Bus however they
  are batched, and only Storage bills less for a batch.

  Try `--set servicebus.latency=70ms`, as from a distant office.
queues:
  readings: {}
producers:
  gateway: {to: readings, count: 400, maxConcurrentSends: 1}
consumers:
  store: {from: readings, concurrency: 8}
expect: {completed: 400, sendFailed: 0, throttled: 0}
variants:
  one-by-one:
    # 400 sends, receives and completes, and the receives still waiting at the end.
    expect: {calls: [">= 1200", "<= 1208"], operations: [">= 1200", "<= 1208"], lastRunEnd: 8s}
  batch-send:
    set: {producers.gateway.batchSize: 100}
    expect: {calls: [">= 804", "<= 812"], operations: [">= 1200", "<= 1208"], lastRunEnd: "< 2.1s"}
  batch-both:
    set: {producers.gateway.batchSize: 100, consumers.store.batchSize: 50}
    expect: {calls: [">= 412", "<= 430"], operations: [">= 1200", "<= 1208"], lastRunEnd: "< 1.2s"}
  large:
    set: {producers.gateway.batchSize: 100, consumers.store.batchSize: 50, producers.gateway.size: 60KB}
    # 100 sends of 20 ms each.
    expect: {calls: "> 500", lastRunEnd: ">= 2s"}
  storage:
    set: {queues.readings.service: storage, consumers.store.batchSize: 32}
    # 400 Puts of 10 ms each, 400 Deletes, and the Gets.
    expect: {operations: ["> 812", "< 1200"], lastRunEnd: ">= 4s"}
focus:
  problem: one-by-one
  fix: batch-both
  figures: [calls, lastRunEnd, operations]
  event: acknowledge
