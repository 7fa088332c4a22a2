package advice

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/scenarios/internal/advice/fluid"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
)

// system is a scenario with its names resolved.
type system struct {
	scenario  *model.Scenario
	entities  []*entity
	byName    map[string]*entity // in lower case
	producers []*producer
	consumers []*consumer
	footprint model.Footprint

	faultsOf map[string][]int // their indexes, by target

	conditions []string        // the SQL of the rules and cases that choose among messages, in lower case
	tested     map[string]bool // see isTested
	until      float64
	budget     int
	// noProducers says that the file has none. Every consumer is then taken to have a backlog of any messages.
	noProducers bool
}

// entity is a queue, topic, subscription, side queue or direct consumer. Settings that its kind lacks are zero.
type entity struct {
	model.Entity
	model.CommonSettings
	model.SendSettings
	model.ReceiveSettings
	rules   []model.Rule
	latency time.Duration

	owner         *entity // of a subscription or a side queue
	top           *entity // the last of its owners, or itself
	subscriptions []*entity
	deadLetters   *entity // its dead-letter or poison queue
	forwardsTo    *entity
	readers       []*consumer

	sends    []*flow // to it, as they leave their senders
	inflows  []*flow // as they become available in it
	messages float64 // in all its inflows
	sessions sessions
	queue    *fluid.Queue // use demand.queueOf
	totals   *totals      // use entity.total
	backlog  *float64     // use holdCheck.backlog

	looping, expiring bool // a check has found that its messages go round for ever, or expire
	deletedOnIdle     bool // see isDeletedOnIdle
}

func newSystem(scenario *model.Scenario, budget int) *system {
	s := &system{
		scenario: scenario, byName: map[string]*entity{}, faultsOf: map[string][]int{}, tested: map[string]bool{},
		until: scenario.Until.Seconds(), budget: budget, noProducers: len(scenario.Producers) == 0,
	}
	s.addEntities()
	s.addSettings()
	for i := range scenario.Producers {
		s.producers = append(s.producers, s.newProducer(&scenario.Producers[i]))
	}
	for i, fault := range scenario.Faults {
		s.faultsOf[fault.Target] = append(s.faultsOf[fault.Target], i)
	}
	crashes := map[string][]model.Fault{}
	byTime := func(a, b model.Fault) int { return cmp.Compare(a.At, b.At) }
	for _, fault := range slices.SortedStableFunc(slices.Values(scenario.Faults), byTime) {
		if fault.Kind == model.Crash && fault.Every == nil {
			crashes[fault.Target] = append(crashes[fault.Target], fault)
		}
	}
	for i := range scenario.Consumers {
		settings := &scenario.Consumers[i]
		c := newConsumer(settings, s.find(settings.Source()), crashes[settings.Name])
		s.consumers, c.source.readers = append(s.consumers, c), append(c.source.readers, c)
		s.footprint.Add(settings, c.source.Service, c.source.RequiresSession)
		for j := range c.Handle {
			s.addCondition(c.Handle[j].When)
		}
	}
	return s
}

func (s *system) addEntities() {
	namespace := &s.scenario.ServiceBus
	latency := [...]time.Duration{namespace.Latency + namespace.Geo.Latency, s.scenario.Storage.Latency, 0}
	for _, listed := range s.scenario.Entities() {
		e := &entity{Entity: listed, latency: latency[listed.Service], owner: s.find(listed.Parent)}
		e.top, e.DefaultMessageTimeToLive = e, model.Never
		if e.owner != nil {
			e.top = e.owner.top
		}
		switch e.Kind {
		case model.SubscriptionEntity:
			e.owner.subscriptions = append(e.owner.subscriptions, e)
		case model.DeadLetterEntity, model.PoisonEntity:
			e.owner.deadLetters = e
		}
		s.entities, s.byName[strings.ToLower(e.Name)] = append(s.entities, e), e
	}
}

func (s *system) addSettings() {
	setOutlet := func(e *entity, receiving model.ReceiveSettings) {
		e.ReceiveSettings, e.forwardsTo = receiving, s.find(receiving.ForwardTo)
		e.deadLetters.forwardsTo = s.find(receiving.ForwardDeadLetteredMessagesTo)
	}
	for _, q := range s.scenario.Queues {
		if e := s.find(q.Name); q.Service == model.ServiceBus {
			e.CommonSettings, e.SendSettings = q.CommonSettings, q.SendSettings
			setOutlet(e, q.ReceiveSettings)
		}
	}
	for _, t := range s.scenario.Topics {
		topic := s.find(t.Name)
		topic.CommonSettings, topic.SendSettings = t.CommonSettings, t.SendSettings
		for i, sub := range t.Subscriptions {
			e := topic.subscriptions[i]
			e.CommonSettings, e.rules = sub.CommonSettings, sub.Rules
			setOutlet(e, sub.ReceiveSettings)
			for _, rule := range sub.Rules {
				s.addCondition(rule.Filter)
			}
		}
	}
}

func (s *system) addCondition(f *filter.Filter) {
	if f != nil && !f.IsTrue() {
		s.conditions = append(s.conditions, strings.ToLower(f.String()))
	}
}

func (s *system) find(name string) *entity { return s.byName[strings.ToLower(name)] }

// isTested reports whether any rule or case may read a property of this name.
func (s *system) isTested(name string) bool {
	name = strings.ToLower(name)
	tested, known := s.tested[name]
	if !known {
		tested = slices.ContainsFunc(s.conditions, func(sql string) bool { return strings.Contains(sql, name) })
		s.tested[name] = tested
	}
	return tested
}

func (e *entity) at(keys ...string) Location { return at(e.Path(), keys...) }

func (e *entity) refusesSends() bool {
	return e.Status == model.SendDisabled || e.Status == model.Disabled
}

func (e *entity) refusesReceives() bool {
	return e.Status == model.ReceiveDisabled || e.Status == model.Disabled
}

func (e *entity) isRead() bool { return len(e.readers) > 0 && !e.refusesReceives() }

// lockOwner is the entity whose lockDuration applies. A dead-letter queue has that of its owner.
func (e *entity) lockOwner() *entity {
	if e.Kind.IsDeadLetterQueue() {
		return e.owner
	}
	return e
}

// maxBody is the largest body that a queue or topic takes beside a message's other fields.
func (e *entity) maxBody(m *filter.Message, base64 bool) int64 {
	switch {
	case e.Service == model.ServiceBus:
		encoded, _ := model.EncodedSize(e.MaxMessageSize, m)
		return e.MaxMessageSize - (encoded - e.MaxMessageSize) // SB-SEND-7
	case base64:
		return model.MaxBase64Body
	}
	return model.MaxStorageMessage
}

// sum adds up a figure over the entity's consumers.
func (e *entity) sum(figure func(*consumer) float64) (total float64) {
	for _, c := range e.readers {
		total += figure(c)
	}
	return total
}

// totals is figures over all of an entity's consumers and inflows, which the checks of each consumer ask for.
type totals struct{ instances, handlers, handlerCapacity, spread float64 }

// total must not be called before the trace is over.
func (e *entity) total() *totals {
	if e.totals == nil {
		e.totals = &totals{
			instances: e.sum(func(c *consumer) float64 { return float64(c.MostInstances()) }),
			handlers:  e.sum((*consumer).handlers), handlerCapacity: e.sum((*consumer).capacity), spread: spreadOf(e),
		}
	}
	return e.totals
}

func (e *entity) handlers() float64 { return e.total().handlers }

// firstStart is when the first of the entity's consumers starts.
func (e *entity) firstStart() time.Duration {
	first := model.Never
	for _, c := range e.readers {
		first = min(first, c.Start)
	}
	return first
}

// handlerCapacity is the messages a second that the handlers allow.
func (e *entity) handlerCapacity() float64 { return e.total().handlerCapacity }

// sessionCapacity is the messages a second that one session allows (SB-SESS-4).
func (e *entity) sessionCapacity() (highest float64) {
	for _, c := range e.readers {
		highest = max(highest, c.sessionCapacity())
	}
	return highest
}

// capacity is the messages a second that both the handlers and the sessions allow.
func (e *entity) capacity() float64 {
	if e.sessions.known {
		return min(e.handlerCapacity(), e.sessions.max*e.sessionCapacity())
	}
	return e.handlerCapacity()
}

// deviations is how many standard deviations a figure may fall from its mean by chance, and a finding still hold.
const deviations = 2

// spread is how far chance can move the backlog, as a multiple of the square root of the arrivals.
func (e *entity) spread() float64 { return e.total().spread }

func spreadOf(e *entity) float64 {
	variance := 0.0
	for _, c := range e.readers {
		variance = max(variance, c.effort.variation())
	}
	if slices.ContainsFunc(e.inflows, func(f *flow) bool { return f.byChance || f.origin != nil && f.origin.Stages != nil }) {
		variance++ // for Poisson arrivals
	}
	return deviations * math.Sqrt(variance)
}
