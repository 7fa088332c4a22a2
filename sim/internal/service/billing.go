package service

import (
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// usage is what a call carried.
type usage struct {
	about message.ID // the one message that it concerns, or 0
	size  int64
	units int32 // billed operations; a call counts as at least one
}

// add counts a message that is sent or delivered on Service Bus (SB-BILL-2, SB-BILL-8).
func (u *usage) add(size int64) {
	u.size += size
	u.units += int32(model.BilledOperations(size))
}

// bill records a call that has been answered.
func (c *Client) bill(entity model.EntityID, op model.Operation, status model.Cause, u usage) {
	if !c.s.Log.Verbose || c.s.Messages.WithClient(u.about) == nil {
		u.about = 0
	}
	r := c.record(model.EventCall, entity, u.about)
	r.Operation, r.Cause, r.Size = op, status, u.size
	if e := c.s.entity(entity); e != nil && (op == model.OpReceive || op == model.OpGetMessages) {
		e.refusing = status != model.None
	}
	if !status.Throttled() && !status.Unauthorized() && status != model.ServiceDown { // SB-BILL-4
		r.Units = max(u.units, 1) * c.s.billed[op]
	}
}

// billedOperations has 1 for each kind of call that is billed, and 0 for the others.
func billedOperations(tier model.Tier) (billed [model.OperationCount]int32) {
	for op := range model.OperationCount {
		included := tier == model.Premium && op.Service() == model.ServiceBus // SB-BILL-5
		if !included && op != model.OpCloseSession && op != model.OpRelease {
			billed[op] = 1
		}
	}
	return billed
}

// counts reports whether a send or a settlement with this status is counted in place of [Client.bill].
func (s *Service) counts(status model.Cause) bool { return status == model.None && s.Log.CountsCalls }

func (s *Service) count(op model.Operation, units int32) {
	counted := &s.Log.Counted[op]
	counted.Count++
	counted.Units += int64(units * s.billed[op])
}

// billReceive is bill for a receive. If the last record is of its delivery, that can stand for the call.
func (c *Client) billReceive(entity model.EntityID, op model.Operation, status model.Cause, u usage) {
	s := c.s
	if last := len(s.Log.Records) - 1; s.counts(status) && last >= 0 && (op == model.OpReceive || op == model.OpGetMessages) {
		if r := &s.Log.Records[last]; r.Kind == model.EventDeliver && r.Entity == entity && !r.EndsCall {
			r.EndsCall = true
			s.count(op, max(u.units, 1))
			return
		}
	}
	c.bill(entity, op, status, u)
}

// record begins a record of the client's. An entity that was never announced is left out.
func (c *Client) record(kind model.EventKind, entity model.EntityID, m message.ID) *history.Record {
	if uint(entity) > uint(len(c.s.entities)) {
		entity = 0
	}
	r := c.s.Log.Add(c.s.now, kind, entity, m)
	r.Client = c.id
	return r
}

func (c *Client) recordAbout(kind model.EventKind, entity model.EntityID, d *message.Delivery) *history.Record {
	r := c.record(kind, entity, d.Message)
	r.Copy, r.Delivery = d.Token.Copy, d.Count
	return r
}

// recordLockLost notes a settlement or a delete that came too late, if this one did.
func (c *Client) recordLockLost(entity model.EntityID, op model.Operation, status model.Cause, d *message.Delivery) {
	if status.LockLost() && d != nil && c.s.Messages.WithClient(d.Message) != nil {
		r := c.recordAbout(model.EventLockLost, entity, d)
		r.Operation, r.Cause = op, status
	}
}

// BillEmptyReceive counts a wait on a prefetch buffer that ended with no message, as the receive that it stands for
// (SB-PRE-9). The service cannot see such a wait. One that it would have refused is not counted.
func (c *Client) BillEmptyReceive(from model.EntityID) {
	if e, status := c.admit(model.OpReceive, from); status == model.None && !e.bus.RefusesReceives() {
		c.bill(from, model.OpReceive, model.None, usage{})
	}
}
