title: A completion whose reply is lost is retried, and reports a lost lock
about: SB-RETRY-4, SB-LOCK-8, SB-PROC-3. The message was completed all the same.
until: 14s
queues: {jobs: {}}
producers: {source: {to: jobs, count: 2, batchSize: 100}}
consumers: {worker: {from: jobs, start: 1s, work: 2s, clientRetryOptions: {tryTimeout: 4s}}}
faults: [{loseReplies: worker, chance: 100%, during: [0s, 5s], calls: [settle]}]
expect: {completed: 2, lockLost: 1, duplicateRuns: 0}
