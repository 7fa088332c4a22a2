package servicebus

import (
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Send stores a batch in a queue or topic, whole or not at all (SB-SEND-6).
func (e *Entity) Send(batch []message.Envelope) model.Cause {
	if len(batch) != 1 {
		return e.sendBatch(batch)
	}
	m := &batch[0]
	if status := e.sendRefusal(m, 0); status != model.None {
		return status
	}
	if !e.ns.Spend(model.SendLoad(1, m.Size, e.target.rules)) {
		return model.ServiceBusy
	}
	var in incoming
	in.setSent(m)
	m.SequenceNumber = e.accept(&in, e.target.partitionFor(m.Message, m.Edited))
	e.ns.serve()
	return model.None
}

func (e *Entity) sendBatch(batch []message.Envelope) model.Cause {
	if len(batch) == 0 {
		return model.InvalidOperation
	}
	var size, overhead int64
	var load model.Load
	for i := range batch {
		if status := e.sendRefusal(&batch[i], size); status != model.None {
			return status
		}
		size += batch[i].Size
		overhead += batch[i].Overhead
		load = load.Plus(model.SendLoad(1, batch[i].Size, e.target.rules))
	}
	if size+overhead > e.ns.tier.MaxBatchSize() {
		return model.MessageSizeExceeded
	}
	if e.target.mixesPartitionKeys(batch) {
		return model.PartitionKeyMismatch
	}
	if !e.ns.Spend(load) {
		return model.ServiceBusy
	}
	partition := e.target.partitionFor(batch[0].Message, batch[0].Edited) // SB-PART-6
	for i := range batch {
		var in incoming
		in.setSent(&batch[i])
		batch[i].SequenceNumber = e.accept(&in, partition)
	}
	e.ns.serve()
	return model.None
}

func (in *incoming) setSent(m *message.Envelope) {
	in.message, in.size, in.timeToLive, in.scheduledAt, in.edited = m.Message, int32(m.Size), m.TimeToLive, m.ScheduledAt, m.Edited
	if m.TimeToLive == 0 {
		in.timeToLive = model.Never
	}
}

// sendRefusal says why a queue or topic would refuse a message that comes after ahead bytes of the same call.
func (e *Entity) sendRefusal(m *message.Envelope, ahead int64) model.Cause {
	status := e.sizeRefusal(m, ahead)
	if status == model.None && e.RequiresSession && e.ns.messages.At(m.Message).Session == 0 {
		return model.InvalidOperation // SB-SESS-2
	}
	if status == model.None && e.target.Partitioned && e.ns.partitionKeyDiffers(m) {
		return model.InvalidOperation // SB-PART-3
	}
	return status
}

func (e *Entity) sizeRefusal(m *message.Envelope, ahead int64) model.Cause {
	if m.HeaderSize > model.MaxHeaderSize || m.Size+m.Overhead > e.target.MaxMessageSize {
		return model.MessageSizeExceeded
	}
	return e.roomRefusal(m.Size, ahead)
}

// accept takes in a message that has been checked, and returns its sequence number.
func (e *Entity) accept(in *incoming, partition int) (sequence int64) {
	e.acceptedAt = e.ns.now
	if e.target.RequiresDuplicateDetection {
		if duplicate := e.target.rememberID(in); duplicate {
			e.ns.log.Add(e.ns.now, model.EventDuplicate, e.id, in.message) // and the send still succeeds (SB-DUP-1)
			return 0
		}
	}
	if in.sequence == 0 || in.scheduledAt <= e.ns.now { // A reserved number is good only while the message is scheduled.
		in.sequence = e.target.nextSequence(partition)
	}
	if e.kind == model.TopicEntity && in.scheduledAt <= e.ns.now {
		e.publish(in)
		return in.sequence
	}
	id, c := e.addCopy(in)
	if c.state == model.Available {
		e.enqueue(id, c)
	}
	return in.sequence
}

// ReserveSequenceNumber returns the number for a message that a transaction schedules here.
func (e *Entity) ReserveSequenceNumber(m message.ID) int64 {
	return e.target.nextSequence(e.target.partitionFor(m, nil))
}
