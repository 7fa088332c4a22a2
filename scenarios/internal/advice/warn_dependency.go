package advice

import (
	"fmt"
	"math"
	"slices"

	"example.com/queuelab/sim/kit/suggest"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// dependencyCheck compares a dependency's limits with what its consumers can ask of it.
type dependencyCheck struct {
	*adviser
	d     *model.Dependency
	users []*consumer
}

func (a *adviser) checkDependencies() {
	users, names := map[string][]*consumer{}, []string(nil)
	for _, c := range a.consumers {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(c.DependsOn))) {
			if users[name] == nil {
				names = append(names, name)
			}
			users[name] = append(users[name], c)
		}
	}
	for i := range a.scenario.Dependencies {
		d := &a.scenario.Dependencies[i]
		check := dependencyCheck{a, d, users[d.Name]}
		if check.users == nil {
			check.warnOfNoUser(names)
		} else if warned := check.checkMeanLoad(); !warned && !d.Waits {
			check.checkHandlers()
		}
	}
}

func (k dependencyCheck) warnOfNoUser(names []string) {
	fix := "add it to the dependsOn of each consumer that uses it"
	if closest := suggest.Closest(k.d.Name, names); closest != "" {
		fix = "give it the name " + closest
	}
	k.warn(UnusedDependency, at(k.d.Path()), "no consumer has "+k.d.Name+" in its dependsOn, so its limits change nothing", cure(fix))
}

// workTime is how long a run holds its place.
func (c *consumer) workTime() float64 { return max(c.timePerDelivery()-c.overhead, 0) }

// checkMeanLoad warns if no number of handlers could keep up, and reports whether it did.
func (k dependencyCheck) checkMeanLoad() bool {
	var rate, places float64
	for _, c := range k.users {
		paced := k.arrivals(slices.DeleteFunc(slices.Clone(c.source.inflows), func(f *flow) bool { return !f.origin.isPaced() }))
		if span := paced.End() - paced.Start(); span >= sustained && paced.Total() >= sustained {
			own := min(paced.Total()/span*c.capacity()/c.source.handlerCapacity(), c.capacity())
			rate, places = rate+own, places+own*c.workTime()
		}
	}
	const margin = 1.05 // for chance
	var problem string
	var more []model.Override
	if d := k.d; d.Concurrency > 0 && places > margin*float64(d.Concurrency) {
		problem = fmt.Sprintf("on average %s runs use %s at once, and it has room for %s",
			text.Number(places), d.Name, text.Count(d.Concurrency))
		more = append(more, setNumber(d.Path(), "concurrency", int(min(math.Ceil(places/targetUtilization), math.MaxInt32))))
	}
	if d := k.d; d.Rate > 0 && rate > margin*d.Rate {
		problem = fmt.Sprintf("on average %s runs a second use %s, and it allows %s", text.Number(rate), d.Name, text.Number(d.Rate))
		more = append(more, set(d.Path(), "rate", fmt.Sprintf("%d/s", whole(min(math.Ceil(rate/targetUtilization), model.MaxRate)))))
	}
	if more == nil {
		return false
	}
	fix := cure("give it more room", more...)
	if !k.d.Waits {
		fix = cure("give it more room and let runs wait", append(more, set(k.d.Path(), "whenFull", "wait"))...)
	}
	k.warn(DependencyOverload, at(k.d.Path(), "concurrency", "rate"), problem+", so no number of handlers keeps up", fix)
	return true
}

// checkHandlers warns if a backlog, as after an outage, would send more runs than the dependency takes.
func (k dependencyCheck) checkHandlers() {
	var handlers, rate, messages float64
	for _, c := range k.users {
		if c.effort.messages > 0 {
			handlers, rate, messages = handlers+c.handlers(), rate+c.handlers()/c.timePerDelivery(), messages+c.effort.messages
		}
	}
	d, first := k.d, k.users[0]
	var problem string
	var share float64 // of the handlers that fit
	switch {
	case d.Concurrency > 0 && handlers > float64(d.Concurrency) && (k.noProducers || messages > float64(d.Concurrency)):
		share = float64(d.Concurrency) / handlers
		problem = fmt.Sprintf("%s can use %s at once, and it has room for %s", counted(handlers, "handler"), d.Name, text.Count(d.Concurrency))
	case d.Rate > 0 && rate > d.Rate && (k.noProducers || messages > math.Ceil(d.Rate)):
		problem = fmt.Sprintf("%s can begin %s runs a second, and %s allows %s",
			counted(handlers, "handler"), text.Number(min(rate, model.MaxRate)), d.Name, text.Number(d.Rate))
	default:
		return
	}
	cures := []model.Cure{cure("let runs wait for their turn", set(d.Path(), "whenFull", "wait"))}
	instances := int(share * float64(first.MostInstances()) * (1 + 1e-9))
	if fits := first.Scale == nil || instances >= max(first.Scale.Min, first.Instances); len(k.users) == 1 && instances > 0 && fits {
		cures = append(cures, lower(first, first.InstancesKey(), instances))
	}
	k.warn(DependencyFlooded, at(d.Path(), "concurrency", "rate"),
		problem+"; with a backlog the other runs fail at once, and use up the attempts of good messages", cures...)
}
