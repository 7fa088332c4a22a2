package client

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// idleCycle is something that a client repeats, with no change and no chance, until something else happens.
type idleCycle struct {
	period time.Duration // 0: it is no such cycle
	nextAt time.Duration // of its next step

	// Of one that polls.
	by       *instance
	op       model.Operation
	pollsAt  time.Duration // when its next poll reaches Storage
	prefetch *prefetcher   // whose handlers wait on an empty buffer, in place of a call
}

// cycleOf returns the cycle that a pending event is a step of.
func (p *Pool) cycleOf(at time.Duration, ev engine.Event) (cycle idleCycle) {
	if ev>>EventBits != 0 {
		return idleCycle{nextAt: at}
	}
	switch index, kind := uint32(ev)>>kindBits, eventKind(ev&kindMask); kind {
	case callArrives:
		if c := p.calls.At(index); !c.cutSince(ev) {
			cycle = c.idleCycle()
			cycle.pollsAt = at
		}
	case callReturns:
		if c := p.calls.At(index); !c.cutSince(ev) && c.status == model.None {
			cycle = c.idleCycle()
			cycle.pollsAt = engine.Add(at, cycle.period-c.to.back)
		}
	case handlerWakes:
		h := p.handlers[index]
		if l, polls := h.in.driver.(*pollingLoop); polls && !h.in.crashedSince(ev) && h.batch.empty() {
			cycle = l.idleCycle()
			cycle.pollsAt = engine.Add(at, l.consumer.from.out)
		}
	case pollDue:
		if in := p.instances[index]; !in.crashedSince(ev) {
			cycle = in.driver.(*queueTrigger).idleCycle()
			cycle.pollsAt = engine.Add(at, in.consumer.from.out)
		}
	case bufferWaitEnds:
		if r := p.receivers[index]; !r.in.crashedSince(ev) {
			cycle = r.prefetch.idleCycle(at)
		}
	case scaleDue:
		cycle = p.scalers[index].idleCycle()
	}
	return cycle.withNextStep(at, p.now())
}

// cycleOfWait returns the cycle that a wait at Service Bus is a step of.
func (p *Pool) cycleOfWait(endsAt time.Duration, listener message.Listener) (cycle idleCycle) {
	if c, isCall := listener.(*call); isCall {
		cycle = c.idleCycle()
	}
	return cycle.withNextStep(endsAt, p.now())
}

// withNextStep gives no cycle for a step that is too far off, as after a failed call.
func (cycle idleCycle) withNextStep(at, now time.Duration) idleCycle {
	if at-now > cycle.period {
		cycle.period = 0
	}
	cycle.nextAt = at
	return cycle
}

func (c *call) idleCycle() idleCycle {
	if c.obsolete() || !c.got.empty() {
		return idleCycle{}
	}
	switch c.purpose {
	case receiveMessages:
		if h := c.handler; h.toFetch.Len() == 0 && h.batch.empty() && h.done.empty() {
			return c.receiver.idleCycle()
		}
	case getMessages:
		if l, polls := c.by.instance.driver.(*pollingLoop); polls {
			return l.idleCycle()
		}
		return c.by.instance.driver.(*queueTrigger).idleCycle()
	}
	return idleCycle{}
}

// pollCycle is a round trip that finds nothing, and a wait.
func (in *instance) pollCycle(op model.Operation, wait time.Duration) idleCycle {
	from := in.consumer.from
	if in.stopping || !in.client.WouldFindNothing(op, from.ID) {
		return idleCycle{}
	}
	return idleCycle{period: from.afterRoundTrips(wait, 1), by: in, op: op}
}

func (l *pollingLoop) idleCycle() idleCycle {
	return l.pollCycle(model.OpGetMessages, l.consumer.PollInterval)
}

// idleCycle begins once the back-off has reached maxPollingInterval, which has no jitter (FN-POLL-2).
func (t *queueTrigger) idleCycle() idleCycle {
	if !t.atMaxSleep || !t.foundQueue || t.written || !t.hasRoom() {
		return idleCycle{}
	}
	return t.pollCycle(model.OpGetMessages, t.consumer.MaxPollingInterval)
}

// idleCycle gives none with sessions: a wait for a session is retried with jitter, and a held one is renewed.
func (r *receiver) idleCycle() idleCycle {
	if r.in.consumer.sessions || r.phase != open {
		return idleCycle{}
	}
	return r.in.pollCycle(model.OpReceive, r.in.consumer.receiveWait())
}

func (p *prefetcher) idleCycle(nextAt time.Duration) idleCycle {
	if waits := p.waits.Len(); waits == 0 || waits != p.waiting() || *p.waits.At(0) != nextAt {
		return idleCycle{}
	}
	cycle := p.receiver.idleCycle()
	cycle.prefetch = p
	return cycle
}

// idleCycle is that of a scaler which has what it wants, and remembers no wish for more.
func (s *scaler) idleCycle() idleCycle {
	c, p := s.consumer, s.consumer.pool
	out, _ := p.Network.Latency(model.Storage)
	// In step with every step of a Storage poll, it would keep its place in ties for ever. See [IdleSkipper].
	if len(s.wanted) != 1 || s.wanted[0].instances != s.active || s.Interval == out || p.Service.IsDown(c.from.Service) ||
		s.Wanted(p.Service.Length(c.from.ID, c.Host)) != s.active {
		return idleCycle{}
	}
	return idleCycle{period: s.Interval}
}

// repeat does all that this many rounds would have done, but for moving the next step.
func (cycle *idleCycle) repeat(rounds int64) {
	in, polls := cycle.by, rounds
	if in == nil {
		return
	}
	if p := cycle.prefetch; p != nil {
		polls *= int64(p.waits.Len())
		for i := range p.waits.Len() {
			*p.waits.At(i) += time.Duration(rounds) * cycle.period
		}
	} else {
		in.pool.loops.calls += int(min(rounds, loopCalls))
	}
	if _, backsOff := in.driver.(*queueTrigger); backsOff {
		in.random.Skip(uint64(rounds))
	}
	in.pool.Service.CountEmptyPolls(cycle.op, polls)
}
