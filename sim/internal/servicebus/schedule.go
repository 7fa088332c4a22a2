package servicebus

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/model"
)

func (ns *Namespace) scheduleAt(at time.Duration, id uint32, c *messageCopy) {
	c.serial = ns.newSerial()
	ns.scheduled++
	ns.entities[c.entity].scheduled++
	ns.schedule.Prune(ns.scheduled, ns.staleCopy)
	ns.setDeadline(&ns.schedule, at, c.serial, id)
}

// activate puts a scheduled message at the tail, under a new sequence number (SB-SCH-3).
func (ns *Namespace) activate(id uint32) {
	c := ns.copies.At(id)
	e := ns.entities[c.entity]
	ns.scheduled--
	e.scheduled, e.acceptedAt = e.scheduled-1, ns.now
	late := ns.now - c.enqueuedAt
	if e.kind == model.TopicEntity && ns.OutOfMemory() { // It goes on waiting, and tries less and less often.
		ns.scheduleAt(engine.Add(ns.now, min(max(late, time.Second), time.Hour)), id, c)
		return
	}
	c.sequence, c.serial = e.target.nextSequence(c.partition()), 0
	if e.kind == model.TopicEntity { // Rules run only now (SB-SCH-5).
		e.moveOut(model.EventUnpark, model.None, id, c, func(in incoming) {
			if in.timeToLive != model.Never { // The wait for memory counts.
				in.timeToLive = max(in.timeToLive-late, 0)
			}
			e.publish(&in)
		})
		return
	}
	ns.move(model.EventActivate, id, c, model.Available)
	if e.index != nil {
		e.addToIndex(id, c)
	}
	e.enqueue(id, c)
}

// CancelScheduled deletes a message that is not due yet (SB-SCH-2).
func (e *Entity) CancelScheduled(sequence int64) model.Cause {
	id := e.findScheduled(sequence)
	if id == 0 {
		return model.MessageNotFound // SB-SCH-6
	}
	e.cancel(id)
	e.ns.serve()
	return model.None
}

// findScheduled returns 0 if no scheduled copy has the sequence number.
func (e *Entity) findScheduled(sequence int64) uint32 {
	for id, c := range e.copiesFrom(sequence) {
		if c.sequence == sequence && c.state == model.Scheduled {
			return id
		}
		break
	}
	return 0
}

func (e *Entity) cancel(id uint32) {
	e.ns.scheduled--
	e.scheduled--
	e.remove(model.EventCancel, model.CancelledBySender, id, e.ns.copies.At(id))
}
