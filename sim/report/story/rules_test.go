package story_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Calls take no time in these scenarios, so each time below follows from the settings and the rule that is named.
const instant = "servicebus: {latency: 0}\nstorage: {latency: 0}\n"

type ruleCase struct {
	name, scenario, id string
	says               []string // in this order
	never              []string
}

func allRuleCases() []ruleCase {
	return slices.Concat(lockCases, storageCases, sendingCases, routingCases, waitCases)
}

func TestStoriesGiveAzuresReasons(t *testing.T) {
	for _, c := range allRuleCases() {
		t.Run(c.name, func(t *testing.T) {
			told := tell(t, c.scenario, c.id)
			requireInOrder(t, told, c.says...)
			for _, phrase := range c.never {
				assert.NotContains(t, told, phrase)
			}
		})
	}
}

var lockCases = []ruleCase{
	{"SB-RECV-2 a crash loses the only copy", instant + `
queues: {q: {}}
producers: {p: {to: q, count: 3}}
consumers: {w: {from: q, work: 2s, mode: receive-and-delete}}
faults: [{crash: w, at: 5s}]`, "p-3",
		[]string{"0s p-3 is sent to q",
			"4s It has waited 4s in q, behind 2 other deliveries: every handler was busy (concurrency is 1)",
			"the broker removes it now", "5s w 1 crashes, 1s into 2s of work", "Lost. In peek-lock",
			"message-transfers-locks-settlement"}, nil},
	{"SB-PRE-5 a crash loses the buffer", instant + `
queues: {q: {}}
producers: {p: {to: q, count: 3}}
consumers: {w: {from: q, work: 2s, mode: receive-and-delete, prefetchCount: 5}}
faults: [{crash: w, at: 1s}]`, "p-3",
		[]string{"prefetch buffer (prefetchCount is 5)", "1s w 1 crashes, and loses all that it had fetched ahead", "Lost."},
		nil},
	{"SB-LOCK-11 a dead worker's lock runs its time", instant + `
queues: {q: {lockDuration: 30s}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, work: 2s}}
faults: [{crash: w, at: 1s, down: 1s}]`, "p-1",
		[]string{"30s The lock that the crashed worker held expires", "delivery 2 of 10", "Done once, 32s after"}, nil},
	{"SB-DC-5 the last abandon dead-letters", instant + `
queues: {q: {maxDeliveryCount: 1}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, work: 1s, handle: [{then: fail}]}}`, "p-1",
		[]string{"1s The handler throws", "abandons it The broker moves it to q/$deadletterqueue", "maxDeliveryCount is 1",
			"MaxDeliveryCountExceeded"},
		[]string{"available again"}},
	{"SB-PROC-6 renewals end", instant + `
queues: {q: {maxDeliveryCount: 1}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, work: 6m}}`, "p-1",
		[]string{"49.9s w 1 renews the lock, 6 times in all, until 5m59.4s", "5m w 1 stops renewing",
			"5m59.4s The lock expires while w 1 is still working", "6m The handler succeeds", "MessageLockLost",
			"The work went on after the renewals had stopped", "done, however", "maxAutoLockRenewalDuration: 10m"}, nil},
	{"SB-PROC-10 a session's renewals count from accepting it", instant + `
queues: {q: {requiresSession: true}}
producers: {p: {to: q, count: 2, sessionId: a}}
consumers: {w: {from: q, work: 4m, concurrency: 1}}`, "p-2",
		[]string{"4m It has waited 4m in q, behind 1 other delivery of session a", "5m59.4s The session's lock expires",
			"SessionLockLost", "Run twice. A session's renewals are counted from accepting it"}, nil},
	{"SB-SESS-9 a killed holder frees its session", instant + `
queues: {q: {requiresSession: true}}
producers: {p: {to: q, count: 1, sessionId: a}}
consumers: {w: {from: q, work: 10s}}
faults: [{crash: w, at: 5s, down: 1s}]`, "p-1",
		[]string{"delivered again", "5s w 1 crashes", "connection closes", "count does not rise", "6s",
			"again (delivery 1 of 10)", "Done once, 16s"},
		[]string{"expires"}},
	{"SB-SESS-8 a hang goes unnoticed", instant + `
queues: {q: {requiresSession: true}}
producers: {p: {to: q, count: 1, sessionId: a}}
consumers: {w: {from: q, work: 10s}}
faults: [{crash: w, at: 5s, down: 1s, silent: true}]`, "p-1",
		[]string{"5s w 1 hangs", "1m The session's lock that the hung worker held expires", "delivery 2 of 10",
			"does not notice"},
		[]string{"crash"}},
	{"SB-SESS-9 an outage ends a session", instant + `
queues: {q: {requiresSession: true}}
producers: {p: {to: q, count: 1, sessionId: a}}
consumers: {w: {from: q, concurrency: 1, work: 40s}}
faults: [{outage: servicebus, at: 5s, for: 20s}]`, "p-1",
		[]string{"5s The outage breaks w 1's connection", "nothing stops the handler", "40s The handler succeeds",
			"SessionLockLost", "Run twice"},
		[]string{"crash"}},
	{"SB-PRE-12 an outage empties the buffer", instant + `
queues: {q: {}}
producers: {p: {to: q, count: 2}}
consumers: {w: {from: q, work: 10s, prefetchCount: 5}}
faults: [{outage: servicebus, at: 5s, for: 1s}]`, "p-2",
		[]string{"5s w 1 drops its prefetch buffer", "1m The lock expires", "lost with its link"},
		[]string{"still in the prefetch buffer", "Turn prefetch off"}},
	{"SB-PROC-12 a renewal fails", instant + `
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, work: 100s, clientRetryOptions: {maxRetries: 0}}}
faults: [{outage: servicebus, at: 45s, for: 30s}]`, "p-1",
		[]string{"49.9s w 1 fails to renew the lock: the service is down", "1m The lock expires", "A renewal failed"}, nil},
	{"FN-SB-10 a batch of one is not renewed", instant + `
queues: {q: {lockDuration: 40s, maxDeliveryCount: 1}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, host: functions, isBatched: true, maxMessageBatchSize: 1, work: 50s}}`, "p-1",
		[]string{"40s The lock expires", "even for a batch of one", "isBatched: false"}, []string{"atchSize"}},
	{"FN-CFG-5 a timeout fails the other invocations", instant + `
queues: {q: {}}
producers: {slow: {to: q, count: 1}, p: {to: q, start: 100s, count: 1}}
consumers: {w: {from: q, host: functions, functionTimeout: 2m, work: 1m, handle: [{during: [0, 1s], work: 4m}]}}`, "p-1",
		[]string{"2m The handler fails: another invocation has timed out", "abandons it", "delivery 2 of 10",
			"every invocation in it fails"}, nil},
	{"SB-PROC-2 nobody settles", instant + `
queues: {q: {maxDeliveryCount: 2}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, autoCompleteMessages: false, handle: [{then: ignore}]}}`, "p-1",
		[]string{"leaves the message unsettled", "1m The lock expires, as nobody settled it", "autoCompleteMessages is off",
			"done twice"}, nil},
	{"SB-PRE-3 a stale copy is handed over", instant + `
queues: {q: {lockDuration: 5s, maxDeliveryCount: 1}}
producers: {p: {to: q, count: 3}}
consumers: {w: {from: q, work: 3s, prefetchCount: 5}}`, "p-3",
		[]string{"5s The lock expires while it is still in the prefetch buffer", "6s After 6s behind 2 other runs",
			"Its lock has expired", "Turn prefetch off"}, nil},
	{"SB-LOCK-12 dropped locks count no delivery", instant + `
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, work: 2s, concurrency: 2}}
faults: [{dropLocks: q, at: 1s}]`, "p-1",
		[]string{"1s The service drops its locks", "again (delivery 1 of 10)", "2s", "succeeds", "cannot complete", "3s",
			"done twice", "completes it", "Locks are volatile"}, nil},
	{"FN-SB-10 a batch fails as one", instant + `
queues: {q: {}}
producers: {p: {to: q, count: 3, batchSize: 3}}
consumers:
  w: {from: q, host: functions, isBatched: true, work: 1s,
      handle: [{when: "sys.MessageId = 'p-2' AND sys.DeliveryCount = 1", then: fail}]}`, "p-1",
		[]string{"succeeds", "abandons it, with the rest of a batch", "done twice", "Run twice. When a batched function throws"},
		nil},
	{"SB-RECV-2 a lost transfer", instant + `
until: 5m
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, mode: receive-and-delete}}
faults: [{loseReplies: w, calls: [receive]}]`, "p-1", []string{"never reaches w 1", "Lost."}, nil},
	{"SB-LOCK-8 a repeated settlement is rejected", instant + `
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q}}
faults: [{loseReplies: w, calls: [settle], during: [0, 1s]}]`, "p-1",
		[]string{"w 1 completes it", "1m No answer to its Complete", "had already gone through", "Done once"}, nil},
	{"SB-TTL-4 a locked message outlives its time", instant + `
queues: {q: {defaultMessageTimeToLive: 5s}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, work: 10s, handle: [{then: fail}]}}`, "p-1",
		[]string{"10s The handler throws", "defaultMessageTimeToLive is 5s", "does not expire until its lock ends", "Expired"},
		[]string{"available again"}},
	{"SB-TTL-6 the time to live starts when it is due", instant + `
queues: {q: {}}
producers: {p: {to: q, count: 1, delay: 5m, timeToLive: 10m}}
consumers: {w: {from: q, start: 20m}}`, "p-1",
		[]string{"before 5m", "20m It has waited 15m", "timeToLive is 10m", "That was at 15m"}, nil},
	{"SB-SESS-12 one expiry takes the session", instant + `
queues: {q: {requiresSession: true}}
producers:
  short: {to: q, count: 1, sessionId: a, timeToLive: 5s}
  long: {to: q, count: 1, sessionId: a}
consumers: {w: {from: q, start: 10s}}`, "long-1", []string{"another message of its session has passed its time to live"}, nil},
	{"SB-DEF-1 a deferred message stays", instant + `
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, handle: [{then: defer}]}}`, "p-1", []string{"stuck", "defers it", "never comes back by itself"}, nil},
	{"SB-DC-6 a dead-letter queue has no limit", instant + `
until: 1m
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers:
  w: {from: q, handle: [{then: dead-letter}]}
  d: {from: q/$deadletterqueue, work: 1s, handle: [{then: fail}]}`, "p-1",
		[]string{"dead-letters it", "receives it from q/$deadletterqueue", "deliveries go the same way",
			"the delivery count has no limit"},
		[]string{"of 10", "up to maxDeliveryCount"}},
}

var storageCases = []ruleCase{
	{"SQ-POP-3 a late delete succeeds", instant + `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1}}
consumers: {w: {from: jobs, work: 40s}}`, "p-1",
		[]string{"30s Its visibility timeout expires", "40s The handler succeeds w 1 deletes it", "pop receipt stays good",
			"Done once"},
		[]string{"waited"}},
	{"SQ-POP-2 a later Get voids the receipt", instant + `
until: 50s
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1}}
consumers: {w: {from: jobs, work: 40s, concurrency: 2}}`, "p-1",
		[]string{"dequeue count 2", "a later Get has replaced its pop receipt"}, nil},
	{"SQ-TTL-4 it expires in a worker's hands", instant + `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, timeToLive: 5s}}
consumers: {w: {from: jobs, work: 10s}}`, "p-1",
		[]string{"5s It is dropped", "timeToLive is 5s", "even while a worker holds it", "cannot delete it: the message is gone"},
		nil},
	{"SQ-VIS-5 one timeout for a batch", instant + `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 3}}
consumers: {w: {from: jobs, work: 20s, batchSize: 3}}`, "p-3",
		[]string{"batchSize is 3", "30s Its visibility timeout expires", "still waiting its turn",
			"starts for the whole batch"}, nil},
	{"FN-Q-8 a failure delays the next attempt", instant + `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, encoding: base64}}
consumers: {w: {from: jobs, host: functions, work: 1s, visibilityTimeout: 1m, maxDequeueCount: 2, handle: [{then: fail}]}}`, "p-1",
		[]string{"hides it until 1m1s, for another attempt", "dequeue count 2", "its last attempt (maxDequeueCount is 2)",
			"deletes the original"},
		[]string{"keeps it hidden"}},
	{"FN-Q-10 crashes use up the attempts", instant + `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, encoding: base64}}
consumers: {w: {from: jobs, host: functions, maxDequeueCount: 1, handle: [{then: crash}]}}`, "p-1",
		[]string{"10m Its visibility timeout expires", "dequeue count 2", "without running the handler"}, nil},
	{"FN-Q-15 a failed renewal shuts the host down", instant + `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, encoding: base64}}
consumers: {w: {from: jobs, host: functions, work: 12m}}
faults: [{outage: storage, at: 4m50s, for: 1m}]`, "p-1",
		[]string{"5m w 1's UpdateMessage fails", "until attempt 6", "fails to keep it hidden", "The host of w 1 shuts down",
			"10m Its visibility timeout expires"},
		[]string{"renewEvery", "visibilityTimeout:"}},
	{"FN-Q-17 the trigger reads the metadata first", instant + `
until: 1m
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, encoding: base64}}
consumers: {w: {from: jobs, host: functions, access: [{role: Storage Queue Data Message Processor}]}}`, "p-1",
		[]string{"had shut down, because its GetQueueMetadata was rejected: w has no right to read the metadata of jobs"}, nil},
	{"FN-Q-13 plain text slows the host down", instant + `
queues: {jobs: {service: storage}}
producers: {plain: {to: jobs, count: 200}, p: {to: jobs, count: 1, start: 1s, encoding: base64}}
consumers: {w: {from: jobs, host: functions, start: 2s}}`, "p-1",
		[]string{"behind 200 other deliveries", "plain text counts as empty"}, nil},
	{"FN-Q-13 is no cause where all is Base64", instant + `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 8, start: 5m, encoding: base64}}
consumers: {w: {from: jobs, host: functions, work: 1s}}`, "p-8",
		[]string{"the host slept between polls, longer after each empty one"}, []string{"plain text"}},
	{"FN-SCALE-6 a deploy ends a function's runs", instant + `
queues: {jobs: {}}
producers: {p: {to: jobs, count: 1}}
consumers: {w: {from: jobs, host: functions, work: 20s}}
faults: [{deploy: w, at: 5s}]`, "p-1",
		[]string{"5s w 1 is told to stop for a deploy", "w 1 is killed, 5s into 20s", "killed at once", "rolling update"}, []string{"may go on"}},
	{"SQ-TTL-7 an Update does not put off the expiry", instant + `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, timeToLive: 25s}}
consumers: {w: {from: jobs, work: 28s, renewEvery: 20s}}`, "p-1",
		[]string{"20s w 1 keeps it hidden with an Update, until 50s", "25s It is dropped"}, nil},
	{"FN-Q-13 plain text is poison", instant + `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1}}
consumers:
  w: {from: jobs, host: functions}
  nurse: {from: jobs-poison}`, "p-1",
		[]string{"the host expects Base64", "nurse 1 receives it from jobs-poison", "messageEncoding"},
		[]string{"maxDequeueCount"}},
	{"SQ-SIZE-2 Base64 grows the body", instant + `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, size: 49153, encoding: base64}}`, "p-1", []string{"Base64 makes it 65,540 bytes"}, nil},
}

var sendingCases = []ruleCase{
	{"SB-SEND-2 a retry stores a second copy", instant + `
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q}}
faults: [{loseReplies: p, during: [0, 1s]}]`, "p-1",
		[]string{"q stores it", "1m No answer has come", "stores it again", "Run twice. The retry stored a second copy"}, nil},
	{"SB-DUP-1 a repeat is dropped and succeeds", instant + `
queues: {q: {requiresDuplicateDetection: true}}
producers: {p: {to: q, count: 2, every: 1s, messageId: same}}
consumers: {w: {from: q}}`, "same",
		[]string{"Message 2 with this id", "q drops it", "is told that the send succeeded", "Message 1: Done once",
			"Message 2: Dropped as a duplicate"}, nil},
	{"SB-RETRY-1 a sender gives up", instant + `
queues: {q: {}}
producers: {p: {to: q, count: 1, start: 1s}}
faults: [{outage: servicebus, at: 0, for: 1h}]`, "p-1",
		[]string{"the service is down", "gives up after 4 attempts (maxRetries)", "Rejected"}, nil},
	{"SB-SESS-2 a session queue needs an id", instant + `
queues: {q: {requiresSession: true}}
producers: {p: {to: q, count: 1}}`, "p-1", []string{"it has no sessionId"}, nil},
	{"SB-SEND-3 sends wait for each other", `
servicebus: {latency: 1s}
queues: {q: {}}
producers: {p: {to: q, count: 10, maxConcurrentSends: 1}}`, "p-10",
		[]string{"It has taken 9.5s to reach the broker", "maxConcurrentSends is 1"}, nil},
	{"SB-SCH-2 a cancel takes it back", instant + `
queues: {q: {}}
producers: {p: {to: q, count: 1, delay: 5s, cancel: {after: 1s}}}`, "p-1",
		[]string{"1s p cancels it", "Cancelled before it was due"}, nil},
	{"SB-SAS-6 an expired signature", instant + `
queues: {q: {}}
producers: {p: {to: q, times: [2m], access: [{sas: [Send], expiresAt: 1m}]}}`, "p-1",
		[]string{"p's SAS expired at 1m (expiresAt)", "service-bus-sas"}, nil},
	{"SB-RBAC-3 signatures are switched off", `
servicebus: {disableLocalAuth: true}
queues: {q: {}}
producers: {p: {to: q, count: 1, access: [{sas: [Send]}]}}`, "p-1", []string{"disableLocalAuth"}, nil},
	{"SB-TX-2 a rolled-back send is never seen", instant + `
queues: {q: {}, next: {}}
producers: {p: {to: q, count: 1}}
consumers:
  w:
    from: q
    enableCrossEntityTransactions: true
    handle:
      - {when: sys.DeliveryCount = 1, send: {to: next}, transaction: true, then: crash}
      - {send: {to: next}, transaction: true}`, "p-1", []string{"w 1 commits", "rolled back"}, []string{"twice"}},
	{"SB-TX-5 without a transaction the send repeats", instant + `
queues: {q: {}, next: {}}
producers: {p: {to: q, count: 1}}
consumers:
  w: {from: q, handle: [{when: sys.DeliveryCount = 1, send: {to: next}, then: crash}, {send: {to: next}}]}`, "p-1",
		[]string{"passed on twice", "sent to next again when it came back"}, nil},
	{"a handler's send has its own time to live", instant + `
queues: {q: {}, next: {}}
producers: {p: {to: q, count: 1}}
consumers:
  w: {from: q, handle: [{send: {to: next, timeToLive: 7s}}]}
  late: {from: next, start: 1m}`, "p-1", []string{"w-1, which w 1 sends", "timeToLive is 7s", "w-1: Expired"}, nil},
}

var routingCases = []ruleCase{
	{"SB-TOP-7 no rule matches", instant + `
topics: {t: {subscriptions: {s: {rules: {big: {sql: n > 5}, odd: {sql: missing = 1}}}}}}
producers: {p: {to: t, count: 1, properties: {n: 2}}}`, "p-1",
		[]string{"does not match: n is the integer 2", "is unknown", "no user property missing", "t discards it", "Unmatched"},
		nil},
	{"SB-DLQ-7 a session subscription needs an id", instant + `
topics: {t: {subscriptions: {s: {requiresSession: true}}}}
producers: {p: {to: t, count: 1}}`, "p-1", []string{"moves it to t/s/$deadletterqueue: it has no sessionId"}, nil},
	{"SB-SCH-5 rules run when it is due", instant + `
topics: {t: {subscriptions: {s: {}}}}
producers: {p: {to: t, count: 1, delay: 1m}}
consumers: {w: {from: t/s}}`, "p-1", []string{"stays in the topic", "1m It is due", "matches everything", "Done once"}, nil},
	{"SB-FWD-1 forwarding through a topic", instant + `
queues: {in: {forwardTo: t}, out: {}}
topics: {t: {subscriptions: {a: {forwardTo: out}, b: {}}}}
producers: {p: {to: in, count: 1}}
consumers: {w: {from: out}, v: {from: t/b}}`, "p-1",
		[]string{"in forwards it to t", "The copy in t/a", "t/a forwards it to out", "w 1 receives it", "The copy in t/b",
			"v 1 receives it", "each of 2 places"}, nil},
	{"SB-FWD-9 dead letters wait for their destination", instant + `
queues: {q: {forwardDeadLetteredMessagesTo: repairs}, repairs: {status: Disabled}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, handle: [{then: dead-letter}]}}`, "p-1",
		[]string{"until repairs can take it"}, []string{"until someone receives it"}},
	{"SB-CFG-10 dead letters are forwarded", instant + `
queues: {q: {forwardDeadLetteredMessagesTo: repairs}, repairs: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, handle: [{then: dead-letter}]}, r: {from: repairs}}`, "p-1",
		[]string{"dead-letters it", "(forwardDeadLetteredMessagesTo)", "r 1 receives it"},
		[]string{"It stays in the dead-letter queue"}},
}

var waitCases = []ruleCase{
	{"SB-PROC-9 idle sessions hold the slots", instant + `
queues: {q: {requiresSession: true}}
producers: {p: {to: q, count: 2, sessionId: "s{n}"}}
consumers: {w: {from: q, concurrency: 1, work: 1s}}`, "p-2", []string{"1m1s It has waited 1m1s", "sessionIdleTimeout is 1m"}, nil},
	{"the shares of a wait, largest first", instant + `
queues: {q: {}}
producers: {p: {to: q, count: 2}}
consumers: {w: {from: q, start: 10s, work: 30s}}`, "p-2",
		[]string{"for 30s every handler was busy (concurrency is 1); for 10s w had not started (start is 10s)"}, nil},
	{"a sleeping poller", instant + `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, times: [1s]}}
consumers: {w: {from: jobs, pollInterval: 10s}}`, "p-1",
		[]string{"10s It has waited 9s in jobs: w slept between polls (pollInterval is 10s)"}, nil},
	{"an outage", instant + `
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, start: 2s}}
faults: [{outage: servicebus, at: 1s, for: 1m}]`, "p-1", []string{"Service Bus was down"}, nil},
}
