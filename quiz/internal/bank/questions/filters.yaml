version: 1
topic: filters
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/topic-filters]
questions:
  - id: forgotten-default-rule
    traps: [16]
    rules: [SB-TOP-3, SB-TOP-4]
    prompt: >-
      You use the SDK to create a subscription with no rule of your own. Then you add the SQL filter `priority =
      'high'`. Ten messages are sent, and three have high priority. How many does the subscription get?
    scenario:
      servicebus: {latency: 0}
      topics: {jobs: {subscriptions: {urgent: {rules: {$Default: {sql: 1=1}, high: {sql: "priority = 'high'"}}}}}}
      producers:
        high: {to: jobs, count: 3, properties: {priority: high}}
        low: {to: jobs, count: 7, properties: {priority: low}}
    options:
      - wrong: "3"
        why: A message needs to match only one rule, and the rule `$Default` matches all ten.
        if: {pending: 3}
      - wrong: "13"
        why: All the matching rules without actions give one copy in total.
        if: {pending: 13}
      - right: "10"
        why: The rule `$Default` still exists, and matches every message. Delete it, so that only your filter applies.
        if: {pending: 10}
      - wrong: "0"
        why: Rules do not conflict. One match is enough.
        if: {pending: 0}

  - id: copies-with-actions
    traps: [18]
    rules: [SB-TOP-4, SB-TOP-5]
    prompt: >-
      A subscription has four rules. Two have no action, and two have an action that sets a property. One message
      matches all four. How many copies does the subscription get?
    scenario:
      servicebus: {latency: 0}
      topics:
        sales:
          subscriptions:
            all: {rules: {a: {sql: 1=1}, b: {sql: 1=1}, c: {sql: 1=1, action: SET c = 1}, d: {sql: 1=1, action: SET d = 1}}}
      producers: {shop: {to: sales, count: 1}}
    options:
      - right: "3"
        why: The rules without actions give one copy in total. Each rule with an action gives one more.
        if: {pending: 3}
      - wrong: "1"
        why: That is true only when no matching rule has an action.
        if: {pending: 1}
      - wrong: "4"
        why: The two rules without actions share one copy.
        if: {pending: 4}
      - wrong: "2"
        why: Each rule with an action gets its own copy to change.
        if: {pending: 2}

  - id: filter-cannot-read-body
    traps: [17]
    rules: [F-NAME-13, F-NAME-9, F-UNK-2, F-ERR-4]
    prompt: >-
      A message has the JSON body `{"total": 900}`, and no application properties. A subscription's only rule is the SQL
      filter `total > 500`. What does the subscription do with the message?
    filter: total > 500
    message: {sys: {ContentType: application/json}}
    options:
      - wrong: It selects it, because 900 is more than 500.
        why: The broker does not read the body, whatever the content type is.
        if: {result: true}
      - wrong: It dead-letters it, because the filter fails.
        why: A missing application property is not an error.
        if: {result: error}
      - right: It skips it, because `total` is missing.
        why: >-
          A filter can read properties, but never the body. The result is unknown, and only true selects a message. Send
          `total` as an application property.
        if: {result: unknown}

  - id: not-equal-missing-property
    rules: [F-UNK-2, F-UNK-4, F-UNK-5, F-UNK-7]
    sources: [/azure/service-bus-messaging/service-bus-messaging-sql-filter]
    prompt: A message has no `region` property. Which two SQL filters select it?
    message: {user: {quantity: 5}}
    goal: {result: true}
    options:
      - right: "`region IS NULL`"
        why: This is true when the property is missing or holds null.
        filter: region IS NULL
      - wrong: "`region NOT IN ('EU', 'UK')`"
        why: "`IN` and `NOT IN` are both unknown when the property is missing."
        filter: region NOT IN ('EU', 'UK')
      - right: "`NOT EXISTS(region)`"
        why: "`EXISTS` is false for a missing property, so its opposite is true."
        filter: NOT EXISTS(region)
      - wrong: "`region <> 'EU'`"
        why: A comparison with a missing property is unknown, and only true selects a message.
        filter: region <> 'EU'
      - wrong: "`region NOT LIKE 'E%'`"
        why: "`LIKE` and `NOT LIKE` are both unknown when the property is missing."
        filter: region NOT LIKE 'E%'

  - id: system-property-prefix
    rules: [F-NAME-1, F-LIKE-1]
    sources: [/azure/service-bus-messaging/service-bus-messaging-sql-filter, /azure/service-bus-messaging/service-bus-filter-examples]
    prompt: >-
      A sender sets the system property `MessageId` to `eu-1042`, and sets no application properties. Which SQL filter
      selects the message?
    message: {sys: {MessageId: eu-1042}}
    goal: {result: true}
    options:
      - wrong: "`user.MessageId LIKE 'eu-%'`"
        why: "`user.` means an application property, and so does a name with no prefix. The message has none with that name."
        filter: user.MessageId LIKE 'eu-%'
      - wrong: "`sys.MessageId LIKE 'eu-*'`"
        why: "`*` is a normal character. The wildcards are `%` and `_`."
        filter: sys.MessageId LIKE 'eu-*'
      - wrong: "`sys.MessageId = 'eu-%'`"
        why: Wildcards work only with `LIKE`.
        filter: sys.MessageId = 'eu-%'
      - right: "`sys.MessageId LIKE 'eu-%'`"
        why: "`sys.` means a system property, and `%` matches any number of characters."
        filter: sys.MessageId LIKE 'eu-%'

  - id: confidence-band
    traps: [17]
    rules: [F-GRAM-1, F-CORR-2, F-UNK-7]
    sources: [/azure/service-bus-messaging/service-bus-messaging-sql-filter]
    prompt: |-
      Each result has the application property `confidence`.

      You need to select the results whose confidence is from 0.4 to 0.7, such as 0.55.

      Which SQL filter should you use?
    message: {user: {confidence: 0.55}}
    goal: {result: true}
    options:
      - wrong: "`confidence BETWEEN 0.4 AND 0.7`"
        why: Filters support only a part of SQL, with no `BETWEEN`.
        filter: confidence BETWEEN 0.4 AND 0.7
      - right: "`confidence >= 0.4 AND confidence <= 0.7`"
        why: A range is two comparisons joined by `AND`.
        filter: confidence >= 0.4 AND confidence <= 0.7
      - wrong: "`confidence IN (0.4, 0.7)`"
        why: "`IN` lists exact values. It is not a range."
        filter: confidence IN (0.4, 0.7)
      - wrong: "`sys.confidence >= 0.4 AND sys.confidence <= 0.7`"
        why: "`sys.` is for system properties, and there is none with this name."
        filter: sys.confidence >= 0.4 AND sys.confidence <= 0.7

  - id: correlation-is-and
    traps: [17]
    rules: [F-CORR-2, F-CORR-3]
    prompt: >-
      A subscription's only rule is a correlation filter with the system property `Subject` set to `invoice` and the
      application property `region` set to `EU`. What happens to each message?
    scenario:
      servicebus: {latency: 0}
      topics: {docs: {subscriptions: {eu: {rules: {only: {correlation: {subject: invoice, properties: {region: EU}}}}}}}}
      producers: {app: {to: docs, count: 1, subject: invoice, properties: {region: EU}}}
    pairs:
      - item: Subject `invoice`, region `EU`, and also tier `gold`
        right: Selected
        why: Properties that the filter does not name are ignored.
        set: {producers.app.properties.tier: gold}
        if: {pending: 1}
      - item: Subject `invoice`, region `US`
        right: Not selected
        why: Every condition in a correlation filter must be true.
        set: {producers.app.properties.region: US}
        if: {pending: 0, deadLettered: 0}
      - item: Subject `Invoice`, region `EU`
        right: Not selected
        why: The comparison of values is case-sensitive.
        set: {producers.app.subject: Invoice}
        if: {pending: 0, deadLettered: 0}
      - wrong: Dead-lettered
        why: A message that does not match is not copied to the subscription. That is not an error.
        if: {deadLettered: 1}

  - id: cheapest-filter-kind
    traps: [17]
    rules: [F-CORR-2, F-LIM-4, F-BOOL-1]
    prompt: |-
      Five subscriptions need different messages.

      You need to use the simplest filter that meets each requirement.

      Which kind of filter should you use for each?
    pairs:
      - item: Messages whose `tenant` is exactly `north`
        right: Correlation filter
        why: A correlation filter tests equality, and is more efficient than a SQL filter.
      - item: Messages whose `amount` is above 1,000
        right: SQL filter
        why: A correlation filter has no ranges.
      - item: Messages whose `sku` starts with `TV-`
        right: SQL filter
        why: Patterns need `LIKE`. A correlation filter has no wildcards.
      - item: Every message
        right: True filter
        why: This is what the rule `$Default` has.
      - item: No messages for now
        right: False filter
        why: It selects nothing.

  - id: action-edits-own-copy
    rules: [F-ACT-1, SB-TOP-2]
    sources: [/azure/service-bus-messaging/topic-filters, /azure/service-bus-messaging/service-bus-messaging-sql-rule-action]
    prompt: >-
      The subscription `triage` has one rule: a true filter with the action `SET priority = 'high'`. The subscription
      `urgent`, on the same topic, has only the filter `priority = 'high'`. A message is sent with `priority` set to
      `low`. Which subscriptions get it?
    scenario:
      servicebus: {latency: 0}
      topics:
        tickets:
          subscriptions:
            triage: {rules: {raise: {sql: 1=1, action: "SET priority = 'high'"}}}
            urgent: {rules: {high: {sql: "priority = 'high'"}}}
      producers: {app: {to: tickets, count: 1, properties: {priority: low}}}
    options:
      - right: Only `triage`
        why: An action changes only the copy that its own rule makes. Every other rule tests the message as it was sent.
        if: {entities: {tickets/triage: {pending: 1}, tickets/urgent: {pending: 0}}}
      - wrong: Both of them
        why: The action does not change the message in the topic, so `urgent` still sees `low`.
        if: {entities: {tickets/triage: {pending: 1}, tickets/urgent: {pending: 1}}}
      - wrong: Only `urgent`
        why: An action changes properties. It does not redirect a message.
        if: {entities: {tickets/triage: {pending: 0}, tickets/urgent: {pending: 1}}}
      - wrong: Neither one
        why: A true filter selects every message for `triage`.
        if: {pending: 0}

  - id: matches-no-subscription
    rules: [F-ERR-4, SB-TOP-6]
    prompt: >-
      A topic's two subscriptions filter on `lang = 'en'` and `lang = 'th'`, and have no other rules. A message is
      sent with `lang` set to `de`. What happens?
    scenario:
      servicebus: {latency: 0}
      topics: {texts: {subscriptions: {en: {rules: {en: {sql: "lang = 'en'"}}}, th: {rules: {th: {sql: "lang = 'th'"}}}}}}
      producers: {app: {to: texts, count: 1, properties: {lang: de}}}
    options:
      - right: The send succeeds, and no copy is kept anywhere.
        why: There is no error. To keep such messages, add a subscription whose filter selects them.
        if: {acknowledged: 1, unmatched: 1, enqueued: 0}
      - wrong: The send fails, as no subscription matches.
        why: A send does not depend on the subscriptions or their filters.
        if: {sendFailed: 1}
      - wrong: The send succeeds, and it is dead-lettered.
        why: A filter that is false is not an error.
        if: {deadLettered: "> 0"}

  - id: csharp-replace-default-rule
    lesson: payloads
    exams: [az-204]
    traps: [16, 25]
    rules: [SB-TOP-3, SB-SDK-7, SB-SDK-8]
    sources: [/azure/service-bus-messaging/service-bus-filter-examples]
    prompt: |-
      The subscription `refunds` was created with no rule of its own. `admin` is a `ServiceBusAdministrationClient`.

      You need to deliver only the messages whose subject is `refund`.

      How should you complete the code?
    language: csharp
    code: |
      await admin.DeleteRuleAsync("sales", "refunds", "[[1]]");
      await admin.CreateRuleAsync("sales", "refunds",
          new CreateRuleOptions("only-refunds",
              new [[2]] { [[3]] = "refund" }));
    blanks:
      - - wrong: $deadletterqueue
          why: That is the name of a subqueue, not of a rule.
        - right: $Default
          why: This rule accepts every message. While it exists, the subscription gets every message.
        - wrong: refunds
          why: That is the name of the subscription, not of its rule.
      - - wrong: CorrelationFilter
          why: That class belongs to the retired `Microsoft.Azure.ServiceBus` library.
        - wrong: SqlRuleAction
          why: An action changes a message that a filter has selected.
        - right: CorrelationRuleFilter
          why: It matches properties by equality.
      - - wrong: Label
          why: That was its name in the retired libraries. The current class has no `Label`.
        - right: Subject
          why: This is the current library's name for the property.
        - wrong: Body
          why: No filter can read the body.

  - id: either-of-two-regions
    traps: [17, 18]
    rules: [SB-TOP-4, F-CORR-2, F-IN-1]
    prompt: |-
      The rule `$Default` of a subscription has been deleted.

      You need to give the subscription one copy of each message whose `region` is `EU` or `UK`, and no other messages.

      Does the proposal meet the goal?
    scenario:
      servicebus: {latency: 0}
      topics: {sales: {subscriptions: {europe: {}}}}
      producers: {shop: {to: sales, count: 3, properties: {region: {cycle: [EU, UK, US]}}}}
    goal: {pending: 2}
    proposals:
      - right: Add two correlation filters, one for each region.
        why: A message needs to match only one rule, and it can match at most one of these.
        set: {topics.sales.subscriptions.europe.rules: {eu: {correlation: {properties: {region: EU}}}, uk: {correlation: {properties: {region: UK}}}}}
      - wrong: Add one correlation filter, with `region` set to `EU,UK`.
        why: It would match only that exact text. A correlation filter has no lists.
        set: {topics.sales.subscriptions.europe.rules: {both: {correlation: {properties: {region: "EU,UK"}}}}}
      - right: Add one SQL filter, `region IN ('EU', 'UK')`.
        why: "`IN` is true when the value equals any item."
        set: {topics.sales.subscriptions.europe.rules: {both: {sql: "region IN ('EU', 'UK')"}}}
      - wrong: Add two SQL filters, `region <> 'US'` and `region <> 'CA'`.
        why: One matching rule is enough, and every region matches at least one of these.
        set: {topics.sales.subscriptions.europe.rules: {a: {sql: "region <> 'US'"}, b: {sql: "region <> 'CA'"}}}

  - id: az-rule-for-large-orders
    traps: [17]
    rules: [CLI-SB-7, F-CORR-2, SB-TOP-6]
    sources: [/cli/azure/servicebus/topic/subscription/rule, /azure/service-bus-messaging/topic-filters]
    prompt: |-
      The subscription `review` has no rules. Each message has the numeric application property `amount`.

      You need to select the messages whose amount is more than 500.

      What should you add to `az servicebus topic subscription rule create`?
    scenario:
      topics: {orders: {subscriptions: {review: {}}}}
      producers: {shop: {to: orders, count: 4, properties: {amount: {cycle: [20, 500, 501, 900]}}}}
    goal: {pending: 2}
    options:
      - right: '`--filter-sql-expression "amount > 500"`'
        why: A SQL filter can compare a property with a number. The default filter type is `SqlFilter`.
        set: {topics.orders.subscriptions.review.rules: {large: {sql: amount > 500}}}
      - wrong: '`--filter-sql-expression "amount IN (500)"`'
        why: "`IN` lists exact values. This selects only an amount of 500."
        set: {topics.orders.subscriptions.review.rules: {large: {sql: amount IN (500)}}}
      - wrong: '`--filter-type CorrelationFilter --label "amount > 500"`'
        why: That selects a message whose subject is exactly this text. A correlation filter tests only equality.
        set: {topics.orders.subscriptions.review.rules: {large: {correlation: {subject: amount > 500}}}}
      - wrong: "`--filter-type CorrelationFilter --message-id 500`"
        why: That tests the property `MessageId`, and not `amount`.
        set: {topics.orders.subscriptions.review.rules: {large: {correlation: {messageId: "500"}}}}
