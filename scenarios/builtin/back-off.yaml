title: With back-off, a message can outlast an outage
about: |
  A worker charges each order through a payment service. That service is down for two minutes.
  Nothing is wrong with the orders, so each would succeed later.
queues:
  orders: {}
producers:
  shop: {to: orders, every: 2s, count: 150}
consumers:
  worker: {from: orders, concurrency: 8, work: 100ms, dependsOn: [payments]}
faults:
  - {outage: payments, at: 9s, for: 2m}
expect: {offered: 150, lost: 0, pending: 0}
variants:
  abandon:
    about: gives a failed message back at once. This is the default.
    # Ten runs take under 2 s, so only the order of the outage's last second can outlast it.
    expect: {deadLettered: [">= 59", "<= 60"], runs: [">= 681", "<= 690"]}
  more-deliveries:
    about: allows 100 deliveries instead of 10.
    set: {queues.orders.maxDeliveryCount: 100}
    expect: {deadLettered: "> 45", runs: "> 5000"}
  back-off:
    about: schedules a copy for 10 seconds later, and doubles that wait after each failure.
    set: {consumers.worker.retry: {delay: 10s}}
    expect: {completed: 150, deadLettered: 0, runs: "< 400", outOfOrder: "> 0"}
  short-back-off:
    about: starts with a wait of one second, so its six attempts last only 31 seconds.
    set: {consumers.worker.retry: {delay: 1s}}
    # The orders from 10 s to 96 s have their last attempt before the outage ends.
    expect: {deadLettered: 44}
  storage:
    about: hides the message for the same times as back-off, with Update Message.
    set:
      queues.orders: {service: storage}
      consumers.worker.retry: {delay: 10s}
    expect: {completed: 150, deadLettered: 0, runs: "< 400"}
focus:
  problem: abandon
  fix: back-off
  figures:
    deadLettered: Dead-lettered
    runs: Calls to payments
    latencyMax: Longest latency
  event: dead-letter
  finding: |
    With no wait, {abandon.deadLettered} good orders were dead-lettered, and the worker made
    {abandon.runs} calls. With back-off, {back-off.deadLettered} were, with {back-off.runs} calls.

    The waits must outlast the outage: {short-back-off} dead-lettered {short-back-off.deadLettered}.
  why: |
    An abandoned message is available again at once, so ten deliveries last about a second. No
    setting adds a wait. Your code schedules a copy with a new id, and completes the original. The
    copy joins the back of the queue, so order is lost.
  try: |
    Try `--variant short-back-off --set consumers.worker.retry.maxAttempts=8`. The waits then add up
    to 127 seconds, which is longer than the outage.
