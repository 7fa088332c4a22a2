package client

import (
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// delivery is a copy that a consumer has.
type delivery struct {
	message.Delivery
	pool     *Pool
	to       *instance
	offered  offered
	drawKey  uint64          // the message's, in this entity
	counts   *deliveryCounts // nil if it was taken
	next     *delivery       // in its list
	id       uint32
	from     model.EntityID
	client   model.ClientID
	refs     int16  // its consumer, and each call about it
	place    uint16 // the epoch of the prefetch buffer in which it keeps a place; 0: none
	retries  uint16 // the attempts that failed before its copy was scheduled
	replaced bool   // its consumer has scheduled a copy in its place
	taken    bool   // the service keeps no copy, and this one is not yet completed or lost
}

// deliveryCounts is what has happened to a copy so far. The broker's own count will not do: not every delivery raises it.
type deliveryCounts struct {
	copyKey    uint32 // tells this copy from the last one with its number
	runs       uint32
	deliveries uint32 // with until, only those in the instant of the last
}

func (in *instance) newDelivery(from *message.Delivery) *delivery {
	p, c := in.pool, in.consumer
	d := p.freeDeliveries
	if d == nil {
		p.deliveries++
		d = &delivery{pool: p, id: p.deliveries}
	}
	p.freeDeliveries, d.to, d.offered, d.Delivery = d.next, in, p.catalog.at(from.Message), *from
	d.from, d.client, d.refs, d.place, d.retries, d.replaced, d.taken = c.from.ID, in.client.ID(), 1, 0, 0, false, c.takes
	if d.Edited != nil {
		d.retries = earlierAttempts(from)
	}
	d.drawKey = d.offered.drawKey() + c.from.salt
	p.open++
	in.held++
	if !d.taken {
		d.counts = p.counts[c.from.Service].Ensure(d.Token.Copy)
		if d.counts.copyKey != d.copyKey() {
			*d.counts = deliveryCounts{copyKey: d.copyKey()}
		}
	}
	p.loops.onDelivery(d)
	return d
}

func (d *delivery) copyKey() uint32 {
	return uint32(d.drawKey) ^ uint32(d.from)<<24 ^ uint32(d.retries)<<12
}

// countRun returns the number of this run among those of its copy, from 1.
func (d *delivery) countRun() uint32 {
	switch {
	case d.taken:
		return 1
	case d.counts.copyKey != d.copyKey(): // The delivery is stale, and its copy is gone.
		return uint32(d.Count) + 1
	}
	d.counts.runs++
	return d.counts.runs
}

func (d *delivery) record(kind model.EventKind) *history.Record {
	p := d.pool
	r := p.log.Add(p.now(), kind, d.from, d.Message)
	r.Client, r.Copy, r.Delivery = d.client, d.Token.Copy, d.Count
	return r
}

// endTaken ends a copy that only the consumer had: it is completed, or with a cause it is lost.
func (d *delivery) endTaken(cause model.Cause) {
	d.taken = false
	d.to.client.EndTaken(d.from, &d.Delivery, cause)
}

// drop takes a delivery from its consumer. If that had the only copy, it is lost for this cause.
func (d *delivery) drop(cause model.Cause) {
	if d.taken {
		d.endTaken(cause)
	}
	d.pool.open--
	d.to.held--
	if d.to.held == 0 && d.to.stopping {
		d.pool.Clock.After(0, d.to.event(stopMayEnd, d.to.index))
	}
	d.release()
}

func (d *delivery) release() {
	d.refs--
	if d.refs == 0 {
		d.to.client.EndDelivery(d.from, &d.Delivery)
		d.next, d.pool.freeDeliveries = d.pool.freeDeliveries, d
	}
}

// deliveryList is a first-in-first-out queue.
type deliveryList struct {
	head, tail *delivery
	length     int
}

func (l *deliveryList) empty() bool { return l.head == nil }

func (l *deliveryList) push(d *delivery) {
	d.next = nil
	if l.empty() {
		l.head = d
	} else {
		l.tail.next = d
	}
	l.tail = d
	l.length++
}

func (l *deliveryList) pop() *delivery {
	d := l.head
	l.head = d.next
	l.length--
	return d
}

// buffer is push for a delivery that has to wait for a handler.
func (l *deliveryList) buffer(d *delivery) {
	l.push(d)
	if d.pool.log.Verbose {
		d.record(model.EventBuffer)
	}
}

func (l *deliveryList) dropAll(cause model.Cause) {
	for !l.empty() {
		l.pop().drop(cause)
	}
}
