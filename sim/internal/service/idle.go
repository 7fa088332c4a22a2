package service

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/model"
)

// Use of an entity only notes the time. Its deadline is worked out again when it comes, so calls pay nothing for it.

// watchIdle sets the time at which an entity is deleted, unless it is used before then (SB-TTL-7).
func (s *Service) watchIdle(e *entity) {
	e.idleCheckAt = model.Never
	if e.AutoDeleteOnIdle == 0 {
		return
	}
	e.idleCheckAt = engine.Add(s.lastUse(e), e.AutoDeleteOnIdle)
	s.idleChecks.Prune(len(s.entities), s.staleIdleCheck)
	s.idleChecks.Push(container.Entry{Key: int64(e.idleCheckAt), Tie: uint64(e.ID), ID: uint32(e.ID)})
	s.nextIdleCheck = min(s.nextIdleCheck, e.idleCheckAt)
}

func (s *Service) staleIdleCheck(check container.Entry) bool {
	e := s.entities[check.ID-1]
	return e.deleted || int64(e.idleCheckAt) != check.Key
}

// deleteIdle passes the checks that are due.
func (s *Service) deleteIdle() {
	for {
		if s.nextIdleCheck = time.Duration(s.idleChecks.FirstLive(s.staleIdleCheck).Key); s.nextIdleCheck > s.now {
			return
		}
		if e := s.entities[s.idleChecks.Pop().ID-1]; s.now-s.lastUse(e) >= e.AutoDeleteOnIdle {
			s.deleteFor(model.AutoDeletedOnIdle, e)
		} else {
			s.watchIdle(e)
		}
	}
}

// lastUse is when an entity, or one that belongs to it, was last in use. That is now while a receiver waits, a message is
// scheduled, or it forwards.
func (s *Service) lastUse(e *entity) time.Duration {
	if e.waiting > 0 || e.bus.Scheduled() > 0 || e.ForwardTo != "" {
		return s.now
	}
	last := max(e.accessedAt, e.bus.AcceptedAt(), e.usedAt)
	if !e.Kind.IsDeadLetterQueue() { // A transfer dead-letter queue is made by merely asking for it.
		last = max(last, e.updatedAt)
	}
	for _, child := range e.children {
		last = max(last, s.lastUse(child))
	}
	return last
}
