package story

import (
	"strings"

	"example.com/queuelab/sim/model"
)

var holdCures = []cureCase{
	{name: "locks expire in the prefetch buffer", id: "p-20", harm: model.LockLost, scenario: `
queues: {q: {lockDuration: 30s}}
producers: {p: {to: q, count: 20}}
consumers: {w: {from: q, work: 3s, prefetchCount: 20}}`,
		offers: []string{"(prefetchCount: 0)", "(lockDuration: 2m)"}},
	{name: "no lock is long enough for the buffer", id: "p-20", harm: model.LockLost, scenario: `
queues: {q: {}}
producers: {p: {to: q, count: 20}}
consumers: {w: {from: q, work: 30s, prefetchCount: 20}}`,
		offers: []string{"(prefetchCount: 0)"}},
	{name: "a batch outlasts its lock", id: "p-20", harm: model.LockLost, scenario: `
queues: {q: {lockDuration: 30s}}
producers: {p: {to: q, count: 20}}
consumers: {w: {from: q, start: 1s, work: 3s, batchSize: 20}}`,
		offers: []string{"(batchSize: 1)", "(batchSize: 8)", "(lockDuration: 2m)"}},
	{name: "a batch trigger outlasts its lock", id: "p-1", harm: model.LockLost, scenario: `
queues: {q: {lockDuration: 30s}}
producers: {p: {to: q, count: 20}}
consumers: {w: {from: q, host: functions, isBatched: true, start: 1s, work: 3s}}`,
		offers: []string{"(isBatched: false)", "(maxMessageBatchSize: 8)", "(lockDuration: 2m)"}},
	{name: "a batch trigger renews no session", id: "p-1", harm: model.LockLost, scenario: `
until: 30m
queues: {q: {requiresSession: true, lockDuration: 40s}}
producers: {p: {to: q, count: 1, sessionId: a}}
consumers: {w: {from: q, host: functions, isSessionsEnabled: true, isBatched: true, work: 50s}}`,
		offers: []string{"(isBatched: false"}},
	{name: "a Get's batch outlasts its timeout", id: "p-8", harm: model.DuplicateRuns, scenario: `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 8}}
consumers: {w: {from: jobs, start: 1s, instances: 2, work: 7s, batchSize: 8}}`,
		offers: []string{"(batchSize: 1)", "(batchSize: 3)", "(visibilityTimeout: 2m)"}},
	{name: "work outlasts the renewals", id: "p-1", harm: model.LockLost, scenario: `
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, work: 8m}}`,
		offers: []string{"(maxAutoLockRenewalDuration: 10m)"}},
	{name: "renewal is off", id: "p-1", harm: model.LockLost, scenario: `
topics: {t: {subscriptions: {s: {}}}}
producers: {p: {to: t, count: 1}}
consumers: {w: {from: t/s, work: 90s, maxAutoLockRenewalDuration: 0}}`,
		offers: []string{"(maxAutoLockRenewalDuration: 2m)", "(lockDuration: 2m)"}},
	{name: "a session outlasts the renewals", id: "p-2", harm: model.LockLost, scenario: `
until: 30m
queues: {q: {requiresSession: true, lockDuration: 20s}}
producers: {p: {to: q, count: 3, sessionId: a}}
consumers: {w: {from: q, host: functions, work: 80s, maxAutoLockRenewalDuration: 2m}}`,
		offers: []string{"(maxAutoLockRenewalDuration: never)"}},
	{name: "an outage stops a renewal", id: "p-1", harm: model.LockLost, scenario: `
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, work: 100s}}
faults: [{outage: servicebus, at: 45s, for: 30s}]`,
		offers: []string{"(lockDuration: 2m)"}},
	{name: "a function misses a renewal", id: "p-1", harm: model.Reruns, scenario: `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, encoding: base64}}
consumers: {w: {from: jobs, host: functions, work: 12m}}
faults: [{outage: storage, at: 4m50s, for: 1m}]`,
		offers: []string{"Split the work"}, inCode: []string{"producers.p.count=3", "consumers.w.work=4m"}},
	{name: "work outlasts the visibility timeout", id: "p-1", harm: model.DuplicateRuns, scenario: `
until: 10m
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, timeToLive: 1h}}
consumers: {w: {from: jobs, concurrency: 2, work: 40s}}`,
		offers: []string{"(visibilityTimeout: 1m)", "(renewEvery: 15s)"}},
	{name: "nobody settles", id: "p-1", harm: model.DeadLettered, scenario: `
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, autoCompleteMessages: false, handle: [{then: ignore}]}}`,
		offers: []string{"(autoCompleteMessages: true)"}},
	{name: "a function times out", id: "p-1", harm: model.DeadLettered, scenario: `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, encoding: base64}}
consumers: {w: {from: jobs, host: functions, work: 40m}}`,
		offers: []string{"(functionTimeout: 1h)"}},
	{name: "the plan allows no such timeout", id: "p-1", harm: model.DeadLettered, scenario: `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, encoding: base64}}
consumers: {w: {from: jobs, host: functions, plan: consumption, work: 12m}}`,
		offers: []string{"(plan: flex-consumption, functionTimeout: 15m)"}},
	{name: "another invocation times out", id: "healthy-1", harm: model.Reruns, scenario: `
queues: {q: {}}
producers: {slow: {to: q, count: 1}, healthy: {to: q, start: 100s, count: 1}}
consumers: {w: {from: q, host: functions, functionTimeout: 2m, work: 1m, handle: [{during: [0, 1s], work: 4m}]}}`,
		offers: []string{"(functionTimeout: 5m)"}},
	{name: "a function that times out also outlasts the renewals", id: "p-1", harm: model.DeadLettered, scenario: `
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, host: functions, plan: consumption, work: 8m}}`,
		offers: []string{"(functionTimeout: 10m, maxAutoLockRenewalDuration: 10m)"}},
}

var handlerCures = []cureCase{
	{name: "receive-and-delete", id: "p-1", harm: model.Lost, scenario: `
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, work: 2s, mode: receive-and-delete}}
faults: [{crash: w, at: 1s}]`,
		offers: []string{"(mode: peek-lock)"}},
	{name: "an outage uses up a function's attempts", id: "p-1", harm: model.DeadLettered, scenario: `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, encoding: base64}}
consumers: {w: {from: jobs, host: functions, work: 1s, dependsOn: db}}
faults: [{outage: db, at: 0s, for: 3m}]`,
		offers: []string{"(visibilityTimeout: 1m)"}},
	{name: "an outage uses up the deliveries", id: "p-1", harm: model.DeadLettered, scenario: `
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, work: 1s, dependsOn: db}}
faults: [{outage: db, at: 0s, for: 3m}]`,
		offers: []string{"(retry: {delay: 10s, maxAttempts: 6})"}},
	{name: "an outage uses up a session's deliveries", id: "p-1", harm: model.DeadLettered, scenario: `
queues: {q: {requiresSession: true}}
producers: {p: {to: q, count: 1, sessionId: a}}
consumers: {w: {from: q, work: 1s, dependsOn: db}}
faults: [{outage: db, at: 0s, for: 3m}]`,
		offers: []string{"Stop receiving while"}, inCode: []string{"consumers.w.start=3m"}},
	{name: "one failure brings back a batch", id: "p-1", harm: model.DuplicateRuns, scenario: `
queues: {q: {}}
producers: {p: {to: q, count: 3}}
consumers: {w: {from: q, host: functions, isBatched: true, start: 1s, handle: [{when: "sys.MessageId = 'p-3'", then: fail}]}}`,
		offers: []string{"(autoCompleteMessages: false)"}},
	{name: "a Storage message fails for ever", id: "p-1", harm: model.Pending, scenario: `
until: 1h
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1}}
consumers: {w: {from: jobs, handle: [{then: fail}]}}`,
		offers: []string{"(maxDequeueCount: 5)"}},
	{name: "a message kills the holder of its session", id: "p-1", harm: model.Pending, scenario: `
until: 10m
queues: {q: {requiresSession: true}}
producers: {p: {to: q, count: 2, sessionId: a}}
consumers: {w: {from: q, handle: [{when: "sys.MessageId = 'p-1'", then: crash}]}}`,
		offers: []string{"Count the attempts"}, inCode: []string{"consumers.w.handle.0.during=[0, 25s]",
			"consumers.w.handle.1={when: \"sys.MessageId = 'p-1'\", then: dead-letter}"}},
	{name: "a deferred message is never fetched", id: "p-1", harm: model.Pending, scenario: `
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, handle: [{during: [0, 1s], then: defer}]}}`,
		offers: []string{"fetch the message"}, inCode: []string{"consumers.w.handle.0.fetchAfter=5s"}},
	{name: "a crash repeats a send", id: "p-1", harm: model.Enqueued, atMost: 2, rollsBack: true, scenario: `
queues: {q: {}, next: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, handle: [{when: sys.DeliveryCount = 1, send: next, then: crash}, {send: next}]}}`,
		offers: []string{"(transaction: true, enableCrossEntityTransactions: true)"}},
	{name: "requesters share a reply queue", id: "a-1", harm: model.MisroutedReplies, scenario: `
queues: {requests: {}, replies: {}}
producers:
  a: {to: requests, count: 1, replyTo: replies}
  b: {to: requests, count: 1, start: 1m, replyTo: replies}
consumers:
  server: {from: requests, handle: {send: {reply: true}}}
  for-a: {from: replies, repliesFor: a, start: 30s}
  for-b: {from: replies, repliesFor: b}`,
		offers: []string{"its own queue"},
		inCode: []string{"queues.to-b={}", "producers.b.replyTo=to-b", "consumers.for-b.from=to-b"}},
	{name: "requesters accept any session", id: "a-1", harm: model.MisroutedReplies, scenario: `
queues: {requests: {}, replies: {requiresSession: true}}
producers:
  a: {to: requests, count: 1, replyTo: replies, replyToSessionId: a}
  b: {to: requests, count: 1, start: 1m, replyTo: replies, replyToSessionId: b}
consumers:
  server: {from: requests, handle: {send: {reply: true}}}
  for-a: {from: replies, repliesFor: a, start: 30s}
  for-b: {from: replies, repliesFor: b}`,
		offers: []string{`sessionIds: ["a"]`}},
	{name: "order needs sessions", id: "p-1", harm: model.OutOfOrder, scenario: `
servicebus: {tier: basic}
queues: {q: {}}
producers: {p: {to: q, count: 2, sessionId: a}}
consumers: {w: {from: q, maxConcurrentCalls: 2, handle: [{when: "sys.MessageId = 'p-1'", work: 1s}]}}`,
		offers: []string{"(tier: standard, requiresSession: true"}},
	{name: "prefetch reorders a session", id: "p-1", harm: model.OutOfOrder, scenario: `
queues: {q: {requiresSession: true}}
producers: {p: {to: q, count: 3, sessionId: a}}
consumers: {w: {from: q, prefetchCount: 5, work: 1s, handle: [{during: [0, 1s], then: fail}]}}`,
		offers: []string{"(prefetchCount: 0)"}},
	{name: "calls share a session", id: "p-1", harm: model.OutOfOrder, scenario: `
queues: {q: {requiresSession: true}}
producers: {p: {to: q, count: 2, sessionId: a}}
consumers: {w: {from: q, maxConcurrentCallsPerSession: 2, handle: [{when: "sys.MessageId = 'p-1'", work: 1s}]}}`,
		offers: []string{"(maxConcurrentCallsPerSession: 1)"}},
}

var sendCures = []cureCase{
	{name: "a direct call", id: "p-2", harm: model.SendFailed, scenario: `
producers: {p: {to: w, count: 2}}
consumers: {w: {work: 1s}}`,
		offers: []string{"Put a queue"}},
	{name: "a failover", id: "p-1", harm: model.Lost, scenario: `
servicebus: {tier: premium, geo: disaster-recovery}
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, start: 1m}}
faults: [{failover: servicebus, at: 1s}]`,
		offers: []string{"(geo.mode: synchronous)"}},
	{name: "too large for Standard", id: "p-1", harm: model.SendFailed, scenario: `
queues: {q: {maxMessageSizeInKilobytes: 256}}
producers: {p: {to: q, every: 1s, count: 2, size: {cycle: [300KB, 2MB]}}}`,
		offers: []string{"(tier: premium, maxMessageSizeInKilobytes: 3072)", "(claimCheck.above: 192KB)"}},
	{name: "too large for Premium", id: "p-1", harm: model.SendFailed, scenario: `
servicebus: {tier: premium}
queues: {q: {}}
producers: {p: {to: q, count: 1, size: 101MB}}`,
		offers: []string{"claimCheck"}},
	{name: "too large for Storage", id: "p-1", harm: model.SendFailed, scenario: `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, size: 50KB, encoding: base64}}`,
		offers: []string{"(claimCheck.above: 48KB)"}},
	{name: "properties too large", id: "p-1", harm: model.SendFailed, scenario: `
queues: {q: {}}
producers: {p: {to: q, count: 1, properties: {a: &long ` + strings.Repeat("x", 30_000) + `, b: *long, c: *long}}}`,
		offers: []string{"into the body"}, inCode: []string{"producers.p.properties=null", "producers.p.size=90KB"}},
	{name: "a batch has several partition keys", id: "p-1", harm: model.SendFailed, scenario: `
queues: {q: {enablePartitioning: true, requiresDuplicateDetection: true}}
producers: {p: {to: q, count: 10, batchSize: 10}}`,
		offers: []string{"(batchSize: 1)"}},
	{name: "no session", id: "p-1", harm: model.SendFailed, scenario: `
queues: {q: {requiresSession: true}}
producers: {p: {to: q, count: 1}}`,
		offers: []string{"sessionId"}},
	{name: "a handler sends with no session", id: "p-1", harm: model.DeadLettered, scenario: `
queues: {q: {}}
topics: {t: {subscriptions: {s: {requiresSession: true}}}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, handle: {send: t}}}`,
		offers: []string{"sessionId"}},
	{name: "a disabled queue", id: "p-1", harm: model.SendFailed, scenario: `
queues: {q: {status: SendDisabled}}
producers: {p: {to: q, count: 1}}`,
		offers: []string{"(status: Active)"}},
	{name: "a forward to a disabled queue", id: "p-1", harm: model.DeadLettered, scenario: `
queues: {q: {forwardTo: next}, next: {status: Disabled}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: next}}`,
		offers: []string{"Enable next"}},
	{name: "a sender with no right", id: "p-1", harm: model.SendFailed, scenario: `
queues: {q: {}}
producers: {p: {to: q, count: 1, access: [{sas: [Listen]}]}}`,
		offers: []string{"Azure Service Bus Data Sender"}},
	{name: "a Storage sender with no right", id: "p-1", harm: model.SendFailed, scenario: `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, access: [{role: Owner}]}}`,
		offers: []string{"Storage Queue Data Message Sender"}},
	{name: "a burst past the credits", id: "p-3000", harm: model.Throttled, scenario: `
queues: {q: {}}
producers: {p: {to: q, count: 3000, clientRetryOptions: {maxRetries: 0}}}
consumers: {w: {from: q, concurrency: 32}}`,
		offers: []string{"maxConcurrentSends"}},
	{name: "a steady load past the credits", id: "p-900", harm: model.Throttled, scenario: `
topics: {t: {subscriptions: {s: {}}}}
producers: {p: {to: t, every: 1ms, count: 3000, clientRetryOptions: {maxRetries: 0}}}
consumers: {w: {from: t/s, concurrency: 64}}`,
		offers: []string{"(tier: premium)"}},
	{name: "a steady load past the messaging units", id: "p-99", harm: model.Throttled, scenario: `
servicebus: {tier: premium}
queues: {q: {}}
producers: {p: {to: q, every: 10ms, count: 300, size: 300KB, clientRetryOptions: {maxRetries: 0}}}`,
		offers: []string{"(messagingUnits: 16)"}},
	{name: "an outage outlasts the retries", id: "p-1", harm: model.SendFailed, scenario: `
queues: {q: {}}
producers: {p: {to: q, times: [1s]}}
faults: [{outage: servicebus, at: 1s, for: 10m}]`,
		offers: []string{"clientRetryOptions.maxRetries"}},
	{name: "a Storage outage outlasts the retries", id: "p-1", harm: model.SendFailed, scenario: `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, times: [1s]}}
faults: [{outage: storage, at: 1s, for: 10m}]`,
		offers: []string{"clientRetryOptions.maxRetries"}},
	{name: "a delay past the expiry", id: "p-1", harm: model.SendFailed, scenario: `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, delay: 1h, timeToLive: 1m}}`,
		offers: []string{"(timeToLive: never)"}},
	{name: "a retry stores a second copy", id: "p-1", harm: model.DuplicateRuns, scenario: `
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q}}
faults: [{loseReplies: p, during: [0, 1s]}]`,
		offers: []string{"(requiresDuplicateDetection: true)"}},
	{name: "a retry comes after the window", id: "p-1", harm: model.DuplicateRuns, scenario: `
queues: {q: {requiresDuplicateDetection: true, duplicateDetectionHistoryTimeWindow: 20s}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q}}
faults: [{loseReplies: p, during: [0, 1s]}]`,
		offers: []string{"(duplicateDetectionHistoryTimeWindow: 3m)"}},
	{name: "a copy keeps its id", id: "p-1", harm: model.DuplicatesDropped, scenario: `
queues: {q: {requiresDuplicateDetection: true}}
producers: {p: {to: q, count: 2, properties: {attempt: 1}}}
consumers: {w: {from: q, handle: [{when: attempt = 1, send: {to: q, copy: true, delay: 15s, properties: {attempt: 2}}}]}}`,
		offers: []string{"messageId"}},
	{name: "plain text for a function", id: "p-1", harm: model.DeadLettered, scenario: `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1}}
consumers: {w: {from: jobs, host: functions}}`,
		offers: []string{"(encoding: base64)"}},
	{name: "plain text that Base64 would make too large", id: "p-1", harm: model.DeadLettered, scenario: `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, size: 60KB}}
consumers: {w: {from: jobs, host: functions}}`,
		offers: []string{"(messageEncoding: none)"}},
}

// Standard's 1 GB holds about 5,240 messages of 200 KB.
const orphanSubscription = `
queues: {gone: {status: Disabled}}
topics: {t: {subscriptions: {leftover: {forwardTo: gone}, live: {}}}}
producers: {p: {to: t, every: 1s, count: 6000, size: 200KB}}
consumers: {w: {from: t/live, work: 100ms}}`

var waitCures = []cureCase{
	{name: "unread dead letters fill a topic", id: "p-6000", harm: model.SendFailed, scenario: orphanSubscription,
		offers: []string{"If nobody needs t/leftover", "reads t/leftover/$deadletterqueue"}},
	{name: "a subscription forwards to a dead end", id: "p-1", harm: model.DeadLettered, scenario: orphanSubscription,
		offers: []string{"If nobody needs t/leftover"}},
	{name: "an unread subscription fills a topic", id: "p-6000", harm: model.SendFailed, scenario: `
topics: {t: {subscriptions: {unread: {}, live: {}}}}
producers: {p: {to: t, every: 1s, count: 6000, size: 200KB}}
consumers: {w: {from: t/live}}`,
		offers: []string{"If nobody needs t/unread", "reads t/unread"}},
	{name: "unread dead letters fill a queue", id: "p-6000", harm: model.SendFailed, scenario: `
queues: {q: {}}
producers: {p: {to: q, every: 1s, count: 6000, size: 200KB}}
consumers: {w: {from: q, handle: {then: dead-letter}}}`,
		offers: []string{"reads q/$deadletterqueue"}},
	{name: "a backlog fills a queue", id: "p-6998", harm: model.SendFailed, scenario: `
queues: {q: {}}
producers: {p: {to: q, every: 1s, count: 7000, size: 200KB}}
consumers: {w: {from: q, work: 10s}}`,
		offers: []string{"(concurrency: 13)", "(maxSizeInMegabytes: 2048)"}},
	{name: "a backlog needs partitions", id: "p-25000", harm: model.SendFailed, scenario: `
queues: {q: {}}
producers: {p: {to: q, every: 1s, count: 25000, size: 250KB}}
consumers: {w: {from: q, start: 1d}}`,
		offers: []string{"(enablePartitioning: true"}},
	{name: "messages expire behind busy handlers", id: "p-500", harm: model.Expired, scenario: `
queues: {q: {defaultMessageTimeToLive: 1s}}
producers: {p: {to: q, every: 50ms, count: 1000}}
consumers: {w: {from: q, maxConcurrentCalls: 1, work: 300ms}}`,
		offers: []string{"add handlers (concurrency:", "(defaultMessageTimeToLive: never)",
			"(deadLetteringOnMessageExpiration: true)"}},
	{name: "a forwarding queue caps the time to live", id: "p-1", harm: model.Expired, scenario: `
queues: {q: {forwardTo: next, defaultMessageTimeToLive: 1m}, next: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: next, start: 1h}}`,
		offers: []string{"(defaultMessageTimeToLive: never)", "deadLetteringOnMessageExpiration"}},
	{name: "Basic bounds the time to live", id: "p-1", harm: model.Expired, scenario: `
servicebus: {tier: basic}
queues: {q: {}}
producers: {p: {to: q, count: 1, timeToLive: 1m}}
consumers: {w: {from: q, start: 1h}}`,
		offers: []string{"(timeToLive: 14d)", "deadLetteringOnMessageExpiration"}},
	{name: "a Storage trigger has no concurrency", id: "p-1000", harm: model.LatencyMax, atMost: 30, scenario: `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, every: 100ms, count: 1000, encoding: base64}}
consumers: {w: {from: jobs, host: functions, work: 5s}}`,
		offers: []string{"add instances"}},
	{name: "idle sessions hold the slots", id: "p-100", harm: model.LatencyMax, atMost: 5, scenario: `
until: 10m
queues: {q: {requiresSession: true}}
producers: {p: {to: q, every: 100ms, count: 1000, sessionId: "order-{n}"}}
consumers: {w: {from: q, host: functions, work: 200ms}}`,
		offers: []string{"(sessionIdleTimeout: 1s, concurrency:"}},
	{name: "a function polls rarely", id: "p-1", harm: model.LatencyMax, atMost: 2, scenario: `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, times: [5m, 10m20s, 15m40s], encoding: base64}}
consumers: {w: {from: jobs, host: functions}}`,
		offers: []string{"(maxPollingInterval: 1s)"}},
	{name: "a worker polls rarely", id: "p-1", harm: model.LatencyMax, atMost: 2, scenario: `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, times: [1s]}}
consumers: {w: {from: jobs, pollInterval: 1m}}`,
		offers: []string{"(pollInterval: 1s)"}},
	{name: "a receiver with no right", id: "p-1", harm: model.Pending, scenario: `
until: 1m
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, access: [{sas: [Send]}]}}`,
		offers: []string{"Azure Service Bus Data Receiver"}},
	{name: "a trigger cannot read the metadata", id: "p-1", harm: model.Pending, scenario: `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, encoding: base64}}
consumers: {w: {from: jobs, host: functions, access: [{role: Storage Queue Data Message Processor}]}}`,
		offers: []string{"Storage Queue Data Contributor"}},
	{name: "a trigger cannot renew", id: "p-1", harm: model.Reruns, scenario: `
until: 1h
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, encoding: base64}}
consumers: {w: {from: jobs, host: functions, work: 6m, access: [{sas: [Read, Process]}]}}`,
		offers: []string{"Storage Queue Data Contributor"}},
	{name: "a small buffer leaves a function's handlers idle", id: "p-100", harm: model.LatencyMax, atMost: 10, scenario: `
queues: {q: {}}
producers: {p: {to: q, count: 100}}
consumers: {w: {from: q, host: functions, prefetchCount: 2, work: 1s}}`,
		offers: []string{"(prefetchCount: 0)"}},
	{name: "a queue rejects receives", id: "p-1", harm: model.Pending, scenario: `
until: 1m
queues: {q: {status: ReceiveDisabled}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q}}`,
		offers: []string{"(status: Active)"}},
}
