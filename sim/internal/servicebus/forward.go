package servicebus

import (
	"cmp"
	"strings"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/model"
)

// forward passes on a copy that is in no list, or dead-letters it. A dead letter that cannot be forwarded stays, and
// then it reports false.
func (e *Entity) forward(id uint32, c *messageCopy) bool {
	refusal := e.forwardTo.forwardRefusal(e.ns.incomingOf(id, c))
	switch {
	case refusal == model.None:
		e.moveToTarget(id, c)
	case e.kind.IsDeadLetterQueue():
		return false
	default:
		e.deadLetter(id, c, refusal) // SB-DLQ-13
	}
	return true
}

func (e *Entity) moveToTarget(id uint32, c *messageCopy) {
	// A time that has been waited for does not count again. After a skip, its date may still be ahead.
	isRescheduled := c.flags&rescheduled != 0
	e.moveOut(model.EventForward, model.None, id, c, func(in incoming) {
		if e.kind.IsDeadLetterQueue() { // SB-FWD-7
			in.edited = e.ns.cloneFields(in.message, in.edited)
			in.edited.System[filter.DeadLetterSource] = filter.String(strings.TrimSuffix(e.name, model.DeadLetterSuffix))
		} else if isRescheduled && !in.edited.ScheduledEnqueueTime.IsZero() {
			in.scheduledAt = in.edited.ScheduledEnqueueTime.Sub(e.ns.epoch) // F-ACT-10
		}
		in.hops++
		in.cause, in.firstSequence = model.AutoForwarded, cmp.Or(in.firstSequence, in.sequence)
		in.sequence = 0
		e.forwardTo.accept(&in, e.forwardTo.target.partitionFor(in.message, in.edited))
	})
}

// awaitRoom lists a dead letter that was not forwarded, if that is because its destination is full (SB-FWD-9).
func (e *Entity) awaitRoom(id uint32, c *messageCopy) {
	if e.forwardTo.roomRefusal(int64(c.size), 0) == model.QuotaExceeded {
		e.forwardTo.target.awaitingRoom.Push(container.Entry{Tie: c.serial, ID: id})
	}
}

// forwardWaitingDeadLetters takes in the dead letters that wait for this entity, in order, for as long as it has room.
func (e *Entity) forwardWaitingDeadLetters() {
	ns, waiting := e.ns, &e.target.awaitingRoom
	for waiting.Len() > 0 {
		first := *waiting.At(0)
		c := ns.copies.At(first.ID)
		if ns.staleCopy(first) || ns.entities[c.entity].forwardTo != e {
			waiting.Pop()
			continue
		}
		if e.roomRefusal(int64(c.size), 0) == model.QuotaExceeded {
			return
		}
		waiting.Pop()
		if from := ns.entities[c.entity]; e.forwardRefusal(ns.incomingOf(first.ID, c)) == model.None {
			from.removeAvailable(first.ID, c)
			from.moveToTarget(first.ID, c)
		}
	}
}

// forwardRefusal is the dead-letter reason of a message that the broker cannot pass to this entity, if any.
func (e *Entity) forwardRefusal(in incoming) model.Cause {
	switch {
	case in.hops >= model.MaxForwardHops:
		return model.MaxTransferHopCountExceeded
	case e.roomRefusal(int64(in.size), 0) != model.None, e.ns.fanOut.copies > model.MaxRepeats:
		return model.DestinationRefused // SB-FWD-4
	case e.RequiresSession:
		if _, ok := e.ns.sessionID(in.message, in.edited); !ok {
			return model.SessionIDIsNull // SB-FWD-5
		}
	}
	return model.None
}

// deadLetter moves a copy that is in no list to the dead-letter queue. It keeps its sequence number, enqueued time and
// delivery count (SB-DLQ-14, SB-DC-6).
func (e *Entity) deadLetter(id uint32, c *messageCopy, reason model.Cause) {
	pastDeliveries, enqueuedAt := c.pastDeliveries, c.enqueuedAt
	e.moveOut(model.EventDeadLetter, reason, id, c, func(in incoming) {
		in.reason, in.cause = reason, reason
		id, c := e.deadLetters.addCopy(&in)
		c.pastDeliveries, c.enqueuedAt = pastDeliveries, enqueuedAt
		e.deadLetters.enqueue(id, c)
	})
}
