# May be 1.5s late, because each real try takes several round trips to open a link.
title: An outage drops the buffer
about: SB-PRE-12. The dropped messages come again when their locks end.
until: 24s
queues: {jobs: {lockDuration: 15s}}
producers: {source: {to: jobs, count: 4, batchSize: 100}}
consumers: {worker: {from: jobs, start: 1s, work: 3s, prefetchCount: 3, maxAutoLockRenewalDuration: 0}}
faults: [{outage: servicebus, at: 2.5s, for: 4.75s}]
expect: {completed: 4}
