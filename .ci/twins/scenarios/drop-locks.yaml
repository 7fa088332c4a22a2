title: A dropped lock fails the renewal and the completion
about: SB-LOCK-12, SB-PROC-12. The handler is not stopped, and the message runs again with the same delivery count.
until: 15s
queues: {jobs: {lockDuration: 8s}}
producers: {source: {to: jobs, count: 1}}
consumers: {worker: {from: jobs, start: 1s, work: 6s}}
faults: [{dropLocks: jobs, at: 3s}]
expect: {completed: 1, lockLost: 1, duplicateRuns: 1}
