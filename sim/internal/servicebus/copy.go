package servicebus

import (
	"slices"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/budget"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// messageCopy is one copy of a message in one entity. It holds no pointer, so the collector never scans a backlog.
type messageCopy struct {
	sequence        int64
	enqueuedAt      time.Duration // for a scheduled copy, when it is due
	expiresAt       time.Duration
	lockedUntil     time.Duration
	serial          uint64 // of its lock, or of its entries in priority queues; 0 makes those stale
	message         message.ID
	entity          model.EntityID
	holder          model.ClientID
	size            int32
	pastDeliveries  int32  // SB-DC-1's n
	session         uint32 // 0 outside session entities
	deadLetterOrder uint32 // its place in the order of arrival in a dead-letter queue
	state           model.State
	reason          model.Cause // why it was dead-lettered
	hops            uint8
	flags           uint8
}

const (
	outOfOrder  uint8 = 1 << iota // it was delivered, restored or overtaken, so it goes to readyQueue.returned
	wasDeferred                   // so a release defers it again (SB-DEF-3)
	rescheduled                   // a rule's action has changed its ScheduledEnqueueTime (F-ACT-10)
	changed                       // it has an entry in Namespace.changes
)

// incoming is a message on its way into an entity.
type incoming struct {
	message     message.ID
	size        int32
	sequence    int64
	timeToLive  time.Duration
	scheduledAt time.Duration
	change
	hops   uint8
	reason model.Cause
	cause  model.Cause  // for the log
	rule   model.RuleID // for the log
}

// addCopy stores a copy, Available or Scheduled. An available one is not yet in a ready queue.
func (e *Entity) addCopy(in *incoming) (uint32, *messageCopy) {
	ns := e.ns
	id, c := ns.copies.New()
	ns.copyLinks.Ensure(id)
	*c = messageCopy{} // A literal with values is built apart and then copied, which stalls the processor.
	c.sequence, c.enqueuedAt, c.expiresAt = in.sequence, max(ns.now, in.scheduledAt), model.Never
	c.message, c.entity, c.size, c.reason, c.hops = in.message, e.id, in.size, in.reason, in.hops
	if e.kind.IsDeadLetterQueue() { // where nothing expires (SB-DLQ-3)
		e.deadLetterCount++
		c.deadLetterOrder = e.deadLetterCount
	} else {
		c.expiresAt = engine.Add(c.enqueuedAt, min(in.timeToLive, e.DefaultMessageTimeToLive)) // SB-TTL-2, SB-TTL-6
	}
	if in.change != (change{}) {
		ns.setChange(id, c, in.change)
	}
	ns.messages.Retain(c.message)
	ns.budget.Add(budget.Copies, 1)
	e.copies++
	e.addUsedBytes(e.storedSize(int64(c.size)) + e.countLarge(c, 1))
	ns.replica.onStored(ns.now, id)

	state, dueAt := model.Available, time.Duration(0)
	if in.scheduledAt > ns.now {
		state, dueAt = model.Scheduled, in.scheduledAt
		ns.scheduleAt(dueAt, id, c)
	}
	if e.kind == model.TopicEntity {
		c.state = state
		ns.log.Add(ns.now, model.EventPark, e.id, c.message).Until = c.enqueuedAt
	} else {
		r := ns.move(model.EventEnqueue, id, c, state)
		r.Cause, r.Rule, r.Size, r.Until = in.cause, in.rule, int64(in.size), dueAt
	}
	if e.index != nil {
		e.addToIndex(id, c)
	}
	return id, c
}

// move changes a copy's state and records it. The caller has taken the copy out of its old list.
func (ns *Namespace) move(kind model.EventKind, id uint32, c *messageCopy, to model.State) *history.Record {
	r := ns.log.Add(ns.now, kind, c.entity, c.message)
	r.Copy, r.From, r.To = id, c.state, to
	if c.state == model.Locked {
		r.Client, r.Delivery = c.holder, c.pastDeliveries+1
	}
	c.state = to
	return r
}

// remove records the end of a copy that is in no list, and frees it.
func (e *Entity) remove(kind model.EventKind, cause model.Cause, id uint32, c *messageCopy) *history.Record {
	ns := e.ns
	if kind != model.EventLose {
		ns.journal(id, c)
	}
	var r *history.Record
	if e.kind == model.TopicEntity {
		r = ns.log.Add(ns.now, model.EventUnpark, e.id, c.message)
	} else {
		r = ns.move(kind, id, c, model.Gone)
	}
	r.Cause = cause
	e.free(id, c)
	return r
}

// lose removes a copy in any state.
func (e *Entity) lose(id uint32, c *messageCopy, cause model.Cause) {
	switch c.state {
	case model.Available:
		e.removeAvailable(id, c)
	case model.Locked:
		e.ns.unlock(id, c)
	case model.Deferred:
		e.removeDeferred(id, c)
	case model.Scheduled:
		e.ns.scheduled--
		e.scheduled--
	}
	e.remove(model.EventLose, cause, id, c)
}

func (e *Entity) free(id uint32, c *messageCopy) {
	ns := e.ns
	e.copies--
	e.addUsedBytes(-e.storedSize(int64(c.size)) + e.countLarge(c, -1))
	if c.flags&changed != 0 {
		ns.setChange(id, c, change{})
	}
	if c.session != 0 {
		s := ns.sessions.At(c.session)
		s.copies--
		s.freeIfUnused()
	}
	c.state, c.serial = model.Gone, 0
	ns.copies.Free(id)
	ns.budget.Remove(budget.Copies, 1)
	ns.messages.Release(c.message)
}

// moveOut removes a copy that goes on to another entity, where store must put it. The broker's own moves never lose or
// repeat a message (SB-TX-8).
func (e *Entity) moveOut(kind model.EventKind, cause model.Cause, id uint32, c *messageCopy, store func(incoming)) {
	in := e.ns.incomingOf(id, c)
	e.ns.messages.Retain(in.message)
	r := e.remove(kind, cause, id, c)
	if kind == model.EventForward {
		r.Target = e.forwardTo.id
	}
	store(in)
	e.ns.messages.Release(in.message)
}

func (ns *Namespace) incomingOf(id uint32, c *messageCopy) incoming {
	in := incoming{
		message: c.message, size: c.size, sequence: c.sequence, timeToLive: model.Never, change: ns.changeOf(id, c),
		hops: c.hops, reason: c.reason,
	}
	if c.expiresAt != model.Never {
		in.timeToLive = c.expiresAt - c.enqueuedAt
	}
	return in
}

func (ns *Namespace) staleCopy(entry container.Entry) bool {
	return ns.copies.At(entry.ID).serial != entry.Tie
}

// allCopies lists the entity's copies in order of id. It visits no available or deferred copy of another entity.
func (e *Entity) allCopies() []uint32 {
	ns, ids := e.ns, make([]uint32, 0, e.copies)
	addList := func(list container.List) {
		for id := list.Head; id != 0; id = ns.copyLinks.At(id).Next {
			ids = append(ids, id)
		}
	}
	addLive := func(q *container.PriorityQueue) {
		for entry := range q.All() {
			if entry.ID&sessionBit == 0 && !ns.staleCopy(entry) && ns.copies.At(entry.ID).entity == e.id {
				ids = append(ids, entry.ID)
			}
		}
	}
	addReady := func(q *readyQueue) {
		addList(q.inOrder)
		addLive(&q.returned)
	}
	addReady(&e.ready)
	if p := e.ready.partitions; p != nil {
		for i := range p.queues {
			addReady(&p.queues[i])
		}
	}
	for _, s := range e.allSessions() {
		addReady(&s.ready)
		addList(s.locked)
	}
	for _, list := range e.deferred {
		addList(list)
	}
	if len(ids) < e.copies {
		addLive(&ns.locks)
		addLive(&ns.schedule)
	}
	slices.Sort(ids)
	return slices.Compact(ids) // A lock has an entry for each renewal.
}
