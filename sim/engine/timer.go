package engine

import "time"

// Timer names a scheduled event so that it can be cancelled. The zero Timer names none.
type Timer struct {
	slot   uint32
	serial uint64 // Slots are reused; serial numbers are not.
}

// timerBit marks an event in the queue that stands for a timer. The rest of it is the timer's slot.
const timerBit Event = 1 << 63

func (ev Event) isTimer() bool { return ev&timerBit != 0 }

// cancelledSlack is how many cancelled timers may stay in the queue beyond the number of live events.
const cancelledSlack = 64

// timers is the table of timers that have an entry in the queue. A slot is free again once its entry has left.
type timers struct {
	slots  []timerSlot
	free   []uint32
	serial uint64

	// Cancelled timers whose entries are still in Engine.due and in Engine.later.
	cancelledDue, cancelledLater int
}

type timerSlot struct {
	entry
	serial uint64 // 0 once fired or cancelled.
}

// StartTimer is like At, but the event can be cancelled. For [Never] it returns the zero Timer.
func (e *Engine) StartTimer(t time.Duration, ev Event) Timer {
	if t < e.now {
		e.panicPast()
	}
	if t == Never {
		return Timer{}
	}
	timer := e.timers.add(entry{t, ev})
	e.At(t, timerBit|Event(timer.slot))
	return timer
}

// Cancel stops a timer, and reports whether it was still running. A zero, fired or cancelled Timer is harmless.
func (e *Engine) Cancel(timer Timer) bool {
	ts := &e.timers
	if timer.serial == 0 || ts.slots[timer.slot].serial != timer.serial {
		return false
	}
	slot := &ts.slots[timer.slot]
	slot.serial = 0
	switch placeholder := timerBit | Event(timer.slot); {
	case slot.at == e.now:
		ts.cancelledDue++
	case e.later.removeIfCheap(entry{slot.at, placeholder}):
		ts.release(placeholder)
	default:
		ts.cancelledLater++
		// Removal scans the whole queue. Waiting until half of it is cancelled keeps the cost per timer constant.
		if 2*ts.cancelledLater > e.later.len()+cancelledSlack {
			e.sweepCancelled()
		}
	}
	return true
}

func (e *Engine) sweepCancelled() {
	for _, en := range e.later.takeAll() {
		if !e.timers.discardLater(en.ev) {
			e.later.push(en, e.now)
		}
	}
}

func (ts *timers) add(en entry) Timer {
	ts.serial++
	if last := len(ts.free) - 1; last >= 0 {
		slot := ts.free[last]
		ts.free = ts.free[:last]
		ts.slots[slot] = timerSlot{en, ts.serial}
		return Timer{slot, ts.serial}
	}
	ts.slots = append(ts.slots, timerSlot{en, ts.serial})
	return Timer{uint32(len(ts.slots) - 1), ts.serial}
}

// peek returns the caller's event for a timer's entry, if still wanted.
func (ts *timers) peek(placeholder Event) (ev Event, running bool) {
	slot := &ts.slots[uint32(placeholder)]
	return slot.ev, slot.serial != 0
}

// release frees the slot of a timer whose entry has left the queue. It returns the caller's event, if still wanted.
func (ts *timers) release(placeholder Event) (ev Event, running bool) {
	slot := &ts.slots[uint32(placeholder)]
	running = slot.serial != 0
	slot.serial = 0
	ts.free = append(ts.free, uint32(placeholder))
	return slot.ev, running
}

// discardLater reports whether ev, on its way out of Engine.later, is a cancelled timer, and if so forgets it.
func (ts *timers) discardLater(ev Event) bool {
	if !ev.isTimer() || ts.slots[uint32(ev)].serial != 0 {
		return false
	}
	ts.release(ev)
	ts.cancelledLater--
	return true
}
