package ledger

import (
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/model"
)

// maxMarks is more than a chart can show.
const maxMarks = 300

// mark notes a fault as it happens.
func (l *Ledger) mark(r *history.Record, detail history.Detail) {
	m := model.Mark{Kind: model.Outage, Target: detail.Target, Window: model.Window{From: r.At, To: max(r.At, r.Until)}}
	switch {
	case r.Kind == model.EventCrash:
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
