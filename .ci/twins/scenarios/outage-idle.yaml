# May be 1.5s late, because each real try takes several round trips to open a link.
title: A waiting processor backs off in an outage, and starts again when its retries are spent
about: SB-PROC-11, SB-RETRY-2. The message waits for the first try after the outage.
until: 21s
queues: {jobs: {}}
producers: {source: {to: jobs, start: 13.5s, count: 1}}
consumers: {worker: {from: jobs, start: 1s, work: 1s, clientRetryOptions: {maxRetries: 2, delay: 1s}}}
faults: [{outage: servicebus, at: 3s, for: 10s}]
expect: {completed: 1}
