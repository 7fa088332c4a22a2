package story

import (
	"slices"
	"strings"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// How a run meets a dependency that is full or slow.

// limitsNote gives a dependency's limits as a scenario has them.
func limitsNote(d *model.Dependency) string {
	var limits []string
	if d.Concurrency > 0 {
		limits = append(limits, "concurrency is "+text.Count(d.Concurrency))
	}
	if d.Rate > 0 {
		limits = append(limits, "rate is "+text.Number(d.Rate)+"/s")
	}
	return " (" + strings.Join(limits, ", ") + ")"
}

func (d *delivery) waitForDependency(e *model.Event) {
	if d.workLine != nil && !d.waitsForTurn {
		d.workLine.text = strings.Replace(d.workLine.text, d.workPhrase, "runs the handler", 1)
	}
	d.waitsForTurn = true
	l := d.copy.add(e, "%s is full, so the handler waits its turn", e.Target)
	if i := slices.IndexFunc(d.run.Dependencies, func(limits model.Dependency) bool { return limits.Name == e.Target }); i >= 0 {
		l.text += limitsNote(&d.run.Dependencies[i])
	}
}

func (d *delivery) resumeRun(e *model.Event) {
	waited := e.At - d.startedAt
	d.msg.waited += waited
	d.waitsForTurn, d.waitedForTurn, d.startedAt, d.work = false, true, e.At, e.Span
	d.workLine = d.copy.add(e, "After %s it has its turn, and starts %s of work", topology.Span(waited), topology.Span(e.Span))
	d.noteSlowDependency(e)
}

func (d *delivery) noteSlowDependency(e *model.Event) {
	for _, name := range d.consumer.DependsOn {
		if d.run.SlowEnd(name) > e.At && e.Span > 0 {
			d.workLine.text += ", slowed by " + name
			return
		}
	}
}

// refusingLimits lists the dependencies at which the consumer's runs fail when they are full.
func (r *runStats) refusingLimits(c *model.Consumer) []*model.Dependency {
	return slices.DeleteFunc(c.LimitsOf(r.Dependencies), func(d *model.Dependency) bool { return d.Waits })
}

func (d *delivery) failForRoom(e *model.Event, handler string) {
	var full []string
	for _, limits := range d.run.refusingLimits(d.consumer) {
		full = append(full, limits.Name+" is full"+limitsNote(limits))
	}
	d.failure = remark{problems: []problem{d.problem(dependencyFull)}}
	d.copy.add(e, "%s fails at once: %s", handler, text.List(full, "or"))
}
