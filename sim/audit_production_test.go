package sim_test

import (
	"fmt"
	"math"
	"slices"
	"time"

	"example.com/queuelab/sim/model"
)

// production is what the auditor knows of stops, scaling, dependencies and end-to-end times.
type production struct {
	stoppingUntil map[worker]time.Duration
	present       map[worker]time.Duration // since when
	instanceTime  time.Duration
	workEnds      map[handlerKey]time.Duration // of the runs that have their places at their dependencies

	firstOffer      map[uint64]uint64 // the producer's message that each descends from
	offeredAt       map[uint64]time.Duration
	endToEnd        map[uint64]time.Duration
	countsInVariant map[string]bool
}

func newProduction(s *model.Scenario) production {
	counts := map[string]bool{}
	for _, e := range s.Entities() {
		counts[e.Name] = e.Kind.CountsInVariant()
	}
	return production{
		stoppingUntil: map[worker]time.Duration{}, present: map[worker]time.Duration{}, workEnds: map[handlerKey]time.Duration{},
		firstOffer: map[uint64]uint64{}, offeredAt: map[uint64]time.Duration{},
		endToEnd: map[uint64]time.Duration{}, countsInVariant: counts,
	}
}

func (a *auditor) followStop(e *model.Event) {
	by := worker{e.Consumer, e.Instance}
	graceEnds, stopping := a.stoppingUntil[by]
	switch e.Kind {
	case model.EventStop:
		if !stopping || e.Until < graceEnds {
			a.stoppingUntil[by] = e.Until
		}
	case model.EventRun:
		c := a.consumer(e.Consumer)
		goesOn := c.Mode == model.ReceiveAndDelete || c.Batched && c.Host == model.Functions ||
			slices.ContainsFunc(c.Handle, func(k model.Case) bool { return k.Then == model.ThenDefer })
		a.promise(e, !stopping || goesOn, "an instance that is stopping begins no run that another could")
	case model.EventStopped, model.EventCrash:
		a.promise(e, !stopping || e.At <= graceEnds, "a stop is over when its grace ends")
		a.promise(e, e.Cause != model.GraceEnded || e.At == graceEnds, "an instance is killed only when its grace ends")
		for h := range a.running {
			a.promise(e, h.worker != by || e.Kind == model.EventCrash, "an instance that has stopped in time cuts no run short")
		}
		delete(a.stoppingUntil, by)
	}
}

func (a *auditor) followInstances(e *model.Event) {
	by := worker{e.Consumer, e.Instance}
	since, present := a.present[by]
	switch {
	case e.Kind == model.EventScaleOut:
		a.promise(e, !present && e.Instance <= a.consumer(e.Consumer).Scale.Max, "a scaler adds only free instances, up to max")
		a.present[by] = e.At
	case e.Kind == model.EventRestart && !present:
		a.present[by] = e.At
	case e.Cause == model.ScaledIn:
		a.promise(e, e.Instance > a.consumer(e.Consumer).Scale.Min, "a scaler keeps min")
	case (e.Kind == model.EventStopped || e.Kind == model.EventCrash) && e.Until == model.Never && present:
		a.instanceTime += e.At - since
		delete(a.present, by)
	}
}

func (a *auditor) followDependencies(e *model.Event) {
	switch h := (handlerKey{worker{e.Consumer, e.Instance}, e.Handler}); e.Kind {
	case model.EventRun, model.EventRunResume:
		a.workEnds[h] = e.At + e.Span
	case model.EventRunWait, model.EventRunEnd, model.EventRunCut:
		delete(a.workEnds, h)
	}
}

// checkDependencies looks at an instant that is over.
func (a *auditor) checkDependencies(e *model.Event) {
	for _, d := range a.scenario.Dependencies {
		working := 0
		for h, end := range a.workEnds {
			if end > a.now && slices.Contains(a.consumer(h.consumer).DependsOn, d.Name) {
				working++
			}
		}
		a.promise(e, d.Concurrency == 0 || working <= d.Concurrency, "a dependency has no more runs than its concurrency")
	}
}

func (a *auditor) followEndToEnd(e *model.Event) {
	switch {
	case e.Kind == model.EventOffer && e.Parent == 0:
		a.firstOffer[e.Offer], a.offeredAt[e.Offer] = e.Offer, e.At
	case e.Kind == model.EventOffer:
		a.firstOffer[e.Offer] = a.firstOffer[e.Parent]
	case e.Kind == model.EventRunEnd && e.Cause == model.None && a.countsInVariant[e.Entity]:
		first := a.firstOffer[e.Offer]
		a.endToEnd[first] = e.At - a.offeredAt[first]
	}
}

// checkFigures works out the figures for a whole system in the plainest way, and compares them with the ledger's.
func (a *auditor) checkFigures(r *model.Result) error {
	instanceTime := a.instanceTime
	for _, since := range a.present {
		instanceTime += r.End - since
	}
	if got := r.Metrics.Get(model.InstanceHours).Value; math.Abs(got-instanceTime.Hours()) > 1e-9 {
		return fmt.Errorf("instanceHours is the time of all instances: %v, not %v", instanceTime.Hours(), got)
	}
	var times []float64
	for _, lasted := range a.endToEnd {
		times = append(times, lasted.Seconds())
	}
	if len(times) == 0 || r.Metrics.Get(model.Pending).Value+r.Metrics.Get(model.SendPending).Value > 0 || a.seen["park"] > 0 {
		return nil
	}
	slices.Sort(times)
	a.seen["end to end"]++
	for m, percent := range map[model.Metric]int{model.EndToEndP50: 50, model.EndToEndP99: 99, model.EndToEndMax: 100} {
		want, got := times[(percent*len(times)+99)/100-1], r.Metrics.Get(m).Value
		if math.Abs(got-want) > want/100 {
			return fmt.Errorf("end-to-end times reach to the last success that a message leads to: %v is %v, not %v", m, want, got)
		}
	}
	return nil
}
