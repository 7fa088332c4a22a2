package service

import (
	"time"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// beginReceive makes the link of a call that lasts until its listener is answered. It returns nil if the call is refused.
func (c *Client) beginReceive(op model.Operation, from model.EntityID, r *message.Receive, listener message.Listener) *link {
	e, status := c.admit(op, from)
	if status == model.None && (r.Count < 1 || r.Wait|r.Linger|r.Idle < 0) {
		status = model.InvalidOperation
	}
	if status != model.None {
		c.refuse(from, op, status, listener)
		return nil
	}
	return c.newLink(op, e, r.Mode, listener)
}

// Receive is a link for one call, as an SDK makes it: credit for r.Count messages, which is drained when the call has
// waited long enough. It returns the link if the call waits.
func (c *Client) Receive(from model.EntityID, r *message.Receive, listener message.Listener) Link {
	l := c.beginReceive(model.OpReceive, from, r, listener)
	if l == nil {
		return Link{}
	}
	return l.await(l.entity.bus.Receive(l.request(r)))
}

// ReceiveDeferred fetches deferred messages by their sequence numbers: all or none (SB-DEF-2). It never waits.
func (c *Client) ReceiveDeferred(
	from model.EntityID, mode model.Mode, session message.SessionToken, sequenceNumbers []int64, listener message.Listener,
) {
	r := message.Receive{Mode: mode, Session: session, Count: int32(len(sequenceNumbers))}
	if l := c.beginReceive(model.OpReceiveDeferred, from, &r, listener); l != nil {
		l.entity.bus.ReceiveDeferred(l.request(&r), sequenceNumbers...)
	}
}

// DeleteBatch takes up to count available messages that were enqueued before a time, as receive-and-delete does (SB-RECV-10).
// It never waits.
func (c *Client) DeleteBatch(
	from model.EntityID, session message.SessionToken, count int32, before time.Duration, listener message.Listener,
) {
	r := message.Receive{Mode: model.ReceiveAndDelete, Session: session, Count: min(count, model.MaxDeleteBatch)}
	if l := c.beginReceive(model.OpDeleteBatch, from, &r, listener); l != nil {
		l.entity.bus.ReceiveOlder(l.request(&r), before)
	}
}

// Peek appends up to count messages to into, from a sequence number upwards, and locks none (SB-PEEK). A peeked message
// is no delivery: it can be read until the next [Service.Flush].
func (c *Client) Peek(
	in model.EntityID, session message.SessionToken, from int64, count int, into []message.Delivery,
) ([]message.Delivery, model.Cause) {
	var u usage
	found := into
	e, status := c.admit(model.OpPeek, in)
	if status == model.None {
		found, status = e.bus.Peek(c.id, session, from, max(count, 0), into)
	}
	for _, d := range found[len(into):] {
		u.add(int64(d.Size))
	}
	c.bill(in, model.OpPeek, status, u)
	return found, status
}

// Settle completes, abandons, dead-letters, defers or releases a delivery. Or it renews the lock, and returns its new end.
// Any client may use a token, but only in the entity that gave it out.
func (c *Client) Settle(from model.EntityID, s *message.Settlement) (lockedUntil time.Duration, _ model.Cause) {
	switch s.How {
	case model.OpComplete, model.OpAbandon, model.OpDeadLetter, model.OpDefer, model.OpRelease, model.OpRenewLock:
	default:
		return 0, model.InvalidOperation
	}
	e, status := c.admit(s.How, from)
	if status == model.None && s.Delivery == nil {
		status = model.InvalidOperation
	}
	if status == model.None {
		lockedUntil, status = e.bus.Settle(s)
	}
	if c.s.counts(status) {
		c.s.count(s.How, 1)
		return lockedUntil, status
	}
	c.bill(from, s.How, status, usage{about: messageOf(s.Delivery)})
	if status != model.None && s.How != model.OpRenewLock && s.How != model.OpRelease {
		c.recordLockLost(from, s.How, status, s.Delivery)
	}
	return lockedUntil, status
}
