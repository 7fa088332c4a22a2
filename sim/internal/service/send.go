package service

import (
	"slices"
	"unicode/utf8"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// maxClaimedSize is far above every limit, and low enough that a sum of sizes cannot overflow.
const maxClaimedSize = 1 << 40

// CheckIDs says why Service Bus would refuse a message for its MessageId or SessionId (SB-LIM-2). The SDKs check this
// before they call.
func (s *Service) CheckIDs(m message.ID) model.Cause {
	e := s.Messages.WithClient(m)
	if e == nil || s.Messages.HasCustomIDs(e) && (isTooLong(s.Messages.MessageID(m)) || isTooLong(s.Messages.SessionName(e.Session))) {
		return model.InvalidOperation
	}
	return model.None
}

func isTooLong(id string) bool {
	return len(id) > model.MaxIDLength && utf8.RuneCountInString(id) > model.MaxIDLength
}

// checkEnvelope refuses what no client could have sent.
func (c *Client) checkEnvelope(m *message.Envelope) model.Cause {
	switch {
	case m.Size < 0 || m.Overhead < -m.Size || m.TimeToLive < 0:
		return model.InvalidOperation
	case m.Size > maxClaimedSize || m.Overhead > maxClaimedSize:
		return model.MessageSizeExceeded
	case !c.simulated && (!c.holds(m.Message) || hasBadPartitionKey(c.s.literals.Find(m.Message))):
		return model.InvalidOperation
	case !c.simulated && hasBadProperty(c.s.literals.Find(m.Message)):
		return model.MessageSizeExceeded
	}
	if e := c.s.Messages.WithClient(m.Message); e != nil && !c.s.Messages.HasCustomIDs(e) { // the usual case, without a call
		return model.None
	}
	return c.s.CheckIDs(m.Message)
}

// hasBadPartitionKey reports a key that is too long (SB-LIM-2), or that differs from the SessionId (SB-PART-3).
func hasBadPartitionKey(m *message.Literal) bool {
	return m != nil && (isTooLong(m.Fields.System[filter.PartitionKey].Text()) || model.PartitionKeyDiffers(&m.Fields))
}

// hasBadProperty reports one that is too long (SB-LIM-1) or binary (F-TYPE-15).
func hasBadProperty(m *message.Literal) bool {
	return m != nil && slices.ContainsFunc(m.Fields.User, func(p filter.Property) bool {
		kind := p.Value.Kind()
		return kind == filter.KindBinary || kind == filter.KindString && int64(len(p.Value.Text())) > model.MaxPropertySize
	})
}

// roomRefusal refuses new messages while the simulator's own memory is used up.
func (s *Service) roomRefusal() model.Cause {
	if s.bus.OutOfMemory() {
		return model.QuotaExceeded
	}
	return model.None
}

// Send stores a batch in a Service Bus queue or topic, whole or not at all (SB-SEND-6).
func (c *Client) Send(to model.EntityID, batch []message.Envelope) model.Cause {
	var u usage
	if len(batch) == 1 {
		u.about = batch[0].Message
	}
	e, status := c.admit(model.OpSend, to)
	for i := 0; i < len(batch) && status == model.None; i++ {
		status = c.checkEnvelope(&batch[i])
		u.add(batch[i].Size)
	}
	if status == model.None && c.s.Budget.Full() {
		status = c.s.roomRefusal()
	}
	if status == model.None {
		status = e.bus.Send(batch)
	}
	if c.s.counts(status) {
		c.s.count(model.OpSend, u.units)
		return status
	}
	if status != model.None {
		u.units = 1
	}
	c.bill(to, model.OpSend, status, u)
	return status
}

// CancelScheduled deletes a message that is not due yet (SB-SCH-2).
func (c *Client) CancelScheduled(in model.EntityID, sequenceNumber int64) model.Cause {
	e, status := c.admit(model.OpCancelScheduled, in)
	if status == model.None {
		status = e.bus.CancelScheduled(sequenceNumber)
	}
	c.bill(in, model.OpCancelScheduled, status, usage{})
	return status
}

func messageOf(d *message.Delivery) message.ID {
	if d == nil {
		return 0
	}
	return d.Message
}
