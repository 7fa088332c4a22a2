package service

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// AcceptSession locks a session by name, even an empty one (SB-SESS-5). It never waits.
func (c *Client) AcceptSession(in model.EntityID, id string, listener message.Listener) {
	r := message.Receive{Count: 1}
	switch l := c.beginReceive(model.OpAcceptSession, in, &r, listener); {
	case l == nil:
	case isTooLong(id): // SB-LIM-2
		l.Answered(model.InvalidOperation)
	default:
		l.entity.bus.AcceptSession(l.request(&r), id)
	}
}

// AcceptNextSession locks any free session that has a message, or waits for one. It returns the link if it waits.
func (c *Client) AcceptNextSession(in model.EntityID, wait time.Duration, listener message.Listener) Link {
	r := message.Receive{Count: 1, Wait: wait}
	l := c.beginReceive(model.OpAcceptSession, in, &r, listener)
	if l == nil {
		return Link{}
	}
	l.waitEnds = engine.Add(c.s.now, wait)
	return l.await(l.entity.bus.AcceptNextSession(l.request(&r)))
}

// RenewSessionLock returns the lock's new end. Like the calls below, it takes a token only from the session's holder.
func (c *Client) RenewSessionLock(in model.EntityID, t message.SessionToken) (lockedUntil time.Duration, _ model.Cause) {
	e, status := c.admit(model.OpRenewSessionLock, in)
	if status == model.None {
		lockedUntil, status = e.bus.RenewSessionLock(c.id, t)
	}
	c.bill(in, model.OpRenewSessionLock, status, usage{})
	return lockedUntil, status
}

// CloseSession frees a session at once (SB-SESS-7). One that is lost already is no error.
func (c *Client) CloseSession(in model.EntityID, t message.SessionToken) model.Cause {
	e, status := c.admit(model.OpCloseSession, in)
	if status == model.None {
		e.bus.CloseSession(c.id, t)
	}
	c.bill(in, model.OpCloseSession, status, usage{})
	return status
}

// LeaveSession frees the session of a link that has ended (SB-SESS-9). It is no call, so it needs no right.
func (c *Client) LeaveSession(in model.EntityID, t message.SessionToken) {
	if e := c.s.live(model.ServiceBus, in); e != nil {
		e.bus.CloseSession(c.id, t)
	}
}

// SessionState appends a session's state to into (SB-SESS-10).
func (c *Client) SessionState(in model.EntityID, t message.SessionToken, into []byte) ([]byte, model.Cause) {
	head, shared, status := c.SharedSessionState(in, t)
	return append(append(into, head...), shared...), status
}

// SharedSessionState returns a session's state in the parts that [Client.ShareSessionState] takes. Head is good until the
// next call. Neither may be changed.
func (c *Client) SharedSessionState(in model.EntityID, t message.SessionToken) (head, shared []byte, _ model.Cause) {
	e, status := c.admit(model.OpGetSessionState, in)
	if status == model.None {
		head, shared, status = e.bus.SharedSessionState(c.id, t)
	}
	c.bill(in, model.OpGetSessionState, status, usage{})
	return head, shared, status
}

// SetSessionState stores a copy of state. About is as in [Client.Commit].
func (c *Client) SetSessionState(in model.EntityID, t message.SessionToken, state []byte, about *message.Delivery) model.Cause {
	return c.ShareSessionState(in, t, state, nil, about)
}

// ShareSessionState is SetSessionState for a simulated client; see [servicebus.Entity.ShareSessionState].
func (c *Client) ShareSessionState(
	in model.EntityID, t message.SessionToken, head, shared []byte, about *message.Delivery,
) model.Cause {
	e, status := c.admit(model.OpSetSessionState, in)
	if status == model.None {
		status = e.bus.ShareSessionState(c.id, t, head, shared)
	}
	c.bill(in, model.OpSetSessionState, status, usage{about: messageOf(about)})
	return status
}

// ListSessions returns, in order, the ids of the sessions that have an available message or state. With a time other than
// [model.Never] it returns those whose state was set after that time (SB-SESS-14).
func (c *Client) ListSessions(in model.EntityID, updatedAfter time.Duration) (ids []string, _ model.Cause) {
	e, status := c.admit(model.OpListSessions, in)
	if status == model.None {
		ids, status = e.bus.ListSessions(updatedAfter)
	}
	c.bill(in, model.OpListSessions, status, usage{})
	return ids, status
}
