package watch

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/scenariotest"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/kit/tui"
	"example.com/queuelab/sim/model"
)

// Calls take no time here: shop-3 is received at 4s, and its worker crashes at 5s.
const crashAtFive = `
title: A crash
servicebus: {latency: 0}
storage: {latency: 0}
queues: {orders: {lockDuration: 30s}}
producers: {shop: {to: orders, count: 10}}
consumers: {worker: {from: orders, work: 2s}}
faults: [{crash: worker, at: 5s, down: 10s}]
variants:
  peek-lock:
  receive-and-delete: {set: {consumers.worker.mode: receive-and-delete}}
  storage: {set: {queues.orders: {service: storage}}}
`

func newScreen(t *testing.T) tcell.SimulationScreen {
	t.Helper()
	screen := tcell.NewSimulationScreen("UTF-8")
	require.NoError(t, screen.Init())
	t.Cleanup(screen.Fini)
	screen.SetSize(80, 24)
	return screen
}

// viewer drives a player without a wall clock.
type viewer struct {
	*player
	screen tcell.SimulationScreen
	term   *tui.Terminal
}

func view(t *testing.T, variants []*model.Scenario, options Options) viewer {
	t.Helper()
	options.InOrder = true
	return viewChosen(t, variants, options)
}

// viewChosen leaves the choice of variants to the player.
func viewChosen(t *testing.T, variants []*model.Scenario, options Options) viewer {
	t.Helper()
	return viewSources(t, sourcesOf(variants, variants[0].Seed), options)
}

func viewSources(t *testing.T, sources []sim.Source, options Options) viewer {
	t.Helper()
	screen := newScreen(t)
	v := viewer{newPlayer(t.Context(), sources, options), screen, tui.Attach(t.Context(), screen, tui.Theme{Color: options.Color})}
	t.Cleanup(v.term.Detach)
	t.Cleanup(v.close)
	v.work(never)
	return v
}

func keyOf(r rune) *tcell.EventKey {
	named := map[rune]tcell.Key{
		'→': tcell.KeyRight, '←': tcell.KeyLeft, '↓': tcell.KeyDown, '\n': tcell.KeyEnter, '\x1b': tcell.KeyEscape,
	}
	if key, ok := named[r]; ok {
		return tcell.NewEventKey(key, 0, 0)
	}
	return tcell.NewEventKey(tcell.KeyRune, r, 0)
}

func (v viewer) typeKeys(keys string) {
	for _, r := range keys {
		v.press(keyOf(r))
		v.work(never)
	}
}

// columns draws a frame, and reads it between two columns.
func (v viewer) columns(from, to int) string {
	v.draw(v.term)
	return v.read(from, to)
}

func (v viewer) read(from, to int) string {
	_, height := v.screen.Size()
	var b strings.Builder
	for y := range height {
		for x := from; x < to; {
			cell, _, width := v.screen.Get(x, y)
			b.WriteString(cell)
			x += max(width, 1)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

func (v viewer) whole() string {
	width, _ := v.screen.Size()
	return v.columns(0, width)
}

func (v viewer) left() string  { return v.columns(0, 39) }
func (v viewer) right() string { return v.columns(40, 80) }

func TestACrashIsSeenOnBothSides(t *testing.T) {
	v := view(t, scenariotest.Variants(t, crashAtFive), Options{At: 4500 * time.Millisecond, Paused: true})
	assert.Regexp(t, `waiting +7 ●4 ●5`, v.left())
	assert.Regexp(t, `3 +▆+▁+ +lock 30s`, v.left())
	assert.Contains(t, v.right(), "only copy")

	v.typeKeys("n")
	assert.Equal(t, 5*time.Second, v.clock)
	assert.Regexp(t, `locked +1 ◆3 29s`, v.left())
	assert.Contains(t, v.left(), "DOWN for 10s")
	assert.Regexp(t, `Lost +0`, v.left())
	assert.Regexp(t, `Lost +1`, v.right())
	assert.Contains(t, v.right(), "shop-3 is lost")

	v.typeKeys("v")
	assert.Regexp(t, `hidden +1 ◌3 29s`, v.right())
	assert.Equal(t, 5*time.Second, v.clock)
}

func TestTheEventLogSaysHowAWorkerWentDown(t *testing.T) {
	const session = `
servicebus: {latency: 0}
queues: {q: {requiresSession: true}}
producers: {p: {to: q, count: 1, sessionId: a}}
consumers: {w: {from: q, work: 10s}}
`
	for scenario, says := range map[string][]string{
		session + "faults: [{crash: w, at: 5s}]":               {"w 1 crashes", "Session a is free"},
		session + "faults: [{crash: w, at: 5s, silent: true}]": {"w 1 hangs for 10s", "The lock on session a expires"},
		`
queues: {jobs: {service: storage}}
producers: {p: {to: jobs, count: 1, encoding: base64}}
consumers: {w: {from: jobs, host: functions, work: 6m}}
faults: [{outage: storage, at: 4m50s, for: 1m}]`: {
			"w 1 fails to renew p-1: the service is down", "w 1 shuts down, as its UpdateMessage failed",
		},
		`
queues: {q: {}}
producers: {slow: {to: q, count: 1}, p: {to: q, start: 100s, count: 1}}
consumers: {w: {from: q, host: functions, functionTimeout: 2m, work: 1m, handle: [{during: [0, 1s], work: 4m}]}}`: {
			"slow-1 fails: the function timed out", "p-1 fails: another invocation timed out",
		},
	} {
		v := view(t, scenariotest.Variants(t, scenario), Options{Paused: true})
		v.screen.SetSize(120, 60)
		v.typeKeys("e")
		for _, sentence := range says {
			assert.Contains(t, v.whole(), sentence)
		}
	}
}

func TestStatesDifferWithoutColour(t *testing.T) {
	v := view(t, scenariotest.Variants(t, `
queues: {q: {}}
producers:
  now: {to: q, count: 4}
  later: {to: q, count: 1, delay: 1h}
consumers:
  w:
    from: q
    work: 10s
    handle: [{when: "sys.MessageId = 'now-1'", then: dead-letter}, {when: "sys.MessageId = 'now-2'", then: defer}]`),
		Options{At: 25 * time.Second})
	for _, want := range []string{"✕now-1", "□now-2", "◆now-3 56s", "●now-4", "◔later-1 59m35s"} {
		assert.Contains(t, v.whole(), want)
	}
	cells, _, _ := v.screen.GetContents()
	for _, cell := range cells {
		foreground, background, _ := cell.Style.Decompose()
		require.Equal(t, [2]tcell.Color{}, [2]tcell.Color{foreground, background})
	}
}

func TestStepsBackRetraceStepsForward(t *testing.T) {
	v := view(t, scenariotest.Variants(t, crashAtFive), Options{Paused: true})
	var frames []string
	for range 8 {
		frames = append(frames, v.whole())
		v.typeKeys("→")
	}
	for i := len(frames) - 1; i >= 0; i-- {
		v.typeKeys("←")
		require.Equal(t, frames[i], v.whole())
	}
}

func TestTheUsersCrashIsReplayedAndUndone(t *testing.T) {
	v := view(t, scenariotest.Variants(t, crashAtFive), Options{At: time.Second, Paused: true})
	v.typeKeys("c")
	assert.Contains(t, v.right(), "shop-1 is lost")
	v.typeKeys("s1\n")
	assert.Contains(t, v.whole(), "worker 1 crashes, 1s into 2s of work")
	v.typeKeys("\x1bnn←")
	assert.Contains(t, v.right(), "shop-1 is lost")
	v.typeKeys("re")
	assert.NotContains(t, v.right(), "shop-1 is lost")
}

func TestThePickerNamesTheIDsThatExist(t *testing.T) {
	v := view(t, scenariotest.Variants(t, crashAtFive), Options{Paused: true, Message: "shop-3"})
	v.typeKeys("snope\n")
	assert.Contains(t, v.whole(), "shop sends 10 messages")
	v.typeKeys("\x1bs\n")
	assert.Contains(t, v.whole(), "shop-3: lost in receive-and-delete")
}

func TestALongBacklogIsACount(t *testing.T) {
	v := view(t, scenariotest.Variants(t, `
queues: {q: {service: servicebus}}
servicebus: {tier: premium}
producers: {p: {to: q, every: 1ms, count: 20000}}
consumers: {w: {from: q, start: 1m}}`), Options{At: 30 * time.Second})
	assert.Regexp(t, `waiting 20,000 █+`, v.whole())
}

func TestWideAndCombiningTextKeepsTheColumns(t *testing.T) {
	v := view(t, scenariotest.Variants(t, `
title: "คิวสั่งซื้อ 注文 \e[2J"
queues: {q: {}}
producers: {ร้านค้า: {to: q, count: 3, messageId: "น้ำ注{n}"}}
consumers: {作業者: {from: q, work: 1s}}
variants: {ที่หนึ่ง: , 二番目: }`), Options{At: 500 * time.Millisecond})
	for _, want := range []string{"คิวสั่งซื้อ 注文", "ร้านค้า", "作業者 1", "●น้ำ注2", "ที่หนึ่ง", "二番目"} {
		assert.Contains(t, v.whole(), want)
	}
	assert.NotContains(t, v.whole(), "\x1b")
	for y := 2; y < 22; y++ {
		cell, _, _ := v.screen.Get(39, y)
		assert.Equal(t, "│", cell, "row %d", y)
	}
}

func TestEveryBuiltInScenarioEndsOnTheFiguresOfARun(t *testing.T) {
	for _, entry := range scenarios.Catalogue() {
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			variants := builtIn(t, entry.Name)
			if entry.Name == "large-backlog" { // The whole of it takes seconds, and is left to .ci/checks/watch.sh.
				for _, variant := range variants {
					variant.Until = 10 * time.Minute
				}
			}
			for first := 0; first < len(variants); first += 2 {
				playToTheEnd(t, variants[first:min(first+2, len(variants))])
			}
		})
	}
}

func playToTheEnd(t *testing.T, variants []*model.Scenario) {
	t.Helper()
	v, played := view(t, variants, Options{}), time.Duration(0)
	for ; v.playing(); played += 2 * time.Second {
		v.tick(2*time.Second, never)
		require.Contains(t, v.whole(), v.figures[0].Label())
	}
	assert.LessOrEqual(t, played, 90*time.Second, "about a minute")
	require.NoError(t, v.failure())
	for i, pane := range v.panes {
		want, err := sim.Run(t.Context(), variants[i], pane.Seed)
		require.NoError(t, err)
		assert.Equal(t, want.Metrics, pane.result().Metrics, pane.Variant)
		drawn := 0
		for _, entity := range pane.mainEntities() {
			for _, list := range entity.lists {
				if entity.Kind != model.TopicEntity {
					drawn += list.count
				}
			}
		}
		assert.InDelta(t, want.Metrics.Get(model.Pending).Value, drawn, 0, "the copies drawn in %s", pane.Variant)
	}
}

func TestAnyKeysInAnyWindow(t *testing.T) {
	keys := []rune(" →←np][+-aiercwvVxsf↓k?1\n\n\x1b")
	for i, name := range []string{"filters", "prefetch", "session-state", "dead-letter", "scheduled-delivery", "autoforwarding"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			v := view(t, builtIn(t, name)[:3], Options{Color: true})
			random := rand.New(rand.NewPCG(uint64(i), 0))
			for range 200 {
				v.typeKeys(string(keys[random.IntN(len(keys))]))
				v.tick(time.Second, never)
				v.screen.SetSize(random.IntN(130), random.IntN(45))
				v.draw(v.term)
				require.NoError(t, v.failure())
			}
			v.screen.SetSize(80, 24)
			v.overlay = nil
			assert.Contains(t, v.whole(), "q quit")
		})
	}
}

func TestATinyWindowSaysSo(t *testing.T) {
	v := view(t, scenariotest.Variants(t, crashAtFive), Options{})
	v.screen.SetSize(20, 5)
	assert.Contains(t, v.whole(), "small")
}

func TestARunThatFailsSaysWhy(t *testing.T) {
	v := view(t, scenariotest.Variants(t, `
queues: {q: {}}
producers: {p: {to: q, count: 1, properties: {n: text}}}
consumers: {w: {from: q, handle: [{when: n > 1, then: fail}]}}`), Options{})
	v.typeKeys("e")
	assert.Contains(t, v.whole(), "The run stops")
	assert.ErrorContains(t, v.failure(), "p-1")
}

func TestAVariantThatCannotStartIsNamed(t *testing.T) {
	variants := scenariotest.Variants(t, `
queues: {q: {}}
producers: {p: {to: q, count: 1}}
consumers: {w: {from: q}}
variants: {small: , huge: }`)
	variants[1].Consumers[0].PrefetchCount = model.MaxPrefetched + 1 // The loader would refuse this.
	v := view(t, variants, Options{})
	v.typeKeys("c→s1\n\x1b")
	assert.Regexp(t, `(?s)huge.*The run stops`, v.right())
	assert.ErrorContains(t, v.failure(), "variant huge: ")
}

func TestACutConnectionIsTold(t *testing.T) {
	v := view(t, scenariotest.Variants(t, `
queues: {orders: {}}
producers: {shop: {to: orders, count: 10, every: 1s}}
consumers: {worker: {from: orders, work: 2s}}
faults: [{disconnect: worker, at: 3s}, {disconnect: shop, at: 3s}]`), Options{Paused: true, At: 4 * time.Second})
	assertShows(t, v.whole(), "The connection of worker 1 is cut", "The connection of shop is cut")
}
