package story

import "example.com/queuelab/sim/model"

var productionCures = []cureCase{
	{name: "a deploy cuts a run short", id: "p-1", harm: model.Reruns, scenario: `
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, work: 50s}}
faults: [{deploy: w, at: 5s}]`,
		offers: []string{"(grace: 1m)"}},
	{name: "a stop cuts a Storage run short", id: "p-1", harm: model.Reruns, scenario: `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1}}
consumers: {w: {from: jobs, work: 20s}}
faults: [{stop: w, at: 5s, grace: 5s}]`,
		offers: []string{"(grace: 30s)"}},
	{name: "a scale-in cuts a run short", id: "long-1", harm: model.Reruns, scenario: `
queues: {q: {}}
producers: {short: {to: q, count: 1}, long: {to: q, count: 1, start: 1s, subject: long}}
consumers:
  w:
    from: q
    instances: 2
    work: 5s
    handle: [{when: "sys.Label = 'long'", work: 4m}]
    scale: {min: 1, max: 2, target: 1, cooldown: 0}`,
		offers: []string{"(scale.grace: 5m)"}},
	{name: "no instance is running", id: "p-1", harm: model.LatencyMax, atMost: 1, scenario: `
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, scale: {max: 2}}}`,
		offers: []string{"(scale.min: 1)"}},
	{name: "the scale is too small", id: "p-200", harm: model.LatencyMax, atMost: 60, scenario: `
queues: {q: {}}
producers: {p: {to: q, every: 1s, count: 200}}
consumers: {w: {from: q, work: 4s, scale: {min: 1, max: 2}}}`,
		offers: []string{"(scale.max: 6)"}},
	{name: "a dependency is full", id: "p-2", harm: model.DeadLettered, scenario: `
queues: {q: {}}
dependencies: {db: {concurrency: 1}}
producers: {p: {to: q, count: 2}}
consumers: {w: {from: q, concurrency: 2, work: 5s, dependsOn: db}}`,
		offers: []string{"(whenFull: wait)"}},
	{name: "a dependency holds the handlers up", id: "p-100", harm: model.LatencyMax, atMost: 5, scenario: `
queues: {q: {}}
dependencies: {db: {concurrency: 1, whenFull: wait}}
producers: {p: {to: q, every: 1s, count: 100}}
consumers: {w: {from: q, concurrency: 8, work: 2s, dependsOn: db}}`,
		offers: []string{"room in what the handlers depend on (concurrency: 3)"}},
	{name: "an outage outlasts the back-off", id: "p-1", harm: model.DeadLettered, scenario: `
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, work: 1s, dependsOn: db, retry: {delay: 10s, maxAttempts: 3}}}
faults: [{outage: db, at: 0s, for: 2m}]`,
		offers: []string{"(retry.maxAttempts: 5)"}}, // 10 + 20 + 40 + 80 s
	{name: "an outage outlasts the back-off on Storage", id: "p-1", harm: model.DeadLettered, scenario: `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1}}
consumers: {w: {from: jobs, work: 1s, dependsOn: db, maxDequeueCount: 3, retry: {delay: 10s}}}
faults: [{outage: db, at: 0s, for: 2m}]`,
		offers: []string{"(retry.maxAttempts: 5)"}},
	{name: "a retry reaches another subscription", id: "p-1", harm: model.DuplicateRuns, scenario: `
topics: {t: {subscriptions: {a: {}, b: {}}}}
producers: {p: {to: t, count: 1}}
consumers:
  w: {from: t/a, retry: {delay: 10s}, handle: [{during: [0s, 5s], then: fail}]}
  other: {from: t/b}`,
		offers: []string{"RetrySubscription = 'b'"}},
}
