package bus

import (
	"cmp"
	"strings"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/address"
	"example.com/queuelab/sim/serve/internal/amqp"
	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

// batchFormat marks a delivery in which each data section is a whole message.
const batchFormat = 0x80013700

// sender is a link on which a client sends to a queue or a topic.
type sender struct {
	*entityLink
	to  *model.EntityDefinition
	via *model.EntityDefinition // what its messages pass through (SB-TX-5), or nil
}

func (c *connection) attachSender(l *amqp.Link, at address.Address) {
	link := c.open(l, model.OpSend, at)
	if link == nil {
		return
	}
	s := &sender{entityLink: link, to: link.entity}
	if destination := l.Properties.Get("com.microsoft:transfer-destination-address").Text(); destination != "" {
		var err *amqp.Error
		if s.to, err = c.admit(model.OpSend, address.Parse(destination)); err != nil {
			l.Detach(err)
			return
		}
		s.via = link.entity
	} else {
		s.via = c.crossEntityVia(link)
	}
	l.OnTransfer = s.onTransfer
	l.Accept(amqp.Acceptance{
		MaxMessageSize: int(s.to.MaxMessageSize),
		Properties: codec.Map(
			codec.Symbol("com.microsoft:max-message-batch-size"), codec.Ulong(uint64(c.service.Namespace().Tier.MaxBatchSize()))),
	})
}

func (s *sender) onTransfer(t *amqp.Transfer) amqp.State {
	// Of a transaction, only the commit can lose its reply.
	replyLost := !t.Settled && t.Transaction == "" && s.conn.losesReply(model.OpSend)
	switch err := s.send(t, replyLost); {
	case replyLost:
		return s.conn.lostOutcome()
	case err != nil:
		return amqp.Rejection(err)
	}
	return amqp.State{Outcome: amqp.Accepted, Transaction: t.Transaction}
}

func (s *sender) send(t *amqp.Transfer, replyLost bool) *amqp.Error {
	encoded := []string{t.Payload}
	switch t.Format {
	case 0:
	case batchFormat:
		if limit := s.conn.service.Namespace().Tier.MaxBatchSize(); int64(len(t.Payload)) > limit { // before it takes more memory
			return s.refusal(model.OpSend, model.MessageSizeExceeded)
		}
		batch, err := amqp.ParseMessage(t.Payload)
		if err != nil {
			return err
		}
		encoded = encoded[:0]
		for m := range batch.Data() {
			encoded = append(encoded, strings.Clone(m)) // One that stays must not keep the whole batch in memory.
		}
	default:
		return amqp.Errorf(amqp.NotImplemented, "Service Bus has no message format 0x%x.", t.Format)
	}
	s.to, s.via = s.conn.current(s.to), s.conn.current(s.via)
	tx, err := s.conn.transaction(t.Transaction, len(t.Payload))
	if err != nil {
		return err
	}
	batch, err := s.conn.offer(s.to.ID, encoded)
	switch {
	case err != nil:
		return err
	case tx == nil:
		return refusal(model.OpSend, s.to, s.conn.send(s.to.ID, batch, replyLost))
	}
	return refusal(model.OpCommit, s.to, tx.Try(func() model.Cause {
		if s.via != nil {
			tx.SendVia(s.via.ID)
		}
		tx.Send(s.to.ID, batch)
		return model.None
	}))
}

// current replaces an entity that has been deleted and created again. A link ends only with the one that it is attached to.
func (c *connection) current(e *model.EntityDefinition) *model.EntityDefinition {
	if e == nil || c.service.Definition(e.ID) != nil {
		return e
	}
	return cmp.Or(c.service.Definition(c.service.Find(model.ServiceBus, e.Name)), e)
}

// offer makes the messages of one call, or none.
func (c *connection) offer(to model.EntityID, encoded []string) (batch []message.Envelope, err *amqp.Error) {
	if len(encoded) == 0 {
		return nil, amqp.Errorf(argumentError, "The batch has no message.")
	}
	batch = make([]message.Envelope, 0, len(encoded))
	for i := range encoded {
		m, err := parseMessage(encoded[i])
		if err != nil {
			c.endSend(to, batch, model.InvalidOperation)
			return nil, err
		}
		batch = append(batch, c.client.Offer(to, m, message.PositionOf(i, len(encoded))))
	}
	return batch, nil
}

func (c *connection) send(to model.EntityID, batch []message.Envelope, replyLost bool) model.Cause {
	status := c.client.Send(to, batch)
	if !replyLost {
		c.endSend(to, batch, status)
		return status
	}
	for i := range batch {
		c.client.EndLostSend(to, model.OpSend, batch[i].Message)
	}
	return status
}

func (c *connection) endSend(to model.EntityID, batch []message.Envelope, status model.Cause) {
	for i := range batch {
		c.client.EndSend(to, batch[i].Message, status)
	}
}
