package model

import (
	"hash/fnv"

	"example.com/queuelab/sim/filter"
)

// partitionShift leaves the top 16 bits of a sequence number to the partition (SB-ORD-2).
const partitionShift = 48

// PartitionCount is how many partitions a queue or topic with these settings has in the namespace (SB-PART-1).
func (n *Namespace) PartitionCount(s *SendSettings) int {
	switch {
	case !s.Partitioned:
		return 1
	case n.Tier == Premium:
		return min(max(n.Partitions, 1), MaxPremiumPartitions)
	}
	return StandardPartitions
}

// PartitionKey is what chooses a message's partition. It is null if the message may go to any (SB-PART-2).
func (s *SendSettings) PartitionKey(m *filter.Message) filter.Value {
	switch session, key := m.Routed(filter.SessionID), m.Routed(filter.PartitionKey); {
	case !session.IsNull():
		return session
	case !key.IsNull():
		return key
	case s.RequiresDuplicateDetection:
		return m.Routed(filter.MessageID)
	}
	return filter.Value{}
}

// PartitionKeyDiffers reports whether a message has a PartitionKey and a SessionId that are not equal (SB-PART-3).
func PartitionKeyDiffers(m *filter.Message) bool {
	key, session := m.System[filter.PartitionKey], m.System[filter.SessionID]
	return !key.IsNull() && !session.IsNull() && key.Text() != session.Text()
}

// PartitionOfKey numbers partitions from 0. Azure's hash is not published, so this one is ours (SB-PART-8).
func PartitionOfKey(key string, partitions int) int {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(key)) // A hash never fails.
	return int(hash.Sum32() % uint32(partitions))
}

// SequenceNumberIn is the sequence number of a partition's nth message (SB-ORD-2).
func SequenceNumberIn(partition int, n int64) int64 { return int64(partition)<<partitionShift | n }

// PartitionOfSequenceNumber is 0 for every message of an entity that is not partitioned.
func PartitionOfSequenceNumber(sequenceNumber int64) int {
	return int(sequenceNumber >> partitionShift)
}
