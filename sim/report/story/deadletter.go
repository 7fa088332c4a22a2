package story

import (
	"fmt"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
)

// How a copy is dead-lettered, moved to a poison queue, or expires.

func (c *copyLog) deadLetter(e *model.Event) {
	if e.Cause == model.Poisoned {
		c.add(e, "%s deletes the original", c.actorName(e))
		return
	}
	queue := e.Entity + model.DeadLetterSuffix
	c.msg.transfers[queue] = transfer{from: c, at: e.At}
	moves, why := "The broker moves it to "+queue, topology.Reason(e.Cause)
	switch e.Cause {
	case model.DeadLetteredByHandler:
		if c.holder.gaveUp() {
			c.redelivery = remark{problems: c.holder.failure.problems}
			c.add(e, "%s dead-letters it: that was its last attempt %s", c.actorName(e), lastAttemptNote(c.holder.consumer))
			return
		}
		c.add(e, "%s dead-letters it%s, and it moves to %s", c.actorName(e), reasonNote(e), queue)
		return
	case model.TTLExpiredException:
		c.expire(e, moves)
		return
	case model.MaxDeliveryCountExceeded:
		c.shortenRelease(e.At)
		why += " (maxDeliveryCount is " + text.Count(c.entity.MaxDeliveryCount) + ")"
	case model.SessionIDIsNull:
		why += ", and is bound for an entity that needs one (requiresSession)"
	case model.MaxTransferHopCountExceeded:
		why = fmt.Sprintf("a message may be forwarded %d times at most (forwardTo)", model.MaxForwardHops)
	case model.FilterException, model.RuleActionException:
		why += " (deadLetteringOnFilterEvaluationExceptions)"
	case model.DestinationRefused:
		why, _ = c.msg.send.whyNotForwarded(c.entity)
	}
	c.add(e, "%s: %s", moves, why)
}

// whyNotForwarded says why the message could not leave an entity, and gives the problem.
func (s *sendLog) whyNotForwarded(source *topology.Entity) (string, problem) {
	to := s.run.Entity(source.ForwardTo)
	head := "it is to be forwarded to " + to.Name + ", which "
	switch {
	case source.ForwardTo == "": // a transaction's send
		return "its destination is full, disabled or takes no message so large", problem{}
	case to.ID == 0 && s.run.DeletedOnIdle(to.Name) != nil:
		return head + whenDeleted(s.run.DeletedOnIdle(to.Name)), problemIn(deletedOnIdle, s.run.DeletedOnIdle(to.Name))
	case to.ID == 0: // SB-FWD-4
		return head + "does not exist (forwardTo)", problem{}
	case to.Status&model.SendDisabled != 0:
		return head + "takes no sends (forwardTo, status)", problemIn(entityDisabled, to)
	case s.encodedSize(s.offer.Size) > to.MaxMessageSize:
		return head + "takes no message so large (forwardTo, maxMessageSizeInKilobytes)", problemIn(tooLarge, to)
	}
	return head + "is full (forwardTo, maxSizeInMegabytes)", fullProblem(s.run, to)
}

// poison tells why a consumer gives a message up.
func (d *delivery) poison(e *model.Event) {
	limit := d.consumer.MaxDequeueCount
	l := d.copy.add(e, "%s puts a copy on %s", d.workerName, e.Entity)
	switch {
	case d.started:
		l.text += ": that was its last attempt " + lastAttemptNote(d.consumer)
		d.copy.redelivery = d.retriedByHost()
	case d.count > limit: // FN-Q-10
		l.text += " without running the handler: it has had all its attempts " + lastAttemptNote(d.consumer)
	default: // FN-Q-13
		l.text += " without running the function: the host expects Base64, and this is plain text"
		d.blame(notBase64, queueTriggerPage, "Sender and host must agree on the encoding (encoding, messageEncoding).")
	}
}

// shortenRelease corrects the line of a release that happened at this moment, and reports whether there was one.
func (c *copyLog) shortenRelease(now time.Duration) bool {
	l := c.releaseLine
	if l == nil || l.at != now {
		return false
	}
	l.text, l.note = c.shortRelease, ""
	return true
}

func (c *copyLog) expire(e *model.Event, what string) {
	justReleased := c.shortenRelease(e.At)
	why, expiredAt := c.expiry(e.At)
	if e.Kind == model.EventDeadLetter {
		why += ", and deadLetteringOnMessageExpiration is on"
	}
	l := c.add(e, "%s: %s", what, why)
	switch {
	case e.From == model.Hidden:
		l.note = "Storage does so even while a worker holds it" // SQ-TTL-4
	case c.onStorage() || expiredAt >= e.At:
	case justReleased:
		l.note = "A locked message does not expire until its lock ends" // SB-TTL-4
	default: // SB-TTL-5
		l.note = "That was at " + units.FormatMoment(expiredAt) +
			", but Service Bus may keep an expired message until a receive reaches it"
	}
}

// expiry says which time to live has run out, and when (SB-TTL-2, SQ-TTL-1). The time is Never if it is not known.
func (c *copyLog) expiry(now time.Duration) (why string, at time.Duration) {
	life, setting := model.Never, "timeToLive"
	if c.msg.send.timeToLive > 0 {
		life = c.msg.send.timeToLive
	} else if c.onStorage() {
		life, setting = model.DefaultStorageTimeToLive, "Storage's default timeToLive"
	}
	for entity := c.entity; entity != nil; entity = entity.Owner {
		if limit := entity.DefaultMessageTimeToLive; entity.Service == model.ServiceBus && limit > 0 && limit < life {
			life, setting = limit, "defaultMessageTimeToLive"
		}
	}
	at = engine.Add(c.enqueuedAt, life)
	switch {
	case c.entity.RequiresSession && now < at && c.msg.send.external && c.msg.send.timeToLive == 0:
		return "its time to live is over, or that of another message of its session, which expires them all", model.Never
	case c.entity.RequiresSession && now < at:
		return "another message of its session has passed its time to live, which expires them all", at // SB-SESS-12
	case life == model.Never || c.msg.send.external && now < at:
		return topology.Reason(model.TTLExpiredException), model.Never
	}
	return fmt.Sprintf("it has passed its time to live (%s is %s)", setting, topology.Span(life)), at
}
