package service

import (
	"time"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// What follows is no call: it is free, needs no right, works in an outage and changes nothing.

// Definition returns an entity's present settings, or nil if it does not exist.
func (d *directory) Definition(id model.EntityID) *model.EntityDefinition {
	if e := d.entity(id); e != nil && !e.deleted {
		return e.EntityDefinition
	}
	return nil
}

// Rules returns a subscription's rules, in order of name. They are not to be changed.
func (d *directory) Rules(id model.EntityID) []*model.RuleDefinition {
	if e := d.live(model.ServiceBus, id); e != nil {
		return e.rules
	}
	return nil
}

// Inspect lists the copies that an entity stores. They can be read until the next [Service.Flush].
func (d *directory) Inspect(id model.EntityID) []message.Stored {
	if e := d.live(model.ServiceBus, id); e != nil {
		return e.bus.Inspect()
	}
	if e := d.live(model.Storage, id); e != nil {
		return e.queue.Inspect()
	}
	return nil
}

// InspectCopy returns the copy that an entity stores under a number of [model.Event.Copy], if it has one.
func (d *directory) InspectCopy(id model.EntityID, copy uint32) (message.Delivery, bool) {
	if e := d.live(model.ServiceBus, id); e != nil {
		return e.bus.InspectCopy(copy)
	}
	if e := d.live(model.Storage, id); e != nil {
		return e.queue.InspectCopy(copy)
	}
	return message.Delivery{}, false
}

// InspectSessions calls visit for each of an entity's sessions that has a holder or state.
func (d *directory) InspectSessions(
	id model.EntityID, visit func(session string, holder model.ClientID, lockedUntil time.Duration, state []byte),
) {
	if e := d.live(model.ServiceBus, id); e != nil {
		e.bus.InspectSessions(visit)
	}
}

// Length is the number of messages that a scaler reads. Service Bus counts scheduled ones apart, and Storage does not
// (SB-CFG-13, SQ-CNT-2). Functions takes a Storage queue with no visible message to be empty (FN-SCALE-3).
func (d *directory) Length(id model.EntityID, host model.Host) int {
	if e := d.live(model.ServiceBus, id); e != nil {
		return e.bus.Len() - e.bus.Scheduled()
	}
	if e := d.live(model.Storage, id); e != nil && (host != model.Functions || e.queue.Visible() > 0) {
		return e.queue.Len()
	}
	return 0
}

// IsDown reports whether a service is in an outage.
func (s *Service) IsDown(service model.Service) bool {
	return service < model.NoService && s.isDown(service)
}
