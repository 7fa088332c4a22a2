package service

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// BeginSkip prepares for time that passes here, but not for the clients that are not simulated. The caller then advances by
// that much, and calls [Service.EndSkip].
//
// Dates stay on those clients' clock, so every deadline gets an earlier date, and their tokens last as long as before.
// Their waiting links get nothing during the skip: a client could not settle it, so each lock would expire in turn.
func (s *Service) BeginSkip(by time.Duration) {
	s.Log.Add(s.now, model.EventSkip, 0, 0).Span = by
	s.epoch = s.epoch.Add(-by)
	s.bus.SetEpoch(s.epoch)
	for _, c := range s.clients {
		if c.simulated {
			continue
		}
		for i := range c.grants {
			c.grants[i].Valid.To = engine.Add(c.grants[i].Valid.To, by)
		}
		for id := c.waiting.Head; id != 0; id = s.linkLinks.At(id).Next {
			if l := s.links.At(id); l.open || l.op == model.OpAcceptSession {
				s.bus.Withdraw(l.wait)
				l.paused = true // It still counts as waiting, so its entity is not idle.
				s.paused = append(s.paused, l.Link)
			}
		}
	}
}

// EndSkip serves the links that waited through a skip.
func (s *Service) EndSkip() {
	for _, handle := range s.paused {
		l := s.links.At(handle.id)
		if l.serial != handle.serial || !l.paused {
			continue
		}
		l.withdraw()
		if l.open {
			credit := l.credit
			l.credit = 0
			l.flow(credit)
		} else {
			l.await(l.entity.bus.AcceptNextSession(l.request(&message.Receive{Count: 1, Wait: max(l.waitEnds-s.now, 0)})))
		}
	}
	s.paused = nil
}
