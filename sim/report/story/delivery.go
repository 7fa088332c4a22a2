package story

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
)

// delivery tells what a client does with one delivery of a copy. After its lock is lost, it lives on beside the next.
type delivery struct {
	run  *runStats
	msg  *messageLog
	copy *copyLog

	worker       topology.Worker
	workerName   string
	consumer     *model.Consumer // only a name, if it is external
	external     bool
	real         bool // it is external, and a program
	count        int
	at           time.Duration
	lockDuration time.Duration // the entity's, at the time
	line         *line

	buffered   bool
	bufferLine *line
	runsBefore int64 // the worker's, that had ended when it was buffered
	dropped    bool  // from its buffer, with the worker still up

	started, running            bool
	startedAt, work             time.Duration
	workLine                    *line
	workPhrase                  string // the part of workLine that gives the work
	waitsForTurn, waitedForTurn bool   // at a dependency
	handler                     int
	handleCase                  *model.Case
	failed                      bool
	failure                     remark // with no text if it is a failure like any other
	ignored                     bool   // the handler succeeded, and settled nothing
	putBack                     bool   // hidden for another attempt after a failure
	putBackLine                 *line
	settled                     bool
	lockExpired                 bool
	cameBack                    remark // why there was a next delivery

	renewalLine, checkpointLine *line
	renewals                    int
	renewalOver, renewalFailed  bool

	crashed     bool
	crash, stop model.Event

	disconnectLine *line
	neverArrived   bool // it was lost on its way to the client
	settlementCut  bool // by a disconnect, before it reached the broker
	disturbed      bool // by a fault or a skip, so the time that it was held says nothing of its work

	exited                    bool // the real program ended by itself while it held the copy
	firstReceipt, lastReceipt int

	retryLine  *line // the latest
	retries    int
	retriedOp  model.Operation
	unanswered bool // the answer to one of its calls was lost
}

func (d *delivery) onFunctions() bool { return d.consumer.Host == model.Functions }

// expects reports whether the delivery is in a state in which the event can happen.
func (d *delivery) expects(e *model.Event) bool {
	switch e.Kind {
	case model.EventBuffer, model.EventRun:
		return !d.started
	case model.EventBackOff:
		return d.failed
	case model.EventRunEnd, model.EventRunCut, model.EventRunWait, model.EventRunResume:
		return d.running && d.handler == e.Handler
	}
	return true
}

// stale reports whether the delivery has lost its hold on the copy.
func (d *delivery) stale() bool {
	c := d.copy
	return c.holder != d || c.state != model.Locked && c.state != model.Hidden && c.state != model.Taken
}

// name is "it", unless the copy has been delivered again since.
func (d *delivery) name() string {
	if d.copy.holder == d || d.copy.holder == nil {
		return "it"
	}
	return d.label()
}

func (d *delivery) label() string {
	if latest := d.copy.holder; latest != d && latest != nil && latest.count == d.count { // Dropped locks raise no count.
		return "the earlier delivery"
	}
	return "delivery " + text.Count(d.count)
}

func (d *delivery) problem(kind problemKind) problem {
	p := problem{kind: kind, entity: d.copy.entity}
	if !d.external {
		p.consumer = d.consumer
	}
	return p
}

func (d *delivery) observe(e *model.Event) {
	c, consumer := d.copy, d.consumer
	switch e.Kind {
	case model.EventBuffer:
		d.buffered, d.runsBefore = true, d.run.runsOf(d.worker).ended
		if consumer.PrefetchCount > 0 {
			d.bufferLine = c.add(e, "It waits in %s's prefetch buffer (prefetchCount is %d)", d.workerName, consumer.PrefetchCount)
		} else {
			d.bufferLine = c.add(e, "It waits its turn in %s's batch (%s is %d)",
				d.workerName, batchSizeKey(consumer), consumer.BatchSize)
		}
	case model.EventRun:
		d.startRun(e)
	case model.EventRunEnd:
		d.endRun(e)
	case model.EventRunWait:
		d.waitForDependency(e)
	case model.EventRunResume:
		d.resumeRun(e)
	case model.EventBackOff:
		d.backOff(e)
	case model.EventCheckpoint:
		d.checkpoint(e)
	case model.EventRenewalOver:
		if limit := consumer.MaxAutoLockRenewalDuration; limit > 0 && !d.renewalOver {
			d.renewalOver = true
			c.add(e, "%s stops renewing (maxAutoLockRenewalDuration is %s)", d.workerName, topology.Span(limit))
		}
	case model.EventRenewFail:
		d.renewalFails(e)
	case model.EventLockLost:
		d.lockLost(e)
	case model.EventLetGo:
		d.letGo(e)
	}
}

func (d *delivery) letGo(e *model.Event) {
	c, worker := d.copy, d.run.State(d.worker)
	holds := c.holder == d && c.state != model.Gone && c.state != model.Available
	switch {
	case !worker.Up && worker.Crash.At >= d.at && (!d.started || holds):
		d.workerCrashes(e)
	case d.disconnectLine != nil && d.wasJustDisconnected(e) && !d.started && !d.external:
		d.dropped, d.neverArrived = d.buffered, !d.buffered
		d.disconnectLine.note = "The message is lost on its way, and we assume that the lock stays"
		if d.buffered {
			d.disconnectLine.note = "Its prefetch buffer is lost, and we assume that the lock stays" // SB-PRE-12
		}
	case d.isStopping() && !d.started && c.entity.RequiresSession: // Closing the session frees it.
	case d.buffered && !d.started && d.consumer.PrefetchCount > 0 && holds && c.state == model.Locked: // SB-PRE-12, SB-PROC-13
		d.dropped = true
		c.add(e, "%s drops its prefetch buffer, because its link to the broker has broken or closed", d.workerName)
	}
	d.msg.held = slices.DeleteFunc(d.msg.held, func(other *delivery) bool { return other == d })
}

// renew keeps one line for all the renewals of a delivery.
func (d *delivery) renew(e *model.Event) {
	c, until := d.copy, units.FormatMoment(e.Until)
	if d.failed && c.onStorage() { // FN-Q-8
		d.putBack = true
		d.copy.redelivery = d.retriedByHost()
		d.putBackLine = c.add(e, "%s hides it until %s, for another attempt (visibilityTimeout)", d.workerName, until)
		return
	}
	if d.renewalLine == nil || d.external && e.From == model.Available { // a late Update (SQ-POP-3)
		d.renewalLine, d.renewals = c.add(e, ""), 0
	}
	d.renewals++
	d.lockDuration = c.entity.LockDuration
	what, setting := "keeps it hidden with an Update", ""
	switch {
	case c.entity.RequiresSession:
		what, setting = "renews the session's lock", settingNote(d.external, "maxAutoLockRenewalDuration")
	case !c.onStorage():
		what, setting = "renews the lock", settingNote(d.external, "maxAutoLockRenewalDuration")
	case d.onFunctions() || d.external:
	case d.consumer.RenewEvery > 0:
		setting = " (renewEvery)"
	default:
		setting = " (checkpointEvery)"
	}
	if d.renewals > 1 {
		what += ", " + text.Times(d.renewals) + " in all"
	}
	d.renewalLine.text = fmt.Sprintf("%s %s, until %s%s", d.workerName, what, until, setting)
}

// renewalFails tells only the first failure of a delivery, since a client may go on trying.
func (d *delivery) renewalFails(e *model.Event) {
	if d.renewalFailed {
		return
	}
	what := "renew the lock"
	switch e.Operation {
	case model.OpUpdateMessage:
		what = "keep it hidden with an Update"
	case model.OpRenewSessionLock:
		what = "renew the session's lock"
	case model.OpSetSessionState:
		what = "save its progress"
	}
	d.renewalFailed = e.Operation != model.OpSetSessionState
	d.copy.add(e, "%s fails to %s: %s", d.workerName, what, d.run.whyCallFailed(e.Cause))
}

var operationVerbs = map[model.Operation]string{
	model.OpAbandon: "abandon", model.OpDeadLetter: "dead-letter", model.OpDefer: "defer", model.OpRenewLock: "renew",
	model.OpDeleteMessage: "delete", model.OpUpdateMessage: "update",
}

func (d *delivery) lockLost(e *model.Event) {
	c, verb := d.copy, cmp.Or(operationVerbs[e.Operation], "complete")
	why, late := "the lock is no longer its own (MessageLockLost)", d.lockExpired
	switch {
	case c.entity.Deleted:
		why, late = c.entity.Name+" is deleted", false
	case d.unanswered && d.settled:
		why = "the call whose answer was lost had already gone through" // SB-LOCK-8
	case !d.external && d.settled && d.wasJustDisconnected(e): // SB-CONN-2
		c.add(e, "A disconnect breaks %s's connection before the answer comes, so the SDK reports a lost lock", d.workerName)
		return
	case c.onStorage() && c.holder != d:
		why, late = "a later Get has replaced its pop receipt", true // SQ-POP-2
	case c.onStorage() && d.external && c.state != model.Gone:
		why = "an Update has replaced that pop receipt" // SQ-POP-2
	case c.onStorage():
		why = "the message is gone"
	case d.external && d.settled:
		why = "that delivery is settled already" // SB-LOCK-8
	case c.entity.RequiresSession:
		why = "the session's lock is no longer its own (SessionLockLost)"
	case c.entity.Service == model.ServiceBus && !d.stale() && !d.external: // SB-LOCK-14
		why = "the connection broke while the call was on its way (MessageLockLost)"
		d.settlementCut = d.wasJustDisconnected(e)
	}
	c.add(e, "%s cannot %s %s: %s", d.run.ClientName(e), verb, d.name(), why)
	if d.external && late && !d.settled && !d.disturbed && d.worker == topology.WorkerOf(e) && e.At > d.at {
		d.noteLateCall(verb, e.At-d.at)
	}
}

// noteLateCall uses the time for which an external client held the message, as the only sign of how long its work takes.
func (d *delivery) noteLateCall(verb string, held time.Duration) {
	head := fmt.Sprintf("%s tried to %s it %s after receiving it, which was too late", d.workerName, verb, topology.Span(held))
	if d.copy.onStorage() {
		d.msg.lateCall = remarkOf(updatePage, head+": only an Update keeps a message hidden past its visibility timeout.")
		return
	}
	p := d.problem(settledLate)
	p.limit = held
	d.msg.lateCall = remarkOf(locksPage, head+": a lock must be renewed before it expires.", p)
}

// call tells a call that is refused, or will be tried again. The retries of one call take two lines at most.
func (d *delivery) call(e *model.Event) {
	c, again := d.copy, units.FormatMoment(e.Until)
	switch {
	case e.Kind == model.EventCall && d.external && e.Operation == model.OpRenewLock && e.Cause.LockLost():
		d.lockLost(e) // Only a settlement has an event of its own for this.
	case e.Kind == model.EventCall:
		// An external client has no retry events, so each of its refused calls is told.
		if e.Cause.Unauthorized() || d.external && e.Cause != model.None && !e.Cause.LockLost() {
			why := d.run.whyCallFailed(e.Cause) + settingNote(d.external, "access")
			c.add(e, "%s's %s is rejected: %s", d.workerName, e.Operation, why)
		}
	case e.Cause == model.ConnectionLost: // SB-CONN-1
		d.unanswered = true
		c.add(e, "The connection breaks during its %s, so %s will repeat it at %s", e.Operation, d.workerName, again)
	case e.Cause == model.ReplyLost:
		d.unanswered = true
		c.add(e, "No answer to its %s has come (tryTimeout), so %s will repeat it at %s", e.Operation, d.workerName, again)
	default:
		if d.retriedOp != e.Operation || !c.repeats(d.retryLine, e) {
			d.retriedOp, d.retries = e.Operation, 0
		}
		d.retries++
		if d.retries > 2 {
			d.retryLine.text = fmt.Sprintf(laterRetries, d.retries+1, again)
			return
		}
		why := d.run.whyCallFailed(e.Cause)
		d.retryLine = c.add(e, "%s's %s fails, to be tried again at %s: %s", d.workerName, e.Operation, again, why)
	}
}
