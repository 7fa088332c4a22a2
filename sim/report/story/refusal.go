package story

import (
	"cmp"
	"fmt"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// encodedSize is the size on Service Bus of a body with this message's properties.
func (s *sendLog) encodedSize(body int64) int64 {
	size, _ := model.EncodedSize(body, cmp.Or(s.offer.Fields, &filter.Message{}))
	return size
}

func (s *sendLog) headerIsTooLarge() bool { return s.encodedSize(0) > model.MaxHeaderSize }

func (s *sendLog) lacksSession() bool { return s.to.RequiresSession && s.offer.Session == "" }

// whyRefused says why a send failed, and names the setting.
func (s *sendLog) whyRefused(e *model.Event) string {
	to, size := s.to, s.offer.Size
	switch cause := e.Cause; {
	case cause == model.MessageSizeExceeded && s.headerIsTooLarge():
		return "its properties are over their limit of " + text.Size(model.MaxHeaderSize) + settingNote(s.external, "properties")
	case cause == model.MessageSizeExceeded && s.encodedSize(size) <= to.MaxMessageSize-model.KB:
		return "with the rest of its batch it is too large (MessageSizeExceeded)"
	case cause == model.MessageSizeExceeded:
		setting := "tier"
		if s.run.ServiceBus.Tier == model.Premium {
			setting = "maxMessageSizeInKilobytes"
		}
		return fmt.Sprintf("with its properties and their encoding it is over the limit of %s (%s)",
			text.Size(to.MaxMessageSize), setting)
	case cause == model.RequestBodyTooLarge && (size > model.MaxStorageMessage || s.external):
		return "a Storage message holds at most " + text.Size(model.MaxStorageMessage) + settingNote(s.external, "size")
	case cause == model.QuotaExceeded:
		return fmt.Sprintf("%s is full at %s (maxSizeInMegabytes)", to.Name, text.Size(to.MaxSize))
	case cause == model.MessagingEntityDisabled:
		return to.Name + " takes no sends (status)"
	case cause == model.InvalidOperation && s.lacksSession():
		return fmt.Sprintf("it has no sessionId, and %s needs one (requiresSession)", to.Name)
	case cause == model.InvalidOperation && s.partitionKeyDiffers():
		return "its partitionKey is not its sessionId"
	case cause == model.MessagingEntityNotFound && to.DeletedOnIdleAt != 0:
		return to.Name + " " + whenDeleted(to)
	case s.external: // The reasons below rest on the sender's settings.
	case cause == model.RequestBodyTooLarge:
		setting := "encoding"
		if s.run.Consumer(s.offer.Consumer).Host == model.Functions { // FN-Q-18
			setting = "messageEncoding"
		}
		return fmt.Sprintf("Base64 makes it %s bytes, and the limit is %s (%s)",
			text.Count((size+2)/3*4), text.Count(model.MaxStorageMessage), setting)
	case cause == model.PartitionKeyMismatch && s.offer.Producer == "": // SB-PART-7
		return to.Name + " is partitioned, and what the transaction sends and settles does not have one partition key (transaction)"
	case cause == model.PartitionKeyMismatch:
		return to.Name + " is partitioned, and the messages of its batch do not all have one partition key (batchSize)"
	case cause == model.InvalidQueryParameterValue:
		return "its delay must be shorter than its time to live (delay, timeToLive)"
	case cause == model.OutOfRangeQueryParameterValue:
		return fmt.Sprintf("Storage can delay a message by %d days at most (delay)", model.MaxVisibilityTimeout/day)
	case cause.Unauthorized():
		_, client := s.options()
		op := model.OpSend
		if to.Service == model.Storage {
			op = model.OpPutMessage
		}
		return s.run.whyDenied(s.client, client.Access, to, op, e.At-s.run.latency(to)/2)
	case cause == model.NoFreeHandler:
		return fmt.Sprintf("every handler of %s is busy (concurrency is %d)", to.Name, s.run.Consumer(to.Name).Concurrency)
	case cause == model.ConsumerDown:
		return to.Name + " is down"
	}
	return s.run.whyCallFailed(e.Cause)
}

func (r *runStats) whyCallFailed(cause model.Cause) string {
	switch {
	case cause == model.ServiceBusy && r.ServiceBus.Tier == model.Premium:
		return "the namespace is past what we assume its messaging units can carry (messagingUnits)"
	case cause == model.ServiceBusy:
		return "the namespace has spent this second's " + text.Count(model.CreditsPerSecond) + " credits (tier)"
	case cause == model.ServerBusy:
		return "Storage is past its target for this second, where we assume that it rejects the excess"
	}
	return topology.Reason(cause)
}

// refusedRemark ends the story of a send that failed.
func (s *sendLog) refusedRemark(f fateRecord) remark {
	refused := func(page Link, why string, args ...any) remark {
		return remarkOf(page, "Rejected"+fmt.Sprintf(why, args...))
	}
	premium := fmt.Sprintf("Premium takes %s, and up to %s if asked.",
		text.Size(model.DefaultPremiumMessage), text.Size(model.MaxPremiumMessage))
	switch cause := f.cause; {
	case len(s.msg.copies) > 0:
		if s.external {
			return remarkOf(duplicatesPage, "It was stored, but a sender that gets no answer cannot know that.")
		}
		return remarkOf(duplicatesPage,
			"The send was reported as failed, although the message was stored. A sender that gets no answer cannot know.")
	case isUnanswered(&f.event):
		return remarkOf(exceptionsPage, "It was never stored, but a sender that gets no answer cannot know that.")
	case cause == model.NoFreeHandler || cause == model.ConsumerDown:
		return refused(queuesPage, ". A queue would have kept it until a handler was free.")
	case cause == model.MessageSizeExceeded && s.headerIsTooLarge():
		return refused(quotasPage, ". On every tier, a message's properties take %s at most.", text.Size(model.MaxHeaderSize))
	case cause == model.MessageSizeExceeded && s.run.ServiceBus.Tier != model.Premium:
		return refused(quotasPage, ". Basic and Standard take %s; %s", text.Size(model.MaxStandardMessage), premium)
	case cause == model.MessageSizeExceeded:
		return refused(quotasPage, ". %s", premium)
	case cause == model.RequestBodyTooLarge:
		return refused(comparedPage, ". Storage takes %s, or %s before Base64.",
			text.Size(model.MaxStorageMessage), text.Size(model.MaxBase64Body))
	case cause == model.QuotaExceeded && len(f.problems) > 0:
		return refused(quotasPage, ". %s", whyFull(f.problems[0]))
	case cause == model.PartitionKeyMismatch: // SB-PART-2, SB-PART-6
		return refused(partitioningPage, ". A partitioned entity takes a batch or a transaction only if all its messages "+
			"have one key: the sessionId, or else the partitionKey, or else with duplicate detection the messageId.%s", s.settlementNote())
	case cause == model.InvalidOperation && s.partitionKeyDiffers(): // SB-PART-3
		return refused(partitioningPage, ". A sessionId is also the partition key, so the two must be equal.")
	case cause == model.MessagingEntityNotFound && s.to.DeletedOnIdleAt != 0:
		return refused(expirationPage, ". A deleted entity does not come back when something is sent to it.")
	case cause.Throttled():
		return refused(throttlingPageFor(cause), ". A throttled call does nothing, so it is safe to try again later.")
	case cause.Unauthorized():
		_, client := s.options()
		return refused(accessPage(s.to, client.Access),
			", and trying again cannot help until the sender has a valid credential with the right to send%s.",
			settingNote(s.external, "access"))
	case cause == model.InvalidOperation && s.to.RequiresSession && (!s.external || s.lacksSession()):
		return refused(sessionsPage, ". A queue with sessions takes only messages that have a sessionId.")
	case s.to.Service == model.Storage:
		return refused(putPage, ": it was never stored.")
	}
	return refused(exceptionsPage, ": it was never stored.")
}

// whyFull words a problem that fullProblem found.
func whyFull(p problem) string {
	sending := sendTargetOf(p.entity)
	unread := " towards the size of " + sending.Name + ", and nobody reads " + p.entity.Name + ", which holds the most."
	switch {
	case p.kind == fullOfUnread && p.entity == sending:
		return sending.Name + " is full because no consumer reads it."
	case p.kind == fullOfUnread && p.entity.IsSideQueue():
		return "Dead letters count" + unread
	case p.kind == fullOfUnread:
		return "Every subscription counts" + unread
	case p.entity == sending:
		return "Messages have come to " + sending.Name + " faster than they have left it."
	}
	return "The backlog in " + p.entity.Name + " counts towards the size of " + sending.Name + "."
}
