title: A delivery that is lost on its way comes again when its lock ends
about: SB-LOCK-7. The receive counts as empty after tryTimeout.
until: 14s
queues: {jobs: {lockDuration: 9s}}
producers: {source: {to: jobs, count: 2, batchSize: 100}}
consumers: {worker: {from: jobs, start: 1s, work: 2s, clientRetryOptions: {tryTimeout: 4s}}}
faults: [{loseReplies: worker, chance: 100%, during: [0s, 3s], calls: [receive]}]
expect: {completed: 2, deliveries: 3, runs: 2}
