package client

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/model"
)

// closesIdleSessions is false if each named session has a receiver of its own, and so stays open (SB-PROC-9).
func (c *consumer) closesIdleSessions() bool {
	return c.sessions && (c.SessionIDs == nil || len(c.SessionIDs) > c.Concurrency)
}

// endsSession reports whether a receiver gives up its session after a receive or a settlement that ended so (SB-PROC-13,
// FN-SB-11). Without access it does too, since going on would overtake the message that is still locked.
func (c *consumer) endsSession(status model.Cause) bool {
	return c.sessions && (status == model.SessionLockLost || status == model.ServiceDown || status.Unauthorized() ||
		status == model.MessagingEntityNotFound || status != model.None && c.invokesBatches())
}

func (r *receiver) acceptSession() {
	if r.in.stopping {
		return
	}
	if r.in.consumer.SessionIDs != nil {
		r.session.ID = r.processor.freeSessions.Pop()
	}
	r.newCall(acceptSession, model.OpAcceptSession).start()
}

func (r *receiver) returnSessionID() {
	if r.in.consumer.SessionIDs != nil {
		r.processor.freeSessions.Push(r.session.ID)
	}
}

func (r *receiver) serveSession(c *call) {
	var status model.Cause
	switch client, id, token := r.in.client, c.to.ID, c.extra.session.Token; c.purpose {
	case acceptSession:
		r.serveAccept(c)
		return
	case renewSessionLock:
		c.extra.lockedUntil, status = client.RenewSessionLock(id, token)
	case closeSession:
		status = client.CloseSession(id, token)
	case readSessionState:
		var own, shared []byte
		own, shared, status = client.SharedSessionState(id, token)
		c.extra.state = decodeSessionState(own, shared)
	case writeSessionState, checkpointInSession:
		head := c.extra.state.head()
		status = client.ShareSessionState(id, token, head[:], c.extra.state.deferred, &c.delivery.Delivery)
		if status == model.None && c.purpose == checkpointInSession {
			c.delivery.record(model.EventCheckpoint).Span = c.extra.progress
		}
	}
	c.reply(status)
}

func (r *receiver) serveAccept(c *call) {
	switch client, consumer := r.in.client, r.in.consumer; {
	case consumer.SessionIDs != nil:
		client.AcceptSession(c.to.ID, c.extra.session.ID, c)
	case c.callerCrashed() || r.in.stopping:
		client.AcceptNextSession(c.to.ID, 0, c)
	default:
		r.accept = waitingCall{c, client.AcceptNextSession(c.to.ID, consumer.Retry.TryTimeout, c)}
	}
}

func (r *receiver) onAccepted(c *call) {
	switch c.status {
	case model.None:
	case model.ServiceTimeout: // No session was free.
		r.acceptSession()
		return
	default:
		r.returnSessionID()
		r.pause(c.pause())
		return
	}
	r.session = c.extra.session
	if now := r.in.pool.now(); r.processor.renews { // SB-PROC-10
		r.renewUntil = engine.Add(now, r.in.consumer.MaxAutoLockRenewalDuration)
		r.planSessionRenewal(now)
	}
	if r.in.consumer.KeepState == model.InSessionState {
		r.newCall(readSessionState, model.OpGetSessionState).start()
	} else {
		r.open()
	}
}

func (r *receiver) onStateRead(c *call) {
	if c.status != model.None {
		r.in.pool.loops.onFault(r.in, "lost a session's lock")
		r.leaveSession()
		return
	}
	r.state = c.extra.state
	r.open()
}

func (r *receiver) planSessionRenewal(from time.Duration) {
	at := r.processor.renewalTime(from, r.session.LockedUntil, r.renewUntil)
	r.renewal = r.in.pool.Clock.StartTimer(at, r.in.event(sessionRenewalDue, r.index))
}

func (r *receiver) renewSession() {
	if r.in.pool.now() < r.renewUntil {
		r.newCall(renewSessionLock, model.OpRenewSessionLock).start()
		return
	}
	for _, h := range r.handlers {
		if h.running {
			h.current.record(model.EventRenewalOver).Until = r.session.LockedUntil
		}
	}
}

func (r *receiver) onSessionRenewed(c *call) {
	now := r.in.pool.now()
	if c.status == model.None {
		r.session.LockedUntil = c.extra.lockedUntil
		r.planSessionRenewal(now)
		return
	}
	c.recordFailedRenewal()
	if c.transient() { // SB-PROC-12
		r.planSessionRenewal(engine.Add(now, c.pause()))
	}
}

// loseSession gives up a session that the receiver can no longer use, with whatever it has prefetched (SB-PROC-13).
func (r *receiver) loseSession() {
	r.phase = leaving
	r.prefetch.buffer.dropAll(model.SessionClosed)
}

func (r *receiver) leaveSession() {
	r.phase = leaving
	r.closeIfIdle()
}

// lostLockWhileWaiting reports whether a receive was waiting at the service when its session's lock ended. The client
// then drains the link that the service has closed, and waits tryTimeout for an answer (SB-PROC-15).
func (c *call) lostLockWhileWaiting() bool {
	return c.status == model.SessionLockLost && !c.onBrokenSession() && c.pool.now() > c.to.afterRoundTrips(c.startedAt, 1)
}

func (r *receiver) closeIfIdle() {
	if r.phase == leaving && r.allIdle() && r.in.consumer.sessions {
		r.forgetSession()
		r.newCall(closeSession, model.OpCloseSession).start()
	}
}

// forgetSession makes obsolete whatever the receiver has on its way for its session.
func (r *receiver) forgetSession() {
	r.in.pool.Clock.Cancel(r.renewal)
	r.sessionEpoch++
	r.phase, r.broken, r.fetchesAhead, r.busyUntil = closed, false, 0, 0
	r.prefetch.asked, r.prefetch.stopped = 0, 0
	r.prefetch.forgetPlaces()
	r.prefetch.forgetDisconnect()
}
