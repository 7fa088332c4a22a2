package storagequeue

import (
	"cmp"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Queue is one queue of an [Account]. Each request may be refused with [model.ServerBusy]. A refused request changes no message.
type Queue struct {
	account         *Account
	index           uint32
	entity          model.EntityID
	order           container.List // the visible messages, as Get will serve them
	visible, length int
	throttle        throttle
	deleted         bool
	metadata        model.Metadata
	policies        []model.AccessPolicy
}

// Visible is the number of messages that a Get could return.
func (q *Queue) Visible() int { return q.visible }

// Len is the number of messages, hidden ones too (SQ-CNT-2).
func (q *Queue) Len() int { return q.length }

// Put adds one message, however like an earlier one it is (SQ-PUT-3).
func (q *Queue) Put(p *message.Put) (message.Delivery, model.Cause) {
	timeToLive := cmp.Or(p.TimeToLive, model.DefaultStorageTimeToLive)
	switch status := q.admit(); {
	case status != model.None:
		return message.Delivery{}, status
	case p.Size > model.MaxStorageMessage:
		return message.Delivery{}, model.RequestBodyTooLarge // SQ-SIZE-4
	case !model.VisibilityRange.Contains(p.VisibilityTimeout):
		return message.Delivery{}, model.OutOfRangeQueryParameterValue // SQ-VIS-4
	case p.VisibilityTimeout >= timeToLive:
		return message.Delivery{}, model.InvalidQueryParameterValue // SQ-TTL-3, SQ-TTL-5
	}
	a := q.account
	a.lastID++
	slot, m := a.messages.New()
	*m = storedMessage{
		id: a.lastID, queue: q.index, message: p.Message, size: int32(p.Size), inserted: a.now, expires: engine.Add(a.now, timeToLive),
	}
	a.setText(m, p.Text)
	q.insert(slot, m, engine.Add(a.now, p.VisibilityTimeout), p.Cause)
	return a.reply(slot, m), model.None
}

// Get hides up to count visible messages, and appends them to into. It never waits (SQ-GET-2).
func (q *Queue) Get(
	by model.ClientID, count int, visibility time.Duration, into []message.Delivery,
) ([]message.Delivery, model.Cause) {
	switch status := q.admit(); {
	case status != model.None:
		return into, status
	case !model.MessagesPerGetRange.Contains(count) || !model.GetVisibilityRange.Contains(visibility):
		return into, model.OutOfRangeQueryParameterValue // SQ-GET-1, SQ-VIS-1
	}
	a := q.account
	for range min(count, q.visible) {
		slot := q.order.Head
		m := a.messages.At(slot)
		m.dequeues++ // SQ-DQ-1
		m.pop++      // SQ-POP-2
		m.holder = by
		a.store.BeginDelivery(m.message)
		q.move(slot, m, model.EventDeliver, model.Hidden, engine.Add(a.now, visibility)).Client = by
		into = append(into, a.reply(slot, m))
	}
	return into, model.None
}

// Peek appends to into the messages that a Get would return, with no receipts, and changes nothing (SQ-PEEK-2).
// Each has as its SequenceNumber the Serial of its receipts, which tells one message from another.
func (q *Queue) Peek(count int, into []message.Delivery) ([]message.Delivery, model.Cause) {
	switch status := q.admit(); {
	case status != model.None:
		return into, status
	case !model.MessagesPerGetRange.Contains(count):
		return into, model.OutOfRangeQueryParameterValue // SQ-GET-1
	}
	a, slot := q.account, q.order.Head
	for range min(count, q.visible) {
		peeked := a.reply(slot, a.messages.At(slot))
		peeked.Token, peeked.SequenceNumber = message.Token{}, int64(peeked.Token.Serial)
		into = append(into, peeked)
		slot = a.order.At(slot).Next
	}
	return into, model.None
}

// Update hides a message for visibility from now, or with 0 releases it (SQ-UPD-1, SQ-VIS-3), and replaces its text
// unless that is nil. Only the receipt that it returns is valid afterwards.
func (q *Queue) Update(
	by model.ClientID, receipt message.Token, visibility time.Duration, text *message.Text,
) (message.Token, model.Cause) {
	m := q.find(receipt)
	switch status := q.admit(); {
	case status != model.None:
		return message.Token{}, status
	case text != nil && text.Size > model.MaxStorageMessage:
		return message.Token{}, model.RequestBodyTooLarge // SQ-SIZE-1
	case !model.VisibilityRange.Contains(visibility):
		return message.Token{}, model.OutOfRangeQueryParameterValue // SQ-VIS-4
	case m == nil:
		return message.Token{}, model.MessageNotFound
	}
	a, slot, oldSize := q.account, receipt.Copy, m.size
	if text != nil {
		a.setText(m, new(text.Content))
		m.size = int32(text.Size)
	}
	m.pop++ // SQ-POP-2
	m.holder = by
	var r *history.Record
	if visibility == 0 {
		r = q.show(slot, m, model.EventRelease, model.Updated)
	} else {
		r = q.move(slot, m, model.EventRenew, model.Hidden, engine.Add(a.now, visibility)) // even past its expiry (SQ-TTL-7)
	}
	r.Client, r.StoredBytes = by, m.size-oldSize
	return m.receipt(slot), model.None
}

// Delete removes a message. To Azure all deletes are alike, and why only labels the record: [model.Poisoned],
// [model.CancelledBySender], or anything else for a message that is done.
func (q *Queue) Delete(by model.ClientID, receipt message.Token, why model.Cause) model.Cause {
	if status := q.admit(); status != model.None {
		return status
	}
	m := q.find(receipt)
	if m == nil {
		return model.MessageNotFound
	}
	kind := model.EventComplete
	switch why {
	case model.Poisoned:
		kind = model.EventDeadLetter
	case model.CancelledBySender:
		kind = model.EventCancel
	default:
		why = model.None
	}
	q.account.rememberDeleted(m)
	q.remove(receipt.Copy, m, kind, why).Client = by
	return model.None
}

// Clear removes every message, hidden ones too (SQ-CLR-1), and records each as cancelled. It never stops part-way.
func (q *Queue) Clear() model.Cause {
	status := q.admit()
	if status == model.None {
		q.removeAll(model.EventCancel, model.None)
	}
	return status
}

// DeleteQueue loses every message (SQ-QUEUE-3). No call may follow.
func (q *Queue) DeleteQueue() {
	q.deleted = true
	q.SetMetadata(nil)
	q.SetPolicies(nil)
	q.removeAll(model.EventLose, model.MessagingEntityNotFound)
}

func (q *Queue) removeAll(kind model.EventKind, cause model.Cause) {
	a := q.account
	for q.order.Head != 0 {
		m := a.messages.At(q.order.Head)
		a.rememberDeleted(m)
		q.remove(q.order.Head, m, kind, cause)
	}
	if q.length == 0 {
		return
	}
	for entry := range a.reappearing.All() {
		if m := a.messages.At(entry.ID); !a.staleReappearance(entry) && m.queue == q.index {
			a.rememberDeleted(m)
			q.remove(entry.ID, m, kind, cause)
		}
	}
}

// find returns the message that a receipt is valid for, or nil. The end of the visibility timeout plays no part
// (SQ-POP-3), and a superseded receipt looks like a missing message (SQ-POP-5).
func (q *Queue) find(receipt message.Token) *storedMessage {
	if m := q.account.messages.Find(receipt.Copy); m != nil && m.id != 0 && m.receipt(receipt.Copy) == receipt && m.queue == q.index {
		return m
	}
	return nil
}
