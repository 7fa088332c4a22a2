title: Setting aside a message that comes too early
about: |
  Each of 20 orders must be paid before it is shipped. The payment is held up
  for a minute, so the request to ship arrives first.

  - **as-they-come** ships all 20 orders unpaid.
  - **abandon** throws on an early request. It comes straight back, uses up its
    ten deliveries in about a second, and is dead-lettered.
  - **defer** sets it aside in the queue and saves its sequence number in a
    database. After the payment, the handler fetches it by that number.
  - **forgotten** keeps the numbers in memory, and the worker restarts. Ordinary
    receives skip deferred messages, so the 20 never return. Only peeking through
    the queue would find their numbers again.

  Look at the messages out of order, the dead letters and what is left in the
  queue. Storage queues cannot fetch a chosen message, so they have no deferral.

  Try `--variant forgotten --set consumers.worker.keepState=database`.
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
    set: {consumers.worker.handle: null}
    expect: {completed: 40, outOfOrder: 20}
  abandon:
    set:
      consumers.worker.handle: [{when: "sys.Label = 'ship' AND [session.completed] = 0", then: fail}]
    expect: {runs: 220, completed: 20, deadLettered: 20}
  defer:
    expect: {runs: 60, completed: 40, outOfOrder: 0, pending: 0}
  forgotten:
    set:
      consumers.worker.keepState: memory
      faults: [{crash: worker, at: 40s, down: 5s}]
    expect: {runs: 40, completed: 20, deadLettered: 0, pending: 20}
focus:
  problem: as-they-come
  fix: defer
  figures: [outOfOrder, deadLettered, pending]
  event: defer
