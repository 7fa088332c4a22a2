queues: {orders: {}}
focus:
  event: dead-leter # => did you mean dead-letter?
  metrics: lost # => did you mean figures?
---
queues: {orders: {}}
focus: lost # => expected a focus
---
queues: {orders: {}}
topics: {sales: {subscriptions: {emea: {}}}}
variants:
  plain: {}
  more: {set: {queues.returns: {}}}
focus:
  problem: plian # => did you mean plain?
  figures:
    - lots # => did you mean lost?
    - entities.returns.lost
    - Entities.Returns.Lost # => listed twice
    - entities.order.lost # => did you mean orders?
    - entities.sales.lost # => there is no queue or subscription "sales"
    - entities.orders.offered # => belongs to the variant as a whole
    - orders.lost # => write entities.NAME.METRIC
---
queues: {orders: {}}
focus:
  problem: default
  fix: default # => both the problem and its fix
  figures: [lost, runs, reruns, calls, cost, pending, expired, offered, logged] # => 8 figures at most
  finding: "{default.lost messages" # => has no partner
---
queues: {orders: {}}
focus: {finding: "{lost} were lost"} # => there is no variant "lost"
---
queues: {orders: {}}
variants: {plain: {}, more: {set: {queues.returns: {}}}}
focus: {finding: "{plain.entities.returns.lost}"} # => there is no queue or subscription "returns"
---
queues: {orders: {service: storage}}
focus: {finding: "{default.entities.orders.lockDuration}"} # => a Storage queue, which has no lockDuration
---
topics: {sales: {subscriptions: {emea: {}}}}
focus: {finding: "{default.entities.sales/emea.lockDuration}"} # => only a queue's settings
