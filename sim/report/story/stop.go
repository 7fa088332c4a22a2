package story

import (
	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
)

// What an orderly stop does to a delivery.

func (d *delivery) workerStops(e *model.Event) {
	if !d.crashed && !d.stale() && d.running {
		l := d.copy.add(e, "%s is told to stop%s", d.workerName, topology.StopReason(e))
		if e.Until > e.At {
			l.note = "It takes no more messages, and this run may go on until " + units.FormatMoment(e.Until) + " (grace)"
		}
	}
}

func (d *delivery) isStopping() bool { return d != nil && d.run.State(d.worker).Stopping }

// killedRemark says why a delivery was lost with a worker whose grace had ended.
func (d *delivery) killedRemark(page Link, consequence string) remark {
	p := d.problem(graceTooShort)
	p.stop = d.stop.Cause
	when := "at once (grace is 0s)"
	if grace := d.stop.Until - d.stop.At; grace > 0 {
		when = "when its grace of " + topology.Span(grace) + " ended"
	}
	return remarkOf(page, "Its worker was told to stop"+topology.StopReason(&d.stop)+", and was killed "+when+". "+consequence, p)
}
