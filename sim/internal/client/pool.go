// Package client plays a scenario's producers and consumers against the service. Each kind is a type of its own:
//
//   - [producer] sends;
//   - [processor] is Service Bus's, under the SDK or the Functions host;
//   - [pollingLoop] and [queueTrigger] read a Storage queue;
//   - [directServer] takes calls with no broker in between.
//
// They share a [call], which travels over the network and is retried, and a [handler], which runs the user's code.
// Comments cite Azure's rules by id; docs/fidelity.md lists what is assumed.
package client

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
)

// Config is what a pool is made from. The service must have the scenario's entities.
type Config struct {
	Scenario *model.Scenario
	Seed     uint64
	Clock    *engine.Engine
	Service  *service.Service
	Network  Network
	Random   filter.Random // for newid()
	// FlushIfFull has the records read if there are many, so that a burst does not keep them all.
	FlushIfFull func()
}

// Network lies between the clients and the services.
type Network interface {
	// Latency is how long a call takes to arrive, and its reply to come back.
	Latency(model.Service) (out, back time.Duration)
	// ReplyLoss returns nil for a producer or consumer that never loses a reply.
	ReplyLoss(client string) ReplyLoss
}

// ReplyLoss reports whether a reply that leaves now is lost. A send passes its message's draw key and its try from 1, so
// that the same sends are hit in every variant. Any other call passes a try of 0.
type ReplyLoss func(kind model.CallKinds, drawKey, try uint64) bool

// Pool holds the clients of one run, and what they share.
type Pool struct {
	Config
	log *history.Log
	err error

	// open counts what keeps a run without until alive, the brokers aside: producers with more to send, sends that are not
	// yet answered, deliveries that a running consumer has, and deferred messages that a handler is going to fetch.
	open int
	// producing counts the producers with more to send, and their sends that are not yet answered.
	producing int
	busyUntil time.Duration // when the last busy mark ends, so that most calls need not look at their own
	loops     loopDetector

	destinations []*destination          // by entity id; nil for 0
	declared     map[string]*destination // the scenario's, by name in lower case
	producers    []*producer
	consumers    []*consumer
	instances    []*instance
	receivers    []*receiver
	handlers     []*handler
	scalers      []*scaler
	dependencies []*dependency
	dependents   map[string][]*consumer // by the name in their dependsOn
	waitLinks    container.Links        // of the handlers that wait for a dependency
	retryCopies  int64                  // numbers the ids of the copies that consumers schedule

	producerNamed    map[string]*producer
	consumerNamed    map[string]*consumer
	dependencyFaults map[faultTarget]*dependencyFaults
	consumerWithWork int // see containsFrom

	catalog        catalog
	calls          callPool
	callIndex      *callIndex                                       // nil before the first disconnect
	freeDeliveries *delivery                                        // a list
	deliveries     uint32                                           // how many have been made
	counts         [model.NoService]container.Table[deliveryCounts] // by service and copy
	cancels        container.Slab[cancellation]
	fetches        container.Slab[plannedFetch]

	workDraws, caseDraws engine.Stream

	// Scratch space.
	view      filter.Message // the message that a condition or a computed value reads
	envelopes []message.Envelope
	sends     []message.Send
	got       []message.Delivery
}

// destination is an entity as clients know it.
type destination struct {
	*model.EntityDefinition
	out, back time.Duration // the latency of its service
	server    *consumer     // takes direct calls
	salt      uint64        // so that one message's copies in several subscriptions get different draws
}

// NewPool connects the scenario's clients. None does anything before [Pool.Start].
func NewPool(c Config) (*Pool, error) {
	p := &Pool{Config: c, log: &c.Service.Log, catalog: catalog{store: c.Service.Messages, service: c.Service, seed: c.Seed}}
	p.workDraws, p.caseDraws = engine.StreamFor(c.Seed, "work", ""), engine.StreamFor(c.Seed, "case", "")
	p.catalog.addRealClients()
	p.addDestinations()
	p.producerNamed, p.consumerNamed = map[string]*producer{}, map[string]*consumer{}
	for i := range c.Scenario.Producers {
		p.addProducer(&c.Scenario.Producers[i])
		p.producerNamed[c.Scenario.Producers[i].Name] = p.producers[i]
	}
	prefetched, limited := 0, p.addDependencies()
	p.dependents, p.dependencyFaults = map[string][]*consumer{}, map[faultTarget]*dependencyFaults{}
	for i := range c.Scenario.Consumers {
		declared, receivers := &c.Scenario.Consumers[i], len(p.receivers)
		p.addConsumer(declared, limited)
		prefetched += (len(p.receivers) - receivers) * min(declared.PrefetchCount, model.MaxPrefetched+1)
		if prefetched > model.MaxPrefetched {
			return nil, fmt.Errorf("consumer %q: prefetch buffers have room for more than a million messages in all, "+
				"which is the limit; lower prefetchCount", declared.Name)
		}
	}
	p.loops.init(p)
	return p, nil
}

func (p *Pool) addDestinations() {
	p.destinations, p.declared = []*destination{nil}, map[string]*destination{}
	subscriptions := map[string]uint64{}
	for e := range p.Service.Entities() {
		d := p.newDestination(e)
		switch {
		case e.Kind == model.SubscriptionEntity:
			d.salt = subscriptions[e.Parent] << 48
			subscriptions[e.Parent]++
		case e.Parent != "":
			d.salt = p.destination(e.Parent).salt + uint64(e.Kind)<<44
		}
		p.destinations, p.declared[strings.ToLower(e.Name)] = append(p.destinations, d), d
	}
}

// destination returns nil if there is no such entity, and the scenario had none.
func (p *Pool) destination(name string) *destination {
	id := p.Service.FindAny(name)
	if id == 0 { // If it has been deleted, the service says so.
		return p.declared[strings.ToLower(name)]
	}
	if int(id) >= len(p.destinations) { // A real client has created it, as for its replies.
		p.destinations = append(p.destinations, make([]*destination, int(id)+1-len(p.destinations))...)
	}
	if p.destinations[id] == nil {
		p.destinations[id] = p.newDestination(p.Service.Definition(id))
	}
	return p.destinations[id]
}

func (p *Pool) newDestination(e *model.EntityDefinition) *destination {
	d := &destination{EntityDefinition: e}
	if e.Service != model.NoService {
		d.out, d.back = p.Network.Latency(e.Service)
	}
	return d
}

// id is 0 for an entity that does not exist.
func (d *destination) id() model.EntityID {
	if d == nil {
		return 0
	}
	return d.ID
}

// afterRoundTrips is when this many calls, one after another, would be over.
func (d *destination) afterRoundTrips(now time.Duration, calls int) time.Duration {
	for range calls {
		now = engine.Add(engine.Add(now, d.out), d.back)
	}
	return now
}

// Start schedules each client's first step. Their order settles ties: a direct server is up before its first caller
// calls, and producers send before other consumers first ask.
func (p *Pool) Start() error {
	startInstances := func(direct bool) {
		for _, in := range p.instances {
			if (in.consumer.From == "") == direct && !in.isRemoved() {
				p.Clock.At(in.consumer.Start, in.event(instanceStarts, in.index))
			}
		}
	}
	startInstances(true)
	for _, producer := range p.producers {
		if err := producer.start(); err != nil {
			return err
		}
	}
	startInstances(false)
	for _, s := range p.scalers {
		s.planDecision(s.consumer.Start)
	}
	return nil
}

// WatchGrants makes a receive that is waiting end with the credential that it came with.
func (p *Pool) WatchGrants() {
	for _, in := range p.instances {
		var ends []time.Duration
		for _, g := range in.consumer.Access {
			ends = append(ends, g.Valid.To)
		}
		slices.Sort(ends)
		for _, end := range slices.Compact(ends) {
			p.Clock.At(end, event(grantEnds, in.index, 0))
		}
	}
}

// Crash kills one of a consumer's instances, from 1, or with [model.AllInstances] all of them.
func (p *Pool) Crash(consumer string, instance int, down time.Duration, silent bool) {
	for _, in := range p.presentInstances(consumer, instance) {
		in.crash(down, crashCause(silent), model.NoOperation)
	}
}

// DrawInstance picks the number of one of a consumer's instances. If it has none now, a fault finds nothing under that number.
func (p *Pool) DrawInstance(consumer string, bits engine.Bits) int {
	c := p.consumerNamed[consumer]
	if c == nil || len(c.present) == 0 {
		return 1
	}
	return c.present[bits.Below(uint64(len(c.present)))].number
}

// presentInstances leaves out those that a scaling consumer does not have now.
func (p *Pool) presentInstances(name string, number int) []*instance {
	switch c := p.consumerNamed[name]; {
	case c == nil:
	case number == model.AllInstances:
		return slices.Clone(c.present)
	case number <= len(c.instances) && !c.instances[number-1].isRemoved():
		return []*instance{c.instances[number-1]}
	}
	return nil
}

// Busy reports whether a client is in the middle of something that keeps a run without until alive.
func (p *Pool) Busy() bool { return p.open > 0 }

// HasWork reports whether a copy is available that a consumer could ever get.
func (p *Pool) HasWork() bool {
	return containsFrom(&p.consumerWithWork, p.consumers, (*consumer).hasWork)
}

// Offered is how many messages producers have offered.
func (p *Pool) Offered() int64 { return p.catalog.produced }

// End ends the run. Runs still in progress count towards utilization for as long as they lasted.
func (p *Pool) End() {
	for _, h := range p.handlers {
		h.cutRun()
	}
	// What is on its way to an instance that has crashed will never be run.
	for id := uint32(1); id <= p.calls.Last(); id++ {
		if c := p.calls.At(id); c.purpose != unused && c.callerCrashed() {
			c.got.dropAll(model.Crashed)
		}
	}
}

// Close closes the files of recorded traffic.
func (p *Pool) Close() error {
	var errs []error
	for _, producer := range p.producers {
		errs = append(errs, producer.closeReplay())
	}
	return errors.Join(errs...)
}

// Fail stops the run. Only the first error is kept.
func (p *Pool) Fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// Err is what stopped the run, if anything did.
func (p *Pool) Err() error { return p.err }

// CheckLimits stops a run that has passed a limit, or that would never end.
func (p *Pool) CheckLimits() {
	if err := cmp.Or(p.catalog.checkGrowth(), p.Service.Budget.Err()); err != nil {
		p.Fail(fmt.Errorf("at %v %w", p.now(), err))
	}
	if p.loops.repeats > 0 {
		p.loops.check()
	}
}

func (p *Pool) now() time.Duration { return p.Clock.Now() }

// matches evaluates a condition on the message in p.view.
func (p *Pool) matches(when *filter.Filter, m message.ID, role, name string) bool {
	result, err := when.Match(&p.view, p.Random)
	if err != nil {
		p.Fail(fmt.Errorf("%s %q: when: %s fails on message %q: %w", role, name, when, p.catalog.store.MessageID(m), err))
	}
	return result == filter.True
}
