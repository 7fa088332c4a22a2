package client

import (
	"slices"

	"example.com/queuelab/sim/internal/container"
)

// callIndex lists each caller's calls. Only a disconnect needs that, so the first one makes it, and other runs do not pay.
type callIndex struct {
	byClient container.Table[container.List]
	links    container.Links
}

func (index *callIndex) add(c *call) {
	index.links.Ensure(c.id)
	index.links.Push(index.byClient.Ensure(uint32(c.by.client.ID())), c.id)
}

func (index *callIndex) remove(c *call) {
	index.links.Remove(index.byClient.At(uint32(c.by.client.ID())), c.id)
}

// callsOf returns the ids of some callers' calls, in order.
func (p *Pool) callsOf(callers []*caller) (ids []uint32) {
	if p.callIndex == nil {
		p.callIndex = &callIndex{}
		for id := uint32(1); id <= p.calls.Last(); id++ {
			if c := p.calls.At(id); c.purpose != unused {
				p.callIndex.add(c)
			}
		}
	}
	for _, by := range callers {
		for id := p.callIndex.byClient.Ensure(uint32(by.client.ID())).Head; id != 0; id = p.callIndex.links.At(id).Next {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}
