package story

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
)

// messageLog turns the events of one offered message into lines, as they come. It passes each event to the log of the
// send, of a copy or of a delivery, and gathers what the ending needs.
type messageLog struct {
	run    *runStats
	send   *sendLog
	parent *messageLog // of the message whose handler sent this one

	copies    []*copyLog
	copiesIn  map[*topology.Entity][]*copyLog
	copyByKey map[copyKey]*copyLog
	transfers map[string]transfer // by the entity that a copy is on its way to
	held      []*delivery         // from each delivery until its client lets go

	fates     []fateRecord
	repeat    remark // why its work was done again
	lateCall  remark // a settlement by an external client that came too late
	denied    remark // why no consumer could receive it
	delayed   bool   // it was scheduled or deferred
	backedOff bool
	parked    []*copyLog // those whose retries wait in a topic
	overtaker map[*topology.Entity]model.Event
	successes map[*topology.Entity]int
	doneAt    time.Duration // of its first success
	waited    time.Duration
	longWait  longWait
	roundTrip time.Duration // of a reply; negative if it is none
	pages     []Link        // for the features that played a part

	doneAsAnother bool // the real program reported another message that has its id
}

type copyKey struct {
	entity *topology.Entity
	copy   uint32
}

// transfer is a copy being forwarded or dead-lettered. The enqueue that ends it comes at the same time.
type transfer struct {
	from    *copyLog
	at      time.Duration
	isRetry bool // a topic passes on a copy that a consumer has scheduled
}

// remark is a sentence of an ending, with the page that backs it.
type remark struct {
	text     string
	page     Link
	problems []problem // what there may be a cure for
	// retriesLeft marks a remark which says that the message will be tried again, up to a limit.
	retriesLeft bool
}

func remarkOf(page Link, sentence string, problems ...problem) remark {
	return remark{text: sentence, page: page, problems: problems}
}

// fateRecord is a fate, with what was known when it was decided.
type fateRecord struct {
	outcome
	event      model.Event
	entity     *topology.Entity
	redelivery remark // of the copy; for a repeat, its cause
	problems   []problem
}

func newMessageLog(run *runStats, offer *model.Event, parent *messageLog) *messageLog {
	m := &messageLog{
		run: run, parent: parent, roundTrip: -1, copyByKey: map[copyKey]*copyLog{}, transfers: map[string]transfer{},
		overtaker: map[*topology.Entity]model.Event{}, successes: map[*topology.Entity]int{},
		copiesIn: map[*topology.Entity][]*copyLog{},
	}
	m.send = newSendLog(m, offer)
	return m
}

// observe takes an event of the log's own message.
func (m *messageLog) observe(e *model.Event) {
	if e.Kind != model.EventOffer && e.Kind != model.EventClaimCheck {
		m.send.reachBroker(e)
	}
	if e.Cause == model.MessageNotFound && m.run.IsReal(e.Consumer) && m.run.EntityOf(e).Service == model.Storage {
		if e.Kind == model.EventCall { // A refused Update has no other event.
			m.copyOf(e).receiptRefused(e)
		}
		return
	}
	if taken := m.observeBackOff(e); !taken {
		m.route(e)
	} else if e.Kind == model.EventDuplicate {
		return
	}
	if o, ok := outcomeOf(m.run.Topology, e, m.send.unanswered); ok {
		m.addFate(o, e)
	}
}

func (m *messageLog) route(e *model.Event) {
	switch e.Kind {
	case model.EventReplace:
		m.copyOf(e).replace(e)
	case model.EventWorkDone:
		m.workDone(e)
	case model.EventReplyLost:
		m.observeOther(e)
	case model.EventOffer, model.EventClaimCheck, model.EventAcknowledge, model.EventSendFail, model.EventDuplicate,
		model.EventFilter, model.EventUnmatched, model.EventPark, model.EventUnpark:
		m.send.observe(m.sourceOf(e), e)
	case model.EventEnqueue:
		from := m.sourceOf(e)
		m.addCopy(from, e).enqueue(from, e)
	case model.EventActivate, model.EventDeliver, model.EventRenew, model.EventRelease, model.EventDefer, model.EventComplete,
		model.EventDeadLetter, model.EventExpire, model.EventLose, model.EventCancel, model.EventForward:
		m.copyOf(e).observe(e)
	case model.EventBuffer, model.EventRun, model.EventRunEnd, model.EventRunCut, model.EventCheckpoint,
		model.EventRenewalOver, model.EventRenewFail, model.EventLockLost, model.EventLetGo, model.EventRunWait,
		model.EventRunResume, model.EventBackOff:
		m.deliveryOf(e).observe(e)
	case model.EventReply:
		m.reply(e)
	case model.EventCall, model.EventRetry:
		m.call(e)
	}
}

func (m *messageLog) reply(e *model.Event) {
	if e.Cause == model.Misrouted {
		m.copyOf(e).add(e, "%s has the reply to someone else's request", e.Consumer)
		return
	}
	m.roundTrip = e.Span
	m.copyOf(e).add(e, "%s has its reply, %s after the request was sent", e.Consumer, topology.Span(e.Span))
}

// call gives a call to the caller's oldest delivery, or else to the send.
func (m *messageLog) call(e *model.Event) {
	i := slices.IndexFunc(m.held, func(d *delivery) bool { return d.worker == topology.WorkerOf(e) && !d.crashed })
	if i >= 0 {
		m.held[i].call(e)
	} else if e.Kind == model.EventRetry && isSend(e.Operation) {
		m.send.retry(e)
	}
}

func (m *messageLog) addFate(o outcome, e *model.Event) {
	if slices.ContainsFunc(m.fates, func(f fateRecord) bool { return f.outcome == o }) {
		return
	}
	f := fateRecord{outcome: o, event: *e, entity: m.run.EntityOf(e), problems: problemsBehind(m, e)}
	if c := m.copyByKey[copyKey{f.entity, e.Copy}]; o.fate == RunTwice {
		f.redelivery = m.repeat
	} else if c != nil {
		f.redelivery = c.redelivery
	}
	m.fates = append(m.fates, f)
}

// redeliveries says why each copy last had to be delivered again.
func (m *messageLog) redeliveries() (all []remark) {
	for _, c := range m.copies {
		if c.redelivery.text != "" || len(c.redelivery.problems) > 0 {
			all = append(all, c.redelivery)
		}
	}
	return all
}

// whyAgain gives the cause of a repeated success. A failure in between is not the cause: either an earlier delivery did
// the work and left the copy in place, or there is a second copy.
func (m *messageLog) whyAgain(c *copyLog, d *delivery) remark {
	if first := c.firstSuccess; first != nil && d != nil {
		if d.at < first.at {
			first = d
		}
		return first.cameBack
	}
	for _, other := range m.copiesIn[c.entity] {
		if other.secondCopy.text != "" {
			return other.secondCopy
		}
	}
	return remark{}
}

func (m *messageLog) addPage(page Link) {
	if !slices.Contains(m.pages, page) {
		m.pages = append(m.pages, page)
	}
}

// addSuccess counts a successful run, or a completion by an external client. It returns any note for the step.
func (m *messageLog) addSuccess(c *copyLog, d *delivery, e *model.Event) string {
	if e.Repeat {
		m.repeat = m.whyAgain(c, d)
	}
	c.firstSuccess = cmp.Or(c.firstSuccess, d)
	if len(m.successes) == 0 {
		m.doneAt = e.At
	}
	m.successes[c.entity]++
	switch other, known := m.overtaker[c.entity]; {
	case e.Repeat:
		return "The work has now been done " + text.Times(max(m.successes[c.entity], 2))
	case !isHarmfulOrder(m.run.Topology, e):
	case known && units.FormatMoment(other.At) == units.FormatMoment(e.At):
		return fmt.Sprintf("%s, sent later, was done %s earlier", other.Message, topology.Span(e.At-other.At))
	case known:
		return fmt.Sprintf("%s, sent later, was done at %s", other.Message, units.FormatMoment(other.At))
	}
	return ""
}

// isFirstSuccess reports whether an event is the first success of its message in its entity.
func isFirstSuccess(known *topology.Topology, e *model.Event) bool {
	succeeds := e.Kind == model.EventRunEnd && e.Cause == model.None || e.Kind == model.EventWorkDone ||
		e.Kind == model.EventComplete && known.IsExternal(e.Consumer) && !known.HasReports(e.EntityID)
	return succeeds && !e.Repeat
}

func (m *messageLog) copyOf(e *model.Event) *copyLog {
	if c := m.copyByKey[copyKey{m.run.EntityOf(e), e.Copy}]; c != nil {
		return c
	}
	return m.addCopy(m.sourceOf(e), e) // dead-lettered or forwarded on arrival
}

func (m *messageLog) addCopy(from *copyLog, e *model.Event) *copyLog {
	c := &copyLog{
		timeline: timeline{lastOrder: from.lastOrder}, run: m.run, msg: m,
		entity: m.run.EntityOf(e), number: e.Copy, enqueuedAt: e.At, rule: e.Rule, session: e.Session,
	}
	from.next, m.copies = append(from.next, c), append(m.copies, c)
	m.copyByKey[copyKey{c.entity, e.Copy}], m.copiesIn[c.entity] = c, append(m.copiesIn[c.entity], c)
	return c
}

func (m *messageLog) removeCopy(c *copyLog) {
	isIt := func(other *copyLog) bool { return other == c }
	m.copies, m.copiesIn[c.entity] = slices.DeleteFunc(m.copies, isIt), slices.DeleteFunc(m.copiesIn[c.entity], isIt)
}

// sourceOf finds the copy that has just passed the message to the event's entity, or to its topic.
func (m *messageLog) sourceOf(e *model.Event) *copyLog {
	to := m.run.EntityOf(e)
	if t, ok := m.transfers[to.Name]; ok && t.at == e.At {
		return t.from
	}
	if t, ok := m.transfers[to.Parent]; ok && t.at == e.At && to.Kind == model.SubscriptionEntity {
		return t.from
	}
	for _, c := range slices.Backward(m.copies) {
		if to.Kind == model.PoisonEntity && c.entity == to.Owner || e.Cause == model.FailedOver && c.entity == to {
			return c
		}
	}
	return m.send.root
}

// deliveryOf finds the delivery that a client's event is about. Counts repeat in a dead-letter queue and after dropped
// locks, so the state must fit too.
func (m *messageLog) deliveryOf(e *model.Event) (found *delivery) {
	c, external := m.copyOf(e), m.run.IsExternal(e.Consumer)
	if external && c.holder != nil && c.holder.count == e.Delivery && c.holder.worker == topology.WorkerOf(e) && c.holder.stale() {
		return c.holder // Its events do not say which of two equal counts they mean, and the latest is the likeliest.
	}
	for _, d := range m.held {
		if d.copy == c && d.worker == topology.WorkerOf(e) && d.count == e.Delivery {
			found = d
			if d.expects(e) {
				break
			}
		}
	}
	switch {
	case found != nil:
		return found
	case external && c.holder != nil && c.holder.count == e.Delivery: // It has used another client's token.
		return c.holder
	}
	return c.addDelivery(e) // A direct call has no EventDeliver.
}

// concernsOthers reports whether an event can matter to a message that it does not name.
func concernsOthers(known *topology.Topology, e *model.Event) bool {
	switch e.Kind {
	case model.EventCrash, model.EventDisconnect, model.EventOutage, model.EventSkip, model.EventExit, model.EventSessionRelease,
		model.EventSessionRenew, model.EventStop:
		return true
	case model.EventReplyLost:
		return e.Offer == 0
	case model.EventDeliver:
		return e.Session != ""
	}
	return isFirstSuccess(known, e)
}

// observeOther takes an event that concerns others.
func (m *messageLog) observeOther(e *model.Event) {
	switch e.Kind {
	case model.EventStop:
		for _, d := range m.held {
			if d.worker == topology.WorkerOf(e) {
				d.workerStops(e)
			}
		}
	case model.EventCrash:
		for _, d := range m.held {
			if d.worker == topology.WorkerOf(e) {
				d.workerCrashes(e)
			}
		}
		if m.run.IsReal(e.Consumer) {
			m.eachCopy((*copyLog).observeProgram, e)
		}
	case model.EventOutage, model.EventSkip, model.EventExit:
		m.eachCopy((*copyLog).observeProgram, e)
	case model.EventDisconnect:
		m.eachCopy((*copyLog).disconnect, e)
	case model.EventReplyLost:
		if !isSend(e.Operation) { // The send's failure follows.
			m.eachCopy((*copyLog).replyLost, e)
		}
	case model.EventRunEnd, model.EventComplete, model.EventWorkDone:
		if e.Offer < m.send.offer.Offer || e.Session != m.send.offer.Session {
			return
		}
		if _, known := m.overtaker[m.run.EntityOf(e)]; !known {
			m.overtaker[m.run.EntityOf(e)] = *e
		}
	default:
		for _, c := range m.copiesIn[m.run.EntityOf(e)] {
			if c.state != model.Gone && c.session == e.Session && c.entity.RequiresSession {
				c.observeSession(e)
			}
		}
	}
}

func (m *messageLog) eachCopy(observe func(*copyLog, *model.Event), e *model.Event) {
	for _, c := range m.copies {
		observe(c, e)
	}
}

// end tells where the run's end leaves each copy.
func (m *messageLog) end(at time.Duration) {
	m.send.root.end(at)
	for _, c := range m.parked {
		c.state = model.Scheduled
	}
	for _, c := range m.copies {
		c.end(at)
	}
	slices.SortStableFunc(m.fates, func(a, b fateRecord) int { return a.compare(b.outcome) })
}

// outcomes lists the message's outcomes, worst first.
func (m *messageLog) outcomes() (all []outcome) {
	for _, f := range m.fates {
		if f.fate != Waiting || len(m.successes) == 0 {
			all = append(all, f.outcome)
		}
	}
	if len(m.successes) > 0 || m.doneAsAnother {
		all = append(all, outcome{fate: Done})
	}
	return all
}

func (m *messageLog) worst() Fate {
	if all := m.outcomes(); len(all) > 0 {
		return all[0].fate
	}
	return Waiting
}

// awaitsNobody reports whether all that happened to the message is that it lies where no consumer reads.
func (m *messageLog) awaitsNobody() bool {
	return m.worst() == Waiting && len(m.copies) > 0 && !slices.ContainsFunc(m.copies, func(c *copyLog) bool { return !c.isUnread() })
}
