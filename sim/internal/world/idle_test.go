package world_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/ledger"
	"example.com/queuelab/sim/internal/world"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/story"
)

var scenarioCount = flag.Uint64("scenarios", 150, "how many random idle scenarios to try")

// played is what a run came to.
type played struct {
	result  *model.Result
	records []history.Record // all but those of calls
	skipped int64            // polls
}

func load(t *testing.T, text string) *model.Scenario {
	file, err := scenarios.Parse("idle.yaml", []byte(text))
	require.NoError(t, err, text)
	s, err := file.Resolve("default")
	require.NoError(t, err, text)
	return s
}

func play(t *testing.T, text string, skip bool) (p played) {
	s := load(t, text)
	var l *ledger.Ledger
	w, err := world.New(world.Config{Scenario: s, Seed: s.Seed, SkipsIdleTime: skip, Read: func(log *history.Log) error {
		l.Read(log)
		for _, r := range log.Records {
			if r.Kind != model.EventCall {
				r.Message, r.Parent, r.Session, r.Detail, r.EndsCall = 0, 0, 0, 0, false // These go by when records are read.
				p.records = append(p.records, r)
			}
		}
		for _, counted := range log.Counted {
			p.skipped += counted.EmptyUnits
		}
		return l.Err()
	}})
	require.NoError(t, err, text)
	l = ledger.New(w.Service.Messages.SessionName)
	w.Service.Log.CountsCalls = skip // Without, every call has its record.
	require.NoError(t, w.Run(model.Never), text)
	p.result, err = l.Result(w.Now(), w.Service.Pending())
	require.NoError(t, err, text)
	return p
}

// Every time is a round one, so that polls tie with each other, with sends and with faults.
func randomIdleScenario(seed uint64) string {
	r := rand.New(rand.NewPCG(seed, 0))
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	sometimes := func(text string) string { return pick(text, "", "", "") }
	var b strings.Builder
	fmt.Fprintf(&b, "seed: %d\nuntil: 2h\nservicebus: {latency: %s}\nstorage: {latency: %s}\n",
		seed, pick("0", "20ms", "2s"), pick("0", "10ms", "1s", "2s", "4s"))
	fmt.Fprintf(&b, "queues:\n  bus: {%s}\n  store: {service: storage}\nproducers:\n", sometimes("autoDeleteOnIdle: 20m"))
	for _, queue := range []string{"bus", "store"} {
		fmt.Fprintf(&b, "  to-%s: {to: %[1]s, %s, count: %d%s}\n", queue, pick("every: 10m", "every: 1203s", "rate: 5/h", "start: 50m"),
			1+r.IntN(10), sometimes(", delay: 5m"))
	}
	b.WriteString("consumers:\n")
	consumers := 1 + r.IntN(4)
	for i := range consumers {
		var kind string
		role := "Storage Queue Data Contributor"
		switch concurrency := 1 + r.IntN(3); r.IntN(4) {
		case 0:
			role = "Azure Service Bus Data Receiver"
			kind = fmt.Sprintf("from: bus, concurrency: %d, clientRetryOptions: {tryTimeout: %s}%s", concurrency, pick("60s", "8s", "6s", "5m"),
				pick("", "", ", prefetchCount: 3", ", batchSize: 2", ", mode: receive-and-delete"))
		case 1:
			kind = "from: store, host: functions, maxPollingInterval: " + pick("2s", "6s", "1m")
		default:
			kind = fmt.Sprintf("from: store, concurrency: %d, pollInterval: %s", concurrency, pick("1s", "2s", "6s", "1500ms", "7m"))
		}
		fmt.Fprintf(&b, "  c%d: {%s, start: %s, work: %s, %s%s%s}\n", i, kind, pick("0s", "0s", "1s", "3s"), pick("0s", "1s", "4s", "3m"),
			pick("instances: 1", "instances: 2", fmt.Sprintf("scale: {min: %d, max: 3, target: 1, interval: %s}", r.IntN(2), pick("2s", "30s"))),
			sometimes(", handle: [{chance: 30%, then: fail}]"),
			sometimes(fmt.Sprintf(", access: [{role: %s, %s}]", role, pick("expiresAt: 90m", "from: 15m"))))
	}
	b.WriteString("faults:\n  - {dropLocks: bus, at: 61m}\n")
	for range r.IntN(4) {
		target, at := fmt.Sprint("c", r.IntN(consumers)), r.IntN(110)
		fmt.Fprintf(&b, "  - {%s}\n", pick(
			fmt.Sprintf("crash: %s, at: %dm, down: 30s", target, at), fmt.Sprintf("disconnect: %s, at: %dm", target, at),
			fmt.Sprintf("deploy: %s, at: %dm", target, at), fmt.Sprintf("outage: %s, at: %dm, for: 4m", pick("storage", "servicebus"), at),
			fmt.Sprintf("loseReplies: %s, chance: 20%%, during: [%dm, %dm]", target, at, at+5)))
	}
	return b.String()
}

func requireSkippingChangesNothing(t *testing.T, text string) played {
	on, off := play(t, text, true), play(t, text, false)
	require.Zero(t, off.skipped)
	for i := range min(len(on.records), len(off.records)) {
		if on.records[i] != off.records[i] {
			require.Equal(t, off.records[i], on.records[i], text)
		}
	}
	require.Equal(t, off.result, on.result, text)
	return on
}

func TestSkippingIdleTimeChangesNothing(t *testing.T) {
	t.Parallel()
	var skipping uint64
	for seed := range *scenarioCount {
		if requireSkippingChangesNothing(t, randomIdleScenario(seed)).skipped > 0 {
			skipping++
		}
	}
	assert.Greater(t, skipping, *scenarioCount/2)
}

func TestSkippingIdleTimeChangesNoStory(t *testing.T) {
	t.Parallel()
	for seed := range *scenarioCount / 5 {
		text := randomIdleScenario(seed)
		tell := func(options ...sim.Option) []story.Chapter {
			chapters, err := story.PickFrom(t.Context(), []sim.Source{sim.SourceOf(load(t, text), seed, options...)})
			require.NoError(t, err, text)
			return chapters
		}
		require.Equal(t, tell(), tell(sim.SkipIdlePolls()), text)
	}
}

// A Storage queue takes 2,000 requests a second (SQ-SCALE-1). These consumers poll in the same second only now and then.
func TestSkippingHidesNoThrottling(t *testing.T) {
	t.Parallel()
	const text = `
until: 4m
storage: {latency: 0}
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1}}
consumers:
  a: {from: jobs, instances: 10, concurrency: %d, pollInterval: 11s}
  b: {from: jobs, instances: 10, concurrency: 100, pollInterval: 7s, start: 6s}
`
	within, past := requireSkippingChangesNothing(t, fmt.Sprintf(text, 100)), requireSkippingChangesNothing(t, fmt.Sprintf(text, 101))
	assert.Positive(t, within.skipped)
	assert.Zero(t, within.result.Metrics.Get(model.Throttled).Value)
	assert.Positive(t, past.result.Metrics.Get(model.Throttled).Value)
}

func TestEachKindOfPollIsCountedThroughAnIdleYear(t *testing.T) {
	t.Parallel()
	const year = 365 * 24 * 3600
	for _, c := range []struct {
		queue, consumer string
		polls           float64
	}{
		{"service: storage", "concurrency: 16, pollInterval: 2s", 16 * year / 2},
		{"service: storage", "pollInterval: 2s, scale: {min: 3, max: 5, target: 10}", 3 * year / 2},
		{"service: storage", "host: functions", year / 60},        // FN-QSET-3
		{"", "concurrency: 16", 16 * year / 60},                   // SB-RECV-5
		{"", "concurrency: 16, prefetchCount: 5", 16 * year / 60}, // SB-PRE-9
	} {
		p := play(t, fmt.Sprintf("until: 365d\nservicebus: {latency: 0}\nstorage: {latency: 0}\nqueues: {jobs: {%s}}\n"+
			"producers: {p: {to: jobs, start: 100d, count: 1}}\nconsumers: {c: {from: jobs, %s}}", c.queue, c.consumer), true)
		// The message, the first back-off and the receives that still wait at the end make a few more or fewer.
		assert.InDelta(t, c.polls, p.result.Metrics.Get(model.Operations).Value, 30, c.consumer)
		assert.InEpsilon(t, c.polls, p.skipped, 0.01, c.consumer)
	}
}
