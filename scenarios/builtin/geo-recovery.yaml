title: What survives the loss of a region
about: |
  Orders arrive at 10 a second and are handled at 5, so after a minute 300 are
  waiting. Then the team fails over to a second region. On Service Bus that needs
  Premium, and it is you who start it, never Azure.

  - **metadata-only** is Geo-disaster recovery. It copies queues and settings,
    but no messages: the backlog stays behind in the old region. It counts as lost
    here, though it can be drained if that region returns.
  - **async-forced** is Geo-Replication, five seconds behind. The last five
    seconds' orders are lost, and those completed in that time come again.
  - **async-planned** refuses calls until the copy has caught up, and loses
    nothing. It needs the old region to be alive.
  - **sync** acknowledges a call only when both regions have it. Nothing is lost,
    and every call is slower.
  - **storage-grs** is a geo-redundant account, which is always asynchronous. We
    give it the same lag; on Azure it is usually under 15 minutes.

  Look at what was lost, and what finished twice. We assume that no lock
  survives a failover, so the five orders in hand run twice even with **sync**.

  Try `--variant async-forced --set servicebus.geo.lag=30s`.
servicebus: {tier: premium}
queues:
  orders: {}
producers:
  shop: {to: orders, every: 100ms, for: 90s}
consumers:
  worker: {from: orders, concurrency: 5, work: 960ms}
faults:
  - {failover: servicebus, at: 60.05s}
expect: {offered: 900, sendFailed: 0, pending: 0}
variants:
  metadata-only:
    set: {servicebus.geo: {mode: disaster-recovery}}
    expect: {lost: [">= 295", "<= 310"], duplicateRuns: 0}
  async-forced:
    set: {servicebus.geo: {mode: asynchronous, lag: 5s}}
    # Five seconds of sends, and of completions with the five runs in progress.
    expect: {lost: 50, duplicateRuns: [">= 25", "<= 30"]}
  async-planned:
    set:
      servicebus.geo: {mode: asynchronous, lag: 5s}
      faults: [{failover: servicebus, at: 60.05s, planned: true}]
    expect: {lost: 0, completed: 900, duplicateRuns: "<= 5"}
  sync:
    set: {servicebus.geo: {mode: synchronous, latency: 60ms}}
    expect: {lost: 0, completed: 900, duplicateRuns: "<= 5"}
  storage-grs:
    set:
      servicebus: null
      storage: {redundancy: GRS, lag: 5s}
      queues.orders.service: storage
      faults: [{failover: storage, at: 60.05s}]
    expect: {lost: 50, duplicateRuns: [">= 20", "<= 35"]}
focus:
  problem: metadata-only
  fix: sync
  figures: [lost, duplicateRuns]
  event: failover
