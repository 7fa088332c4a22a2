package mistake

import (
	"maps"
	"slices"
	"time"

	"example.com/queuelab/sim/model"
)

const (
	// settleTime is how long after its report a message is surely not being settled any more.
	settleTime = time.Second
	// idleTime is the same for one that is still held when the run is stopped.
	idleTime = 2 * time.Second
)

// symptom is what the events show of one message. Findings are made of several.
type symptom uint8

const (
	triedLate     symptom = iota // a settlement or a report came after the lock
	ranOut                       // the lock expired, and nothing followed
	waited                       // one of those two, behind earlier messages
	overtaken                    // one of those two, while later messages were finished
	doneUnsettled                // it was reported, and then not settled
	neverTried                   // the program has ended, or the timeout has, and it has passed the message by or settles none
	leftHeld                     // it was unsettled when its receiver or the run was stopped
	staleReceipt
	repeated
	repeatedByFault
	unreported // it was removed, and not reported
	symptomCount
)

type example struct {
	in    *entity
	id    string
	offer uint64
}

// tally counts messages, and keeps the first to have been sent.
type tally struct {
	count int
	example
	delivery delivery
}

func (t *tally) add(m *message, d *delivery) {
	t.merge(tally{1, example{m.in, m.id, m.offer}, *d})
}

func (t *tally) merge(other tally) {
	if other.count > 0 && (t.count == 0 || other.isBefore(t)) {
		t.example, t.delivery = other.example, other.delivery
	}
	t.count += other.count
}

func (t *tally) isBefore(other *tally) bool {
	return t.offer < other.offer || t.offer == other.offer && t.in.ID < other.in.ID
}

type tallies map[*entity]*[symptomCount]tally

func (ts *tallies) add(s symptom, m *message, d *delivery) {
	if *ts == nil {
		*ts = tallies{}
	}
	if (*ts)[m.in] == nil {
		(*ts)[m.in] = new([symptomCount]tally)
	}
	(*ts)[m.in][s].add(m, d)
}

// talliesAt judges every message as it stands, and changes nothing.
func (f *Finder) talliesAt(end time.Duration) tallies {
	all := maps.Clone(f.retired)
	for in, counted := range all {
		all[in] = new(*counted)
	}
	type name struct {
		in *entity
		id string
	}
	reported := map[name]bool{} // Messages with one id are one.
	for _, m := range f.messages {
		if m.reported {
			reported[name{m.in, m.id}] = true
		}
	}
	for _, m := range f.messages {
		judged := *m
		judged.reported = reported[name{m.in, m.id}]
		f.judge(&judged, end, &all)
	}
	return all
}

// judge counts a message once for its locks, by the symptom that says most.
func (f *Finder) judge(m *message, end time.Duration, into *tallies) {
	last := m.last()
	if last.isRemoved() && !m.reported && (last.life.hasEnded() || !model.MayStillReport(end-last.endedAt, 0)) {
		into.add(unreported, m, last)
	}
	if m.repeats > 0 && m.excused {
		into.add(repeatedByFault, m, last)
	} else if m.repeats > 0 {
		into.add(repeated, m, &m.deliveries[max(len(m.deliveries)-2, 0)])
	}
	var worst *delivery
	var found symptom
	byWeight := []symptom{staleReceipt, triedLate, doneUnsettled, ranOut, neverTried, leftHeld}
	for i := range m.deliveries {
		d := &m.deliveries[i]
		s, has := f.symptomOf(m, d, end)
		if has && (worst == nil || slices.Index(byWeight, s) < slices.Index(byWeight, found)) {
			worst, found = d, s
		}
	}
	if worst == nil {
		return
	}
	into.add(found, m, worst)
	switch {
	case found != triedLate && found != ranOut:
	case worst.buffer.waited:
		into.add(waited, m, worst)
	case worst.buffer.overtaken:
		into.add(overtaken, m, worst)
	}
}

func (d *delivery) isRemoved() bool {
	return d.state == completed || d.state == taken || d.state == expired && d.triedAt != model.Never && !d.refused && !d.staleUpdate
}

func (d *delivery) removedAt() time.Duration {
	if d.state == expired {
		return d.triedAt
	}
	return d.endedAt
}

func (f *Finder) symptomOf(m *message, d *delivery, end time.Duration) (_ symptom, has bool) {
	excuse := d.excuse
	if d.state == held {
		excuse = f.trouble.excuseOf(d)
	}
	in, isDone := m.in, d.reportedAt != model.Never
	switch {
	case d.staleUpdate:
		return staleReceipt, true
	case d.state != held && d.state != expired && d.state != closed, excuse == byFault:
		return 0, false
	case excuse == bySkip: // The program's clock has not moved, so it would still try to settle.
		return neverTried, f.exited && !in.triesToSettle && !in.RequiresSession
	case d.state == expired && !d.letGo:
		return symptomOfExpired(in, d)
	case isDone && (f.exited || end-d.reportedAt > idleTime && d.wasLeftBehind(in)):
		return doneUnsettled, true
	case f.exited && d.by.highestSettled > d.number && in.Service != model.Storage && !in.RequiresSession:
		return neverTried, true // Each session has a buffer of its own, so there the order says nothing.
	case in.triesToSettle:
		return 0, false
	case f.exited:
		return neverTried, true
	case d.state == held && !d.letGo && end-d.at < idleTime:
		return 0, false
	}
	return leftHeld, true
}

// wasLeftBehind tells a message that was forgotten from one of a batch, which is to be settled when all of that is done.
func (d *delivery) wasLeftBehind(in *entity) bool {
	r := d.by
	return r.highestSettled > d.number || !in.triesToSettle && (r.lastDeliveryAt > d.reportedAt || r.finished >= r.deliveries)
}

func symptomOfExpired(in *entity, d *delivery) (_ symptom, has bool) {
	switch {
	case d.triedAt != model.Never:
		return triedLate, true
	case d.reportedAt < d.endedAt-min(settleTime, (d.endedAt-d.at)/2):
		return doneUnsettled, true
	case d.reportedAt != model.Never:
		return triedLate, true
	case in.Service == model.Storage: // To let the timeout end is how a worker there gives a message back.
		return neverTried, !in.triesToSettle
	}
	return ranOut, true
}
