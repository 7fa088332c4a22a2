title: After a crash, a message is lost or delivered again
about: |
  A shop sends 20 orders a second for five minutes. The worker that processes them crashes four
  times, and restarts five seconds after each crash.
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
    about: uses Service Bus, which deletes each order as it delivers it.
    set: {consumers.worker.mode: receive-and-delete}
    # Four crashes, each with at most ten orders in hand.
    expect: {lost: ["> 0", "<= 40"], reruns: 0, duplicateRuns: 0, latencyMax: "< 30s"}
  peek-lock:
    about: uses Service Bus, which locks each order and keeps it until the worker completes it.
    expect: {lost: 0, reruns: ["> 0", "<= 40"], workRedone: "> 0", latencyMax: "> 30s"}
  storage:
    about: >-
      uses a Storage queue, which hides each order for 30 seconds (the visibility timeout) and keeps
      it until the worker deletes it.
    set:
      queues.orders: {service: storage}
      consumers.worker.visibilityTimeout: 30s
    expect: {lost: 0, reruns: ["> 0", "<= 40"], workRedone: "> 0", latencyMax: "> 30s"}
focus:
  problem: receive-and-delete
  fix: peek-lock
  figures:
    lost: Orders lost
    reruns: Processed again
    latencyMax: Latency, worst
  event: lose
  finding: |
    Receive-and-delete lost {receive-and-delete.lost} orders in the crashes, and peek-lock lost
    {peek-lock.lost}.

    Peek-lock delivered {peek-lock.reruns} orders again, after their locks of
    {peek-lock.entities.orders.lockDuration} expired.

    The Storage queue also lost {storage.lost}, and delivered {storage.reruns} again.
  why: |
    Receive-and-delete is at-most-once delivery. Peek-lock and Storage queues are at-least-once: an
    order can be late (latency is the time from sent to processed), and your code must be safe to
    run twice.
  try: |
    Try it with `--variant peek-lock --set queues.orders.lockDuration=5m`.
