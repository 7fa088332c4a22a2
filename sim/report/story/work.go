package story

import (
	"slices"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// A real program's reports of its work. The rules are those of the figures (docs/metrics.md): in an entity that has had a
// report, only reports count as work, and messages with one id count as one. Elsewhere a completion counts.

// removal is a real program's completion or delete of a copy.
type removal struct {
	model.Event
	line      *line
	isSuccess bool  // its entity has had no report so far
	poisoned  bool  // a Put to the poison queue came since the delivery
	endLine   *line // of the crash or exit that came next
	wasLast   bool  // the program removed no other message before that
}

// workKey is what a report names.
type workKey struct {
	entity model.EntityID
	id     string
}

func (c *copyLog) removeByReal(e *model.Event, l *line) {
	putAt, wasPut := c.run.poisonPuts[c.entity.Name]
	r := &removal{Event: *e, line: l, poisoned: c.onStorage() && wasPut && c.holder != nil && putAt >= c.holder.at}
	if r.isSuccess = !c.run.HasReports(e.EntityID); r.isSuccess {
		c.msg.addSuccess(c, c.holder, e)
	}
	c.real.removal = r
}

// forgetCompletions takes back the successes that completions stood for, once their entity has had a report.
func (m *messageLog) forgetCompletions(in *topology.Entity) {
	for _, c := range m.copiesIn[in] {
		if r := c.real.removal; r != nil && r.isSuccess {
			r.isSuccess = false
			m.successes[in]--
		}
	}
	if m.successes[in] == 0 {
		delete(m.successes, in)
	}
	m.fates = slices.DeleteFunc(m.fates, func(f fateRecord) bool { return f.entity == in && f.event.Kind == model.EventComplete })
}

func (m *messageLog) workDone(e *model.Event) {
	in, c := m.run.EntityOf(e), m.send.root
	for _, other := range m.copiesIn[in] {
		if other.deliveries > 0 {
			c = other
		}
	}
	m.forgetCompletions(in)
	l := c.add(e, "%s reports that the work is done", e.Consumer)
	wasDone := m.successes[in] > 0
	l.note = m.addSuccess(c, nil, e)
	switch {
	case !e.Repeat:
	case wasDone && c.deliveries > 1:
		m.repeat = c.redelivery
	case in.Service == model.Storage:
		m.repeat = remarkOf(getPage, "Its id had been reported before.")
	default:
		m.repeat = remarkOf(duplicatesPage, "Its id had been reported before. If two messages have that id, "+
			"as after a repeated send, duplicate detection can drop the second.")
	}
}

// programEnds notes the first crash or exit after the removal. Only the run's end shows whether that is worth telling.
func (c *copyLog) programEnds(e *model.Event) {
	r := c.real.removal
	if r.endLine != nil {
		return
	}
	verb := "ends by itself"
	if e.Kind == model.EventCrash {
		verb = topology.CrashVerb(e)
	}
	r.endLine, r.wasLast = c.add(e, "%s %s", model.RealClients, verb), c.run.lastRemoved == r.Offer
}

// judgeRemoval decides at the end of the run what has become of the work.
func (c *copyLog) judgeRemoval(end time.Duration) {
	m, r := c.msg, c.real.removal
	endLine := new(line)
	if r.endLine != nil {
		endLine = r.endLine
	}
	if !c.run.HasReports(r.EntityID) {
		if endLine.note = "If the work was not done by then, it is lost"; !r.wasLast || endLine.kind.event != model.EventCrash {
			endLine.text = ""
		}
		return
	}
	m.forgetCompletions(c.entity)
	switch {
	case m.successes[c.entity] > 0:
		endLine.text = ""
	case c.run.reported[workKey{r.EntityID, r.Message}]:
		endLine.text, m.doneAsAnother = "", true
	case r.poisoned:
		endLine.text, r.line.note = "", "It has just sent a message to "+model.PoisonQueueOf(c.entity.Name)
		m.addFate(outcome{DeadLettered, model.Poisoned}, &r.Event)
	case r.endLine == nil && model.MayStillReport(end-r.At, c.run.SlowestReport(r.EntityID)):
		c.addPlain(end, "The run ends, and its work has not been reported yet")
		m.addFate(outcome{fate: Waiting}, &r.Event)
	default:
		if endLine.text += ", and has not reported the work"; r.endLine == nil {
			c.addPlain(end, "The run ends, and its work has not been reported")
		}
		m.fates = append(m.fates, fateRecord{
			outcome: outcome{fate: Lost}, event: r.Event, entity: c.entity, problems: []problem{r.problem(c.entity)},
		})
	}
}

func (r *removal) problem(in *topology.Entity) problem {
	if r.From == model.Taken {
		return problem{kind: takenByProgram, entity: in}
	}
	return problem{kind: removedBeforeWork, entity: in}
}

// lostWork is the ending of a message that the program removed and never reported.
func lostWork(f fateRecord) remark {
	switch {
	case f.event.From == model.Taken: // SB-RECV-2
		return remarkOf(locksPage, "Lost. Receive-and-delete removed it before its work, which was never reported.")
	case f.entity.Service == model.Storage:
		return remarkOf(getPage, "Lost. The program deleted it and never reported its work. A deleted message does not come again.")
	}
	return remarkOf(locksPage, "Lost. The program completed it and never reported its work. A completed message does not come again.")
}

func receiveInPeekLock(*cureInput) model.Cure {
	return cure("Receive in peek-lock mode, and complete each message after its work")
}

func removeAfterWork(in *cureInput) model.Cure {
	if in.entity.Service == model.Storage {
		return cure("Delete a message only after its work has succeeded")
	}
	return cure("Complete a message only after its work has succeeded")
}

// removedUnseen is the ending of a message for which a real program's completion stands for the work, if it is one.
func (m ending) removedUnseen() (remark, bool) {
	i := slices.IndexFunc(m.copies, func(c *copyLog) bool { return c.real.removal != nil && c.real.removal.isSuccess })
	if i < 0 {
		return remark{}, false
	}
	c := m.copies[i]
	verb := c.on("Completed", "Deleted")
	if c.real.removal.From == model.Taken {
		verb = "Received and deleted"
	}
	sentence := verb + " " + topology.Span(c.real.removal.At-m.send.offer.At) + " after it was sent. The program reports no work in " +
		c.entity.Name + ", so that counts as done."
	if c.deliveries > 1 {
		sentence += " It was delivered " + text.Times(c.deliveries) + ", so its work may have been done more than once."
	}
	return remark{text: sentence}, true
}
