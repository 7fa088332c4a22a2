title: A crash loses work or repeats it
about: |
  A shop sends 20 orders a second for five minutes. Its worker crashes four
  times, each time with orders half done, and is back five seconds later.

  - **receive-and-delete** removes an order as Service Bus hands it out. What
    the worker held is gone, and nobody is told: at most once.
  - **peek-lock** keeps the order, locked, until the worker completes it. After
    a crash the lock runs out and the work is done again: at least once.
  - **storage** does the same with a visibility timeout: Get hides the order,
    and only Delete removes it.

  Look at what was lost, then at what ran again and the slowest order. Safety
  has a price: an interrupted order waits out its 30 seconds, and the handler
  must be safe to run twice.

  Try `--variant peek-lock --set queues.orders.lockDuration=5m`: a long lock
  makes recovery slow.
queues:
  orders: {lockDuration: 30s}
producers:
  shop: {to: orders, rate: 20/s, for: 5m}
consumers:
  worker: {from: orders, concurrency: 10, work: {exponential: 300ms}}
faults:
  - {crash: worker, at: 1m, down: 5s}
  - {crash: worker, at: 2m, down: 5s}
  - {crash: worker, at: 3m, down: 5s}
  - {crash: worker, at: 4m, down: 5s}
expect: {sendFailed: 0, pending: 0}
variants:
  receive-and-delete:
    set: {consumers.worker.mode: receive-and-delete}
    # Four crashes, each with at most ten orders in hand.
    expect: {lost: ["> 0", "<= 40"], reruns: 0, duplicateRuns: 0, latencyMax: "< 30s"}
  peek-lock:
    expect: {lost: 0, reruns: ["> 0", "<= 40"], workRedone: "> 0", latencyMax: "> 30s"}
  storage:
    set:
      queues.orders: {service: storage}
      consumers.worker.visibilityTimeout: 30s
    expect: {lost: 0, reruns: ["> 0", "<= 40"], workRedone: "> 0", latencyMax: "> 30s"}
focus:
  problem: receive-and-delete
  fix: peek-lock
  figures: [lost, reruns, latencyMax]
  event: lose
