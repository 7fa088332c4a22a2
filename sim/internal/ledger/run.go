package ledger

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/model"
)

// progress is how far a message has come in one entity.
type progress struct {
	furthest  time.Duration // into its work, over all its runs
	awaited   int32         // its copies that are due, and that a consumer would get
	unsent    bool          // its sender still has it, and no copy is stored anywhere
	begun     bool
	succeeded bool
}

// order watches the first successes of one sessionId in one entity.
type order struct {
	at              time.Duration // of the last success
	before, highest int64         // the highest offer number that succeeded before that instant, and up to now
}

// add notes a first success.
func (o *order) add(at time.Duration, number int64) {
	if at != o.at {
		o.at, o.before = at, o.highest
	}
	o.highest = max(o.highest, number)
}

func (l *Ledger) beginRun(r *history.Record) {
	e, m := l.entityOf(r), l.offerOf(r)
	if e == nil || m == nil {
		return
	}
	e.runs++
	p := m.progress.in(r.Entity, &l.moreProgress)
	if !p.begun {
		p.begun = true
		e.wait.add(r.At - m.at)
	}
}

func (l *Ledger) endRun(index int, r *history.Record) {
	e, m := l.entityOf(r), l.offerOf(r)
	if e == nil || m == nil {
		return
	}
	p := m.progress.in(r.Entity, &l.moreProgress)
	switch {
	case !p.begun || e.busy.count == e.runs:
		l.reject(r, "the run never began")
		return
	case r.Span < 0 || r.Resumed < 0:
		l.reject(r, "the run took %v, from %v", r.Span, r.Resumed)
		return
	}
	e.busy.add(r.Span)
	reached := engine.Add(r.Resumed, r.Span)
	if p.furthest > r.Resumed {
		e.redone.add(min(p.furthest, reached) - r.Resumed)
	}
	p.furthest = max(p.furthest, reached)
	if r.Kind == model.EventRunCut {
		return
	}
	e.runsEnded++
	e.lastRunEnd = r.At
	if r.Cause != model.None {
		return
	}
	if e.real != nil {
		l.shareSuccess(r, e, p)
	}
	switch latency := l.succeed(index, r, e, &e.counters, m, p); {
	case !e.inVariant:
	case m.success == 0 && !m.inFamily && latency != 0:
		m.success = latency
	default:
		l.families.extend(r, m, latency)
	}
}

// succeed counts in t a success of a message that is alive. It returns its latency, or 0 for a repeat.
func (l *Ledger) succeed(index int, r *history.Record, e *entity, t *counters, m *offer, p *progress) bucketID {
	l.plotSuccess(r.At, e)
	if p.succeeded {
		l.countRepeat(index, t)
		return 0
	}
	p.succeeded = true
	latency := t.latency.add(r.At - m.at)
	o := &e.sessionless
	if m.session != 0 {
		// The number of a session can be reused with no reset: the new session's messages are all younger than the old one's.
		o = l.sessions.Ensure(uint32(m.session)).in(r.Entity, &l.moreOrder)
	}
	o.add(r.At, m.number)
	if m.number < o.before {
		l.countOutOfOrder(index, t, m.session != 0)
	}
	return latency
}

func (l *Ledger) plotSuccess(at time.Duration, e *entity) {
	if e.inVariant {
		l.series.current.Succeeded++
	}
	if e.series != nil {
		e.advance(at)
		e.series.current.Succeeded++
	}
}

func (l *Ledger) countRepeat(index int, t *counters) {
	t.duplicateRuns++
	l.verdicts = append(l.verdicts, history.Verdict{Record: index, Repeat: true})
}

func (l *Ledger) countOutOfOrder(index int, t *counters, inSession bool) {
	t.outOfOrder++
	t.sessionOutOfOrder = t.sessionOutOfOrder || inSession
	l.verdicts = append(l.verdicts, history.Verdict{Record: index, OutOfOrder: true})
}

func (l *Ledger) reply(r *history.Record) {
	switch e := l.entityOf(r); {
	case e == nil:
	case r.Cause == model.Misrouted:
		e.misrouted++
	case r.Span < 0:
		l.reject(r, "the reply comes before its request")
	default:
		e.roundTrip.add(r.Span)
	}
}
