title: A topic gives each subscription a copy of a message
about: |
  A shop sends 300 orders. Three services (billing, shipping and email) must each receive every
  order.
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
    about: has all three services receive from the same queue.
    set:
      topics: null
      queues: {orders: {}}
      consumers.billing.from: orders
      consumers.shipping.from: orders
      consumers.email.from: orders
    expect: {runs: 300, offered: 300, enqueued: 300}
  topic:
    about: sends to a topic, with one subscription for each service.
    expect:
      runs: 900
      offered: 300
      enqueued: 900
      entities:
        orders/billing: {completed: 300}
        orders/shipping: {completed: 300}
        orders/email: {completed: 300}
  email-late:
    about: has the same topic, but email starts two minutes late.
    set: {consumers.email.start: 2m}
    expect:
      runs: 900
      entities:
        orders/billing: {latencyMax: "< 1s"}
        orders/email: {completed: 300, peakBacklog: 240, latencyMax: "> 2m"}
  storage:
    about: has no topics, so the shop sends to three Storage queues.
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
  figures:
    enqueued: Copies of orders
    offered: Messages sent
  event: enqueue
  finding: |
    The topic made {topic.enqueued} copies of {topic.offered} orders, so each service got all
    {topic.entities.orders/billing.completed}. One queue kept only {one-queue.enqueued} copies, so
    each order reached only one service.

    While email was stopped, up to {email-late.entities.orders/email.peakBacklog} copies waited in
    its subscription.

    With Storage queues, the shop had to send {storage.offered} messages itself.
  why: |
    Receivers of one queue are competing consumers: each message goes to one of them. A subscription
    works like a queue with its own copies. Senders send to the topic, and receivers receive from a
    subscription. A namespace holds both queues and topics.
  try: |
    Try it with `--variant topic --set consumers.email.instances=3`. Receivers of one subscription
    compete, so there are no more copies.
