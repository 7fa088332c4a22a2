package client

import (
	"cmp"
	"slices"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// IdleSkipper works out in closed form the stretches in which nothing happens but idle cycles.
//
// It moves each cycle on by whole rounds, and counts their polls. The last two rounds and the last second before the next
// other event are left to be played. Those rounds put ties in the order that they would have had, since that order goes
// by when each step was scheduled; cycles that stay in step throughout have one period, and move as one. That second
// refills Storage's count of requests.
type IdleSkipper struct {
	Pool *Pool

	// Scratch space.
	cycles []idleCycle
	loads  map[*destination]pollLoad
}

// Effort is about how many things Skip looks at.
func (s *IdleSkipper) Effort() int {
	return s.Pool.Clock.Len() + s.Pool.Service.WaitCount() + len(s.Pool.Scenario.Faults)
}

// Skip reports whether there was anything to skip. The instant must be over, and the records must be read next.
func (s *IdleSkipper) Skip() bool {
	p := s.Pool
	if p.now() < p.busyUntil {
		return false
	}
	busyAt := s.findCycles()
	// A cycle that is too slow to have a round skipped counts as another event.
	slices.SortFunc(s.cycles, func(a, b idleCycle) int { return cmp.Compare(b.period, a.period) })
	cycles := s.cycles
	for len(cycles) > 0 && cycles[0].period > (busyAt-p.now()-time.Second)/3 {
		busyAt, cycles = min(busyAt, cycles[0].nextAt), cycles[1:]
	}
	if len(cycles) == 0 || busyAt == model.Never || s.couldBeThrottled(cycles) {
		return false
	}
	slowest := cycles[0].period
	span := busyAt - p.now() - time.Second - 2*slowest
	delayOf := func(cycle idleCycle) time.Duration {
		if cycle.period == 0 || cycle.period > slowest {
			return 0
		}
		return span.Truncate(cycle.period)
	}
	p.Clock.Postpone(func(at time.Duration, ev engine.Event) time.Duration { return delayOf(p.cycleOf(at, ev)) })
	p.Service.PostponeWaits(func(at time.Duration, l message.Listener) time.Duration { return delayOf(p.cycleOfWait(at, l)) })
	for i := range cycles {
		cycles[i].repeat(int64(span / cycles[i].period))
	}
	return true
}

// findCycles returns the first time at which anything else happens, or at which a cycle could go another way.
func (s *IdleSkipper) findCycles() (busyAt time.Duration) {
	p, mayLoseReplies := s.Pool, false
	s.cycles, busyAt = s.cycles[:0], p.Service.NextChange()
	add := func(cycle idleCycle) {
		if cycle.period == 0 {
			busyAt = min(busyAt, cycle.nextAt)
			return
		}
		s.cycles = append(s.cycles, cycle)
		mayLoseReplies = mayLoseReplies || cycle.by != nil && cycle.by.replyLoss != nil
	}
	for at, ev := range p.Clock.Pending() {
		add(p.cycleOf(at, ev))
	}
	for at, listener := range p.Service.Waits() {
		add(p.cycleOfWait(at, listener))
	}
	for i := range p.Scenario.Faults {
		switch f := &p.Scenario.Faults[i]; {
		case f.Kind == model.LoseReplies && mayLoseReplies && f.During.To > p.now():
			busyAt = min(busyAt, max(f.During.From, p.now()))
		case f.Kind == model.Disconnect && f.At > p.now(): // It cuts calls in order of id, and each poll shuffles the ids.
			return p.now()
		}
	}
	if p.now() < p.loops.lastChange { // Calls before then are no sign of a loop.
		busyAt = min(busyAt, p.loops.lastChange)
	}
	return busyAt
}

// pollLoad is how many polls reach Storage in the rest of this second, and at most in any later one.
type pollLoad struct{ thisSecond, perSecond int64 }

func (l *pollLoad) add(cycle *idleCycle, secondEnds time.Duration) {
	within := func(d time.Duration) int64 { return int64((max(d, 0) + cycle.period - 1) / cycle.period) }
	l.thisSecond += within(secondEnds - cycle.pollsAt)
	l.perSecond += within(time.Second)
}

func (l *pollLoad) exceeds(served, target int) bool {
	return max(int64(served)+l.thisSecond, l.perSecond) > int64(target)
}

// couldBeThrottled reports whether the polls could pass one of Storage's targets. An empty receive costs no credit.
func (s *IdleSkipper) couldBeThrottled(cycles []idleCycle) bool {
	if s.loads == nil {
		s.loads = map[*destination]pollLoad{}
	}
	clear(s.loads)
	var account pollLoad
	secondEnds := s.Pool.now().Truncate(time.Second) + time.Second
	for i := range cycles {
		if cycle := &cycles[i]; cycle.op == model.OpGetMessages {
			from := cycle.by.consumer.from
			queue := s.loads[from]
			queue.add(cycle, secondEnds)
			account.add(cycle, secondEnds)
			s.loads[from] = queue
			inQueue, inAccount := s.Pool.Service.RequestsServed(from.ID)
			if queue.exceeds(inQueue, model.QueueRequestsPerSecond) || account.exceeds(inAccount, model.AccountRequestsPerSecond) {
				return true
			}
		}
	}
	return false
}
