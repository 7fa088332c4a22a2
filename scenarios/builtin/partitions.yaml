title: A partitioned queue keeps order only within a key
about: |
  A shop sends 300 changes to its price list. They must be applied in order, so there is only one
  handler. The handler starts one minute late, and finds a backlog.
queues:
  prices: {enablePartitioning: true}
producers:
  shop: {to: prices, every: 200ms, count: 300}
consumers:
  worker: {from: prices, start: 1m, work: 100ms}
expect: {offered: 300, completed: 300, lost: 0}
variants:
  not-partitioned:
    about: uses an ordinary queue.
    set: {queues.prices.enablePartitioning: false}
    expect: {outOfOrder: 0}
  no-key:
    about: uses a queue with 16 partitions (parts). The messages go to each partition in turn.
    expect: {outOfOrder: "> 100"}
  one-key:
    about: gives every change the same `PartitionKey`, so all go to one partition.
    set: {producers.shop.partitionKey: price-list}
    expect: {outOfOrder: 0}
focus:
  problem: no-key
  fix: one-key
  figures:
    outOfOrder: Changes out of order
    peakBacklog: Peak backlog
  event: out-of-order
  finding: |
    On a partitioned queue, {no-key.outOfOrder} of {no-key.offered} changes were applied out of
    order by one handler. With one partition key, {one-key.outOfOrder} were.

    On a queue that is not partitioned, {not-partitioned.outOfOrder} were out of order.
  why: |
    Each partition has its own order, and a receive takes from whichever partition answers first.
    Messages with the same key go to the same partition. A key has a cost: if its partition is not
    available, the send fails. A message with no key would go to another partition.
  try: |
    Try `--variant no-key --set producers.shop.sessionId=price-list`. A `SessionId` is a partition
    key too, even on a queue without sessions.
