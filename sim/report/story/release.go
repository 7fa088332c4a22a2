package story

import (
	"strings"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/model"
)

// How a copy comes back from a worker, and what the ending says of that.

const countStays = "Its delivery count does not rise"

func (c *copyLog) release(e *model.Event) {
	who, d := c.actorName(e), c.holder
	switch e.Cause {
	case model.Abandoned:
		l := c.add(e, "%s abandons it", who)
		if d != nil {
			l.text += d.abandoned()
		}
		c.releaseLine, c.shortRelease = l, l.text
		l.note = "There is no back-off: it is available again at once" // SB-LOCK-4
		if e.To == model.Deferred {
			l.note = "It is deferred again" // SB-DEF-3
		}
	case model.LockExpired:
		c.lockExpires(e)
	case model.VisibilityEnded:
		l := c.add(e, "Its visibility timeout expires, and it is visible again")
		if d != nil {
			l.note = d.visibilityEnds()
		}
	case model.Updated:
		if d == nil || d.external { // SQ-VIS-3
			c.add(e, "%s makes it visible at once, with an Update of 0s", who)
			c.redelivery = remarkOf(updatePage, "Storage has no abandon: an Update with a visibility timeout of 0s does that job.")
		} else if !d.started && d.isStopping() {
			c.add(e, "%s is stopping, and makes it visible again with an Update of 0s", who).note = "Its dequeue count stays raised"
			c.redelivery = remarkOf(updatePage, "A worker that was stopping gave it back unused. Storage counts that dequeue all the same.")
		} else {
			c.add(e, "%s makes it visible again at once (visibilityTimeout is 0s)", who)
			c.redelivery = d.retriedByHost()
		}
	case model.SessionClosed:
		c.add(e, "%s closes the session, so it is available again", who).note = countStays // SB-SESS-7
		c.redelivery = remarkOf(sessionsPage, "Closing a session releases every message that was not settled.")
		if d != nil && d.ignored {
			c.redelivery.problems = []problem{d.problem(neverSettled)}
		}
	case model.Released: // SB-DC-9
		if d.isStopping() {
			who += " is stopping, and"
		}
		c.add(e, "%s gives it back unused, so it is available again", who).note = countStays
		c.redelivery = remarkOf(locksPage, "An SDK releases a message that it received but gave to no handler.")
	case model.ConnectionLost:
		c.loseConnection(e)
	case model.LocksDropped: // SB-LOCK-12
		c.add(e, "The service drops its locks, as it may in an update, and it is available again").note = countStays
		c.redelivery = remarkOf(locksPage, "Locks are volatile: an update of the service can drop them early.")
	default:
		c.add(e, "We assume that no hold on a message survives a failover, so it is available again")
		c.redelivery = remarkOf(geoPage(c.entity), "The failover came while a worker held it.")
	}
}

func (c *copyLog) lockExpires(e *model.Event) {
	c.shortRelease = "The lock "
	if c.entity.RequiresSession {
		c.shortRelease = "The session's lock "
	}
	if d := c.holder; d == nil {
		c.shortRelease += "expires"
	} else {
		d.lockExpired = true
		how := d.whyLockExpired()
		c.shortRelease += how + " (lockDuration is " + topology.Span(d.lockDuration) + ")"
	}
	c.releaseLine = c.add(e, "%s, and it is available again", c.shortRelease)
	if e.To == model.Deferred {
		c.releaseLine.text = c.shortRelease + ", and we assume that it is deferred again" // SB-DEF-3
	}
	if c.holder != nil && c.holder.running {
		c.releaseLine.note = "Nothing stops the handler" // SB-LOCK-7
	}
}

// loseConnection tells that a session is freed because its holder's connection has closed (SB-SESS-9).
func (c *copyLog) loseConnection(e *model.Event) {
	d := c.holder
	l := c.add(e, "%s's connection closes, which frees the session, so it is available again", c.actorName(e))
	l.note = countStays
	why := remarkOf(sessionsPage, "A session's lock ends with its connection, which releases every message that was not settled.")
	switch breaker := c.breaker(e); {
	case d != nil && d.crash.Cause == model.GraceEnded:
		why = d.killedRemark(sessionsPage, "That closed its connection, which freed the session at once.")
	case d != nil && d.crashed:
		why.text = "A killed process closes its connection, which frees its sessions at once."
		if d.handleCase != nil && d.handleCase.Then == model.ThenCrash && c.deliveries > 1 {
			why.text += " That counts no delivery, so a message that kills its worker is never dead-lettered, " +
				"and it blocks its session."
			why.problems = []problem{d.problem(crashNotCounted)}
		}
	case breaker != "":
		l.text = breaker + " breaks " + c.actorName(e) + "'s connection, which frees the session, so it is available again"
		why.text = "A session's lock ends with its connection, so " + strings.ToLower(breaker) +
			" releases every message that was not settled."
		if d != nil && d.running {
			l.note += ", and nothing stops the handler"
		}
	}
	c.redelivery = why
}

// blame records why this delivery did not finish the message.
func (d *delivery) blame(kind problemKind, page Link, sentence string) {
	d.copy.redelivery = remarkOf(page, sentence, d.problem(kind))
}

// retrying is the remark on a failed run that will be tried again, unless the failure has its own.
func (d *delivery) retrying(page Link, sentence string) remark {
	if d.failure.text != "" {
		return d.failure
	}
	return remark{text: sentence, page: page, problems: d.failure.problems, retriesLeft: true}
}

func (d *delivery) retriedByHost() remark {
	return d.retrying(queueTriggerPage, "After a failure the Functions host tries again, up to maxDequeueCount times.")
}

// abandoned records why the delivery was abandoned, and returns any further clause for the step.
func (d *delivery) abandoned() string {
	switch {
	case d.external:
		d.copy.redelivery = d.retrying(locksPage, "An abandoned message is delivered again at once, up to maxDeliveryCount times.")
		if d.copy.entity.IsSideQueue() { // SB-DC-6
			d.copy.redelivery = remarkOf(deadLetterPage,
				"In a dead-letter queue, an abandoned message is delivered again without limit.")
		}
	case !d.failed && d.consumer.Batched: // FN-SB-10
		d.blame(batchFailedAsOne, locksPage,
			"When a batched function throws, the host abandons every message that the function has not settled itself.")
		return ", with the rest of a batch in which another message failed"
	case !d.failed && d.started: // SB-PROC-3
		d.copy.redelivery = remarkOf(locksPage, "When a settlement fails, the processor abandons the message.")
		return ", since it could not be settled"
	default:
		d.copy.redelivery = d.retrying(locksPage,
			"A handler that throws has its message abandoned, to be delivered again up to maxDeliveryCount times.")
	}
	return ""
}

// whyLockExpired records why the delivery's lock ran out, and returns the step's words after "The lock".
func (d *delivery) whyLockExpired() string {
	runs := d.run.runsOf(d.worker)
	switch {
	case d.crashed && d.crash.Cause == model.SilentCrash:
		d.blame(noProblem, locksPage,
			"The broker does not notice a worker that hangs, so the message stayed locked until the lock expired.")
		return "that the hung worker held expires"
	case d.crash.Cause == model.GraceEnded:
		d.copy.redelivery = d.killedRemark(locksPage, "The message stayed locked until the lock expired.")
		return "that the killed worker held expires"
	case d.dropped:
		d.blame(noProblem, prefetchPage,
			"A prefetch buffer is lost with its link, and its messages come back only when their locks expire.")
	case d.crashed:
		d.blame(noProblem, locksPage,
			"Its worker crashed before completing it. It stayed locked until the lock expired (lockDuration is "+
				topology.Span(d.lockDuration)+").")
		return "that the crashed worker held expires"
	case d.neverArrived:
		d.blame(noProblem, locksPage, "A delivery was lost on its way, and the message stayed locked until the lock expired.")
	case d.settlementCut: // SB-CONN-2
		d.blame(noProblem, locksPage, "A disconnect cut its settlement off, and the SDK does not repeat that.")
	case d.external:
		d.blame(noProblem, locksPage, "A message that is not settled comes back when its lock expires.")
		return "expires before " + d.workerName + " has settled it"
	case d.buffered && !d.started && !d.consumer.Batched:
		d.blame(expiredInPrefetch, prefetchPage, "A message in the prefetch buffer is already locked, and nothing renews that lock.")
		return "expires while it is still in the prefetch buffer"
	case d.buffered && !d.started:
		d.blame(expiredInBatch, locksPage, "All of a batch is locked at once, and nothing renews it.")
		return "expires while it waits its turn in the batch"
	case d.consumer.Batched && d.started && !d.ignored && (d.running || runs.begun > runs.ended): // FN-SB-10
		d.blame(expiredInBatch, locksPage, "The work took longer than the lock, and nothing renews a batch.")
		if d.onFunctions() {
			d.copy.redelivery.text = "The work took longer than the lock. A batch trigger renews no lock, even for a batch of one."
		}
	case d.running:
		d.workOutlastsLock()
	case d.ignored:
		d.blame(neverSettled, locksPage, "The handler returned without settling it, and autoCompleteMessages is off.")
		return "expires, as nobody settled it"
	case d.failed && d.consumer.Language == model.Java && !d.consumer.AutoCompleteMessages && d.consumer.BackOff == nil: // SB-LANG-1
		d.blame(neverSettled, locksPage, "With auto-complete off, Java's processor does not abandon a message whose handler throws.")
		return "expires, as nobody settled it"
	case !d.started:
		d.blame(noProblem, locksPage, "It never reached the handler, and stayed locked until the lock expired.")
		return "expires; the delivery never reached a handler"
	default:
		d.blame(noProblem, locksPage, "Its settlement did not reach the broker before the lock expired.")
	}
	if d.running {
		return "expires while " + d.workerName + " is still working"
	}
	return "expires"
}

func (d *delivery) workOutlastsLock() {
	switch {
	case d.renewalFailed:
		d.blame(renewalFailed, locksPage, "A renewal failed, so the lock expired during the work.")
	case d.renewalOver && d.copy.entity.RequiresSession: // SB-PROC-10
		d.blame(renewalTooShort, sessionsPage, "A session's renewals are counted from accepting it, not from each message.")
	case d.renewalOver:
		d.blame(renewalTooShort, locksPage, "The work went on after the renewals had stopped.")
	case d.buffered && d.renewals == 0:
		d.blame(expiredInPrefetch, prefetchPage, "Part of its lock was spent in the prefetch buffer.")
	case d.consumer.MaxAutoLockRenewalDuration == 0 && d.consumer.Language.ReceiverDefaults().MaxAutoLockRenewalDuration == 0:
		d.blame(renewalTooShort, locksPage, "The work took longer than the lock. The "+d.consumer.Language.Title()+
			" library renews no lock unless your code asks for it (sdk).")
	case d.consumer.MaxAutoLockRenewalDuration == 0 && (d.waitsForTurn || d.waitedForTurn):
		d.blame(renewalTooShort, locksPage, "The lock ran on while the handler waited for a dependency, and renewal is off.")
	case d.consumer.MaxAutoLockRenewalDuration == 0:
		d.blame(renewalTooShort, locksPage, "The work took longer than the lock, and renewal is off.")
	default:
		d.blame(renewalFailed, locksPage, "The work took longer than the lock, which was not renewed in time (lockDuration).")
	}
}

// visibilityEnds records why the delivery's visibility timeout ended, and returns any note for the step.
func (d *delivery) visibilityEnds() (note string) {
	const wholeBatch = "The visibility timeout starts for the whole batch at once, also for messages that wait their turn." // SQ-VIS-5
	switch {
	case d.putBack:
		return ""
	case d.crashed:
		d.copy.redelivery = d.hiddenAfterCrash()
		return ""
	case d.external:
		d.copy.redelivery = remarkOf(getPage, "A Storage message that is not deleted reappears when its visibility timeout expires.")
		return d.workerName + " is not told" // SQ-VIS-6
	case d.buffered && !d.started:
		d.blame(expiredInBatch, getPage, wholeBatch)
		return "It is still waiting its turn in " + d.workerName + "'s batch"
	case !d.running:
		if !d.onFunctions() {
			d.copy.redelivery = remarkOf(getPage, "A Storage message that is not deleted reappears after its visibilityTimeout.",
				d.failure.problems...)
		}
		return ""
	case d.onFunctions(): // FN-Q-6
		d.blame(renewalFailed, queueTriggerPage,
			"The host's renewal did not succeed, so its "+functionsVisibility+" ended during the work.")
	case d.consumer.RenewEvery >= d.consumer.VisibilityTimeout && d.work > d.consumer.VisibilityTimeout:
		d.blame(visibilityTooShort, updatePage, "The visibility timeout expires before each Update is due (renewEvery is "+
			topology.Span(d.consumer.RenewEvery)+", visibilityTimeout is "+topology.Span(d.consumer.VisibilityTimeout)+").")
	case d.renewalFailed || d.renewals > 0:
		d.blame(renewalFailed, updatePage, "A renewal did not succeed in time, so the visibility timeout expired during the work.")
	case d.buffered && (d.work <= d.consumer.VisibilityTimeout || d.consumer.RenewEvery > 0):
		d.blame(expiredInBatch, getPage, wholeBatch)
	default:
		d.blame(visibilityTooShort, getPage, "The work took longer than the visibility timeout.")
	}
	return d.workerName + " is still working, and is not told" // SQ-VIS-6
}
