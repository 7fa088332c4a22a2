package servicebus

import (
	"slices"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// sessionBit marks the entries of Namespace.locks that are sessions and not copies.
const sessionBit = 1 << 31

// lock starts a copy's lock. The duration is the entity's (SB-LOCK-1), and a session's one lock covers its messages
// (SB-SESS-4).
func (e *Entity) lock(id uint32, c *messageCopy, by model.ClientID) {
	ns := e.ns
	c.serial, c.holder = ns.newSerial(), by
	c.flags |= outOfOrder
	ns.locked++
	if c.session != 0 {
		s := ns.sessions.At(c.session)
		c.lockedUntil = s.lockedUntil
		ns.copyLinks.Push(&s.locked, id)
		return
	}
	c.lockedUntil = engine.Add(ns.now, e.LockDuration)
	ns.setLockDeadline(c.lockedUntil, c.serial, id)
}

func (ns *Namespace) setLockDeadline(at time.Duration, serial uint64, id uint32) {
	const slack = 64 // Nearly every entry becomes stale, so it pays to prune less often.
	ns.locks.Prune(ns.locked+ns.lockedSessions+slack, ns.staleLock)
	ns.setDeadline(&ns.locks, at, serial, id)
}

func (ns *Namespace) staleLock(entry container.Entry) bool {
	if entry.ID&sessionBit != 0 {
		s := ns.sessions.At(entry.ID &^ sessionBit)
		return s.serial != entry.Tie || int64(s.lockedUntil) != entry.Key
	}
	c := ns.copies.At(entry.ID)
	return c.serial != entry.Tie || int64(c.lockedUntil) != entry.Key
}

func (ns *Namespace) unlock(id uint32, c *messageCopy) {
	ns.locked--
	c.serial = 0
	if c.session != 0 {
		ns.copyLinks.Remove(&ns.sessions.At(c.session).locked, id)
	}
}

// lockedCopy returns the copy that a token still locks in this entity. A worker that outlived its lock is refused and
// the message is delivered again: this is how work comes to be done twice (SB-LOCK-7, SB-LOCK-8).
func (e *Entity) lockedCopy(t message.Token) (*messageCopy, model.Cause) {
	if t.Serial == 0 {
		return nil, model.InvalidOperation // SB-RECV-3
	}
	if c := e.ns.copies.Find(t.Copy); c != nil && c.serial == t.Serial && c.state == model.Locked && c.entity == e.id {
		return c, model.None
	}
	if e.RequiresSession {
		return nil, model.SessionLockLost
	}
	return nil, model.MessageLockLost
}

func (ns *Namespace) expireLock(id uint32) {
	if id&sessionBit != 0 {
		ns.sessions.At(id &^ sessionBit).release(model.LockExpired)
		return
	}
	c := ns.copies.At(id)
	ns.entities[c.entity].release(id, c, model.LockExpired)
}

// unlockedState is the state that a locked copy goes back to (SB-DEF-3).
func (c *messageCopy) unlockedState() model.State {
	if c.flags&wasDeferred != 0 {
		return model.Deferred
	}
	return model.Available
}

// release ends a lock that was not settled, and gives the copy back with no back-off (SB-LOCK-4).
func (e *Entity) release(id uint32, c *messageCopy, cause model.Cause) {
	e.ns.unlock(id, c)
	to := c.unlockedState()
	e.ns.move(model.EventRelease, id, c, to).Cause = cause
	counts := (cause == model.Abandoned || cause == model.LockExpired) && !e.kind.IsDeadLetterQueue() // SB-DC-2, SB-DC-4, SB-DC-6
	if counts {
		c.pastDeliveries++
	}
	switch {
	case c.expiresAt <= e.ns.now: // SB-TTL-4, SB-TTL-8
		e.expire(id, c)
	case counts && int(c.pastDeliveries) >= e.MaxDeliveryCount: // SB-DC-5
		e.deadLetter(id, c, model.MaxDeliveryCountExceeded)
	case to == model.Deferred:
		e.addDeferred(id, c)
	case e.forwardTo != nil: // The forwarding began while the copy was locked, or a dead letter waits for room (SB-FWD-9).
		e.enqueue(id, c)
	default:
		e.addAvailable(id, c)
	}
}

// DropLocks ends every lock of the entity early, without counting a delivery (SB-LOCK-12).
func (e *Entity) DropLocks() {
	e.ns.dropLocks(model.LocksDropped, func(of model.EntityID) bool { return of == e.id })
	e.ns.serve()
}

// dropLocks frees sessions and then copies, each in order of id. Every lock has a deadline, so it need not look at the backlog.
func (ns *Namespace) dropLocks(cause model.Cause, affects func(model.EntityID) bool) {
	var sessions, copies []uint32
	for entry := range ns.locks.All() {
		switch id := entry.ID &^ sessionBit; {
		case ns.staleLock(entry):
		case id == entry.ID && affects(ns.copies.At(id).entity):
			copies = append(copies, id)
		case id != entry.ID && affects(ns.sessions.At(id).entity.id):
			sessions = append(sessions, id)
		}
	}
	slices.Sort(sessions)
	for _, id := range slices.Compact(sessions) { // A renewal in the instant of the lock repeats its entry.
		ns.sessions.At(id).release(cause)
	}
	slices.Sort(copies)
	for _, id := range slices.Compact(copies) {
		c := ns.copies.At(id)
		ns.entities[c.entity].release(id, c, cause)
	}
}
