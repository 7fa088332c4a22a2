title: Rules decide who gets a copy
about: |
  A topic takes 120 orders from three regions, a quarter of them large. `audit`
  has the true filter and gets all; `paused` has the false filter and gets none.
  `europe` has a correlation filter, which tests for equal values, and `review` a
  SQL filter, which can compare.

  - **as-designed** gives `europe` 40 orders and `review` 30.
  - **default-left-in** adds the review rule but forgets to delete `$Default`,
    the true filter that a new subscription starts with. `review` gets all 120.
  - **two-rules** also reviews European orders. Rules combine by OR, and the ten
    orders that match both still come once: 60.
  - **action** gives that second rule an action, which edits the copy. A rule
    with an action makes a copy of its own, so those ten come twice: 70.
  - **wrong-case** filters on `EU` while the shop sends `eu`. Values are
    case-sensitive, so `europe` gets nothing, and there is no error.

  Look at how many copies each subscription received.

  Try a rule by itself:
  `simulate filter "amount >= 500" --message '{"user": {"amount": 900}}'`.
topics:
  sales:
    subscriptions:
      audit:
        rules:
          all: {sql: 1=1}
      paused:
        rules:
          none: {sql: 1=0}
      europe:
        rules:
          region: {correlation: {properties: {region: eu}}}
      review:
        rules:
          large: {sql: amount >= 500}
producers:
  shop:
    to: sales
    every: 1s
    count: 120
    properties:
      region: {cycle: [eu, us, asia]}
      amount: {cycle: [20, 80, 150, 900]}
consumers:
  auditor: {from: sales/audit, work: 100ms}
  trial: {from: sales/paused, work: 100ms}
  depot: {from: sales/europe, work: 100ms}
  reviewer: {from: sales/review, work: 100ms}
expect:
  acknowledged: 120
  deadLettered: 0
  entities:
    sales/audit: {enqueued: 120}
    sales/paused: {enqueued: 0}
variants:
  as-designed:
    expect:
      entities:
        sales/europe: {enqueued: 40}
        sales/review: {enqueued: 30}
  default-left-in:
    set:
      topics.sales.subscriptions.review.rules.$Default: {sql: 1=1}
    expect:
      entities:
        sales/review: {enqueued: 120}
  two-rules:
    set:
      topics.sales.subscriptions.review.rules.customs: {sql: "region = 'eu'"}
    expect:
      entities:
        sales/review: {enqueued: 60, duplicateRuns: 0}
  action:
    set:
      topics.sales.subscriptions.review.rules.customs: {sql: "region = 'eu'", action: "SET desk = 'customs'"}
    expect:
      entities:
        sales/review: {enqueued: 70, duplicateRuns: 10}
  wrong-case:
    set:
      topics.sales.subscriptions.europe.rules.region: {correlation: {properties: {region: EU}}}
    expect:
      entities:
        sales/europe: {enqueued: 0}
focus:
  problem: default-left-in
  fix: as-designed
  figures: [entities.sales/review.enqueued, entities.sales/europe.enqueued]
  event: filter
