title: A cut connection drops the buffer
about: SB-PRE-12, SB-CONN-4. The dropped messages come again when their locks end.
until: 24s
queues: {jobs: {lockDuration: 13s}}
producers: {source: {to: jobs, count: 5, batchSize: 100}}
consumers: {worker: {from: jobs, start: 1s, work: 3s, prefetchCount: 3}}
faults: [{disconnect: worker, at: 2.5s}]
expect: {completed: 5, runs: 5, deliveries: "> 5"}
