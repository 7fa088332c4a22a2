package story_test

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/scenariotest"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/story"
)

func write(t *testing.T, width int, chapters ...story.Chapter) string {
	t.Helper()
	var b strings.Builder
	require.NoError(t, story.Write(&b, chapters, story.Style{Width: width}))
	return b.String()
}

func tell(t *testing.T, scenario, id string) string {
	t.Helper()
	chapter, err := story.Tell(t.Context(), scenariotest.Variants(t, scenario), 1, id)
	require.NoError(t, err)
	return write(t, 0, chapter)
}

// requireInOrder ignores how the text is laid out.
func requireInOrder(t *testing.T, text string, phrases ...string) {
	t.Helper()
	rest := strings.Join(strings.Fields(text), " ")
	for _, phrase := range phrases {
		var found bool
		_, rest, found = strings.Cut(rest, phrase)
		if !found {
			t.Fatalf("%q is missing, or out of place, in:\n%s", phrase, text)
		}
	}
}

// The ledger counts fates by its own means, so it is a check on what Pick finds.
func TestEveryBuiltInScenarioShowsTheFatesThatItCounts(t *testing.T) {
	counted := map[model.Metric]story.Fate{
		model.Lost: story.Lost, model.Expired: story.Expired, model.DeadLettered: story.DeadLettered, model.Unmatched: story.Unmatched,
		model.DuplicateRuns: story.RunTwice, model.OutOfOrder: story.OutOfOrder, model.DuplicatesDropped: story.Deduplicated,
		model.MisroutedReplies: story.Misrouted,
	}
	for _, entry := range scenarios.Catalogue() {
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			file, err := scenarios.Open(entry.Name)
			require.NoError(t, err)
			variants := scenariotest.Resolve(t, file)
			if entry.Name == "large-backlog" { // The whole of it takes seconds, and is left to .ci/checks/watch.sh.
				for _, variant := range variants {
					variant.Until = 10 * time.Minute
				}
			}
			chapters, err := story.Pick(t.Context(), variants, variants[0].Seed)
			require.NoError(t, err)
			require.NotEmpty(t, chapters)

			told := map[story.Fate]bool{}
			for _, chapter := range chapters {
				for _, s := range chapter.Stories {
					assert.NotEmpty(t, s.Ending)
					assert.Equal(t, len(s.Parts) > 0, len(s.Links) > 0, "a story ends with a link")
					for _, fate := range s.Fates {
						told[fate] = true
					}
				}
			}
			happened := map[story.Fate]bool{}
			for _, variant := range variants {
				result, err := sim.Run(t.Context(), variant, variant.Seed)
				require.NoError(t, err)
				for metric, fate := range counted {
					happened[fate] = happened[fate] || result.Metrics.Get(metric).Value > 0
				}
			}
			if !slices.ContainsFunc(variants, asksForOrder) {
				happened[story.OutOfOrder] = false
			}
			for fate, want := range happened {
				assert.Equal(t, want, told[fate], fate.String())
			}
			for row := range strings.Lines(write(t, 80, chapters...)) {
				assert.NotContains(t, row, "%!")
				assert.True(t, text.Width(strings.TrimSpace(row)) <= 80 || strings.HasPrefix(row, "https://"), row)
			}
		})
	}
}

func asksForOrder(s *model.Scenario) bool {
	return slices.ContainsFunc(s.Expect, func(e model.Expectation) bool { return e.Metric == model.OutOfOrder }) ||
		slices.ContainsFunc(s.Producers, func(p model.Producer) bool { return p.Message.System[filter.SessionID].Kind != model.Absent })
}

const twoWays = instant + `
queues: {q: {}}
producers: {shop: {to: q, count: 10}}
consumers: {w: {from: q, work: 2s}}
faults: [{crash: w, at: 5s}]
variants:
  safe:
  same: {set: {queues.q.maxDeliveryCount: 10}}
  fast: {set: {consumers.w.mode: receive-and-delete}}
`

func TestVariantsThatGoAlikeShareAStory(t *testing.T) {
	chapter, err := story.Tell(t.Context(), scenariotest.Variants(t, twoWays), 1, "shop-3")
	require.NoError(t, err)
	require.Len(t, chapter.Stories, 2)
	assert.Equal(t, []string{"safe", "same"}, chapter.Stories[0].Variants)
	assert.Equal(t, "shop-3: lost in fast; delivered again in safe and same", chapter.Heading)
}

func TestAnUnknownIDGetsThoseThatExist(t *testing.T) {
	for _, id := range []string{"3", "SHOP-3", " shop-3"} {
		_, err := story.Tell(t.Context(), scenariotest.Variants(t, twoWays), 1, id)
		var unknown *story.UnknownMessageError
		require.ErrorAs(t, err, &unknown)
		assert.Equal(t, "shop-3", unknown.Similar)
		assert.Equal(t, []string{"shop sends 10 messages: shop-1, shop-2, shop-3, shop-4, shop-5 … shop-10"}, unknown.Senders)
	}
}

func TestOneOfManyMessagesWithAnIDCanBeAskedFor(t *testing.T) {
	const scenario = instant + "queues: {q: {}}\nproducers: {p: {to: q, every: 1s, count: 9, messageId: x}}\nconsumers: {w: {from: q}}"
	requireInOrder(t, tell(t, scenario, "x"), "Message 3 with this id", "9 messages share this id")
	seventh := tell(t, scenario, "x#7")
	requireInOrder(t, seventh, "6s x is sent")
	assert.Equal(t, 1, strings.Count(seventh, "is sent to"))
}

func TestUsersTextCannotDriveTheTerminal(t *testing.T) {
	const scenario = `{queues: {q: {}}, producers: {p: {to: q, count: 1, messageId: "สั่ง\e[2J%s", sessionId: "\a"}}}`
	text := tell(t, scenario, "สั่ง\x1b[2J%s")
	assert.Contains(t, text, "สั่ง")
	assert.False(t, strings.ContainsAny(text, "\x1b\a"))
	assert.NotContains(t, text, "%!")
}

func TestEndlessRedeliveryMakesAShortStory(t *testing.T) {
	text := tell(t, instant+`
queues: {q: {maxDeliveryCount: 20000}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q, work: 1s, handle: [{then: fail}]}}`, "p-1")
	requireInOrder(t, text, "The next 19,998 deliveries go the same way", "delivery 20,000 of 20,000")
	assert.Less(t, strings.Count(text, "\n"), 20)
}

func TestAFollowerKeepsNothingOfOtherMessages(t *testing.T) {
	variant := scenariotest.Variants(t, `
queues: {q: {}}
producers: {p: {to: q, every: 10ms, count: 100000}}
consumers: {w: {from: q, concurrency: 8}}`)[0]
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	follower, before := story.Follow("p-50000"), heap()
	stream, err := sim.SourceOf(variant, 1).Open(follower.Observe)
	require.NoError(t, err)
	require.NoError(t, stream.RunUntil(t.Context(), model.Never))
	follower.End(stream.Now()) // the last use of the stream, so that its memory is not counted
	assert.Less(t, heap()-before, int64(400_000), "4 bytes a message")
	_, err = story.ChapterOf(follower)
	assert.NoError(t, err)
}

func TestALoneMessageIsNotTheSlowest(t *testing.T) {
	for count, slowest := range map[string]bool{"1": false, "2": true} {
		chapters, err := story.Pick(t.Context(), scenariotest.Variants(t, `
queues: {q: {}}
producers: {p: {to: q, count: `+count+`}}
consumers: {c: {from: q, work: 1s}}
`), 1)
		require.NoError(t, err)
		require.Len(t, chapters, 1)
		assert.Equal(t, slowest, strings.Contains(chapters[0].Heading, "slowest"), chapters[0].Heading)
	}
}

func TestTellingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := story.Pick(ctx, scenariotest.Variants(t, twoWays), 1)
	assert.ErrorIs(t, err, context.Canceled)
}
