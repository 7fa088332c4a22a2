title: Prefetch holds no more than its count, and asks for more in groups
about: SB-PRE-10, SB-PRE-11. The message in the handler is one of the six. Four more come after every four settlements.
until: 21s
queues: {jobs: {}}
producers: {source: {to: jobs, count: 12, batchSize: 100}}
consumers: {worker: {from: jobs, start: 1s, work: 1.5s, prefetchCount: 6}}
expect: {completed: 12}
