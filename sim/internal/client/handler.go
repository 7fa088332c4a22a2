package client

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/model"
)

// handler runs the user's code, on one message at a time.
type handler struct {
	pool   *Pool
	in     *instance
	index  uint32
	number int32 // within its instance, from 1
	idle   bool
	listed bool // in consumer.free

	run
	batch      deliveryList  // received and not yet begun
	receivedAt time.Duration // when its latest batch or deferred message came

	// On Service Bus.
	receiver   *receiver
	receive    waitingCall           // its latest
	done       deliveryList          // to be settled when a Functions batch ends
	settling   deliveryList          // whose settlements are on their way
	unanswered int                   // how many of those settlements have no answer yet
	toFetch    container.Ring[int64] // sequence numbers of deferred messages
}

// run is a handler's work on one delivery.
type run struct {
	current *delivery
	attempt uint32
	running bool
	working bool // the part of a run before its sends
	failure model.Cause
	outcome model.Outcome
	applied *handleCase // nil: no case applies
	sent    int         // how many of the case's sends are done

	startedAt, workEndsAt time.Duration
	resumed               time.Duration // work that a checkpoint had saved
	renewing              *delivery     // whose lock a processor renews
	renewAt               time.Duration // when it next does; Never: none is planned
	renewUntil            time.Duration
	renewal, checkpoint   engine.Timer
	update                *call // a Storage Update that is on its way, with the next pop receipt
	dependencyUse
}

// next sets a free handler to its next task.
func (h *handler) next() {
	if h.batch.empty() {
		h.in.driver.next(h)
	} else {
		h.take(h.batch.pop())
	}
}

func (h *handler) sleep(d time.Duration) { h.pool.Clock.After(d, h.in.event(handlerWakes, h.index)) }

func (h *handler) take(d *delivery) {
	h.current = d
	h.in.driver.accept(h)
}

// takeBatch takes the first of some deliveries, and keeps the rest for afterwards.
func (h *handler) takeBatch(got *deliveryList) {
	h.receivedAt = h.pool.now()
	first := got.pop()
	for !got.empty() {
		h.batch.buffer(got.pop())
	}
	h.take(first)
}

// dropCurrent is done with the current delivery, and goes on.
func (h *handler) dropCurrent() {
	h.current.drop(model.None)
	h.current = nil
	h.next()
}

// reset follows a crash.
func (h *handler) reset() {
	h.cutRun()
	if h.current != nil {
		h.current.drop(model.Crashed)
	}
	h.batch.dropAll(model.Crashed)
	h.done.dropAll(model.Crashed)
	h.settling.dropAll(model.Crashed)
	h.toFetch.Clear()
	h.run, h.idle, h.unanswered = run{}, false, 0
}

// timerInRun starts a timer, unless the run is sure to be over by then.
func (h *handler) timerInRun(at time.Duration, kind eventKind) engine.Timer {
	if at >= h.workEndsAt && (h.applied == nil || len(h.applied.sends) == 0) {
		return engine.Timer{}
	}
	return h.pool.Clock.StartTimer(at, h.in.event(kind, h.index))
}

func (h *handler) stopTimers() {
	h.pool.Clock.Cancel(h.renewal)
	h.pool.Clock.Cancel(h.checkpoint)
	h.renewal, h.checkpoint = engine.Timer{}, engine.Timer{}
}

// planCheckpoint has the run's progress saved later, without holding the run up.
func (h *handler) planCheckpoint() {
	every := h.in.consumer.CheckpointEvery
	if at := engine.Add(h.pool.now(), every); every > 0 && at < h.workEndsAt {
		h.checkpoint = h.timerInRun(at, checkpointDue)
	}
}

func (c *call) recordRenewFail(d *delivery) {
	r := d.record(model.EventRenewFail)
	r.Operation, r.Cause = c.op, c.status
}
