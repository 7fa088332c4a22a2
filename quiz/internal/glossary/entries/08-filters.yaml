- term: rule
  topics: [filters]
  prose: [subscription rule, default rule]
  names: [$Default, CreateRuleAsync, CreateRuleOptions, ServiceBusRuleManager]
  see: [filter, action, subscription]
  rules: [SB-TOP-2, SB-TOP-3, SB-TOP-4, SB-TOP-5]
  source: /azure/service-bus-messaging/topic-filters
  definition:
    en: >-
      A rule tells a subscription which messages to take. It has a name, one filter and an optional action. A new
      subscription has the rule `$Default`, which takes every message. Delete it, or your own filters exclude nothing.

- term: filter
  topics: [filters]
  prose: [filter]
  names: [topic filter, subscription filter]
  see: [SQL filter, correlation filter, boolean filter, rule]
  rules: [SB-TOP-2, SB-TOP-7, F-NAME-13, F-LIM-3]
  source: /azure/service-bus-messaging/topic-filters
  definition:
    en: >-
      The condition of a rule. It tests the properties of a message, and can never read the body. There are three kinds:
      SQL, correlation and boolean.

- term: SQL filter
  topics: [filters]
  prose: [SQL filter]
  names: [SQL, SqlRuleFilter, filter-sql-expression]
  see: [correlation filter, action]
  rules: [F-GRAM-1, F-NAME-1, F-LIM-1, F-LIM-3, F-LIM-4]
  source: /azure/service-bus-messaging/service-bus-messaging-sql-filter
  definition:
    en: >-
      A filter that is written like a SQL condition, such as `total > 100 AND region = 'EU'`. Use it for ranges, `OR`
      and `LIKE`. The name of a system property starts with `sys.`. It is slower than a correlation filter.

- term: correlation filter
  topics: [filters]
  prose: [correlation filter]
  names: [CorrelationRuleFilter]
  see: [SQL filter, CorrelationId]
  rules: [F-CORR-1, F-CORR-2, F-CORR-3, F-LIM-3, F-LIM-4]
  source: /azure/service-bus-messaging/topic-filters
  definition:
    en: >-
      A filter that lists properties and their values. It matches when all of them are equal to the message's. Letter
      case matters in values. It is faster than a SQL filter, so use it when equality is enough.

- term: boolean filter
  topics: [filters]
  prose: [boolean filter, true filter, false filter]
  names: [TrueRuleFilter, FalseRuleFilter]
  see: [rule, filter]
  rules: [F-BOOL-1, SB-SDK-8]
  source: /azure/service-bus-messaging/topic-filters
  definition:
    en: The true filter takes every message, and the false filter takes none. The rule `$Default` has a true filter.

- term: action
  topics: [filters]
  prose: [rule action, SQL action]
  names: [SqlRuleAction, RuleName]
  see: [rule, SQL filter]
  rules: [SB-TOP-2, SB-TOP-5, F-ACT-1, F-ACT-3, F-ACT-5, F-LIM-1]
  source: /azure/service-bus-messaging/topic-filters
  definition:
    en: >-
      The part of a rule that changes the properties of the subscription's copy, such as `SET priority = 'high'`. Each
      matching rule with an action makes its own copy.
