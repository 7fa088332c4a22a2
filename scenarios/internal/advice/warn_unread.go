package advice

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// unreadCheck warns of messages that nobody takes from one Service Bus queue or topic, and if they fill it.
type unreadCheck struct {
	*adviser
	top   *entity
	parts []*entity // those that take their room from top: itself if it is a queue, subscriptions and dead-letter queues
}

func (a *adviser) checkUnread() {
	if slices.ContainsFunc(a.scenario.Faults, a.scenario.TargetsRealClients) { // A real program may read any entity.
		return
	}
	parts := slices.DeleteFunc(slices.Clone(a.entities), func(e *entity) bool {
		return e.Service != model.ServiceBus || e.Kind == model.TopicEntity || e.isDeletedOnIdle()
	})
	for _, group := range groupBy(parts, func(e *entity) *entity { return e.top }) {
		unreadCheck{a, group[0].top, group}.run()
	}
}

func (u unreadCheck) run() {
	blamed := u.checkSize()
	for _, e := range u.parts {
		switch {
		case len(u.findings) == MaxFindings:
			return // The cures search the whole scenario, which is slow for thousands of subscriptions.
		case e == blamed || e.isRead():
		case e.Kind == model.DeadLetterEntity:
			if f, found := u.explainDeadLetters(e); found {
				u.warn(UnreadDeadLetters, f.At, f.Problem, f.Cures...)
			}
		case e.Kind != model.SubscriptionEntity:
		case u.happens(e.inflows...) || u.noProducers && len(e.rules) > 0 && e.forwardsTo == nil:
			f := u.explainUnread(e)
			problem := f.Problem + ", and if they fill the topic's " + text.Size(u.top.MaxSize) + " it refuses every send (SB-TOP-8)"
			u.warn(UnreadSubscription, f.At, problem, f.Cures...)
		}
	}
}

// addReader is the cure that adds a consumer, with enough handlers for the entity's messages.
func (u unreadCheck) addReader(e *entity) model.Cure {
	base := strings.NewReplacer(model.DeadLetterSuffix, "-dead-letters", "/", "-", ".", "-").Replace(e.Name) + "-reader"
	name := base
	for i := 2; u.isTaken(name); i++ {
		name = base + strconv.Itoa(i)
	}
	settings, in := "from: "+strconv.Quote(e.Name), u.queueOf(e).In
	if busy := in.Total() / max(in.End()-in.Start(), sustained) * 2 * e.latency.Seconds() / model.ScaleUpAt; busy > 1 {
		settings += fmt.Sprintf(", concurrency: %d", whole(min(math.Ceil(busy), model.MaxConcurrentReceives)))
	}
	if e.RequiresSession {
		settings += ", sessionIdleTimeout: 1s"
	}
	return cure("add a consumer with from: "+e.Name, set("consumers", name, "{"+settings+"}"))
}

// isTaken reports whether an entity or a client has this name, in any letter case.
func (s *system) isTaken(name string) bool {
	return s.find(name) != nil ||
		slices.ContainsFunc(s.producers, func(p *producer) bool { return strings.EqualFold(p.Name, name) }) ||
		slices.ContainsFunc(s.consumers, func(c *consumer) bool { return strings.EqualFold(c.Name, name) })
}

// removeSubscription is a cure. It has no settings if the file names the subscription elsewhere.
func (u unreadCheck) removeSubscription(sub *entity) model.Cure {
	named := func(name string) bool { return name == sub.Name || strings.HasPrefix(name, sub.Name+"/") }
	scoped := func(c model.Client) bool {
		return slices.ContainsFunc(c.Access, func(g model.Grant) bool { return named(g.Scope) })
	}
	if slices.ContainsFunc(u.consumers, func(c *consumer) bool { return named(c.From) || scoped(c.Client) }) ||
		slices.ContainsFunc(u.producers, func(p *producer) bool { return scoped(p.Client) }) ||
		slices.ContainsFunc(u.scenario.Faults, func(f model.Fault) bool { return named(f.Target) }) ||
		slices.ContainsFunc(u.scenario.Expect, func(e model.Expectation) bool { return named(e.Entity) }) {
		return cure("remove the subscription")
	}
	return cure("remove the subscription", model.Override{Path: sub.Path(), Value: "null"})
}

// explainUnread says why messages stay in an entity. As with the other explain methods, the caller chooses the Kind.
func (u unreadCheck) explainUnread(e *entity) Finding {
	if len(e.readers) > 0 {
		problem := e.Name + " refuses receives (SB-CFG-12), so its messages pile up"
		return Finding{At: e.at("status"), Problem: problem, Cures: []model.Cure{activate(e)}}
	}
	cures := []model.Cure{u.addReader(e)}
	if e.refusesReceives() {
		cures[0].Set = append(cures[0].Set, activate(e).Set...)
	}
	if e.Kind == model.SubscriptionEntity {
		cures = append(cures, u.removeSubscription(e))
	}
	return Finding{At: e.at(), Problem: "nobody reads " + e.Name + ", so its messages pile up", Cures: cures}
}

// explainDeadLetters names the main source of an unread dead-letter queue's messages, if it is likely to get any.
func (u unreadCheck) explainDeadLetters(e *entity) (Finding, bool) {
	owner, unread := e.owner, e.Name+", which nobody reads and where nothing expires (SB-DLQ-4)"
	if !u.happens(e.inflows...) {
		hasTTL := min(owner.DefaultMessageTimeToLive, u.top.DefaultMessageTimeToLive) != model.Never
		expires := owner.expiring || u.noProducers && hasTTL
		if !expires || !owner.DeadLetteringOnMessageExpiration || e.forwardsTo != nil {
			return Finding{}, false
		}
		where := owner.at("deadLetteringOnMessageExpiration")
		return Finding{At: where, Problem: "expired messages go to " + unread, Cures: []model.Cure{u.addReader(e)}}, true
	}
	f := slices.MaxFunc(e.inflows, func(x, y *flow) int { return cmp.Compare(x.messages(), y.messages()) })
	if f.deadLetter.destination != nil {
		return u.explainForwarding(owner, f, unread), true
	}
	problem, cures := "this case moves messages to "+unread, []model.Cure{u.addReader(e)}
	if f.deadLetter.cause == model.MaxDeliveryCountExceeded && owner.MaxDeliveryCount > 1 {
		problem = fmt.Sprintf("a message that meets this case on all %d deliveries goes to %s", owner.MaxDeliveryCount, unread)
	}
	if u.scenario.ServiceBus.Tier != model.Basic {
		cures = append(cures, cure("set forwardDeadLetteredMessagesTo"))
	}
	return Finding{At: at(f.deadLetter.inCase.path(), "then"), Problem: problem, Cures: cures}, true
}

// explainForwarding is for a flow that the destination of its forwarding refuses. Unread describes where it ends.
func (u unreadCheck) explainForwarding(source *entity, f *flow, unread string) Finding {
	to, key := f.deadLetter.destination, "forwardTo"
	if source.deadLetters.forwardsTo == to && source.forwardsTo != to {
		key = "forwardDeadLetteredMessagesTo"
	}
	var reason string
	var fix model.Cure
	switch f.deadLetter.cause {
	case model.MessagingEntityDisabled:
		reason, fix = "refuses sends (SB-FWD-4)", activate(to)
		if to.Kind != model.TopicEntity && len(to.readers) == 0 && to.forwardsTo == nil {
			fix = cure(fix.Text+" and read it", append(fix.Set, u.addReader(to).Set...)...)
		}
	case model.SessionIDIsNull:
		reason, fix = "requires a sessionId that they lack (SB-FWD-5)", u.addSessionID(f.sender)
	case model.MessageSizeExceeded:
		raise := setNumber(to.Path(), "maxMessageSizeInKilobytes", int(u.top.MaxMessageSize/model.KB))
		reason, fix = "takes no message so large (SB-FWD-4)", cure("raise its maxMessageSizeInKilobytes", raise)
	default:
		reason, fix = "would be their fifth hop (SB-FWD-3)", cure("end the forwarding here", set(source.Path(), key, "null"))
	}
	cures := []model.Cure{fix}
	if source.Kind == model.SubscriptionEntity {
		cures = append(cures, u.removeSubscription(source))
	}
	if source.deadLetters.forwardsTo == nil {
		cures = append(cures, u.addReader(source.deadLetters))
	}
	problem := fmt.Sprintf("%s forwards to %s, which %s, so its messages end in %s", source.Name, to.Name, reason, unread)
	return Finding{At: source.at(key), Problem: problem, Cures: cures}
}
