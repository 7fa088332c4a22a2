package client

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
)

// prefetcher keeps a receiver's buffer full. Each free place is a unit of credit on one link (SB-PRE-1).
type prefetcher struct {
	receiver      *receiver
	places, group int // see [model.Consumer.PrefetchPlaces]
	buffer        deliveryList
	asked         int    // credit that is given, and not yet answered
	inUse         int    // places of messages that have gone to handlers (SB-PRE-10)
	freed         int    // those of them that are free, and not yet offered to the service
	epoch         uint16 // goes up with each link that ends
	stopped       int    // idle handlers that have waited for sessionIdleTimeout, and take no more from this session

	link        service.Link
	linkSession message.SessionToken
	credit      container.Ring[*call] // the calls whose credit waits on the link, oldest first

	disconnected bool // it gives no credit until a handler receives or settles
	reopenTimer  engine.Timer

	waits     container.Ring[time.Duration] // when each waiting handler's wait ends, soonest first
	waitTimed bool                          // a bufferWaitEnds event is scheduled
}

// hasPlace reports whether a handler's delivery still keeps a place. One from an earlier link, or a deferred one, does not.
func (p *prefetcher) hasPlace(d *delivery) bool { return d.place != 0 && d.place == p.epoch }

func (p *prefetcher) placesOf(list *deliveryList) (places int) {
	for d := list.head; d != nil; d = d.next {
		if p.hasPlace(d) {
			places++
		}
	}
	return places
}

// forgetPlaces follows the end of a link.
func (p *prefetcher) forgetPlaces() { p.inUse, p.freed, p.epoch = 0, 0, max(p.epoch+1, 1) }

// waiting is how many handlers wait for a message.
func (p *prefetcher) waiting() int { return len(p.receiver.idle) - p.stopped }

func (p *prefetcher) open() {
	p.forgetPlaces()
	p.topUp()
	p.waits.Clear()
	p.await(len(p.receiver.idle))
}

// reset follows a crash.
func (p *prefetcher) reset() {
	p.detach()
	p.buffer.dropAll(model.Crashed)
	p.waitTimed = false
}

func (p *prefetcher) detach() {
	p.receiver.in.client.Detach(p.link)
	p.link = service.Link{}
	for p.credit.Len() > 0 {
		p.credit.Pop().finish()
	}
}

// onDisconnect leaves the receiver with no link. If a handler is waiting, the retry of its receive opens one (SB-CONN-4).
func (p *prefetcher) onDisconnect() {
	r, in := p.receiver, p.receiver.in
	in.client.Detach(p.link)
	p.link = service.Link{}
	p.credit.Clear()
	if r.phase != open || p.disconnected {
		return
	}
	p.disconnected = true
	if p.waiting() == 0 {
		return
	}
	at := engine.Add(in.pool.now(), minPause)
	if maxRetries(&in.consumer.Retry, model.ServiceBus) > 0 {
		at = engine.Add(in.pool.now(), in.options.RetryWait(model.ServiceBus, 1, in.random.Next()))
		retry := in.record(model.EventRetry, in.consumer.from, 0)
		retry.Operation, retry.Cause, retry.Until = model.OpReceive, model.ConnectionLost, at
	}
	p.reopenTimer = in.pool.Clock.StartTimer(at, in.event(linkReopens, r.index))
}

// leavesNoLink reports whether credit has met an outage while no handler waits. Nothing retries it then (SB-CONN-4).
func (c *call) leavesNoLink() bool {
	return c.purpose == prefetchCredit && c.status == model.ServiceDown && c.receiver.prefetch.waiting() == 0
}

// reopen goes with a handler's receive or settlement, which opens a link if there is none (SB-CONN-4).
func (p *prefetcher) reopen() {
	if p.disconnected {
		p.forgetDisconnect()
		p.topUp()
	}
}

func (p *prefetcher) forgetDisconnect() {
	p.disconnected = false
	p.receiver.in.pool.Clock.Cancel(p.reopenTimer)
}

// topUp gives as much credit as the buffer has room for.
func (p *prefetcher) topUp() {
	r := p.receiver
	room := p.places - p.asked - p.buffer.length - p.inUse
	if room <= 0 || r.phase != open || r.paused || p.disconnected {
		return
	}
	c := r.newCall(prefetchCredit, model.OpReceive)
	c.credit = int32(room)
	p.asked += room
	c.start()
}

// freePlaces offers free places to the service, in groups (SB-PRE-11).
func (p *prefetcher) freePlaces(places int) {
	p.freed = min(p.freed+places, p.inUse)
	if p.freed >= p.group {
		p.inUse, p.freed = p.inUse-p.freed, 0
		p.topUp()
	}
}

// serve adds a call's credit to the link.
func (p *prefetcher) serve(c *call) {
	client, mode, session := c.by.client, p.receiver.in.consumer.Mode, c.extra.session.Token
	if c.callerCrashed() || c.by.instance.stopping { // The link is gone, so the credit gets only what is there now.
		c.forEachCredit(func(c *call) { client.Receive(c.to.ID, &message.Receive{Mode: mode, Session: session, Count: 1}, c) })
		return
	}
	if p.link != (service.Link{}) && session == p.linkSession {
		p.credit.Push(c)
		client.Flow(p.link, c.credit)
		return
	}
	p.detach()
	p.credit.Push(c)
	p.link, p.linkSession = client.Attach(c.to.ID, mode, session, c.credit, p), session
}

// Delivered implements [message.Listener].
func (p *prefetcher) Delivered(d *message.Delivery) {
	c := *p.credit.At(0)
	if c.credit > 1 {
		c = c.takeCredit()
	} else {
		p.credit.Pop()
	}
	c.Delivered(d)
	c.reply(model.None)
}

// Accepted implements [message.Listener].
func (p *prefetcher) Accepted(message.SessionLock) {}

// Answered implements [message.Listener].
func (p *prefetcher) Answered(status model.Cause) {
	for p.credit.Len() > 0 {
		p.credit.Pop().forEachCredit(func(c *call) { c.reply(status) })
	}
}

// onReceived hears what became of one unit of credit.
func (p *prefetcher) onReceived(c *call) {
	r := p.receiver
	p.asked--
	switch {
	case r.in.stopping:
		r.in.giveBack(&c.got, r)
	case r.phase != open:
	case !c.got.empty() && p.waiting() > 0:
		p.handOver(r.idle.pop(), c.got.pop())
	case !c.got.empty():
		p.buffer.buffer(c.got.pop())
	case r.in.consumer.endsSession(c.status):
		r.in.pool.loops.onFault(r.in, "lost a session's lock")
		r.loseSession()
		for c.lostLockWhileWaiting() && p.waiting() > 0 {
			r.idle.pop().sleep(r.in.consumer.Retry.TryTimeout)
		}
		r.closeIfIdle()
	case c.leavesNoLink():
		p.disconnected = true
	case r.in.consumer.sessions:
		p.topUp()
	default:
		r.pause(c.pause())
	}
}

func (p *prefetcher) handOver(h *handler, d *delivery) {
	h.receivedAt = h.pool.now()
	p.inUse++
	if h.in.consumer.takes { // SB-PRE-10
		p.freePlaces(1)
	} else {
		d.place = p.epoch
	}
	h.take(d)
}

// await times the handlers that have just begun to wait on an empty buffer, as their own receives would be timed.
func (p *prefetcher) await(handlers int) {
	for range handlers {
		p.waits.Push(p.waitEnd())
	}
	p.timeWaits()
}

func (p *prefetcher) waitEnd() time.Duration {
	in := p.receiver.in
	return engine.Add(in.consumer.from.afterRoundTrips(in.pool.now(), 1), in.consumer.receiveWait())
}

func (p *prefetcher) timeWaits() {
	p.dropServedWaits()
	if r := p.receiver; !p.waitTimed && p.waits.Len() > 0 {
		p.waitTimed = true
		r.in.pool.Clock.At(*p.waits.At(0), r.in.event(bufferWaitEnds, r.index))
	}
}

// dropServedWaits assumes that messages went to those who had waited longest, as they do without prefetch (SB-RECV-9).
func (p *prefetcher) dropServedWaits() {
	for p.waits.Len() > p.waiting() {
		p.waits.Pop()
	}
}

func (p *prefetcher) endWaits() {
	p.waitTimed = false
	if p.receiver.phase != open {
		return
	}
	p.dropServedWaits()
	r, in := p.receiver, p.receiver.in
	ended := false
	for p.waits.Len() > 0 && *p.waits.At(0) <= in.pool.now() {
		p.waits.Pop()
		ended = true
		in.client.BillEmptyReceive(in.consumer.from.ID)
		if in.consumer.closesIdleSessions() && r.fetchesAhead == 0 { // SB-PROC-9
			p.stopped++
		} else {
			p.waits.Push(p.waitEnd())
		}
	}
	if p.stopped == len(r.handlers) {
		r.leaveSession()
		return
	}
	if in.consumer.sessions && r.allIdle() && ended { // An empty receive frees the places of unsettled messages (SB-PROC-15).
		p.forgetPlaces()
		p.topUp()
	}
	p.timeWaits()
}
