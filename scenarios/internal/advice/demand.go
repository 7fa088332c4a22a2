package advice

import (
	"fmt"
	"math"
	"slices"

	"example.com/queuelab/scenarios/internal/advice/fluid"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
)

// demand says when the traced flows reach each entity, and when its consumers get through them.
type demand struct {
	*system
	end    float64 // until, or else when the last producer stops
	points int     // of all curves so far, against the budget
}

func newDemand(s *system) *demand {
	d := &demand{system: s}
	for _, p := range s.producers {
		d.end = max(d.end, p.offered.End())
	}
	if s.scenario.Until != model.Never {
		d.end = s.until
	}
	if !s.isTested(filter.SessionID.String()) { // A filter may pass some sessions and not others.
		for _, e := range s.entities {
			e.sessions = sessionsOf(e)
		}
	}
	return d
}

// timing is when a flow's messages come, before until.
func (d *demand) timing(f *flow) fluid.Curve {
	if d.noProducers {
		return fluid.Of(fluid.Segment{Messages: f.messages()})
	}
	pace, total := f.origin.offered, f.origin.offered.Total()
	if f.from != nil {
		pace, total = d.queueOf(f.from).Out, f.from.messages
	}
	d.points += len(pace)
	if total == 0 || d.points > d.budget {
		return nil
	}
	return pace.Scaled(f.messages()/total).Delayed(f.delay, f.notBefore).Until(d.until)
}

// arrivals adds up the timing of flows.
func (d *demand) arrivals(flows []*flow) fluid.Curve {
	curves := make([]fluid.Curve, len(flows))
	for i, f := range flows {
		curves[i] = d.timing(f)
	}
	return fluid.Sum(curves...)
}

// happens reports whether a run is likely to have any message of these flows.
func (d *demand) happens(flows ...*flow) bool {
	return likely(d.arrivals(flows).Total(), slices.ContainsFunc(flows, func(f *flow) bool { return f.byChance }))
}

// likely reports whether something is likely to happen at all, if it does so many times on average. By chance, a mean
// of 2 gives at least one in six runs of seven.
func likely(mean float64, byChance bool) bool {
	const slack = 0.999 // for rounding
	if byChance {
		return mean >= 2*slack
	}
	return mean >= slack
}

// queueOf passes an entity's messages through its consumers. What they send back to it is counted by a second pass.
func (d *demand) queueOf(e *entity) *fluid.Queue {
	if e.queue == nil {
		e.queue = new(fluid.Queue)
		for range 2 {
			*e.queue = fluid.Serve(d.arrivals(e.inflows), capacityChanges(e)...)
		}
	}
	return e.queue
}

// capacityChanges follows an entity's consumers through their starts and the crashes that have a fixed time.
func capacityChanges(e *entity) (changes []fluid.Change) {
	usable := 1.0 // Sessions may keep some handlers idle.
	if byHandlers := e.handlerCapacity(); byHandlers > 0 {
		usable = e.capacity() / byHandlers
	}
	for _, c := range e.readers {
		capacity, up := usable*c.capacity(), c.Start.Seconds()
		changes = append(changes, fluid.Change{At: up, Capacity: capacity})
		for _, crash := range c.crashes {
			lost := capacity
			if crash.Instance != model.AllInstances {
				lost /= float64(c.MostInstances())
			}
			if at := crash.At.Seconds(); at >= up {
				up = at + crash.For.Seconds()
				changes = append(changes, fluid.Change{At: at, Capacity: -lost}, fluid.Change{At: up, Capacity: lost})
			}
		}
	}
	return changes
}

// sessions is how an entity's messages are spread over sessions.
type sessions struct {
	known bool
	// Senders may share ids, so the number of sessions has two bounds.
	min, max float64
	numbered bool // a sender gives each message a session of its own
	random   bool
}

func sessionsOf(e *entity) (s sessions) {
	if !e.RequiresSession || len(e.inflows) == 0 {
		return s
	}
	seen := map[string]bool{}
	for _, f := range e.inflows {
		count, key := countIDs(f.session), fmt.Sprint(f.session)
		switch {
		case math.IsNaN(count):
			return sessions{}
		case math.IsInf(count, 1):
			s.numbered, count = true, math.Ceil(f.messages())
			s.max += count
		case !seen[key]:
			seen[key], s.max = true, s.max+count
		}
		s.min, s.random = max(s.min, count), s.random || isRandom(f.session)
	}
	s.known = true
	return s
}

// countIDs is how many ids a value can give: +Inf for one a message, and NaN if that is not known.
func countIDs(v model.Value) (n float64) {
	switch v.Kind {
	case model.Literal:
		return 1
	case model.Numbered:
		return math.Inf(1)
	case model.Between:
		return float64(v.High-v.Low) + 1
	case model.Cycle, model.Choice:
		seen := map[string]bool{}
		for _, option := range v.Options {
			if id := option.Literal.Text() + option.Text; !seen[id] {
				seen[id], n = true, n+countIDs(option)
			}
		}
		return n
	}
	return math.NaN()
}

// among is the sessions that so many messages in a row, out of total, are sure to belong to.
func (s sessions) among(messages, total float64) float64 {
	switch {
	case s.numbered:
		return messages * min(1, s.min/total)
	case s.random:
		unused := math.Exp(-messages / s.min)
		return s.min*(1-unused) - deviations*math.Sqrt(max(0, s.min*unused*(1-(1+messages/s.min)*unused)))
	}
	return min(messages, s.min)
}
