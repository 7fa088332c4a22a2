title: Retries of a payment repeat the emails
level: hard
topic: back-off
lesson: time
symptom: |
  A topic gives each order to the subscriptions `billing` and `email`. When a payment fails, billing schedules a copy of the
  order, with the property `RetrySubscription` set to `billing`, and completes the original. Each wait is twice as long as
  the last. The payment service was down for 5 minutes. Many orders were dead-lettered, and their customers got several
  emails each.
goal: >-
  Each of the 600 orders is billed, and gets exactly one email. Billing calls the payment service at most 2,000 times, and
  ends within 20 minutes.
settings:
  consumers.biller.retry.delay:
    start: 1s
    takes: a duration above 0s
    about: The wait after the first failure.
  consumers.biller.retry.maxAttempts:
    start: 5
    takes: a whole number from 1 to 10000
    about: Attempts before billing dead-letters an order.
  topics.orders.subscriptions.email.rules.$Default.sql:
    start: 1=1
    takes: a SQL filter, such as amount > 100
    about: Which messages `email` gets.
  topics.orders.subscriptions.billing.maxDeliveryCount:
    start: 10
    takes: a whole number from 1
    about: Deliveries before the broker dead-letters a message.
  topics.orders.requiresDuplicateDetection:
    start: false
    takes: true or false
    about: Whether the topic drops a MessageId that it saw in the last 10 minutes.
hints:
  - Run it and read the stories. How long do all the waits last together? Where does a copy go?
  - The waits must add up to more than the outage. But many short waits make many calls.
  - Nothing can be sent to one subscription. Each copy has a new id, so only a filter can keep it out of `email`.
  - Set `delay` to 20s, `maxAttempts` to 7, and the filter to `NOT EXISTS(RetrySubscription)`.
debrief: |
  Five attempts that start with a wait of one second last 15 seconds. Waits that start at 20 seconds outlast the outage with
  few calls. A copy can only be sent to the topic, so every other subscription needs a rule that leaves it out. Duplicate
  detection does not help, because each copy has a new id. With the old id, billing would lose its retry too.

  **The cost:** an order may wait for minutes after the service is back, and later orders pass it. Each new subscription
  needs the same rule, and nothing warns you in Azure if it is missing. Forwarding `billing` to a queue of its own avoids that.
figures:
  Orders billed: completed in orders/billing
  Emails sent: runs in orders/email
  Calls to the payment service: runs in orders/billing
  Last run ended at: lastRunEnd
  Dead-lettered: deadLettered
scenario:
  until: 1h
  topics:
    orders:
      subscriptions: {billing: {}, email: {}}
  producers:
    shop: {to: orders, every: 1s, count: 600}
  consumers:
    biller:
      from: orders/billing
      concurrency: 8
      work: {uniform: [50ms, 150ms]}
      dependsOn: [payments]
    mailer: {from: orders/email, concurrency: 4, work: 50ms}
  faults:
    - {outage: payments, at: 2m, for: 5m}
  expect:
    lastRunEnd: <= 20m
    entities:
      orders/billing: {completed: 600, runs: <= 2000}
      orders/email: {runs: 600}
