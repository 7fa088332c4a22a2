package servicebus

import (
	"cmp"
	"iter"
	"slices"

	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Peek appends up to count messages to into, from a sequence number upwards, and changes nothing (SB-PEEK-1 to SB-PEEK-3).
// With a session, it shows only that session's messages. It stops at the end of a partition (SB-PART-10).
func (e *Entity) Peek(
	by model.ClientID, session message.SessionToken, from int64, count int, into []message.Delivery,
) ([]message.Delivery, model.Cause) {
	status := e.statusForReceivers()
	if session.Session != 0 {
		status = e.receiveRefusal(by, session)
	}
	if status != model.None {
		return into, status
	}
	var load model.Load
	var partition int
	found, limit := into, len(into)+min(count, model.MaxPeekCount)
	for id, c := range e.copiesFrom(from) {
		if len(found) == limit || len(found) > len(into) && c.partition() != partition {
			break
		}
		if session.Session == 0 || c.session == session.Session {
			d := message.Delivery{State: c.state}
			if c.state == model.Locked { // A peek does not show locks.
				d.State = c.unlockedState()
			}
			e.ns.describe(id, c, &d)
			partition = c.partition()
			found, load = append(found, d), load.Plus(model.ReceiveLoad(1, int64(c.size)))
		}
	}
	if !e.ns.Spend(load) { // SB-THR-2
		return into, model.ServiceBusy
	}
	return found, model.None
}

// sequenceIndex lists an entity's copies by sequence number. Entries are not removed with their copies, but skipped.
type sequenceIndex struct {
	entries []container.Entry
	sorted  int // how many of the first entries are in order
}

// sort orders the new entries, and only those of the others that they come before.
func (index *sequenceIndex) sort() {
	if index.sorted == len(index.entries) {
		return
	}
	compare := func(a, b container.Entry) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.ID, b.ID)) }
	from, _ := slices.BinarySearchFunc(index.entries[:index.sorted], slices.MinFunc(index.entries[index.sorted:], compare), compare)
	slices.SortFunc(index.entries[from:], compare)
	index.sorted = from + len(slices.Compact(index.entries[from:])) // A copy's id can be reused for the same number.
	index.entries = index.entries[:index.sorted]
}

func (e *Entity) staleInIndex(entry container.Entry) bool {
	c := e.ns.copies.At(entry.ID)
	return c.state == model.Gone || c.entity != e.id || c.sequence != entry.Key
}

func (e *Entity) addToIndex(id uint32, c *messageCopy) {
	index := e.index
	if len(index.entries) > 2*e.copies+32 {
		index.entries, index.sorted = slices.DeleteFunc(index.entries, e.staleInIndex), 0
	}
	index.entries = append(index.entries, container.Entry{Key: c.sequence, ID: id})
}

// copiesFrom yields the copies from a sequence number upwards. The first call builds the index, so that an entity which
// nobody peeks at does not pay for one.
func (e *Entity) copiesFrom(sequence int64) iter.Seq2[uint32, *messageCopy] {
	if e.index == nil {
		e.index = &sequenceIndex{}
		for _, id := range e.allCopies() {
			e.addToIndex(id, e.ns.copies.At(id))
		}
	}
	index := e.index
	index.sort()
	for len(index.entries) > 0 && e.staleInIndex(index.entries[0]) {
		index.entries, index.sorted = index.entries[1:], index.sorted-1
	}
	first, _ := slices.BinarySearchFunc(index.entries, sequence, func(a container.Entry, n int64) int { return cmp.Compare(a.Key, n) })
	return func(yield func(uint32, *messageCopy) bool) {
		for _, entry := range index.entries[first:] {
			if !e.staleInIndex(entry) && !yield(entry.ID, e.ns.copies.At(entry.ID)) {
				return
			}
		}
	}
}
