package sim

import (
	"slices"
	"time"

	"example.com/queuelab/sim/model"
)

// The methods in this file make no call. They are free, need no right, work in an outage and change nothing.

// Entities lists the entities that exist, oldest first. Dead-letter queues are among them.
func (s *Services) Entities() []*model.EntityDefinition { return slices.Collect(s.service.Entities()) }

// Entity returns the entity of this name, in any letter case, or nil.
func (s *Services) Entity(name string) *model.EntityDefinition {
	return s.service.Definition(s.service.FindAny(name))
}

// Rules lists a subscription's rules, in order of name.
func (s *Services) Rules(subscription string) []*model.RuleDefinition {
	return slices.Clone(s.service.Rules(s.service.FindAny(subscription)))
}

// IsDown reports whether a service is in an outage.
func (s *Services) IsDown(service model.Service) bool { return s.service.IsDown(service) }

// Contents lists what an entity stores, in any state, and in the order of delivery. These messages cannot be settled.
func (s *Services) Contents(name string) []*Message { return s.inspect(s.service.FindAny(name), 0) }

// Copies lists the copies of one message that are stored, in any entity.
func (s *Services) Copies(number int) (copies []*Message) {
	for e := range s.service.Entities() {
		copies = append(copies, s.inspect(e.ID, number)...)
	}
	return copies
}

// inspect lists the copies of one message, or with 0 of all.
func (s *Services) inspect(id model.EntityID, number int) (messages []*Message) {
	for _, stored := range s.service.Inspect(id) {
		if number == 0 || s.service.Messages.At(stored.Message).Number == int64(number) {
			m := s.describe(id, stored.Delivery)
			m.Holder = stored.Holder
			messages = append(messages, m)
		}
	}
	return messages
}

// Census counts the copies in an entity by their state.
type Census [model.Taken]int

// Total counts them all.
func (c Census) Total() (total int) {
	for _, n := range c {
		total += n
	}
	return total
}

// Census takes no longer for a large entity than for a small one.
func (s *Services) Census(name string) Census {
	s.flush()
	return s.census[s.service.FindAny(name)]
}

type census map[model.EntityID]Census

func (all census) add(e model.Event) {
	switch {
	case e.Kind == model.EventPark:
		e.To = model.Scheduled
	case e.Kind == model.EventUnpark:
		e.From = model.Scheduled
	case e.From == e.To:
		return
	}
	c := all[e.EntityID]
	if e.From != model.Gone && e.From != model.Taken {
		c[e.From]--
	}
	if e.To != model.Gone && e.To != model.Taken {
		c[e.To]++
	}
	all[e.EntityID] = c
}

// Session is one that is locked, or has state.
type Session struct {
	ID          string
	Holder      model.ClientID // 0: it is free
	LockedUntil time.Duration
	State       string
}

// Sessions lists those of an entity's sessions that are locked or have state.
func (s *Services) Sessions(name string) (sessions []Session) {
	s.service.InspectSessions(s.service.FindAny(name), func(id string, holder model.ClientID, until time.Duration, state []byte) {
		sessions = append(sessions, Session{id, holder, until, string(state)})
	})
	return sessions
}
