title: The renewal limit also ends a renewal that waits for its retry
about: SB-PROC-5. The renewal meets an outage. Its retry would come before the lock ends, but after the limit.
until: 20s
queues: {jobs: {lockDuration: 12s, maxDeliveryCount: 1}}
producers: {source: {to: jobs, count: 1}}
consumers:
  worker: {from: jobs, start: 1s, work: 15s, maxAutoLockRenewalDuration: 8s, clientRetryOptions: {mode: fixed, delay: 30s, maxDelay: 4s}}
faults: [{outage: servicebus, at: 5s, for: 4s}]
expect: {lockLost: 1, deadLettered: 1}
