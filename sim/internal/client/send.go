package client

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// record begins a record of something that the client does now.
func (by *caller) record(kind model.EventKind, entity *destination, m message.ID) *history.Record {
	r := by.pool.log.Add(by.pool.now(), kind, entity.id(), m)
	r.Client = by.client.ID()
	return r
}

// offer records that the client sets out to send a message. Parent is the one that it is handling, or 0.
func (by *caller) offer(m offered, parent message.ID) {
	by.pool.open++
	r := by.record(model.EventOffer, m.destination(), m.id)
	r.Session, r.Parent = m.Session, parent
	if by.pool.log.Verbose {
		r.Size = m.bodySize()
	}
}

// endSend records that the client is done with a message, with success if status is None.
func (by *caller) endSend(id message.ID, to *destination, status model.Cause) {
	by.pool.open--
	by.client.EndSend(to.id(), id, status)
}

func (c *call) endSends(status model.Cause) {
	for c.first != 0 {
		id, m := c.first, c.pool.catalog.at(c.first)
		c.first = m.Next
		c.by.endSend(id, m.destination(), status)
	}
}

// checkSend says why a client would not even make the call.
func (by *caller) checkSend(m offered) model.Cause {
	switch to := m.destination(); {
	case to == nil:
		return model.MessagingEntityNotFound
	case to.Service == model.ServiceBus && by.pool.catalog.store.HasCustomIDs(m.Entry):
		return by.pool.Service.CheckIDs(m.id)
	}
	return model.None
}

func (d *destination) sendOperation() model.Operation {
	if d.Service == model.Storage {
		return model.OpPutMessage
	}
	return model.OpSend
}

func (c *call) serveSend() model.Cause {
	if !c.onServiceBus() {
		return c.servePut()
	}
	p := c.pool
	if m := p.catalog.at(c.first); m.Next == 0 && m.template.envelope != nil {
		m.template.envelope[0].Message = c.first
		return c.by.client.Send(c.to.ID, m.template.envelope)
	}
	p.envelopes = p.envelopes[:0]
	for id, position := c.first, message.FirstInBatch; id != 0; position = message.LaterInBatch {
		m := p.catalog.at(id)
		if id == c.first && m.Next == 0 {
			position = message.Alone
		}
		p.envelopes = append(p.envelopes, message.Envelope{})
		envelope := &p.envelopes[len(p.envelopes)-1]
		envelope.Message = id
		m.fillEnvelope(envelope, position)
		id = m.Next
	}
	status := c.by.client.Send(c.to.ID, p.envelopes)
	if c.mayBeCancelled() {
		extra := c.more()
		extra.sequences = extra.sequences[:0]
		for i := range p.envelopes {
			extra.sequences = append(extra.sequences, p.envelopes[i].SequenceNumber)
		}
	}
	return status
}

func (c *call) servePut() model.Cause {
	m := c.pool.catalog.at(c.first)
	put := message.Put{Message: c.first, VisibilityTimeout: m.template.Delay}
	put.Size, put.TimeToLive = m.asSent()
	if ahead := m.template.ScheduledAt - c.startedAt; ahead > 0 { // The service takes whole seconds from now.
		put.VisibilityTimeout = engine.Add(ahead, time.Second-1).Truncate(time.Second)
	}
	if m.template.Base64 {
		put.Size = model.Base64Size(put.Size)
	}
	stored, status := c.by.client.PutMessage(c.to.ID, &put)
	if c.mayBeCancelled() {
		c.more().receipt = stored.Token
	}
	return status
}

func (c *call) mayBeCancelled() bool {
	return c.purpose == producerSend && c.by.owner.(*producer).Cancel != nil
}
