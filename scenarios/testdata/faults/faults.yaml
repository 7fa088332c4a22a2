queues: {orders: {}, cheap: {service: storage}}
consumers: {worker: {from: orders, instances: 2, dependsOn: database}}
faults:
  - {at: 1m} # => a fault needs one of
  - {crash: wroker, at: 1m} # => did you mean worker?
  - {crash: worker} # => this fault needs at
  - {crash: worker, at: 1m, down: never} # => never is out of range
  - {crash: worker, at: 1m, instance: 3} # => use 1 to 2
  - {crash: worker, every: 0} # => crashes need time between them
  - {crash: worker, every: 1m, at: 1m} # => once or again and again
  - {crash: worker, at: 1m, for: 1m} # => for does not go with crash
  - {crash: worker, outage: storage, at: 1m} # => are two faults
  - {outage: databse, at: 1m, for: 1m} # => did you mean database?
  - {outage: storage, at: 1m} # => an outage needs for
  - {outage: storage, at: 1m, for: never} # => never is out of range
  - {loseReplies: nobody} # => there is no producer or consumer "nobody"
  - {loseReplies: worker, calls: []} # => no kind of call is listed
  - {disconnect: worker} # => this fault needs at
  - {disconnect: nobody, at: 1m} # => there is no producer or consumer "nobody"
  - {disconnect: worker, at: 1m, instance: 3} # => use 1 to 2
  - {disconnect: worker, at: 1m, for: 1m} # => for does not go with disconnect
  - {disconnect: comand, at: 1m} # => did you mean command?
  - {crash: command, at: 1m, instance: 1} # => command is one program
  - {outage: command, at: 1m, for: 1m} # => there is no service or dependency
  - {dropLocks: cheap, at: 1m} # => has no locks to drop
  - {failover: servicebus, at: 1m} # => the namespace has no second region
  - {failover: storage, at: 1m} # => LRS has no second region
---
servicebus: {tier: premium, geo: disaster-recovery}
queues: {orders: {}}
faults:
  - {failover: servicebus, at: 1m, planned: true} # => nothing to catch up on
  - {failover: servicebus, at: 2m} # => ends the pairing
---
queues: {orders: {}}
producers: {command: {to: orders, count: 1}, caller: {to: server, count: 1}}
consumers: {server: {}}
faults:
  - {crash: command, at: 1m} # => there is no consumer "command"
  - {disconnect: command, at: 1m, instance: any} # => command is a producer
  - {disconnect: caller, at: 1m} # => makes direct calls
