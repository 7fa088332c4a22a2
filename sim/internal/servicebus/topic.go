package servicebus

import (
	"fmt"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
)

// fanOut counts the copies that topics make of one message, through all the forwards that follow. Past
// [model.MaxRepeats], forwards are refused, so that one send cannot use all memory.
type fanOut struct{ depth, copies int }

// publish gives each of the topic's subscriptions the copies that its rules ask for.
func (e *Entity) publish(in *incoming) {
	ns := e.ns
	if ns.OutOfMemory() { // It waits in the topic, where it is one copy and not thousands.
		in.scheduledAt = engine.Add(ns.now, time.Second)
		e.addCopy(in)
		return
	}
	p := publication{topic: e, incoming: *in}
	p.timeToLive, p.scheduledAt = min(in.timeToLive, e.DefaultMessageTimeToLive), 0 // SB-TTL-2
	ns.fanOut.depth++
	for _, sub := range e.subscriptions {
		if !sub.refusesSends() {
			p.applyRules(sub)
		}
	}
	ns.fanOut.depth--
	if ns.fanOut.depth == 0 {
		if ns.fanOut.copies > model.MaxRepeats {
			ns.budget.Fail(fmt.Errorf("topics and their forwards make more than 100,000 copies of message %q, which is the limit",
				ns.messages.MessageID(in.message)))
		}
		ns.fanOut.copies = 0
	}
	if !p.matched {
		ns.log.Add(ns.now, model.EventUnmatched, e.id, in.message) // SB-TOP-7
	}
}

// publication is one message passing a topic's rules.
type publication struct {
	incoming
	topic   *Entity
	matched bool // a subscription has kept a copy
}

func (p *publication) applyRules(sub *Entity) {
	ns, hasPlainCopy := sub.ns, false
	for _, rule := range sub.rules {
		result := p.match(sub, rule)
		if result != filter.True && result != filter.Error {
			continue // F-ERR-4
		}
		in, failure := p.incoming, model.None
		in.rule = rule.ID
		switch {
		case result == filter.Error:
			failure = model.FilterException
		case rule.Action != nil: // It gets a copy of its own (SB-TOP-5).
			failure = p.applyAction(&rule.Rule, &in)
		case hasPlainCopy: // SB-TOP-4
			continue
		default:
			hasPlainCopy = true
		}
		if failure == model.FilterException || failure == model.RuleActionException {
			if !sub.deadLetterOnRuleError {
				continue // F-ERR-2
			}
			p.addDeadLetterSource(&in, failure)
		}
		p.matched = true
		ns.fanOut.copies++
		id, c := sub.addCopy(&in)
		if rule.Action != nil && in.edited != nil && !in.edited.ScheduledEnqueueTime.Equal(p.fields().ScheduledEnqueueTime) {
			c.flags |= rescheduled
		}
		if failure == model.None {
			sub.enqueue(id, c)
		} else {
			sub.deadLetter(id, c, failure) // F-ERR-1
		}
	}
}

var ruleOutcomes = [...]model.Cause{
	filter.False: model.RuleFalse, filter.True: model.RuleTrue, filter.Unknown: model.RuleUnknown, filter.Error: model.RuleError,
}

func (p *publication) match(sub *Entity, rule *model.RuleDefinition) filter.Result {
	ns, result := sub.ns, filter.True
	if !rule.Filter.IsTrue() {
		result, _ = rule.Filter.Match(p.fields(), ns.random) // The error's text is for people; the result says enough.
	}
	if ns.log.Verbose {
		r := ns.log.Add(ns.now, model.EventFilter, sub.id, p.message)
		r.Rule, r.Cause = rule.ID, ruleOutcomes[result]
	}
	return result
}

// addDeadLetterSource gives the dead letter of a failed rule the property that says where it comes from (F-ERR-1).
func (p *publication) addDeadLetterSource(in *incoming, failure model.Cause) {
	if failure == model.FilterException { // A failed action has its own copy already.
		in.edited = p.fields().Clone()
	}
	setProperties(in.edited, filter.Property{Name: "DeadLetterSource", Value: filter.String("FilteringEngine")})
}

// applyAction edits a rule's copy, and says why the copy must be dead-lettered, if it must.
func (p *publication) applyAction(rule *model.Rule, in *incoming) model.Cause {
	ns := p.topic.ns
	if ns.OutOfMemory() { // One topic can have 100,000 actions, and each needs memory.
		return model.QuotaExceeded
	}
	in.edited = p.fields().Clone()
	if err := rule.Action.Apply(in.edited, rule.Name, ns.random); err != nil {
		return model.RuleActionException
	}
	if model.PropertiesSize(in.edited.User) > model.MaxHeaderSize {
		return model.HeaderSizeExceeded // SB-DLQ-14
	}
	if in.edited.TimeToLive > 0 {
		in.timeToLive = min(in.edited.TimeToLive, p.topic.DefaultMessageTimeToLive)
	}
	return model.None
}

// fields returns the message as rules see it. One buffer serves the namespace. It is filled again only if another
// message, or a forward into another topic, has used it since.
func (p *publication) fields() *filter.Message {
	ns := p.topic.ns
	m := &ns.described
	if ns.describedIn == p.topic && m.SequenceNumber == p.sequence {
		return m
	}
	ns.describedIn = p.topic
	if p.edited == nil {
		ns.messages.Describe(p.message, m)
	} else {
		user := append(m.User[:0], p.edited.User...)
		*m = *p.edited
		m.User = user
	}
	m.SequenceNumber, m.EnqueuedSequenceNumber, m.Size = p.sequence, p.sequence, int64(p.size)
	m.EnqueuedTime, m.TimeToLive = ns.epoch.Add(ns.now), p.timeToLive
	return m
}
