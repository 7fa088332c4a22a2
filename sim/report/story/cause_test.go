package story_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios/scenariotest"
	"example.com/queuelab/sim/report/story"
)

func TestOrderIsAHarmOnlyWhereSomebodyAsksForIt(t *testing.T) {
	const overtaken = instant + `
queues: {q: {}}
consumers: {w: {from: q, concurrency: 2, work: 1s, handle: [{when: sys.MessageId = 'p-1', work: 5s}]}}
`
	assert.NotRegexp(t, "order|sent later", tell(t, overtaken+"producers: {p: {to: q, count: 2}}", "p-1"))
	for _, asked := range []string{
		"producers: {p: {to: q, count: 2, sessionId: a}}", "producers: {p: {to: q, count: 2}}\nexpect: {outOfOrder: 0}",
	} {
		requireInOrder(t, tell(t, overtaken+asked, "p-1"), "p-1: out of order", "p-2, sent later, was done at 1s")
	}
}

func endingOf(t *testing.T, scenario string) string {
	t.Helper()
	chapter, err := story.Tell(t.Context(), scenariotest.Variants(t, instant+scenario), 1, "p-1")
	require.NoError(t, err)
	return chapter.Stories[0].Ending
}

func TestAFailureInBetweenIsNotTheCause(t *testing.T) {
	for name, c := range map[string]struct{ scenario, cause string }{
		"the send is repeated, and each copy fails at first": {`
queues: {q: {}}
producers: {p: {to: q, count: 1, clientRetryOptions: {maxRetries: 1}}}
consumers: {w: {from: q, work: 1s, handle: [{during: [0s, 500ms], then: fail}, {during: [1m, 62s], then: fail}]}}
faults: [{loseReplies: p, chance: 100%}]`, "The retry stored a second copy"},
		"the lock expires, and the next delivery fails": {`
queues: {q: {lockDuration: 10s}}
producers: {p: {to: q, count: 1}}
consumers:
  w:
    from: q
    work: 1s
    maxAutoLockRenewalDuration: 0
    handle: [{during: [0s, 1s], work: 15s}, {during: [15s, 15500ms], then: fail}]`, "Run twice. The work took longer than the lock"},
		"one subscription's lock expires, and another's handler fails later": {`
topics: {t: {subscriptions: {a: {lockDuration: 10s}, b: {}}}}
producers: {p: {to: t, count: 1}}
consumers:
  slow: {from: t/a, work: 1s, maxAutoLockRenewalDuration: 0, handle: [{during: [0s, 1s], work: 15s}]}
  failing: {from: t/b, work: 1s, handle: [{during: [0s, 1s], work: 12s, then: fail}]}`, "Run twice. The work took longer than the lock"},
	} {
		ending := endingOf(t, c.scenario)
		assert.Contains(t, ending, c.cause, name)
		assert.NotContains(t, ending, "throws", name)
	}
}

func TestAMessageThatACrashLeavesHiddenIsPicked(t *testing.T) {
	chapters, err := story.Pick(t.Context(), scenariotest.Variants(t, instant+`
until: 10m
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 3}}
consumers: {w: {from: jobs, work: 2s, batchSize: 1, visibilityTimeout: 1h}}
faults: [{crash: w, at: 3s, down: 1s}]`), 1)
	require.NoError(t, err)
	requireInOrder(t, write(t, 0, chapters...), "p-2: stuck", "crashed before deleting it", "visibilityTimeout is 1h")
}

func TestOnlyWhatMissesAnExpectationIsTold(t *testing.T) {
	const scenario = instant + `
queues: {q: {}}
producers:
  p: {to: q, count: 5}
  big: {to: q, count: 1, size: 1MB}
consumers: {w: {from: q, work: 1s, handle: [{when: sys.MessageId = 'p-2', then: dead-letter}]}}
expect: `
	for expect, want := range map[string][]string{
		"{deadLettered: 0, sendFailed: 1}": {"p-2: dead-lettered"},
		"{deadLettered: 1, sendFailed: 0}": {"big-1: send failed"},
		"{completed: 6}":                   {"big-1: send failed", "p-2: dead-lettered"},
		"{latencyMax: < 2s}":               {"p-5: the slowest"},
		"{operations: 0}":                  nil,
		"{completed: 4}":                   nil,
	} {
		chapters, err := story.PickMissed(t.Context(), scenariotest.Variants(t, scenario+expect)[0], 1)
		require.NoError(t, err)
		var headings []string
		for _, chapter := range chapters {
			headings = append(headings, chapter.Heading)
			assert.Empty(t, chapter.Stories[0].Cures)
		}
		assert.Equal(t, want, headings, expect)
	}
}
