package code

// The order is that of the lessons.
var catalogue = []Exercise{
	{
		ID: "send-and-receive", Title: "Send and receive", Topic: "sdk",
		entities: `queues: {orders: {}, receipts: {}}`, judge: sendAndReceive,
	},
	{
		ID: "settle-after-work", Title: "Settle after the work", Topic: "receive-modes",
		entities: `queues: {orders: {}}`, judge: settleAfterWork,
	},
	{
		ID: "lock-expiry", Title: "A lock that expires", Topic: "lock-expiry",
		entities: `queues: {videos: {lockDuration: 5s}}`, judge: lockExpiry,
	},
	{
		ID: "dead-letter", Title: "Dead-letter what cannot succeed", Topic: "dead-letter",
		entities: `queues: {orders: {}}`, judge: deadLetter,
	},
	{
		ID: "resubmit", Title: "Send dead letters again", Topic: "dead-letter",
		entities: `queues: {orders: {}}`, judge: resubmit,
	},
	{
		ID: "sessions", Title: "Receive sessions in order", Topic: "fifo",
		entities: `queues: {steps: {requiresSession: true}}`, judge: sessions,
	},
	{
		ID: "rule", Title: "A rule for a subscription", Topic: "filters",
		entities: `topics: {orders: {subscriptions: {review: {}, shipping: {}}}}`, judge: rule,
	},
	{
		ID: "request-reply", Title: "A request and its reply", Topic: "request-reply",
		entities: `queues: {quotes: {}, web-replies: {}, app-replies: {}}`, judge: requestReply,
	},
	{
		ID: "send-twice", Title: "A send that is safe to repeat", Topic: "duplicate-detection",
		entities: `queues: {payments: {requiresDuplicateDetection: true}}`, judge: sendTwice,
	},
	{
		ID: "run-twice", Title: "A handler that is safe to run twice", Topic: "duplicate-detection",
		entities: `queues: {orders: {}}`, judge: runTwice,
	},
	{
		ID: "schedule", Title: "A message for later", Topic: "scheduled-delivery",
		entities: `queues: {reminders: {}}`, judge: schedule,
	},
	{
		ID: "batches", Title: "Batches that fit", Topic: "batching",
		entities: `queues: {readings: {}}`, judge: batches,
	},
	{
		ID: "prefetch", Title: "Too much prefetch", Topic: "prefetch",
		entities: `queues: {photos: {lockDuration: 5s}}`, judge: prefetch,
	},
	{
		ID: "pop-receipt", Title: "The latest pop receipt", Topic: "progress-tracking",
		entities: `queues: {jobs: {service: storage}}`, judge: popReceipt,
	},
	{
		ID: "poison", Title: "A poison message", Topic: "progress-tracking",
		entities: `queues: {jobs: {service: storage}, jobs-poison: {service: storage}}`, judge: poison,
	},
	{
		ID: "encoding", Title: "A Storage message for a function", Topic: "functions",
		entities: `queues: {jobs: {service: storage}}`, judge: encoding,
	},
}
