package client

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/model"
)

// orderlyStop is the state of an instance that has been told to end. It asks for nothing more, gives back what no handler
// has begun, and ends when it has no delivery left.
type orderlyStop struct {
	stopping      bool
	downAfterStop time.Duration // Never: it is being removed
	answeredBy    time.Duration // when every receive that was on its way has its answer
}

// Stop ends one of a consumer's instances, from 1, or with [model.AllInstances] all of them.
func (p *Pool) Stop(f *model.Fault, instance int) {
	for _, in := range p.presentInstances(f.Target, instance) {
		in.stop(f.Grace, f.For, model.None, history.Detail{})
	}
}

func (in *instance) stop(grace, down time.Duration, why model.Cause, detail history.Detail) {
	p := in.pool
	graceEndsAt := engine.Add(p.now(), grace)
	r := in.recordDetailed(model.EventStop, detail)
	r.Until, r.Cause = graceEndsAt, why
	if !in.up {
		in.end(model.EventStopped, down, model.None, model.NoOperation)
		return
	}
	in.downAfterStop = max(in.downAfterStop, down)
	if !in.stopping {
		in.stopping, in.answeredBy = true, in.consumer.from.afterRoundTrips(p.now(), 1)
		in.driver.drain()
		p.Clock.At(in.answeredBy, in.event(stopMayEnd, in.index))
	}
	p.Clock.At(graceEndsAt, in.event(graceEnds, in.index))
}

func (in *instance) endIfDone() {
	if in.held == 0 && in.pool.now() >= in.answeredBy {
		in.end(model.EventStopped, 0, model.None, model.NoOperation)
	}
}

func (in *instance) endGrace() {
	if in.held == 0 {
		in.end(model.EventStopped, 0, model.None, model.NoOperation)
	} else {
		in.crash(0, model.GraceEnded, model.NoOperation)
	}
}

// isLeaving reports whether the instance has been removed, or will be when it has stopped.
func (in *instance) isLeaving() bool { return in.isRemoved() || in.downAfterStop == model.Never }

// giveBack lets others have deliveries that no handler has begun (SB-DC-9). R is nil on Storage.
func (in *instance) giveBack(deliveries *deliveryList, r *receiver) {
	if c := in.consumer; c.takes || c.sessions { // Closing a session frees its messages, in order (SB-SESS-7).
		deliveries.dropAll(model.Stopped)
	}
	op := model.OpRelease
	if r == nil {
		op = model.OpUpdateMessage
	}
	for !deliveries.empty() {
		d := deliveries.pop()
		c := in.newCall(releaseMessage, op, in.consumer.from)
		c.receiver, c.delivery = r, d
		d.refs++
		c.got.push(d) // so that it is dropped however the call ends
		c.start()
	}
}

// isCalledOff reports whether a call asks for messages, in an instance that wants no more.
func (c *call) isCalledOff() bool {
	asks := c.purpose == receiveMessages || c.purpose == prefetchCredit || c.purpose == acceptSession ||
		c.purpose == getMessages || c.purpose == findQueue
	return asks && c.by.instance.stopping && !c.callerCrashed()
}

func (c *call) callOff() {
	h := c.handler
	c.finish()
	if h != nil {
		h.next()
	}
}

// deployment stops a consumer's instances, one group after another.
type deployment struct {
	*model.Fault
	ahead   []*instance
	awaited int // those of its group that are not back yet
}

// Deploy begins one.
func (p *Pool) Deploy(f *model.Fault) {
	(&deployment{Fault: f, ahead: p.presentInstances(f.Target, model.AllInstances)}).stopNextGroup()
}

func (d *deployment) stopNextGroup() {
	for ; d.awaited < d.AtOnce && len(d.ahead) > 0; d.ahead = d.ahead[1:] {
		if in := d.ahead[0]; !in.isLeaving() {
			d.awaited++
			in.deployments = append(in.deployments, d)
			in.stop(d.Grace, d.For, model.Deployed, history.Detail{})
		}
	}
}

// continueDeployments follows the instance's start, or its removal.
func (in *instance) continueDeployments() {
	waiting := in.deployments // One of them may stop this instance in its next group.
	in.deployments = nil
	for _, d := range waiting {
		d.awaited--
		if d.awaited == 0 {
			d.stopNextGroup()
		}
	}
}
