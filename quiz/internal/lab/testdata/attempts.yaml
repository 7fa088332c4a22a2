# For each lab: fixes that pass, the reference one first, and tempting wrong ones under a goal that each must miss.
# Paths are given by their ends. The first wrong one of each lab, {}, is the start.
missing-orders:
  fixes:
    - {mode: peek-lock, lockDuration: 30s}
    - {mode: peek-lock, lockDuration: 10s, prefetchCount: 0}
  misses:
    Orders completed: [{}, {prefetchCount: 0}, {maxDeliveryCount: 100}, {mode: peek-lock, lockDuration: 30s, maxDeliveryCount: 1}]
    Slowest order: [{mode: peek-lock}, {mode: peek-lock, lockDuration: 1m}]
quiet-nights:
  fixes:
    - {maxPollingInterval: 4s}
    - {maxPollingInterval: 2s, instances: 1}
  misses:
    Slowest email: [{}, {batchSize: 1}, {batchSize: 32}, {visibilityTimeout: 0}, {instances: 20}, {maxPollingInterval: 10s}]
    Cost a month: [{maxPollingInterval: 100ms}, {maxPollingInterval: 1s}, {instances: 200}]
all-poison:
  fixes:
    - {messageEncoding: none}
  misses:
    Pages indexed: [{}, {maxDequeueCount: 100}, {visibilityTimeout: 1m}]
    Sends rejected: [{encoding: base64}, {encoding: base64, messageEncoding: none}]
endless-video:
  fixes:
    - {maxAutoLockRenewalDuration: 20m}
    - {maxAutoLockRenewalDuration: 10m, lockDuration: 5m}
  misses:
    Repeat encodings: [{}, {lockDuration: 5m}, {maxAutoLockRenewalDuration: 10m}, {maxDeliveryCount: 100}]
    Videos completed: [{maxDeliveryCount: 1}, {functionTimeout: 5m}, {functionTimeout: never}]
flash-sale:
  fixes:
    - {concurrency: 4, timeToLive: 1h, defaultMessageTimeToLive: 1h}
    - {instances: 8, timeToLive: null, defaultMessageTimeToLive: never}
  misses:
    Receipts sent:
      - {}
      - {concurrency: 4}
      - {concurrency: 4, timeToLive: 1h}
      - {concurrency: 4, defaultMessageTimeToLive: 1h}
      - {concurrency: 4, deadLetteringOnMessageExpiration: true}
    Slowest receipt: [{timeToLive: 1h, defaultMessageTimeToLive: 1h}, {concurrency: 3, timeToLive: 1h, defaultMessageTimeToLive: 1h}]
    Handlers: [{concurrency: 100}, {instances: 8, concurrency: 8}]
double-charge:
  fixes:
    - {duplicateDetectionHistoryTimeWindow: 10m}
    - {duplicateDetectionHistoryTimeWindow: 7m}
  misses:
    Charged twice:
      - {}
      - {duplicateDetectionHistoryTimeWindow: 1m}
      - {duplicateDetectionHistoryTimeWindow: 90s}
      - {lockDuration: 5m}
      - {maxDeliveryCount: 1}
      - {mode: receive-and-delete}
    Messages completed:
      - {duplicateDetectionHistoryTimeWindow: 10m, mode: receive-and-delete}
      - {duplicateDetectionHistoryTimeWindow: 10m, maxDeliveryCount: 1}
    Sends reported as failed: [{maxRetries: 0}]
wrong-orders:
  fixes:
    - {$Default: null, sql: "amount >= 500 AND region IN ('eu', 'uk')"}
    - {$Default: {sql: 1=0}, sql: "amount > 499 AND region <> 'us'"}
  misses:
    Wrong orders rejected: [{}, {sql: "amount >= 500 AND region IN ('eu', 'uk')"}, {$Default: null, sql: amount >= 500}]
    Right orders reviewed:
      - {$Default: null}
      - {$Default: null, sql: "amount > 500 AND region IN ('eu', 'uk')"}
faster-and-worse:
  fixes:
    - {prefetchCount: 10}
    - {prefetchCount: 500, lockDuration: 5m}
  misses:
    Repeat imports: [{}, {lockDuration: 5m}, {maxAutoLockRenewalDuration: 1h}, {prefetchCount: 300}]
    Rows completed: [{maxDeliveryCount: 1}]
    Last run ended after: [{prefetchCount: 0}]
    Handlers: [{concurrency: 100}]
idle-workers:
  fixes:
    - {sessionIdleTimeout: 1s}
    - {sessionIdleTimeout: 4s, maxConcurrentSessions: 16}
  misses:
    Latency, p99: [{}, {maxConcurrentSessions: 16}, {prefetchCount: 100}, {lockDuration: 5s}, {maxConcurrentCallsPerSession: 2}]
    Handlers: [{maxConcurrentSessions: 2000}, {sessionIdleTimeout: 1s, maxConcurrentCallsPerSession: 4}]
repeated-reports:
  fixes:
    - {batchSize: 1, renewEvery: 15s}
    - {batchSize: 1, renewEvery: 30s, visibilityTimeout: 1m}
  misses:
    Repeat reports: [{}, {batchSize: 1}, {renewEvery: 15s}, {batchSize: 1, renewEvery: 1m}]
    Slowest report: [{visibilityTimeout: 15m}, {batchSize: 1, visibilityTimeout: 10m}, {batchSize: 1, renewEvery: 15s, instances: 1}]
    Reports done: [{maxDequeueCount: 1}, {visibilityTimeout: 7d}]
    Handlers: [{instances: 120, batchSize: 1, visibilityTimeout: 4m}]
overdrawn:
  fixes:
    - {requiresSession: true, sessionIdleTimeout: 500ms, prefetchCount: 0}
    - {requiresSession: true, sessionIdleTimeout: 100ms, prefetchCount: 0, concurrency: 8}
    - {requiresSession: true, sessionIdleTimeout: 500ms, prefetchCount: 1} # SB-PRE-10: the failed entry has the only place.
  misses:
    Out of order: [{}, {prefetchCount: 0}, {requiresSession: true, sessionIdleTimeout: 500ms}, {requiresSession: true, sessionIdleTimeout: 500ms, prefetchCount: 2}]
    Latency, p99: [{concurrency: 1, prefetchCount: 0}, {requiresSession: true, prefetchCount: 0}]
    Entries posted: [{requiresSession: true, sessionIdleTimeout: 500ms, maxDeliveryCount: 1}]
    Handlers: [{requiresSession: true, prefetchCount: 0, concurrency: 40}]
carrier-down:
  fixes:
    - {handle.0: resend-new-id}
  misses:
    Labels sent: [{}, {delay: 1m}, {handle.0: dead-letter}, {handle.0: resend}, {handle.0: resend, requiresDuplicateDetection: false}]
    Function runs: [{maxDeliveryCount: 10000}]
    Latency, median: [{handle.0: sleep}, {handle.0: sleep, maxDeliveryCount: 20}]
    Handlers: [{handle.0: sleep, maxDeliveryCount: 20, maxConcurrentCalls: 500}]
release-day:
  fixes:
    - {maxAutoLockRenewalDuration: 5m, grace: 90s, atOnce: 1}
    - {lockDuration: 2m, grace: 5m, atOnce: 1}
  misses:
    Exports begun again: [{}, {grace: 90s, atOnce: 1}, {maxAutoLockRenewalDuration: 5m, atOnce: 1}]
    Latency, longest: [{maxAutoLockRenewalDuration: 5m, grace: 90s}, {maxAutoLockRenewalDuration: 5m, grace: 90s, atOnce: 3}]
    Exports completed: [{mode: receive-and-delete, atOnce: 1}]
full-database:
  fixes:
    - {max: 2, maxConcurrentCalls: 12}
    - {max: 1, maxConcurrentCalls: 24}
    - {max: 6, maxConcurrentCalls: 4}
  misses:
    Rows written: [{}, {maxConcurrentCalls: 4}, {max: 4}]
    Requests to the database: [{maxDeliveryCount: 10000, max: 2}]
    Last row written at: [{max: 1}, {max: 2, maxConcurrentCalls: 4}]
repeated-emails:
  fixes:
    - {delay: 20s, maxAttempts: 7, sql: NOT EXISTS(RetrySubscription)}
    - {delay: 2m, sql: RetrySubscription IS NULL}
  misses:
    Orders billed: [{}, {maxDeliveryCount: 100}, {sql: NOT EXISTS(RetrySubscription)}]
    Emails sent: [{delay: 20s, maxAttempts: 7}, {delay: 20s, maxAttempts: 7, requiresDuplicateDetection: true}, {sql: RetrySubscription <> 'billing'}]
    Calls to the payment service: [{maxAttempts: 20, sql: NOT EXISTS(RetrySubscription)}]
