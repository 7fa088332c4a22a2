package model

import "strconv"

// The cures of warnings and of stories share the paths and the arithmetic in this file.

// NamespacePath is where a scenario file keeps the namespace's settings, as the start of an [Override]'s path.
const NamespacePath = "servicebus"

// Path is where a scenario file keeps the producer's settings.
func (p *Producer) Path() string { return "producers." + p.Name }

// Path is where a scenario file keeps the consumer's settings.
func (c *Consumer) Path() string { return "consumers." + c.Name }

// CasePath is where a scenario file keeps Handle[index].
func (c *Consumer) CasePath(index int) string { return c.Path() + ".handle." + strconv.Itoa(index) }

// SendPath is where a scenario file keeps Handle[index].Send[item].
func (c *Consumer) SendPath(index, item int) string {
	return c.CasePath(index) + ".send." + strconv.Itoa(item)
}

// MoreMessagingUnits finds the fewest messaging units that are enough, and more than the namespace has. It reports
// false if Premium is not sold in so many (SB-TIER-11).
func (n *Namespace) MoreMessagingUnits(enough func(units int) bool) (int, bool) {
	for _, units := range MessagingUnitChoices(max(n.Partitions, 1)) {
		if enough(units) && units > n.MessagingUnits {
			return units, true
		}
	}
	return 0, false
}

// EntitySizeFor is the smallest size, in whole gigabytes, that gives a queue or topic room for so many bytes. On Basic
// and Standard, a partitioned entity has that size in each partition (SB-TIER-6).
func EntitySizeFor(bytes int64, partitioned bool) int64 {
	step := GB
	if partitioned {
		step *= StandardPartitions
	}
	return (bytes + step - 1) / step * GB
}

// Footprint is what consumers count against the limits of a run.
type Footprint struct {
	Handlers   int64 // against MaxHandlers
	Receives   int64 // the messages asked for at once, against MaxLiveMessages
	Prefetched int64 // against MaxPrefetched
}

// Add counts a consumer. Service and sessions describe the entity that it reads from.
func (f *Footprint) Add(c *Consumer, service Service, sessions bool) {
	instances := int64(c.MostInstances())
	buffers := instances * int64(c.Receivers(sessions))
	f.Handlers += instances * int64(c.Handlers(service))
	f.Receives += instances * int64(c.Concurrency) * int64(c.BatchSize)
	f.Prefetched += min(buffers, MaxHandlers) * int64(c.PrefetchCount)
}
