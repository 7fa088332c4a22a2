package advice

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"example.com/queuelab/scenarios/internal/advice/fluid"
	"example.com/queuelab/scenarios/internal/replay"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
)

// outcomes holds the flows that end badly.
type outcomes struct {
	refused    []stoppedFlow
	duplicates []stoppedFlow
	stuck      []*flow // delivered again for as long as they live
	loops      []loop
}

// stoppedFlow is a flow that an entity does not take.
type stoppedFlow struct {
	*flow
	entity *entity
	cause  model.Cause
}

// tracer follows samples of each producer's messages through topics, forwarding, handlers and dead-letter queues.
// It records the flows in the entities, and the work in the consumers.
type tracer struct {
	*system
	outcomes
	random *rand.PCG
	steps  int // left in the budget
}

func trace(s *system) outcomes {
	t := &tracer{system: s, random: rand.NewPCG(0, 0)}
	for _, p := range s.producers {
		t.steps = flowSteps*10 + s.budget/len(s.producers)
		t.produce(p)
	}
	if s.noProducers {
		read := slices.DeleteFunc(slices.Clone(s.entities), func(e *entity) bool { return len(e.readers) == 0 })
		for _, e := range read {
			t.steps = flowSteps*10 + s.budget/len(read)
			samples := []sample{{new(filter.Message), assumedMessages}}
			t.store(e, &flow{samples: samples, ttl: model.Never, base64: true, session: model.Value{Kind: model.Computed}})
		}
	}
	return t.outcomes
}

func (t *tracer) produce(p *producer) {
	f := &flow{
		samples: t.samplesOf(p), origin: p, byChance: p.Stages != nil && p.Count == 0,
		sender: &sender{path: p.Path(), template: &p.Message, producer: p}, session: p.Message.System[filter.SessionID],
	}
	if p.recorded(replay.Session) {
		f.session.Kind = model.Computed
	}
	t.send(p.to, f)
}

// charge takes a flow's cost from the budget, and reports whether the flow is still to be followed.
func (t *tracer) charge(f *flow) bool {
	const negligible = 1e-3
	t.steps -= flowSteps + len(f.samples)
	return t.steps > 0 && f.messages() > negligible
}

// send follows a flow from its sender to the queue or topic that it names.
func (t *tracer) send(to *entity, f *flow) {
	if follow := t.charge(f); !follow {
		return
	}
	template := f.sender.template
	f.base64, f.hops, f.ttlOwner, f.ttlLimits, f.deadLetter = template.Base64, 0, nil, nil, deadLetter{}
	f.random = f.random || slices.ContainsFunc(valuesOf(template), isRandom)
	f.ttl = cmp.Or(f.samples[0].TimeToLive, model.Never)
	if to.Service == model.Storage {
		f.ttl = cmp.Or(f.samples[0].TimeToLive, model.DefaultStorageTimeToLive)
	}
	taken := f.divide(func(m *filter.Message) model.Cause { return f.refusal(to, m) }, func(part *flow, cause model.Cause) {
		t.refused = append(t.refused, stoppedFlow{part, to, cause})
	})
	if len(taken.samples) == 0 {
		return
	}
	to.sends = append(to.sends, taken)
	if p := f.sender.producer; p != nil && p.Cancel != nil {
		return
	}
	due, delay := *taken, template.Delay.Seconds()
	due.delay, due.age, due.notBefore = f.delay+delay, f.age+delay, template.ScheduledAt.Seconds()
	t.enter(to, &due, f.age)
}

// enter takes a flow through the duplicate detection of a queue or topic. That looks at its age when it was sent.
func (t *tracer) enter(to *entity, f *flow, ageWhenSent float64) {
	if to.RequiresDuplicateDetection {
		if f.isDuplicateIn(to, ageWhenSent) {
			dropped := *f
			dropped.delay, dropped.notBefore = f.delay-(f.age-ageWhenSent), 0
			t.duplicates = append(t.duplicates, stoppedFlow{flow: &dropped, entity: to})
			return
		}
		if f.mayRepeatIDs() {
			return // How many pass cannot be known.
		}
		f.seenIDs = append(slices.Clip(f.seenIDs), seenIDs{to, ageWhenSent})
	}
	t.route(to, f)
}

// route follows a flow that an entity has taken, through subscriptions and forwarding.
func (t *tracer) route(e *entity, f *flow) {
	if follow := t.charge(f); !follow {
		return
	}
	if e.DefaultMessageTimeToLive != model.Never {
		f.ttlLimits = append(slices.Clip(f.ttlLimits), e)
	}
	if e.DefaultMessageTimeToLive < f.ttl {
		f.ttl, f.ttlOwner = e.DefaultMessageTimeToLive, e
	}
	switch {
	case e.forwardsTo != nil:
		t.forward(e, f)
	case e.Kind != model.TopicEntity:
		t.store(e, f)
	default:
		for _, sub := range e.subscriptions {
			if !sub.refusesSends() && t.steps > 0 {
				t.route(sub, t.applyRules(sub.rules, f))
			}
		}
	}
}

func (t *tracer) forward(from *entity, f *flow) {
	to := from.forwardsTo
	refusal := func(m *filter.Message) model.Cause {
		if f.hops >= model.MaxForwardHops {
			return model.MaxTransferHopCountExceeded
		}
		return f.refusal(to, m)
	}
	passed := f.divide(refusal, func(part *flow, cause model.Cause) {
		part.deadLetter = deadLetter{cause: cause, destination: to}
		if from.Kind.IsDeadLetterQueue() {
			t.store(from, part)
		} else {
			t.deadLetter(from, part)
		}
	})
	passed.hops++
	if len(passed.samples) > 0 {
		t.enter(to, passed, passed.age)
	}
}

// applyRules gives the copies that a subscription's rules make (SB-TOP-4, SB-TOP-5).
func (t *tracer) applyRules(rules []model.Rule, f *flow) *flow {
	t.steps -= len(f.samples) * len(rules)
	var copies []sample
	sessionChanged := false
	for _, s := range f.samples {
		plain := false
		for _, rule := range rules {
			if result, _ := rule.Filter.Match(s.Message, t.random); result != filter.True {
				continue
			}
			if rule.Action == nil {
				plain = true
				continue
			}
			edited := s.Clone()
			if err := rule.Action.Apply(edited, rule.Name, t.random); err == nil {
				copies = append(copies, sample{edited, s.count})
				sessionChanged = sessionChanged || edited.Routed(filter.SessionID).Text() != s.Routed(filter.SessionID).Text()
			}
		}
		if plain {
			copies = append(copies, s)
		}
	}
	part := f.part(copies)
	if sessionChanged {
		part.session.Kind = model.Computed
	}
	return part
}

// store leaves a flow in an entity, for its consumers.
func (t *tracer) store(e *entity, f *flow) {
	e.inflows, e.messages = append(e.inflows, f), e.messages+f.messages()
	if e.refusesReceives() {
		return
	}
	sent := t.earliest(f)
	if t.steps -= len(e.readers); t.steps <= 0 {
		return
	}
	for i, share := range t.shares(e, sent) {
		if share > 0 && t.steps > 0 {
			t.consume(e.readers[i], f, share)
		}
	}
}

// earliest is when a flow's messages could first be handled.
func (t *tracer) earliest(f *flow) fluid.Curve {
	if t.noProducers {
		return fluid.Of(fluid.Segment{Messages: assumedMessages})
	}
	t.steps -= len(f.origin.offered)
	return f.origin.offered.Delayed(f.age, f.notBefore)
}

// shares divides a flow among an entity's consumers, by their pace and by how much of it comes once they have started.
func (t *tracer) shares(e *entity, sent fluid.Curve) []float64 {
	first := e.firstStart()
	shares, total := make([]float64, len(e.readers)), 0.0
	for i, c := range e.readers {
		shares[i] = c.handlers() / max(meanOf(c.Work)+c.overhead, 1/model.MaxRate)
		if c.Start > first {
			shares[i] *= 1 - sent.Before(c.Start.Seconds())/sent.Total()
		}
		if c.SessionIDs == nil {
			total += shares[i]
		}
	}
	for i, c := range e.readers {
		switch {
		case c.Start >= t.scenario.Until || shares[i] == 0:
			shares[i] = 0
		case c.SessionIDs != nil || t.noProducers:
			shares[i] = 1
		default:
			shares[i] /= total
		}
	}
	return shares
}

const deadLetterReason = "DeadLetterReason"

// deadLetter moves a flow to an entity's dead-letter or poison queue.
func (t *tracer) deadLetter(from *entity, f *flow) {
	if from.Service == model.Storage {
		f.ttl = model.DefaultStorageTimeToLive
		t.route(from.deadLetters, f)
		return
	}
	marked := make([]sample, len(f.samples))
	for i, s := range f.samples {
		marked[i] = sample{s.Clone(), s.count}
		if f.deadLetter.cause == model.MaxDeliveryCountExceeded {
			marked[i].DeliveryCount = int64(from.MaxDeliveryCount)
		}
		setProperty(marked[i].Message, deadLetterReason, filter.String(f.deadLetter.cause.String()))
	}
	f.samples, f.ttl, f.ttlOwner = marked, model.Never, nil // SB-DLQ-4
	t.route(from.deadLetters, f)
}
