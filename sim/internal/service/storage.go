package service

import (
	"time"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// PutMessage adds a message to a Storage queue. The reply has its first pop receipt, and is no delivery.
func (c *Client) PutMessage(to model.EntityID, p *message.Put) (reply message.Delivery, _ model.Cause) {
	u := usage{about: p.Message}
	e, status := c.admit(model.OpPutMessage, to)
	switch {
	case status != model.None:
	case p.Size < 0 || !c.holds(p.Message):
		status = model.InvalidOperation
	case c.s.roomRefusal() != model.None:
		status = model.ServerBusy
	default:
		reply, status = e.queue.Put(p)
		u.size = p.Size
	}
	if c.s.counts(status) {
		c.s.count(model.OpPutMessage, 1)
	} else {
		c.bill(to, model.OpPutMessage, status, u)
	}
	return reply, status
}

// GetMessages hides up to count messages, and appends their deliveries to into. It never waits (SQ-GET-2).
func (c *Client) GetMessages(
	from model.EntityID, count int, visibility time.Duration, into []message.Delivery,
) ([]message.Delivery, model.Cause) {
	found := into
	e, status := c.admit(model.OpGetMessages, from)
	if status == model.None {
		found, status = e.queue.Get(c.id, count, visibility, into)
	}
	for i := len(into); i < len(found); i++ {
		c.onDelivery(&found[i])
	}
	c.billReceive(from, model.OpGetMessages, status, usage{size: totalSize(found[len(into):])})
	return found, status
}

// PeekMessages appends to into what a Get would return, with no receipts (SQ-PEEK-2). See [Client.Peek].
func (c *Client) PeekMessages(in model.EntityID, count int, into []message.Delivery) ([]message.Delivery, model.Cause) {
	found := into
	e, status := c.admit(model.OpPeekMessages, in)
	if status == model.None {
		found, status = e.queue.Peek(count, into)
	}
	c.bill(in, model.OpPeekMessages, status, usage{size: totalSize(found[len(into):])})
	return found, status
}

func totalSize(messages []message.Delivery) (size int64) {
	for i := range messages {
		size += int64(messages[i].Size)
	}
	return size
}

// GetQueueMetadata returns the number of messages, hidden ones too (SQ-CNT-2).
func (c *Client) GetQueueMetadata(of model.EntityID) (messages int, _ model.Cause) {
	e, status := c.admit(model.OpGetQueueMetadata, of)
	if status == model.None {
		status = e.queue.Request()
	}
	if status == model.None {
		messages = e.queue.Len()
	}
	c.bill(of, model.OpGetQueueMetadata, status, usage{})
	return messages, status
}

// UpdateMessage hides a message for visibility from now, and replaces its text unless that is nil (SQ-UPD-1). It returns
// the new pop receipt.
func (c *Client) UpdateMessage(
	in model.EntityID, d *message.Delivery, visibility time.Duration, text *message.Text,
) (receipt message.Token, _ model.Cause) {
	e, status := c.admit(model.OpUpdateMessage, in)
	switch {
	case status != model.None:
	case d == nil || text != nil && text.Size < 0:
		status = model.InvalidOperation
	case text != nil && c.s.roomRefusal() != model.None:
		status = model.ServerBusy
	default:
		receipt, status = e.queue.Update(c.id, d.Token, visibility, text)
	}
	c.bill(in, model.OpUpdateMessage, status, usage{about: messageOf(d)})
	return receipt, status
}

// DeleteMessage removes a message. Why only labels the record: [model.None] for a message that is done, [model.Poisoned]
// or [model.CancelledBySender].
func (c *Client) DeleteMessage(in model.EntityID, d *message.Delivery, why model.Cause) model.Cause {
	e, status := c.admit(model.OpDeleteMessage, in)
	switch {
	case status != model.None:
	case d == nil:
		status = model.InvalidOperation
	default:
		status = e.queue.Delete(c.id, d.Token, why)
	}
	if c.s.counts(status) {
		c.s.count(model.OpDeleteMessage, 1)
		return status
	}
	c.bill(in, model.OpDeleteMessage, status, usage{about: messageOf(d)})
	if status != model.None && why != model.CancelledBySender {
		c.recordLockLost(in, model.OpDeleteMessage, status, d)
	}
	return status
}

// ClearMessages removes every message, hidden ones too (SQ-CLR-1).
func (c *Client) ClearMessages(in model.EntityID) model.Cause {
	e, status := c.admit(model.OpClearMessages, in)
	if status == model.None {
		status = e.queue.Clear()
	}
	c.bill(in, model.OpClearMessages, status, usage{})
	return status
}
