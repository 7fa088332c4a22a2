package ledger

import (
	"time"

	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/model"
)

// entity is the account of one queue, subscription or side queue.
type entity struct {
	model.Entity
	inVariant bool
	forwardTo string
	consumers []*consumer // those that are simulated
	instances instanceCount
	// awaited is true for the states in which a copy is due, and one of the consumers would get it.
	awaited [model.Taken + 1]bool
	// waitsIn is where a message that is sent here waits for a consumer: this entity, the end of its forwarding, or
	// the topic whose subscriptions have one. It is 0 if there is no such consumer.
	waitsIn   model.EntityID
	refused   bool // a receive was refused for want of access, or by the entity's status
	delivered bool // a copy has been handed out since the last receive was answered

	anySession bool            // a consumer has no sessionIds
	sessionIDs map[string]bool // of the others

	deletedOnIdle bool

	copies      [model.Taken + 1]int64 // by state; a new copy comes from Gone, so that count is negative
	changedAt   time.Duration
	peakBacklog int64   // before changedAt
	series      *series // nil unless it counts in the variant and has a consumer
	sessionless order
	real        *realClients // nil until one has had a copy
	counters
}

// counters holds the figures that add up across entities.
type counters struct {
	moves [model.EventKindCount]int64 // the changes of state, by kind of record

	runs, runsEnded, duplicateRuns, outOfOrder, lockLost, misrouted int64
	// A real client's report is a run whose start is not seen, so it is not in runs or in wait.
	reports, repeatedReports int64
	sessionOutOfOrder        bool

	lastRunEnd         time.Duration
	busy, wait         durationSum
	redone             uint128
	latency, roundTrip histogram
}

// advance closes the instant of the entity's last change, if that is over.
func (e *entity) advance(now time.Duration) {
	if now == e.changedAt {
		return
	}
	backlog := e.copies[model.Available]
	e.changedAt, e.peakBacklog = now, max(e.peakBacklog, backlog)
	if e.series != nil {
		e.series.pass(now, backlog)
	}
}

// entityOf returns the entity of a record that must have one, or nil.
func (l *Ledger) entityOf(r *history.Record) *entity {
	if i := uint(r.Entity - 1); i < uint(len(l.entities)) {
		return l.entities[i]
	}
	l.unknown = true // Read reports it. A call here would keep this function from being inlined.
	return nil
}

// capacity is the handler time that the entity's consumers have had by the end, down time included.
func (e *entity) capacity(end time.Duration) (sum uint128) {
	for _, c := range e.consumers {
		sum.merge(c.handlerTime(e.Service, end))
	}
	return sum
}

func (t *counters) moved(kind model.EventKind) int64 { return t.moves[kind] }

func (t *counters) merge(other *counters) {
	for kind, n := range other.moves {
		t.moves[kind] += n
	}
	t.runs += other.runs
	t.reports += other.reports
	t.repeatedReports += other.repeatedReports
	t.sessionOutOfOrder = t.sessionOutOfOrder || other.sessionOutOfOrder
	t.duplicateRuns += other.duplicateRuns
	t.outOfOrder += other.outOfOrder
	t.lockLost += other.lockLost
	t.misrouted += other.misrouted
	t.lastRunEnd = max(t.lastRunEnd, other.lastRunEnd)
	t.runsEnded += other.runsEnded
	t.busy.merge(other.busy)
	t.redone.merge(other.redone)
	t.wait.merge(other.wait)
	t.latency.merge(&other.latency)
	t.roundTrip.merge(&other.roundTrip)
}
