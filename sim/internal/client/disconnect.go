package client

import (
	"slices"

	"example.com/queuelab/sim/model"
)

// Disconnect breaks the connections of a producer, or of one of a consumer's instances, from 1, or with
// [model.AllInstances] of all of them. Both ends notice at once, and whatever is on its way between them is lost.
func (p *Pool) Disconnect(name string, number int) {
	var cut []*caller
	if producer := p.producerNamed[name]; producer != nil {
		producer.record(model.EventDisconnect, producer.to, 0)
		cut = append(cut, &producer.caller)
	}
	instances := slices.DeleteFunc(p.presentInstances(name, number), func(in *instance) bool { return !in.up })
	for _, in := range instances {
		in.record(model.EventDisconnect, in.consumer.from, 0)
		in.driver.onDisconnect()
		cut = append(cut, &in.caller)
	}
	for _, id := range p.callsOf(cut) {
		if c := p.calls.At(id); c.purpose != unused && c.stage != unsent && !c.callerCrashed() {
			c.cut()
		}
	}
	// Sessions are freed after all waiting accepts have ended. Otherwise one of those could get one.
	for _, in := range instances {
		in.client.Disconnect(in.connectedAt)
	}
}

// cut fails a call whose connection has broken. The service may or may not have carried it out.
func (c *call) cut() {
	c.cuts++
	c.got.dropAll(model.ConnectionLost)
	settles := c.purpose == settleMessage || c.purpose == commitTransaction && c.isSettling()
	switch {
	case c.obsolete():
		c.finish()
		return
	case c.purpose == prefetchCredit: // Credit ends with its link, and nothing retries it (SB-CONN-4).
		c.receiver.prefetch.asked -= int(c.credit)
		c.finish()
		return
	case !settles:
		c.status = model.ConnectionLost // SB-CONN-1
	case c.stage == answered && c.status.LockLost(): // The service has recorded the same error.
	case c.onBrokenSession():
		c.failLocally(model.SessionLockLost) // SB-CONN-2
	default:
		c.failLocally(model.MessageLockLost)
	}
	c.stage = unsent
	c.pool.Clock.After(0, c.event(callReturns))
}
