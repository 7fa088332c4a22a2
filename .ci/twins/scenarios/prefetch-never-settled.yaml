title: never settled
until: 20s
queues: {jobs: {lockDuration: 6s, maxDeliveryCount: 2}}
producers: {source: {to: jobs, count: 3, batchSize: 100}}
consumers: {worker: {from: jobs, start: 1s, work: 1.5s, prefetchCount: 2, autoCompleteMessages: false, handle: [{then: ignore}]}}
