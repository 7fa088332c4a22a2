version: 1
topic: filters
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/topic-filters]
questions:
  - id: both-conditions-one-rule
    traps: [16, 17]
    rules: [SB-TOP-3, SB-TOP-4, F-CORR-2]
    prompt: >-
      Orders have the application properties `country` and `total`. You need a subscription to get only the orders for `JP`
      that have a total above 500. Which rules should it have?
    scenario:
      servicebus: {latency: 0}
      topics: {sales: {subscriptions: {customs: {}}}}
      producers:
        japan: {to: sales, count: 2, properties: {country: JP, total: {cycle: [900, 40]}}}
        thailand: {to: sales, count: 2, properties: {country: TH, total: {cycle: [900, 40]}}}
    goal: {pending: 1}
    options:
      - wrong: Two SQL filters, `country = 'JP'` and `total > 500`
        why: One matching rule is enough. It would also get small orders for `JP`, and large orders for other countries.
        set: {topics.sales.subscriptions.customs.rules: {a: {sql: "country = 'JP'"}, b: {sql: total > 500}}}
      - wrong: One correlation filter, with `country` = `JP` and `total` = `>500`
        why: A correlation filter compares exact values. It has no ranges, so this matches nothing.
        set: {topics.sales.subscriptions.customs.rules: {a: {correlation: {properties: {country: JP, total: ">500"}}}}}
      - right: One SQL filter, `country = 'JP' AND total > 500`
        why: Conditions that must all be true belong in one filter, and a range needs SQL.
        set: {topics.sales.subscriptions.customs.rules: {a: {sql: "country = 'JP' AND total > 500"}}}
      - wrong: "`$Default`, and the SQL filter `country = 'JP' AND total > 500`"
        why: "`$Default` matches every order, so the other rule changes nothing."
        set: {topics.sales.subscriptions.customs.rules: {$Default: {sql: 1=1}, a: {sql: "country = 'JP' AND total > 500"}}}

  - id: two-actions-two-copies
    traps: [18]
    rules: [SB-TOP-4, SB-TOP-5, SB-DUP-1]
    prompt: >-
      A subscription has two rules, with the filters `total > 500` and `country = 'JP'`. Each has the action
      `SET review = TRUE`. Large orders for `JP` arrive twice. You need one copy of each order that matches either filter.
      What should you do?
    scenario:
      servicebus: {latency: 0}
      topics:
        sales:
          subscriptions:
            review:
              rules:
                large: {sql: total > 500, action: SET review = TRUE}
                japan: {sql: "country = 'JP'", action: SET review = TRUE}
      producers:
        japan: {to: sales, count: 2, properties: {country: JP, total: {cycle: [900, 40]}}}
        thailand: {to: sales, count: 2, properties: {country: TH, total: {cycle: [900, 40]}}}
    goal: {pending: 3}
    options:
      - wrong: Use a topic that has duplicate detection.
        why: That drops a second send. Here one send makes two copies.
        set: {topics.sales.requiresDuplicateDetection: true}
      - right: Use one rule, and join the filters with `OR`.
        why: Each matching rule with an action gives its own copy. One rule gives one copy.
        set: {topics.sales.subscriptions.review.rules: {both: {sql: "total > 500 OR country = 'JP'", action: SET review = TRUE}}}
      - wrong: Use one rule, and join the filters with `AND`.
        why: There would be one copy, but only of the orders that match both filters.
        set: {topics.sales.subscriptions.review.rules: {both: {sql: "total > 500 AND country = 'JP'", action: SET review = TRUE}}}
      - wrong: Remove the action from one of the two rules.
        why: The rule without an action gives one copy, and the rule with an action gives one more.
        set: {topics.sales.subscriptions.review.rules.japan.action: null}
