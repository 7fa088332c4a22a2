package study_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios/scenariotest"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/study"
)

func TestParseAxis(t *testing.T) {
	axis, err := study.ParseAxis(" queues.jobs.lockDuration =30s..1min:30s,5m")
	require.NoError(t, err)
	assert.Equal(t, study.Axis{Path: "queues.jobs.lockDuration", Values: []string{"30s", "60s", "5m"}}, axis)

	for text, want := range map[string]string{
		"path":                       "expected PATH=VALUES",
		"=1":                         "expected PATH=VALUES",
		"path=4..1":                  "runs backwards",
		"path=1..999999999999999999": "100,000 points",
	} {
		_, err := study.ParseAxis(text)
		assert.ErrorContains(t, err, want, text)
	}
}

// plan sweeps twelve jobs that arrive at once and take a second each, so n handlers finish after ⌈12/n⌉ seconds.
func plan(t *testing.T, axes []string, requirements ...string) study.Plan {
	t.Helper()
	file := scenariotest.File(t, `
servicebus: {latency: 0}
queues: {jobs: {}}
producers: {source: {to: jobs, count: 12}}
consumers: {worker: {from: jobs, work: 1s}}`)
	return scenariotest.Plan(t, file, axes, requirements...)
}

const handlers = "consumers.worker.concurrency"

func TestAGridHasEveryPair(t *testing.T) {
	var progress []int
	s, err := plan(t, []string{handlers + "=1,5", "consumers.worker.work=1s,2s", "replications=2"}).Run(t.Context(),
		study.Options{Progress: func(done, total int) { progress = append(progress, 100*done/total) }})
	require.NoError(t, err)
	var ends []float64
	for i := range s.Points {
		ends = append(ends, s.Points[i].Estimate(model.LastRunEnd).Value)
	}
	assert.Equal(t, []float64{12, 24, 3, 6}, ends)
	assert.Equal(t, []int{12, 25, 37, 50, 62, 75, 87, 100}, progress)
	assert.Nil(t, s.Best)
}

func TestTheAnswerOfASweep(t *testing.T) {
	for _, c := range []struct {
		require       string
		goal          *study.Goal
		best, closest string
	}{
		{"latencyMax <= 3s", nil, "8", ""},
		{"latencyMax <= 3s", &study.Goal{Path: handlers}, "4", ""},
		{"latencyMax > 3s", &study.Goal{Path: handlers, Maximize: true}, "3", ""},
		{"lost = 0", &study.Goal{Metric: model.WaitMean}, "8", ""},
		{"latencyMax < 3s", &study.Goal{Metric: model.Utilization, Maximize: true}, "6", ""},
		{"latencyMax > 20s", &study.Goal{Path: handlers}, "", "1"},
	} {
		p := plan(t, []string{handlers + "=8,1..7"}, c.require)
		p.Goal = c.goal
		s, err := p.Run(t.Context(), study.Options{})
		require.NoError(t, err)
		value := func(p *study.Point) string {
			if p == nil {
				return ""
			}
			return p.Values[0]
		}
		assert.Equal(t, []string{c.best, c.closest}, []string{value(s.Best), value(s.Closest)}, c.require)
	}
}

// answerTo sweeps one setting for its lowest value, and returns that or "".
func answerTo(t *testing.T, source, axis string, requirements ...string) string {
	t.Helper()
	p := scenariotest.Plan(t, scenariotest.File(t, source), []string{axis}, requirements...)
	p.Goal = &study.Goal{Path: p.Axes[0].Path}
	s, err := p.Run(t.Context(), study.Options{})
	require.NoError(t, err)
	if s.Best == nil {
		require.NotNil(t, s.Closest)
		return ""
	}
	return s.Best.Values[0]
}

func TestLowLatencyIsNotBoughtWithFailedOrWaitingMessages(t *testing.T) {
	read := func(name string) string {
		source, err := os.ReadFile("testdata/sweeps/" + name)
		require.NoError(t, err)
		return string(source)
	}
	assert.Equal(t, "8", answerTo(t, read("expiring.yaml"), handlers+"=1..10", "latencyP99 < 2s"))
	assert.Equal(t, "5", answerTo(t, read("starved-subscription.yaml"), "consumers.refunds.instances=1..6", "latencyP99 < 3s"))
}

func TestWhatRulesASettingOut(t *testing.T) {
	const (
		head = "servicebus: {latency: 0, tier: premium}\nqueues: {jobs: {}}\n"
		// n handlers begin n jobs before the rest expire.
		expiring = head + "producers: {source: {to: jobs, count: 2000, timeToLive: 500ms}}\nconsumers: {worker: {from: " +
			"jobs, work: 1s}}\n"
		// Ten jobs a second need five handlers, and one job in ten is bad at any setting.
		worker = "consumers: {worker: {from: jobs, work: 450ms, handle: [{when: bad = 1, then: dead-letter}]}}\n"
		bad    = "properties: {bad: {cycle: [0, 0, 0, 0, 0, 0, 0, 0, 0, 1]}}"
		steady = head + worker + "until: 100s\nproducers: {source: {to: jobs, every: 100ms, " + bad + "}}\n"
		burst  = head + worker + "until: 100s\nproducers: {source: {to: jobs, count: 1000, " + bad + "}}\n"
	)
	for _, c := range []struct {
		name, source, values string
		requirements         []string
		want                 string
	}{
		{"0.1 points more may fail", expiring, "1996..2000", nil, "1998"},
		{"the lowest need not be 0", expiring, "996..1000", nil, "998"},
		{"a requirement sets the bound", expiring, "1990..2000", []string{"expired <= 7"}, "1993"},
		{"it may be tighter", expiring, "1996..2000", []string{"expired = 0"}, "2000"},
		{"it bounds only its own", expiring, "1990..2000", []string{"lost <= 100"}, "1998"},
		{"the lowest may miss a requirement", expiring, "1000,2000", []string{"runs < 1500"}, ""},
		{"overload", steady, "1..6", nil, "5"},
		{"overload everywhere", steady, "1..4", nil, ""},
		{"falling behind is not failing less", burst, "1..6", []string{"pending = 0"}, "5"},
	} {
		assert.Equal(t, c.want, answerTo(t, c.source, handlers+"="+c.values, c.requirements...), c.name)
	}
}

func TestANullGoalIsAnError(t *testing.T) {
	for metric, want := range map[model.Metric]string{
		model.Cost:           "with servicebus.tier=basic: cost is null, as all the messages are sent at once",
		model.CostPerMillion: "with servicebus.tier=premium: costPerMillion is null, as Premium bills by time",
		model.RoundTripP99:   "roundTripP99 is null at every setting",
	} {
		p := plan(t, []string{"servicebus.tier=premium,basic"})
		p.Goal = &study.Goal{Metric: metric}
		_, err := p.Run(t.Context(), study.Options{})
		assert.ErrorContains(t, err, want)
	}
}

func TestABadSweepIsRefusedBeforeAnyRun(t *testing.T) {
	for want, axes := range map[string][]string{
		"0 is out of range": {handlers + "=1,2,0"},
		"is varied twice":   {handlers + "=1", strings.ToUpper(handlers) + "=2"},
		"100,000 points":    {handlers + "=1..1000", "seed=1..1000"},
	} {
		_, err := plan(t, axes).Run(t.Context(), study.Options{Progress: func(int, int) { t.Error("a point ran") }})
		assert.ErrorContains(t, err, want)
	}
}
