package servicebus

import (
	"maps"
	"slices"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/budget"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// session is all of an entity's messages with one SessionId. It is kept only while it has a copy, a holder or state.
type session struct {
	id          uint32
	name        string
	entity      *Entity // nil in a free slot
	ready       readyQueue
	locked      container.List
	copies      int
	state       []byte
	sharedState []byte // the rest of the state; see [Entity.ShareSessionState]
	stateSetAt  time.Duration

	holder      model.ClientID
	acceptedAt  time.Duration
	lockedUntil time.Duration
	serial      uint64        // of its lock, or of its entry among the ready sessions
	noExpiryBy  time.Duration // no available copy expires before this
	expiries    *expiryIndex  // nil until it is needed
}

// heldSession returns the session that a client holds in this entity by a token, or nil.
func (e *Entity) heldSession(by model.ClientID, t message.SessionToken) *session {
	if s := e.ns.sessions.Find(t.Session); s != nil && s.serial == t.Serial && s.holder == by && s.entity == e {
		return s
	}
	return nil
}

func (e *Entity) sessionNamed(name string) *session {
	if id := e.sessions[name]; id != 0 {
		return e.ns.sessions.At(id)
	}
	if e.sessions == nil {
		e.sessions = map[string]uint32{}
	}
	id, s := e.ns.sessions.New()
	s.id, s.name, s.entity, s.noExpiryBy = id, name, e, model.Never
	s.ready.returned.Clear()
	e.sessions[name] = id
	e.ns.budget.Add(budget.Sessions, 1)
	return s
}

// allSessions lists the entity's sessions in an order that does not depend on a map's.
func (e *Entity) allSessions() (all []*session) {
	for _, id := range slices.Sorted(maps.Values(e.sessions)) {
		all = append(all, e.ns.sessions.At(id))
	}
	return all
}

func (s *session) freeIfUnused() {
	if e := s.entity; s.copies == 0 && s.holder == 0 && len(s.state) == 0 && e != nil {
		delete(e.sessions, s.name)
		s.name, s.entity, s.serial = "", nil, 0
		e.ns.sessions.Free(s.id)
		e.ns.budget.Remove(budget.Sessions, 1)
	}
}

// AvailableIn is the number of available copies in one session.
func (e *Entity) AvailableIn(session string) int {
	if id := e.sessions[session]; id != 0 {
		return e.ns.sessions.At(id).ready.length
	}
	return 0
}

// onAvailable follows a copy's entry into the session's ready queue.
func (s *session) onAvailable(c *messageCopy) {
	s.noExpiryBy = min(s.noExpiryBy, c.expiresAt)
	if s.holder == 0 && (s.ready.length == 1 || c.flags&outOfOrder != 0) {
		s.markReady()
	}
}

func (s *session) markReady() {
	e, ns := s.entity, s.entity.ns
	_, first := ns.first(&s.ready)
	s.serial = ns.newSerial()
	e.readySessions.Prune(len(e.sessions), ns.staleSession)
	rank := first.sequence
	if e.target.Partitioned { // By number, the sessions of the last partition would wait for all others.
		rank = int64(first.enqueuedAt)
	}
	e.readySessions.Push(container.Entry{Key: rank, Tie: s.serial, ID: s.id})
	if e.ready.waiters.Head != 0 {
		ns.wakeups = append(ns.wakeups, wakeup{kind: sessionReady, entity: e})
	}
}

func (ns *Namespace) staleSession(entry container.Entry) bool {
	return ns.sessions.At(entry.ID).serial != entry.Tie
}

// AcceptSession locks a session by name, even an empty one (SB-SESS-5). It never waits.
func (e *Entity) AcceptSession(r *Request, name string) {
	status := e.acceptRefusal()
	if status == model.None && e.sessions[name] == 0 && e.ns.OutOfMemory() {
		status = model.QuotaExceeded
	}
	if status == model.None {
		if s := e.sessionNamed(name); s.holder != 0 {
			status = model.SessionCannotBeLocked
		} else {
			s.lock(r)
			s.removeExpired()
		}
	}
	r.Listener.Answered(status)
	e.ns.serve()
}

// AcceptNextSession locks the free session with the lowest available sequence number (SB-SESS-13), or waits for one.
func (e *Entity) AcceptNextSession(r *Request) Wait {
	if status := e.acceptRefusal(); status != model.None {
		r.Listener.Answered(status)
		return 0
	}
	switch s := e.popReadySession(); {
	case s != nil:
		s.lock(r)
		r.Listener.Answered(model.None)
	case r.Wait == 0:
		r.Listener.Answered(model.ServiceTimeout)
	default:
		w := e.addWaiter(&e.ready, r, false)
		w.accepts = true
		w.setTimeout()
		e.ns.serve()
		return w.wait()
	}
	e.ns.serve()
	return 0
}

func (e *Entity) acceptRefusal() model.Cause {
	switch {
	case e.RefusesReceives():
		return model.MessagingEntityDisabled
	case !e.RequiresSession:
		return model.InvalidOperation
	}
	return model.None
}

func (e *Entity) serveAccepts() {
	for e.ready.waiters.Head != 0 {
		w := e.ns.waiters.At(e.ready.waiters.Head)
		if w.expired(e.ns.now) {
			w.finish(model.CredentialNotValid)
			continue
		}
		s := e.popReadySession()
		if s == nil {
			return
		}
		s.lock(&w.Request)
		w.finish(model.None)
	}
}

// popReadySession returns nil if no free session has a message.
func (e *Entity) popReadySession() *session {
	for e.readySessions.Len() > 0 {
		entry := e.readySessions.Pop()
		if e.ns.staleSession(entry) {
			continue
		}
		s := e.ns.sessions.At(entry.ID)
		s.removeExpired() // This may free the session, and give its slot to another.
		if !e.ns.staleSession(entry) && s.ready.length > 0 {
			return s
		}
	}
	return nil
}

func (s *session) lock(r *Request) {
	ns := s.entity.ns
	s.holder, s.serial, s.acceptedAt = r.By, ns.newSerial(), ns.now
	ns.lockedSessionLinks.Ensure(s.id)
	ns.lockedSessionLinks.Push(ns.lockedSessionsOf.Ensure(uint32(r.By)), s.id)
	ns.lockedSessions++
	s.extendLock(model.EventSessionAccept)
	token := message.SessionToken{Session: s.id, Serial: s.serial}
	r.Listener.Accepted(message.SessionLock{Token: token, ID: s.name, LockedUntil: s.lockedUntil})
}

func (s *session) extendLock(kind model.EventKind) {
	ns := s.entity.ns
	s.lockedUntil = engine.Add(ns.now, s.entity.LockDuration)
	ns.setLockDeadline(s.lockedUntil, s.serial, s.id|sessionBit)
	s.record(kind, model.None, s.lockedUntil)
}

func (s *session) record(kind model.EventKind, cause model.Cause, until time.Duration) {
	if ns := s.entity.ns; ns.log.Verbose {
		r := ns.log.AddDetailed(ns.now, kind, s.entity.id, history.Detail{Session: s.name})
		r.Client, r.Cause, r.Until = s.holder, cause, until
	}
}

// RenewSessionLock makes a session's lock last its whole duration from now.
func (e *Entity) RenewSessionLock(by model.ClientID, t message.SessionToken) (time.Duration, model.Cause) {
	s := e.heldSession(by, t)
	if s == nil {
		return 0, model.SessionLockLost
	}
	s.extendLock(model.EventSessionRenew)
	return s.lockedUntil, model.None
}

// CloseSession frees a session at once. Its unsettled messages keep their delivery counts (SB-SESS-7).
func (e *Entity) CloseSession(by model.ClientID, t message.SessionToken) {
	if s := e.heldSession(by, t); s != nil {
		s.release(model.SessionClosed)
		e.ns.serve()
	}
}

// Disconnect ends a client's connection, which it opened at the given time. The sessions that it accepted since are
// free at once, with no rise in delivery count (SB-SESS-9). Message locks outside sessions stay (SB-LOCK-14).
func (ns *Namespace) Disconnect(client model.ClientID, opened time.Duration) {
	for id := ns.lockedSessionsOf.Ensure(uint32(client)).Head; id != 0; {
		s, next := ns.sessions.At(id), ns.lockedSessionLinks.At(id).Next
		if s.acceptedAt >= opened {
			s.release(model.ConnectionLost)
		}
		id = next
	}
	ns.serve()
}

func (s *session) release(cause model.Cause) {
	e, ns := s.entity, s.entity.ns
	s.record(model.EventSessionRelease, cause, 0)
	ns.refuseAll(&s.ready, model.SessionLockLost)
	expired := false
	for s.locked.Head != 0 { // SB-SESS-8
		c := ns.copies.At(s.locked.Head)
		expired = expired || c.expiresAt <= ns.now
		e.release(s.locked.Head, c, cause)
	}
	if expired {
		s.expireAll()
	}
	ns.lockedSessionLinks.Remove(ns.lockedSessionsOf.At(uint32(s.holder)), s.id)
	s.holder, s.serial = 0, 0
	ns.lockedSessions--
	if s.ready.length > 0 {
		s.markReady()
	}
	s.freeIfUnused()
}
