package engine

import (
	"iter"
	"time"
)

// Pending yields the events and running timers after Now, with their times, in no useful order.
func (e *Engine) Pending() iter.Seq2[time.Duration, Event] {
	return func(yield func(time.Duration, Event) bool) {
		e.spillFixed()
		for en := range e.later.all() {
			ev, running := en.ev, true
			if ev.isTimer() {
				ev, running = e.timers.peek(ev)
			}
			if running && !yield(en.at, ev) {
				return
			}
		}
	}
}

// Postpone makes each of the [Engine.Pending] events later by what delay returns for it, which may be 0. Events that had
// one time, and have one time afterwards, keep their order.
func (e *Engine) Postpone(delay func(at time.Duration, ev Event) time.Duration) {
	e.spillFixed()
	for _, en := range e.later.takeAll() {
		switch {
		case !en.ev.isTimer():
			en.at += delay(en.at, en.ev)
		case e.timers.discardLater(en.ev):
			continue
		default:
			slot := &e.timers.slots[uint32(en.ev)]
			slot.at += delay(slot.at, slot.ev)
			en.at = slot.at
		}
		e.later.push(en, e.now)
	}
}
