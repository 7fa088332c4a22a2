title: A queue shares messages out, a topic copies them
about: |
  Billing, shipping and email must each hear of all 300 orders.

  - **one-queue** has all three read the same queue. They compete: each order
    goes to just one of them. That is how to scale one job, not to do three.
  - **topic** gives each service a subscription, which acts as a queue with its
    own copy of every order. The shop still sends once.
  - **email-late** starts the email service two minutes late. Its copies wait in
    its subscription, and the other two notice nothing.
  - **storage** has no topics. The shop must know every reader, and send to a
    queue for each.

  Look at the messages offered beside the runs. A namespace holds queues and
  topics, and a topic holds subscriptions. Senders use the topic, receivers a
  subscription, and each copy is billed.

  Try `--variant topic --set consumers.email.instances=3`: readers of one
  subscription compete, just as on a queue.
topics:
  orders:
    subscriptions: {billing: {}, shipping: {}, email: {}}
producers:
  shop: {to: orders, every: 500ms, count: 300}
consumers:
  billing: {from: orders/billing, work: 200ms}
  shipping: {from: orders/shipping, work: 200ms}
  email: {from: orders/email, work: 200ms}
expect: {lost: 0, pending: 0, duplicateRuns: 0}
variants:
  one-queue:
    set:
      topics: null
      queues: {orders: {}}
      consumers.billing.from: orders
      consumers.shipping.from: orders
      consumers.email.from: orders
    expect: {runs: 300, offered: 300}
  topic:
    expect:
      runs: 900
      offered: 300
      entities:
        orders/billing: {completed: 300}
        orders/shipping: {completed: 300}
        orders/email: {completed: 300}
  email-late:
    set: {consumers.email.start: 2m}
    expect:
      runs: 900
      entities:
        orders/billing: {latencyMax: "< 1s"}
        orders/email: {completed: 300, peakBacklog: 240, latencyMax: "> 2m"}
  storage:
    set:
      topics: null
      queues:
        to-billing: {service: storage}
        to-shipping: {service: storage}
        to-email: {service: storage}
      producers:
        shop-billing: {to: to-billing, every: 500ms, count: 300}
        shop-shipping: {to: to-shipping, every: 500ms, count: 300}
        shop-email: {to: to-email, every: 500ms, count: 300}
      consumers.billing.from: to-billing
      consumers.shipping.from: to-shipping
      consumers.email.from: to-email
    expect: {runs: 900, offered: 900}
focus:
  problem: one-queue
  fix: topic
  figures: [enqueued, offered]
  event: enqueue
