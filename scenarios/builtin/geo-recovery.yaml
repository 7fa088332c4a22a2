title: A failover keeps only the messages that were replicated
about: |
  Orders arrive faster than they are processed, so about 300 are waiting after a minute. Then the
  team fails over (moves) to a second Azure region.

  On Service Bus this needs Premium. You start the failover; Azure does not.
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
    about: uses Geo-disaster recovery, which copies only queues and their settings.
    set: {servicebus.geo: {mode: disaster-recovery}}
    expect: {lost: [">= 295", "<= 310"], duplicateRuns: 0}
  async-forced:
    about: uses asynchronous Geo-Replication, five seconds behind, and fails over at once.
    set: {servicebus.geo: {mode: asynchronous, lag: 5s}}
    # Five seconds of sends, and of completions with the five runs in progress.
    expect: {lost: 50, duplicateRuns: [">= 25", "<= 30"]}
  async-planned:
    about: first waits until the copy is complete. The old region must still work.
    set:
      servicebus.geo: {mode: asynchronous, lag: 5s}
      faults: [{failover: servicebus, at: 60.05s, planned: true}]
    expect: {lost: 0, completed: 900, duplicateRuns: "<= 5"}
  sync:
    about: >-
      uses synchronous Geo-Replication: each call waits for both regions.
    set: {servicebus.geo: {mode: synchronous, latency: 60ms}}
    expect: {lost: 0, completed: 900, duplicateRuns: "<= 5"}
  storage-grs:
    about: >-
      uses geo-redundant storage, which is always asynchronous. Here it is five seconds behind; on
      Azure, usually under 15 minutes.
    set:
      servicebus: null
      storage: {redundancy: GRS, lag: 5s}
      queues.orders.service: storage
      faults: [{failover: storage, at: 60.05s}]
    expect: {lost: 50, duplicateRuns: [">= 20", "<= 35"]}
focus:
  problem: metadata-only
  fix: sync
  figures:
    lost: Orders lost
  event: failover
  finding: |
    Geo-disaster recovery copied no messages, so the failover lost {metadata-only.lost} orders.
    Synchronous Geo-Replication lost {sync.lost}.

    A forced asynchronous failover lost the {async-forced.lost} newest orders, and processed
    {async-forced.duplicateRuns} twice. A planned one lost {async-planned.lost}.
  why: |
    The second region has only what was copied before the failover. Orders that stay in the old
    region count as lost here, but you can receive them if it returns. We assume that a failover
    ends every lock, so orders in progress are processed twice even with synchronous replication.
  try: |
    Try it with `--variant async-forced --set servicebus.geo.lag=30s`.
