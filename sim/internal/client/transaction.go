package client

import (
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// commit sends a case's messages and its settlement as one call (SB-TX-1), which leaves when the commit would (SB-TX-9).
func (p *processor) commit(h *handler, settlement model.Operation) {
	c := h.newCall(commitTransaction, model.OpCommit, h.current)
	c.more().settlement, c.status, c.stage, c.startedAt = settlement, model.None, inTransaction, p.pool.now()
	for tail := &c.first; h.sent < len(h.applied.sends); {
		m := h.offerNext()
		*tail, tail = m.id, &m.Next
		if status := p.checkSend(m); status != model.None {
			c.status = status
		} else if m.destination().Service != model.ServiceBus {
			c.status = model.InvalidOperation // SB-TX-4
		}
	}
	if c.status != model.None {
		c.end()
		return
	}
	h.timeRenewal()
	trips := 1 + len(h.applied.sends) // to begin, and to send
	if settlement != model.NoOperation {
		trips++
	}
	p.pool.Clock.At(c.to.afterRoundTrips(p.pool.now(), trips), c.event(callStarts))
}

// isSettling reports whether a commit's transaction has come to the round trip of its settlement.
func (c *call) isSettling() bool {
	return c.stage == inTransaction && c.extra.settlement != model.NoOperation &&
		c.pool.now() >= c.to.afterRoundTrips(c.startedAt, 1+len(c.handler.applied.sends))
}

func (p *processor) serveCommit(c *call) model.Cause {
	pool, d := p.pool, &c.delivery.Delivery
	if c.extra.settlement != model.NoOperation && !c.callerCrashed() {
		c.handler.endRenewal() // SB-TX-9
	}
	pool.sends = pool.sends[:0]
	for id := c.first; id != 0; {
		m := pool.catalog.at(id)
		pool.sends = append(pool.sends, message.Send{To: m.destination().ID, Envelope: message.Envelope{Message: id}})
		m.fillEnvelope(&pool.sends[len(pool.sends)-1].Envelope, message.Alone)
		id = m.Next
	}
	tx := message.Transaction{Via: c.to.ID, CrossEntity: p.consumer.EnableCrossEntityTransactions, Sends: pool.sends}
	if c.extra.settlement != model.NoOperation {
		tx.Settlements = []message.Settlement{{Delivery: d, How: c.extra.settlement}}
	}
	return p.client.Commit(&tx, d)
}

// onCommitted ends a transaction. If it failed before its settlement, the handler has thrown (SB-PROC-3, SB-TX-9).
func (p *processor) onCommitted(c *call) {
	h, settles := c.handler, c.extra.settlement != model.NoOperation
	c.endSends(c.status)
	if c.status == model.SessionLockLost {
		h.receiver.loseSession()
	}
	inDoubt := c.status == model.ReplyLost || c.status == model.ConnectionLost && c.sent
	d := h.current
	h.current = nil
	switch {
	case c.status == model.None && settles && h.receiver.prefetch.hasPlace(d):
		d.drop(model.None)
		h.receiver.prefetch.freePlaces(1)
		h.next()
	case c.status == model.None || c.status.LockLost() || inDoubt && settles:
		p.dropUnsettled(h, d)
		h.next()
	default:
		p.sendSettlement(h, d, model.OpAbandon)
	}
}
