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

// copyLog tells what the broker does with one copy in one entity.
type copyLog struct {
	timeline
	run  *runStats
	msg  *messageLog
	next []*copyLog // the copies that were made from this one

	entity           *topology.Entity
	number           uint32 // among the message's copies in the entity
	rule             string
	byDefaultRule    bool // $Default selected it, and the subscription's other rules did not
	session          string
	enqueuedAt       time.Duration
	firstDeliveredAt time.Duration
	dueAt            time.Duration // if it is scheduled
	state            model.State
	wait             *wait // while it is available
	longWait         longWait
	holder           *delivery // the latest
	redelivery       remark    // why it last had to be delivered again
	secondCopy       remark    // why it is there, if its send had stored a copy already
	firstSuccess     *delivery
	real             realUse
	backOffState

	// The broker may expire or dead-letter a copy in the moment of its release. That line must then not call it available.
	releaseLine  *line
	shortRelease string
}

func (c *copyLog) onStorage() bool { return c.entity.Service == model.Storage }

// on picks the words of the copy's service.
func (c *copyLog) on(serviceBus, storage string) string {
	if c.onStorage() {
		return storage
	}
	return serviceBus
}

func (c *copyLog) enqueue(from *copyLog, e *model.Event) {
	send := c.msg.send
	c.setState(e)
	c.byDefaultRule = len(c.entity.Rules) > 1 && slices.Equal(send.matches[c.entity], []string{model.DefaultRuleName})
	switch {
	case e.Cause == model.FailedOver:
		setting := c.on("geo.mode", "redundancy")
		c.redelivery = remarkOf(geoPage(c.entity),
			"The second region is updated asynchronously, so a failover can bring back what was done ("+setting+").")
		c.secondCopy = c.redelivery
		c.add(e, "After a failover it is back in %s: its removal had not been copied to the second region", e.Entity)
	case c.entity.Kind == model.PoisonEntity && from.holder != nil:
		from.holder.poison(e)
	default:
		send.store(c, from == send.root && c.entity.Name == send.to.Name, e)
	}
	if e.To != model.Scheduled {
		return
	}
	c.msg.delayed, c.dueAt = true, e.Until
	if due := units.FormatMoment(e.Until); c.onStorage() {
		c.msg.addPage(putPage)
		c.add(e, "It is stored, but invisible until %s%s", due, settingNote(send.external, "delay"))
	} else {
		c.msg.addPage(sequencingPage)
		c.add(e, "It is scheduled: nobody can receive it before %s%s", due, settingNote(send.external, "delay, scheduledAt"))
	}
}

func (c *copyLog) setState(e *model.Event) {
	c.state = e.To
	if e.To == model.Available {
		c.wait = &wait{copy: c, since: e.At, start: c.run.activity(c.entity, e.At).activityTotals}
	}
}

// observe takes an event in which the stored copy changes state.
func (c *copyLog) observe(e *model.Event) {
	if e.Kind == model.EventDeliver {
		c.beginDelivery()
	}
	if c.wait != nil && e.Kind != model.EventComplete { // After a late Delete, nothing was waiting to be done.
		c.wait.end(e.At)
	}
	c.wait = nil
	if c.holder != nil && isSettlement(e) {
		c.holder.settled = true
	}
	if e.Kind == model.EventRenew || e.Cause == model.Updated {
		c.countUpdate()
	}
	switch e.Kind {
	case model.EventActivate:
		if c.onStorage() {
			c.add(e, "Its delay is over, and it becomes visible")
		} else {
			c.enqueuedAt = e.At                                    // SB-TTL-6
			c.add(e, "It is due, and joins the back of the queue") // SB-SCH-3
		}
	case model.EventDeliver:
		c.deliver(e)
	case model.EventRenew:
		c.renew(e)
	case model.EventRelease:
		c.release(e)
	case model.EventDefer:
		c.msg.delayed = true
		c.msg.addPage(deferralPage)
		c.redelivery = remarkOf(deferralPage, "The handler deferred it, and fetched it again by its sequence number.")
		if c.byExternal(e) {
			c.redelivery.text = "It was deferred, and fetched again by its sequence number."
		}
		l := c.add(e, "%s defers it", c.actorName(e))
		l.note = "It stays in " + c.entity.Name + ", where only its sequence number can fetch it"
	case model.EventComplete:
		c.complete(e)
	case model.EventDeadLetter:
		c.deadLetter(e)
	case model.EventExpire:
		c.expire(e, "It is dropped")
	case model.EventLose:
		c.lose(e)
	case model.EventCancel:
		c.cancel(e)
	case model.EventForward:
		c.msg.addPage(forwardingPage)
		c.msg.transfers[e.Target] = transfer{from: c, at: e.At}
		setting := "forwardTo"
		if c.entity.IsSideQueue() {
			setting = "forwardDeadLetteredMessagesTo"
		}
		c.add(e, "%s forwards it to %s (%s)", e.Entity, e.Target, setting)
	}
	c.setState(e)
}

// observeSession takes an event of the copy's session that does not name the copy.
func (c *copyLog) observeSession(e *model.Event) {
	switch {
	case c.wait != nil && e.Kind == model.EventDeliver:
		c.wait.ownSession++
	case c.wait != nil && e.Kind == model.EventSessionRelease:
		c.wait.countSessionLock(e.At)
	case c.state == model.Locked && e.Kind == model.EventSessionRenew:
		c.renew(e)
	}
}

// isSettlement reports whether the copy's holder has caused an event.
func isSettlement(e *model.Event) bool {
	return e.Kind == model.EventComplete || e.Kind == model.EventDefer ||
		e.Cause == model.Abandoned || e.Cause == model.Updated || e.Cause == model.DeadLetteredByHandler || e.Cause == model.Poisoned
}

// actor is the client that an event names, or else the copy's holder.
func (c *copyLog) actor(e *model.Event) topology.Worker {
	if e.Consumer == "" && c.holder != nil {
		return c.holder.worker
	}
	return topology.WorkerOf(e)
}

func (c *copyLog) actorName(e *model.Event) string {
	return cmp.Or(c.run.WorkerName(c.actor(e)), e.Producer)
}

func (c *copyLog) byExternal(e *model.Event) bool {
	return c.run.IsExternal(cmp.Or(c.actor(e).Consumer, e.Producer))
}

func (c *copyLog) addDelivery(e *model.Event) *delivery {
	worker := topology.WorkerOf(e)
	d := &delivery{
		run: c.run, msg: c.msg, copy: c, worker: worker, workerName: c.run.WorkerName(worker), consumer: c.run.Consumer(e.Consumer),
		external: c.run.IsExternal(e.Consumer), real: c.run.IsReal(e.Consumer), count: e.Delivery, at: e.At,
		lockDuration: c.entity.LockDuration,
	}
	c.msg.held = append(c.msg.held, d)
	return d
}

func (c *copyLog) deliver(e *model.Event) {
	if c.deliveries == 1 {
		c.firstDeliveredAt = e.At
	} else if e.From == model.Available { // The delivery count alone misses a session that was freed.
		c.msg.addFate(outcome{fate: Redelivered}, e)
	}
	if c.holder != nil {
		c.holder.cameBack = c.redelivery
	}
	d := c.addDelivery(e)
	l := c.add(e, "%s receives it", d.workerName)
	c.holder, d.line = d, l
	if d.real {
		c.addReal(d)
	}
	switch {
	case c.entity.Kind == model.DirectEntity:
		l.text = d.workerName + " takes the call"
		return
	case e.From == model.Deferred:
		l.text = d.workerName + " fetches it by its sequence number"
	case e.Delivery == 1 && c.isRetry:
		l.text = d.workerName + " receives the copy"
	case e.Delivery > 1 && c.onStorage():
		l.text += fmt.Sprintf(" again (dequeue count %s)", text.Count(e.Delivery))
	case c.entity.IsSideQueue():
		l.text += " from " + c.entity.Name
	case e.Delivery > 1 || c.deliveries > 1:
		l.text += fmt.Sprintf(" again (delivery %s of %s)", text.Count(e.Delivery), text.Count(c.entity.MaxDeliveryCount))
	}
	l.note = fmt.Sprintf("It is %s until %s", e.To, units.FormatMoment(e.Until))
	switch {
	case e.To == model.Taken:
		l.note = "In receive-and-delete the broker removes it now" + settingNote(d.external, "mode")
	case c.deliveries > 1:
	case e.To == model.Hidden && d.external:
		l.note += " (the Get asked for a visibility timeout of " + topology.Span(e.Until-e.At) + ")"
	case e.To == model.Hidden && d.onFunctions():
		l.note += ": the Functions host always asks for " + functionsVisibility // FN-Q-1
	case e.To == model.Hidden:
		l.note += " (visibilityTimeout is " + topology.Span(d.consumer.VisibilityTimeout) + ")"
	case c.entity.RequiresSession:
		c.msg.addPage(sessionsPage)
		l.note = fmt.Sprintf("All of session %s is locked to %s until %s (requiresSession)",
			c.session, d.workerName, units.FormatMoment(e.Until))
	default:
		l.note += " (lockDuration is " + topology.Span(c.entity.LockDuration) + ")"
	}
}

var functionsVisibility = text.Plural(int(model.FunctionsVisibilityTimeout/time.Minute), "minute")

func (c *copyLog) renew(e *model.Event) {
	if c.holder != nil {
		c.holder.renew(e)
	} else if c.onStorage() { // SQ-POP-6
		c.add(e, "%s hides it until %s, with the pop receipt from its Put", c.actorName(e), units.FormatMoment(e.Until))
	}
}

func (c *copyLog) complete(e *model.Event) {
	who, l := c.actorName(e), new(line)
	switch {
	case e.From == model.Taken: // The broker forgot it at its delivery.
	case c.onStorage():
		l = c.add(e, "%s deletes it", who)
	case c.holder != nil && c.holder.handleCase != nil && c.holder.handleCase.Transaction:
		c.msg.addPage(transactionsPage)
		c.add(e, "%s commits: it is completed, and what the handler sent appears, as one (transaction)", who)
	default:
		l = c.add(e, "%s completes it, and the broker removes it", who)
	}
	if c.run.IsReal(c.actor(e).Consumer) {
		c.removeByReal(e, l)
	} else if c.byExternal(e) {
		l.note = c.msg.addSuccess(c, c.holder, e)
	}
	if c.onStorage() && e.From == model.Available && c.holder != nil {
		l.note = "That is late, but a pop receipt stays good until the next Get" // SQ-POP-3
	}
}

func (c *copyLog) cancel(e *model.Event) {
	switch external := c.msg.send.external; { // Any client that has the number or the receipt can cancel; the event names none.
	case external && c.onStorage():
		c.add(e, "It is deleted, with the pop receipt from its Put")
	case external:
		c.add(e, "It is cancelled by its sequence number")
	case c.onStorage():
		c.add(e, "%s deletes it, with the pop receipt from its Put (cancel)", c.msg.send.name)
	default:
		c.add(e, "%s cancels it by its sequence number (cancel)", c.msg.send.name)
	}
}

func (c *copyLog) lose(e *model.Event) {
	switch e.Cause {
	case model.Crashed:
		if c.holder != nil {
			c.holder.workerCrashes(e)
		}
	case model.Stopped:
		c.add(e, "%s is told to stop, and drops its prefetch buffer", c.actorName(e))
	case model.ReplyLost:
		c.add(e, "The broker's answer, with the message in it, never reaches %s", c.actorName(e))
	case model.ConnectionLost:
		c.loseWithConnection(e)
	case model.FailedOver:
		c.add(e, "A failover moves the service to its second region, which does not have it")
	case model.MessagingEntityNotFound, model.AutoDeletedOnIdle:
		c.add(e, "%s, with every message in it", topology.LossReason(e))
	}
}

// end tells where the run's end leaves the copy.
func (c *copyLog) end(at time.Duration) {
	if c.real.removal != nil {
		c.judgeRemoval(at)
	}
	if c.state == model.Gone || c.isUnread() && c.entity.IsSideQueue() {
		return
	}
	fate, d := Waiting, c.holder
	if c.state == model.Deferred || c.deliveries > 1 || d != nil && (c.state == model.Available || d.crashed || d.exited) {
		fate = Stuck
	}
	if c.state == model.Hidden && d != nil && d.crashed {
		c.redelivery = d.hiddenAfterCrash()
	}
	c.msg.addFate(outcome{fate: fate},
		&model.Event{At: at, Entity: c.entity.Name, EntityID: c.entity.ID, Copy: c.number, To: c.state, Delivery: c.deliveries})
	if c.isUnread() {
		return
	}
	if c.wait != nil {
		c.wait.end(at)
	}
	if c.state == model.Available && c.msg.denied.text == "" {
		c.msg.denied = c.run.whyNobodyReceives(c.entity, at)
	}
	state := c.state.String()
	switch {
	case d != nil && d.running:
		state = "being handled"
	case c.state == model.Scheduled:
		state += " for " + units.FormatMoment(c.dueAt)
	case c.state == model.Available:
		state = "waiting"
	case c.state == model.Taken:
		state = "with its consumer"
	}
	c.addPlain(at, "The run ends, and it is still "+state)
}

// isUnread reports whether the copy waits where nobody reads.
func (c *copyLog) isUnread() bool { return c.state == model.Available && !c.entity.HasReader() }
