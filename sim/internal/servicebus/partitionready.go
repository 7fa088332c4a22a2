package servicebus

import (
	"math/bits"

	"example.com/queuelab/sim/engine"
)

// partitionSet has a bit for each partition.
type partitionSet uint16

func (s *partitionSet) add(partition int)    { *s |= 1 << partition }
func (s *partitionSet) remove(partition int) { *s &^= 1 << partition }
func (s partitionSet) len() int              { return bits.OnesCount16(uint16(s)) }

// at returns the ith lowest partition of the set.
func (s partitionSet) at(i uint64) int {
	for range i {
		s &= s - 1
	}
	return bits.TrailingZeros16(uint16(s))
}

// readyPartitions holds the available copies of a partitioned entity without sessions. A session is in one partition, so
// its own ready queue is enough.
type readyPartitions struct {
	count int
	// queues is nil until the first copy, since a topic can have thousands of empty dead-letter queues.
	queues   []readyQueue // Their receivers wait in Entity.ready, which also has the sum of their lengths.
	nonEmpty partitionSet
	removed  uint64 // how many copies have left
}

// answerOrder stands for which partition is the first to answer. It is fixed, so equal calls give equal answers (SB-PART-5).
var answerOrder = engine.NewStream(0, "partitions")

// answering returns the partition that the next receive takes from. Each one that has a copy is equally likely.
func (p *readyPartitions) answering() *readyQueue {
	return &p.queues[p.nonEmpty.at(answerOrder.Draw(p.removed, 0).Below(uint64(p.nonEmpty.len())))]
}

// countIn returns the queue that a copy joins.
func (p *readyPartitions) countIn(c *messageCopy) *readyQueue {
	if p.queues == nil {
		p.queues = make([]readyQueue, p.count)
	}
	q := &p.queues[c.partition()]
	q.length++
	p.nonEmpty.add(c.partition())
	return q
}

// countOut returns the queue that a copy leaves.
func (p *readyPartitions) countOut(c *messageCopy) *readyQueue {
	q := &p.queues[c.partition()]
	q.length--
	p.removed++
	if q.length == 0 {
		p.nonEmpty.remove(c.partition())
	}
	return q
}
