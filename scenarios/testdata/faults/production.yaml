queues: {orders: {}, cheap: {service: storage}, cheap-poison: {service: storage}}
dependencies:
  database: {concurrency: 0} # => 0 is out of range
  cache: {rate: 0/s} # => with a rate of 0 nothing could use it
  pool: {connections: 5} # => did you mean concurrency?
  storage: {} # => cannot name a dependency
consumers:
  a: {from: orders, scale: {min: 1}} # => max
  b: {from: orders, scale: {min: 3, max: 2}} # => min is above max
  c: {from: orders, scale: {max: 2, maxReplicas: 2}} # => did you mean max?
  d: {from: orders, host: functions, plan: dedicated, scale: {max: 2}} # => does not scale on the length of a queue
  e: {from: orders, host: functions, sdk: python} # => receives with the .NET library
  f: {from: orders, sdk: pyton} # => did you mean python?
  g: {from: orders, retry: {factor: 2}} # => delay
  h: {from: orders, retry: {delay: 10m}} # => delay is above maxDelay, which is 5m
  i: {from: orders, retry: {delay: 1s, maxRetries: 3}} # => did you mean maxAttempts
  j: {from: orders, retry: {delay: 1s, factor: 0.5}} # => is out of range
  k: {from: orders, retry: {delay: 1s}, mode: receive-and-delete} # => it needs peek-lock
  l: {from: orders/$deadletterqueue, retry: {delay: 1s}} # => nothing can be sent to a dead-letter queue
  m: {from: cheap-poison, retry: {delay: 1s}} # => can have no poison queue
  n: {from: cheap, retry: {delay: 1s, maxDelay: 8d}} # => Storage hides a message for 7d at most
  o: {scale: {max: 2}} # => takes direct calls, which have no scale
  p: {from: orders, pricePerHour: -1} # => is out of range
  q: {from: orders, concurrency: 200, scale: {max: 1000}} # => lower scale.max or concurrency
---
queues: {orders: {}}
consumers: {worker: {from: orders, scale: {max: 3}, dependsOn: database}}
faults:
  - {stop: worker} # => this fault needs at
  - {stop: worker, at: 1m, instance: 4} # => use 1 to 3, or raise its scale.max
  - {stop: worker, at: 1m, atOnce: 2} # => atOnce does not go with stop
  - {deploy: wroker, at: 1m} # => did you mean worker?
  - {deploy: command, at: 1m} # => deploy is only for simulated consumers
  - {slow: database, at: 1m, for: 1m} # => slow needs for and by
  - {slow: databse, at: 1m, for: 1m, by: 2} # => did you mean database?
  - {slow: servicebus, at: 1m, for: 1m, by: 2} # => raise its latency
