package client

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/model"
)

// beginRun calls the user's code with the current delivery.
func (h *handler) beginRun() {
	c, d, now := h.in.consumer, h.current, h.pool.now()
	h.attempt, h.running, h.working, h.startedAt, h.resumed, h.sent = d.countRun()+uint32(d.retries), true, true, now, 0, 0
	h.failure, h.outcome, h.applied = model.None, model.ThenComplete, nil
	caseNumber := 0
	if len(c.cases) > 0 {
		caseNumber = h.applyCase()
	}
	span := h.workAhead()
	if c.limits != nil {
		h.work, h.waited = span, 0
		h.takePlaces()
	}
	if h.waitsFor == nil && (c.DependsOn != nil || c.FunctionTimeout != model.Never) {
		span = h.spanOf(span)
	}
	r := d.record(model.EventRun)
	r.Span, r.Resumed, r.Handler, r.Case = span, h.resumed, h.number, uint16(caseNumber)
	if reply := d.offered.derived(); reply != nil && reply.isReply && h.attempt == 1 {
		r := d.record(model.EventReply)
		r.Span = now - reply.requestedAt
		if c.RepliesFor != "" && reply.requester != c.RepliesFor {
			r.Cause = model.Misrouted
		}
	}
	if h.waitsFor != nil {
		h.beginWait()
	} else {
		h.beginWork(span)
	}
	h.in.driver.keepLock(h)
	if c.CheckpointEvery > 0 && h.waitsFor == nil {
		h.planCheckpoint()
	}
}

// spanOf is how long the run goes on if this work begins now. It notes a failure that is certain already.
func (h *handler) spanOf(work time.Duration) time.Duration {
	if h.failure == model.DependencyFull {
		return 0
	}
	span, allowed := h.slowed(work), h.timeAllowed()
	switch {
	case span > allowed:
		h.failure, span = model.FunctionTimedOut, allowed // FN-CFG-5
	case h.in.consumer.dependencyDown(h.pool.now()):
		h.failure = model.DependencyDown
	}
	return span
}

// timeAllowed is what is left of functionTimeout.
func (h *handler) timeAllowed() time.Duration {
	c, invokedAt := h.in.consumer, h.startedAt
	if c.FunctionTimeout == model.Never {
		return model.Never
	}
	if c.Batched { // One invocation has the whole batch.
		invokedAt = h.receivedAt
	}
	return max(c.FunctionTimeout-(h.pool.now()-invokedAt), 0)
}

func (h *handler) beginWork(span time.Duration) {
	p := h.pool
	h.workEndsAt = engine.Add(p.now(), span)
	if h.workEndsAt == model.Never && p.Scenario.Until == model.Never {
		p.loops.fail("the work on message %q takes for ever", p.catalog.store.MessageID(h.current.Message))
	}
	p.Clock.At(h.workEndsAt, h.in.event(workEnds, h.index))
}

// applyCase finds the first case that applies, and returns its number or 0.
func (h *handler) applyCase() int {
	p, c, d, described := h.pool, h.in.consumer, h.current, false
	for _, i := range c.casesDuring.Open(p.now()) {
		k := &c.cases[i]
		if k.When != nil {
			if !described {
				h.describeCurrent()
				described = true
			}
			if !p.matches(k.When, d.Message, "consumer", c.Name) {
				continue
			}
		}
		if k.Chance >= 1 || p.caseDraws.Draw(d.drawKey, uint64(i+1)<<32|uint64(h.attempt)).Chance(k.Chance) {
			h.applied, h.outcome = k, k.Then
			return int(i) + 1
		}
	}
	return 0
}

// describeCurrent puts the current delivery in the pool's view, as the handler sees it.
func (h *handler) describeCurrent() {
	view := &h.pool.view
	h.pool.Service.Describe(&h.current.Delivery, view)
	if h.in.consumer.readsCompleted {
		view.User = append(view.User, filter.Property{Name: model.CompletedProperty, Value: filter.Int(h.loadState().completed)})
	}
}

// workAhead is how long a run will take. Work that resumes from a checkpoint is the same work each time.
func (h *handler) workAhead() time.Duration {
	c, d, attempt := h.in.consumer, h.current, uint64(h.attempt)
	if c.CheckpointEvery > 0 {
		attempt, h.resumed = 1, h.in.driver.savedProgress(h)
	}
	var span time.Duration
	switch replayed, bits := d.offered.replayed(), h.pool.workDraws.Draw(d.drawKey, attempt); {
	case h.applied != nil && h.applied.Work != nil:
		span = h.applied.Work.Sample(bits)
	case replayed != nil && replayed.work >= 0:
		span = replayed.work
	default:
		span = c.Work.Sample(bits)
	}
	if h.pool.catalog.anyClaimCheck {
		span = engine.Add(span, d.offered.download())
	}
	return max(span-h.resumed, 0)
}

func (h *handler) endWork() {
	h.working = false
	if h.waitsFor != nil {
		h.failure = model.FunctionTimedOut
	}
	if h.places > 0 {
		h.leaveDependencies()
	}
	if h.failure == model.FunctionTimedOut {
		h.endRun()
		h.in.restartWorker()
		return
	}
	if c := h.in.consumer; c.downtimes != nil && h.failure == model.None && c.dependencyDown(h.pool.now()) {
		h.failure = model.DependencyDown
	}
	if h.failure == model.None && h.applied != nil && !h.applied.Transaction {
		h.sendNext()
	} else {
		h.endRun()
	}
}

var outcomeCauses = [...]model.Cause{
	model.ThenFail: model.HandlerFailed, model.ThenDeadLetter: model.DeadLetteredByHandler,
	model.ThenDefer: model.DeferredByHandler, model.ThenCrash: model.Crashed,
}

// endRun is the moment that the user's code returns or throws.
func (h *handler) endRun() {
	c := h.in.consumer
	if h.failure != model.None { // whatever the case meant to do
		h.outcome, h.applied = model.ThenFail, nil
	} else {
		h.failure = outcomeCauses[h.outcome]
	}
	h.stopRun(model.EventRunEnd).Cause = h.failure
	if h.outcome == model.ThenCrash {
		h.rollBack()
		h.in.crash(h.applied.Down, crashCause(h.applied.Silent), model.NoOperation)
		return
	}
	if h.current.taken {
		h.current.endTaken(h.failure)
	}
	if c.readsCompleted || c.fetchesDeferred || c.KeepState == model.InSessionState {
		if changed := h.updateState(); changed && c.keepsStateInSession() {
			h.writeSessionState(writeSessionState, 0) // It is settled once that is written.
			return
		}
	}
	h.in.driver.settle(h)
}

func (h *handler) cutRun() {
	if h.running {
		h.stopRun(model.EventRunCut)
	}
}

func (h *handler) stopRun(kind model.EventKind) *history.Record {
	h.running, h.working = false, false
	if h.places > 0 || h.waitsFor != nil {
		h.leaveDependencies()
	}
	if h.renewal != (engine.Timer{}) || h.checkpoint != (engine.Timer{}) {
		h.stopTimers()
	}
	r := h.current.record(kind)
	r.Span, r.Resumed, r.Handler = h.pool.now()-h.startedAt, h.resumed, h.number
	return r
}
