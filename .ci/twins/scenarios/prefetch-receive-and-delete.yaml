title: A crash loses the buffer in receive-and-delete
about: SB-PRE-5, SB-PRE-10, SB-PRE-11. A place is free once a handler has the message. Free places are offered in groups here too.
until: 17s
queues: {jobs: {}}
producers: {source: {to: jobs, count: 12, batchSize: 100}}
consumers: {worker: {from: jobs, start: 1s, work: 2s, prefetchCount: 6, mode: receive-and-delete}}
faults: [{crash: worker, at: 10s, down: 1s}]
expect: {lost: "> 1", pending: 0}
