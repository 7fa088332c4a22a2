package client

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
)

// receiver is handlers that share a link and a prefetch buffer: all of a processor's, or those of one session.
type receiver struct {
	processor *processor
	in        *instance
	index     uint32
	handlers  []*handler
	idle      idleHandlers
	prefetch  prefetcher
	phase     phase
	paused    bool          // after a refusal
	busyUntil time.Duration // its busy mark

	// With sessions.
	session      message.SessionLock
	sessionEpoch uint32 // goes up when it leaves a session
	broken       bool   // an outage or a disconnect has broken the session's link
	accept       waitingCall
	state        sessionState
	fetchesAhead int // deferred messages of this session that it is going to fetch
	renewUntil   time.Duration
	renewal      engine.Timer
}

// phase is where a receiver stands with its session. One without sessions is open until its instance is told to stop.
type phase uint8

const (
	closed phase = iota // it is closing one session, or waiting for the next
	open
	leaving // it asks for nothing more, and closes once its handlers are done
)

// waitingCall is a receive or an accept that may still be waiting at the service.
type waitingCall struct {
	call *call
	link service.Link
}

// cancel frees the call, if it is waiting.
func (w *waitingCall) cancel(client *service.Client) {
	if wasWaiting := client.Detach(w.link); wasWaiting {
		w.call.finish()
	}
}

// newCall begins a call about the session that the receiver holds now, if it holds one.
func (r *receiver) newCall(purpose callPurpose, op model.Operation) *call {
	c := r.in.newCall(purpose, op, r.in.consumer.from)
	c.receiver, c.scope, c.sessionEpoch, c.more().session = r, forSession, r.sessionEpoch, r.session
	return c
}

func (r *receiver) allIdle() bool { return len(r.idle) == len(r.handlers) }

// open sets the handlers to work.
func (r *receiver) open() {
	if r.in.stopping { // It has been given a session too late.
		r.leaveSession()
		return
	}
	r.phase = open
	if r.in.consumer.PrefetchCount > 0 {
		r.prefetch.open()
		return
	}
	for len(r.idle) > 0 {
		r.idle.pop().next()
	}
}

// onLinkBroken loses what belongs to the link: the session (SB-SESS-9) and the buffer (SB-PRE-12).
func (r *receiver) onLinkBroken() {
	r.broken = r.broken || r.in.consumer.sessions && r.phase != closed
	r.prefetch.buffer.dropAll(model.ConnectionLost)
	r.prefetch.forgetPlaces()
}

// drain ends the waiting receives, and gives back what no handler has begun. Only this process has the rest of a batch in
// receive-and-delete, and under Functions that rest is part of a running invocation. So those batches go on.
func (r *receiver) drain() {
	client, c := r.in.client, r.in.consumer
	r.accept.cancel(client)
	r.prefetch.detach()
	for _, h := range r.handlers {
		client.Drain(h.receive.link)
		if !c.takes && !c.invokesBatches() {
			r.in.giveBack(&h.batch, r)
		}
	}
	r.in.giveBack(&r.prefetch.buffer, r)
	if r.phase == open {
		r.leaveSession()
	}
}

// reset follows a crash.
func (r *receiver) reset() {
	r.accept.cancel(r.in.client)
	for _, h := range r.handlers {
		h.receive.cancel(r.in.client)
	}
	for _, h := range r.handlers {
		h.reset()
	}
	r.prefetch.reset()
	r.forgetSession()
	r.idle, r.paused = r.idle[:0], false
}

// receiveWait is how long a handler waits for a message.
func (c *consumer) receiveWait() time.Duration {
	if c.closesIdleSessions() {
		return c.SessionIdleTimeout
	}
	return c.Retry.TryTimeout
}

// serveReceive asks for one handler's next message, or its next batch.
func (r *receiver) serveReceive(c *call) {
	consumer, h := r.in.consumer, c.handler
	var request message.Receive
	request.Mode, request.Session, request.Count, request.Wait = consumer.Mode, r.session.Token, 1, consumer.receiveWait()
	if consumer.BatchSize > 1 {
		request.Count, request.Enough, request.Linger = int32(consumer.BatchSize), int32(consumer.BatchSize), model.BatchLinger
		if consumer.MinMessageBatchSize > 1 { // FN-SBSET-1
			request.Enough, request.Linger = int32(consumer.MinMessageBatchSize), consumer.MaxBatchWaitTime
			if consumer.sessions { // FN-SB-12
				request.Idle = consumer.SessionIdleTimeout
			}
		}
	}
	if h.toFetch.Len() > 0 {
		request.Wait = 0
	}
	if c.callerCrashed() || r.in.stopping {
		request.Wait, request.Linger = 0, 0
		r.in.client.Receive(c.to.ID, &request, c)
		return
	}
	h.receive = waitingCall{c, r.in.client.Receive(c.to.ID, &request, c)}
}

func (r *receiver) onReceived(c *call) {
	h, consumer := c.handler, r.in.consumer
	if r.in.stopping && !consumer.takes {
		r.in.giveBack(&c.got, r)
	}
	if !c.got.empty() {
		if c.sessionIdle && r.fetchesAhead == 0 { // FN-SB-12
			r.phase = leaving
		}
		h.takeBatch(&c.got)
		return
	}
	empty := c.status == model.None || c.status == model.ReplyLost
	if !empty && consumer.endsSession(c.status) {
		r.in.pool.loops.onFault(r.in, "lost a session's lock")
		r.loseSession()
	}
	switch {
	case empty && consumer.closesIdleSessions() && r.fetchesAhead == 0: // The last call to stop closes it (SB-PROC-9).
		r.idle.push(h)
		if r.allIdle() {
			r.leaveSession()
		}
	case c.lostLockWhileWaiting():
		h.sleep(consumer.Retry.TryTimeout)
	case empty || c.status == model.SessionLockLost:
		h.next()
	default:
		h.sleep(c.pause())
	}
}

func (r *receiver) pause(d time.Duration) {
	if !r.paused {
		r.paused = true
		r.in.pool.Clock.After(d, r.in.event(receiverResumes, r.index))
	}
}

func (r *receiver) resume() {
	r.paused = false
	if r.in.consumer.sessions {
		r.acceptSession()
	} else {
		r.prefetch.topUp()
	}
}
