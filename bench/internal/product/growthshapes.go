package product

import (
	"fmt"

	"example.com/queuelab/sim/report"
)

// GrowthShapes lists them. At ten times its size, each takes under half a second.
var GrowthShapes = []GrowthShape{
	// The session's state has the number of each message that was deferred so far.
	{"deferred-state", 6000, report.Text, func(n int) string {
		return unthrottled + fmt.Sprintf(`
queues: {jobs: {requiresSession: true}}
producers: {source: {to: jobs, size: 100, rate: 10/s, count: %[1]d, sessionId: one}}
consumers: {worker: {from: jobs, keepState: session-state, handle: [{then: defer}]}}
expect: {pending: %[1]d, runs: ">= %[1]d"}
`, n)
	}},
	// A steady backlog in one session, whose wait is a little under the time to live.
	{"session-near-its-ttl", 10_000, report.Text, func(n int) string {
		return fmt.Sprintf(`
servicebus: {latency: 0}
queues: {jobs: {requiresSession: true}}
producers: {source: {to: jobs, size: 100, every: 100ms, count: %[1]d, sessionId: one, timeToLive: %[2]ds500ms}}
consumers: {worker: {from: jobs, concurrency: 1, work: 100ms, start: %[2]ds, maxAutoLockRenewalDuration: never}}
expect: {completed: %[1]d, peakBacklog: ">= %[3]d"}
`, n, n/20, n/2)
	}},
	{"session-ids", 2000, report.Text, func(n int) string {
		return fmt.Sprintf(`
queues: {jobs: {requiresSession: true}}
producers: {source: {to: jobs, rate: 200/s, count: %[1]d, sessionId: "s{n}"}}
consumers: {worker: {from: jobs, start: 2m, sessionIdleTimeout: 10ms, sessionIds: [%[2]s]}}
expect: {completed: %[1]d}
`, n, items(n, "s#"))
	}},
	{"idle-consumers", 400, report.Text, func(n int) string {
		return fmt.Sprintf(`
queues: {jobs: {}, idle: {}}
producers: {source: {to: jobs, count: 1}}
consumers: {%[2]s, late: {from: jobs, start: 1h}}
expect: {completed: 1, calls: "> %[1]d"}
`, 50*n, items(n, "idle#: {from: idle, start: #ms}"))
	}},
	// A hundred messages wait for each fault.
	{"drop-locks", 200, report.Text, func(n int) string {
		return unthrottled + fmt.Sprintf(`
queues: {jobs: {}}
producers: {source: {to: jobs, size: 100, count: %[2]d}}
consumers: {worker: {from: jobs, work: 13ms}}
faults: [%[3]s]
expect: {completed: %[2]d, lockLost: "> %[1]d"}
`, n/4, 100*n, items(n, "{dropLocks: jobs, at: #s}"))
	}},
	{"disconnects", 500, report.Text, func(n int) string {
		return unthrottled + fmt.Sprintf(`
queues: {jobs: {}}
producers: {source: {to: jobs, size: 100, count: %[2]d}}
consumers: {worker: {from: jobs, work: 10ms}}
faults: [%[3]s]
expect: {completed: %[2]d, lockLost: "> %[1]d"}
`, n/10, 30*n, items(n, "{disconnect: worker, at: #s}"))
	}},
	{"outage-windows", 1000, report.Text, func(n int) string {
		return steadyTraffic(n, "", "") + fmt.Sprintf(`
faults: [%[2]s]
expect: {completed: %[3]d, reruns: ">= %[1]d"}
`, n, items(n, "{outage: database, at: #s, for: 50ms}"), 10*n)
	}},
	{"slow-windows", 1000, report.Text, func(n int) string {
		return steadyTraffic(n, "", "") + fmt.Sprintf(`
faults: [%s]
expect: {completed: %d, latencyP95: "> 100ms", latencyP50: "< 100ms"}
`, items(n, "{slow: database, at: #s, for: 100ms, by: 10}"), 10*n)
	}},
	{"lost-reply-windows", 1000, report.Text, func(n int) string {
		return steadyTraffic(n, "", "") + fmt.Sprintf(`
faults: [%[2]s]
expect: {acknowledged: %[3]d, duplicateRuns: ">= %[1]d"}
`, n, items(n, "{loseReplies: source, during: [#s, #s50ms]}"), 10*n)
	}},
	// Half of the sends find no grant.
	{"grant-windows", 1000, report.Text, func(n int) string {
		grants := items(n, "{sas: Send, from: #s, expiresAt: #s500ms}")
		return steadyTraffic(n, "clientRetryOptions: {maxRetries: 0}, access: ["+grants+"]", "") + fmt.Sprintf(`
expect: {completed: %[1]d, sendFailed: %[1]d}
`, 5*n)
	}},
	// As a real client has a token for each entity that it uses.
	{"grant-scopes", 400, report.Text, func(n int) string {
		return unthrottled + fmt.Sprintf(`
queues: {%[3]s}
producers: {source: {to: jobs%[1]d, size: 100, every: 100ms, count: %[2]d, access: [%[4]s]}}
expect: {pending: %[2]d, unauthorized: 0}
`, n, 10*n, items(n, "jobs#: {}"), items(n, "{sas: Send, scope: jobs#}"))
	}},
	{"case-windows", 1000, report.Text, func(n int) string {
		return steadyTraffic(n, "", "handle: ["+items(n, "{during: [#s, #s100ms], then: dead-letter}")+"]") + fmt.Sprintf(`
expect: {deadLettered: %d, completed: %d}
`, n, 9*n)
	}},
	{"fault-per-consumer", 500, report.Text, func(n int) string {
		return fmt.Sprintf(`
queues: {jobs: {}}
producers: {source: {to: jobs, every: 2ms, count: %[1]d}}
consumers: {%[2]s}
faults: [%[3]s]
expect: {deadLettered: %[1]d}
`, n/10, items(n, "worker#: {from: jobs, dependsOn: database#}"), items(n, "{outage: database#, at: 0, for: 1h}"))
	}},
	// Each consumer has a dependency of its own, at which one of its two handlers waits.
	{"dependencies", 240, report.Text, func(n int) string {
		return unthrottled + fmt.Sprintf(`
queues: {jobs: {}}
dependencies: {%[2]s}
producers: {source: {to: jobs, size: 100, count: %[1]d}}
consumers: {%[3]s}
expect: {completed: %[1]d, lastRunEnd: "> 10s"}
`, 10*n, items(n, "database#: {concurrency: 1, whenFull: wait}"),
			items(n, "worker#: {from: jobs, concurrency: 2, work: 1s, dependsOn: database#}"))
	}},
	{"waiting-for-a-dependency", 400, report.Text, func(n int) string {
		return unthrottled + fmt.Sprintf(`
queues: {jobs: {}}
dependencies: {database: {concurrency: 1, whenFull: wait}}
producers: {source: {to: jobs, size: 100, count: %[2]d}}
consumers: {worker: {from: jobs, concurrency: %[1]d, work: 1ms, dependsOn: database}}
expect: {completed: %[2]d, lastRunEnd: "> %[2]dms"}
`, n, 25*n)
	}},
	// It scales out to its most instances and back, while one after another crashes.
	{"scaling", 400, report.Text, func(n int) string {
		return unthrottled + fmt.Sprintf(`
queues: {jobs: {}}
producers: {source: {to: jobs, size: 100, count: %[2]d}}
consumers: {worker: {from: jobs, work: 10s, scale: {max: %[1]d, target: 1, interval: 1s, cooldown: 1s}}}
faults: [{crash: worker, instance: any, every: %[3]dms, during: [20s, 60s], down: 1s}]
expect: {completed: %[2]d, peakInstances: %[1]d, reruns: "> 0"}
`, n, 25*n, 1+40_000/n)
	}},
	{"scalers", 200, report.Text, func(n int) string {
		return unthrottled + fmt.Sprintf(`
queues: {%[3]s}
producers: {%[4]s}
consumers: {%[5]s}
expect: {completed: %[1]d, peakInstances: %[2]d}
`, 5*n, 2*n, items(n, "jobs#: {}"), items(n, "source#: {to: jobs#, size: 100, count: 5}"),
			items(n, "worker#: {from: jobs#, work: 1s, scale: {max: 2, target: 1}}"))
	}},
	// Each message of a backlog has a key of its own.
	{"partitions", 10_000, report.Text, func(n int) string {
		return fmt.Sprintf(`
queues: {jobs: {enablePartitioning: true}}
producers: {source: {to: jobs, size: 100, every: 5ms, count: %[1]d, partitionKey: "key-{n}"}}
consumers: {worker: {from: jobs, concurrency: 4, start: 1h}}
expect: {completed: %[1]d, peakBacklog: %[1]d, outOfOrder: "> 0"}
`, n)
	}},
	{"expect-entities", 700, report.Text, func(n int) string {
		return unthrottled + fmt.Sprintf(`
queues: {jobs: {}, %s}
producers: {source: {to: jobs, count: 1}}
expect: {pending: 1, entities: {%s}}
`, items(n, "other#: {}"), items(n, "other#: {pending: 0}"))
	}},
	{"topics-in-html", 200, report.HTML, func(n int) string {
		return fmt.Sprintf(`
topics: {%s}
producers: {source: {to: topic1, count: 1}}
expect: {pending: 2}
`, items(n, "topic#: {subscriptions: {first: {}, second: {}}}"))
	}},
}

// steadyTraffic is ten messages in each second from the first to the last, with more settings for its two clients.
func steadyTraffic(seconds int, ofProducer, ofConsumer string) string {
	return fmt.Sprintf(`
queues: {jobs: {}}
producers: {source: {to: jobs, size: 100, start: 1s, every: 100ms, count: %d, %s}}
consumers: {worker: {from: jobs, concurrency: 8, work: 10ms, dependsOn: database, %s}}`, 10*seconds, ofProducer, ofConsumer)
}
