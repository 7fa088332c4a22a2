package servicebus

import (
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/model"
)

// readyQueue holds the available copies of an entity or of one session, and the receivers that wait for them.
//
// The next copy is always the one with the lowest rank (SB-LOCK-10). Copies arrive in that order, so only those that
// come back need sorting.
type readyQueue struct {
	inOrder  container.List
	returned container.PriorityQueue
	length   int
	waiters  container.List
	// partitions, unless nil, has the copies. Their order then holds only within a partition (SB-PART-5).
	partitions *readyPartitions
}

func (e *Entity) readyQueue(session uint32) *readyQueue {
	if session == 0 {
		return &e.ready
	}
	return &e.ns.sessions.At(session).ready
}

// rank is a copy's place in its ready queue. Dead letters go in the order of dead-lettering (SB-DLQ-14).
func (c *messageCopy) rank() int64 {
	if c.deadLetterOrder != 0 {
		return int64(c.deadLetterOrder)
	}
	return c.sequence
}

// enqueue makes a new or newly due copy available, unless the entity forwards it or cannot keep it.
func (e *Entity) enqueue(id uint32, c *messageCopy) {
	if e.forwardTo != nil {
		if forwarded := e.forward(id, c); !forwarded {
			e.addAvailable(id, c)
			e.awaitRoom(id, c)
		}
		return
	}
	if e.RequiresSession {
		name, ok := e.ns.sessionID(c.message, e.ns.edited(c))
		if !ok {
			e.deadLetter(id, c, model.SessionIDIsNull) // SB-SESS-2
			return
		}
		s := e.sessionNamed(name)
		s.copies++
		c.session = s.id
	}
	e.addAvailable(id, c)
}

func (e *Entity) addAvailable(id uint32, c *messageCopy) {
	ns, q := e.ns, e.readyQueue(c.session)
	c.serial = ns.newSerial()
	into := q
	if q.partitions != nil {
		into = q.partitions.countIn(c)
	}
	// If an earlier subscription forwards back into the topic, that later message arrives here first.
	if into.inOrder.Tail != 0 && ns.copies.At(into.inOrder.Tail).rank() > c.rank() {
		c.flags |= outOfOrder
	}
	if c.flags&outOfOrder == 0 {
		ns.copyLinks.Push(&into.inOrder, id)
	} else {
		into.returned.Push(container.Entry{Key: c.rank(), Tie: c.serial, ID: id})
	}
	q.length++
	e.available++
	e.mayExpire = e.mayExpire || c.expiresAt != model.Never
	if c.session != 0 {
		ns.sessions.At(c.session).onAvailable(c)
	} else {
		e.watchExpiry(id, c)
	}
	if q.waiters.Head != 0 {
		ns.wakeups = append(ns.wakeups, wakeup{messageReady, e, c.session})
	}
}

func (e *Entity) removeAvailable(id uint32, c *messageCopy) {
	q := e.readyQueue(c.session)
	q.length--
	if q.partitions != nil {
		q = q.partitions.countOut(c)
	}
	if c.flags&outOfOrder == 0 {
		e.ns.copyLinks.Remove(&q.inOrder, id)
	}
	c.serial = 0
	e.available--
}

// first returns the next copy of a ready queue that is not empty.
func (ns *Namespace) first(q *readyQueue) (uint32, *messageCopy) {
	if q.partitions != nil {
		q = q.partitions.answering()
	}
	id := q.inOrder.Head
	if q.returned.Len() > 0 {
		// One that has come back is nearly always older, but a failover can restore a younger one.
		if back := q.returned.FirstLive(ns.staleCopy); back.ID != 0 && (id == 0 || back.Key <= ns.copies.At(id).rank()) {
			id = back.ID
		}
	}
	return id, ns.copies.At(id)
}
