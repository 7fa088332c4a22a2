package story

import (
	"fmt"
	"slices"
	"strings"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
)

// The run of a simulated handler on a delivery.

func (d *delivery) startRun(e *model.Event) {
	c, consumer := d.copy, d.consumer
	d.started, d.running, d.startedAt, d.work, d.handler = true, true, e.At, e.Span, e.Handler
	if e.Case > 0 && e.Case <= len(consumer.Handle) {
		d.handleCase = &consumer.Handle[e.Case-1]
	}
	if d.buffered && d.bufferLine.at == e.At {
		d.buffered, d.bufferLine.text = false, ""
	}
	work := "starts " + topology.Span(e.Span) + " of work"
	switch {
	case e.Resumed > 0:
		work = fmt.Sprintf("resumes from %s of saved work, with %s to go", topology.Span(e.Resumed), topology.Span(e.Span))
	case e.Span == 0:
		work = "runs the handler"
	}
	switch {
	case d.buffered:
		waited, behind := e.At-d.bufferLine.at, ""
		d.msg.waited += waited
		if consumer.PrefetchCount > 0 {
			d.msg.addPage(prefetchPage)
		}
		if n := d.run.runsOf(d.worker).begun - d.runsBefore; n > 0 {
			behind = " behind " + text.Plural(n, "other run")
		}
		d.workLine = c.add(e, "After %s%s, %s takes %s and %s", topology.Span(waited), behind, d.workerName, d.name(), work)
		if d.stale() && c.entity.Service == model.ServiceBus && consumer.Mode == model.PeekLock {
			d.workLine.note = "Its lock has expired, but the client still gives it to the handler" // SB-PRE-3
		}
	case d.line != nil && e.At-d.at <= d.run.latency(c.entity):
		d.line.text += " and " + work
		d.workLine = d.line
	default:
		d.workLine = c.add(e, "%s %s", d.workerName, work)
	}
	d.workPhrase = work
	d.noteSlowDependency(e)
}

func (d *delivery) checkpoint(e *model.Event) {
	if d.checkpointLine == nil {
		d.checkpointLine = d.copy.add(e, "")
	}
	where, page := "outside the broker", comparedPage
	if d.copy.onStorage() {
		where, page = "in the message itself", updatePage
	} else if d.consumer.KeepState == model.InSessionState {
		where, page = "in the session's state", sessionsPage
	}
	d.msg.addPage(page)
	d.checkpointLine.text = fmt.Sprintf("%s saves its progress %s (checkpointEvery)", d.workerName, where)
	d.checkpointLine.note = fmt.Sprintf("By %s, %s of work is saved", units.FormatMoment(e.At), topology.Span(e.Span))
}

func (d *delivery) endRun(e *model.Event) {
	c := d.copy
	d.running = false
	handler := "The handler"
	overlaps := slices.ContainsFunc(d.msg.held, func(other *delivery) bool { return other != d && other.copy == c })
	if c.holder != d && c.holder != nil || overlaps {
		handler += " of " + d.label()
	}
	switch e.Cause {
	case model.None:
		d.succeed(e, handler)
	case model.Crashed:
		d.crashed = true
		if d.handleCase != nil && d.handleCase.Silent {
			d.crash.Cause = model.SilentCrash
			c.add(e, "%s makes %s hang%s", handler, d.workerName, caseNote(d.handleCase, e))
		} else {
			c.add(e, "%s makes %s crash%s", handler, d.workerName, caseNote(d.handleCase, e))
		}
	case model.DeadLetteredByHandler:
		c.add(e, "%s rejects it%s", handler, caseNote(d.handleCase, e))
	case model.DeferredByHandler:
		c.add(e, "%s is not ready for it%s", handler, caseNote(d.handleCase, e))
	default:
		d.fail(e, handler)
	}
}

func (d *delivery) fail(e *model.Event, handler string) {
	c, consumer := d.copy, d.consumer
	d.failed = true
	timeout := "(functionTimeout is " + topology.Span(consumer.FunctionTimeout) + ")"
	switch e.Cause {
	case model.DependencyDown:
		p := d.problem(dependencyDown)
		p.limit = d.run.longestOutage(consumer.DependsOn...)
		d.failure = remark{problems: []problem{p}}
		c.add(e, "%s fails: %s is down (dependsOn)", handler, text.List(consumer.DependsOn, "or"))
	case model.DependencyFull:
		d.failForRoom(e, handler)
	case model.FunctionTimedOut:
		d.failure = remarkOf(functionTimeoutPage, "An invocation that passes functionTimeout fails, as if it had thrown.",
			d.problem(functionTimedOut))
		allowed := topology.Span(d.work) + " of work" // The run's event gave only the time that it would be allowed.
		d.workLine.text = strings.Replace(d.workLine.text, allowed, "more than "+allowed, 1)
		c.add(e, "The function times out, and the host restarts its worker process %s", timeout)
	case model.WorkerRestarted: // FN-CFG-5
		d.failure = remarkOf(functionTimeoutPage,
			"One invocation that times out restarts the worker process, and every invocation in it fails.",
			d.problem(functionTimedOut))
		c.add(e, "%s fails: another invocation has timed out, and the host restarts the worker process that runs both %s",
			handler, timeout)
	case model.HandlerFailed:
		l := c.add(e, "%s throws%s", handler, caseNote(d.handleCase, e))
		if c.onStorage() && !d.onFunctions() && consumer.BackOff == nil &&
			(consumer.MaxDequeueCount == 0 || d.count < consumer.MaxDequeueCount) {
			l.note = "The message is left to reappear"
		}
	default:
		c.add(e, "%s fails: %s", handler, d.run.whyCallFailed(e.Cause))
	}
}

func (d *delivery) succeed(e *model.Event, handler string) {
	c := d.copy
	l := c.add(e, "%s succeeds", handler)
	l.note = d.msg.addSuccess(c, d, e)
	clientSettles := d.consumer.AutoCompleteMessages && c.entity.Service == model.ServiceBus || d.onFunctions() && c.onStorage()
	if d.handleCase != nil && d.handleCase.Then == model.ThenIgnore && !clientSettles && c.state != model.Taken {
		d.ignored = true
		l.text += ", but leaves the message unsettled"
	}
}

// caseNote names the item of handle that decided a run.
func caseNote(c *model.Case, runEnd *model.Event) string {
	switch {
	case c == nil:
		return ""
	case c.When != nil:
		return fmt.Sprintf(" (handle: when %s)", c.When)
	case c.Chance < 1:
		return fmt.Sprintf(" (handle: a chance of %s)", text.Percent(c.Chance))
	case c.During != model.Always():
		return fmt.Sprintf(" (handle: from %s to %s)", units.FormatMoment(c.During.From), units.FormatMoment(c.During.To))
	case runEnd.Cause == model.HandlerFailed && c.Then != model.ThenFail:
		return ", as one of its sends failed"
	}
	return " (handle)"
}
