# For each lab: the start, some half repairs and a fix. Each has the cause that its story must give, as phrases in order.
# There must be as many chapters as there are lists of phrases. Paths are given by their ends.
missing-orders:
  - {set: {}, tells: [[lost, In receive-and-delete the broker removes it, crashes]]}
  - {set: {mode: peek-lock}, tells: [[the slowest, crashed before completing it, lockDuration is 5m]]}
  - {set: {mode: peek-lock, lockDuration: 30s, maxDeliveryCount: 1}, tells: [[dead-lettered, crashed, no second delivery]]}
  - {set: {mode: peek-lock, lockDuration: 30s}, tells: [[crashes, expires, delivery 2 of 10, Done once]]}
quiet-nights:
  - {set: {}, tells: [[the slowest, slept between polls, maxPollingInterval is 1m]]}
  - {set: {maxPollingInterval: 10s}, tells: [[the slowest, maxPollingInterval is 10s]]}
  - {set: {maxPollingInterval: 1s}, intro: no single message shows it, tells: [[Done once]]}
  - {set: {maxPollingInterval: 4s}, tells: [[Done once]]}
all-poison:
  - {set: {}, tells: [[the host expects Base64, poison queue]]}
  - {set: {encoding: base64}, tells: [[send failed, Base64 makes it, "the limit is 65,536"]]}
  - {set: {messageEncoding: none}, tells: [[The handler succeeds, Done once]]}
endless-video:
  - {set: {}, tells: [[maxAutoLockRenewalDuration is 5m, The lock expires, after the renewals had stopped, done 10 times]]}
  - {set: {functionTimeout: 5m}, tells: [[functionTimeout is 5m, MaxDeliveryCountExceeded]]}
  - {set: {maxAutoLockRenewalDuration: 20m}, tells: [[renews the lock, Done once]]}
flash-sale:
  - {set: {}, tells: [[expired, every handler was busy, timeToLive is 2m]]}
  - {set: {concurrency: 4, timeToLive: 1h}, tells: [[expired, defaultMessageTimeToLive is 3m]]}
  - {set: {timeToLive: 1h, defaultMessageTimeToLive: 1h}, tells: [[the slowest, "every handler was busy (2 instances, concurrency is 1)"]]}
  - {set: {concurrency: 4, timeToLive: 1h, defaultMessageTimeToLive: 1h}, tells: [[Done once]]}
double-charge:
  - {set: {}, never: throws, tells: [[No answer has come, stores it again, duplicateDetectionHistoryTimeWindow is 30s]]}
  - {set: {duplicateDetectionHistoryTimeWindow: 90s}, never: stored only once, tells: [[run twice, forgotten its messageId]]}
  - {set: {maxRetries: 0}, tells: [[send failed, although the message was stored]]}
  - {set: {duplicateDetectionHistoryTimeWindow: 10m, mode: receive-and-delete}, tells: [[lost, throws]]}
  - {set: {duplicateDetectionHistoryTimeWindow: 10m}, tells: [[No answer has come, drops it, stored only once]]}
wrong-orders:
  - {set: {}, tells: [[dead-lettered, only because of the rule $Default]]}
  - {set: {$Default: null}, tells: [[not done in orders/fraud, "does not match: region is the string 'eu'", orders/fraud got no copy]]}
  - {set: {$Default: null, sql: "amount > 500 AND region IN ('eu', 'uk')"}, tells: [[amount is the integer 500]]}
  - {set: {$Default: null, sql: "amount >= 500 AND region IN ('eu', 'uk')"}, tells: [[orders/fraud got no copy]]}
faster-and-worse:
  - {set: {}, tells: [[prefetchCount is 1000, expires while it is still in the prefetch buffer]]}
  - {set: {prefetchCount: 0}, tells: [[the slowest, waiting on calls to the broker]]}
  - {set: {prefetchCount: 10}, never: expires, tells: [[prefetchCount is 10, Done once]]}
idle-workers:
  - {set: {}, tells: [[its limit of other sessions, maxConcurrentSessions is 8, sessionIdleTimeout is 1m]]}
  - {set: {sessionIdleTimeout: 1s, maxConcurrentCallsPerSession: 4}, tells: [[out of order, only with one handler at a time]]}
  - {set: {sessionIdleTimeout: 1s}, tells: [[Done once]]}
repeated-reports:
  - {set: {}, tells: [[took longer than the visibility timeout], [run twice, starts for the whole batch]]}
  - {set: {batchSize: 1}, never: batch, tells: [[took longer than the visibility timeout]]}
  - {set: {renewEvery: 15s}, never: took longer, tells: [[starts for the whole batch]]}
  - {set: {batchSize: 1, renewEvery: 1m}, tells: [[before each Update is due]]}
  - {set: {visibilityTimeout: 7d}, tells: [[stuck, crashed before deleting it, visibilityTimeout is 7d]]}
  - {set: {batchSize: 1, renewEvery: 15s}, tells: [[keeps it hidden with an Update, Done once], [Done once]]}
overdrawn:
  - {set: {}, tells: [[out of order, sent later, Only sessions guarantee]]}
  - {set: {requiresSession: true, prefetchCount: 0}, never: throws, tells: [[its limit of other sessions, concurrency is 16]]}
  - {set: {requiresSession: true}, never: stuck, tells: [[out of order, prefetch buffer], [slow, its limit of other sessions]]}
  - {set: {concurrency: 1}, never: stuck, tells: [[out of order, Only sessions guarantee], [slowest, every handler was busy]]}
  - {set: {requiresSession: true, sessionIdleTimeout: 500ms}, tells: [[out of order, throws, the end of the prefetch buffer]]}
  - {set: {requiresSession: true, sessionIdleTimeout: 500ms, prefetchCount: 0}, tells: [[is locked to, Done once]]}
carrier-down:
  - {set: {}, never: duplicate, tells: [[dead-lettered, comes back with no delay]]}
  - {set: {handle.0: sleep, maxDeliveryCount: 20}, tells: [[every handler was busy, maxConcurrentCalls is 8]]}
  - {set: {handle.0: resend}, tells: [[The copy sent at, Dropped as a duplicate]]}
  - {set: {handle.0: resend, requiresDuplicateDetection: false}, tells: [[run twice, The retry stored a second copy]]}
  - {set: {handle.0: resend-new-id}, tells: [[It is scheduled, is sent to labels, The last message that follows]]}
release-day:
  - {set: {}, tells: [[The Python library renews no lock], [is told to stop for a deploy, is killed, grace of 30s]]}
  - {set: {grace: 90s, atOnce: 1}, tells: [[The lock expires, The Python library renews no lock]]}
  - {set: {maxAutoLockRenewalDuration: 5m, grace: 90s}, tells: [[the slowest, exporter was stopping or down]]}
  - {set: {maxAutoLockRenewalDuration: 5m, grace: 90s, atOnce: 1}, tells: [[renews the lock, Done once], [Done once]]}
full-database:
  - {set: {}, tells: [[dead-lettered, database is full (concurrency is 24), no back-off]]}
  - {set: {max: 1}, tells: [[the slowest, every handler was busy (scale.max is 1, maxConcurrentCalls is 16)]]}
  - {set: {max: 2, maxConcurrentCalls: 12}, tells: [[Done once]]}
repeated-emails:
  - {set: {}, tells: [[dead-lettered, attempt 1 of 5 has failed, its last attempt, orders/email got it too]]}
  - {set: {delay: 20s, maxAttempts: 7}, tells: [[orders/email gets the copy too, Nothing can be sent to a subscription]]}
  - {set: {delay: 20s, maxAttempts: 7, sql: NOT EXISTS(RetrySubscription)}, tells: [[does not match, Done once in each of 2 places]]}
