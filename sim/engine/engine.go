// Package engine is the clock, the event queue and the random numbers of a discrete-event simulation.
//
// Time is a [time.Duration] since the start. Events come out in order of time, and those of one instant in the order
// they were scheduled. An event is a number that only the caller interprets, so scheduling allocates nothing and the
// garbage collector has nothing to scan. An [Engine] belongs to one goroutine.
//
// Randomness is counter-based (see [Stream]) and gives the same bits on every platform.
package engine

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// Never is later than any event.
const Never = time.Duration(math.MaxInt64)

// Add returns t+d, or [Never] if that is out of range.
func Add(t, d time.Duration) time.Duration {
	if d > 0 && t > Never-d {
		return Never
	}
	return t + d
}

// Event is the caller's description of what is to happen. Only its low 56 bits may be used.
type Event uint64

// Engine holds the clock and the events still to come.
type Engine struct {
	now time.Duration

	// due[served:] are the events of this instant, in order. Most events have no delay and never go further than here.
	due    []Event
	served int

	// Events after now.
	later  ladder
	timers timers
	fixed  fixedDelays
}

// compactAfter is how many served events may stay at the front of Engine.due during one long instant.
const compactAfter = 4096

// New returns an engine at time 0 with nothing scheduled.
func New() *Engine {
	e := &Engine{later: ladder{horizon: Never}}
	e.fixed.entries[0].at = Never
	return e
}

// Now returns the time of the latest event that Next returned.
func (e *Engine) Now() time.Duration { return e.now }

// Len returns the number of events and running timers still to come.
func (e *Engine) Len() int {
	return len(e.due) - e.served - e.timers.cancelledDue + e.later.len() - e.timers.cancelledLater + e.fixed.len()
}

// InstantOver reports whether no event is left at Now.
func (e *Engine) InstantOver() bool { return len(e.due)-e.served == e.timers.cancelledDue }

// At schedules ev for time t. It panics if t is before Now, and drops an event at [Never].
func (e *Engine) At(t time.Duration, ev Event) {
	if t == e.now {
		e.due = append(e.due, ev)
	} else {
		e.scheduleAt(t, ev)
	}
}

// After schedules ev for d from now. It panics if d is negative, and drops an event at or past [Never].
func (e *Engine) After(d time.Duration, ev Event) {
	if d == 0 {
		e.due = append(e.due, ev)
	} else {
		e.scheduleAfter(d, ev)
	}
}

// scheduleAt and scheduleAfter are separate from At and After so that those are small enough to be inlined.
func (e *Engine) scheduleAt(t time.Duration, ev Event) {
	if t < e.now {
		e.panicPast()
	}
	if t <= e.fixed.latest {
		e.spillFixed()
	}
	if t != Never {
		e.later.push(entry{t, ev}, e.now)
	}
}

// scheduleAfter does not call scheduleAt, since that call makes a queue with many ties a tenth slower.
func (e *Engine) scheduleAfter(d time.Duration, ev Event) {
	if d < 0 {
		e.panicPast()
	}
	if d >= Never-e.now {
		return
	}
	if e.now+d <= e.fixed.latest {
		e.spillFixed()
	}
	e.later.push(entry{e.now + d, ev}, e.now)
}

func (e *Engine) panicPast() {
	panic(fmt.Sprintf("engine: an event was scheduled in the past, at simulated time %v", e.now))
}

// Next removes the earliest event and moves the clock to it. With none left it returns false and leaves the clock alone.
func (e *Engine) Next() (Event, bool) {
	for e.served < len(e.due) {
		ev := e.due[e.served]
		e.served++
		if e.served == len(e.due) {
			e.due, e.served = e.due[:0], 0
		} else if e.served >= compactAfter && 2*e.served >= len(e.due) {
			e.due, e.served = e.due[:copy(e.due, e.due[e.served:])], 0
		}
		if !ev.isTimer() {
			return ev, true
		}
		if ev, running := e.timers.release(ev); running {
			return ev, true
		}
		e.timers.cancelledDue--
	}

	// The two usual cases, for an event that is alone in its instant.
	if q, f := &e.later, &e.fixed; uint(q.first+1) < uint(len(q.near)) {
		near, fixed := q.near[q.first:q.first+2], f.first()
		if fixed < near[0].at {
			if f.entries[f.head+1].at != fixed {
				e.now = fixed
				return f.pop().ev, true
			}
		} else if at, ev := near[0].at, near[0].ev; at != fixed && at != near[1].at && !ev.isTimer() {
			e.now = at
			q.first++
			return ev, true
		}
	}
	return e.nextInstant()
}

// nextInstant begins the next instant, whatever it holds.
func (e *Engine) nextInstant() (Event, bool) {
	q, f := &e.later, &e.fixed
	for q.first < len(q.near) || q.refill() {
		next := q.near[q.first]
		if f.first() < next.at {
			break
		}
		q.first++
		if next.ev.isTimer() {
			var running bool
			next.ev, running = e.timers.release(next.ev)
			if !running {
				e.timers.cancelledLater--
				continue
			}
		}
		e.now = next.at
		if q.first < len(q.near) && q.near[q.first].at == next.at || f.first() == next.at {
			e.gatherTies()
		}
		return next.ev, true
	}
	if f.first() == Never {
		return 0, false
	}
	next := f.pop()
	e.now = next.at
	if f.first() == next.at {
		e.gatherTies()
	}
	return next.ev, true
}

// Peek returns the time of the event that Next would return, or [Never] if there is none. It leaves the clock alone.
func (e *Engine) Peek() time.Duration {
	if !e.InstantOver() {
		return e.now
	}
	for q := &e.later; q.first < len(q.near) || q.refill(); q.first++ {
		if next := q.near[q.first]; !e.timers.discardLater(next.ev) {
			return min(next.at, e.fixed.first())
		}
	}
	return e.fixed.first()
}

// gatherTies moves the other events of the new instant to e.due, so that they come before any scheduled during it.
func (e *Engine) gatherTies() {
	q := &e.later
	// In a burst, growing by steps would leave several times its size as garbage.
	if left := len(q.near) - q.first; left > maxSort {
		e.due = slices.Grow(e.due, left)
	}
	for _, tie := range q.near[q.first:] {
		if tie.at != e.now {
			break
		}
		q.first++
		if !e.timers.discardLater(tie.ev) {
			e.due = append(e.due, tie.ev)
		}
	}
	for e.fixed.first() == e.now {
		e.due = append(e.due, e.fixed.pop().ev)
	}
}
