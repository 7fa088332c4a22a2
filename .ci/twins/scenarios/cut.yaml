title: A message is renewed and completed after its connection was cut
about: SB-LOCK-14. The client connects again, and the lock is still good.
until: 16s
queues: {jobs: {lockDuration: 8s}}
producers: {source: {to: jobs, count: 2, batchSize: 100}}
consumers: {worker: {from: jobs, start: 1s, work: 6s}}
faults: [{disconnect: worker, at: 3s}]
expect: {completed: 2, lockLost: 0}
