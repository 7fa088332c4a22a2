# Each document is a scenario. A comment that starts with "=>" gives part of the warning on its line; no other line has one.
servicebus: {latency: 0}
queues: {orders: {lockDuration: 60s}, steps: {requiresSession: true}}
consumers:
  deep: {from: orders, work: 2s, prefetchCount: 30} # => 30 prefetched ÷ 1 handler × 2s = 1m with no renewal, and its lock lasts 1m
  advised: {from: orders, work: 2s, prefetchCount: 100} # => lower prefetchCount to 10
  just-fits: {from: orders, work: 2s, prefetchCount: 29}
  shared: {from: orders, work: 2s, prefetchCount: 100, concurrency: 4}
  unlocked: {from: orders, work: 2s, prefetchCount: 100, mode: receive-and-delete}
  one-lock: {from: steps, work: 2s, prefetchCount: 100}
---
# SB-PROC-6: with the defaults, the lock is lost at 359.4 s.
queues: {orders: {}}
consumers:
  slow: {from: orders, work: 360s} # => its lock is lost after 5m59.4s
  just-fits: {from: orders, work: 359s}
  unrenewed: {from: orders, work: 61s, maxAutoLockRenewalDuration: 0} # => set maxAutoLockRenewalDuration to 2m or more
  endless: {from: orders, work: 9h, maxAutoLockRenewalDuration: never}
  tail: {from: orders, work: {p50: 10s, p99: 6m}} # => 1% of runs take over 5m59.4s
  sometimes:
    from: orders
    handle: {chance: 5%, work: 6m} # => a run takes 6m
  dead: {from: orders/$deadletterqueue, work: 6m} # => its lock is lost
  batch: {from: orders, batchSize: 100, work: 1s} # => 100 × 1.02s = 1m42s
  timed-out: {from: orders, host: functions, work: 2m, functionTimeout: 1m} # => the functionTimeout of 1m restarts the worker
---
queues: {orders: {service: storage}}
consumers:
  slow: {from: orders, work: 40s} # => hidden for 30s
  renewed: {from: orders, work: 40s, renewEvery: 20s}
  renewed-late: {from: orders, work: 40s, renewEvery: 35s} # => set renewEvery to 15s
  batch: {from: orders, work: 1s, batchSize: 32} # => 32 × 1.01s = 32.3s
  function: {from: orders, work: 20m, host: functions}
  timed-out: {from: orders, work: 1h, host: functions} # => the functionTimeout of 30m
---
queues:
  stuck: {service: storage}
  limited: {service: storage}
  passing: {service: storage}
consumers:
  stuck: {from: stuck, handle: [{when: "kind = 'bad'", then: fail}]} # => comes back every 30s for as long as it lives
  limited: {from: limited, maxDequeueCount: 5, handle: [{then: fail}]}
  passing:
    from: passing
    handle:
      - {chance: 50%, then: fail}
      - {during: [0, 1m], then: fail}
      - {when: sys.DeliveryCount < 3, then: fail}
