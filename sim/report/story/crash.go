package story

import (
	"fmt"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/model"
)

// workerCrashes tells a crash once, whichever of its events comes first.
func (d *delivery) workerCrashes(e *model.Event) {
	if d.crashed {
		return
	}
	d.crashed, d.crash, d.stop = true, d.run.State(d.worker).Crash, d.run.State(d.worker).Stop
	if e.Kind == model.EventCrash {
		d.crash = *e
	}
	who, hasGoneDown := d.workerName, " has crashed"
	if d.crash.Cause == model.SilentCrash {
		hasGoneDown = " has hung"
	} else if topology.IsShutdown(&d.crash) {
		who, hasGoneDown = "The host of "+who, " has shut down"
	}
	sentence := who + " " + topology.CrashVerb(&d.crash)
	switch {
	case d.running && d.waitsForTurn:
		sentence += " while the handler waits for its turn"
	case d.running:
		sentence += fmt.Sprintf(", %s into %s of work", topology.Span(e.At-d.startedAt), topology.Span(d.work))
	case d.buffered && !d.started:
		sentence += ", and loses all that it had fetched ahead"
	case !d.started && !d.external:
		sentence = who + hasGoneDown + ", so it never reaches a handler"
	case d.stale():
		return
	case d.external:
		sentence += " before it has " + d.copy.on("settled", "deleted") + " it"
	default:
		sentence += " after the work, before it has settled the message"
	}
	d.running = false
	l := d.copy.add(&model.Event{At: e.At, Kind: model.EventCrash}, "%s", sentence)
	if topology.IsShutdown(&d.crash) && !d.renewalShutHostDown() {
		l.note = "It does so because its " + d.run.whyShutDown(&d.crash)
	}
}

// renewalShutHostDown reports whether this delivery's own renewal is what shut its host down.
func (d *delivery) renewalShutHostDown() bool {
	return d.renewalFailed && d.crash.Operation == model.OpUpdateMessage && !d.crash.Cause.Unauthorized()
}

// whyShutDown says which call shut a host down, and why it failed.
func (r *runStats) whyShutDown(crash *model.Event) string {
	op := crash.Operation
	if !crash.Cause.Unauthorized() {
		return op.String() + " has failed: " + r.whyCallFailed(crash.Cause)
	}
	entity := r.EntityOf(crash)
	if op == model.OpPutMessage {
		entity = r.Entity(model.PoisonQueueOf(entity.Name))
	}
	return op.String() + " was rejected: " + r.whyDenied(crash.Consumer, r.Consumer(crash.Consumer).Access, entity, op, crash.At)
}

// hiddenAfterCrash is the remark on a Storage message whose worker went down.
func (d *delivery) hiddenAfterCrash() remark {
	const untilTimeout = "Its worker crashed before deleting it. Such a message stays hidden until its visibility timeout expires"
	staysHidden := "a message stays hidden for up to " + functionsVisibility + ", whatever visibilityTimeout says."
	kind := noProblem
	switch {
	case d.external:
		return remarkOf(getPage, untilTimeout+".")
	case d.crash.Cause == model.GraceEnded:
		return d.killedRemark(getPage, "The message stayed hidden until its visibility timeout expired.")
	case !d.onFunctions():
		return remarkOf(getPage, untilTimeout+" (visibilityTimeout is "+topology.Span(d.consumer.VisibilityTimeout)+").")
	case !topology.IsShutdown(&d.crash):
		return remarkOf(queueTriggerPage, "After a crash of the Functions host "+staysHidden)
	case d.crash.Cause.Unauthorized():
		kind = receiverDenied
	case d.renewalShutHostDown():
		kind = renewalFailed
	}
	return remarkOf(queueTriggerPage, "The Functions host shuts down if Storage rejects one of its calls, "+ // FN-Q-15
		"or if a renewal or a Delete still fails after its retries. Then "+staysHidden, d.problem(kind))
}
