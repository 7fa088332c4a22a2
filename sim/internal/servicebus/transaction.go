package servicebus

import (
	"cmp"
	"slices"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Commit carries out a transaction whose Via is this entity. If it is refused, nothing has changed (SB-TX-2). The other
// entities that it names must be in the namespace. With CrossEntity, this one needs its transfer dead-letter queue.
func (e *Entity) Commit(tx *message.Transaction) model.Cause {
	settlements, status := e.checkSettlements(tx.Settlements, make([]settlement, 0, 1))
	if status != model.None {
		return status
	}
	cancelled, status := e.checkCancels(tx)
	if status != model.None {
		return status
	}
	load, status := e.checkSendsAndStates(tx)
	if status != model.None {
		return status
	}
	if e.spansPartitions(tx) {
		return model.PartitionKeyMismatch
	}
	if !e.ns.Spend(load) {
		return model.ServiceBusy
	}
	for _, s := range tx.States {
		e.heldSession(s.Holder, s.Session).setState(s.State)
	}
	for i := range settlements {
		settlements[i].apply(e)
	}
	for _, id := range cancelled {
		e.ns.entities[e.ns.copies.At(id).entity].cancel(id)
	}
	for i := range tx.Sends {
		send := &tx.Sends[i]
		var in incoming
		in.setSent(&send.Envelope)
		in.sequence = send.Reserved
		if to := e.ns.entities[send.To]; e.sendsDirectlyTo(to) {
			send.SequenceNumber = to.accept(&in, to.target.partitionFor(in.message, in.edited))
		} else {
			send.SequenceNumber = e.transfer(to, &in)
		}
	}
	e.ns.serve()
	return model.None
}

// CheckCommit says why a commit would be refused now, throttling aside. It changes nothing.
func (e *Entity) CheckCommit(tx *message.Transaction) model.Cause {
	_, ofSettlements := e.checkSettlements(tx.Settlements, nil)
	_, ofCancels := e.checkCancels(tx)
	_, ofSends := e.checkSendsAndStates(tx)
	status := cmp.Or(ofSettlements, ofCancels, ofSends)
	if status == model.None && e.spansPartitions(tx) {
		return model.PartitionKeyMismatch
	}
	return status
}

// sendsDirectlyTo reports whether a send needs no transfer. A topic has no queue for failed transfers, so it makes none.
func (e *Entity) sendsDirectlyTo(to *Entity) bool {
	return to == e.target.owner || e.kind == model.TopicEntity
}

func (e *Entity) checkSettlements(all []message.Settlement, checked []settlement) ([]settlement, model.Cause) {
	for i := range all {
		var s settlement
		status := e.checkSettlement(&all[i], &s)
		if status != model.None {
			return nil, status
		}
		endsSameLock := func(earlier settlement) bool { return earlier.id == s.id && earlier.how != model.OpRenewLock }
		if slices.ContainsFunc(checked, endsSameLock) {
			return nil, model.MessageLockLost // SB-LOCK-8
		}
		checked = append(checked, s)
	}
	return checked, model.None
}

func (e *Entity) checkCancels(tx *message.Transaction) (copies []uint32, _ model.Cause) {
	for _, c := range tx.Cancels {
		in := e.ns.entities[c.In]
		if in != e.target.owner && !tx.CrossEntity {
			return nil, model.InvalidOperation // SB-TX-4
		}
		id := in.findScheduled(c.SequenceNumber)
		if id == 0 || slices.Contains(copies, id) {
			return nil, model.MessageNotFound
		}
		copies = append(copies, id)
	}
	return copies, model.None
}

// checkSendsAndStates returns what the sends cost, if all is well.
func (e *Entity) checkSendsAndStates(tx *message.Transaction) (load model.Load, _ model.Cause) {
	if len(tx.Sends) > model.MaxTransactionMessages {
		return load, model.QuotaExceeded
	}
	if e.lacksOnePartitionKey(tx.Sends) {
		return load, model.PartitionKeyMismatch
	}
	for _, s := range tx.States {
		if status := e.stateRefusal(s.Holder, s.Session, s.State); status != model.None {
			return load, status
		}
	}
	var size int64
	for i := range tx.Sends {
		send, via := &tx.Sends[i], e.target.owner
		to := e.ns.entities[send.To]
		var status model.Cause
		switch {
		case to != via && !tx.CrossEntity:
			status = model.InvalidOperation // SB-TX-4
		case e.sendsDirectlyTo(to):
			status = to.sendRefusal(&send.Envelope, size)
		default:
			status = via.sizeRefusal(&send.Envelope, size)
		}
		if status != model.None {
			return load, status
		}
		size += send.Size
		load = load.Plus(model.SendLoad(1, send.Size, to.target.rules))
	}
	return load, model.None
}

// transfer forwards a committed send. The sender has been told of success, so what the destination cannot take goes
// to the source's transfer dead-letter queue (SB-DLQ-12).
func (e *Entity) transfer(to *Entity, in *incoming) (sequence int64) {
	refusal := to.forwardRefusal(*in)
	if refusal == model.None {
		in.hops++
		return to.accept(in, to.target.partitionFor(in.message, in.edited))
	}
	in.sequence = e.target.nextSequence(e.target.partitionFor(in.message, in.edited))
	in.scheduledAt, in.reason, in.cause = 0, refusal, refusal
	e.transferDeadLetters.enqueue(e.transferDeadLetters.addCopy(in))
	return 0
}
