title: Filters decide which subscriptions get a copy
about: |
  A topic gets 120 orders: 40 are from Europe and 30 are large. The subscription `europe` wants the
  European orders, and `review` wants the large ones.

  `europe` has a correlation filter, which tests for equal values. `review` has a SQL filter, which
  can compare. Two more have boolean filters: `audit` (true) gets every order, and `paused` (false)
  gets none.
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
    about: gives `review` one rule, `amount >= 500`, and deletes its default rule.
    expect:
      entities:
        sales/europe: {enqueued: 40}
        sales/review: {enqueued: 30}
  default-left-in:
    about: adds `amount >= 500` to `review`, but keeps the default rule, `$Default`.
    set:
      topics.sales.subscriptions.review.rules.$Default: {sql: 1=1}
    expect:
      entities:
        sales/review: {enqueued: 120}
  two-rules:
    about: gives `review` a second rule, for European orders.
    set:
      topics.sales.subscriptions.review.rules.customs: {sql: "region = 'eu'"}
    expect:
      entities:
        sales/review: {enqueued: 60, duplicateRuns: 0}
  action:
    about: gives that second rule an action, which changes the copy.
    set:
      topics.sales.subscriptions.review.rules.customs: {sql: "region = 'eu'", action: "SET desk = 'customs'"}
    expect:
      entities:
        sales/review: {enqueued: 70, duplicateRuns: 10}
  wrong-case:
    about: filters on `EU`, but the shop sends `eu`.
    set:
      topics.sales.subscriptions.europe.rules.region: {correlation: {properties: {region: EU}}}
    expect:
      entities:
        sales/europe: {enqueued: 0}
focus:
  problem: default-left-in
  fix: as-designed
  figures:
    entities.sales/review.enqueued: Copies in review
    entities.sales/europe.enqueued: Copies in europe
  event: filter
  finding: |
    With only its own filter, the review subscription got
    {as-designed.entities.sales/review.enqueued} of {as-designed.acknowledged} orders. With the
    $Default rule still there, it got all {default-left-in.entities.sales/review.enqueued}.

    Two rules gave it {two-rules.entities.sales/review.enqueued} copies. With an action,
    {action.entities.sales/review.duplicateRuns} orders came twice:
    {action.entities.sales/review.enqueued} copies.

    With the wrong letter case, europe got {wrong-case.entities.sales/europe.enqueued} orders, and
    there was no error.
  why: |
    A new subscription has `$Default`, a true filter: delete it when you add your own rule. Rules
    combine with OR, and give one copy. But each matching rule that has an action gives a copy of
    its own. Values are case-sensitive.
  try: |
    Try `simulate filter "amount >= 500" --message '{"user": {"amount": 900}}'`.
