package client

import (
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// settlementOf is what the processor makes of a run's outcome (SB-PROC-2, SB-PROC-3).
func (p *processor) settlementOf(outcome model.Outcome) model.Operation {
	switch outcome {
	case model.ThenFail:
		if p.consumer.Language == model.Java && !p.consumer.AutoCompleteMessages { // SB-LANG-1
			return model.NoOperation
		}
		return model.OpAbandon
	case model.ThenDeadLetter:
		return model.OpDeadLetter
	case model.ThenDefer:
		return model.OpDefer
	case model.ThenIgnore:
		if !p.consumer.AutoCompleteMessages {
			return model.NoOperation
		}
	}
	return model.OpComplete
}

// invokesBatches reports whether one invocation has a whole batch. The host settles what the function has not (FN-SB-10).
func (c *consumer) invokesBatches() bool { return c.Batched && c.Host == model.Functions }

func (p *processor) settle(h *handler) {
	op := p.settlementOf(h.outcome)
	if h.applied != nil {
		if op == model.OpDefer && h.applied.FetchAfter != model.Never {
			h.receiver.planFetch(h, h.applied.FetchAfter)
		}
		if h.applied.Transaction && h.outcome != model.ThenFail {
			p.commit(h, op)
			return
		}
		h.rollBack()
	}
	if h.backsOff() {
		p.backOff(h)
	} else {
		p.settleAs(h, op)
	}
}

func (p *processor) settleAs(h *handler, op model.Operation) {
	c, d := p.consumer, h.current
	h.current = nil
	switch {
	case c.invokesBatches() && !c.takes && op == model.OpAbandon:
		h.done.push(d)
		p.failBatch(h)
	case c.invokesBatches() && !c.takes && (op == model.NoOperation || op == model.OpComplete && c.AutoCompleteMessages):
		h.done.push(d)
		h.next()
	case c.takes || op == model.NoOperation:
		p.dropUnsettled(h, d)
		h.next()
	default:
		p.sendSettlement(h, d, op)
	}
}

// endBatch follows an invocation that has succeeded.
func (p *processor) endBatch(h *handler) {
	if p.consumer.AutoCompleteMessages {
		p.settleBatch(h, model.OpComplete)
		return
	}
	for !h.done.empty() {
		p.dropUnsettled(h, h.done.pop())
	}
	h.next()
}

func (p *processor) failBatch(h *handler) {
	for !h.batch.empty() {
		h.done.push(h.batch.pop())
	}
	p.settleBatch(h, model.OpAbandon)
}

func (p *processor) settleBatch(h *handler, op model.Operation) {
	for !h.done.empty() {
		p.sendSettlement(h, h.done.pop(), op)
	}
}

// sendSettlement starts one. The handler goes on when all of its settlements are answered.
func (p *processor) sendSettlement(h *handler, d *delivery, op model.Operation) {
	h.settling.push(d)
	h.unanswered++
	h.receiver.prefetch.reopen()
	if h.renewing != nil && h.renewAt-p.pool.now() < p.consumer.from.out+p.consumer.from.back {
		h.timeRenewal()
	}
	h.newCall(settleMessage, op, d).start()
}

func (c *call) serveSettlement() model.Cause {
	var s message.Settlement
	s.Delivery, s.How, s.Replaced = &c.delivery.Delivery, c.op, c.delivery.replaced
	_, status := c.by.client.Settle(c.to.ID, &s)
	return status
}

func (p *processor) onSettled(c *call) {
	h, consumer, failed := c.handler, p.consumer, c.status != model.None
	if failed && !consumer.Batched && c.op != model.OpAbandon && !c.status.LockLost() { // SB-PROC-3
		c.onDelayed()
		h.newCall(settleMessage, model.OpAbandon, c.delivery).start()
		return
	}
	if failed && consumer.endsSession(c.status) {
		h.receiver.loseSession()
	}
	h.unanswered--
	if h.unanswered > 0 {
		return
	}
	places := 0
	if consumer.PrefetchCount > 0 {
		places = h.receiver.prefetch.placesOf(&h.settling)
	}
	h.settling.dropAll(model.None)
	if places > 0 {
		h.receiver.prefetch.freePlaces(places)
	}
	if failed && consumer.invokesBatches() && h.batch.length+h.done.length > 0 {
		p.failBatch(h) // The function's own call has thrown.
	} else {
		h.next()
	}
}

func (p *processor) dropUnsettled(h *handler, d *delivery) {
	switch {
	case !h.receiver.prefetch.hasPlace(d):
	case p.consumer.Language != model.DotNet: // Only .NET waits for the settlement (SB-LANG-2, SB-LANG-7).
		h.receiver.prefetch.freePlaces(1)
	case !p.consumer.sessions: // SB-PRE-10
		p.pool.Clock.At(max(d.LockedUntil, p.pool.now()), p.event(bufferPlaceFreed, h.receiver.index))
	}
	d.drop(model.None)
}
