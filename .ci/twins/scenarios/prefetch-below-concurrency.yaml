title: A prefetch count below the concurrency leaves handlers idle
about: SB-PRE-10. There are four handlers, but only two messages run at once.
until: 15s
queues: {jobs: {}}
producers: {source: {to: jobs, count: 8, batchSize: 100}}
consumers: {worker: {from: jobs, start: 1s, work: 3s, concurrency: 4, prefetchCount: 2}}
expect: {completed: 8}
