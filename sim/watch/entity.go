package watch

import (
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/model"
)

const stateCount = model.Taken + 1

// storedStates are those in which a broker holds a copy, in the order of their rows.
var storedStates = []model.State{model.Available, model.Locked, model.Hidden, model.Scheduled, model.Deferred}

// entityView is an entity with the copies in it. A topic's are those that it holds until they are due.
type entityView struct {
	*topology.Entity
	lists                [stateCount]messageList
	published, forwarded int
	arrivals             uint64
	completedBy          map[*workerView]int
}

// observe takes an event about the entity, and the worker that it names, if any.
func (v *entityView) observe(e *model.Event, worker *workerView) {
	switch e.Kind {
	case model.EventOffer:
		v.published++
	case model.EventForward:
		v.forwarded++
	case model.EventPark:
		v.lists[model.Scheduled].pushBack(&message{key: messageKey{offer: e.Offer}, id: e.Message, until: e.Until})
		v.lists[model.Scheduled].trim()
	case model.EventUnpark:
		v.lists[model.Scheduled].remove(messageKey{offer: e.Offer})
	}
	var m *message
	if e.From != model.Gone {
		m = v.lists[e.From].remove(copyKey(e))
	}
	if e.Kind == model.EventComplete {
		if worker == nil && m != nil {
			worker = m.holder
		}
		if v.completedBy == nil {
			v.completedBy = map[*workerView]int{}
		}
		v.completedBy[worker]++
	}
	if e.To != model.Gone {
		v.insert(m, e, worker)
	}
}

// insert lists a copy under its new state. m is nil if the copy is new, or was only counted.
func (v *entityView) insert(m *message, e *model.Event, worker *workerView) {
	if m == nil {
		m = &message{key: copyKey(e), id: e.Message, session: e.Session}
	}
	if m.arrival == 0 || e.Kind == model.EventActivate {
		v.arrivals++
		m.arrival = v.arrivals
	}
	m.until = e.Until
	switch {
	case e.Kind == model.EventDeliver:
		m.delivery, m.holder = e.Delivery, worker
	case e.Kind != model.EventRenew:
		m.holder = nil
	}
	list := &v.lists[e.To]
	if e.Kind == model.EventRelease && e.To == model.Available && v.Service == model.ServiceBus {
		list.insertByArrival(m) // It keeps its place, but a Storage message goes to the back (SB-LOCK-4, SQ-ORD-2).
	} else {
		list.pushBack(m)
	}
	if e.To != v.heldState() { // A worker's rows need every lock.
		list.trim()
	}
}

// lockEnd is when the lock or visibility timeout of a copy expires.
func (v *entityView) lockEnd(m *message) time.Duration {
	if lock, held := v.Sessions[m.session]; held {
		return lock.Until
	}
	return m.until
}

// lockOf finds when a delivery's lock expires. It reports false if that has happened.
func (v *entityView) lockOf(delivery *message) (time.Duration, bool) {
	m := v.lists[v.heldState()].find(messageKey{offer: delivery.key.offer, copy: delivery.key.copy})
	if m == nil || m.delivery != delivery.delivery || m.holder != delivery.holder {
		return 0, false
	}
	return v.lockEnd(m), true
}

func (v *entityView) heldState() model.State {
	if v.Service == model.Storage {
		return model.Hidden
	}
	return model.Locked
}
