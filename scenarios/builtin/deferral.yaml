title: Deferral keeps a message that arrives too early
about: |
  Each of 20 orders must be paid before it is shipped. The payment message is a minute late, so the
  message to ship arrives first.
queues:
  steps: {}
producers:
  payments: {to: steps, every: 1s, count: 20, delay: 1m, sessionId: "order-{n}", subject: pay}
  warehouse: {to: steps, start: 5s, every: 1s, count: 20, sessionId: "order-{n}", subject: ship}
consumers:
  worker:
    from: steps
    work: 50ms
    keepState: database
    handle:
      # [session.completed] is how many of this order's messages the worker knows to be done.
      - {when: "sys.Label = 'ship' AND [session.completed] = 0", then: defer}
      - {when: "sys.Label = 'pay'", fetchDeferred: true}
expect: {enqueued: 40, lost: 0}
variants:
  as-they-come:
    about: processes messages in the order in which they arrive.
    set: {consumers.worker.handle: null}
    expect: {completed: 40, outOfOrder: 20}
  abandon:
    about: abandons a message that is early.
    set:
      consumers.worker.handle: [{when: "sys.Label = 'ship' AND [session.completed] = 0", then: fail}]
    expect: {runs: 220, completed: 20, deadLettered: 20}
  defer:
    about: >-
      defers an early message, and saves its sequence number in a database. After the payment, it
      receives the message by that number.
    expect: {runs: 60, completed: 40, outOfOrder: 0, pending: 0}
  forgotten:
    about: defers it, but keeps the numbers in memory, and restarts.
    set:
      consumers.worker.keepState: memory
      faults: [{crash: worker, at: 40s, down: 5s}]
    expect: {runs: 40, completed: 20, deadLettered: 0, pending: 20}
focus:
  problem: as-they-come
  fix: defer
  figures:
    outOfOrder: Shipped unpaid
    deadLettered: Dead-lettered
    pending: Left in the queue
  event: defer
  finding: |
    Without deferral, {as-they-come.outOfOrder} orders were shipped before they were paid. With
    deferral, {defer.outOfOrder} were, and all {defer.completed} messages were completed.

    Abandoned messages returned at once, and {abandon.deadLettered} were dead-lettered after
    {abandon.entities.steps.maxDeliveryCount} deliveries.

    When the sequence numbers were lost, {forgotten.pending} deferred messages stayed in the queue.
  why: |
    A deferred message stays in the queue, but a normal receive skips it. You need its sequence
    number to receive it. If you lose the number, you must peek through the queue to find it.
    Storage queues have no deferral.
  try: |
    Try it with `--variant forgotten --set consumers.worker.keepState=database`.
