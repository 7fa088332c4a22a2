title: Renewal goes on while a completion is retried
about: SB-PROC-5. The completion meets an outage, and its retry comes after the first lock would have ended.
until: 19s
queues: {jobs: {lockDuration: 10s}}
producers: {source: {to: jobs, count: 1}}
consumers:
  worker: {from: jobs, start: 1s, work: 2.5s, clientRetryOptions: {mode: fixed, delay: 30s, maxDelay: 11s}}
faults: [{outage: servicebus, at: 2.25s, for: 2.5s}]
expect: {completed: 1, lockLost: 0}
