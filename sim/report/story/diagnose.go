package story

import (
	"slices"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/model"
)

// problemsBehind finds what led to the fate that an event decides. It is called at that moment, when an entity still
// holds what filled it.
func problemsBehind(m *messageLog, e *model.Event) []problem {
	entity := m.run.EntityOf(e)
	switch {
	case e.Kind == model.EventSendFail && len(m.copies) == 0:
		return []problem{refusalProblem(m.send, e.Cause)}
	case topology.IsLoss(e):
		return []problem{lossProblem(m, e)}
	case e.Kind == model.EventExpire && entity.Service == model.ServiceBus:
		return append(expiryProblems(m.copyOf(e), e.At), problemIn(droppedOnExpiry, entity))
	case e.Kind == model.EventExpire || e.Cause == model.TTLExpiredException:
		return expiryProblems(m.copyOf(e), e.At)
	case e.Cause == model.DestinationRefused && entity.Kind == model.SubscriptionEntity && forwardsToUnread(m.run, entity):
		return []problem{problemIn(forwardsToDeadEnd, entity)}
	case e.Cause == model.DestinationRefused:
		_, p := m.send.whyNotForwarded(entity)
		return []problem{p}
	case e.Cause == model.SessionIDIsNull:
		return []problem{problemIn(missingSessionID, entity)}
	case e.Cause == model.Misrouted:
		return []problem{problemIn(replyMisrouted, entity)}
	case e.Kind == model.EventDuplicate && len(m.copies) == 0 && isSentBack(m, entity):
		return []problem{problemIn(copyKeptID, entity)}
	}
	return nil
}

// isSentBack reports whether a handler sent the message back to where its original came from, with the original's id.
func isSentBack(m *messageLog, to *topology.Entity) bool {
	return m.parent != nil && m.parent.send.offer.Message == m.send.offer.Message &&
		slices.ContainsFunc(m.parent.copies, func(c *copyLog) bool { return sendTargetOf(c.entity) == to })
}

var refusalProblems = map[model.Cause]problemKind{
	model.NoFreeHandler: directCall, model.ConsumerDown: directCall,
	model.MessageSizeExceeded: tooLarge, model.RequestBodyTooLarge: tooLarge,
	model.PartitionKeyMismatch: mixedPartitionKeys, model.MessagingEntityDisabled: entityDisabled,
	model.MissingRight: senderDenied, model.CredentialNotValid: senderDenied,
	model.ServiceBusy: throttled, model.ServerBusy: throttled,
	model.InvalidQueryParameterValue: delayPastExpiry,
}

func refusalProblem(s *sendLog, cause model.Cause) problem {
	switch {
	case cause == model.QuotaExceeded:
		return fullProblem(s.run, s.to)
	case cause == model.MessageSizeExceeded && s.headerIsTooLarge():
		return problemIn(headerTooLarge, s.to)
	case cause == model.InvalidOperation && s.lacksSession():
		return problemIn(missingSessionID, s.to)
	case cause == model.InvalidOperation && s.partitionKeyDiffers():
		return problemIn(partitionKeyNotSession, s.to)
	case cause == model.MessagingEntityNotFound && s.to.DeletedOnIdleAt != 0:
		return problemIn(deletedOnIdle, s.to)
	case cause == model.ServiceDown:
		return problem{kind: sendInOutage, entity: s.to, limit: s.run.longestOutage(s.to.Service.String())}
	}
	return problemIn(refusalProblems[cause], s.to)
}

// fullProblem names the entity that holds most of the copies which fill a queue or topic.
func fullProblem(run *runStats, sending *topology.Entity) problem {
	fullest := sending
	for _, entity := range run.Entities {
		if sendTargetOf(entity) == sending && run.traffic(entity).copies > run.traffic(fullest).copies {
			fullest = entity
		}
	}
	if !fullest.HasReader() && fullest.Kind != model.TopicEntity {
		return problemIn(fullOfUnread, fullest)
	}
	return problemIn(fullOfBacklog, fullest)
}

// isDeadEnd reports whether a queue or subscription exists, and nothing takes messages out of it.
func isDeadEnd(entity *topology.Entity) bool {
	return entity.ID != 0 && entity.Kind != model.TopicEntity && !entity.HasReader() && entity.ForwardTo == ""
}

func forwardsToUnread(run *runStats, entity *topology.Entity) bool {
	return isDeadEnd(run.Entity(entity.ForwardTo))
}

func lossProblem(m *messageLog, e *model.Event) problem {
	switch entity := m.run.EntityOf(e); {
	case entity.Service == model.Storage || e.Cause == model.MessagingEntityNotFound:
	case e.Cause == model.AutoDeletedOnIdle:
		return problemIn(deletedOnIdle, entity)
	case e.Cause == model.FailedOver:
		return problemIn(notReplicated, entity)
	case entity.Kind == model.DirectEntity:
		return problemIn(directCall, entity)
	case !m.copyOf(e).byExternal(e):
		return problem{kind: takenWithoutLock, entity: entity, consumer: m.run.Consumer(m.copyOf(e).actor(e).Consumer)}
	}
	return problem{}
}

// expiryProblems are what kept the copy waiting, and then its time to live.
func expiryProblems(c *copyLog, now time.Duration) []problem {
	if !c.entity.HasReader() { // A longer life would only fill the entity.
		return nil
	}
	if c.deliveries > 0 && len(c.redelivery.problems) > 0 {
		return c.redelivery.problems // It would have been done in time, had it not come back.
	}
	waited := c.longWait.cause
	_, expiredAt := c.expiry(now)
	if expiredAt != model.Never {
		waited.limit = expiredAt - c.enqueuedAt
	}
	if send := c.msg.send; send.external && (send.timeToLive > 0 || expiredAt == model.Never) { // No setting of ours is the limit.
		return []problem{waited}
	}
	return []problem{waited, problemIn(timeToLiveOver, c.entity)}
}
