package story

import (
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/model"
)

// runStats is what a story needs to know of the rest of the run. It grows with the number of entities and workers, and
// not with that of messages.
type runStats struct {
	*topology.Topology
	activities map[model.EntityID]*activity
	traffics   map[model.EntityID]*traffic
	workers    map[topology.Worker]*workerRuns
	bus        busLoad
	noCures    bool // stories give only causes
	plainText  bool // a host has poisoned a message as not Base64

	// Of the real program.
	reported    map[workKey]bool         // only the ids that are followed
	poisonPuts  map[string]time.Duration // the latest, by the Storage queue whose poison queue it went to
	lastRemoved uint64                   // an offer
}

func newRunStats() *runStats {
	return &runStats{
		Topology: topology.New(), activities: map[model.EntityID]*activity{},
		traffics: map[model.EntityID]*traffic{}, workers: map[topology.Worker]*workerRuns{},
		reported: map[workKey]bool{}, poisonPuts: map[string]time.Duration{},
	}
}

// workerRuns counts one worker's runs.
type workerRuns struct {
	begun, ended int64
	longest      time.Duration
}

// condition is what keeps an entity's available messages waiting.
type condition uint8

const (
	ready        condition = iota // a handler is free, so its call is under way or it sleeps between polls
	busy                          // every handler is in a run
	slotsHeld                     // handlers are free, but each holds some session
	notStarted                    // no consumer has started yet
	down                          // every instance has crashed, or has been told to stop
	serviceDown                   // an outage
	callsRefused                  // the last receive was refused
	conditionCount
)

// activityTotals only grow. The difference of two says what a wait was spent on.
type activityTotals struct {
	delivered, runs int64
	spent           [conditionCount]time.Duration
	working         time.Duration // the part of spent[ready] that the average handler was in a run
}

// activity follows one entity's simulated consumers in constant space.
type activity struct {
	activityTotals
	countedUntil      time.Duration
	started           bool
	handlers, running int // of the instances that take messages
	slots, sessions   int
	outageUntil       time.Duration
	refusing          bool
	refusal, crash    model.Event // the latest
}

func (a *activity) condition() condition {
	switch {
	case !a.started:
		return notStarted
	case a.handlers == 0:
		return down
	case a.running >= a.handlers:
		return busy
	case a.refusing:
		return callsRefused
	case a.sessions > 0 && a.sessions >= a.slots:
		return slotsHeld
	}
	return ready
}

func (a *activity) countUntil(now time.Duration) {
	outage := max(min(a.outageUntil, now)-a.countedUntil, 0)
	rest := now - a.countedUntil - outage
	a.spent[serviceDown] += outage
	a.spent[a.condition()] += rest
	if a.condition() == ready {
		a.working += time.Duration(float64(rest) * float64(a.running) / float64(a.handlers))
	}
	a.countedUntil = now
}

// addInstances counts n more instances of a consumer as up; n is negative when they go down.
func (a *activity) addInstances(c *model.Consumer, from *topology.Entity, n int) {
	a.started = true
	a.handlers += n * handlersToFill(c, from)
	a.slots += n * c.Concurrency
}

// handlersToFill is how many runs in progress stop an instance from fetching more.
func handlersToFill(c *model.Consumer, from *topology.Entity) int {
	if c.Host == model.Functions && from.Service == model.Storage {
		return c.NewBatchThreshold + 1 // FN-Q-3
	}
	return c.Handlers(from.Service)
}

// activity returns an entity's activity, counted up to now.
func (r *runStats) activity(entity *topology.Entity, now time.Duration) *activity {
	a := r.activities[entity.ID]
	if a == nil {
		a = &activity{outageUntil: r.OutageEnd(entity.Service.String())}
		r.activities[entity.ID] = a
		for _, c := range entity.Readers { // They may be up already, if the entity is created in mid-run.
			for i := range c.MostInstances() {
				if r.State(topology.Worker{Consumer: c.Name, Instance: i + 1}).TakesMessages() {
					a.addInstances(c, entity, 1)
				}
			}
		}
	}
	a.countUntil(now)
	return a
}

func (r *runStats) runsOf(worker topology.Worker) *workerRuns { return getOrAdd(r.workers, worker) }

func getOrAdd[K comparable, V any](m map[K]*V, key K) *V {
	value := m[key]
	if value == nil {
		value = new(V)
		m[key] = value
	}
	return value
}

func (r *runStats) observe(e *model.Event) {
	r.countTraffic(e)
	if e.Kind == model.EventDeliver || !r.IsExternal(e.Consumer) {
		r.countActivity(e)
	}
	if e.Kind == model.EventComplete && r.IsReal(e.Consumer) {
		r.lastRemoved = e.Offer
	} else if e.Kind == model.EventAcknowledge && r.IsReal(e.Producer) && strings.HasSuffix(e.Entity, model.PoisonSuffix) {
		r.poisonPuts[strings.TrimSuffix(e.Entity, model.PoisonSuffix)] = e.At
	}
	r.Observe(e) // last, since countActivity needs the workers and sessions as they were
}

func (r *runStats) countActivity(e *model.Event) {
	switch e.Kind {
	case model.EventEnqueue:
		r.plainText = r.plainText || e.Cause == model.NotBase64
	case model.EventDeliver:
		a := r.activity(r.EntityOf(e), e.At)
		a.delivered++
		a.refusing = false
	case model.EventRun:
		a, runs := r.activity(r.EntityOf(e), e.At), r.runsOf(topology.WorkerOf(e))
		a.running++
		a.runs++
		runs.begun++
		runs.longest = max(runs.longest, e.Span)
	case model.EventRunEnd, model.EventRunCut:
		r.activity(r.EntityOf(e), e.At).running--
		runs := r.runsOf(topology.WorkerOf(e))
		runs.ended++
		if r.Dependencies != nil { // A wait for one is not known when the run begins.
			runs.longest = max(runs.longest, e.Span)
		}
	case model.EventCall:
		if topology.IsReceive(e.Operation) {
			a := r.activity(r.Entity(r.Consumer(e.Consumer).Source()), e.At)
			a.refusing = e.Cause.Throttled() || e.Cause.Unauthorized() || e.Cause == model.MessagingEntityDisabled
			if a.refusing {
				a.refusal = *e
			}
		}
	case model.EventSessionAccept:
		r.activity(r.EntityOf(e), e.At).sessions++
	case model.EventSessionRelease:
		holder := r.EntityOf(e).Sessions[e.Session].Holder
		if holder != nil && !r.IsExternal(holder.Consumer) && slices.Contains(holder.Sessions, e.Session) {
			r.activity(r.EntityOf(e), e.At).sessions--
		}
	case model.EventCrash, model.EventStop, model.EventStopped, model.EventRestart:
		r.countInstance(e)
	case model.EventOutage:
		r.countOutage(e)
	}
}

func (r *runStats) countOutage(e *model.Event) {
	for service := range model.NoService + 1 {
		if service.String() != e.Target { // It may be one of many dependencies, which is no reason to go through the entities.
			continue
		}
		for _, entity := range r.Entities {
			if entity.Service == service {
				a := r.activity(entity, e.At)
				a.outageUntil = max(a.outageUntil, e.Until)
			}
		}
	}
}

func (r *runStats) countInstance(e *model.Event) {
	consumer, worker := r.Consumer(e.Consumer), r.State(topology.WorkerOf(e))
	source := r.Entity(consumer.Source())
	a := r.activity(source, e.At)
	if e.Kind == model.EventCrash || e.Kind == model.EventStopped {
		a.sessions -= len(worker.Sessions)
		a.crash = *e
	}
	if e.Kind != model.EventRestart && worker.TakesMessages() {
		a.addInstances(consumer, source, -1)
	} else if e.Kind == model.EventRestart && !worker.Up {
		a.addInstances(consumer, source, 1)
	}
}

// latency is the round trip of a call to an entity.
func (r *runStats) latency(entity *topology.Entity) time.Duration {
	if entity.Service == model.Storage {
		return r.Storage.Latency
	}
	return r.ServiceBus.Latency + r.ServiceBus.Geo.Latency
}

// noticeable is the longest delay that a few calls to an entity would explain.
func (r *runStats) noticeable(entity *topology.Entity) time.Duration {
	return max(3*r.latency(entity), 50*time.Millisecond)
}

// longestOutage is the longest planned outage of any of these services or dependencies.
func (r *runStats) longestOutage(targets ...string) (longest time.Duration) {
	for _, f := range r.Faults {
		if f.Kind == model.Outage && slices.Contains(targets, f.Target) {
			longest = max(longest, f.For)
		}
	}
	return longest
}
