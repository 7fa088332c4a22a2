package story

import (
	"fmt"
	"slices"
	"strings"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/ordered"
)

// ending says what became of a message, and why. It is made after the run's end.
type ending struct{ *messageLog }

func (m ending) remarks() (all []remark) {
	add := func(remarks ...remark) { all = append(all, remarks...) }
	worst, done := m.worst(), len(m.successes) > 0
	if done && (!worst.harmsWork() || worst == Unmatched) {
		add(m.done())
	}
	if m.doneAsAnother {
		add(remark{text: "The program reported the work of another message with this id, and such messages count as one."})
	}
	if done && !worst.harmsWork() {
		add(m.redeliveries()...) // before its consequences
	}
	for _, f := range m.fates {
		switch {
		case f.fate == RunTwice && worst.worseThan(RunTwice):
			add(whyRepeated(f), remark{text: "Meanwhile its work was done " + m.timesDone(f) + "."})
		case f.fate == OutOfOrder && worst.harmsWork():
			add(remark{text: "It was also out of order."})
		case (f.fate == Redelivered || f.outcome == droppedRetry) && worst.harmsWork():
		default:
			add(m.remarksOn(f)...)
		}
	}
	add(m.lateCall)
	if (worst == Expired || worst == DeadLettered) && m.successes[m.fates[0].entity] == 1 {
		add(remark{text: "Its work was done, however."})
	}
	switch {
	case slices.ContainsFunc(all, func(r remark) bool { return r.text != "" }):
	case len(m.copies) > 0:
		add(remark{text: "No handler ran it."})
	default:
		add(remark{text: "It was never stored."})
	}
	if !worst.harmsWork() {
		add(m.send.passedOver())
	}
	if worst == OutOfOrder || !worst.worseThan(Redelivered) {
		add(remark{problems: []problem{m.longWait.worthCuring()}})
	}
	if !worst.harmsWork() || !slices.ContainsFunc(all, func(r remark) bool { return r.page != Link{} }) {
		for _, page := range slices.Backward(m.pages) { // The later a feature plays a part, the more particular it is.
			add(remark{page: page})
		}
	}
	return all
}

// generalPage serves a story in which no particular feature plays a part.
func (m ending) generalPage() Link {
	switch to := m.send.to; {
	case hasQueueTrigger(to):
		return queueTriggerPage
	case to.Service == model.Storage:
		return getPage
	case to.Service == model.ServiceBus && len(m.successes) > 0:
		return locksPage
	}
	return queuesPage
}

func (m ending) timesDone(f fateRecord) string { return text.Times(max(m.successes[f.entity], 2)) }

func (m ending) done() remark {
	if removed, isUnseen := m.removedUnseen(); isUnseen {
		return removed
	}
	took := m.doneAt - m.send.offer.At
	sentence := "Done once,"
	if len(m.successes) > 1 {
		sentence = fmt.Sprintf("Done once in each of %d places, the first", len(m.successes))
	}
	if took == 0 {
		return remark{text: sentence + " as soon as it was sent."}
	}
	sentence += " " + topology.Span(took) + " after it was sent"
	switch {
	case len(m.copies) > 1 || m.waited < took/2 || m.waited >= took:
	case topology.Span(m.waited) == topology.Span(took):
		sentence += ", nearly all of it waiting"
	default:
		sentence += ", of which " + topology.Span(m.waited) + " was waiting"
	}
	return remark{text: sentence + "."}
}

func (m ending) remarksOn(f fateRecord) []remark {
	switch f.fate {
	case DeadLettered:
		return m.deadLettered(f)
	case RunTwice:
		return []remark{{text: "Run " + m.timesDone(f) + "."}, whyRepeated(f)}
	case Stuck:
		return m.stuck(f)
	case OutOfOrder:
		return []remark{m.outOfOrder(f)}
	case Redelivered:
		return m.redeliveries()
	case Waiting:
		return []remark{m.waiting()}
	}
	r := m.simpleRemark(f)
	r.problems = f.problems
	return []remark{r}
}

// simpleRemark is for the fates whose problems were all found when they were decided.
func (m ending) simpleRemark(f fateRecord) remark {
	switch storage := f.entity.Service == model.Storage; {
	case f.fate == Lost:
		return m.lost(f)
	case f.fate == Refused:
		return m.send.refusedRemark(f)
	case f.fate == Expired && storage:
		return remarkOf(putPage, "Expired. Storage deletes an expired message, and tells nobody.")
	case f.fate == Expired:
		return remarkOf(expirationPage, "Expired. Service Bus deletes an expired message, and tells nobody.")
	case f.fate == Unmatched:
		return remarkOf(filtersPage,
			"Unmatched. A message that no rule selects is discarded, not dead-lettered, and its sender is not told.")
	case f.fate == Misrouted && f.entity.RequiresSession: // SB-PAT-4
		return remarkOf(payloadsPage, "Misrouted. Accepting the next session takes anyone's replies.")
	case f.fate == Misrouted:
		return remarkOf(payloadsPage, "Misrouted. Receivers of one queue compete, whatever the correlationId.")
	case f.fate == Deduplicated && len(m.copies) > 0 && f.cause != droppedRetry.cause:
		return remarkOf(duplicatesPage, "Duplicate detection dropped a copy, since its messageId had come before.")
	case f.fate == Deduplicated && len(m.copies) > 0:
		return remarkOf(duplicatesPage, "Duplicate detection dropped the repeat, so it was stored only once.")
	case f.fate == Deduplicated:
		return remarkOf(duplicatesPage, "Dropped as a duplicate. Only the messageId is compared, and the sender is not told.")
	case storage:
		return remarkOf(putPage, "Cancelled before it became visible.")
	}
	return remarkOf(sequencingPage, "Cancelled before it was due.")
}

func whyRepeated(f fateRecord) remark {
	switch {
	case f.redelivery.text != "":
		return f.redelivery
	case f.entity.Service == model.Storage:
		return remarkOf(getPage, "Delivery is at least once, so a handler must be safe to repeat.")
	case f.entity.Kind == model.SubscriptionEntity: // SB-TOP-5
		return remarkOf(filtersPage,
			"Each matching rule with an action makes a copy of its own, so "+f.entity.Name+" got more than one (action).")
	}
	return remarkOf(forwardingPage, "More than one copy of it reached "+f.entity.Name+", and each was handled.")
}

func (m ending) lost(f fateRecord) remark {
	switch {
	case f.event.Kind == model.EventComplete:
		return lostWork(f)
	case f.cause == model.AutoDeletedOnIdle:
		return lostOnIdle(f)
	case f.cause == model.MessagingEntityNotFound && f.entity.Kind == model.DeadLetterEntity: // SB-DLQ-1
		return remarkOf(deadLetterPage, "Lost. A dead-letter queue is deleted with its queue or subscription.")
	case f.cause == model.MessagingEntityNotFound:
		return remark{text: "Lost. Deleting an entity deletes its messages, and none is dead-lettered."}
	case f.cause == model.FailedOver && f.entity.Service == model.Storage:
		return remarkOf(redundancyPage,
			"Lost. Storage copies to its second region asynchronously, so a failover can lose the latest writes (redundancy).")
	case f.cause == model.FailedOver && m.run.ServiceBus.Geo.Mode == model.Asynchronous:
		return remarkOf(geoReplicationPage, "Lost. Asynchronous replication had not copied it yet.")
	case f.cause == model.FailedOver:
		return remarkOf(geoRecoveryPage, "Lost to the consumers: it stays behind in the old region. "+
			"Geo-disaster recovery copies entities and settings, never messages; Geo-Replication copies both.")
	case f.entity.Kind == model.DirectEntity:
		return remarkOf(queuesPage, "Lost. A direct call is stored nowhere; a queue would have kept it for another attempt.")
	case f.cause == model.Stopped:
		return remarkOf(prefetchPage, "Lost. In receive-and-delete a prefetched message cannot be given back (mode, prefetchCount).")
	case f.cause == model.HandlerFailed || f.cause == model.DependencyFull:
		return remarkOf(locksPage, "Lost. In peek-lock it would have been abandoned and delivered again (mode, maxDeliveryCount).")
	}
	return remarkOf(locksPage, "Lost. In peek-lock it would have come back when its lock expired (lockDuration).")
}

func (m ending) deadLettered(f fateRecord) []remark {
	head := remarkOf(deadLetterPage, "Dead-lettered as "+f.cause.String()+".", f.problems...)
	why, c := f.redelivery, m.copyByKey[copyKey{f.entity, f.event.Copy}]
	if why.retriesLeft { // They are used up.
		why = remark{problems: why.problems}
	}
	switch f.cause {
	case model.Poisoned:
		head.text = "Moved to the poison queue. The consumer moved it: Storage itself has no dead-letter queue."
		head.page = queueTriggerPage
		return []remark{head, why}
	case model.DeadLetteredByHandler:
		if c.holder.gaveUp() {
			head.text = "Dead-lettered by its consumer after the last attempt of its back-off, not by the delivery limit."
			head.problems = why.problems
			break
		}
		head.text = "Dead-lettered by its handler, not by the delivery limit."
		if c.byExternal(&f.event) {
			head.text = "Dead-lettered by its receiver, not by the delivery limit."
		}
		if c.byDefaultRule {
			head.text += " It reached " + f.entity.Name + " only because of the rule $Default."
			head.page = filtersPage
		}
	case model.DestinationRefused: // SB-DLQ-13: Azure publishes no reason for it
		head.text, head.page = "Dead-lettered at the source, and not forwarded later.", forwardingPage
	case model.SessionIDIsNull:
		head.text = "Dead-lettered because it has no sessionId."
	case model.MaxTransferHopCountExceeded:
		head.page = forwardingPage
	case model.TTLExpiredException:
		head.page = expirationPage
	}
	if f.cause != model.MaxDeliveryCountExceeded {
		why = remark{}
	} else if f.redelivery.retriesLeft && c.deliveries > 1 {
		why.text = fmt.Sprintf("An abandoned message comes back with no delay. Its %s deliveries took %s.",
			text.Count(c.deliveries), topology.Span(f.event.At-c.firstDeliveredAt))
	} else if c.entity.MaxDeliveryCount == 1 {
		why.text = strings.TrimSpace(why.text + " It had no second delivery (maxDeliveryCount is 1).")
	}
	i := slices.IndexFunc(m.copies, func(c *copyLog) bool { return c.entity.IsSideQueue() && c.state == model.Available })
	if i < 0 {
		return []remark{head, why}
	}
	until := "someone receives it"                           // SB-DLQ-4
	if to := deadLettersGoTo(m.copies[i].entity); to != "" { // SB-FWD-9
		until = to + " can take it"
	}
	return []remark{head, why, {text: "It stays in the dead-letter queue until " + until + "."}}
}

// deadLettersGoTo names the entity that a dead-letter queue forwards to, or is "" for any other entity.
func deadLettersGoTo(entity *topology.Entity) string {
	if entity.Kind != model.DeadLetterEntity {
		return ""
	}
	return entity.Owner.ForwardDeadLetteredMessagesTo
}

// firstReader is the entity's first simulated consumer, or one with no settings.
func firstReader(entity *topology.Entity) *model.Consumer {
	if len(entity.Readers) == 0 {
		return &model.Consumer{}
	}
	return entity.Readers[0]
}

func (m ending) stuck(f fateRecord) []remark {
	entity, why := f.entity, f.redelivery
	head := fmt.Sprintf("Still in %s after being delivered %s.", entity.Name, text.Times(f.event.Delivery))
	switch {
	case f.event.To == model.Deferred:
		const stays = "Still deferred. It never comes back by itself: someone must ask for it by its sequence number."
		return []remark{remarkOf(deferralPage, stays, problemIn(neverFetched, entity))}
	case entity.Service == model.Storage && f.event.Delivery > 2 && firstReader(entity).MaxDequeueCount == 0:
		noLimit := remarkOf(getPage,
			head+" Storage sets no limit on that: it comes back until it expires, unless the consumer moves it away.")
		if len(m.successes) == 0 { // Otherwise the message is not at fault.
			noLimit.problems = []problem{problemIn(noDequeueLimit, entity)}
		}
		if len(why.problems) == 0 {
			return []remark{noLimit}
		}
		return []remark{noLimit, why}
	case entity.IsSideQueue() && entity.Service == model.ServiceBus: // SB-DC-6
		return []remark{remarkOf(deadLetterPage, head+" In a dead-letter queue the delivery count has no limit.")}
	}
	return []remark{{text: head}, why}
}

func (m ending) outOfOrder(f fateRecord) remark {
	const head = "Out of order. "
	entity := f.entity
	how, cameBack := head+"Handlers that run at the same time finish in any order.", f.redelivery.text != ""
	if cameBack {
		how = head + "Later messages passed it meanwhile."
	} else if f.event.Kind == model.EventComplete {
		how = head + "Messages that are held at the same time can be completed in any order."
	}
	switch reader := firstReader(entity); {
	case m.backedOff:
		return remarkOf(sequencingPage, head+"Later messages passed it while it waited for its next attempt (retry).")
	case m.delayed:
		return remark{text: head + "Later messages passed it while it was scheduled or deferred."}
	case m.send.storedLate && !cameBack:
		return remark{text: head + "Later messages passed it while its send was being retried."}
	case entity.Kind == model.DirectEntity:
		return remarkOf(queuesPage, how)
	case entity.Service == model.Storage:
		return remarkOf(comparedPage, how+" Storage queues promise no order.")
	case m.send.mayBePassedInPartitions(entity) && !cameBack:
		return outOfOrderInPartitions(entity)
	case !entity.RequiresSession:
		return remarkOf(sessionsPage, how+" Only sessions guarantee the order of processing (requiresSession).",
			problemIn(noSessions, entity))
	case reader.PrefetchCount > 0 && cameBack: // SB-PRE-7
		return remarkOf(prefetchPage, head+"Even in a session, a message that comes back joins the end of the prefetch buffer.",
			problemIn(prefetchReorders, entity))
	case reader.MaxConcurrentCallsPerSession > 1:
		return remarkOf(sessionsPage, head+"A session keeps order only with one handler at a time.",
			problemIn(callsShareSession, entity))
	}
	return remarkOf(sessionsPage, how)
}

func (m ending) waiting() remark {
	var unread []string
	for _, c := range m.copies {
		if c.isUnread() && !c.entity.IsSideQueue() {
			unread = append(unread, c.entity.Name)
		}
	}
	if len(unread) > maxCopies {
		return remark{text: text.Count(len(unread)) + " copies wait where no consumer reads."}
	}
	where := " in " + text.List(ordered.Distinct(unread), "and") + ", which no consumer reads."
	if len(m.run.External) > 0 { // One of them may yet ask.
		where = " in " + text.List(ordered.Distinct(unread), "and") + ", which nobody has received from."
	}
	switch done := len(m.successes) > 0; {
	case len(unread) > 1:
		return remark{text: text.Count(len(unread)) + " copies wait" + where}
	case len(unread) == 1 && done:
		return remark{text: "A copy waits" + where}
	case len(unread) == 1:
		return remark{text: "It waits" + where}
	case m.denied.text != "":
		return remarkOf(m.denied.page, "Still waiting when the run ends. "+m.denied.text, m.denied.problems...)
	case done:
		return remark{text: "A copy is still pending when the run ends."}
	}
	return remark{text: "Still pending when the run ends, which is not the same as lost."}
}
