package story

import (
	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/model"
)

// disconnect tells a broken connection once for each delivery. A session's release has a line of its own, and a Storage
// message is held by no connection.
func (c *copyLog) disconnect(e *model.Event) {
	d := c.holder
	if d == nil || d.worker != topology.WorkerOf(e) || d.stale() || d.crashed || d.exited || d.disconnectLine != nil {
		return
	}
	d.disturbed = true
	if c.state != model.Locked || c.entity.RequiresSession {
		return
	}
	d.disconnectLine = c.add(e, "A disconnect breaks %s's connection", d.workerName)
	d.disconnectLine.note = "We assume that the lock stays" // SB-LOCK-14
	if d.running {
		d.disconnectLine.note += ", and nothing stops the handler"
	}
}

// wasJustDisconnected reports whether an event comes of a disconnect of the delivery's worker.
func (d *delivery) wasJustDisconnected(e *model.Event) bool {
	return d.run.State(d.worker).DisconnectedAt == e.At
}

// breaker names the fault that has just broken the connection of the copy's holder. It is "" if there was none.
func (c *copyLog) breaker(e *model.Event) string {
	switch {
	case c.run.State(c.actor(e)).DisconnectedAt == e.At:
		return "A disconnect"
	case !c.byExternal(e) || c.run.OutageEnd(c.entity.Service.String()) > e.At:
		return "The outage"
	}
	return ""
}

// loseWithConnection tells the loss of a copy that the broker has removed, and that no handler has yet.
func (c *copyLog) loseWithConnection(e *model.Event) {
	what := "the message is lost on its way"
	if c.holder != nil && c.holder.buffered { // SB-PRE-12
		what = "its prefetch buffer is lost with it"
	}
	c.add(e, "%s breaks %s's connection, and %s", c.breaker(e), c.actorName(e), what)
}
