package servicebus

import (
	"cmp"
	"slices"
	"time"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Inspect lists every copy of the entity, in the order of delivery within each partition. Unlike a peek it shows locks, and
// is no call.
func (e *Entity) Inspect() []message.Stored {
	ids := e.allCopies()
	slices.SortStableFunc(ids, func(a, b uint32) int { return cmp.Compare(e.ns.copies.At(a).rank(), e.ns.copies.At(b).rank()) })
	all := make([]message.Stored, len(ids))
	for i, id := range ids {
		c, stored := e.ns.copies.At(id), &all[i]
		e.ns.describe(id, c, &stored.Delivery)
		stored.State, stored.Token.Copy = c.state, id
		if c.state != model.Locked {
			continue
		}
		stored.Holder, stored.LockedUntil = c.holder, c.lockedUntil
		stored.Count++ // as its holder sees it
		if c.session != 0 {
			stored.LockedUntil = e.ns.sessions.At(c.session).lockedUntil
		}
	}
	return all
}

// InspectCopy returns one copy of the entity, in any state. It reports false if the entity has none of this number.
func (e *Entity) InspectCopy(id uint32) (d message.Delivery, ok bool) {
	c := e.ns.copies.Find(id)
	if c == nil || c.entity != e.id || c.state == model.Gone {
		return d, false
	}
	e.ns.describe(id, c, &d)
	return d, true
}

// InspectSessions calls visit for each session that has a holder or state.
func (e *Entity) InspectSessions(visit func(id string, holder model.ClientID, lockedUntil time.Duration, state []byte)) {
	for _, s := range e.allSessions() {
		if s.holder != 0 || len(s.state) > 0 {
			visit(s.name, s.holder, s.lockedUntil, s.wholeState())
		}
	}
}
