package service

import (
	"iter"
	"time"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// These let simulated clients work out polls whose outcome is known, in place of making them. None is a call.

// WouldFindNothing reports whether a receive with no session, or a Get, would now be admitted and find no message,
// and the last one was not refused.
func (c *Client) WouldFindNothing(op model.Operation, id model.EntityID) bool {
	e := c.s.live(op.Service(), id)
	return e != nil && !e.refusing && c.Refusal(op, e.Name) == model.None && c.s.Counts(id).Available == 0 &&
		(e.bus == nil || e.bus.TakesReceives())
}

// RequestsServed is how many requests count in this second, towards the targets of a Storage queue and of its account.
func (s *Service) RequestsServed(queue model.EntityID) (inQueue, inAccount int) {
	return s.live(model.Storage, queue).queue.Served()
}

// NextChange is the first deadline that is not one of the [Service.Waits].
func (s *Service) NextChange() time.Duration {
	return min(s.bus.NextChange(), s.account.NextChange(), s.nextIdleCheck)
}

// WaitCount is at least the number of Waits.
func (s *Service) WaitCount() int { return s.links.Len() }

// Waits yields the receives and accepts that wait for a limited time: when each ends, and its listener.
func (s *Service) Waits() iter.Seq2[time.Duration, message.Listener] {
	return func(yield func(time.Duration, message.Listener) bool) {
		for at, l := range s.bus.Waits() {
			if !yield(at, l.(*link).listener) {
				return
			}
		}
	}
}

// PostponeWaits makes each of the Waits end later by what delay returns for it.
func (s *Service) PostponeWaits(delay func(time.Duration, message.Listener) time.Duration) {
	s.bus.PostponeWaits(func(at time.Duration, l message.Listener) time.Duration { return delay(at, l.(*link).listener) })
}

// CountEmptyPolls bills calls that would have found nothing. They come after all the records so far, and before the next.
func (s *Service) CountEmptyPolls(op model.Operation, calls int64) {
	counted, units := &s.Log.Counted[op], calls*int64(s.billed[op])
	counted.Count += calls
	counted.Units += units
	counted.EmptyUnits += units
}
