package workload

import "time"

// Where the round-trip workload, bench-round-trips.yaml, differs from peek-lock.
const (
	TripArrivalsPerSecond = 6.85
	Leg                   = 10 * time.Millisecond // Half a call: the way to the broker, or the way back.
	tripLockDuration      = time.Minute
)

// step is a kind of event in the round-trip model: one of a message's eight, or the lock's timer.
type step int

const (
	offer step = iota
	sendArrives
	sendReturns
	receiveArrives
	receiveReturns
	runEnds
	settleArrives
	settleReturns
	lockRunsOut
)

type roundTrips struct {
	loop    heapLoop
	delays  delays
	tally   tally
	toCome  int
	backlog []time.Duration // When each waiting message was offered.
	waiting []int           // The workers whose receive is at the broker.
	workers [Workers]struct {
		offered time.Duration
		lock    *heapEvent
	}
}

// HeapRoundTrips runs a bare model of the round-trip workload on the baseline. It plays the events that QueueLab plays,
// with no rule but the lock. The models in peers/models follow it step by step.
func HeapRoundTrips(messages int) Outcome {
	m := roundTrips{delays: newDelays(Exponential), tally: newTally(), toCome: messages}
	m.awaitOffer()
	for worker := range Workers {
		m.after(Leg, receiveArrives, worker)
	}
	for len(m.loop.events) > 0 {
		what := m.loop.next()
		m.play(step(what/Workers), what%Workers)
	}
	return m.tally.outcome()
}

// after names an event by a number, which is faster than giving it a closure.
func (m *roundTrips) after(d time.Duration, s step, worker int) *heapEvent {
	return m.loop.after(d, int(s)*Workers+worker)
}

func (m *roundTrips) awaitOffer() {
	const meanGap = time.Second * 100 / (100 * TripArrivalsPerSecond)
	m.after(m.delays.draw().Exponential(meanGap), offer, 0)
}

func (m *roundTrips) play(s step, worker int) {
	switch w := &m.workers[worker]; s {
	case offer:
		m.after(Leg, sendArrives, 0)
		if m.toCome--; m.toCome > 0 {
			m.awaitOffer()
		}
	case sendArrives:
		m.after(Leg, sendReturns, 0)
		m.enqueue(m.loop.now - Leg)
	case sendReturns:
		m.tally.acknowledged++
	case receiveArrives:
		m.waiting = append(m.waiting, worker)
		m.deliver()
	case receiveReturns:
		m.after(m.delays.draw().Exponential(MeanWork), runEnds, worker)
	case runEnds:
		m.after(Leg, settleArrives, worker)
	case settleArrives:
		m.after(Leg, settleReturns, worker)
		if w.lock == nil {
			break
		}
		m.loop.cancel(w.lock)
		if m.delays.draw().Chance(FailureChance) {
			m.enqueue(w.offered)
		} else {
			m.tally.complete(m.loop.now - Leg - w.offered) // Latency ends with the run.
		}
	case settleReturns:
		m.after(Leg, receiveArrives, worker)
	case lockRunsOut:
		w.lock = nil
		m.enqueue(w.offered)
	}
}

func (m *roundTrips) enqueue(offered time.Duration) {
	m.backlog = append(m.backlog, offered)
	m.deliver()
}

func (m *roundTrips) deliver() {
	for len(m.backlog) > 0 && len(m.waiting) > 0 {
		last := len(m.waiting) - 1
		worker := m.waiting[last]
		m.workers[worker].offered, m.workers[worker].lock = m.backlog[0], m.after(tripLockDuration, lockRunsOut, worker)
		m.after(Leg, receiveReturns, worker)
		m.backlog, m.waiting = m.backlog[1:], m.waiting[:last]
		m.tally.deliveries++
	}
}
