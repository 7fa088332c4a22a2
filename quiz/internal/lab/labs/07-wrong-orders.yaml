title: The fraud desk gets every order
level: medium
topic: filters
lesson: filters
symptom: |
  A topic carries orders with two properties: `amount`, a number, and `region`, which is `eu`, `uk` or `us`. The
  subscription `fraud` is meant to get those of 500 or more from `eu` or `uk`: 80 of today's 600. Its rule was added last
  week, and it still gets all 600. The desk rejects any order that is not its own.
goal: The desk gets its 80 orders, once each, and no others.
settings:
  topics.orders.subscriptions.fraud.rules.large.sql:
    start: region IN ('EU', 'UK') AND amount >= 500
    takes: a SQL filter, such as amount > 100
    about: The SQL filter of the rule that was added.
  topics.orders.subscriptions.fraud.rules.$Default:
    start: {sql: 1=1}
    takes: a SQL filter, or null
    about: The rule that the subscription was created with. null deletes it.
hints:
  - A subscription gets a message if any one of its rules matches.
  - Adding a rule does not remove `$Default`, which matches everything. Delete it, run again, and see what the other rule does.
  - "Filters compare strings with their letter case. Write `region IN ('eu', 'uk') AND amount >= 500`."
debrief: |
  A subscription starts with the rule `$Default`, which matches everything, and rules only ever add to what it gets. It
  also hid a second fault: strings are compared with their letter case, so the new filter matched nothing.

  **The cost:** a filter that matches too little gives no error, since the send succeeds even if no subscription takes
  the message. Rules apply on arrival: what is already in the subscription stays there, and what it missed never comes.
  So on a live topic, correct the rule before you delete `$Default`. Create a subscription with its rule, and it never has
  `$Default`.
figures:
  Right orders reviewed: completed in orders/fraud
  Wrong orders rejected: deadLettered in orders/fraud
  Copies put in fraud: enqueued in orders/fraud
  Billed operations: operations
scenario:
  until: 15m
  topics:
    orders:
      subscriptions:
        shipping: {}
        fraud: {rules: {$Default: {sql: 1=1}, large: {}}}
  producers:
    shop:
      to: orders
      rate: 2/s
      count: 600
      properties: {region: {cycle: [us, eu, uk]}, amount: {cycle: [20, 500, 75, 499, 130, 8, 310, 2400, 45, 260]}}
  consumers:
    warehouse: {from: orders/shipping, work: 100ms}
    desk:
      from: orders/fraud
      work: 200ms
      handle:
        - {when: amount < 500 OR region = 'us', then: dead-letter}
  expect:
    entities:
      orders/fraud: {completed: 80, deadLettered: 0}
