package mistake

import (
	"slices"
	"time"

	"example.com/queuelab/sim/model"
)

// leastWork is the shortest time from a completion to its report that is taken for work, and not for the report's own way.
const leastWork = 50 * time.Millisecond

func (f *Finder) onReport(in *entity, e *model.Event) {
	sinceReport := in.lastReportAt
	in.reports, in.lastReportAt = in.reports+1, e.At
	m := f.messages[messageKey{in.ID, e.Offer}]
	if m == nil {
		return
	}
	if e.Repeat {
		m.repeats++
		m.excused = f.explainsRepeat(m)
	}
	m.reported = true
	d := m.reportedDelivery()
	if d == nil {
		return
	}
	if d.state != completed && d.state != taken {
		d.by.finish(d, e.At)
	}
	d.reportedAt = e.At
	if d.state != completed || e.Repeat || f.trouble.excuseOf(d) != noExcuse {
		return
	}
	// A program may also work, complete and then report. Its time is then spent before the completion.
	after, began, overlaps := e.At-d.endedAt, d.at, sinceReport > d.endedAt
	if !overlaps { // It may have waited for the message before.
		began = max(d.at, sinceReport)
	}
	switch {
	case after >= leastWork && after > d.endedAt-began:
		in.early.add(m, d)
	case after < leastWork || !overlaps: // With several handlers, the time before the completion may be work or a wait in a buffer.
		in.justAfter++
	}
}

// reportedDelivery returns the delivery whose work a report ends, or nil if that is not sure.
func (m *message) reportedDelivery() *delivery {
	var open []*delivery
	for i := range m.deliveries {
		d := &m.deliveries[i]
		mayRun := d.state == expired && !d.life.hasEnded() && d.triedAt == model.Never || d == m.last()
		if mayRun && d.reportedAt == model.Never {
			open = append(open, d)
		}
	}
	if len(open) == 1 {
		return open[0]
	}
	return nil
}

// explainsRepeat reports whether a fault may be why a message came again.
func (f *Finder) explainsRepeat(m *message) bool {
	if len(m.deliveries) == 1 { // Another message had its id. A sender that was cut off or started again sends twice.
		return f.trouble.until != noTrouble || f.trouble.othersFailed || m.last().count > 1 // Or a simulated consumer had it.
	}
	if f.trouble.excuseOf(&m.deliveries[0]) != noExcuse {
		return true
	}
	return slices.ContainsFunc(m.deliveries[:len(m.deliveries)-1], func(d delivery) bool {
		return d.state == dropped || d.state == closed || d.letGo
	})
}
