// Package servicebus models one Service Bus namespace: queues, topics, locks, sessions and dead-lettering.
//
// A [Namespace] has no clock and no randomness of its own. It is told the time, so equal calls give equal answers.
// It checks every token. Names, settings, rights, outages and billing belong to its only caller, package service.
// Comments cite Azure's rules by id; docs/fidelity.md says which of them are assumptions and what is left out.
package servicebus

import (
	"time"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/budget"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Config is what a namespace is made from.
type Config struct {
	model.Namespace
	Epoch    time.Time // the date of time 0, for rules
	Log      *history.Log
	Messages *message.Store
	Budget   *budget.Budget
	Random   filter.Random // for newid()
}

// Namespace is a Service Bus broker.
type Namespace struct {
	epoch     time.Time
	log       *history.Log
	messages  *message.Store
	budget    *budget.Budget
	random    filter.Random
	tier      model.Tier
	throttle  throttle
	freeBytes int64 // of the namespace's own quota
	replica   replica
	fanOut    fanOut
	forgotAt  time.Duration // see OutOfMemory

	entities  []*Entity // by id; nil for those of other services
	copies    container.Slab[messageCopy]
	copyLinks container.Links // a copy is listed as available, as locked in a session, or as deferred
	edits     container.Slab[*filter.Message]

	sessions           container.Slab[session]
	lockedSessionsOf   container.Table[container.List] // by client
	lockedSessionLinks container.Links

	waiters     container.Slab[waiter]
	waiterLinks container.Links // in a ready queue
	batchLinks  container.Links // in Entity.batches
	wakeups     []wakeup
	served      []*waiter // scratch space of Entity.serveReceivers

	// Deadlines. An entry becomes stale when its lock is settled, its copy is cancelled or its wait is answered.
	locks, schedule, timeouts container.PriorityQueue
	now, next                 time.Duration // no deadline is before next
	serial                    uint64        // makes tokens unique, and orders ties as they arose

	locked, scheduled, lockedSessions int

	delivery    message.Delivery // what a listener is given
	described   filter.Message   // see publication.fields
	describedIn *Entity
}

// New makes a namespace with no entities, at time 0.
func New(c Config) *Namespace {
	return &Namespace{
		epoch: c.Epoch, log: c.Log, messages: c.Messages, budget: c.Budget, random: c.Random, tier: c.Tier, next: model.Never,
		throttle: throttle{namespace: c.Namespace}, freeBytes: c.MaxSize(), replica: replica{Geo: c.Geo, failedOverAt: -1},
	}
}

// SetEpoch changes the date of time 0.
func (ns *Namespace) SetEpoch(epoch time.Time) { ns.epoch = epoch }

// Unsettled is the number of copies that are locked or scheduled.
func (ns *Namespace) Unsettled() int { return ns.locked + ns.scheduled }

// NextDeadline is a time before which nothing will happen by itself.
func (ns *Namespace) NextDeadline() time.Duration { return ns.next }

// NextChange is when a lock next expires or a scheduled copy is next due.
func (ns *Namespace) NextChange() time.Duration {
	return min(firstDeadline(&ns.locks, ns.staleLock), firstDeadline(&ns.schedule, ns.staleCopy))
}

// Advance passes every deadline up to and including now, each at its own time. Later calls take place at now, so
// a deadline always wins a tie with a call.
func (ns *Namespace) Advance(now time.Duration) {
	if now >= ns.next {
		ns.passDeadlines(now)
	}
	ns.now = now
}

// SetTime is a cheaper Advance, for a time before the next deadline.
func (ns *Namespace) SetTime(now time.Duration) { ns.now = now }

func (ns *Namespace) passDeadlines(now time.Duration) {
	nextLock := func() time.Duration { return firstDeadline(&ns.locks, ns.staleLock) }
	nextActivation := func() time.Duration { return firstDeadline(&ns.schedule, ns.staleCopy) }
	nextTimeout := func() time.Duration { return firstDeadline(&ns.timeouts, ns.staleTimeout) }
	for {
		t := min(nextLock(), nextActivation(), nextTimeout())
		ns.next = t
		if t > now || t == model.Never {
			return
		}
		ns.now = t
		for nextLock() == t {
			ns.expireLock(ns.locks.Pop().ID)
		}
		for nextActivation() == t {
			ns.activate(ns.schedule.Pop().ID)
		}
		ns.serve()
		for nextTimeout() == t {
			ns.waiters.At(ns.timeouts.Pop().ID).timeOut()
		}
	}
}

// OutOfMemory reports whether the budget is full, even without what duplicate detection and replication no longer need.
func (ns *Namespace) OutOfMemory() bool { return ns.budget.Full() && ns.fullAfterForgetting() }

func (ns *Namespace) fullAfterForgetting() bool {
	if ns.forgotAt != ns.now {
		ns.forgotAt = ns.now
		ns.forgetReplicated()
		for _, e := range ns.entities {
			if e != nil {
				e.target.forgetOldIDs()
			}
		}
	}
	return ns.budget.Full()
}

func firstDeadline(q *container.PriorityQueue, stale func(container.Entry) bool) time.Duration {
	return time.Duration(q.FirstLive(stale).Key)
}

func (ns *Namespace) setDeadline(q *container.PriorityQueue, at time.Duration, serial uint64, id uint32) {
	q.Push(container.Entry{Key: int64(at), Tie: serial, ID: id})
	ns.next = min(ns.next, at)
}

func (ns *Namespace) newSerial() uint64 {
	ns.serial++
	return ns.serial
}

// wakeup says that something which waits may now go on.
type wakeup struct {
	kind    wakeupKind
	entity  *Entity
	session uint32
}

type wakeupKind uint8

const (
	messageReady wakeupKind = iota // for the receivers of the entity or the session
	sessionReady                   // for those who wait to accept a session
	roomFreed                      // for dead letters that are to be forwarded to the entity
)

// serve lets go on what can. Every call that changes a copy ends with it.
func (ns *Namespace) serve() {
	if len(ns.wakeups) > 0 {
		ns.serveWakeups()
	}
}

func (ns *Namespace) serveWakeups() {
	for i := 0; i < len(ns.wakeups); i++ { // Serving one can add more.
		switch w := ns.wakeups[i]; w.kind {
		case messageReady:
			w.entity.serveReceivers(w.entity.readyQueue(w.session))
		case sessionReady:
			w.entity.serveAccepts()
		case roomFreed:
			w.entity.forwardWaitingDeadLetters()
		}
	}
	ns.wakeups = ns.wakeups[:0]
}
