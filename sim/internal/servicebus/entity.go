package servicebus

import (
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Entity is a queue, topic, subscription or dead-letter queue.
type Entity struct {
	ns   *Namespace
	id   model.EntityID
	name string
	kind model.EntityKind
	model.CommonSettings
	model.ReceiveSettings
	deleted bool

	target              *sendTarget // shared by a queue or topic with its subscriptions and dead-letter queues
	deadLetters         *Entity     // nil in a topic and in a dead-letter queue
	transferDeadLetters *Entity     // nil until it is added
	forwardTo           *Entity

	subscriptions         []*Entity
	rules                 []*model.RuleDefinition // by name (SB-TOP-8)
	deadLetterOnRuleError bool

	ready           readyQueue // With sessions, it has only the waiters that accept one.
	copies          int        // in any state
	available       int
	scheduled       int
	acceptedAt      time.Duration                  // when a message last came by a send or a forward, or became due
	deadLetterCount uint32                         // how many have arrived in a dead-letter queue
	deferred        map[int64]container.List       // by sequence number, which the copies made by rule actions share
	batches         map[receiverKey]container.List // the batch receives that wait, oldest first
	index           *sequenceIndex                 // nil until a peek or a cancellation needs it

	// Most copies expire in the order of arrival, so the first to expire is at the head of ready. earlyExpiry lists the
	// others: those that expire before latestExpiry, and those that have come back.
	mayExpire    bool // a copy with a time to live has been available
	latestExpiry time.Duration
	earlyExpiry  container.PriorityQueue

	sessions      map[string]uint32
	readySessions container.PriorityQueue // free sessions with messages, by the rank of their first
}

// sendTarget is the part of a queue or topic that accepts sends.
type sendTarget struct {
	model.SendSettings
	owner      *Entity
	used       int64
	rules      int // of all subscriptions
	duplicates duplicateHistory
	large      map[message.ID]largeMessage // on a topic

	partitioning partitioning
	awaitingRoom container.Ring[container.Entry] // dead letters to be forwarded here
}

// Len is the number of copies in the entity, in any state. What is scheduled on a topic is no copy yet (SB-SCH-5).
func (e *Entity) Len() int {
	if e.kind == model.TopicEntity {
		return 0
	}
	return e.copies
}

// Available is the number of copies that a receive could get. It includes expired ones that no receive has removed yet.
func (e *Entity) Available() int { return e.available }

// RefusesReceives reports whether the entity's status keeps receivers out (SB-CFG-12).
func (e *Entity) RefusesReceives() bool { return e.Status&model.ReceiveDisabled != 0 }

func (e *Entity) refusesSends() bool { return e.Status&model.SendDisabled != 0 }

// Add makes an empty entity. Parent is a subscription's topic, or the owner of a dead-letter queue. A queue or a
// subscription needs its dead-letter queue before any other call. Forwarding is set by [Entity.Update].
func (ns *Namespace) Add(d *model.EntityDefinition, parent *Entity) *Entity {
	e := &Entity{ns: ns, id: d.ID, name: d.Name, kind: d.Kind}
	for int(d.ID) >= len(ns.entities) {
		ns.entities = append(ns.entities, nil)
	}
	ns.entities[d.ID] = e
	if parent == nil {
		e.target = &sendTarget{owner: e}
		e.target.partitioning.stored = make([]int64, ns.throttle.namespace.PartitionCount(&d.SendSettings))
	} else {
		e.target = parent.target
	}
	switch d.Kind {
	case model.DeadLetterEntity:
		parent.deadLetters = e
	case model.TransferDeadLetterEntity:
		parent.transferDeadLetters, parent.deadLetters.transferDeadLetters, e.transferDeadLetters = e, e, e
	case model.SubscriptionEntity:
		parent.subscriptions = append(parent.subscriptions, e)
	}
	if e.kind.IsDeadLetterQueue() {
		e.inherit(parent)
	} else {
		e.setSettings(d)
	}
	if e.target.Partitioned && e.kind != model.TopicEntity && !e.RequiresSession {
		e.ready.partitions = &readyPartitions{count: len(e.target.partitioning.stored)}
	}
	return e
}

func (e *Entity) setSettings(d *model.EntityDefinition) {
	e.CommonSettings, e.ReceiveSettings = d.CommonSettings, d.ReceiveSettings
	e.deadLetterOnRuleError = d.DeadLetteringOnFilterEvaluationExceptions
	if e.target.owner == e {
		e.target.SendSettings = d.SendSettings
	}
}

// inherit gives a dead-letter queue the settings that it shares with its owner.
func (e *Entity) inherit(owner *Entity) { e.Status, e.LockDuration = owner.Status, owner.LockDuration }

// Update changes the settings of a queue, topic or subscription. Stored messages keep their locks and times to live.
// Those that are available follow a new forwarding at once.
func (e *Entity) Update(d *model.EntityDefinition, forwardTo, forwardDeadLettersTo *Entity) {
	e.target.forgetOldIDs() // A longer window does not bring them back.
	e.setSettings(d)
	if e.transferDeadLetters != nil {
		e.transferDeadLetters.inherit(e)
		e.transferDeadLetters.applyForwarding(nil)
	}
	if e.deadLetters != nil {
		e.deadLetters.inherit(e)
		e.deadLetters.applyForwarding(forwardDeadLettersTo)
		e.applyForwarding(forwardTo)
	}
	e.ns.wakeups = append(e.ns.wakeups, wakeup{kind: roomFreed, entity: e.target.owner})
	e.ns.serve()
}

func (e *Entity) applyForwarding(to *Entity) {
	// What a deleted destination refused is not forwarded when one of the same name is created (SB-FWD-4).
	changed := to != nil && (e.forwardTo == nil || !strings.EqualFold(to.name, e.forwardTo.name))
	e.forwardTo = to
	if status := e.statusForReceivers(); status != model.None {
		e.refuseWaiters(status)
	}
	if !changed {
		return
	}
	e.removeExpired()
	// All leave first, because a dead letter that cannot be forwarded joins the queue again.
	var ids []uint32
	for e.ready.length > 0 {
		id, c := e.ns.first(&e.ready)
		e.removeAvailable(id, c)
		ids = append(ids, id)
	}
	for _, id := range ids {
		e.enqueue(id, e.ns.copies.At(id))
	}
}

// SetRules replaces a subscription's rules. They must be in order of name.
func (e *Entity) SetRules(rules []*model.RuleDefinition) {
	e.target.rules += len(rules) - len(e.rules)
	e.rules = rules
}

// Delete removes an entity, and loses what it holds for a cause. Its caller deletes its subscriptions and dead-letter queues too.
func (e *Entity) Delete(why model.Cause) {
	ns := e.ns
	e.deleted = true
	e.refuseWaiters(model.MessagingEntityNotFound)
	for _, id := range e.allCopies() {
		e.lose(id, ns.copies.At(id), why)
	}
	for _, s := range e.allSessions() {
		s.setState(nil)
		if s.holder != 0 {
			s.release(model.MessagingEntityNotFound)
		}
		s.freeIfUnused()
	}
	e.SetRules(nil)
	topic := e.target.owner
	topic.subscriptions = slices.DeleteFunc(topic.subscriptions, func(other *Entity) bool { return other == e })
	if e.target.owner == e {
		e.target.duplicates.forgetAfter(-1, ns.budget)
		e.target.duplicates = duplicateHistory{}
	}
	ns.serve()
	// Ids and forwards still name the entity, so it stays. Its tables need not.
	e.ready, e.earlyExpiry, e.readySessions = readyQueue{}, container.PriorityQueue{}, container.PriorityQueue{}
	e.index, e.sessions, e.deferred, e.batches = nil, nil, nil, nil
}
