title: Where a poison message ends up
about: |
  Among 100 orders are five from an old till, in a currency that no longer
  exists. The handler throws on each of them, every time. We watch for ten
  minutes.

  - **service-bus** delivers each ten times (`maxDeliveryCount`) with no pause
    between, then moves it to the dead-letter queue, where it stays.
  - **rejected** has a handler that sees the order can never work, and
    dead-letters it on the first run.
  - **resubmitted** adds a consumer of the dead-letter queue. It sends a
    corrected copy and completes the dead one. Azure never does this for you.
  - **storage** has no dead-letter queue and no limit. The five come back every
    30 seconds, and would for seven days, until they expire.
  - **functions** reads the same Storage queue. After five tries the Functions
    host, not the service, moves each to `orders-poison`.

  Look at the runs beyond 100, the dead letters, and what is left in the queue.

  Try `--variant service-bus --set queues.orders.maxDeliveryCount=3`.
until: 10m
queues:
  orders: {}
producers:
  shop: {to: orders, every: 1s, count: 95, properties: {currency: EUR}}
  old-till: {to: orders, every: 20s, count: 5, properties: {currency: DEM}}
consumers:
  worker:
    from: orders
    work: 200ms
    handle:
      - {when: "currency = 'DEM'", then: fail}
expect: {lost: 0}
variants:
  service-bus:
    expect:
      runs: 145
      completed: 95
      deadLettered: 5
      entities:
        orders/$deadletterqueue: {pending: 5}
  rejected:
    set:
      consumers.worker.handle: [{when: "currency = 'DEM'", then: dead-letter}]
    expect: {runs: 100, completed: 95, deadLettered: 5}
  resubmitted:
    set:
      consumers.repair:
        from: orders/$deadletterqueue
        start: 5m
        handle:
          - send: [{to: orders, copy: true, properties: {currency: EUR}}]
    expect:
      completed: 100
      deadLettered: 5
      entities:
        orders/$deadletterqueue: {completed: 5, pending: 0}
  storage:
    set: {queues.orders.service: storage}
    # Each of the five runs every 30 to 31 seconds, for at least 520.
    expect: {runs: [">= 180", "<= 195"], completed: 95, deadLettered: 0, pending: 5}
  functions:
    set:
      queues.orders.service: storage
      producers.shop.encoding: base64
      producers.old-till.encoding: base64
      consumers.worker.host: functions
    expect:
      runs: 120
      completed: 95
      deadLettered: 5
      entities:
        orders-poison: {pending: 5}
focus:
  problem: storage
  fix: service-bus
  figures: [deadLettered, reruns, pending]
  event: dead-letter
