package client

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
)

// caller is one client of the service: a producer, or an instance of a consumer.
type caller struct {
	pool       *Pool
	client     *service.Client
	options    *model.Client
	owner      callOwner
	instance   *instance // nil for a producer
	crashEpoch uint32    // goes up with each crash
	random     engine.RandSource
	replyLoss  ReplyLoss
	busyUntil  map[*destination]time.Duration // when the busy mark of its sender to each entity ends
}

// callOwner makes calls of some purposes.
type callOwner interface {
	// serve puts a call that has arrived to the service. That leads to [call.reply], at once or after a wait.
	serve(*call)
	// onCallDone is told how a call ended, after any retries.
	onCallDone(*call)
}

// callPurpose decides what the service is asked, and what follows the answer.
type callPurpose uint8

const (
	unused callPurpose = iota

	producerSend
	cancelScheduled
	handlerSend
	releaseMessage

	receiveMessages // for one handler on Service Bus
	prefetchCredit
	receiveDeferred
	settleMessage
	renewLock
	commitTransaction
	acceptSession
	renewSessionLock
	closeSession
	readSessionState
	writeSessionState
	checkpointInSession
	scheduleCopy

	getMessages
	findQueue
	extendVisibility
	delayRetry
	putInPoisonQueue
	deleteMessage
)

// callScope says how long a call's answer is of use. No call outlives a crash of its caller.
type callScope uint8

const (
	forProcess callScope = iota
	forSession           // until its receiver leaves the session
	forRun               // until its delivery's run ends
)

// callStage is how far a call's latest try has come.
type callStage uint8

const (
	unsent        callStage = iota // it has yet to leave, or waits to be retried
	inTransaction                  // a commit whose transaction is still making its other round trips
	requested                      // on its way to the service, or waiting there
	answered                       // its reply is on the way back, or is lost
)

// call is one request to a service, with its retries. It is small, since a burst of sends makes millions.
type call struct {
	pool      *Pool
	by        *caller
	to        *destination
	handler   *handler
	receiver  *receiver // whose link carries it; nil: a sender's, or none
	delivery  *delivery // that it is about, and refers to until it is finished
	got       deliveryList
	extra     *callExtra
	nextFree  *call
	startedAt time.Duration // of the latest try

	id           uint32
	crashEpoch   uint32
	sessionEpoch uint32
	credit       int32 // how many receives it stands for; above 1 only for prefetch

	cuts    uint16 // goes up when a disconnect voids its event; it stays with the id, not the call
	purpose callPurpose
	op      model.Operation
	callState
}

// callState is the part of a call that begins as zero.
type callState struct {
	first       message.ID // of those it sends
	stage       callStage
	scope       callScope
	status      model.Cause
	why         model.Cause // a Storage message is deleted, hidden, or put in the poison queue
	retries     uint8
	sent        bool // at least once
	sessionIdle bool // a batch came because its session had nothing more
}

// callExtra has the arguments and answers that only a few purposes need. It is reused with its call.
type callExtra struct {
	session     message.SessionLock
	receipt     message.Token
	sequences   []int64
	state       sessionState
	lockedUntil time.Duration
	progress    time.Duration
	settlement  model.Operation // in a transaction
	fields      *filter.Message // of a copy to schedule
	dueAt       time.Duration
}

func (c *call) more() *callExtra {
	if c.extra == nil {
		c.extra = &callExtra{}
	}
	return c.extra
}

func (by *caller) newCall(purpose callPurpose, op model.Operation, to *destination) *call {
	c := by.pool.freeCall()
	c.callState = callState{}
	c.crashEpoch, c.credit, c.purpose, c.op = by.crashEpoch, 1, purpose, op
	c.by, c.to, c.handler, c.receiver, c.delivery = by, to, nil, nil, nil
	if index := by.pool.callIndex; index != nil {
		index.add(c)
	}
	return c
}

// newCall begins a call to the entity that the handler reads from, about a delivery or about none.
func (h *handler) newCall(purpose callPurpose, op model.Operation, about *delivery) *call {
	c, in := h.pool.freeCall(), h.in
	c.callState = callState{}
	c.crashEpoch, c.credit, c.purpose, c.op = in.crashEpoch, 1, purpose, op
	c.by, c.to, c.handler, c.receiver, c.delivery = &in.caller, in.consumer.from, h, h.receiver, about
	if about != nil {
		about.refs++
	}
	if index := h.pool.callIndex; index != nil {
		index.add(c)
	}
	return c
}

// takeCredit returns a call for one unit of this one's credit, which must have more.
func (c *call) takeCredit() *call {
	one := c.pool.freeCall()
	id, extra, cuts := one.id, one.extra, one.cuts
	*one = *c
	one.id, one.credit, one.extra, one.cuts = id, 1, extra, cuts
	one.more().session = c.extra.session
	c.credit--
	if index := c.pool.callIndex; index != nil {
		index.add(one)
	}
	return one
}

// forEachCredit divides a call into one for each unit of its credit. Each is then answered and retried by itself, as a
// receive would be.
func (c *call) forEachCredit(f func(*call)) {
	for c.credit > 1 {
		f(c.takeCredit())
	}
	f(c)
}

func (c *call) event(kind eventKind) engine.Event {
	return engine.Event(kind) | engine.Event(c.id)<<kindBits | engine.Event(c.cuts)<<32
}

func (c *call) cutSince(ev engine.Event) bool { return uint16(ev>>32) != c.cuts }

func (c *call) callerCrashed() bool { return c.crashEpoch != c.by.crashEpoch }

// obsolete reports whether the caller has crashed, or has left the session that the call is about.
func (c *call) obsolete() bool {
	return c.callerCrashed() || c.scope == forSession && c.sessionEpoch != c.receiver.sessionEpoch
}

// outlivedRun reports whether the run that a renewal was for is over. A processor's includes its settlement.
func (c *call) outlivedRun() bool {
	if c.purpose == renewLock {
		return c.handler.renewing != c.delivery
	}
	return c.scope == forRun && (c.handler.current != c.delivery || !c.handler.running)
}

// start sends a new call on its way.
func (c *call) start() {
	if p := c.pool; p.now() < p.busyUntil || c.onBrokenSession() {
		c.startUnlessHeldBack()
	} else {
		c.leave()
	}
}

// startUnlessHeldBack sends a call on its way, for the first time or again, unless a busy mark holds it back.
func (c *call) startUnlessHeldBack() {
	if p := c.pool; p.now() < p.busyUntil && c.isHeldBack() {
		c.waitOnBusyMark()
	} else {
		c.depart()
	}
}

func (c *call) depart() {
	switch {
	case c.obsolete() || c.retries > 0 && c.outlivedRun():
		c.finish()
	case c.onBrokenSession():
		c.forEachCredit(func(c *call) {
			c.failLocally(model.SessionLockLost)
			c.pool.Clock.After(0, c.event(callReturns))
		})
	default:
		c.leave()
	}
}

func (c *call) leave() {
	clock := c.pool.Clock
	c.startedAt, c.sent, c.stage = clock.Now(), true, requested
	clock.AfterFixed(c.to.out, c.event(callArrives))
}

func (c *call) arrive() {
	c.pool.loops.calls += int(c.credit)
	switch c.purpose { // The usual purposes go straight to their code.
	case receiveMessages:
		c.receiver.serveReceive(c)
	case settleMessage:
		c.reply(c.serveSettlement())
	case producerSend, handlerSend:
		c.reply(c.serveSend())
	default:
		c.by.owner.serve(c)
	}
}

// Delivered implements [message.Listener].
func (c *call) Delivered(d *message.Delivery) { c.got.push(c.by.instance.newDelivery(d)) }

// Accepted implements [message.Listener].
func (c *call) Accepted(lock message.SessionLock) { c.more().session = lock }

// Answered implements [message.Listener].
func (c *call) Answered(status model.Cause) {
	if !c.got.empty() { // What a batch had collected still arrives.
		c.sessionIdle, status = status == model.ServiceTimeout, model.None
	}
	c.reply(status)
}

// reply sends the service's answer on its way back.
func (c *call) reply(status model.Cause) {
	c.status, c.stage = status, answered
	if c.by.replyLoss != nil && c.drawReplyLoss() {
		c.loseReply()
	} else {
		c.pool.Clock.AfterFixed(c.to.back, c.event(callReturns))
	}
}

// loseReply has the caller hear nothing until its try times out.
func (c *call) loseReply() {
	c.status = model.ReplyLost
	c.got.dropAll(model.ReplyLost)
	c.onDelayed()
	c.pool.Clock.After(max(c.to.back, engine.Add(c.startedAt, c.retryOptions().TryTimeout)-c.pool.now()), c.event(callReturns))
}

func (c *call) drawReplyLoss() bool {
	if c.status == model.ServiceDown || c.callerCrashed() {
		return false
	}
	kind := model.Settlements
	switch c.purpose {
	case producerSend, handlerSend, commitTransaction, scheduleCopy:
		kind = model.Sends
	case receiveMessages, prefetchCredit, receiveDeferred, acceptSession, getMessages:
		kind = model.Receives
	}
	if c.first == 0 {
		return c.by.replyLoss(kind, 0, 0)
	}
	return c.by.replyLoss(kind, c.pool.catalog.at(c.first).drawKey(), uint64(c.retries)+1)
}

// onReply is the moment that the caller learns how a try went.
func (c *call) onReply() {
	switch {
	case c.obsolete():
		c.finish()
	case c.status == model.None:
		c.end()
	default:
		c.onFailure()
	}
}

// end tells the caller how the call went, and frees it.
func (c *call) end() {
	switch c.purpose {
	case receiveMessages:
		c.receiver.onReceived(c)
	case settleMessage:
		c.receiver.processor.onSettled(c)
	case handlerSend:
		c.handler.onSent(c)
	default:
		c.by.owner.onCallDone(c)
	}
	c.finish()
}

// finish frees a call, with whatever it still refers to.
func (c *call) finish() {
	if !c.got.empty() {
		cause := model.SessionClosed
		if c.callerCrashed() {
			cause = model.Crashed
		}
		c.got.dropAll(cause)
	}
	if c.first != 0 {
		c.endSends(model.Crashed)
	}
	if c.delivery != nil {
		c.delivery.release()
	}
	if index := c.pool.callIndex; index != nil {
		index.remove(c)
	}
	c.purpose = unused
	c.nextFree, c.pool.calls.free = c.pool.calls.free, c
}
