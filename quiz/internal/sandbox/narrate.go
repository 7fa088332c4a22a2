package sandbox

import (
	"cmp"
	"slices"
	"strconv"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// narrate tells what the services have done by themselves since it was last called. A verb tells of its own call.
func (st *step) narrate() {
	var r report
	st.addEvents(&r)
	st.said = append(st.said, r.paragraphs()...)
}

func (st *step) addEvents(r *report) {
	events := st.NewEvents()
	st.events += len(events)
	copied := map[copyIn]bool{}
	for _, e := range events {
		if e.Kind == model.EventEnqueue {
			copied[copyIn{e.Offer, e.EntityID}] = true
		}
	}
	for i, e := range events {
		n := int(e.Offer)
		st.noteFate(e)
		switch e.Kind {
		case model.EventDuplicate:
			r.add(e.At, n, "The send succeeds, but duplicate detection drops %s: %s has seen the same MessageId within the last %s.",
				e.Entity, span(st.definitionOf(e).DuplicateDetectionHistoryTimeWindow))
		case model.EventFilter:
			if key := (copyIn{e.Offer, e.EntityID}); !copied[key] {
				copied[key] = true // One sentence is enough for all of its rules.
				r.add(e.At, n, "%[2]s gets no copy of %[1]s: no rule matches.", e.Entity)
			}
		case model.EventUnmatched:
			r.add(e.At, n, "No subscription of %[2]s gets %[1]s, so {it is|they are} dropped. The sender gets no error.", e.Entity)
		case model.EventEnqueue:
			st.addEnqueue(r, e)
		case model.EventActivate:
			r.add(e.At, n, "%s became %s at %s.", availability(st.definitionOf(e)), clock(e.At))
		case model.EventUnpark:
			if e.Cause == model.None {
				r.add(e.At, n, "%s reached {its|their} scheduled time at %s.", clock(e.At))
			} else if e.Cause != model.CancelledBySender {
				addLoss(r, e)
			}
		case model.EventDeliver:
			st.addPrefetched(r, e)
		case model.EventRelease:
			next := events[min(i+1, len(events)-1)]
			addRelease(r, e, next.Offer == e.Offer && next.EntityID == e.EntityID && next.From == e.To && next.To == model.Gone)
		case model.EventDeadLetter:
			if e.Cause != model.DeadLetteredByHandler {
				r.add(e.At, n, "%s {is|are} moved to the dead-letter queue of %s%s", e.Entity, st.deadLetterReason(e))
			}
		case model.EventExpire:
			if st.definitionOf(e).Service == model.Storage {
				r.add(e.At, n, "%s expired at %s, and {is|are} deleted from %s.", clock(e.At), e.Entity)
			} else {
				r.add(e.At, n, "%s {has|have} expired, so {it is|they are} removed from %s.", e.Entity)
			}
		case model.EventLose:
			addLoss(r, e)
		case model.EventForward:
			r.add(e.At, n, "%s {is|are} forwarded from %s to %s.", place(e.Entity), e.Target)
		case model.EventSessionRelease:
			addSessionRelease(r, e)
		case model.EventEntityDelete:
			if e.Cause == model.AutoDeletedOnIdle {
				st.addIdleDeletion(r, e)
			}
		}
	}
	st.addAnswers(r, events)
}

type copyIn struct {
	offer  uint64
	entity model.EntityID
}

// definitionOf returns the settings of an event's entity, or none if it is deleted.
func (w *world) definitionOf(e model.Event) *model.EntityDefinition {
	return cmp.Or(w.Entity(e.Entity), &model.EntityDefinition{})
}

func (w *world) noteFate(e model.Event) {
	ends := e.From != model.Gone && e.To == model.Gone || e.Kind == model.EventUnpark && e.Cause != model.None
	if ends || e.Kind == model.EventSendFail || e.Kind == model.EventDuplicate || e.Kind == model.EventUnmatched {
		w.messages[e.Offer-1].fate = e
	}
}

func availability(e *model.EntityDefinition) string {
	if e.Service == model.Storage {
		return "visible"
	}
	return "available"
}

func (st *step) addEnqueue(r *report, e model.Event) {
	switch n, in := int(e.Offer), st.definitionOf(e); {
	case e.Cause == model.FailedOver:
		r.add(e.At, n, "%s {is|are} in %s again: {its|their} removal had not reached the second region.", place(e.Entity))
	case in.Kind == model.TransferDeadLetterEntity:
		r.add(e.At, n, "%s cannot be passed on, and {is|are} moved to %s.", place(e.Entity))
	case in.Kind != model.SubscriptionEntity:
	case st.hasOnlyDefaultRule(in.Name):
		r.add(e.At, n, "%[2]s gets a copy of %[1]s.", e.Entity)
	default:
		r.add(e.At, n, "%[2]s gets a copy of %[1]s, by the rule %[3]s.", e.Entity, e.Rule)
	}
}

func (w *world) hasOnlyDefaultRule(subscription string) bool {
	rules := w.Rules(subscription)
	return len(rules) == 1 && rules[0].Rule == model.DefaultRule()
}

func (st *step) addPrefetched(r *report, e model.Event) {
	c := st.clients[e.ClientID-1]
	if _, size := c.Buffered(e.Entity); size == 0 || st.has("sequenceNumber") {
		return
	}
	whose, lock := "the prefetch buffer", ", locked until "+clock(e.Until)
	if c.name != you {
		whose += " of " + c.name
	}
	if e.To == model.Taken {
		lock = ", and removed from " + place(e.Entity)
	}
	r.add(e.At, int(e.Offer), "%s {is|are} fetched into %s%s.", whose, lock)
}

// addRelease tells why a lock has ended. If the copy leaves at once, the next event tells where it goes.
func addRelease(r *report, e model.Event, leaves bool) {
	n, then := int(e.Offer), ", so {it is|they are} available again."
	switch {
	case leaves:
		then = "."
	case e.To == model.Deferred:
		then = ", so {it is|they are} deferred again."
	}
	switch e.Cause {
	case model.Abandoned:
		r.add(e.At, n, "%s {is|are} abandoned"+then)
	case model.LockExpired:
		r.add(e.At, n, "The {lock|locks} on %s expired at %s"+then, clock(e.At))
	case model.VisibilityEnded:
		r.add(e.At, n, "The visibility timeout of %s ended at %s, so {it is|they are} visible again.", clock(e.At))
	case model.FailedOver:
		if e.From == model.Hidden {
			r.add(e.At, n, "%s {is|are} visible again.")
		} else {
			r.add(e.At, n, "The {lock|locks} on %s {is|are} lost"+then)
		}
	case model.SessionClosed, model.ConnectionLost:
		r.add(e.At, n, "%s {was|were} not settled"+then)
	}
}

func addSessionRelease(r *report, e model.Event) {
	switch e.Cause {
	case model.LockExpired:
		r.addText(e.At, text.Literal(text.Normal, "The lock on the session %s expired at %s, so any receiver can accept it.",
			quote(e.Session), clock(e.At)))
	case model.ConnectionLost, model.FailedOver:
		r.addText(e.At, text.Literal(text.Normal, "The lock on the session %s is lost, so any receiver can accept it.", quote(e.Session)))
	}
}

// addIdleDeletion tells of a queue, topic or subscription, and takes it off the list.
func (w *world) addIdleDeletion(r *report, e model.Event) {
	i := slices.IndexFunc(w.entities, func(d *model.EntityDefinition) bool { return d.ID == e.EntityID })
	if i < 0 { // a dead-letter queue
		return
	}
	gone, why := w.entities[i], " with its topic."
	if topic := w.Entity(gone.Parent); gone.Parent == "" || topic != nil {
		why = ": nobody has used it for " + span(gone.AutoDeleteOnIdle) + " (autoDeleteOnIdle)."
	} else if gone.AutoDeleteOnIdle != 0 { // Either its own time or its topic's has passed.
		why = " (autoDeleteOnIdle)."
	}
	r.addText(e.At, text.Literal(text.Normal, "The %s %s is deleted at %s%s", kindName(gone.Entity), gone.Name, clock(e.At), why))
	w.entities = slices.Delete(slices.Clone(w.entities), i, i+1)
	delete(w.given, gone.ID)
}

func addLoss(r *report, e model.Event) {
	switch e.Cause {
	case model.AutoDeletedOnIdle:
		r.add(e.At, int(e.Offer), "%s {is|are} deleted with %s.", place(e.Entity))
	case model.FailedOver:
		r.add(e.At, int(e.Offer), "%s {is|are} not in %s any more: {it was|they were} not copied to the second region.", place(e.Entity))
	default:
		r.add(e.At, int(e.Offer), "%s {is|are} deleted with it.")
	}
}

// deadLetterReason ends a sentence with Azure's reason, and gives the cause in another.
func (st *step) deadLetterReason(e model.Event) string {
	name := e.Cause.String()
	var cause string
	switch in := st.definitionOf(e); e.Cause {
	case model.MaxDeliveryCountExceeded:
		cause = "maxDeliveryCount is " + strconv.Itoa(in.MaxDeliveryCount) + ", and no delivery was completed."
	case model.TTLExpiredException:
		cause = "The time to live has ended."
	case model.SessionIDIsNull:
		name, cause = sessionIDIsNull, "Where sessions are on, each message needs a sessionId."
	case model.MaxTransferHopCountExceeded:
		cause = "A message is forwarded " + text.Times(model.MaxForwardHops) + " at most."
	case model.HeaderSizeExceeded:
		cause = "The properties are larger than " + text.Size(model.MaxHeaderSize) + "."
	case model.FilterException:
		cause = "A rule's filter failed with an error."
	case model.RuleActionException:
		cause = "A rule's action failed with an error."
	default: // Azure publishes no name for this (SB-DLQ-13).
		return ", because " + in.ForwardTo + " is full, disabled or deleted."
	}
	return ": " + name + ". " + cause
}
