package servicebus

import (
	"time"

	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Request is a receiver's credit: Count is how many messages it may get.
type Request struct {
	message.Receive
	By       model.ClientID
	Listener message.Listener
	// Open credit has no timeout, and can be added to. It stands until it is used, refused or withdrawn.
	Open bool
	// ValidUntil, unless 0, is when the receiver's credential ends. It gets nothing from then on.
	ValidUntil time.Duration
}

// Receive serves credit at once, as far as it can. It returns the Wait of what is left. It uses up the request.
func (e *Entity) Receive(r *Request) Wait {
	ns := e.ns
	if status := e.receiveRefusal(r.By, r.Session); status != model.None {
		r.Listener.Answered(status)
		return 0
	}
	q, asked, status := e.readyQueue(r.Session.Session), r.Count, model.None
	e.removeExpiredFor(r)
	for r.Count > 0 && q.length > 0 && status == model.None {
		status = e.deliverFirst(q, r)
	}
	started := r.Count < asked
	if status != model.None || !r.goesOnWaiting(started) {
		r.answer(status, started)
		ns.serve() // What expired may have reached a dead-letter queue's receivers.
		return 0
	}
	w := e.addWaiter(q, r, asked > 1 && !r.Open)
	w.started = started
	w.setTimeout()
	ns.serve()
	return w.wait()
}

// ReceiveOlder serves credit with the first available copies, for as long as they were enqueued before a time. It never waits.
func (e *Entity) ReceiveOlder(r *Request, before time.Duration) {
	asked, status := r.Count, e.receiveRefusal(r.By, r.Session)
	if status == model.None && e.target.Partitioned { // SB-RECV-10
		status = model.InvalidOperation
	}
	if status == model.None {
		e.removeExpiredFor(r)
	}
	for status == model.None && r.Count > 0 {
		q := e.readyQueue(r.Session.Session)
		if q.length == 0 {
			break
		}
		if _, c := e.ns.first(q); c.enqueuedAt >= before {
			break
		}
		status = e.deliverFirst(q, r)
	}
	r.answer(status, r.Count < asked)
	e.ns.serve()
}

// goesOnWaiting reports whether a request wants more than it has got.
func (r *Request) goesOnWaiting(started bool) bool {
	switch {
	case r.Count == 0 || r.Open:
		return r.Count > 0
	case started:
		return r.Enough > 0 && r.Linger > 0
	}
	return r.Wait > 0
}

func (r *Request) answer(status model.Cause, started bool) {
	if status == model.ServiceBusy && started && !r.Open { // The batch is short, and that is no error.
		status = model.None
	}
	r.Listener.Answered(status)
}

// receiveRefusal says why the entity would refuse a client's receive, with a session or with none.
func (e *Entity) receiveRefusal(by model.ClientID, session message.SessionToken) model.Cause {
	switch status := e.statusForReceivers(); {
	case status != model.None:
		return status
	case e.RequiresSession != (session.Session != 0): // SB-SESS-3
		return model.InvalidOperation
	case e.RequiresSession && e.heldSession(by, session) == nil:
		return model.SessionLockLost
	}
	return model.None
}

// TakesReceives reports whether a receive with no session would be served.
func (e *Entity) TakesReceives() bool {
	return e.receiveRefusal(0, message.SessionToken{}) == model.None
}

func (e *Entity) statusForReceivers() model.Cause {
	switch {
	case e.RefusesReceives():
		return model.MessagingEntityDisabled
	case e.kind == model.TopicEntity, e.forwardTo != nil && !e.kind.IsDeadLetterQueue(): // SB-TOP-1, SB-FWD-2
		return model.InvalidOperation
	}
	return model.None
}

func (e *Entity) removeExpiredFor(r *Request) {
	if e.mayExpire {
		e.removeExpiredIn(r.Session.Session)
	}
}

func (e *Entity) removeExpiredIn(session uint32) {
	if e.RequiresSession {
		e.ns.sessions.At(session).removeExpired()
	} else {
		e.removeExpired()
	}
}

func (r *Request) expired(now time.Duration) bool { return r.ValidUntil != 0 && now >= r.ValidUntil }

// deliverFirst spends one credit on the next copy of a ready queue that is not empty.
func (e *Entity) deliverFirst(q *readyQueue, r *Request) model.Cause {
	id, c := e.ns.first(q)
	if r.expired(e.ns.now) {
		return model.CredentialNotValid
	}
	if !e.ns.Spend(model.ReceiveLoad(1, int64(c.size))) {
		return model.ServiceBusy
	}
	r.Count--
	r.Enough = max(r.Enough-1, 0)
	e.removeAvailable(id, c)
	e.deliver(id, c, r)
	return model.None
}

// deliver gives a receiver a copy that is in no list.
func (e *Entity) deliver(id uint32, c *messageCopy, r *Request) {
	ns, d := e.ns, &e.ns.delivery
	ns.describe(c, d)
	d.Count++
	ns.messages.BeginDelivery(c.message)
	var record *history.Record
	if r.Mode == model.ReceiveAndDelete { // SB-RECV-2
		d.Token, d.LockedUntil = message.Token{Copy: id}, 0
		ns.journal(id, c)
		record = ns.move(model.EventDeliver, id, c, model.Taken)
		e.free(id, c)
	} else {
		record = ns.move(model.EventDeliver, id, c, model.Locked)
		e.lock(id, c, r.By)
		d.Token, d.LockedUntil = message.Token{Copy: id, Serial: c.serial}, c.lockedUntil
	}
	record.Client, record.Delivery, record.Until = r.By, d.Count, d.LockedUntil
	r.Listener.Delivered(d)
}

// describe fills in what both a receive and a peek show.
func (ns *Namespace) describe(c *messageCopy, d *message.Delivery) {
	d.Message, d.Count, d.Size, d.Reason, d.Edited = c.message, c.pastDeliveries, c.size, c.reason, ns.edited(c)
	d.SequenceNumber, d.EnqueuedAt, d.ExpiresAt = c.sequence, c.enqueuedAt, c.expiresAt
	d.FirstSequence = c.firstSequenceNumber()
}

// serveReceivers gives the waiting receivers a message each in turn, the one that has waited longest first (SB-RECV-9).
func (e *Entity) serveReceivers(q *readyQueue) {
	ns := e.ns
	for q.length > 0 && q.waiters.Head != 0 {
		w := ns.waiters.At(q.waiters.Head)
		w.entity.removeExpiredFor(&w.Request)
		if q.length == 0 {
			break
		}
		status := w.entity.deliverFirst(q, &w.Request)
		// It goes to the back. So does a batch that is full, because the next batch of its link takes its place.
		if status == model.None && (w.Count > 0 || w.batch) {
			ns.waiterLinks.Remove(&q.waiters, w.id)
			ns.waiterLinks.Push(&q.waiters, w.id)
		}
		if status != model.None || w.Count == 0 {
			w.finish(status)
		} else if !w.served {
			w.started, w.served, ns.served = true, true, append(ns.served, w)
		}
	}
	// A batch takes all that has come, before it is asked whether it has enough.
	for _, w := range ns.served {
		w.served = false
		switch {
		case w.serial == 0:
		case w.goesOnWaiting(true):
			w.setTimeout()
		default:
			w.finish(model.None)
		}
	}
	ns.served = ns.served[:0]
}
