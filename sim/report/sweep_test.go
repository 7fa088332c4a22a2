package report_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios/scenariotest"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report"
	"example.com/queuelab/sim/study"
)

func sweep(t *testing.T, scenario string, goal *study.Goal, axes []string, requirements ...string) *report.Sweep {
	t.Helper()
	file := open(t, scenario)
	plan := scenariotest.Plan(t, file, axes, requirements...)
	plan.Goal = goal
	result, err := plan.Run(t.Context(), study.Options{})
	require.NoError(t, err)
	return &report.Sweep{Sweep: result, Origin: report.Origin{Name: file.Name, Source: file.Source}}
}

// With n handlers, these twelve jobs are over after ⌈12/n⌉ seconds.
const (
	twelveJobs = `
servicebus: {latency: 0}
queues: {jobs: {}}
producers: {source: {to: jobs, count: 12}}
consumers: {worker: {from: jobs, work: 1s}}`
	handlers = "consumers.worker.concurrency"
)

func assertFinding(t *testing.T, s *report.Sweep, sentences ...string) {
	t.Helper()
	assert.Contains(t, documentOf(t, s).Finding, strings.Join(sentences, " "))
}

func TestASweepNamesItsAnswer(t *testing.T) {
	const paced = twelveJobs + "\nuntil: 1m"
	axis, cheapest := []string{handlers + "=1..6"}, &study.Goal{Metric: model.Cost}
	assertFinding(t, sweep(t, twelveJobs, &study.Goal{Path: handlers}, axis, "latencyMax<=3s", "lost=0"),
		"The lowest setting that meets latencyMax <= 3s and lost = 0 is concurrency=4. There, latencyMax is 3 s and lost is 0.")
	assertFinding(t, sweep(t, twelveJobs, nil, axis, "latencyMax < 1s"),
		"No setting meets latencyMax < 1s. The closest is concurrency=6: latencyMax is 2 s.")
	assertFinding(t, sweep(t, twelveJobs, nil, axis), "The p99 latency was 12 s at concurrency=1, and 2 s at concurrency=6.")
	assertFinding(t, sweep(t, paced, cheapest, []string{"servicebus.tier=premium,basic,standard"}),
		"The cheapest setting is tier=basic.")
	assertFinding(t, sweep(t, twelveJobs, &study.Goal{Metric: model.CostPerMillion}, []string{"servicebus.tier=standard,basic"}),
		"The cheapest setting is tier=basic. There, costPerMillion is $0.15 (prices of")
	assertFinding(t, sweep(t, twelveJobs, nil, axis, "cost < $10"), "All the messages are sent at once, so there is no monthly cost")
	assertFinding(t, sweep(t, paced, cheapest, axis), "It is the first of 6 that tie.")
	assertFinding(t, &report.Sweep{Sweep: sweep(t, twelveJobs, nil, axis).Sweep, Metrics: []model.Metric{model.Lost}},
		"No messages were lost, whatever the setting.")
}

// Ten jobs a second take 450ms each, so they need five handlers.
const steadyJobs = `
servicebus: {latency: 0}
queues: {jobs: {}}
producers: {source: {to: jobs, every: 100ms, count: 1000}}
consumers: {worker: {from: jobs, work: 450ms}}`

func TestASweepSaysWhatItPassedOver(t *testing.T) {
	const sends = "producers.source.maxConcurrentSends"
	fewest := &study.Goal{Path: handlers}
	// Jobs that are not begun within 2.5s expire, so n handlers do 3n of the twelve.
	expiring := strings.Replace(twelveJobs, "count: 12", "count: 12, timeToLive: 2500ms", 1)
	assertFinding(t, sweep(t, expiring, fewest, []string{handlers + "=1..6"}),
		"The lowest acceptable setting is concurrency=4. There, expired is 0.",
		"3 settings are passed over for failing more messages: at concurrency=1, 9 messages expired (75% of those sent).",
		"No message fails at the answer.")
	assertFinding(t, sweep(t, expiring, fewest, []string{handlers + "=2,3"}),
		"The setting concurrency=2 is passed over for failing more messages: 6 messages expired (50% of those sent).",
		"At the answer, 3 messages expired (25% of those sent).")
	assertFinding(t, sweep(t, steadyJobs, fewest, []string{handlers + "=1..6"}),
		"4 settings are passed over for overload: at concurrency=1, the backlog of jobs grew")
	// A send takes 250ms, so ten a second need three at once.
	slowSends := strings.NewReplacer("latency: 0", "latency: 250ms", "work: 450ms", "work: 700ms, concurrency: 20").Replace(steadyJobs)
	assertFinding(t, sweep(t, slowSends, &study.Goal{Path: sends}, []string{sends + "=1..4"}),
		"is maxConcurrentSends=3. There, latencyP99 is 950 ms.",
		"2 settings are passed over for overload: at maxConcurrentSends=1, the backlog of unsent messages grew")
	assertFinding(t, sweep(t, steadyJobs, fewest, []string{handlers + "=1..3"}),
		"Every setting is overloaded. The closest is concurrency=3")
	assertFinding(t, sweep(t, steadyJobs, fewest, []string{handlers + "=1..3"}, "lost = 0"),
		"Every setting that meets lost = 0 is passed over. The closest is concurrency=3")
	assertFinding(t, sweep(t, twelveJobs+"\nuntil: 4500ms", fewest, []string{handlers + "=1,12"}, "latencyMax < 1m"),
		"It meets latencyMax < 1m only so far: messages were still waiting at the end.",
		"At the answer, 8 messages were left waiting.")

	s := sweep(t, expiring, fewest, []string{handlers + "=3,4"})
	rows := rowsOf(t, s)
	assert.Equal(t, []string{"failures", ""}, []string{rows[0]["objection"], rows[1]["objection"]})
	assert.Contains(t, written(t, s, report.JSON), `"objection": "failures"`)
	assert.Contains(t, written(t, s, report.Markdown), "| fails more |")
	assert.Contains(t, written(t, s, report.HTML), `<circle class="passed" cx="0`)
}

func TestASweepShowsFailuresThatNoSettingChanges(t *testing.T) {
	s := sweep(t, strings.Replace(twelveJobs, "work: 1s", "handle: [{then: dead-letter}]", 1), nil, []string{handlers + "=1,2"})
	assert.Contains(t, documentOf(t, s).Finding, "12 messages were dead-lettered, whatever the setting.")
}

func TestALongSettingKeepsItsNameWholeInText(t *testing.T) {
	axes := []string{handlers + "=1,12", "queues.jobs.defaultMessageTimeToLive=1500ms,1h"}
	s := sweep(t, twelveJobs, &study.Goal{Metric: model.CostPerMillion}, axes, "latencyP99 < 5s")
	assert.Regexp(t, `(?m)^concurrency +defaultMessageTimeToLive .* Result$`, written(t, s, report.Text))
}

func TestEachPointHasTheIntervalsOfItsOwnReplications(t *testing.T) {
	s := sweep(t, twelveJobs, nil, []string{"replications=1,3"})
	rows := rowsOf(t, s)
	assert.Equal(t, []string{"", "12"}, []string{rows[0]["latencyMaxHigh"], rows[1]["latencyMaxHigh"]})
	assert.Contains(t, written(t, s, report.Text), "Means of up to 3 runs")
}

func TestAHeatMapTellsNoneFromSome(t *testing.T) {
	// A job that waits out its time to live expires: eleven do with one handler, ten with two, and none in a minute.
	grid := sweep(t, twelveJobs, nil, []string{handlers + "=1,2", "producers.source.timeToLive=500ms,1m"}, "expired = 0")
	page := written(t, grid, report.HTML)
	assert.Regexp(t, `class="square h0"[^>]*><title>1m, 2: 0<`, page)
	assert.Regexp(t, `class="square h[1-4]"[^>]*><title>500ms, 2: 10<`, page)
	assert.Regexp(t, `class="square h5"[^>]*><title>500ms, 1: 11<`, page)
}
