package servicebus

import (
	"time"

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
	now := s.entity.ns.now
	if now < s.noExpiryBy {
		return
	}
	if s.noExpiryBy = s.firstExpiry(); now >= s.noExpiryBy {
		s.expireAll()
	}
}

// expiryIndex has the copies of a session's ready.inOrder by their expiry. A backlog whose wait is just under its time to
// live is asked for its first expiry at every receive.
type expiryIndex struct {
	container.PriorityQueue
	serial uint64 // of the last copy that it has taken in
}

// firstExpiry is when the first of the session's available copies expires, or else some time at which one has.
func (s *session) firstExpiry() time.Duration {
	ns, first := s.entity.ns, model.Never
	for entry := range s.ready.returned.All() {
		if !ns.staleCopy(entry) {
			first = min(first, ns.copies.At(entry.ID).expiresAt)
		}
	}
	list := s.ready.inOrder
	if list.Head == 0 {
		return first
	}
	if head := ns.copies.At(list.Head).expiresAt; head <= ns.now || list.Head == list.Tail { // So few sessions need an index.
		return min(first, head)
	}
	if s.expiries == nil {
		s.expiries = &expiryIndex{}
	}
	index, firstNew := s.expiries, uint32(0)
	for id := list.Tail; id != 0 && ns.copies.At(id).serial > index.serial; id = ns.copyLinks.At(id).Prev {
		firstNew = id
	}
	index.Prune(s.ready.length, ns.staleCopy)
	for id := firstNew; id != 0; id = ns.copyLinks.At(id).Next {
		c := ns.copies.At(id)
		index.Push(container.Entry{Key: int64(c.expiresAt), Tie: c.serial, ID: id})
		index.serial = c.serial
	}
	return min(first, firstDeadline(&index.PriorityQueue, ns.staleCopy))
}

// expireAll expires all of the session's available copies, because one of its messages has expired (SB-SESS-12).
func (s *session) expireAll() {
	s.noExpiryBy = model.Never
	e := s.entity // The last copy to go may free the session.
	for range s.ready.length {
		e.expireAvailable(e.ns.first(&s.ready))
	}
}
