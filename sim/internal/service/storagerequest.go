package service

import (
	"cmp"
	"errors"
	"time"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// These are for a client that knows only what travels in Storage's requests: a queue's name, and a pop receipt.

// checkStorageQueue returns nil for a queue that the account can have.
func (s *Service) checkStorageQueue(q model.Queue) *model.Refusal {
	q.Service = model.Storage
	bad, is := errors.AsType[*model.SettingError](s.run.ServiceBus.CheckQueue(&q))
	switch {
	case !is:
		return nil
	case bad.Rule == "SQ-NAME-1":
		return &model.Refusal{Cause: model.OutOfRangeInput, Reason: bad}
	case bad.Rule == "SQ-NAME-2":
		return &model.Refusal{Cause: model.InvalidResourceName, Reason: bad}
	}
	return &model.Refusal{Cause: model.InvalidOperation, Reason: bad}
}

func (s *Service) missingQueue(name string) *model.Refusal {
	return cmp.Or(s.checkStorageQueue(model.Queue{Name: name}), refusalOf(model.QueueNotFound))
}

// FindQueue returns the Storage queue that a call names. If there is none, the call is refused and recorded.
func (c *Client) FindQueue(op model.Operation, name string) (model.EntityID, error) {
	if id := c.s.Find(model.Storage, name); id != 0 {
		return id, nil
	}
	return 0, c.Admin().call(op, name, func() *model.Refusal { return c.s.missingQueue(name) })
}

// RecordRefused records a call of Storage that got no further than its credentials or its syntax.
func (c *Client) RecordRefused(op model.Operation, queue string, cause model.Cause) {
	if op.Service() == model.Storage && op < model.OperationCount && cause != model.None {
		c.bill(c.s.Find(model.Storage, queue), op, cause, usage{})
	}
}

// ByReceipt is what the history can say of a pop receipt, whose message may be gone: the copy, and in the place of a
// delivery count the receipt's own number.
func ByReceipt(receipt message.Token) *message.Delivery {
	return &message.Delivery{Token: receipt, Count: int32(receipt.Pop)}
}

// DeleteByReceipt is DeleteMessage for a client that keeps no deliveries. With the receipt from a Put, the sender cancels
// its message (SQ-POP-6). Any other receipt that is no longer valid counts as a lost lock, but the zero one does not.
func (c *Client) DeleteByReceipt(in model.EntityID, receipt message.Token) model.Cause {
	d := ByReceipt(receipt)
	if receipt.Pop == 0 {
		return c.DeleteMessage(in, d, model.CancelledBySender)
	}
	status := c.DeleteMessage(in, d, model.None)
	c.addReceiptToCall(d)
	if status.LockLost() {
		r := c.recordAbout(model.EventLockLost, in, d)
		r.Operation, r.Cause = model.OpDeleteMessage, status
	}
	return status
}

// UpdateByReceipt is UpdateMessage for such a client.
func (c *Client) UpdateByReceipt(
	in model.EntityID, receipt message.Token, visibility time.Duration, text *message.Text,
) (next message.Token, status model.Cause) {
	d := ByReceipt(receipt)
	next, status = c.UpdateMessage(in, d, visibility, text)
	c.addReceiptToCall(d)
	return next, status
}

// addReceiptToCall follows a call that names no message, whose own record is therefore the last.
func (c *Client) addReceiptToCall(d *message.Delivery) {
	r := &c.s.Log.Records[len(c.s.Log.Records)-1]
	r.Copy, r.Delivery = d.Token.Copy, d.Count
}
