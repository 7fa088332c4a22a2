package storagequeue

import (
	"cmp"
	"slices"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Inspect lists every message: the visible ones as Get will serve them, and then the others. It is no request.
func (q *Queue) Inspect() []message.Stored {
	a := q.account
	var slots, others []uint32
	for slot := q.order.Head; slot != 0; slot = a.order.At(slot).Next {
		slots = append(slots, slot)
	}
	if q.visible < q.length {
		for entry := range a.reappearing.All() {
			if !a.staleReappearance(entry) && a.messages.At(entry.ID).queue == q.index {
				others = append(others, entry.ID)
			}
		}
	}
	slices.SortFunc(others, func(x, y uint32) int { return cmp.Compare(a.messages.At(x).id, a.messages.At(y).id) })
	var all []message.Stored
	for _, slot := range append(slots, slices.Compact(others)...) {
		m := a.messages.At(slot)
		stored := message.Stored{Delivery: a.reply(slot, m)}
		stored.Token, stored.State = message.Token{Copy: slot}, m.state
		if m.state == model.Hidden {
			stored.Holder = m.holder
		}
		all = append(all, stored)
	}
	return all
}

// InspectCopy returns the message in a slot. It reports false if the queue has none there.
func (q *Queue) InspectCopy(slot uint32) (message.Delivery, bool) {
	m := q.account.messages.Find(slot)
	if m == nil || m.id == 0 || m.queue != q.index {
		return message.Delivery{}, false
	}
	return q.account.reply(slot, m), true
}
