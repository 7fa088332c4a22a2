package watch

import (
	"strings"
	"time"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// sentence tells an event as a step, or returns "" if it needs none. Told counts the like events before it.
func (f *follower) sentence(e *model.Event, isKey bool, told int) (string, text.Tone) {
	isOwn, isFollowed := f.offers[e.Offer]
	isRoutine := e.Kind == model.EventDeliver || e.Kind == model.EventComplete || e.Kind == model.EventEnqueue
	if isFollowed && !isOwn && isRoutine && !isKey { // Of a reply, only its sending and its fate are told.
		return "", text.Normal
	}
	if e.Kind == model.EventRenewFail && e.Cause == model.MessageLockLost && !isKey { // The lock's expiry has been told.
		return "", text.Normal
	}
	for _, tell := range []func(*model.Event, bool, int) (string, text.Tone){f.sending, f.receiving, f.handling} {
		if sentence, tone := tell(e, isKey, told); sentence != "" {
			return sentence, tone
		}
	}
	log := eventLog{names: f.names, skipsOrder: !isKey}
	switch {
	case log.isNotable(e):
		return log.sentence(e)
	case isKey && !isFollowed:
		return "The first “" + e.Kind.String() + "” event happens", text.Normal
	}
	return "", text.Normal
}

func (f *follower) sending(e *model.Event, isKey bool, told int) (string, text.Tone) {
	id, who, entity := e.Message, f.names.ClientName(e), f.names.EntityOf(e)
	switch e.Kind {
	case model.EventOffer:
		if details := f.details(e); len(details) > 0 {
			id += " (" + text.Truncate(strings.Join(details, ", "), maxDetailWidth) + ")"
		}
		if told > 0 && f.offers[e.Offer] && e.Parent != 0 {
			return who + " sends " + id + " to " + e.Entity + " again", text.Warning
		}
		return who + " sends " + id + " to " + e.Entity, text.Normal
	case model.EventClaimCheck:
		return "The body goes to a blob, and the message holds a reference to it", text.Good
	case model.EventCall:
		return f.call(e, isKey)
	case model.EventFilter:
		hasCopy := f.copiedTo == e.Entity
		if e.Cause != model.RuleTrue && !hasCopy && (isKey || f.isAbout("unmatched") || e.Entity == f.figure.Entity) {
			return "Rule " + e.Rule + " of subscription " + shortEntity(entity) + " does not match " + id, text.Normal
		}
	case model.EventEnqueue, model.EventPark:
		return f.stored(e, isKey, told)
	case model.EventForward:
		return listSentence(e, []string{e.Target}), text.Normal
	}
	return "", text.Normal
}

const maxDetailWidth = 32

// details lists what about a new message may decide its fate.
func (f *follower) details(offer *model.Event) (details []string) {
	const notableSize = 32 * 1024
	if offer.Size >= notableSize {
		details = append(details, text.Size(offer.Size))
	}
	if offer.Fields != nil && !offer.Fields.System[filter.Label].IsNull() {
		details = append(details, offer.Fields.System[filter.Label].Text())
	}
	if offer.Session != "" && f.isAbout("out-of-order") {
		details = append(details, "session "+offer.Session)
	}
	if offer.Fields != nil && offer.Parent == 0 && !f.isAbout("reply", "misrouted") {
		for _, property := range offer.Fields.User {
			details = append(details, property.Name+"="+property.Value.Text())
		}
	}
	return details
}

func (f *follower) call(e *model.Event, isKey bool) (string, text.Tone) {
	who, entity := f.names.ClientName(e), f.names.EntityOf(e)
	switch {
	case e.Cause.Throttled() && isKey:
		return e.Operation.String() + " by " + who + " is throttled (" + e.Cause.String() + ")", text.Warning
	case e.Cause.Unauthorized():
		sentence := unauthorized(e, who)
		if entity.Service == model.Storage && f.figure.Metric == model.Logged {
			if f.names.Storage.Logging {
				return sentence + ". The log records it", text.Good
			}
			sentence += ". No log records it"
		}
		return sentence, text.Bad
	case !f.isInBatch || entity.Kind != model.QueueEntity || e.Producer == "" || !f.isAbout("acknowledge"):
		return "", text.Normal
	case e.Message == "":
		return "One call carries " + f.subject.id + " and " + text.Count(f.batch-1) + " more", text.Good
	}
	return "One call carries only " + e.Message, text.Normal
}

func (f *follower) stored(e *model.Event, isKey bool, told int) (string, text.Tone) {
	id, entity := e.Message, f.names.EntityOf(e)
	switch {
	case e.Cause != model.None || f.isRetrying(e) || entity.IsSideQueue() || entity.Kind == model.DirectEntity:
		return "", text.Normal
	case e.To == model.Scheduled || e.Kind == model.EventPark:
		return id + " is scheduled: it is due in " + topology.Span(e.Until-e.At), text.Normal
	case told > 0:
		return entityTitle(entity) + " stores a second copy of " + id, text.Bad
	case entity.Kind == model.SubscriptionEntity && (len(entity.Rules) > 1 || e.Rule != model.DefaultRuleName):
		return "Rule " + e.Rule + " matches, so subscription " + shortEntity(entity) + " gets a copy of " + id, text.Normal
	case entity.Kind == model.SubscriptionEntity:
		return entityTitle(entity) + " gets a copy of " + id, text.Normal
	case isKey:
		return entityTitle(entity) + " stores " + id, text.Normal
	}
	return "", text.Normal
}

// isRetrying reports whether a consumer schedules this copy after a failure. The back-off has a step of its own.
func (f *follower) isRetrying(e *model.Event) bool {
	for worker, held := range f.holders {
		if held == e.Message && f.names.Consumer(worker.Consumer).BackOff != nil {
			return true
		}
	}
	return false
}

func (f *follower) receiving(e *model.Event, isKey bool, told int) (string, text.Tone) {
	id, who, entity := e.Message, f.names.ClientName(e), f.names.EntityOf(e)
	switch e.Kind {
	case model.EventDeliver:
		return f.delivered(e, told)
	case model.EventBuffer:
		if f.names.Consumer(e.Consumer).PrefetchCount > 0 {
			return id + " waits in the prefetch buffer", text.Normal
		}
	case model.EventRenew:
		if entity.Service == model.Storage {
			return who + " extends the visibility timeout of " + id, text.Normal
		}
		return who + " renews the lock on " + id, text.Normal
	case model.EventReply:
		if e.Cause != model.Misrouted {
			return who + " receives its reply, " + id, text.Good
		}
	case model.EventComplete:
		toldEnd := stepKind{kind: model.EventRunEnd, entity: e.Entity, message: id, isKey: true}
		switch {
		case !isKey && (f.isAbout("reply", "misrouted") || f.told[toldEnd] > 0):
		case e.From == model.Taken:
			return who + " finishes " + id, text.Good
		case entity.Service == model.Storage:
			return who + " finishes " + id + " and deletes it", text.Good
		default:
			return who + " completes " + id, text.Good
		}
	}
	return "", text.Normal
}

func (f *follower) delivered(e *model.Event, told int) (string, text.Tone) {
	entity, sentence := f.names.EntityOf(e), f.names.ClientName(e)+" receives "+e.Message
	switch {
	case e.From == model.Deferred:
		return sentence + " by its sequence number", text.Normal
	case e.Delivery > 1 && entity.Service == model.Storage:
		return sentence + " again: dequeue count " + text.Count(e.Delivery), text.Warning
	case e.Delivery > 1 && entity.IsSideQueue():
		return sentence + " from the dead-letter queue", text.Normal
	case e.Delivery > 1:
		return sentence + " again: " + deliveryNumber(e, entity), text.Warning
	case told > 0:
		return sentence + " again", text.Warning
	case e.Message == f.subject.overtaker && f.isDone:
		return sentence + " only after " + f.subject.id + " is completed", text.Good
	case e.To == model.Taken && entity.Kind != model.DirectEntity:
		return sentence + ", and the queue deletes it", text.Normal
	case e.Age >= time.Second || f.figure.Metric == model.WaitMean:
		return sentence + ", " + topology.Span(e.Age) + " after it was sent", text.Normal
	case e.To == model.Locked && f.isAbout("dead-letter") && !entity.IsSideQueue():
		return sentence + ": " + deliveryNumber(e, entity), text.Normal
	case e.To == model.Locked && f.isAbout("lose", "lock-lost", "processed-twice"):
		return sentence + ", locked for " + topology.Span(e.Until-e.At), text.Normal
	case e.To == model.Hidden:
		return sentence + ", hidden for " + topology.Span(e.Until-e.At), text.Normal
	}
	return sentence, text.Normal
}

func deliveryNumber(e *model.Event, entity *topology.Entity) string {
	return "delivery " + text.Count(e.Delivery) + " of " + text.Count(entity.MaxDeliveryCount)
}

func (f *follower) handling(e *model.Event, isKey bool, _ int) (string, text.Tone) {
	id, who := e.Message, f.names.ClientName(e)
	switch e.Kind {
	case model.EventRun:
		switch {
		case e.Resumed > 0:
			return who + " continues " + id + ", with " + topology.Span(e.Resumed) + " of work saved", text.Good
		case e.Delivery > 1 && f.figure.Metric == model.WorkRedone:
			return who + " starts " + id + " from the beginning", text.Bad
		}
	case model.EventCheckpoint:
		return who + " saves its progress on " + id, text.Normal
	case model.EventRunEnd:
		if later := f.newest.overtaker(e); isKey && later != "" {
			return "Out of order: " + id + " is processed after " + later + ", which was sent later", text.Bad
		}
	case model.EventStop:
		if held := f.holders[topology.WorkerOf(e)]; held != "" {
			return who + " is told to stop" + topology.StopReason(e) + " while it has " + held, text.Warning
		}
	case model.EventRunResume:
		return id + " has its turn", text.Normal
	case model.EventCrash:
		if held := f.holders[topology.WorkerOf(e)]; held != "" {
			return who + " " + topology.CrashVerb(e) + " while it has " + held, text.Bad
		}
	case model.EventExpire:
		return id + " has expired, and is deleted. It was sent " + topology.Span(e.Age) + " ago", text.Bad
	}
	return "", text.Normal
}

// listedName is what a step adds to the one before, if the two can be told in one sentence. Otherwise it is "".
func (f *follower) listedName(e *model.Event, told int) string {
	entity := f.names.EntityOf(e)
	switch {
	case e.Kind == model.EventForward:
		return e.Target
	case entity.Kind != model.SubscriptionEntity || told > 0:
		return ""
	case e.Kind == model.EventEnqueue && e.To == model.Available:
		return shortEntity(entity)
	case e.Kind == model.EventDeliver && e.Delivery == 1, e.Kind == model.EventComplete:
		return f.names.ClientName(e)
	}
	return ""
}

// listSentence tells like events of one instant together.
func listSentence(e *model.Event, names []string) string {
	const maxNames = 5
	count := len(names)
	if count > maxNames {
		names = append(names[:maxNames-1:maxNames-1], text.Count(count-maxNames+1)+" more")
	}
	switch e.Kind {
	case model.EventForward:
		return e.Message + " is forwarded " + text.Times(count) + ": to " + strings.Join(names, ", ")
	case model.EventEnqueue:
		return "Subscriptions " + text.List(names, "and") + " each get a copy of " + e.Message
	case model.EventDeliver:
		return text.List(names, "and") + " each receive " + e.Message
	}
	return text.List(names, "and") + " each complete " + e.Message
}

// entityTitle begins a sentence.
func entityTitle(entity *topology.Entity) string {
	switch entity.Kind {
	case model.SubscriptionEntity:
		return "Subscription " + shortEntity(entity)
	case model.TopicEntity:
		return "Topic " + entity.Name
	}
	return "Queue " + entity.Name
}

// shortEntity is a subscription's name without its topic's, as the diagram has it.
func shortEntity(entity *topology.Entity) string {
	if entity.Kind == model.SubscriptionEntity {
		return entity.NameInTopic()
	}
	return entity.Name
}
