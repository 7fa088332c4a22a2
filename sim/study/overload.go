package study

import (
	"math"
	"slices"
	"sync"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/model"
)

// overloadedEntities names the entities whose working consumers fell further and further behind for as long as
// messages arrived. Each is judged alone, so that a busy and healthy one cannot hide a small one. A single burst, a
// spike that drains, a consumer that is down or starts late, and a queue that nobody reads are not overload.
func overloadedEntities(s *model.Scenario, r *model.Result) (names []string) {
	staff := sync.OnceValue(func() staffing { return staffingOf(s) })
	for i := range r.Entities {
		e := &r.Entities[i]
		period, grew := backlogGrew(e.Series)
		if grew && staff().hasRunningConsumer(e.Name, period) {
			names = append(names, e.Name)
		}
	}
	if names == nil {
		return nil
	}
	steady := withSteadyArrivals(s)
	return slices.DeleteFunc(names, func(name string) bool { return !steady[name] })
}

// sendersOverloaded reports whether messages were offered faster than they could be sent, for as long as they came.
func sendersOverloaded(s *model.Scenario, r *model.Result) bool {
	_, grew := backlogGrew(r.Sends)
	return grew && len(withSteadyArrivals(s)) > 0
}

// backlogGrew reports whether the backlog grew all through the arrivals, and gives their second half.
func backlogGrew(series model.Series) (secondHalf model.Window, grew bool) {
	const parts = 4
	points := series.Points
	for len(points) > 0 && points[len(points)-1].Offered == 0 {
		points = points[:len(points)-1]
	}
	secondHalf.To = time.Duration(len(points)) * series.Step
	for len(points) > 0 && points[0].Offered == 0 {
		points = points[1:]
	}
	secondHalf.From = secondHalf.To - time.Duration(len(points))*series.Step/2
	if len(points) == 0 {
		return secondHalf, false
	}

	// Each part of the arrivals must leave a fair share of the final backlog, while consumers succeed in it.
	final := float64(points[len(points)-1].Backlog)
	count := min(parts, len(points))
	var before, offered float64
	for i := range count {
		part := points[i*len(points)/count : (i+1)*len(points)/count]
		var backlog, succeeded float64
		for _, p := range part {
			backlog += float64(p.Backlog)
			succeeded += float64(p.Succeeded)
			offered += float64(p.Offered)
		}
		backlog /= float64(len(part))
		if i > 0 && backlog-before < final/20 || i >= count/2 && succeeded == 0 {
			return secondHalf, false
		}
		before = backlog
	}
	// A queue that only just keeps up varies by about the square root of its arrivals.
	return secondHalf, final > 2*math.Sqrt(offered) && final >= 10
}

// staffing says who works on each entity, and what takes them down.
type staffing struct {
	consumers map[string][]*model.Consumer // by source
	downtimes map[string][]*model.Fault    // single crashes and stops, by consumer
}

func staffingOf(s *model.Scenario) staffing {
	staff := staffing{map[string][]*model.Consumer{}, map[string][]*model.Fault{}}
	for i := range s.Consumers {
		c := &s.Consumers[i]
		staff.consumers[c.Source()] = append(staff.consumers[c.Source()], c)
	}
	for i := range s.Faults {
		if f := &s.Faults[i]; (f.Kind == model.Crash || f.Kind == model.Stop) && f.Every == nil {
			staff.downtimes[f.Target] = append(staff.downtimes[f.Target], f)
		}
	}
	return staff
}

// hasRunningConsumer reports whether one of the entity's consumers is up for most of the period.
func (s staffing) hasRunningConsumer(entity string, period model.Window) bool {
	return slices.ContainsFunc(s.consumers[entity], func(c *model.Consumer) bool {
		down := func(f *model.Fault) bool {
			all := f.Instance == model.AllInstances || c.MostInstances() == 1
			return all && min(engine.Add(f.At, f.For), period.To)-max(f.At, period.From) > (period.To-period.From)/2
		}
		return c.Start <= period.From && !slices.ContainsFunc(s.downtimes[c.Name], down)
	})
}

// withSteadyArrivals finds the entities that a producer with a rate reaches, directly or through forwarding and handlers.
func withSteadyArrivals(s *model.Scenario) map[string]bool {
	// The message says where its reply goes, so a reply may reach any consumer. No entity has this name.
	const anyConsumer = "\x00"
	next := s.Forwarding()
	for i := range s.Consumers {
		c := &s.Consumers[i]
		next[anyConsumer] = append(next[anyConsumer], c.Source())
		for _, handle := range c.Handle {
			for n := range handle.Send {
				target := handle.Send[n].To
				if handle.Send[n].Reply {
					target = anyConsumer
				}
				next[c.Source()] = append(next[c.Source()], target)
			}
		}
	}
	var toVisit []string
	for i := range s.Producers {
		if p := &s.Producers[i]; p.Every > 0 || len(p.Stages) > 0 || p.Replay != nil {
			toVisit = append(toVisit, p.To)
		}
	}
	reached := map[string]bool{}
	for i := 0; i < len(toVisit); i++ {
		if name := toVisit[i]; !reached[name] {
			reached[name] = true
			toVisit = append(toVisit, next[name]...)
		}
	}
	return reached
}
