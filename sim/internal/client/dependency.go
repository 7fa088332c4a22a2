package client

import (
	"cmp"
	"math"
	"slices"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/model"
)

// dependency plays the limits of a [model.Dependency]. Every run takes its places in the scenario's order of dependencies,
// so no two runs wait for each other.
type dependency struct {
	*model.Dependency
	pool    *Pool
	index   uint32
	inUse   int
	waiting container.List // handlers, by index plus 1
	timed   bool           // a dependencyHasRoom event is scheduled

	// The rate is a whole number of runs in each window of about a second. What a window leaves unused does not carry over.
	window          time.Duration
	perWindow, used int
	windowEnds      time.Duration
}

// addDependencies returns those that have a limit, by name.
func (p *Pool) addDependencies() map[string]*dependency {
	limited := map[string]*dependency{}
	for i := range p.Scenario.Dependencies {
		d := &dependency{Dependency: &p.Scenario.Dependencies[i], pool: p, index: uint32(i)}
		if d.Rate > 0 {
			runs := math.Ceil(d.Rate)
			d.perWindow, d.window = int(runs), time.Duration(math.Round(runs/d.Rate*float64(time.Second)))
		}
		p.dependencies = append(p.dependencies, d)
		if d.HasLimit() {
			limited[d.Name] = d
		}
	}
	return limited
}

// addLimits finds what [model.Consumer.LimitsOf] would, and visits no other consumer's dependencies.
func (c *consumer) addLimits(limited map[string]*dependency) {
	for _, name := range c.DependsOn {
		if d := limited[name]; d != nil {
			c.limits = append(c.limits, d)
		}
	}
	slices.SortFunc(c.limits, func(a, b *dependency) int { return cmp.Compare(a.index, b.index) })
	c.limits = slices.Compact(c.limits)
}

func (d *dependency) hasPlace() bool { return d.Concurrency == 0 || d.inUse < d.Concurrency }

func (d *dependency) hasRate() bool {
	return d.Rate == 0 || d.used < d.perWindow || d.pool.now() >= d.windowEnds
}

func (d *dependency) take() {
	d.inUse++
	if now := d.pool.now(); d.Rate > 0 && now >= d.windowEnds {
		d.used, d.windowEnds = 0, engine.Add(now.Truncate(d.window), d.window)
	}
	d.used++
}

// planAdmission has the first waiter admitted when there is room. If places are short, the next one that is left plans it.
func (d *dependency) planAdmission() {
	if d.timed || d.waiting.Head == 0 || !d.hasPlace() {
		return
	}
	at := d.pool.now()
	if !d.hasRate() {
		at = d.windowEnds
	}
	d.timed = true
	d.pool.Clock.At(at, event(dependencyHasRoom, d.index, 0))
}

func (d *dependency) admit() {
	d.timed = false
	for d.waiting.Head != 0 && d.hasPlace() && d.hasRate() {
		h := d.pool.handlers[d.waiting.Head-1]
		h.stopWaiting()
		d.take()
		h.places++
		if h.takePlaces(); h.waitsFor != nil {
			h.recordWait()
		} else {
			h.resumeRun()
		}
	}
	d.planAdmission()
}

// dependencyUse is what a run has of its consumer's dependencies.
type dependencyUse struct {
	places   int         // it holds one in the first so many that have limits
	waitsFor *dependency // nil: none
	timeout  engine.Timer
	work     time.Duration // that it has ahead, before any slowdown
	waited   time.Duration
	slowBy   float64 // 0: it is not slowed
}

// takePlaces takes those that the run still needs, until it has all, has to wait, or fails.
func (h *handler) takePlaces() {
	for limits := h.in.consumer.limits; h.places < len(limits); h.places++ {
		switch d := limits[h.places]; {
		case d.waiting.Head == 0 && d.hasPlace() && d.hasRate():
			d.take()
		case d.Waits:
			h.waitsFor = d
			h.pool.waitLinks.Ensure(h.index + 1)
			h.pool.waitLinks.Push(&d.waiting, h.index+1)
			d.planAdmission()
			return
		default:
			h.failure = model.DependencyFull
			return
		}
	}
}

// beginWait lets only a timeout end the run for now.
func (h *handler) beginWait() {
	h.recordWait()
	h.workEndsAt = engine.Add(h.pool.now(), h.timeAllowed())
	if h.workEndsAt != model.Never {
		h.timeout = h.pool.Clock.StartTimer(h.workEndsAt, h.in.event(workEnds, h.index))
	}
}

func (h *handler) recordWait() {
	if log := h.pool.log; log.Verbose {
		h.current.record(model.EventRunWait).Handler = h.number
		log.SetDetail(len(log.Records)-1, history.Detail{Target: h.waitsFor.Name})
	}
}

func (h *handler) stopWaiting() {
	h.pool.waitLinks.Remove(&h.waitsFor.waiting, h.index+1)
	h.waitsFor = nil
}

func (h *handler) resumeRun() {
	h.pool.Clock.Cancel(h.timeout)
	h.waited = h.pool.now() - h.startedAt
	span := h.spanOf(h.work)
	if h.pool.log.Verbose {
		r := h.current.record(model.EventRunResume)
		r.Span, r.Handler = span, h.number
	}
	h.beginWork(span)
	h.planCheckpoint()
}

func (h *handler) leaveDependencies() {
	if h.waitsFor != nil {
		h.stopWaiting()
		h.pool.Clock.Cancel(h.timeout)
	}
	for _, d := range h.in.consumer.limits[:h.places] {
		d.inUse--
		d.planAdmission()
	}
	h.places = 0
}

// progress is how much of the message's work is done, at its usual speed.
func (h *handler) progress() time.Duration {
	worked := h.pool.now() - h.startedAt - h.waited
	if h.slowBy > 0 {
		worked = time.Duration(float64(worked) / h.slowBy)
	}
	return h.resumed + worked
}
