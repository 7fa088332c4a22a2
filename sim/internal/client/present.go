package client

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"example.com/queuelab/sim/model"
)

// setUpAt keeps the consumer's list of the instances that it has now. One that scales may have few of the many that it could.
func (in *instance) setUpAt(at time.Duration) {
	c := in.consumer
	in.upAt = at
	i, listed := slices.BinarySearchFunc(c.present, in, func(a, b *instance) int { return cmp.Compare(a.number, b.number) })
	switch {
	case listed && at == model.Never:
		c.present = slices.Delete(c.present, i, i+1)
	case !listed && at != model.Never:
		c.present = slices.Insert(c.present, i, in)
	}
}

// freeNumber is the lowest number that none of its present instances has.
func (c *consumer) freeNumber() int {
	return 1 + sort.Search(len(c.present), func(i int) bool { return c.present[i].number > i+1 })
}
