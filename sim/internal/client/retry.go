package client

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// minPause keeps a client from repeating a failed call more than once a second. The real one would spin (SB-PROC-11).
const minPause = time.Second

func (c *call) retryOptions() *model.Retry { return c.by.options.RetryOn(c.to.Service) }

func (c *call) onServiceBus() bool { return c.to.Service == model.ServiceBus }

// onFailure retries a call, or ends it.
func (c *call) onFailure() {
	switch {
	case c.status == model.ServiceDown && c.onServiceBus():
		c.onLinkBroken()
	case c.status == model.ReplyLost && c.by.instance != nil:
		c.pool.loops.onFault(c.by.instance, "lost a reply")
	case c.status == model.ServiceBusy && c.by.options.Language == model.DotNet:
		c.markBusy()
	}
	if c.transient() && c.mayRetry() {
		c.retry()
	} else {
		c.end()
	}
}

// transient reports whether a client tries again after this error (SB-RETRY-4, SQ-RETRY-3).
func (c *call) transient() bool {
	switch c.status {
	case model.ServiceBusy, model.ServerBusy, model.ServiceDown, model.ConnectionLost:
		return true
	case model.ReplyLost: // Over AMQP, a receive that hears nothing is an empty one.
		return c.purpose != receiveMessages && c.purpose != prefetchCredit
	case model.ServiceTimeout: // No session was free (SB-PROC-14).
		return true
	}
	return c.status.Unauthorized() && c.onServiceBus()
}

func (c *call) mayRetry() bool {
	once := c.purpose == commitTransaction || c.purpose == closeSession || c.op == model.OpRelease || c.leavesNoLink() ||
		c.isCalledOff()
	return !once && int(c.retries) < maxRetries(c.retryOptions(), c.to.Service) && !c.outlivedRun()
}

func maxRetries(options *model.Retry, on model.Service) int {
	if on == model.ServiceBus && options.MaxDelay == 0 { // SB-RETRY-2
		return 0
	}
	return options.MaxRetries
}

func (c *call) retry() {
	p := c.pool
	c.retries++
	c.stage = unsent
	at := engine.Add(p.now(), c.by.options.RetryWait(c.to.Service, int(c.retries), c.by.random.Next()))
	if c.renewsTooLate(at) {
		c.giveUpRenewal()
		return
	}
	c.onDelayed()
	p.Clock.At(at, c.event(callStarts))
	if c.status == model.ServiceTimeout { // That is waiting for work, and no failure.
		return
	}
	if c.sent && at < c.busyMark() {
		at = engine.Add(at, model.BusySleep)
	}
	r := c.by.record(model.EventRetry, c.to, c.subject())
	r.Operation, r.Cause, r.Until = c.op, c.status, at
}

// subject is the one message that a call is about, or 0.
func (c *call) subject() message.ID {
	switch {
	case c.delivery != nil:
		return c.delivery.Message
	case c.first != 0 && c.pool.catalog.at(c.first).Next == 0:
		return c.first
	}
	return 0
}

// pause is how long a client waits before it makes a failed call anew: whatever its retries fell short of [minPause].
func (c *call) pause() time.Duration {
	options := c.retryOptions()
	spent := time.Duration(c.retries) * min(options.Delay, options.MaxDelay)
	if c.status == model.ReplyLost {
		spent += options.TryTimeout
	}
	return max(minPause-spent, 0)
}

// onBrokenSession reports whether a call needs a session whose link has broken. The client never reconnects one (SB-SESS-9).
func (c *call) onBrokenSession() bool { return c.receiver != nil && c.receiver.broken }

// onLinkBroken gives a call that met an outage the error of its broken link, if that is final (SB-LOCK-14, SB-SESS-9).
func (c *call) onLinkBroken() {
	switch {
	case c.onBrokenSession():
		c.failLocally(model.SessionLockLost)
	case c.purpose == settleMessage && c.startedAt < c.pool.Service.OutageStart(model.ServiceBus):
		c.failLocally(model.MessageLockLost)
	}
}

// failLocally gives a call the error of a lost lock, which the client raises by itself.
func (c *call) failLocally(status model.Cause) {
	c.status = status
	if c.purpose == settleMessage || c.purpose == commitTransaction {
		r := c.delivery.record(model.EventLockLost)
		r.Operation, r.Cause = c.op, status
	}
}

// ServiceBusy marks the sender or receiver that met it. For a while, that one's calls sleep before they leave (SB-RETRY-3).

// sender is the entity whose sender carries a call, or nil if a receiver does.
func (c *call) sender() *destination {
	switch {
	case c.purpose == commitTransaction && c.first != 0:
		return c.pool.catalog.at(c.first).destination()
	case c.purpose == commitTransaction || c.receiver == nil:
		return c.to
	}
	return nil
}

// busyMark is when the mark on a call's sender or receiver ends.
func (c *call) busyMark() time.Duration {
	if to := c.sender(); to != nil {
		return c.by.busyUntil[to]
	}
	return c.receiver.busyUntil
}

func (c *call) markBusy() {
	p := c.pool
	if p.now() < c.busyMark() {
		return
	}
	p.busyUntil = engine.Add(p.now(), model.BusySleep)
	to := c.sender()
	if to == nil {
		c.receiver.busyUntil = p.busyUntil
		return
	}
	if c.by.busyUntil == nil {
		c.by.busyUntil = map[*destination]time.Duration{}
	}
	c.by.busyUntil[to] = p.busyUntil
}

func (c *call) isHeldBack() bool { return c.pool.now() < c.busyMark() && !c.obsolete() }

// waitOnBusyMark delays a call. Each sleeps by itself, so they stay spread out.
func (c *call) waitOnBusyMark() {
	wait, then := model.BusySleep, callDeparts
	if timeout := c.retryOptions().TryTimeout; !c.sent && timeout < model.BusySleep { // SB-RETRY-5
		wait, then = timeout, callTimesOut
	}
	if c.renewsTooLate(engine.Add(c.pool.now(), wait)) {
		c.status = model.ServiceBusy
		c.giveUpRenewal()
		return
	}
	c.onDelayed()
	c.pool.Clock.After(wait, c.event(then))
}

// timeOutOnBusyMark counts a call's wait as a failed try, if the mark has outlasted it (SB-RETRY-5).
func (c *call) timeOutOnBusyMark() {
	if !c.isHeldBack() {
		c.depart()
		return
	}
	c.status = model.ServiceBusy
	if c.mayRetry() {
		c.retry()
	} else {
		c.end()
	}
}
