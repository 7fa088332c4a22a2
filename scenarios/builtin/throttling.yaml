title: Sending faster than the service allows
about: |
  A nightly job sends 5,000 price changes of 1 KB, all at once. A throttled call
  does nothing and is safe to retry. By default the .NET clients try three more
  times on Service Bus, and five on Storage.

  - **standard** has 1,000 credits a second for the whole namespace, and each
    message sent or received takes one. After a refusal the client's calls sleep
    for ten seconds, so ten seconds' worth of credits take a minute.
  - **no-retries** gives up at once, and 4,000 price changes are never sent.
  - **paced** sends 250 a second, is never throttled, and finishes sooner.
  - **premium** has no credits, only capacity. We assume Microsoft's benchmark of
    about 4 MB a second each way for a messaging unit, so one refuses a part.
  - **premium-2** has two units, and takes the burst whole.
  - **storage** has a target of 2,000 a second for a queue, which we count in
    requests. We assume that all the rest get 503 Server Busy, and are retried.

  Look at the throttled calls, the failed sends and the end of the last run.

  Try `--variant standard --set producers.job.batchSize=100`: batches save no
  credits, and only ten get through in the first second.
queues:
  prices: {}
producers:
  job: {to: prices, count: 5000}
consumers:
  shop: {from: prices, concurrency: 16, work: 10ms}
expect: {lost: 0, pending: 0}
variants:
  standard:
    # Five waves of at most 1,000, with a hold of ten seconds between them.
    expect: {throttled: "> 4000", lastRunEnd: "> 40s"}
  no-retries:
    set: {producers.job.clientRetryOptions: {maxRetries: 0}}
    expect: {throttled: ">= 4000", sendFailed: 4000, completed: 1000}
  paced:
    set: {producers.job.every: 4ms}
    expect: {throttled: 0, completed: 5000, lastRunEnd: "< 21s"}
  premium:
    set: {servicebus: {tier: premium, messagingUnits: 1}}
    # 4 MB is 4,096 of them.
    expect: {throttled: [">= 904", "< 1000"], completed: 5000}
  premium-2:
    set: {servicebus: {tier: premium, messagingUnits: 2}}
    expect: {throttled: 0, completed: 5000}
  storage:
    set: {queues.prices.service: storage}
    expect: {throttled: ">= 3000", completed: 5000}
focus:
  problem: standard
  fix: paced
  figures: [throttled, sendFailed, lastRunEnd]
  event: throttled
