package bus

import (
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/live"
)

// Describe overwrites into with the fields of a stored copy, as they would go to a receiver. It needs the lock.
func Describe(s *live.Service, stored *message.Delivery, into *filter.Message) {
	withoutReason := *stored
	withoutReason.Reason = model.None
	s.Describe(&withoutReason, into)
	addDeadLetterReason(into, stored.Reason, stored.Count)
}
