package ledger

import (
	"time"

	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/model"
)

// realClients is what clients that are not simulated have done in one entity. Until one of them reports work there, a
// completion stands for a success. From then on only reports do, for the whole run.
type realClients struct {
	entity      model.EntityID
	completions counters // the successes, if there is never a report
	reporting   bool
	works       map[string]uint32 // by message id and alias
	sessions    map[string]*sessionOrder
	// The copies that were removed and have not been reported, those of forgotten works too.
	removed, poisoned int64
	slowest           time.Duration // from a delivery to its report
}

func (l *Ledger) realClientsOf(r *history.Record, e *entity) *realClients {
	if e.real != nil {
		return e.real
	}
	e.real = &realClients{entity: r.Entity}
	if l.works != nil {
		e.real.works, e.real.sessions = map[string]uint32{}, map[string]*sessionOrder{}
		l.works.entities = append(l.works.entities, e)
	}
	return e.real
}

// complete takes a real client's completion.
func (l *Ledger) complete(index int, r *history.Record) {
	e, m := l.entityOf(r), l.offerOf(r)
	if e == nil || m == nil {
		return
	}
	real := l.realClientsOf(r, e)
	if l.works != nil {
		l.removeWork(r, e, m)
	}
	if !real.reporting {
		l.succeed(index, r, e, &real.completions, m, m.progress.in(r.Entity, &l.moreProgress))
	}
}

func (l *Ledger) removeWork(r *history.Record, e *entity, m *offer) {
	id, w := l.workOf(r, e, m)
	if w.list == nil { // It had been forgotten.
		w.goneAt = r.At
		l.works.putInList(id)
	}
	w.life, w.plotted = l.works.life, w.plotted || !e.real.reporting
	switch {
	case w.done:
	case e.Service == model.Storage && l.works.poisonPuts[e.Name] > 0:
		l.works.poisonPuts[e.Name]--
		w.poisoned++
		e.real.poisoned++
	default:
		w.removed++
		e.real.removed++
	}
}

// finish marks a work as done.
func (ws *works) finish(id uint32) {
	w := ws.all.At(id)
	real := w.entity.real
	real.removed, real.poisoned = real.removed-int64(w.removed), real.poisoned-int64(w.poisoned)
	if w.poisoned > 0 { // The Put was for another message.
		ws.poisonPuts[w.entity.Name] += int(w.poisoned)
	}
	w.done, w.removed, w.poisoned = true, 0, 0
	if w.list != nil {
		ws.putInList(id)
	}
}

// shareSuccess lets a simulated run and the real clients' reports of the same message know of each other.
func (l *Ledger) shareSuccess(r *history.Record, e *entity, p *progress) {
	if l.works == nil {
		return
	}
	if id := e.real.works[l.works.messageID(r.Message)]; id != 0 {
		p.succeeded = p.succeeded || l.works.all.At(id).done
		l.works.finish(id)
	}
}

// workDone counts a report as a run that has succeeded.
func (l *Ledger) workDone(index int, r *history.Record, reported *history.Reported) {
	e := l.entityOf(r)
	if e == nil {
		return
	}
	if reported == nil || e.real == nil || e.real.works[reported.ID] == 0 {
		l.reject(r, "no real client has had its message")
		return
	}
	id := e.real.works[reported.ID]
	w := l.works.all.At(id)
	if !e.real.reporting && e.consumers == nil {
		e.sessionless = order{} // It has only seen completions.
	}
	e.real.reporting, e.real.slowest = true, max(e.real.slowest, r.At-w.deliveredAt)
	e.reports++
	e.lastRunEnd, w.awaited = r.At, false
	if !w.plotted {
		l.plotSuccess(r.At, e)
	}
	w.plotted = false
	if w.done {
		e.repeatedReports++
		l.countRepeat(index, &e.counters)
		return
	}
	l.works.finish(id)
	number := int64(w.Offer)
	if m := l.messages.At(uint32(w.message)); m.number == number {
		m.progress.in(r.Entity, &l.moreProgress).succeeded = true
	}
	e.latency.add(r.At - w.OfferedAt)
	o := &e.sessionless
	if w.session != nil {
		o = &w.session.order
	}
	o.add(r.At, number)
	if number < o.before {
		l.countOutOfOrder(index, &e.counters, w.session != nil)
	}
}

// inWorkAt counts the copies that were removed and have not been reported, but that the program may still be working on.
func (l *Ledger) inWorkAt(end time.Duration) map[*entity]int64 {
	if l.works == nil {
		return nil
	}
	inWork := map[*entity]int64{}
	for id := l.works.goneNotDone.Head; id != 0; id = l.works.links.At(id).Next {
		w := l.works.all.At(id)
		if real := w.entity.real; real.reporting && w.life == l.works.life && model.MayStillReport(end-w.goneAt, real.slowest) {
			inWork[w.entity] += int64(w.removed)
		}
	}
	return inWork
}

// withRealClients returns the entity's counters as results give them. InWork of the copies that were not reported are
// pending, and the rest are lost.
func (e *entity) withRealClients(inWork int64) *counters {
	if e.real == nil {
		return &e.counters
	}
	t := new(counters)
	t.merge(&e.counters)
	if !e.real.reporting {
		t.merge(&e.real.completions)
		return t
	}
	t.moves[model.EventComplete] -= e.real.removed + e.real.poisoned
	t.moves[model.EventLose] += e.real.removed - inWork
	t.moves[model.EventDeadLetter] += e.real.poisoned
	return t
}
