package sim

import (
	"time"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// transaction is the operations that a client has put off until it commits.
type transaction struct {
	message.Transaction
	settled []*Message
	firstAt time.Duration // of its first operation
}

// join notes an operation on an entity.
func (t *transaction) join(now time.Duration, entity model.EntityID) {
	if t.Via == 0 {
		t.Via, t.firstAt = entity, now
	}
}

// Begin starts a transaction, in place of any that is open. Until [Client.Commit], the client's sends, cancellations and
// settlements on Service Bus are only collected. Receives are no part of it (SB-TX-1).
func (c *Client) Begin(crossEntity bool) {
	c.Rollback()
	c.transaction = &transaction{Transaction: message.Transaction{CrossEntity: crossEntity}}
}

// InTransaction reports whether a transaction is open.
func (c *Client) InTransaction() bool { return c.transaction != nil }

func (c *Client) sendInTransaction(to model.EntityID, batch []message.Envelope) {
	t := c.transaction
	t.join(c.service.Now(), to)
	for _, e := range batch {
		t.Sends = append(t.Sends, message.Send{To: to, Envelope: e})
	}
}

func (c *Client) settleInTransaction(m *Message, s message.Settlement) error {
	t := c.transaction
	if len(t.settled) > 0 && m.Entity.ID != t.Via { // SB-TX-4, SB-TX-6
		return errorOf(model.InvalidOperation)
	}
	t.join(c.service.Now(), m.Entity.ID)
	t.Via, t.settled, t.Settlements = m.Entity.ID, append(t.settled, m), append(t.Settlements, s)
	return nil
}

// Commit ends the transaction. If it is refused, nothing in it has happened. One that has lasted longer than
// [model.TransactionTimeout] is refused with [model.RolledBack].
func (c *Client) Commit() error {
	t, status := c.transaction, model.None
	switch {
	case t == nil:
		return errorOf(model.InvalidOperation)
	case t.Via == 0:
	case c.service.Now()-t.firstAt >= model.TransactionTimeout:
		status = model.RolledBack
	default:
		status = c.client.Commit(&t.Transaction, nil)
	}
	c.endTransaction(status)
	for i, m := range t.settled {
		if status == model.None && t.Settlements[i].How != model.OpRenewLock {
			m.letGo()
		}
	}
	return errorOf(status)
}

// Rollback ends any transaction with no effect. The messages that it would have settled stay locked (SB-TX-2).
func (c *Client) Rollback() {
	if c.transaction != nil {
		c.endTransaction(model.RolledBack)
	}
}

func (c *Client) endTransaction(status model.Cause) {
	for _, send := range c.transaction.Sends {
		c.client.EndSend(send.To, send.Message, status)
	}
	c.transaction = nil
}
