title: A renewal whose reply is lost is retried
about: SB-PROC-12. The lock was renewed all the same.
until: 20s
queues: {jobs: {lockDuration: 10s}}
producers: {source: {to: jobs, count: 1}}
consumers: {worker: {from: jobs, start: 1s, work: 16s, clientRetryOptions: {tryTimeout: 2s}}}
faults: [{loseReplies: worker, chance: 100%, during: [4s, 8s], calls: [settle]}]
expect: {completed: 1}
