queues:
  unused: {autoDeleteOnIdle: 5m} # => it is deleted at about 5m; its messages are lost, and later sends fail
  busy: {autoDeleteOnIdle: 5m}
  heard: {autoDeleteOnIdle: 5m}
  planned: {autoDeleteOnIdle: 5m}
  passing: {autoDeleteOnIdle: 5m, forwardTo: heard}
  empty: {autoDeleteOnIdle: 5m}
topics:
  news:
    autoDeleteOnIdle: 5m
    subscriptions:
      read: {}
      left: {autoDeleteOnIdle: 10m} # => it is deleted at about 10m; its messages are lost, and it gets no later ones
producers:
  a: {to: unused, times: [0s, 20m]}
  b: {to: busy, every: 4m, count: 6}
  c: {to: heard, times: [0s, 20m]}
  d: {to: planned, times: [0s, 20m], delay: 30m}
  e: {to: passing, times: [20m]}
  f: {to: news, times: [0s, 20m]}
consumers:
  w: {from: heard}
  v: {from: news/read}
---
# No warning: the run is over before the queue is deleted.
until: 4m
queues:
  unused: {autoDeleteOnIdle: 5m}
producers:
  a: {to: unused, count: 1}
---
queues:
  spread: {enablePartitioning: true}
  pinned: {enablePartitioning: true}
  grouped: {enablePartitioning: true}
  plain: {}
producers:
  a: {to: spread, count: 10} # => there is no order across partitions
  b: {to: pinned, count: 10, partitionKey: all, batchSize: 10}
  c: {to: grouped, count: 10, sessionId: {cycle: [x, y]}, partitionKey: {cycle: [x, y]}}
  d: {to: plain, count: 10}
consumers:
  w: {from: spread}
  x: {from: pinned}
  y: {from: grouped}
  z: {from: plain}
expect: {outOfOrder: 0}
---
# No warning: the file knows that there is no order.
queues:
  spread: {enablePartitioning: true}
producers:
  a: {to: spread, count: 10}
consumers:
  w: {from: spread}
expect: {outOfOrder: "> 0"}
---
servicebus: {tier: basic}
queues:
  idle: {autoDeleteOnIdle: 1h} # => Azure refuses autoDeleteOnIdle on the Basic tier
  kept: {autoDeleteOnIdle: P10675199DT2H48M5.4775807S}
---
servicebus: {tier: premium}
queues:
  split: {enablePartitioning: true} # => enablePartitioning has no effect on Premium
