package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/report"
	"example.com/queuelab/sim/study"
)

// Of twelve jobs, the four that are bad are dead-lettered after three runs each, or lost after one.
const badJobs = `
title: Bad jobs
about: Every third job is bad.
queues: {jobs: {maxDeliveryCount: 3}}
producers: {source: {to: jobs, every: 1s, count: 12, properties: {bad: {cycle: [0, 0, 1]}}}}
consumers: {worker: {from: jobs, handle: {when: bad = 1, then: fail}}}
variants:
  fast: {about: deletes first., set: {consumers.worker.mode: receive-and-delete}, expect: {lost: 4}}
  safe: {about: locks first., expect: {lost: 0}}
  brief: {about: tries once., set: {queues.jobs.maxDeliveryCount: 1}, expect: {runs: 12}}
focus:
  problem: fast
  fix: safe
  figures: {lost: Jobs lost}
  finding: |
    {fast} lost {fast.lost} jobs, and {safe} tried each {safe.entities.jobs.maxDeliveryCount} times.

    {brief} ran {brief.runs}.
  why: A lock keeps the job.
  try: Try a longer lock.
`

func only(r *report.Run, names ...string) *report.Run {
	r.Variants = slices.DeleteFunc(r.Variants, func(v *study.Variant) bool { return !slices.Contains(names, v.Scenario.Variant) })
	return r
}

func TestTheSituationComesFirstAndTheReasonLast(t *testing.T) {
	for _, page := range pagesOf(t, run(t, badJobs)) {
		rest := strings.NewReplacer("“", "", "”", "").Replace(words(page))
		for _, part := range []string{
			"Bad jobs", "Every third job is bad.", "fast deletes first.", "safe locks first.", "lost 4 jobs", "tried each 3 times.",
			"Jobs lost", "fast (problem) 4", "safe (fix) 0", "A lock keeps the job.", "Try a longer lock.",
		} {
			var found bool
			_, rest, found = strings.Cut(rest, part)
			require.True(t, found, "%q is missing or out of order", part)
		}
	}
}

func TestOwnWordingGivesWayWhenItMightNotHold(t *testing.T) {
	const own = "“fast” lost 4 jobs, and “safe” tried each 3 times."
	const general = "4 messages were lost with “fast”, and none with “safe” or “brief”. " +
		"4 messages were dead-lettered with “safe” and “brief”, and none with “fast”."
	seed := scenarios.Override{Path: "seed", Value: "9"}
	edited := func(old, replacement string) *report.Run {
		return run(t, strings.Replace(badJobs, old, replacement, 1))
	}
	for name, c := range map[string]struct {
		run  *report.Run
		want string
	}{
		"as written":            {run(t, badJobs), own + " “brief” ran 12."},
		"other draws":           {run(t, badJobs, replications(3), seed), own + " “brief” ran 12."},
		"its first variants":    {only(run(t, badJobs), "fast", "safe"), own},
		"one variant":           {only(run(t, badJobs), "safe"), "No messages were lost. 4 messages were dead-lettered."},
		"an override":           {run(t, badJobs, scenarios.Override{Path: "consumers.worker.work", Value: "1ms"}), general},
		"a missed expectation":  {edited("runs: 12", "runs: 13"), general},
		"no expectation":        {edited(", expect: {lost: 0}", ""), general},
		"a figure with no data": {edited("{fast.lost}", "{fast.roundTripMean}"), general},
	} {
		assert.Equal(t, c.want, documentOf(t, c.run).Finding, name)
	}
}

func TestAChangedScenarioShowsItsOtherHarmAndNamesNoFix(t *testing.T) {
	r := run(t, badJobs, scenarios.Override{Path: "consumers.worker.work", Value: "1ms"})
	r.Changes = []string{"consumers.worker.work=1ms"}
	page := words(written(t, r, report.Text))
	assert.Contains(t, page, "Changed for this run: consumers.worker.work=1ms.")
	assert.Contains(t, page, "Lost Dead-lettered")
	assert.NotContains(t, page, "Jobs lost")
	assert.Contains(t, page, "fast 4 0 safe 0 4 brief 0 4")
}

func TestWhatNeverHappenedIsNotCountedInTimes(t *testing.T) {
	const idle = "{queues: {q: {}}, producers: {p: {to: q, count: 1}}, until: 1s,\nfocus: {figures: %s}}"
	for metric, want := range map[string]string{
		"runs":          "No handlers ran.",
		"reruns":        "No messages were processed again.",
		"duplicateRuns": "No finished messages were processed again.",
	} {
		assert.Contains(t, documentOf(t, run(t, fmt.Sprintf(idle, metric))).Finding, want)
	}
}

func TestBuiltInsLeaveTheirPointOnTheScreen(t *testing.T) {
	const rows = 24 - 1 // The prompt takes one.
	for _, entry := range scenarios.Catalogue() {
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			r := run(t, entry.Name)
			r.Closing = "The lesson."
			focus, finding := r.Variants[0].Scenario.Focus, documentOf(t, r).Finding
			require.NotEmpty(t, focus.Finding)
			assert.True(t, strings.HasPrefix(finding, focus.Finding[0][0].Text), finding)

			// The finding gives the first figure of the problem or of the fix, as the table does.
			figure, named := focus.Figures[0], false
			for _, part := range focus.Finding[0] {
				isOfPair := part.Variant == focus.Problem || part.Variant == focus.Fix
				if isOfPair && part.Figure != nil && part.Figure.Metric == figure.Metric && part.Figure.Entity == figure.Entity {
					v := r.Variants[slices.Index(open(t, entry.Name).Variants, part.Variant)]
					named = assert.Contains(t, finding, figure.Metric.Format(v.Estimate(figure.Entity, figure.Metric).Figure))
				}
			}
			assert.True(t, named, "the finding does not give %s", figure.Label())

			lines := strings.Split(strings.TrimSuffix(written(t, r, report.Text), "\n"), "\n")
			assert.Contains(t, words(strings.Join(lines[max(len(lines)-rows, 0):], "\n")), finding)
			for _, line := range lines {
				assert.LessOrEqual(t, text.Width(line), 80, line)
				assert.Zero(t, strings.Count(line, "`")%2, "flags that are broken over two lines cannot be copied: %s", line)
			}
		})
	}
}

func TestARolledBackSendIsExplainedWhereverItShows(t *testing.T) {
	const note = "A send that a transaction rolls back counts as failed."
	assert.NotContains(t, written(t, run(t, "transactions"), report.Text), "failed")
	for _, page := range pagesOf(t, only(run(t, "transactions"), "transaction")) {
		assert.Contains(t, words(page), note)
	}
	beforeWhy, _, _ := strings.Cut(written(t, run(t, "transactions"), report.Markdown), "## Why")
	assert.NotContains(t, beforeWhy, "sends failed")
}

func TestATimeAxisKeepsItsLabelsWhole(t *testing.T) {
	page := written(t, run(t, badJobs+"until: 100s"), report.HTML)
	assert.Contains(t, page, ">1 min 30 s</text>")
}
