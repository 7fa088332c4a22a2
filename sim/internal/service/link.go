package service

import (
	"math"
	"time"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/internal/servicebus"
	"example.com/queuelab/sim/model"
)

// Link names a receiver on a Service Bus entity. Once it is detached, calls with it do nothing. The zero Link names none.
//
// A link gets a message for each unit of its credit. Links that have credit are served a message each in turn (SB-RECV-9).
type Link struct {
	id     uint32
	serial uint64
}

// link stands between the broker and a client's listener, to bill what passes.
type link struct {
	Link
	client   *Client
	entity   *entity
	listener message.Listener
	lossy    LossyListener // the listener, if it is one
	op       model.Operation
	mode     model.Mode
	session  message.SessionToken
	open     bool  // It is made by Attach. Any other lasts for one call.
	credit   int32 // of an open link
	wait     servicebus.Wait
	waitEnds time.Duration // of an accept
	paused   bool          // It waits, but not at the broker, because time is being skipped.
	usage
}

func (c *Client) newLink(op model.Operation, e *entity, mode model.Mode, listener message.Listener) *link {
	c.s.lastLink++
	id, l := c.s.links.New()
	l.Link, l.client, l.entity, l.listener, l.op, l.mode = Link{id, c.s.lastLink}, c, e, listener, op, mode
	l.open, l.credit, l.usage = false, 0, usage{}
	if !c.simulated {
		l.lossy, _ = listener.(LossyListener)
	}
	return l
}

func (l *link) free() {
	l.serial, l.listener, l.lossy = 0, nil, nil
	l.client.s.links.Free(l.id)
}

// link returns nil unless the link is attached, and is this client's.
func (c *Client) link(handle Link) *link {
	if l := c.s.links.Find(handle.id); l != nil && handle.serial != 0 && l.serial == handle.serial && l.client == c {
		return l
	}
	return nil
}

// request returns what the broker is asked, good until the next call.
func (l *link) request(r *message.Receive) *servicebus.Request {
	request := &l.client.s.request
	request.Receive, request.By, request.Listener, request.Open, request.ValidUntil = *r, l.client.id, l, l.open, 0
	if l.client.grants != nil {
		request.ValidUntil = l.client.ValidUntil(l.op, l.entity.Name)
	}
	return request
}

// await notes that the link's credit waits at the broker, if it does. If not, it returns the zero Link.
func (l *link) await(wait servicebus.Wait) Link {
	if wait == 0 {
		return Link{}
	}
	l.wait = wait
	l.entity.waiting++
	l.client.s.linkLinks.Ensure(l.id)
	l.client.s.linkLinks.Push(&l.client.waiting, l.id)
	return l.Link
}

func (l *link) stopWaiting() {
	if l.wait != 0 {
		l.wait = 0
		l.entity.waiting, l.entity.accessedAt = l.entity.waiting-1, l.client.s.now
		l.client.s.linkLinks.Remove(&l.client.waiting, l.id)
	}
}

// Delivered implements [message.Listener].
func (l *link) Delivered(d *message.Delivery) {
	l.add(int64(d.Size))
	l.client.onDelivery(d)
	lost := l.lossy != nil && l.lossy.LosesDelivery()
	if l.mode == model.ReceiveAndDelete && !lost {
		l.client.onTaken(l.entity, d)
	}
	if l.open { // Each unit of credit is billed as a receive (SB-PRE-9).
		l.client.billReceive(l.entity.ID, l.op, model.None, l.usage)
		l.credit, l.usage = l.credit-1, usage{}
	}
	if lost {
		l.lose(d)
	} else {
		l.listener.Delivered(d)
	}
}

// Accepted implements [message.Listener].
func (l *link) Accepted(lock message.SessionLock) { l.listener.Accepted(lock) }

// Answered implements [message.Listener].
func (l *link) Answered(status model.Cause) {
	l.stopWaiting()
	if l.open {
		l.endCredit(status)
		return
	}
	billed, listener := status, l.listener
	if l.units > 0 { // What a batch had collected still arrives.
		billed = model.None
	}
	l.client.billReceive(l.entity.ID, l.op, billed, l.usage)
	l.free()
	listener.Answered(status)
}

func (l *link) endCredit(status model.Cause) {
	if l.credit == 0 && status == model.None {
		return
	}
	refused := int32(1)
	switch {
	case status == model.None || status == model.SessionLockLost: // Credit that is drained, or ends with its session, is no call.
		refused = 0
	case l.client.simulated: // Each unit stands for a receive, which the client will try again by itself.
		refused = min(l.credit, model.MaxPrefetched)
	}
	for range refused {
		l.client.bill(l.entity.ID, l.op, status, usage{})
	}
	l.credit = 0
	l.listener.Answered(status)
}

// AdmitLink says why the client may not open a link for op to the entity of this name, whose id is 0 if there is none.
// A refusal is recorded as a call.
func (c *Client) AdmitLink(op model.Operation, name string, id model.EntityID) model.Cause {
	status := c.Refusal(op, name) // Rights come first, so that a stranger does not learn which entities exist.
	switch e := c.s.live(model.ServiceBus, id); {
	case status != model.None:
	case e == nil:
		status = model.MessagingEntityNotFound
	case op == model.OpSend && !e.Kind.TakesSends(): // SB-SEND-1
		status = model.InvalidOperation
	default:
		return model.None
	}
	c.bill(id, op, status, usage{})
	return status
}

// Attach opens a link with some credit, which may be none. The listener is given each message as it comes. If credit is
// refused or drained it is told by Answered; the link then has none, and stays attached.
func (c *Client) Attach(
	from model.EntityID, mode model.Mode, session message.SessionToken, credit int32, listener message.Listener,
) Link {
	e := c.s.live(model.ServiceBus, from)
	if e == nil {
		c.refuse(from, model.OpReceive, model.MessagingEntityNotFound, listener)
		return Link{}
	}
	l := c.newLink(model.OpReceive, e, mode, listener)
	l.open, l.session = true, session
	l.flow(credit)
	return l.Link
}

// Flow adds to the credit of a link that Attach made.
func (c *Client) Flow(handle Link, credit int32) {
	if l := c.link(handle); l != nil && l.open && credit > 0 {
		l.flow(credit)
	}
}

func (l *link) flow(credit int32) {
	c := l.client
	credit = min(max(credit, 0), math.MaxInt32-l.credit)
	l.credit += credit
	r := l.request(&message.Receive{Mode: l.mode, Session: l.session, Count: credit})
	switch _, status := c.admit(l.op, l.entity.ID); {
	case status != model.None:
		l.withdraw()
		l.Answered(status)
	case l.paused:
	case l.wait != 0:
		c.s.bus.AddCredit(l.wait, credit, r.ValidUntil)
	default:
		l.await(l.entity.bus.Receive(r))
	}
}

func (l *link) withdraw() {
	if l.wait != 0 && !l.paused {
		l.client.s.bus.Withdraw(l.wait)
	}
	l.paused = false
	l.stopWaiting()
}

// Drain ends a link's credit now. Whatever was available has been delivered already. It also ends a receive or an accept
// that waits, as if its time were up.
func (c *Client) Drain(handle Link) {
	l := c.link(handle)
	if l == nil {
		return
	}
	l.withdraw()
	if l.op == model.OpAcceptSession {
		l.Answered(model.ServiceTimeout)
	} else {
		l.Answered(model.None)
	}
}

// Detach closes a link, and reports whether it was attached. Its listener hears nothing more. Message locks stay (SB-LOCK-14).
func (c *Client) Detach(handle Link) bool {
	l := c.link(handle)
	if l != nil {
		l.withdraw()
		l.free()
	}
	return l != nil
}

func (c *Client) refuse(entity model.EntityID, op model.Operation, status model.Cause, listener message.Listener) {
	c.bill(entity, op, status, usage{})
	listener.Answered(status)
}
