title: A message that always fails goes to the dead-letter queue
about: |
  Of 100 orders, 5 have an unknown currency, so the handler throws an exception on them every time.
  These are poison messages. The run lasts ten minutes.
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
    about: uses a Service Bus queue with its default settings.
    expect:
      runs: 145
      completed: 95
      deadLettered: 5
      entities:
        orders/$deadletterqueue: {pending: 5}
  rejected:
    about: >-
      has a handler that checks the currency, and dead-letters a bad order on its first delivery.
    set:
      consumers.worker.handle: [{when: "currency = 'DEM'", then: dead-letter}]
    expect: {runs: 100, completed: 95, deadLettered: 5}
  resubmitted:
    about: >-
      also reads the dead-letter queue, and sends a corrected copy of each order. Azure never does
      this for you.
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
    about: uses a Storage queue. A failed order returns every 30 seconds.
    set: {queues.orders.service: storage}
    # Each of the five runs every 30 to 31 seconds, for at least 520.
    expect: {runs: [">= 180", "<= 195"], reruns: [">= 80", "<= 95"], completed: 95, deadLettered: 0, pending: 5}
  functions:
    about: >-
      reads the Storage queue with Azure Functions. After five tries, Functions moves an order to
      the queue `orders-poison`.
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
  figures:
    deadLettered: Bad orders moved
    reruns: Extra deliveries
    pending: Still in queue
  event: dead-letter
  finding: |
    Service Bus delivered each bad order {service-bus.entities.orders.maxDeliveryCount} times, the
    limit that MaxDeliveryCount sets. Then it moved all {service-bus.deadLettered} to the
    dead-letter queue.

    Storage has no delivery limit: after {storage.reruns} extra deliveries, all {storage.pending}
    were still in the queue.
  why: |
    A message stays in the dead-letter queue until you receive and complete it. A Storage queue has
    no dead-letter queue, so a poison message returns until it expires (seven days by default), or
    until your code or Functions moves it.
  try: |
    Try it with `--variant service-bus --set queues.orders.maxDeliveryCount=3`.
