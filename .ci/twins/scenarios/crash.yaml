title: The locks of a killed process run out
about: SB-LOCK-11, SB-LOCK-14. Both messages that it was working on wait for that, and later ones overtake them.
until: 18s
queues: {jobs: {lockDuration: 10s}}
producers: {source: {to: jobs, count: 6, batchSize: 100}}
consumers: {worker: {from: jobs, start: 1s, work: 2.5s, concurrency: 2}}
faults: [{crash: worker, at: 4.75s, down: 1s}]
expect: {completed: 6, reruns: 2}
