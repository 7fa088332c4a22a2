title: A service throttles a sender that is too fast
about: |
  A job sends 5,000 price changes of 1 KB, all at once. A service rejects calls that are over its
  limit. This is throttling, and the client can safely retry.

  By default, the .NET clients retry three times on Service Bus, and five times on Storage.
queues:
  prices: {}
producers:
  job: {to: prices, count: 5000}
consumers:
  shop: {from: prices, concurrency: 16, work: 10ms}
expect: {offered: 5000, lost: 0, pending: 0}
variants:
  standard:
    about: uses Service Bus Standard. After a throttled call, the client waits ten seconds.
    # Five waves of at most 1,000, with a hold of ten seconds between them.
    expect: {throttled: "> 4000", lastRunEnd: "> 40s"}
  no-retries:
    about: uses Standard, and does not retry.
    set: {producers.job.clientRetryOptions: {maxRetries: 0}}
    expect: {throttled: ">= 4000", sendFailed: 4000, completed: 1000}
  paced:
    about: uses Standard, and sends 250 messages a second.
    set: {producers.job.every: 4ms}
    expect: {throttled: 0, completed: 5000, lastRunEnd: "< 21s"}
  premium:
    about: >-
      uses Premium with one messaging unit. We assume that a unit carries 4 MB a second each way, as
      in Microsoft's benchmark.
    set: {servicebus: {tier: premium, messagingUnits: 1}}
    # 4 MB is 4,096 of them.
    expect: {throttled: [">= 904", "< 1000"], completed: 5000}
  premium-2:
    about: uses Premium with two messaging units.
    set: {servicebus: {tier: premium, messagingUnits: 2}}
    expect: {throttled: 0, completed: 5000}
  storage:
    about: >-
      has a target of 2,000 messages a second for a queue. We assume that each request over that
      gets 503 Server Busy.
    set: {queues.prices.service: storage}
    expect: {throttled: ">= 3000", completed: 5000}
focus:
  problem: standard
  fix: paced
  figures:
    throttled: Calls throttled
    sendFailed: Sends failed
    lastRunEnd: Finished after
  event: throttled
  finding: |
    When all were sent at once, Standard throttled {standard.throttled} calls, and the work took
    {standard.lastRunEnd}. At a steady rate it throttled {paced.throttled}, and the work took only
    {paced.lastRunEnd}.

    Without retries, {no-retries.sendFailed} of {no-retries.offered} price changes were never
    accepted.
  why: |
    Standard gives a namespace 1,000 credits a second, and each message sent or received uses one.
    Premium has no credits: its capacity depends on its messaging units.
  try: |
    Try it with `--variant standard --set producers.job.batchSize=100`. A batch uses a credit for
    each message, so it is still throttled.
