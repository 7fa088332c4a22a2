package servicebus

import (
	"strconv"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/budget"
	"example.com/queuelab/sim/internal/container"
)

// duplicateHistory remembers the ids that a queue or topic accepted within its window (SB-DUP-1).
type duplicateHistory struct {
	seen  map[string]struct{}
	order container.Ring[seenID]
}

type seenID struct {
	id string
	at time.Duration
}

// rememberID enters a message's id in the history, and reports whether it was there already. A repeat does not restart
// the window, and one exactly at its end is accepted (SB-DUP-7).
func (t *sendTarget) rememberID(in *incoming) (duplicate bool) {
	ns, h := t.owner.ns, &t.duplicates
	t.forgetOldIDs()
	id := t.duplicateKey(in)
	if h.seen == nil {
		h.seen = map[string]struct{}{}
	}
	known := len(h.seen)
	h.seen[id] = struct{}{}
	if len(h.seen) == known {
		return true
	}
	h.order.Push(seenID{id, ns.now})
	ns.budget.Add(budget.DuplicateIDs, 1)
	return false
}

// duplicateKey is the MessageId, and on a partitioned entity the partition key too (SB-DUP-2).
func (t *sendTarget) duplicateKey(in *incoming) string {
	ns := t.owner.ns
	if in.edited == nil && !t.Partitioned {
		return ns.messages.MessageID(in.message)
	}
	fields := ns.sentFields(in.message, in.edited)
	id := fields.Routed(filter.MessageID).Text() // F-ACT-10
	if !t.Partitioned {
		return id
	}
	key := t.PartitionKey(fields).Text()
	return strconv.Itoa(len(key)) + ":" + key + id
}

func (t *sendTarget) forgetOldIDs() {
	ns, h := t.owner.ns, &t.duplicates
	for h.order.Len() > 0 && engine.Add(h.order.At(0).at, t.DuplicateDetectionHistoryTimeWindow) <= ns.now {
		delete(h.seen, h.order.Pop().id)
		ns.budget.Remove(budget.DuplicateIDs, 1)
	}
}

// forgetAfter drops the ids that came later than cutoff.
func (h *duplicateHistory) forgetAfter(cutoff time.Duration, b *budget.Budget) {
	for range h.order.Len() {
		s := h.order.Pop()
		if s.at > cutoff {
			delete(h.seen, s.id)
			b.Remove(budget.DuplicateIDs, 1)
		} else {
			h.order.Push(s)
		}
	}
}
