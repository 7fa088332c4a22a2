# May be 1.5s late, because each real try takes several round trips to open a link.
title: The processor goes on after an outage
about: SB-PROC-11, SB-RETRY-2. One handler's completion is retried. Then it takes the next message.
until: 15s
queues: {jobs: {}}
producers: {source: {to: jobs, count: 2, batchSize: 100}}
consumers: {worker: {from: jobs, start: 1s, work: 3s}}
faults: [{outage: servicebus, at: 2.5s, for: 4.75s}]
expect: {completed: 2, duplicateRuns: 0}
