package servicebus

import (
	"slices"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// A copy's partition is in its sequence number (SB-ORD-2). So it stays the same in a subscription and in a dead-letter queue.

// partitioning places the messages of a queue or topic. One that is not partitioned has one partition.
type partitioning struct {
	stored      []int64 // how many sequence numbers each partition has given out
	nextKeyless int
}

// partitionFor places a message that arrives. Those with no key go round-robin (SB-PART-2, SB-PART-4).
func (t *sendTarget) partitionFor(m message.ID, edited *filter.Message) int {
	if !t.Partitioned {
		return 0
	}
	return t.choosePartition(m, edited)
}

func (t *sendTarget) choosePartition(m message.ID, edited *filter.Message) int {
	if key := t.partitionKeyOf(m, edited); !key.IsNull() {
		return t.partitionOf(key.Text())
	}
	p := &t.partitioning
	partition := p.nextKeyless
	p.nextKeyless = (partition + 1) % len(p.stored)
	return partition
}

// partitionKeyOf does not work out the fields of a message that plainly has no key.
func (t *sendTarget) partitionKeyOf(m message.ID, edited *filter.Message) filter.Value {
	ns := t.owner.ns
	if edited == nil && !t.RequiresDuplicateDetection && ns.messages.At(m).Session == 0 && !ns.messages.HasPartitionKey(m) {
		return filter.Value{}
	}
	return t.PartitionKey(ns.sentFields(m, edited))
}

func (ns *Namespace) partitionKeyDiffers(m *message.Envelope) bool {
	return (m.Edited != nil || ns.messages.HasPartitionKey(m.Message)) && model.PartitionKeyDiffers(ns.sentFields(m.Message, m.Edited))
}

func (t *sendTarget) partitionOf(key string) int {
	return model.PartitionOfKey(key, len(t.partitioning.stored))
}

func (t *sendTarget) nextSequence(partition int) int64 {
	stored := &t.partitioning.stored[partition]
	*stored++
	return model.SequenceNumberIn(partition, *stored)
}

func (c *messageCopy) partition() int { return model.PartitionOfSequenceNumber(c.sequence) }

// mixesPartitionKeys reports whether a batch would have to go to several partitions, which is refused (SB-PART-6).
func (t *sendTarget) mixesPartitionKeys(batch []message.Envelope) bool {
	if !t.Partitioned {
		return false
	}
	keyOf := func(m message.Envelope) filter.Value { return t.partitionKeyOf(m.Message, m.Edited) }
	first := keyOf(batch[0])
	return slices.ContainsFunc(batch[1:], func(m message.Envelope) bool { return keyOf(m) != first })
}

// lacksOnePartitionKey reports whether a transaction's messages to partitioned entities have no key, or several (SB-PART-7).
func (e *Entity) lacksOnePartitionKey(sends []message.Send) bool {
	var shared filter.Value
	for i := range sends {
		if to := e.ns.entities[sends[i].To].target; to.Partitioned {
			fields := e.ns.sentFields(sends[i].Message, sends[i].Edited)
			key := fields.System[filter.ViaPartitionKey]
			if key.IsNull() || to == e.target {
				key = to.PartitionKey(fields)
			}
			if key.IsNull() || !shared.IsNull() && key != shared {
				return true
			}
			shared = key
		}
	}
	return false
}

// spansPartitions reports whether a transaction, whose other checks have passed, touches two partitions of this entity's
// queue or topic (SB-PART-9).
func (e *Entity) spansPartitions(tx *message.Transaction) bool {
	t := e.target
	if !t.Partitioned {
		return false
	}
	var touched partitionSet
	for i := range tx.Settlements {
		touched.add(e.ns.copies.At(tx.Settlements[i].Delivery.Token.Copy).partition())
	}
	for _, s := range tx.States {
		touched.add(t.partitionOf(e.heldSession(s.Holder, s.Session).name))
	}
	for _, c := range tx.Cancels {
		if c.In == t.owner.id {
			touched.add(model.PartitionOfSequenceNumber(c.SequenceNumber))
		}
	}
	for i := range tx.Sends {
		if send := &tx.Sends[i]; send.To == t.owner.id {
			touched.add(t.partitionOf(t.PartitionKey(e.ns.sentFields(send.Message, send.Edited)).Text()))
		}
	}
	return touched.len() > 1
}

// sentFields returns a message as it comes in: its edit, or else as its sender made it, good until the next is described.
func (ns *Namespace) sentFields(m message.ID, edited *filter.Message) *filter.Message {
	if edited != nil {
		return edited
	}
	ns.describedIn = nil
	ns.messages.Describe(m, &ns.described)
	return &ns.described
}
