package report

import (
	"cmp"
	"slices"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/ordered"
	"example.com/queuelab/sim/study"
)

var (
	// harms are the counts that a designer would want to be 0.
	harms = []model.Metric{model.Lost, model.SendFailed, model.DuplicateRuns, model.OutOfOrder, model.MisroutedReplies,
		model.Expired, model.DeadLettered, model.Unauthorized, model.Throttled, model.LockLost}
	// severeHarms are reported even if no expectation names them. Order is not among them: any two handlers break it.
	severeHarms = []model.Metric{model.Lost, model.SendFailed, model.DuplicateRuns, model.MisroutedReplies,
		model.Expired, model.DeadLettered}
	// otherUnhandled are the other ways in which a message is not handled, which may be intended.
	otherUnhandled = []model.Metric{model.Unmatched, model.Pending, model.Cancelled}
	// unhandled are all the ways of not being completed.
	unhandled = append([]model.Metric{model.Lost, model.SendFailed, model.Expired, model.DeadLettered}, otherUnhandled...)
)

// rankHarms lists what went wrong in any of the variants. Serious harm is ranked by its kind (failed, left waiting,
// done twice), and within a kind by its size.
func rankHarms(variants []*study.Variant) (serious, lesser []measure) {
	size := func(m measure) (largest float64) {
		for _, v := range variants {
			if !harmless(v, m) {
				largest = max(largest, m.of(v).Value)
			}
		}
		return largest
	}
	occurred := func(metrics ...model.Metric) (measures []measure) {
		for _, metric := range metrics {
			if m := overall(metric); size(m) > 0 {
				measures = append(measures, m)
			}
		}
		return measures
	}
	for _, kind := range [][]model.Metric{study.Failures(), {model.Pending, model.SendPending}, {model.DuplicateRuns}} {
		measures := occurred(kind...)
		slices.SortStableFunc(measures, func(a, b measure) int { return cmp.Compare(size(b), size(a)) })
		serious = append(serious, measures...)
	}
	return serious, slices.Concat(occurred(model.MisroutedReplies), orderHarms(variants),
		occurred(model.Unmatched, model.Unauthorized, model.Throttled, model.LockLost, model.Cancelled))
}

// orderHarms gives the counts of messages out of order where that is a harm. It gives the overall count, unless
// some entities are out of order without harm; then it gives the counts of the others.
func orderHarms(variants []*study.Variant) []measure {
	var measures ordered.Set[measure]
	everywhere := true
	for _, v := range variants {
		for i := range v.First.Entities {
			e := &v.First.Entities[i]
			m := measure{e.Name, model.OutOfOrder}
			switch {
			case !e.Kind.CountsInVariant() || m.of(v).Value == 0:
			case !orderMatters(v, e.Name):
				everywhere = false
			default:
				measures.Add(m)
			}
		}
	}
	if measures.Items() != nil && everywhere {
		return []measure{overall(model.OutOfOrder)}
	}
	return measures.Items()
}

// harmless reports whether a count that is usually a harm is not one in this variant.
func harmless(v *study.Variant, m measure) bool {
	switch m.metric {
	case model.OutOfOrder:
		return !orderMatters(v, m.entity)
	case model.Pending, model.SendPending:
		return onlyInProgress(v, m.metric)
	}
	return false
}

// orderMatters reports whether messages with a sessionId finished out of order in an entity, or for "" in any. Other
// messages have no order to keep, unless the scenario expects one.
func orderMatters(v *study.Variant, entity string) bool {
	if entity == "" {
		isOfOrder := func(c study.Check) bool { return c.Metric == model.OutOfOrder }
		return v.SessionOutOfOrder("") || slices.ContainsFunc(v.Checks, isOfOrder)
	}
	return v.SessionOutOfOrder(entity) || v.ChecksOf(entity, model.OutOfOrder) != nil || v.ChecksOf("", model.OutOfOrder) != nil
}

// onlyInProgress reports whether the messages left at the end are no more than a healthy system always has in
// progress: about as many as arrive while one is being sent, or handled.
func onlyInProgress(v *study.Variant, left model.Metric) bool {
	const randomExcess, secondsToSend = 3, 1
	count := v.Estimate("", left).Value
	if v.Scenario.Until == model.Never {
		return count == 0
	}
	arrivalsIn := func(seconds float64, m model.Metric) float64 {
		return v.Estimate("", m).Value * seconds / v.Scenario.Until.Seconds()
	}
	if left == model.SendPending {
		return count <= arrivalsIn(secondsToSend, model.Offered)+randomExcess && count < v.Estimate("", model.Acknowledged).Value
	}
	slowest := v.Estimate("", model.LatencyMax)
	return slowest.Known && !slowest.AtLeast && count <= 2*arrivalsIn(slowest.Value, model.Enqueued)+randomExcess
}
