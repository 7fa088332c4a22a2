package watch

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/scenariotest"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// readFrame is short enough to meet every step.
const readFrame = 300 * time.Millisecond

func builtIn(t *testing.T, name string, overrides ...model.Override) (variants []*model.Scenario) {
	t.Helper()
	file, err := scenarios.Open(name)
	require.NoError(t, err)
	for _, variant := range file.Variants {
		scenario, err := file.Resolve(variant, overrides...)
		require.NoError(t, err)
		variants = append(variants, scenario)
	}
	return variants
}

// playUntil lets the wall clock run in frames of some length, and returns how long it took to meet a condition.
func (v viewer) playUntil(t *testing.T, frame time.Duration, isMet func() bool) (played time.Duration) {
	t.Helper()
	for v.tick(0, never); !isMet(); played += frame {
		require.True(t, v.playing(), "the run ended first:\n%s", v.whole())
		v.tick(frame, never)
	}
	return played
}

func (v viewer) shows(words string) func() bool {
	return func() bool { return strings.Contains(v.whole(), words) }
}

func (v viewer) variants() []string { return []string{v.panes[0].Variant, v.panes[1].Variant} }

// prose joins a side's rows, so that a sentence can be found wherever it wraps.
func prose(side string) string { return strings.Join(strings.Fields(side), " ") }

// valueOn reads a figure from the screen.
func valueOn(t *testing.T, side, label string) string {
	t.Helper()
	for row := range strings.Lines(side) {
		if value, found := strings.CutPrefix(strings.TrimSpace(row), label+" "); found && len(strings.Fields(value)) == 1 {
			return strings.TrimSpace(value)
		}
	}
	require.FailNow(t, "a figure is not in view", "%s:\n%s", label, side)
	return ""
}

func TestEveryBuiltInScenarioShowsItsPointSoon(t *testing.T) {
	for _, entry := range scenarios.Catalogue() {
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			variants := builtIn(t, entry.Name)
			if entry.Name == "large-backlog" { // 5 GB is full in 14 minutes. All 80 are left to .ci/checks/watch.sh.
				variants = builtIn(t, entry.Name, model.Override{Path: "until", Value: "15m"})
				variants[0] = builtIn(t, entry.Name, model.Override{Path: "until", Value: "15m"},
					model.Override{Path: "queues.pictures", Value: "{maxSizeInMegabytes: 5120}"})[0]
			}
			v, focus := viewChosen(t, variants, Options{}), variants[0].Focus
			assert.Equal(t, []string{focus.Problem, focus.Fix}, v.variants())
			assert.Contains(t, v.left(), "Problem: "+focus.Problem)
			assert.Contains(t, v.right(), "Fix: "+focus.Fix)
			top, _, _ := strings.Cut(v.whole(), "Problem: ")
			assert.Contains(t, prose(top), prose(firstParagraph(variants[0].About)), "the situation comes before any figure")
			assert.NotContains(t, v.whole(), "↓ more", "the whole diagram is in view")

			label, firstStep, differs := focus.Figures[0].Label(), model.Never, model.Never
			var atQuietEnd []string
			v.tick(0, never)
			for played := time.Duration(0); v.playing(); {
				whole := v.whole()
				sides := []string{v.read(0, 39), v.read(40, 80)}
				values := []string{valueOn(t, sides[0], label), valueOn(t, sides[1], label)}
				if values[0] != values[1] {
					differs = min(differs, played)
				}
				if strings.Contains(whole, " Slow ") {
					firstStep = min(firstStep, played)
					assertNewStepsAreWhole(t, v, sides)
				}
				if atQuietEnd == nil && strings.Contains(whole, "do not change again") {
					atQuietEnd = values
				}
				require.Less(t, played, time.Minute)
				frame := repeatTime
				if differs < played && !v.isFollowing() {
					frame = quietEndTime
				}
				v.tick(frame, never)
				played += frame
			}
			t.Logf("slow from %v; the figure differs from %v", firstStep, differs)
			assert.LessOrEqual(t, firstStep, 7*time.Second)
			assert.LessOrEqual(t, differs, 17*time.Second, "as many as ten deliveries may have to be read first")
			last := []string{valueOn(t, v.left(), label), valueOn(t, v.right(), label)}
			assert.NotEqual(t, last[0], last[1])
			assert.Regexp(t, `End +`+regexp.QuoteMeta(label+": "+last[0])+` .*, `+regexp.QuoteMeta(last[1]), v.whole())
			if atQuietEnd != nil {
				assert.Equal(t, last, atQuietEnd)
			}
		})
	}
}

func assertNewStepsAreWhole(t *testing.T, v viewer, sides []string) {
	t.Helper()
	for i, side := range sides {
		steps, fresh := v.stepsOf(v.shown[i])
		for _, s := range steps[len(steps)-fresh:] {
			require.Contains(t, prose(side), "▶ "+s.text)
		}
	}
}

func TestEachDeliveryOfAPoisonMessageCanBeRead(t *testing.T) {
	v := viewChosen(t, builtIn(t, "dead-letter"), Options{})
	var want []string
	for n := 1; n <= 10; n++ { // the default maxDeliveryCount
		want = append(want, fmt.Sprintf("delivery %d of 10", n))
	}
	want = append(want, "is dead-lettered: MaxDeliveryCountExceeded")
	isNew := func(words string) func() bool {
		pattern := regexp.MustCompile(`▶ [^▶·]*old-till-1[^▶·]*` + words)
		return func() bool { return pattern.MatchString(prose(v.right())) }
	}
	for _, words := range want {
		v.playUntil(t, 2*frameTime, isNew(words))
		assert.Contains(t, v.whole(), "Slow  Following old-till-1")
		shown := v.playUntil(t, 2*frameTime, func() bool { return !isNew(words)() })
		assert.GreaterOrEqual(t, shown, 800*time.Millisecond, words)
	}

	v.playUntil(t, time.Second, v.shows(" Steady "))
	v.playUntil(t, time.Second, func() bool {
		require.NotContains(t, v.whole(), " Slow ", "the other four pass at a steady speed")
		return v.isOver()
	})
}

func TestQuietDaysPassInSecondsAndTheScreenSaysSo(t *testing.T) {
	v := viewChosen(t, builtIn(t, "time-to-live"), Options{})
	played := v.playUntil(t, readFrame, v.shows(" Fast "))
	played += v.playUntil(t, readFrame, v.shows("meter-1 has expired"))
	assert.LessOrEqual(t, played, 10*time.Second)
	assert.Greater(t, v.clock, 7*24*time.Hour)
}

func TestSessionsAreSeenToKeepTheOrder(t *testing.T) {
	v := viewChosen(t, scenariotest.Variants(t, `
queues: {q: {}}
producers: {p: {to: q, every: 1s, count: 2, sessionId: a}}
consumers: {w: {from: q, concurrency: 2, work: 1s, handle: [{when: "sys.MessageId = 'p-1'", work: 5s}]}}
variants: {sessions: {set: {queues.q.requiresSession: true}}, plain: }`), Options{})
	v.playUntil(t, time.Second, func() bool { return strings.Contains(prose(v.left()), "p-1 is processed after p-2") })
	v.playUntil(t, time.Second, func() bool { return strings.Contains(prose(v.right()), "receives p-2 only after p-1 is completed") })
}

func TestATransactionsCrashComesBeforeItsRollbackAndParcelsStandBesideOrders(t *testing.T) {
	v := viewChosen(t, builtIn(t, "transactions"), Options{})
	v.playUntil(t, readFrame, v.shows("is rolled back"))
	assert.Regexp(t, "crashes while it has order-10.*The send of order-10 is rolled back", prose(v.right()))
	v.playUntil(t, time.Second, v.isOver)
	for side, parcels := range map[string]string{v.left(): "110", v.right(): "100"} { // Every tenth of 100 orders crashes.
		assert.Equal(t, parcels, valueOn(t, side, "Parcels shipped"))
		assert.Equal(t, "100", valueOn(t, side, "Orders completed"))
	}
}

func TestWithNoFocusThePairAndTheFigureComeFromTheRuns(t *testing.T) {
	v := viewChosen(t, scenariotest.Variants(t, crashAtFive), Options{})
	assert.Equal(t, []string{"receive-and-delete", "peek-lock"}, v.variants(), "only the first loses a message")
	assert.Contains(t, v.whole(), "shop sends 10 messages to orders. worker receives from orders.")
	assert.NotContains(t, v.whole(), "Problem", "only an author can say so")
	played := v.playUntil(t, readFrame, v.shows("▶ shop-3 is lost"))
	assert.LessOrEqual(t, played, 12*time.Second)
	assert.Equal(t, "1", valueOn(t, v.left(), model.Lost.Label()))
	assert.Equal(t, "0", valueOn(t, v.right(), model.Lost.Label()))
	v.playUntil(t, readFrame, v.shows("▶ The lock on shop-3 expires"))
}

func TestTheChoiceOfPairAndFigure(t *testing.T) {
	const base = `
queues: {q: {}}
producers: {p: {to: q, every: 1s, count: 10}}
consumers: {w: {from: q, work: 100ms}}
`
	const three = base + `
variants:
  quick:
  slow: {set: {consumers.w.work: 3s}}
  rejects: {set: {consumers.w.handle: [{then: dead-letter}]}}
`
	for name, c := range map[string]struct {
		scenario string
		pair     []string
		figure   model.Metric
	}{
		"harm before time": {three, []string{"rejects", "quick"}, model.DeadLettered},
		"an expectation":   {three + "expect: {waitMean: '< 1s'}", []string{"slow", "quick"}, model.WaitMean},
		"only a problem":   {three + "focus: {problem: slow, figures: [waitMean]}", []string{"slow", "quick"}, model.WaitMean},
		"only a fix":       {three + "focus: {fix: slow}", []string{"rejects", "slow"}, model.DeadLettered},
		"nothing differs":  {base + "variants: {a: , b: , c: }", []string{"a", "b"}, model.Completed},
	} {
		t.Run(name, func(t *testing.T) {
			v := viewChosen(t, scenariotest.Variants(t, c.scenario), Options{})
			assert.Equal(t, c.pair, v.variants())
			assert.Equal(t, c.figure, v.figures[0].Metric)
			assert.Less(t, v.playUntil(t, time.Second, v.isOver), time.Minute)
		})
	}
}

func TestAnotherPairKeepsTheLessonsFigureAndAddsOneThatDiffers(t *testing.T) {
	variants := builtIn(t, "dead-letter")
	v := view(t, variants[:2], Options{}) // Both dead-letter the five, after ten deliveries or after one.
	assert.Equal(t, []string{variants[0].Variant, variants[1].Variant}, v.variants())
	assert.NotContains(t, v.whole(), "Fix:")
	v.typeKeys("e")
	lesson := variants[0].Focus.Figures[0].Label()
	assert.Equal(t, valueOn(t, v.left(), lesson), valueOn(t, v.right(), lesson))
	assert.NotEqual(t, valueOn(t, v.left(), v.figures[0].Label()), valueOn(t, v.right(), v.figures[0].Label()))
}

func TestARareEventGivesWayToABurst(t *testing.T) {
	v := view(t, scenariotest.Variants(t, `
queues: {q: {}}
producers:
  early: {to: q, count: 1, size: 1MB}
  burst: {to: q, start: 5m, every: 10ms, count: 100, size: 1MB}`), Options{})
	v.playUntil(t, time.Second, v.shows("Slow  Following burst-"))
}

func TestTheLearnersChoicesWin(t *testing.T) {
	variants := scenariotest.Variants(t, crashAtFive)
	movesIn := func(v viewer, wall time.Duration) time.Duration {
		from := v.clock
		v.tick(wall, never)
		return v.clock - from
	}
	t.Run("speed", func(t *testing.T) {
		v := view(t, variants, Options{Speed: 2})
		for range 10 {
			assert.Equal(t, 2*time.Second, movesIn(v, time.Second))
		}
	})
	t.Run("at", func(t *testing.T) {
		v := view(t, variants, Options{At: 3 * time.Second})
		assert.Equal(t, 3*time.Second, v.clock)
		first := movesIn(v, time.Second)
		for range 10 {
			assert.Equal(t, first, movesIn(v, time.Second))
		}
	})
	t.Run("paused", func(t *testing.T) {
		v := view(t, variants, Options{Paused: true})
		assert.Zero(t, movesIn(v, time.Minute))
		v.typeKeys(" ")
		v.playUntil(t, time.Second, v.shows(" Slow "))
		v.typeKeys(" ")
		assert.Zero(t, movesIn(v, time.Minute))
		assert.Contains(t, v.whole(), "▶ shop sends shop-3", "the step can be read at leisure")
	})
	t.Run("message", func(t *testing.T) {
		v := view(t, variants, Options{Message: "shop-7"})
		v.playUntil(t, time.Second, v.shows("▶ worker 1 completes shop-7"))
		v = view(t, variants, Options{Message: "shop-77"})
		v.playUntil(t, time.Second, v.shows("Following shop-3"))
		assert.Contains(t, v.whole(), "No message shop-77")
		v = viewChosen(t, builtIn(t, "request-reply"), Options{Message: "pricing-3"})
		v.playUntil(t, time.Second, v.shows("pricing 1 sends pricing-3"))
	})
	t.Run("keys for speed", func(t *testing.T) {
		v := view(t, variants, Options{})
		v.playUntil(t, readFrame, v.shows(" Slow "))
		v.typeKeys("+")
		assert.Contains(t, v.whole(), "Your speed")
		assert.Greater(t, v.speed, v.usualSpeed())
		assert.Equal(t, v.runTime(100*time.Millisecond), movesIn(v, 100*time.Millisecond))
		v.typeKeys("a")
		v.playUntil(t, readFrame, v.shows("▶ shop-3 is lost"))
		v.playUntil(t, readFrame, v.shows(" Fast "))
		v.typeKeys("-")
		assert.Less(t, v.speed, v.usualSpeed())
	})
	t.Run("a crash", func(t *testing.T) {
		v := view(t, variants, Options{})
		v.playUntil(t, readFrame, func() bool { return v.clock > 0 })
		v.typeKeys("ca")
		assert.Contains(t, v.whole(), "Your crash has changed the run")
		v.playUntil(t, time.Second, func() bool {
			require.NotContains(t, v.whole(), "Following", "its steps are those of the run without the crash")
			return v.isOver()
		})
		v.typeKeys("r")
		v.playUntil(t, time.Second, v.shows("Following shop-3"))
	})
}

func TestThePacingGoesOnAfterAJumpOrAnotherVariant(t *testing.T) {
	v := view(t, scenariotest.Variants(t, crashAtFive), Options{})
	v.playUntil(t, readFrame, v.shows("▶ shop-3 is lost"))
	v.typeKeys("[ ")
	v.typeKeys(" ")
	assert.Less(t, v.clock, 5*time.Second)
	v.playUntil(t, readFrame, v.shows("▶ shop-3 is lost"))
	v.typeKeys("V")
	v.playUntil(t, readFrame, func() bool { return strings.Contains(prose(v.left()), "▶ The visibility timeout of shop-3 expires") })
}

func TestAnEventTooFarAheadToPlanForStillStopsTheClock(t *testing.T) {
	v := view(t, scenariotest.Variants(t, fmt.Sprintf(`
queues: {jobs: {service: storage}}
producers:
  many: {to: jobs, every: 1ms, count: %d}
  late: {to: jobs, start: 90s, count: 1, size: 1MB}
  last: {to: jobs, start: 100s, count: 1}`, maxTourEvents/4+1000)), Options{})
	v.playUntil(t, time.Second, v.shows("Fast  Going ahead until"))
	assert.LessOrEqual(t, v.playUntil(t, time.Second, v.shows("▶ The send of late-1 is rejected")), 10*time.Second)
	assert.Less(t, v.clock, 91*time.Second)
	v.playUntil(t, time.Second, v.isOver)
}

func TestALongSituationIsCutAtASentenceAndCanBeReadWhole(t *testing.T) {
	about := "about: |\n  # Heading\n\n  The **first** `sentence`. " + strings.Repeat("Words and words. ", 30)
	v := view(t, scenariotest.Variants(t, about+`

  The end.
queues: {q: {}}
producers: {p: {to: q, count: 1}}
variants: {a: {about: is one way.}, b: {about: is another.}}`), Options{Paused: true})
	assert.Regexp(t, `^[^\n]*\n The first sentence\. Words[^\n]*\n[^\n]*\n[^\n]*words\. *\n─`, v.whole())
	assert.Contains(t, v.right(), "b is another.")
	v.typeKeys("i")
	assert.Regexp(t, `(?s)The end\..*a is one way\..*b is another\.`, v.whole())

	assert.Equal(t, "one two…", shorten(text.Normal, "one two three four", 8, 1)[0].String())
}

func TestOnceOneSideHasFinishedTheOtherPlaysFast(t *testing.T) {
	v := view(t, scenariotest.Variants(t, `
queues: {q: {}}
producers: {p: {to: q, count: 100}}
consumers: {w: {from: q, work: 1s}}
variants: {one: , ten: {set: {consumers.w.concurrency: 10}}}
focus: {figures: [lastRunEnd]}`), Options{})
	v.playUntil(t, readFrame, v.shows("One side has already finished"))
	assert.Equal(t, text.NoData, valueOn(t, v.left(), model.LastRunEnd.Label()))
	assert.Regexp(t, `^10\.\ds$`, valueOn(t, v.right(), model.LastRunEnd.Label()), "ten rounds of 1s, and the calls")
	assert.LessOrEqual(t, v.playUntil(t, readFrame, v.isOver), 6*time.Second)
}

func TestARunThatTakesNoTimeStillHasItsStepsTold(t *testing.T) {
	v := view(t, scenariotest.Variants(t, `
servicebus: {latency: 0}
topics: {t: {subscriptions: {s: {rules: {big: {sql: n > 1}}}}}}
producers: {p: {to: t, count: 1, properties: {n: 1}}}`), Options{})
	v.playUntil(t, readFrame, v.shows("▶ Rule big of subscription s does not match p-1"))
	assert.Contains(t, v.whole(), "p sends p-1 (n=1) to t")
	v.typeKeys("e")
	assert.Contains(t, v.whole(), " End ")
}
