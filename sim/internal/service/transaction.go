package service

import (
	"time"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Transaction collects a client's operations one by one, until it commits or rolls back. It ends the sends that it is given.
type Transaction struct {
	client     *Client
	operations message.Transaction
	receives   bool          // its Via is an entity that the client receives from
	firstAt    time.Duration // of its first operation
}

// Begin starts a transaction. With crossEntity, its sends may go to any entity (SB-TX-5).
func (c *Client) Begin(crossEntity bool) *Transaction {
	return &Transaction{client: c, operations: message.Transaction{CrossEntity: crossEntity}}
}

func (t *Transaction) join(entity model.EntityID) {
	if t.operations.Via == 0 {
		t.operations.Via, t.firstAt = entity, t.client.s.now
	}
}

// joinAsReceiver refuses a second entity (SB-TX-4, SB-TX-6).
func (t *Transaction) joinAsReceiver(entity model.EntityID) model.Cause {
	if t.receives && entity != t.operations.Via {
		return model.InvalidOperation
	}
	t.join(entity)
	t.operations.Via, t.receives = entity, true
	return model.None
}

// SendVia lets sends go to any entity, by way of this one unless the transaction has its own (SB-TX-5).
func (t *Transaction) SendVia(entity model.EntityID) {
	t.join(entity)
	t.operations.CrossEntity = true
}

// Send adds messages that the client has offered.
func (t *Transaction) Send(to model.EntityID, batch []message.Envelope) {
	t.join(to)
	for _, e := range batch {
		t.operations.Sends = append(t.operations.Sends, message.Send{To: to, Envelope: e})
	}
}

// Schedule is Send, but sets each sequence number now, so that the caller can cancel the message later (SB-SCH-1).
func (t *Transaction) Schedule(to model.EntityID, batch []message.Envelope) {
	t.Send(to, batch)
	if e := t.client.s.live(model.ServiceBus, to); e != nil {
		added := t.operations.Sends[len(t.operations.Sends)-len(batch):]
		for i := range batch {
			if t.client.checkEnvelope(&batch[i]) == model.None { // Its fields choose the partition.
				added[i].Reserved = e.bus.ReserveSequenceNumber(batch[i].Message)
			}
			batch[i].SequenceNumber = added[i].Reserved
		}
	}
}

// Cancel adds the cancellation of a scheduled message.
func (t *Transaction) Cancel(in model.EntityID, sequenceNumber int64) {
	t.join(in)
	t.operations.Cancels = append(t.operations.Cancels, message.Cancel{In: in, SequenceNumber: sequenceNumber})
}

// Settle adds a settlement. Its delivery is read at the commit.
func (t *Transaction) Settle(from model.EntityID, s message.Settlement) model.Cause {
	status := t.joinAsReceiver(from)
	if status == model.None {
		t.operations.Settlements = append(t.operations.Settlements, s)
	}
	return status
}

// SetSessionState adds a change of a session's state.
func (t *Transaction) SetSessionState(in model.EntityID, session message.SessionToken, state []byte) model.Cause {
	status := t.joinAsReceiver(in)
	if status == model.None {
		t.operations.States = append(t.operations.States, message.SessionState{Holder: t.client.id, Session: session, State: state})
	}
	return status
}

// Try calls add, which adds operations. If the commit would then be refused, it takes them out again and says why.
// So a real client hears of a fault from the call that has it.
func (t *Transaction) Try(add func() model.Cause) model.Cause {
	before := *t
	status := add()
	if status == model.None && t.TimedOut() {
		status = model.RolledBack
	}
	if status == model.None {
		var via *entity
		if via, status = t.client.admitTransaction(&t.operations); status == model.None {
			status = via.bus.CheckCommit(&t.operations)
		}
	}
	if status != model.None {
		t.endSends(len(before.operations.Sends), status)
		t.client.bill(t.operations.Via, model.OpCommit, status, usage{})
		*t = before
	}
	return status
}

// TimedOut reports whether the transaction has lasted too long to commit (SB-TX-3).
func (t *Transaction) TimedOut() bool {
	return t.operations.Via != 0 && t.client.s.now-t.firstAt >= model.TransactionTimeout
}

// Commit ends the transaction. If it is refused, nothing in it has happened. One that has timed out gives [model.RolledBack].
func (t *Transaction) Commit() model.Cause {
	status := t.commit()
	t.endSends(0, status)
	return status
}

// CommitLosingReply is Commit for a client that will not hear the result.
func (t *Transaction) CommitLosingReply() model.Cause {
	status := t.commit()
	for _, s := range t.operations.Settlements {
		t.client.RecordLostReply(t.operations.Via, model.OpCommit, s.Delivery)
	}
	for _, send := range t.operations.Sends {
		t.client.EndLostSend(send.To, model.OpCommit, send.Message)
	}
	if len(t.operations.Settlements)+len(t.operations.Sends) == 0 {
		t.client.RecordLostReply(t.operations.Via, model.OpCommit, nil)
	}
	t.operations.Sends = nil
	return status
}

func (t *Transaction) commit() model.Cause {
	switch {
	case t.TimedOut():
		return model.RolledBack
	case t.operations.Via == 0:
		return model.None
	}
	return t.client.Commit(&t.operations, nil)
}

// Rollback ends the transaction with no effect. The messages that it would have settled stay locked (SB-TX-2).
func (t *Transaction) Rollback() { t.endSends(0, model.RolledBack) }

func (t *Transaction) endSends(from int, status model.Cause) {
	for _, send := range t.operations.Sends[from:] {
		t.client.EndSend(send.To, send.Message, status)
	}
	t.operations.Sends = t.operations.Sends[:from]
}
