package scenarios_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/internal/advice"
	"example.com/queuelab/sim/model"
)

var productionHarms = []harmCase{
	{name: "a deploy's grace is shorter than the work", kind: advice.GraceTooShort, harm: model.Reruns, text: `
queues: {jobs: {}}
producers: {p: {to: jobs, count: 3}}
consumers: {w: {from: jobs, work: 50s}}
faults: [{deploy: w, at: 5s}]`},
	{name: "Functions removes its only instance while the message is hidden", kind: advice.GraceTooShort, harm: model.Reruns, text: `
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, encoding: base64}}
consumers: {w: {from: jobs, host: functions, work: 2m, scale: {max: 1, cooldown: 0, grace: 10s}}}`},
	{name: "a scale-in's grace is shorter than the work", kind: advice.GraceTooShort, harm: model.Reruns, text: `
queues: {jobs: {}}
producers: {short: {to: jobs, count: 1}, long: {to: jobs, count: 1, start: 1s, subject: long}}
consumers:
  w:
    from: jobs
    instances: 2
    work: 5s
    handle: [{when: "sys.Label = 'long'", work: 4m}]
    scale: {min: 1, max: 2, target: 1, cooldown: 0}`},
	{name: "more handlers than a dependency has room for", kind: advice.DependencyFlooded, harm: model.Reruns, text: `
queues: {jobs: {}}
dependencies: {db: {concurrency: 20}}
producers: {p: {to: jobs, count: 200}}
consumers: {w: {from: jobs, concurrency: 8, work: 1s, dependsOn: db, scale: {max: 10}}}`},
	{name: "handlers are faster than a dependency's rate", kind: advice.DependencyFlooded, harm: model.Reruns, text: `
queues: {jobs: {}}
dependencies: {db: {rate: 5/s}}
producers: {p: {to: jobs, count: 50}}
consumers: {w: {from: jobs, work: 10ms, dependsOn: db}}`},
	{name: "a dependency is too small for the mean load", kind: advice.DependencyOverload, harm: model.LatencyMax, atMost: 3, text: `
queues: {jobs: {}}
dependencies: {db: {concurrency: 2, whenFull: wait}}
producers: {p: {to: jobs, every: 250ms, for: 2m}}
consumers: {w: {from: jobs, concurrency: 16, work: 1s, dependsOn: db}}`},
	{name: "a scale is too small for the load", kind: advice.Overload, harm: model.LatencyMax, atMost: 60, text: `
queues: {jobs: {}}
producers: {p: {to: jobs, every: 1s, for: 10m}}
consumers: {w: {from: jobs, work: 4s, scale: {min: 1, max: 2}}}`},
	{name: "an outage outlasts the back-off", kind: advice.AttemptsRunOut, harm: model.DeadLettered, text: `
queues: {jobs: {}}
producers: {p: {to: jobs, every: 1s, for: 3m}}
consumers: {w: {from: jobs, dependsOn: db, retry: {delay: 10s, maxAttempts: 3}}}
faults: [{outage: db, at: 10s, for: 2m}]`},
	{name: "a retry in a session", kind: advice.RetryBreaksOrder, harm: model.OutOfOrder, text: `
queues: {jobs: {requiresSession: true}}
producers: {p: {to: jobs, count: 3, sessionId: a}}
consumers: {w: {from: jobs, work: 1s, retry: {delay: 10s}, handle: [{during: [0s, 500ms], then: fail}]}}`},
	{name: "a retry in a subscription", kind: advice.RetryReachesOthers, harm: model.DuplicateRuns, text: `
topics: {t: {subscriptions: {a: {}, b: {}}}}
producers: {p: {to: t, count: 3}}
consumers:
  w: {from: t/a, retry: {delay: 10s}, handle: [{during: [0s, 5s], then: fail}]}
  other: {from: t/b}`},
	{name: "Python renews no lock", kind: advice.LockRunsOut, harm: model.LockLost, text: `
queues: {jobs: {}}
producers: {p: {to: jobs, count: 1}}
consumers: {w: {from: jobs, sdk: python, work: 90s}}`},
}

func consumerOf(t *testing.T, queue, consumer string) *model.Consumer {
	t.Helper()
	return &resolved(t, parse(t, "queues: {jobs: {"+queue+"}}\nconsumers: {w: {from: jobs, "+consumer+"}}"), "default").Consumers[0]
}

func TestAMistypedDependencyGetsAWarning(t *testing.T) {
	warnings := parse(t, "queues: {jobs: {}}\ndependencies: {databse: {concurrency: 2}}\n"+
		"consumers: {w: {from: jobs, dependsOn: database}}").Warnings()
	require.Len(t, warnings, 1)
	assert.Equal(t, "no consumer has databse in its dependsOn, so its limits change nothing; give it the name database",
		warnings[0].Message)
}

func TestScaleUnderFunctionsFollowsItsRules(t *testing.T) {
	for _, c := range []struct {
		queue, consumer string
		target          int           // FN-SCALE-2
		grace           time.Duration // FN-SCALE-6
	}{
		{"", "", 16, time.Hour},
		{"", "cores: 2, plan: premium", 32, time.Hour},
		{"requiresSession: true", "plan: consumption", 8, 10 * time.Minute},
		{"", "isBatched: true, maxMessageBatchSize: 50", 50, time.Hour},
		{"service: storage", "batchSize: 4", 4, time.Hour},
	} {
		scale := consumerOf(t, c.queue, "host: functions, scale: {max: 9}, "+c.consumer).Scale
		assert.Equal(t, c.target, scale.Target, c.consumer)
		assert.Equal(t, c.grace, scale.Grace, c.consumer)
	}
	given := consumerOf(t, "", "host: functions, scale: {max: 9, min: 2, target: 3, grace: 0}")
	assert.Equal(t, []int{2, 3, 0}, []int{given.Instances, given.Scale.Target, int(given.Scale.Grace)})
}

func TestEachSDKHasItsOwnDefaults(t *testing.T) {
	type defaults struct {
		renewal      time.Duration
		autoComplete bool
		sessions     int
	}
	for sdk, want := range map[string]defaults{
		"dotnet":     {5 * time.Minute, true, 8}, // SB-PROC-1, SB-PROC-8
		"C#":         {5 * time.Minute, true, 8},
		"Java":       {5 * time.Minute, true, 1}, // SB-LANG-1
		"typescript": {5 * time.Minute, true, 1}, // SB-LANG-4
		"python":     {0, false, 1},              // SB-LANG-6
		"go":         {0, false, 1},              // SB-LANG-9
	} {
		c := consumerOf(t, "requiresSession: true", "sdk: "+sdk)
		assert.Equal(t, want, defaults{c.MaxAutoLockRenewalDuration, c.AutoCompleteMessages, c.Concurrency}, sdk)
	}
	c := consumerOf(t, "", "sdk: javascript, maxAutoLockRenewalDuration: 0, clientRetryOptions: {mode: exponential, maxDelay: 0}")
	assert.Zero(t, c.MaxAutoLockRenewalDuration)
	assert.Equal(t, model.Retry{MaxRetries: 3, Delay: 30 * time.Second, TryTimeout: time.Minute}, c.Retry)
}

func TestADeployGivesAFunctionNoGraceUnlessAsked(t *testing.T) { // FN-SCALE-6
	file, err := scenarios.Parse("deploy.yaml", []byte(`
queues: {jobs: {}}
consumers: {function: {from: jobs, host: functions}, worker: {from: jobs}}
faults: [{deploy: function, at: 1m}, {deploy: function, at: 2m, grace: 1h}, {stop: function, at: 3m}, {deploy: worker, at: 4m}]`))
	require.NoError(t, err)
	var graces []time.Duration
	for _, fault := range resolved(t, file, "default").Faults {
		graces = append(graces, fault.Grace)
	}
	assert.Equal(t, []time.Duration{0, time.Hour, 30 * time.Second, 30 * time.Second}, graces)
}
