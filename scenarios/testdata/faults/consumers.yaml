queues: {orders: {}, passing: {forwardTo: orders}, tidy: {forwardDeadLetteredMessagesTo: orders}, cheap: {service: storage}}
topics: {sales: {subscriptions: {emea: {}}}}
consumers:
  topic: {from: sales} # => name a subscription, such as sales/emea
  source: {from: passing} # => (SB-FWD-2); receive from orders
  tidied: {from: tidy/$deadletterqueue} # => SB-FWD-2
  dead: {from: cheap/$deadletterqueue} # => Storage has no dead-letter queue
  poison: {from: cheap-poison} # => has maxDequeueCount, retry or host: functions
  confused: {from: orders-poison} # => orders/$deadletterqueue
  azure-path: {from: Sales/Subscriptions/emea/$DeadLetterQueue}
---
queues: {orders: {}, steps: {requiresSession: true}}
consumers:
  hiding: {from: orders, visibilityTimeout: 30s} # => set lockDuration on the queue
  polling: {from: orders, pollInterval: 1s} # => a receive waits for a message
  renewing: {from: orders, renewEvery: 10s} # => maxAutoLockRenewalDuration
  counting: {from: orders, maxDequeueCount: 5} # => set maxDeliveryCount
  stateful: {from: orders, keepState: session-state} # => has no sessions
  named: {from: orders, sessionIds: [a]} # => needs an entity with sessions
  saving: {from: orders, checkpointEvery: 1s} # => needs an entity with sessions
  repeated: {from: steps, sessionIds: [a, a]} # => listed twice
  buffered: {from: orders, batchSize: 2, prefetchCount: 1} # => prefetch together with batches
  parallel: {from: steps, batchSize: 2, maxConcurrentCallsPerSession: 2} # => several calls in a session
  twice: {from: orders, concurrency: 2, maxConcurrentCalls: 2} # => are one setting
  hostless: {from: orders, cores: 2} # => set host: functions
  idle: {from: steps, sessionIdleTimeout: 0} # => out of range
  nobody: {from: orders, concurrency: 0} # => use 1 or more
  asking: {from: orders, repliesFor: shop} # => there is no producer "shop"
  skewed: {from: orders, work: {p50: 2s, p99: 1s}} # => p99 is below p50
  half: {from: orders, work: {p50: 2s}} # => write one of
---
queues: {orders: {service: storage}, old-poison: {service: storage}}
consumers:
  deleting: {from: orders, mode: receive-and-delete} # => Storage queues have no receive mode
  buffered: {from: orders, prefetchCount: 5} # => set batchSize
  greedy: {from: orders, batchSize: 33} # => use 1 to 32
  open: {from: orders, visibilityTimeout: 0} # => a Get must hide its messages
  brief: {from: orders, visibilityTimeout: 1500ms} # => whole seconds
  spinning: {from: orders, pollInterval: 0} # => out of range
  renewing: {from: orders, renewEvery: 0} # => out of range
  last: {from: old-poison, maxDequeueCount: 5} # => FN-Q-11
---
queues: {orders: {}, cheap: {service: storage}}
consumers:
  deleting: {from: orders, host: functions, mode: receive-and-delete} # => always uses peek-lock
  batched: {from: orders, host: functions, batchSize: 5} # => set isBatched: true
  ordered: {from: orders, host: functions, isSessionsEnabled: true} # => must match requiresSession
  waiting: {from: orders, host: functions, maxMessageBatchSize: 5, minMessageBatchSize: 6} # => use 5 or less
  counted: {from: cheap, host: functions, concurrency: 4} # => batchSize + newBatchThreshold
  saving: {from: cheap, host: functions, checkpointEvery: 1m} # => FN-Q-6
  untriggered: {host: functions} # => needs a queue to trigger it
  direct: {prefetchCount: 1} # => takes direct calls
---
queues: {orders: {}, next: {}, cheap: {service: storage}}
topics: {sales: {subscriptions: {emea: {}}}}
consumers:
  api: {}
  a: {from: cheap, handle: {then: dead-letter}} # => Storage has no dead-letter queue
  b: {from: cheap, handle: {fetchDeferred: true}} # => nothing is deferred here
  c: {from: orders, mode: receive-and-delete, handle: {then: defer}} # => already gone
  d: {from: orders/$deadletterqueue, handle: {then: dead-letter}} # => SB-DLQ-3
  e: {from: cheap, handle: {transaction: true}} # => no transaction: Storage has none
  f: {from: orders, mode: receive-and-delete, handle: {transaction: true}} # => no transaction
  g: {from: orders, handle: {send: next, transaction: true}} # => set enableCrossEntityTransactions: true
  h: {from: orders, enableCrossEntityTransactions: true, handle: {send: cheap, transaction: true}} # => covers only Service Bus
  i: {from: orders, handle: {send: api}} # => only a producer makes direct calls
  j: {from: orders, handle: {send: {copy: true}}} # => needs somewhere to go
  k: {from: orders, handle: {send: {to: next, reply: true}}} # => remove to, or reply
  l: {from: orders, handle: {then: fail, down: 1s}} # => down goes with then: crash
  m: {from: orders, handle: {then: crash, down: never}} # => never is out of range
  n: {from: orders, handle: {chance: 150%}} # => is not a chance
  o: {from: orders, handle: {during: [2m, 1m]}} # => this window is empty
  own-queue: {from: orders, handle: {send: orders, transaction: true}}
  own-topic: {from: sales/emea, handle: {send: sales, transaction: true}}
---
servicebus: {tier: basic}
queues: {orders: {}}
consumers:
  worker: {from: orders, handle: {transaction: true}} # => the Basic tier has no transactions
---
queues: {requests: {}, replies: {}}
producers:
  web: {to: requests, count: 1, replyTo: replys} # => did you mean replies?
consumers: {pricing: {from: requests, handle: {send: {reply: true}}}}
---
queues: {orders: {}}
consumers:
  many: {from: orders, concurrency: 2000000000} # => limit of 100,000 handlers
  wide: {from: orders, instances: 1000, concurrency: 1000} # => limit of 100,000 handlers
---
queues: {orders: {}}
consumers:
  deep: {from: orders, instances: 101, prefetchCount: 10000} # => limit of a million
