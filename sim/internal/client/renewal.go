package client

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/model"
)

// A processor renews a message's lock from the start of its run until its settlement has ended (SB-PROC-5). Most
// messages need no renewal, so a timer is started only if the run or the settlement may last until one is due.

// renewalTime is when a lock is next renewed (SB-PROC-4), or when renewal ends if that is sooner.
func (p *processor) renewalTime(from, lockedUntil, renewUntil time.Duration) time.Duration {
	return min(from+model.RenewalDelay(lockedUntil-from), max(renewUntil, p.pool.now()))
}

func (p *processor) keepLock(h *handler) {
	if p.renews && !p.consumer.sessions {
		h.renewing, h.renewUntil = h.current, engine.Add(p.pool.now(), p.consumer.MaxAutoLockRenewalDuration)
		p.planRenewal(h, p.pool.now())
	}
}

func (p *processor) planRenewal(h *handler, from time.Duration) {
	h.renewAt = p.renewalTime(from, h.renewing.LockedUntil, h.renewUntil)
	if h.running {
		h.renewal = h.timerInRun(h.renewAt, renewalDue)
	} else {
		h.timeRenewal()
	}
}

// timeRenewal starts the timer of the planned renewal, if there is one.
func (h *handler) timeRenewal() {
	if h.renewing != nil && h.renewAt != model.Never && h.renewal == (engine.Timer{}) {
		h.renewal = h.pool.Clock.StartTimer(max(h.renewAt, h.pool.now()), h.in.event(renewalDue, h.index))
	}
}

// onDelayed follows whatever makes a call last longer than one round trip.
func (c *call) onDelayed() {
	if c.purpose == settleMessage && !c.callerCrashed() {
		c.handler.timeRenewal()
	}
}

func (h *handler) endRenewal() {
	h.renewing = nil
	if h.renewal != (engine.Timer{}) {
		h.stopTimers()
	}
}

func (p *processor) renew(h *handler) {
	h.renewal, h.renewAt = engine.Timer{}, model.Never
	switch {
	case p.pool.now() < h.renewUntil: // On a tie the cut-off wins (SB-PROC-6).
		c := h.newCall(renewLock, model.OpRenewLock, h.renewing)
		c.scope = forRun
		c.start()
	case h.running:
		h.current.record(model.EventRenewalOver).Until = h.current.LockedUntil
	}
}

func (p *processor) onRenewed(c *call) {
	switch {
	case c.outlivedRun():
	case c.status == model.None:
		c.delivery.LockedUntil = c.extra.lockedUntil
		p.planRenewal(c.handler, p.pool.now())
	default:
		c.recordFailedRenewal()
		if c.transient() { // SB-PROC-12
			p.planRenewal(c.handler, engine.Add(p.pool.now(), c.pause()))
		}
	}
}

// recordFailedRenewal tells it of each run that needs the message's lock, or the session's.
func (c *call) recordFailedRenewal() {
	if c.purpose == renewLock {
		if c.handler.running && !c.outlivedRun() {
			c.recordRenewFail(c.delivery)
		}
		return
	}
	for _, h := range c.receiver.handlers {
		if h.running {
			c.recordRenewFail(h.current)
		}
	}
}

// renewsTooLate reports whether a call is a renewal that maxAutoLockRenewalDuration would cancel before then (SB-PROC-5).
func (c *call) renewsTooLate(at time.Duration) bool {
	return c.purpose == renewLock && at >= c.handler.renewUntil || c.purpose == renewSessionLock && at >= c.receiver.renewUntil
}

// giveUpRenewal frees a call, and plans no other.
func (c *call) giveUpRenewal() {
	c.recordFailedRenewal()
	c.finish()
}
