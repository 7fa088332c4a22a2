title: A send whose reply is lost is stored twice, unless duplicates are detected
about: SB-RETRY-2, SB-RETRY-4. The sender notices after tryTimeout, and sends again.
until: 12s
queues: {plain: {}, detecting: {requiresDuplicateDetection: true}}
producers:
  a: {to: plain, times: [0s, 3s], clientRetryOptions: {tryTimeout: 4s}}
  b: {to: detecting, times: [0s, 3s], clientRetryOptions: {tryTimeout: 4s}}
faults:
  - {loseReplies: a, chance: 100%, during: [2s, 5s], calls: [send]}
  - {loseReplies: b, chance: 100%, during: [2s, 5s], calls: [send]}
expect: {acknowledged: 4, enqueued: 5, duplicatesDropped: 1}
