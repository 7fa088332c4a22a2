package story

import (
	"fmt"
	"slices"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
)

// What a real program does with a copy, and what faults do to that program. A broker sees its calls, and none of its work.

// maxRealDeliveries is how many of one copy's are remembered, for a call that comes late.
const maxRealDeliveries = 16

// realUse is what a copy knows of the real program.
type realUse struct {
	deliveries []*delivery // the latest last
	updates    int         // on Storage, by any client
	removal    *removal
	skipLine   *line
	skipped    time.Duration // in that line
}

// addReal numbers the delivery's pop receipt: each Get and each Update of a message gives the next.
func (c *copyLog) addReal(d *delivery) {
	d.firstReceipt, d.lastReceipt = d.count+c.real.updates, d.count+c.real.updates
	if len(c.real.deliveries) == maxRealDeliveries {
		c.real.deliveries = slices.Delete(c.real.deliveries, 0, 1)
	}
	c.real.deliveries = append(c.real.deliveries, d)
	if state := c.run.State(d.worker); !state.Up && state.Crash.Cause == model.SilentCrash {
		d.crashed, d.crash = true, state.Crash
		d.line.text = d.workerName + " has hung, but its connection still takes it"
	}
}

func (c *copyLog) countUpdate() {
	c.real.updates++
	if c.holder != nil {
		c.holder.lastReceipt++
	}
}

// heldByReal returns the delivery under whose lock or timeout the real program has the copy, or nil.
func (c *copyLog) heldByReal() *delivery {
	if d := c.holder; d != nil && d.real && !d.stale() {
		return d
	}
	return nil
}

// observeProgram takes a crash, an exit, an outage or a skip.
func (c *copyLog) observeProgram(e *model.Event) {
	if e.Kind == model.EventSkip {
		c.skip(e)
		return
	}
	d, ends := c.heldByReal(), e.Kind == model.EventExit || e.Kind == model.EventCrash && c.run.IsReal(e.Consumer)
	switch {
	case ends && c.real.removal != nil:
		c.programEnds(e)
	case d == nil || d.crashed || d.exited:
	case e.Kind == model.EventExit:
		d.exited = true
		c.add(e, "%s ends by itself, and has not %s it", d.workerName, c.on("settled", "deleted"))
	case ends:
		d.workerCrashes(e)
	case e.Kind == model.EventOutage && e.Target == c.entity.Service.String() && !d.disturbed:
		d.disturbed = true
		c.add(e, "An outage of %s begins, and lasts until %s", c.entity.Service.Title(), units.FormatMoment(e.Until))
	}
}

// skip keeps one line for skips that follow each other.
func (c *copyLog) skip(e *model.Event) {
	if c.state == model.Gone || c.isUnread() {
		return
	}
	if d := c.heldByReal(); d != nil {
		d.disturbed = true
	}
	if c.real.skipLine == nil || c.real.skipLine != c.lines[len(c.lines)-1] {
		c.real.skipLine, c.real.skipped = c.addPlain(e.At, ""), 0
	}
	c.real.skipped += e.Span
	c.real.skipLine.text = "The run skips " + topology.Span(c.real.skipped)
}

// replyLost tells a lost reply to a call other than a send. One of Storage may name only the copy's number.
func (c *copyLog) replyLost(e *model.Event) {
	isGone := c.state == model.Gone && (c.real.removal == nil || c.real.removal.At < e.At)
	d := c.holder
	if d == nil || !d.real || e.Copy != c.number || e.EntityID != c.entity.ID || e.Offer == 0 && isGone {
		return
	}
	d.disturbed = true
	switch {
	case c.state == model.Taken: // Its loss is told.
	case topology.IsReceive(e.Operation) || e.Operation == model.OpReceiveDeferred:
		d.neverArrived = true
		c.add(e, "The answer, with the message in it, never reaches %s", d.workerName)
	default:
		d.unanswered = true
		c.add(e, "The answer to its %s never reaches %s", e.Operation, d.workerName)
	}
}

// receiptRefused tells why a Delete or an Update has failed. The event has the receipt's number in the place of a count.
func (c *copyLog) receiptRefused(e *model.Event) {
	i := slices.IndexFunc(c.real.deliveries, func(d *delivery) bool { return d.firstReceipt <= e.Delivery && e.Delivery <= d.lastReceipt })
	switch {
	case i < 0:
		c.add(e, "%s's %s is rejected: that pop receipt is no longer valid", e.Consumer, e.Operation) // SQ-POP-1
	case e.Delivery < c.real.deliveries[i].lastReceipt: // SQ-POP-2
		d := c.real.deliveries[i]
		c.add(e, "%s cannot %s it: its own Update has replaced that pop receipt", d.workerName, operationVerbs[e.Operation])
		if !d.disturbed {
			c.msg.lateCall = remarkOf(updatePage, "Each Update returns a new pop receipt, and only the latest is valid.")
		}
	default:
		c.real.deliveries[i].lockLost(e)
	}
}

// describeTries explains why one send of a program can be several messages in a story.
func describeTries(lineages []*lineage) string {
	first := lineages[0].messages[0]
	if len(lineages) < 2 || !first.run.IsReal(first.send.client) || first.worst() != Refused {
		return ""
	}
	return " An SDK repeats a send that has failed, and to the broker each try is a new message."
}

func reasonNote(e *model.Event) string {
	const longest = 100
	if e.Reason == "" {
		return ""
	}
	return fmt.Sprintf(" with the reason %q", text.Truncate(e.Reason, longest))
}
