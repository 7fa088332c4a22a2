title: Sends back off in an outage, and then give up
about: SB-RETRY-1, SB-RETRY-2. The first send uses up its retries. The last retry of the second comes after the outage.
until: 20s
queues: {jobs: {}}
producers: {source: {to: jobs, times: [0s, 3s, 6s]}}
faults: [{outage: servicebus, at: 2s, for: 13.75s}]
expect: {acknowledged: 2, sendFailed: 1}
