package report

import (
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/study"
)

// variantList is the variants of a comparison, with the questions that a report asks of them all.
type variantList []*study.Variant

func (vs variantList) replications() int {
	return slices.MaxFunc(vs, func(a, b *study.Variant) int { return a.Replications - b.Replications }).Replications
}

// named returns the variant of this name, or nil.
func (vs variantList) named(name string) *study.Variant {
	if i := slices.IndexFunc(vs, func(v *study.Variant) bool { return v.Scenario.Variant == name }); i >= 0 {
		return vs[i]
	}
	return nil
}

func (vs variantList) isLowerBound(m measure) bool {
	return slices.ContainsFunc(vs, func(v *study.Variant) bool { return m.of(v).AtLeast })
}

// mayRollBack reports whether sends failed in a variant that uses transactions.
func (vs variantList) mayRollBack() bool {
	usesTransactions := func(c model.Consumer) bool {
		return slices.ContainsFunc(c.Handle, func(c model.Case) bool { return c.Transaction })
	}
	return slices.ContainsFunc(vs, func(v *study.Variant) bool {
		return v.Estimate("", model.SendFailed).Value > 0 && slices.ContainsFunc(v.Scenario.Consumers, usesTransactions)
	})
}

func (vs variantList) end() (end time.Duration) {
	for _, v := range vs {
		end = max(end, v.First.End)
	}
	return end
}

func (vs variantList) anyNonZero(m measure) bool {
	return slices.ContainsFunc(vs, func(v *study.Variant) bool { return m.of(v).Value != 0 })
}

// worthShowing reports whether a measure deserves a row. The cost of a million messages is shown only in place of a
// missing monthly cost, and end-to-end times only where a message has several hops.
func (vs variantList) worthShowing(m measure) bool {
	switch {
	case !vs.anyNonZero(m):
		return false
	case m.metric == model.CostPerMillion:
		return vs.lacksCost()
	case m.metric == model.PeakInstances || m.metric == model.InstanceHours:
		return vs.instancesMatter()
	}
	return representative(m.metric) != model.EndToEndP99 || vs.anyScenario(hasHops)
}

const hopNote = "Latency is a single hop. End to end also counts the messages that handlers send."

// hasHops reports whether handlers send messages on.
func hasHops(s *model.Scenario) bool {
	return slices.ContainsFunc(s.Consumers, func(c model.Consumer) bool {
		return slices.ContainsFunc(c.Handle, func(k model.Case) bool { return len(k.Send) > 0 })
	})
}

// leadingTimes are the median and the p99 that a report leads with.
func leadingTimes(hops bool) (p50, p99 model.Metric) {
	if hops {
		return model.EndToEndP50, model.EndToEndP99
	}
	return model.LatencyP50, model.LatencyP99
}

// label names a metric in a table that may have end-to-end times beside it.
func (vs variantList) label(m model.Metric) string {
	if rest, isLatency := strings.CutPrefix(m.Label(), "Latency"); isLatency && vs.anyScenario(hasHops) {
		return "Single hop" + rest
	}
	return m.Label()
}

func (vs variantList) scenarios() (all []*model.Scenario) {
	for _, v := range vs {
		all = append(all, v.Scenario)
	}
	return all
}

// lacksCost reports whether some variant's messages are a burst, which has no monthly cost.
func (vs variantList) lacksCost() bool {
	return slices.ContainsFunc(vs, func(v *study.Variant) bool {
		return isBurst(v.Estimate("", model.Cost), v.Estimate("", model.Offered))
	})
}

func isBurst(cost, offered study.Estimate) bool { return !cost.Known && offered.Value > 0 }

// expects reports whether any variant has an expectation of the measure.
func (vs variantList) expects(m measure) bool {
	return slices.ContainsFunc(vs, func(v *study.Variant) bool { return m.checksIn(v) != nil })
}

// expected lists what the expectations name: every variant's first, then every variant's second, and so on. Within
// each round, a measure that more variants name comes first.
func (vs variantList) expected() (measures []measure) {
	listed := map[measure]bool{}
	for i, more := 0, true; more; i++ {
		start, votes := len(measures), map[measure]int{}
		for _, v := range vs {
			if i >= len(v.Checks) {
				continue
			}
			m := measureOf(v.Checks[i])
			votes[m]++
			if !listed[m] {
				listed[m], measures = true, append(measures, m)
			}
		}
		slices.SortStableFunc(measures[start:], func(a, b measure) int { return votes[b] - votes[a] })
		more = len(votes) > 0
	}
	return measures
}

// entities lists those of all variants that held anything or that an expectation names.
func (vs variantList) entities() (entities []model.Entity) {
	seen, named := map[string]bool{}, map[string]bool{}
	for _, m := range vs.expected() {
		named[m.entity] = true
	}
	for _, v := range vs {
		for i := range v.First.Entities {
			e := v.First.Entities[i].Entity
			if !seen[e.Name] && (named[e.Name] || v.Estimate(e.Name, model.Enqueued).Value > 0) {
				seen[e.Name], entities = true, append(entities, e)
			}
		}
	}
	return entities
}

// isOnlyEntity reports whether the entity is the only one that counts, in each variant that has it.
func (vs variantList) isOnlyEntity(entity string) bool {
	return !slices.ContainsFunc(vs, func(v *study.Variant) bool {
		if !v.Estimate(entity, model.Enqueued).Known {
			return false
		}
		contradicts := func(e model.EntityResult) bool { return e.Kind.CountsInVariant() != (e.Name == entity) }
		return slices.ContainsFunc(v.First.Entities, contradicts)
	})
}

func quotedNames(variants []*study.Variant) (names []string) {
	for _, v := range variants {
		names = append(names, quoted(v.Scenario.Variant))
	}
	return names
}
