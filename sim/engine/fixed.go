package engine

import "time"

// fixedDelays is a first-in, first-out ring of the events of [Engine.AfterFixed]. They come in order of time, so they
// need no sorting. An entry of the ladder wins a tie with one here: whatever is scheduled later spills the ring first.
type fixedDelays struct {
	entries    [1 << 8]entry // entries[tail].at is Never
	head, tail uint8
	latest     time.Duration // no entry is later
}

func (f *fixedDelays) len() int { return int(f.tail - f.head) }

// first is the time of the first entry, or [Never].
func (f *fixedDelays) first() time.Duration { return f.entries[f.head].at }

func (f *fixedDelays) push(en entry) {
	f.entries[f.tail], f.latest = en, en.at
	f.tail++
	f.entries[f.tail].at = Never
}

func (f *fixedDelays) pop() entry {
	f.head++
	return f.entries[f.head-1]
}

// AfterFixed is After, and is faster for a short delay that many events have, such as a network's latency.
func (e *Engine) AfterFixed(d time.Duration, ev Event) {
	if at, f := e.now+d, &e.fixed; at > e.now && at >= f.latest && at != Never && f.tail+1 != f.head {
		f.push(entry{at, ev})
	} else {
		e.After(d, ev)
	}
}

// spillFixed moves the ring's entries to the ladder.
func (e *Engine) spillFixed() {
	for e.fixed.len() > 0 {
		e.later.push(e.fixed.pop(), e.now)
	}
	e.fixed.latest = 0
}
