title: Renewal starts in the handler, and cannot save a lock that expired in the buffer
about: SB-PRE-2, SB-PROC-4, SB-PROC-12. The third message is renewed in time, and the fourth is not.
until: 23s
queues: {jobs: {lockDuration: 10.5s}}
producers: {source: {to: jobs, count: 4, batchSize: 100}}
consumers: {worker: {from: jobs, start: 1s, work: 4s, prefetchCount: 4}}
expect: {completed: 4, lockLost: "> 0"}
