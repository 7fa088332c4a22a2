package service

import (
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Simulated clients record their own lost replies. These are for the others, whose network is their caller's.

// CallKind is the kind of call that a loseReplies fault takes an operation for. It is 0 for those that manage entities or
// the account, whose replies are never lost.
func CallKind(op model.Operation) model.CallKinds {
	switch op {
	case model.OpSend, model.OpCommit, model.OpPutMessage:
		return model.Sends
	case model.OpReceive, model.OpReceiveDeferred, model.OpDeleteBatch, model.OpAcceptSession, model.OpGetMessages:
		return model.Receives
	case model.OpComplete, model.OpAbandon, model.OpDeadLetter, model.OpDefer, model.OpRelease, model.OpRenewLock,
		model.OpCancelScheduled, model.OpPeek, model.OpRenewSessionLock, model.OpGetSessionState, model.OpSetSessionState,
		model.OpListSessions, model.OpUpdateMessage, model.OpDeleteMessage, model.OpPeekMessages, model.OpGetQueueMetadata,
		model.OpClearMessages:
		return model.Settlements
	}
	return 0
}

// LossyListener is a listener whose deliveries can be lost on their way.
type LossyListener interface {
	message.Listener
	// LosesDelivery is asked once before each delivery. If it reports true, Delivered is not called, and the delivery is ended.
	LosesDelivery() bool
}

// RecordLostReply notes that the client will not hear how its last call went. About may be nil.
func (c *Client) RecordLostReply(entity model.EntityID, op model.Operation, about *message.Delivery) {
	r := c.record(model.EventReplyLost, entity, 0)
	r.Operation = op
	if about != nil {
		r.Copy, r.Delivery = about.Token.Copy, about.Count
		if c.s.Messages.WithClient(about.Message) != nil {
			r.Message = about.Message
		}
	}
}

// EndLostSend is [Client.EndSend] for a message whose sender hears nothing, whether or not it was stored.
func (c *Client) EndLostSend(to model.EntityID, op model.Operation, m message.ID) {
	c.RecordLostReply(to, op, &message.Delivery{Message: m})
	c.EndSend(to, m, model.ReplyLost)
}

// lose ends a delivery that a link's listener does not get.
func (l *link) lose(d *message.Delivery) {
	c, e := l.client, l.entity
	c.RecordLostReply(e.ID, l.op, d)
	if l.mode == model.ReceiveAndDelete {
		e.taken++
		c.endTaken(e, d, model.ReplyLost)
	}
	c.EndDelivery(e.ID, d)
}
