package ledger

import (
	"slices"

	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/model"
)

// maxMarks is more than a chart can show.
const maxMarks = 300

// markEnd takes the end of an instance's process. One that was told to stop lengthens the mark of that order.
func (l *Ledger) markEnd(r *history.Record) {
	if c := l.clientOf(r); c != nil && c.stopMark != 0 {
		m := &l.marks[c.stopMark-1]
		m.To, c.stopMark = max(m.To, r.At), 0
		if r.Until != model.Never {
			m.To = max(m.To, r.Until)
		}
	}
	if r.Kind == model.EventCrash && r.Cause != model.GraceEnded {
		l.mark(r, history.Detail{})
	}
}

// markStop makes one mark of all the groups of a deploy. A scale-in is no fault.
func (l *Ledger) markStop(r *history.Record) {
	c := l.clientOf(r)
	if c == nil || r.Cause == model.ScaledIn {
		return
	}
	m := model.Mark{Kind: model.Stop, Target: c.Name, Window: model.Window{From: r.At, To: r.At}}
	if r.Cause == model.Deployed {
		m.Kind = model.Deploy
	}
	c.stopMark = 1 + slices.IndexFunc(l.marks, func(old model.Mark) bool {
		return old.Kind == m.Kind && old.Target == m.Target && old.To >= r.At
	})
	if c.stopMark == 0 && len(l.marks) < maxMarks {
		l.marks = append(l.marks, m)
		c.stopMark = len(l.marks)
	}
}

// mark notes a fault as it happens.
func (l *Ledger) mark(r *history.Record, detail history.Detail) {
	m := model.Mark{Kind: model.Outage, Target: detail.Target, Window: model.Window{From: r.At, To: max(r.At, r.Until)}}
	switch {
	case r.Kind == model.EventSlow:
		m.Kind = model.Slow
	case r.Kind == model.EventCrash:
		if r.Until == model.Never { // It was being removed.
			m.To = r.At
		}
		m.Kind = model.Crash
		if c := l.clientOf(r); c != nil && c.Producer == nil {
			m.Target = c.Name
		}
		if l.isReal(r) {
			l.endProgram()
		}
	case r.Kind == model.EventDisconnect:
		m.Kind = model.Disconnect
		if c := l.clientOf(r); c != nil {
			m.Target = c.Name
		}
	case r.Kind == model.EventDropLocks:
		m.Kind = model.DropLocks
		if e := l.entityOf(r); e != nil {
			m.Target = e.Name
		}
	case r.Kind == model.EventFailover || detail.Planned:
		m.Kind = model.Failover
	}
	if m.Target == "" {
		l.reject(r, "it names no consumer or service")
		return
	}
	// A crash or a disconnect of several instances is one mark.
	for i := len(l.marks) - 1; i >= 0 && l.marks[i].From == m.From; i-- {
		if same := &l.marks[i]; same.Kind == m.Kind && same.Target == m.Target {
			same.To = max(same.To, m.To)
			return
		}
	}
	if len(l.marks) < maxMarks {
		l.marks = append(l.marks, m)
	}
}
