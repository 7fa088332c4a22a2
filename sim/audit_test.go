package sim_test

import (
	"fmt"
	"slices"
	"time"

	"example.com/queuelab/sim/model"
)

// auditor judges a run from its events alone, as they come.
type auditor struct {
	scenario *model.Scenario
	err      error
	now      time.Duration
	seen     map[string]int // kinds of event, causes and promises, so that a test can tell what it has never met

	copies      map[copyKey]*copyLife
	untaken     map[offerKey]int // copies stored and not yet removed by receive-and-delete
	stored      map[uint64]bool  // offers that reached a broker
	lastArrival map[string]time.Duration
	sessions    map[sessionKey]hold
	furthest    map[sessionKey]int // the latest order in line that has succeeded
	arrivals    int
	up          map[worker]bool
	running     map[handlerKey]uint64

	transactions map[uint64]*transaction // by the offers that they send
	previous     model.Event
	committing   []uint64 // sends of a transaction that have been stored, ahead of its answer
	settled      []uint64 // in this instant

	production
}

type (
	worker struct {
		consumer string
		instance int
	}
	handlerKey struct {
		worker
		number int
	}
	copyKey struct {
		entity string
		copy   uint32
	}
	offerKey struct {
		entity string
		offer  uint64
	}
	sessionKey struct{ entity, session string }
	hold       struct {
		by    worker
		until time.Duration
	}
	copyLife struct {
		hold
		offer               uint64
		state               model.State
		order               int // in the order of sequence numbers
		availableAt         time.Duration
		deferred, succeeded bool
	}
	transaction struct {
		parent uint64
		sends  []uint64
	}
)

func newAuditor(s *model.Scenario, seen map[string]int) *auditor {
	return &auditor{
		scenario: s, seen: seen, copies: map[copyKey]*copyLife{}, untaken: map[offerKey]int{}, stored: map[uint64]bool{},
		lastArrival: map[string]time.Duration{}, sessions: map[sessionKey]hold{}, furthest: map[sessionKey]int{},
		up: map[worker]bool{}, running: map[handlerKey]uint64{}, transactions: map[uint64]*transaction{},
		production: newProduction(s),
	}
}

// promise notes the first event that breaks a promise.
func (a *auditor) promise(e *model.Event, kept bool, promise string) {
	if !kept && a.err == nil {
		a.err = fmt.Errorf("%s: %v of %q in %s at %v", promise, e.Kind, e.Message, e.Entity, e.At)
	}
}

func (a *auditor) observe(e model.Event) {
	if a.err != nil {
		return
	}
	if e.At != a.now {
		a.promise(&e, e.At > a.now && e.At <= a.scenario.Until, "time goes forward, and stops at until")
		a.promise(&e, len(a.committing) == 0, "only a commit stores a transaction's sends")
		a.checkDependencies(&e)
		a.now, a.settled = e.At, a.settled[:0]
	}
	a.seen[e.Kind.String()]++
	if e.Cause != model.None {
		a.seen[e.Cause.String()]++
	}
	if e.From != model.Gone || e.To != model.Gone {
		a.followCopy(&e)
	}
	a.followSend(&e)
	a.followSession(&e)
	a.followWorker(&e)
	a.followStop(&e)
	a.followInstances(&e)
	a.followDependencies(&e)
	a.followEndToEnd(&e)
	a.previous = e
}

func (a *auditor) followCopy(e *model.Event) {
	if e.Kind == model.EventLose {
		a.promise(e, e.From == model.Taken || e.Cause == model.FailedOver || e.Cause == model.AutoDeletedOnIdle,
			"only receive-and-delete, a failover and autoDeleteOnIdle lose messages")
	}
	if e.From == model.Taken { // The broker has given its number to another copy.
		return
	}
	key, by := copyKey{e.Entity, e.Copy}, worker{e.Consumer, e.Instance}
	c := a.copies[key]
	if c == nil {
		c = &copyLife{offer: e.Offer}
		a.copies[key] = c
	}
	a.promise(e, c.state == e.From && c.offer == e.Offer, "a copy is in one state at a time")
	receiving := a.scenario.ReceiveSettingsOf(e.Entity)
	if e.From == model.Locked {
		a.promise(e, c.by == by, "a lock has one holder")
		if receiving == nil || !receiving.RequiresSession {
			a.promise(e, e.At <= c.until && (e.At == c.until) == (e.Cause == model.LockExpired),
				"a lock ends exactly when it runs out")
		}
	}
	switch e.Kind {
	case model.EventEnqueue, model.EventActivate:
		a.arrivals++
		c.order, c.availableAt, a.lastArrival[e.Entity] = a.arrivals, e.At, e.At
		if e.Kind == model.EventEnqueue {
			a.untaken[offerKey{e.Entity, e.Offer}]++
		}
	case model.EventDeliver:
		a.checkDelivery(e, c, receiving)
		c.hold = hold{by, e.Until}
	case model.EventRenew:
		c.until = e.Until
	case model.EventDefer:
		c.deferred = true
	}
	if e.From == model.Locked && e.Kind != model.EventRenew && e.Kind != model.EventRelease {
		a.settled = append(a.settled, e.Offer)
	}
	c.state = e.To
	if e.To == model.Gone || e.To == model.Taken {
		delete(a.copies, key)
	}
}

func (a *auditor) checkDelivery(e *model.Event, c *copyLife, receiving *model.ReceiveSettings) {
	a.promise(e, e.From == model.Available || e.From == model.Deferred, "what is locked, hidden or scheduled is not delivered")
	if key := (offerKey{e.Entity, e.Offer}); e.To == model.Taken {
		a.untaken[key]--
		a.promise(e, a.untaken[key] >= 0, "receive-and-delete delivers a copy once")
	}
	if receiving == nil {
		return
	}
	a.promise(e, e.Delivery <= receiving.MaxDeliveryCount || c.deferred ||
		a.has(model.Failover, ""), "no delivery is past maxDeliveryCount")
	if receiving.RequiresSession {
		a.promise(e, a.sessions[sessionKey{e.Entity, e.Session}].by == worker{e.Consumer, e.Instance},
			"only a session's holder gets its messages")
	}
	for _, q := range a.scenario.Queues {
		a.promise(e, q.Name != e.Entity || e.At-c.availableAt < q.DefaultMessageTimeToLive, "an expired message is not delivered")
	}
}

func (a *auditor) followSend(e *model.Event) {
	switch e.Kind {
	case model.EventOffer:
		if !a.sendsOnlyInTransactions(e.Consumer) {
			return
		}
		tx := a.transactions[a.previous.Offer] // A handler offers all that it commits in one go.
		if a.previous.Kind != model.EventOffer || tx == nil || tx.parent != e.Parent || a.previous.Consumer != e.Consumer {
			tx = &transaction{parent: e.Parent}
		}
		tx.sends, a.transactions[e.Offer] = append(tx.sends, e.Offer), tx
	case model.EventEnqueue, model.EventPark, model.EventDuplicate, model.EventUnmatched:
		if !a.stored[e.Offer] && a.transactions[e.Offer] != nil {
			a.committing = append(a.committing, e.Offer)
		}
		a.stored[e.Offer] = true
	case model.EventAcknowledge:
		a.promise(e, a.stored[e.Offer], "a send that succeeds has reached the broker")
	case model.EventCall:
		if e.Operation == model.OpCommit && a.sendsOnlyInTransactions(e.Consumer) {
			a.checkCommit(e)
		}
	}
}

func (a *auditor) checkCommit(e *model.Event) {
	const allOrNothing = "a transaction is all or nothing"
	a.promise(e, (e.Cause == model.None) == (len(a.committing) > 0), allOrNothing)
	if len(a.committing) > 0 {
		tx := a.transactions[a.committing[0]]
		settles := slices.Contains(a.settled, tx.parent) || !a.consumer(e.Consumer).AutoCompleteMessages
		whole := slices.Equal(a.committing, tx.sends)
		if c := a.consumer(e.Consumer); !whole && c.KeepState == model.InSessionState {
			// Commits that waited for a write of state can offer back to back, and two copies of one message look alike.
			whole = slices.ContainsFunc(c.Handle, func(k model.Case) bool { return len(k.Send) == len(a.committing) })
		}
		a.promise(e, whole && settles, allOrNothing)
		a.seen["commit"]++
	} else {
		a.seen["refused commit"]++
	}
	a.committing = nil
}

func (a *auditor) followSession(e *model.Event) {
	key, by := sessionKey{e.Entity, e.Session}, worker{e.Consumer, e.Instance}
	switch e.Kind {
	case model.EventSessionAccept:
		a.promise(e, a.sessions[key] == hold{}, "a session has one holder")
		a.sessions[key] = hold{by, e.Until}
	case model.EventSessionRenew, model.EventSessionRelease:
		held := a.sessions[key]
		a.promise(e, held.by == by, "a session has one holder")
		a.promise(e, e.At <= held.until && (e.At == held.until) == (e.Cause == model.LockExpired),
			"a session's lock ends exactly when it runs out")
		a.sessions[key] = hold{by, e.Until}
		if e.Kind == model.EventSessionRelease {
			delete(a.sessions, key)
		}
	case model.EventRunEnd:
		c := a.copies[copyKey{e.Entity, e.Copy}]
		if e.Cause != model.None || c == nil || c.offer != e.Offer || c.deferred || c.succeeded || !a.keepsOrder(e.Entity) {
			return
		}
		a.promise(e, c.order > a.furthest[key], "a session's messages succeed in order")
		c.succeeded, a.furthest[key] = true, c.order
		a.seen["run in order"]++
	}
}

func (a *auditor) followWorker(e *model.Event) {
	by := worker{e.Consumer, e.Instance}
	switch h := (handlerKey{by, e.Handler}); e.Kind {
	case model.EventRestart:
		a.promise(e, !a.up[by], "only what is down starts")
		a.up[by] = true
	case model.EventCrash, model.EventStopped:
		a.up[by] = false
	case model.EventRun:
		a.promise(e, a.up[by] && a.running[h] == 0, "a run needs a free handler that is up")
		a.running[h] = e.Offer
	case model.EventRunEnd, model.EventRunCut:
		a.promise(e, a.running[h] == e.Offer && (a.up[by] || e.Kind == model.EventRunCut), "a run ends once, and not after a crash")
		delete(a.running, h)
	}
}

func (a *auditor) consumer(name string) *model.Consumer {
	return &a.scenario.Consumers[slices.IndexFunc(a.scenario.Consumers, func(c model.Consumer) bool { return c.Name == name })]
}

// has reports whether the scenario has such a fault; "" is any target.
func (a *auditor) has(kind model.FaultKind, target string) bool {
	return slices.ContainsFunc(a.scenario.Faults, func(f model.Fault) bool {
		return f.Kind == kind && (target == "" || f.Target == target)
	})
}

func (a *auditor) sendsOnlyInTransactions(consumer string) bool {
	return consumer != "" && !slices.ContainsFunc(a.consumer(consumer).Handle,
		func(k model.Case) bool { return k.Transaction != (len(k.Send) > 0) })
}

// keepsOrder reports whether an entity is read in the way that Azure promises order for (SB-SESS-6).
func (a *auditor) keepsOrder(entity string) bool {
	if receiving := a.scenario.ReceiveSettingsOf(entity); receiving == nil || !receiving.RequiresSession || a.has(model.Failover, "") {
		return false
	}
	return !slices.ContainsFunc(a.scenario.Consumers, func(c model.Consumer) bool {
		return c.From == entity && (c.MaxConcurrentCallsPerSession > 1 || c.PrefetchCount > 0 || c.BatchSize > 1 ||
			c.Mode == model.ReceiveAndDelete || a.has(model.LoseReplies, c.Name))
	})
}

// checkDrained requires an entity with sound consumers to be empty, once they have had time enough.
func (a *auditor) checkDrained(e model.EntityResult) error {
	const recovery = 20 * time.Minute // a Functions host's lease, and a few idle sessions
	var slowest time.Duration
	for i := range a.scenario.Consumers {
		if c := &a.scenario.Consumers[i]; c.From == e.Name {
			each, sound := a.pace(c, e.Entity)
			if !sound {
				return nil
			}
			slowest = max(slowest, each)
		}
	}
	needed := time.Duration(e.Metrics.Get(model.Enqueued).Value)*slowest + recovery
	if slowest == 0 || max(a.lastArrival[e.Name], troubleEnds)+needed > a.scenario.Until {
		return nil
	}
	a.seen["drained"]++
	if left := e.Metrics.Get(model.Pending).Value; left > 0 {
		return fmt.Errorf("a sound consumer drains its entity: %v left in %s", left, e.Name)
	}
	return nil
}

// pace is the longest that a consumer takes over a message. It is sound if, once the trouble is over, it settles
// every message within its lock, time in a buffer or batch included.
func (a *auditor) pace(c *model.Consumer, from model.Entity) (each time.Duration, sound bool) {
	s := a.scenario
	lock, latency := c.VisibilityTimeout, max(s.Storage.Latency, s.ServiceBus.Latency+s.ServiceBus.Geo.Latency)
	switch {
	case from.Service == model.ServiceBus && from.Kind == model.DeadLetterEntity:
		lock = s.ReceiveSettingsOf(from.Parent).LockDuration
	case from.Service == model.ServiceBus:
		lock = s.ReceiveSettingsOf(from.Name).LockDuration
	case c.Host == model.Functions && from.Kind == model.PoisonEntity: // It skips what it cannot move on (FN-Q-11).
		return 0, false
	case c.Host == model.Functions:
		lock = 10 * time.Minute
	}
	const download = time.Second // of a claim check
	each = max(c.Work.A, c.Work.B) + download + 2*latency
	if c.KeepState == model.InSessionState {
		each += 2 * latency // to read the state and to write it
	}
	if c.Scale != nil && c.Scale.Grace < each && c.Host == model.Functions && from.Service == model.Storage {
		return 0, false // It is scaled in while its last messages are hidden, and killed before they are done (FN-SCALE-3).
	}
	troubled := slices.ContainsFunc(c.Handle, func(k model.Case) bool {
		return k.Then == model.ThenDefer || k.During.To > troubleEnds || k.Work != nil && k.Work.Shape == model.LogNormal
	})
	disabled := slices.ContainsFunc(s.Queues, func(q model.Queue) bool { return q.Status != model.Active })
	lasting := slices.ContainsFunc(s.Faults, func(f model.Fault) bool {
		return (f.Kind == model.LoseReplies || f.Every != nil) && f.During.To > troubleEnds
	})
	bounded := c.Work.Shape == model.Constant || c.Work.Shape == model.Uniform
	return each, bounded && !troubled && !disabled && !lasting && c.Access == nil && c.SessionIDs == nil && c.LimitsOf(s.Dependencies) == nil &&
		each*time.Duration(c.PrefetchCount+c.BatchSize) < min(lock, c.FunctionTimeout)
}
