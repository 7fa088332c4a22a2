package engine

import (
	"math/rand/v2"
	"slices"
	"sort"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// reference is the engine's contract in its plainest form: a sorted list.
type reference struct {
	now     time.Duration
	entries []entry
}

func (r *reference) at(t time.Duration, ev Event) {
	if t != Never {
		i := sort.Search(len(r.entries), func(i int) bool { return r.entries[i].at > t })
		r.entries = slices.Insert(r.entries, i, entry{t, ev})
	}
}

func (r *reference) cancel(en entry) bool {
	i := sort.Search(len(r.entries), func(i int) bool { return r.entries[i].at >= en.at })
	for ; i < len(r.entries) && r.entries[i].at == en.at; i++ {
		if r.entries[i] == en {
			r.entries = slices.Delete(r.entries, i, i+1)
			return true
		}
	}
	return false
}

func (r *reference) next() (Event, bool) {
	if len(r.entries) == 0 {
		return 0, false
	}
	en := r.entries[0]
	r.now, r.entries = en.at, r.entries[1:]
	return en.ev, true
}

func (r *reference) peek() time.Duration {
	if len(r.entries) == 0 {
		return Never
	}
	return r.entries[0].at
}

func (r *reference) instantOver() bool { return len(r.entries) == 0 || r.entries[0].at > r.now }

var delayShapes = []func(*rand.Rand) time.Duration{
	func(*rand.Rand) time.Duration { return 0 },
	func(*rand.Rand) time.Duration { return time.Second },
	func(r *rand.Rand) time.Duration { return time.Duration(r.IntN(4)) },
	func(r *rand.Rand) time.Duration { return time.Duration(r.IntN(300)) },
	func(r *rand.Rand) time.Duration { return time.Duration(r.IntN(50)) * time.Second },
	func(r *rand.Rand) time.Duration { return time.Duration(r.ExpFloat64() * 1e9) },
	func(r *rand.Rand) time.Duration {
		return time.Duration(r.IntN(3))*time.Hour + time.Duration(r.IntN(1000))
	},
	func(r *rand.Rand) time.Duration { return time.Duration(r.Int64() >> (12 + r.IntN(50))) },
	func(r *rand.Rand) time.Duration { return Never >> r.IntN(64) },
}

// Each seed plays phases that grow, hold or drain the queue, each with its own mix of delays and cancellations.
func TestAgreesWithASortedList(t *testing.T) {
	type started struct {
		timer Timer
		entry entry
	}
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 0))
		e, want := New(), &reference{}
		var timers []started
		var serial Event
		next := func() bool {
			ev, ok := e.Next()
			if wantEv, wantOK := want.next(); ev != wantEv || ok != wantOK || e.Now() != want.now {
				t.Fatalf("seed %d: got event %d at %v, want %d at %v", seed, ev, e.Now(), wantEv, want.now)
			}
			return ok
		}
		for range 10 {
			shapes := [2]int{r.IntN(len(delayShapes)), r.IntN(len(delayShapes))}
			pushes, timed, cancels := []float64{0.2, 0.5, 0.5, 0.7, 1}[r.IntN(5)], r.Float64(), float64(r.IntN(3))/2
			fixed := float64(r.IntN(3)) / 2
			for range 1 << r.IntN(15) {
				if r.Float64() >= pushes {
					next()
				} else {
					serial++
					delay := delayShapes[shapes[r.IntN(2)]](r)
					en := entry{Add(e.Now(), delay), serial}
					want.at(en.at, en.ev)
					if r.Float64() < timed {
						timers = append(timers, started{e.StartTimer(en.at, en.ev), en})
					} else if r.Float64() < fixed {
						e.AfterFixed(delay, en.ev)
					} else {
						e.After(delay, en.ev)
					}
				}
				if len(timers) > 0 && r.Float64() < cancels {
					s := timers[len(timers)-1-r.IntN(min(len(timers), 1<<r.IntN(12)))]
					if e.Cancel(s.timer) != want.cancel(s.entry) {
						t.Fatalf("seed %d: Cancel is wrong about event %d", seed, s.entry.ev)
					}
				}
				if r.IntN(8) == 0 && e.Peek() != want.peek() {
					t.Fatalf("seed %d: Peek %v, want %v", seed, e.Peek(), want.peek())
				}
				if e.Len() != len(want.entries) || e.InstantOver() != want.instantOver() {
					t.Fatalf("seed %d: Len %d, want %d; InstantOver %v", seed, e.Len(), len(want.entries), e.InstantOver())
				}
			}
		}
		for next() {
		}
		require.Len(t, e.timers.free, len(e.timers.slots), "seed %d: a timer's slot leaked", seed)
	}
}

func TestPendingEventsCanBePostponed(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 1))
		e, want, times := New(), &reference{}, map[Event]time.Duration{}
		// Odd events move past all the others.
		delay := func(_ time.Duration, ev Event) time.Duration { return time.Duration(ev%2) * time.Hour }
		var cancelAfterwards []Timer
		for ev := range Event(1 << r.IntN(13)) {
			at := time.Duration(1 + r.IntN(500))
			times[ev] = at
			switch r.IntN(5) {
			case 0:
				e.Cancel(e.StartTimer(at, ev))
				delete(times, ev)
				continue
			case 1:
				cancelAfterwards = append(cancelAfterwards, e.StartTimer(at, ev))
				continue
			case 2:
				e.StartTimer(at, ev)
			default:
				e.AfterFixed(at, ev)
			}
			want.at(at+delay(at, ev), ev)
		}
		pending := map[Event]time.Duration{}
		for at, ev := range e.Pending() {
			pending[ev] = at
		}
		require.Equal(t, times, pending, "seed %d", seed)
		e.Postpone(delay)
		for _, timer := range cancelAfterwards {
			require.True(t, e.Cancel(timer))
		}
		for _, en := range want.entries {
			ev, _ := e.Next()
			require.Equal(t, en, entry{e.Now(), ev}, "seed %d", seed)
		}
		require.Zero(t, e.Len())
	}
}

func drain(e *Engine) (events []Event) {
	for ev, ok := e.Next(); ok; ev, ok = e.Next() {
		events = append(events, ev)
	}
	return events
}

func TestEventsScheduledEarlierForAnInstantComeFirst(t *testing.T) {
	e := New()
	e.At(time.Second, 1)
	e.At(time.Second, 2)
	e.Next()
	e.After(0, 3)
	assert.Equal(t, []Event{2, 3}, drain(e))
}

func TestAHugeBurstKeepsItsOrder(t *testing.T) {
	const burst = 3 * maxNear
	e := New()
	for i := range Event(burst) {
		e.At(time.Second, i+2)
	}
	e.At(time.Minute, burst+2)
	e.At(time.Millisecond, 1)
	events := drain(e)
	assert.Equal(t, burst+2, len(events))
	assert.True(t, slices.IsSorted(events))
}

func TestSchedulingInThePastPanics(t *testing.T) {
	e := New()
	e.At(time.Second, 1)
	e.Next()
	assert.Panics(t, func() { e.At(time.Second-1, 2) })
	assert.Panics(t, func() { e.At(-Never, 2) })
	assert.Panics(t, func() { e.After(-1, 2) })
	assert.Panics(t, func() { e.StartTimer(0, 2) })
}

func TestAnEventAtNeverIsDropped(t *testing.T) {
	e := New()
	e.At(time.Second, 1)
	e.Next()
	e.At(Never, 2)
	e.After(Never-1, 3)
	assert.Zero(t, e.StartTimer(Never, 4))
	assert.False(t, e.Cancel(Timer{}))
	assert.Empty(t, drain(e))
	assert.Equal(t, Never, Add(Never-1, 2))
	assert.Equal(t, time.Second, Add(3*time.Second, -2*time.Second))
}

func TestCancelledTimersDoNotPileUp(t *testing.T) {
	e := New()
	for i := range 1000 {
		e.At(time.Duration(1+i*7919%1000), 0)
	}
	for i := range 100_000 {
		require.True(t, e.Cancel(e.StartTimer(time.Hour+time.Duration(i), 1)))
	}
	assert.Less(t, len(e.timers.slots), 3000)
	assert.Less(t, e.later.len(), 3000)
	assert.Len(t, drain(e), 1000)
	assert.Equal(t, time.Duration(1000), e.Now())
}

func TestALongInstantDoesNotPileUp(t *testing.T) {
	e := New()
	e.After(0, 0)
	e.After(0, 1)
	for i := range Event(100_000) {
		ev, _ := e.Next()
		require.Equal(t, i, ev)
		e.After(0, i+2)
	}
	assert.Less(t, cap(e.due), 4*compactAfter)
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	for _, pending := range []int{10, 1000, 20_000} {
		e, stream, n := New(), NewStream(1, "hold"), uint64(0)
		for i := range pending {
			e.After(stream.Draw(uint64(i), 1).Exponential(time.Second), 0)
		}
		// AllocsPerRun plays this once to warm up. A buffer may still meet a new peak; nothing may grow with the events.
		assert.Less(t, testing.AllocsPerRun(1, func() {
			for range 400_000 {
				n++
				e.Next()
				e.After(stream.Draw(n, 0).Exponential(time.Second), 0)
				e.Cancel(e.StartTimer(e.Now()+30*time.Second, 0))
			}
		}), 20.0, "%d pending", pending)
	}
}
