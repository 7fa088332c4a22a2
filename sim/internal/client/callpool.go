package client

import "example.com/queuelab/sim/internal/container"

// callPool is a [container.Slab] whose free calls are a list, since each message takes three calls.
type callPool struct {
	container.Table[call]
	free *call
	last uint32
}

// Last is the highest id so far.
func (p *callPool) Last() uint32 { return p.last }

// freeCall returns a call as its last user left it.
func (p *Pool) freeCall() *call {
	if p.calls.free == nil {
		p.addCall()
	}
	c := p.calls.free
	p.calls.free = c.nextFree
	return c
}

func (p *Pool) addCall() {
	p.calls.last++
	c := p.calls.Ensure(p.calls.last)
	c.pool, c.id, p.calls.free = p, p.calls.last, c
}
