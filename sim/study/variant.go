package study

import (
	"example.com/queuelab/sim/model"
)

// Variant is the result of one variant over all its replications.
type Variant struct {
	Scenario     *model.Scenario
	Replications int
	First        *model.Result // the first replication, which charts and traces show
	Checks       []Check

	checksOf        map[checked][]Check
	samples         map[string][]sample // by entity ("" for the variant), then by metric
	overloads       map[string]int      // the replications in which each entity was overloaded, and for "" any
	senderOverloads int                 // the replications in which senders were overloaded
	unordered       map[string]bool     // entities in which a message with a sessionId finished out of order, and "" if any
}

// checked is what a check is about.
type checked struct {
	entity string
	metric model.Metric
}

// Check is an expectation or requirement with the mean that it was compared with.
type Check struct {
	model.Expectation
	Got Estimate
	OK  bool
}

// Estimate returns the mean of an entity's metric, or the variant's for "". It is unknown if there is no such entity.
func (v *Variant) Estimate(entity string, m model.Metric) Estimate {
	return v.sample(entity, m).estimate()
}

// ChecksOf returns the checks of an entity's metric, or of the variant's for "". It is nil if there are none.
func (v *Variant) ChecksOf(entity string, m model.Metric) []Check {
	return v.checksOf[checked{entity, m}]
}

// Difference estimates this variant's figure less the other's. Replication n of each had the same arrivals and work,
// so they are compared pair by pair, which cancels most of the chance.
func (v *Variant) Difference(other *Variant, entity string, m model.Metric) Estimate {
	ours, theirs := v.sample(entity, m), other.sample(entity, m)
	var differences sample
	for i := range min(ours.count, theirs.count) {
		a, b := ours.at(i), theirs.at(i)
		differences.add(model.Figure{Value: a.Value - b.Value, Known: a.Known && b.Known})
	}
	return differences.estimate()
}

// Overloaded reports whether, in most replications, a backlog kept growing for as long as messages arrived, in an
// entity or with the senders. Latency then says more about the length of the run than about the design.
func (v *Variant) Overloaded() bool { return v.IsOverloaded("") }

// IsOverloaded is [Variant.Overloaded] for one entity.
func (v *Variant) IsOverloaded(entity string) bool { return 2*v.overloads[entity] > v.Replications }

// OverloadedEntities names the entities that were overloaded in most replications.
func (v *Variant) OverloadedEntities() (names []string) {
	for i := range v.First.Entities {
		if name := v.First.Entities[i].Name; v.IsOverloaded(name) {
			names = append(names, name)
		}
	}
	return names
}

// SendersOverloaded reports whether the backlog of unsent messages kept growing, in most replications.
func (v *Variant) SendersOverloaded() bool { return 2*v.senderOverloads > v.Replications }

// SessionOutOfOrder reports whether a message with a sessionId finished out of order in the entity, or for "" in any, in
// any replication.
func (v *Variant) SessionOutOfOrder(entity string) bool { return v.unordered[entity] }

func (v *Variant) sample(entity string, m model.Metric) sample {
	if samples, ok := v.samples[entity]; ok {
		return samples[m]
	}
	return sample{}
}

func (v *Variant) add(r *model.Result) {
	if v.First == nil {
		v.First, v.samples = r, map[string][]sample{}
		v.overloads, v.unordered = map[string]int{}, map[string]bool{}
	}
	v.Replications++
	overloaded := overloadedEntities(v.Scenario, r)
	for _, name := range overloaded {
		v.overloads[name]++
	}
	senders := sendersOverloaded(v.Scenario, r)
	if senders {
		v.senderOverloads++
	}
	if len(overloaded) > 0 || senders {
		v.overloads[""]++
	}
	metrics := model.AllMetrics()
	record := func(entity string, figures *model.Metrics) {
		if v.samples[entity] == nil {
			v.samples[entity] = make([]sample, len(metrics))
		}
		samples := v.samples[entity]
		for _, m := range metrics {
			samples[m].add(figures.Get(m))
		}
	}
	record("", &r.Metrics)
	for i := range r.Entities {
		e := &r.Entities[i]
		record(e.Name, &e.Metrics)
		if e.SessionOutOfOrder {
			v.unordered[e.Name], v.unordered[""] = true, true
		}
	}
}

func (v *Variant) setChecks(expectations []model.Expectation) {
	v.Checks, v.checksOf = v.check(expectations), map[checked][]Check{}
	for _, c := range v.Checks {
		key := checked{c.Entity, c.Metric}
		v.checksOf[key] = append(v.checksOf[key], c)
	}
}

func (v *Variant) check(expectations []model.Expectation) []Check {
	checks := make([]Check, len(expectations))
	for i, e := range expectations {
		got := v.Estimate(e.Entity, e.Metric)
		checks[i] = Check{e, got, e.MetBy(got.Figure)}
	}
	return checks
}
