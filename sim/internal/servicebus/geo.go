package servicebus

import (
	"slices"
	"time"

	"example.com/queuelab/sim/internal/budget"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/model"
)

// replica is what has not yet reached the second region. Only asynchronous replication keeps anything here (SB-GEO-5).
type replica struct {
	model.Geo
	failedOverAt time.Duration                  // a failover leaves both regions alike
	storedAt     container.Table[time.Duration] // by copy
	arrivals     container.Ring[arrival]        // within the lag, so that a failover need not look at the backlog
	removals     container.Ring[removal]
}

type arrival struct {
	at   time.Duration
	copy uint32
}

type removal struct {
	at, storedAt    time.Duration
	entity          model.EntityID
	copy            incoming
	pastDeliveries  int32
	deadLetterOrder uint32
}

func (r *replica) onStored(now time.Duration, id uint32) {
	if r.Mode == model.Asynchronous {
		r.noteArrival(now, id)
	}
}

func (r *replica) noteArrival(now time.Duration, id uint32) {
	*r.storedAt.Ensure(id) = now
	for r.arrivals.Len() > 0 && r.arrivals.At(0).at <= now-r.Lag {
		r.arrivals.Pop()
	}
	r.arrivals.Push(arrival{now, id})
}

// takeArrivals returns, in order, the ids that were given to copies after cutoff, which is within the lag.
func (r *replica) takeArrivals(cutoff time.Duration) (ids []uint32) {
	for r.arrivals.Len() > 0 {
		if a := r.arrivals.Pop(); a.at > cutoff {
			ids = append(ids, a.copy)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// journal remembers a copy that is about to be removed, until the removal has reached the second region.
func (ns *Namespace) journal(id uint32, c *messageCopy) {
	if ns.replica.Mode == model.Asynchronous {
		ns.journalRemoval(id, c)
	}
}

func (ns *Namespace) journalRemoval(id uint32, c *messageCopy) {
	r := &ns.replica
	ns.forgetReplicated()
	in := ns.incomingOf(id, c)
	in.scheduledAt = c.enqueuedAt
	r.removals.Push(removal{ns.now, *r.storedAt.At(id), c.entity, in, c.pastDeliveries, c.deadLetterOrder})
	ns.messages.Retain(c.message)
	ns.budget.Add(budget.UnreplicatedRemovals, 1)
}

func (ns *Namespace) forgetReplicated() {
	for r := &ns.replica; r.removals.Len() > 0 && r.removals.At(0).at <= ns.now-r.Lag; {
		ns.forgetRemoval(r.removals.Pop())
	}
}

func (ns *Namespace) forgetRemoval(r removal) {
	ns.messages.Release(r.copy.message)
	ns.budget.Remove(budget.UnreplicatedRemovals, 1)
}

// Failover makes the second region the primary. All locks end. What else is lost depends on what it was sent:
// everything under Geo-DR (SB-GEO-1), the last moments under asynchronous replication unless it caught up first
// (SB-GEO-6), and nothing under synchronous replication (SB-GEO-4).
func (ns *Namespace) Failover(caughtUp bool) {
	cutoff := ns.now
	switch {
	case ns.replica.Mode == model.DisasterRecovery:
		cutoff = -1
	case ns.replica.Mode == model.Asynchronous && !caughtUp:
		cutoff = max(ns.now-ns.replica.Lag, ns.replica.failedOverAt)
	}
	if cutoff < ns.now {
		ns.loseAfter(cutoff)
	}
	// Restoring a copy can add removals, so the old ones are taken out first.
	removals := ns.replica.removals
	ns.replica.removals = container.Ring[removal]{}
	for removals.Len() > 0 {
		r := removals.Pop()
		if e := ns.entities[r.entity]; r.storedAt <= cutoff && cutoff < r.at && !e.deleted {
			e.restore(&r)
		}
		ns.forgetRemoval(r)
	}
	ns.replica.failedOverAt = ns.now
	// Last, so that a copy which expires as its lock ends is not taken for one to restore.
	ns.dropLocks(model.FailedOver, func(model.EntityID) bool { return true })
	ns.serve()
}

func (ns *Namespace) loseAfter(cutoff time.Duration) {
	everything := ns.replica.Mode == model.DisasterRecovery
	lose := func(id uint32) {
		if c := ns.copies.At(id); c.state != model.Gone {
			ns.entities[c.entity].lose(id, c, model.FailedOver)
		}
	}
	for id := uint32(1); everything && id <= ns.copies.Last(); id++ {
		lose(id)
	}
	for _, id := range ns.replica.takeArrivals(cutoff) {
		if *ns.replica.storedAt.At(id) > cutoff { // A restored copy has its old time.
			lose(id)
		}
	}
	for _, e := range ns.entities {
		if e != nil && e.target.owner == e {
			e.target.duplicates.forgetAfter(cutoff, ns.budget)
		}
	}
	for id := uint32(1); everything && id <= ns.sessions.Last(); id++ {
		if s := ns.sessions.At(id); s.entity != nil {
			s.setState(nil)
			s.freeIfUnused()
		}
	}
}

// restore brings back a copy whose removal never reached the second region, at its old place in the order.
func (e *Entity) restore(r *removal) {
	ns, in := e.ns, &r.copy
	in.cause = model.FailedOver
	enqueuedAt := in.scheduledAt
	if e.kind == model.TopicEntity && enqueuedAt <= ns.now {
		in.sequence = e.target.nextSequence(model.PartitionOfSequenceNumber(in.sequence)) // SB-SCH-3
		e.publish(in)
		return
	}
	id, c := e.addCopy(in)
	*ns.replica.storedAt.At(id) = r.storedAt
	if c.state == model.Scheduled {
		return
	}
	if c.expiresAt != model.Never {
		c.expiresAt -= ns.now - enqueuedAt
	}
	c.enqueuedAt, c.pastDeliveries, c.deadLetterOrder, c.flags = enqueuedAt, r.pastDeliveries, r.deadLetterOrder, c.flags|outOfOrder
	e.enqueue(id, c)
}
