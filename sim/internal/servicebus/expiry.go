package servicebus

import (
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/model"
)

func (e *Entity) watchExpiry(id uint32, c *messageCopy) {
	switch {
	case c.flags&outOfOrder == 0 && c.expiresAt >= e.latestExpiry:
		e.latestExpiry = c.expiresAt
	case c.expiresAt != model.Never:
		e.earlyExpiry.Prune(e.available, e.ns.staleCopy)
		e.earlyExpiry.Push(container.Entry{Key: int64(c.expiresAt), Tie: c.serial, ID: id})
	}
}

// removeExpired expires the available copies of an entity without sessions. Only a receive does so (SB-TTL-5).
func (e *Entity) removeExpired() {
	ns := e.ns
	for e.earlyExpiry.Len() > 0 && firstDeadline(&e.earlyExpiry, ns.staleCopy) <= ns.now {
		id := e.earlyExpiry.Pop().ID
		e.expireAvailable(id, ns.copies.At(id))
	}
	e.expireHead(&e.ready.inOrder)
	if p := e.ready.partitions; p != nil {
		for i := range p.queues {
			e.expireHead(&p.queues[i].inOrder)
		}
	}
}

// expireHead expires the first copies of a list, up to one that is still alive.
func (e *Entity) expireHead(list *container.List) {
	for id := list.Head; id != 0; id = list.Head {
		c := e.ns.copies.At(id)
		if c.expiresAt > e.ns.now {
			return
		}
		e.expireAvailable(id, c)
	}
}

func (e *Entity) expireAvailable(id uint32, c *messageCopy) {
	e.removeAvailable(id, c)
	e.expire(id, c)
}

// expire drops or dead-letters a copy that is in no list (SB-TTL-3).
func (e *Entity) expire(id uint32, c *messageCopy) {
	if e.DeadLetteringOnMessageExpiration {
		e.deadLetter(id, c, model.TTLExpiredException)
	} else {
		e.remove(model.EventExpire, model.None, id, c)
	}
}

// removeExpired expires all of the session's available copies if any one has passed its time to live (SB-SESS-12).
func (s *session) removeExpired() {
	ns := s.entity.ns
	if ns.now < s.noExpiryBy {
		return
	}
	s.noExpiryBy = model.Never
	for id := s.ready.inOrder.Head; id != 0; id = ns.copyLinks.At(id).Next {
		s.noExpiryBy = min(s.noExpiryBy, ns.copies.At(id).expiresAt)
	}
	for entry := range s.ready.returned.All() {
		if !ns.staleCopy(entry) {
			s.noExpiryBy = min(s.noExpiryBy, ns.copies.At(entry.ID).expiresAt)
		}
	}
	if ns.now >= s.noExpiryBy {
		s.expireAll()
	}
}

// expireAll expires all of the session's available copies, because one of its messages has expired (SB-SESS-12).
func (s *session) expireAll() {
	s.noExpiryBy = model.Never
	e := s.entity // The last copy to go may free the session.
	for range s.ready.length {
		e.expireAvailable(e.ns.first(&s.ready))
	}
}
