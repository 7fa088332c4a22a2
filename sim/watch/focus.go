package watch

import (
	"cmp"
	"math"
	"slices"

	"example.com/queuelab/sim/model"
)

// maxFigures is how many figures stand above each side, if there is room.
const maxFigures = 3

// harms are the counts that a design should keep low, the worst first.
var harms = []model.Metric{
	model.Lost, model.DuplicateRuns, model.Expired, model.MisroutedReplies, model.SendFailed, model.DeadLettered, model.Unmatched,
	model.LockLost, model.Unauthorized, model.Throttled, model.OutOfOrder, model.Pending, model.Reruns,
}

// otherFigures can tell variants apart that do the same harm.
var otherFigures = []model.Metric{model.Completed, model.DuplicatesDropped, model.LatencyMean, model.LastRunEnd, model.Calls}

func figureOf(result *model.Result, f model.FocusFigure) model.Figure {
	if metrics := result.MetricsOf(f.Entity); metrics != nil {
		return metrics.Get(f.Metric)
	}
	return model.Figure{}
}

func isAboutOrder(f model.FocusFigure) bool { return f.Metric == model.OutOfOrder }

// valueOf is asked for every expectation, and there may be one for each entity.
func valueOf(run *preview, f model.FocusFigure) float64 {
	if run.metrics == nil {
		run.metrics = map[string]*model.Metrics{"": &run.result.Metrics}
		for i := range slices.Backward(run.result.Entities) {
			run.metrics[run.result.Entities[i].Name] = &run.result.Entities[i].Metrics
		}
	}
	if metrics := run.metrics[f.Entity]; metrics != nil {
		return metrics.Get(f.Metric).Value
	}
	return 0
}

// standsOut reports whether a figure is worth a look: it differs between the runs, or is harm in the only one.
func standsOut(f model.FocusFigure, runs []*preview) bool {
	low, high := math.Inf(1), math.Inf(-1)
	for _, run := range runs {
		low, high = min(low, valueOf(run, f)), max(high, valueOf(run, f))
	}
	isHarm := slices.Contains(harms, f.Metric)
	switch {
	case len(runs) == 1:
		return isHarm && high > 0
	case slices.ContainsFunc(runs, func(run *preview) bool { return run.isPartial }):
		return isHarm && f.Metric != model.Pending && low == 0 && high > 0 // They were seen up to different times.
	case f.Metric.Unit() == model.Count:
		return low != high
	}
	const noticeable = 1.2
	return high > low*noticeable
}

// candidates lists the figures that may be the point, the likeliest first: the scenario's own, those that it has
// expectations of, and then the usual ones.
func candidates(focus model.Focus, runs []*preview) []model.FocusFigure {
	var expected []model.FocusFigure
	hasSessionOutOfOrder := false
	for _, run := range runs {
		for _, e := range run.expect {
			expected = append(expected, model.FocusFigure{Entity: e.Entity, Metric: e.Metric})
		}
		for i := range run.result.Entities {
			hasSessionOutOfOrder = hasSessionOutOfOrder || run.result.Entities[i].SessionOutOfOrder
		}
	}
	rank := func(f model.FocusFigure) int { return slices.Index(append(slices.Clip(harms), f.Metric), f.Metric) }
	slices.SortStableFunc(expected, func(a, b model.FocusFigure) int { return rank(a) - rank(b) })

	all := slices.Concat(focus.Figures, expected)
	for _, m := range slices.Concat(harms, otherFigures) {
		if m != model.OutOfOrder || hasSessionOutOfOrder { // Without sessions, nobody has asked for an order.
			all = append(all, model.FocusFigure{Metric: m})
		}
	}
	var unique []model.FocusFigure
	seen := map[model.FocusFigure]bool{}
	for _, f := range all {
		unlabelled := model.FocusFigure{Entity: f.Entity, Metric: f.Metric}
		if f.Metric.Unit() != model.Dollars && !seen[unlabelled] { // A run does not know the prices.
			unique, seen[unlabelled] = append(unique, f), true
		}
	}
	return unique
}

// chooseFigures picks what to show above these runs. The scenario's first figure is always among the first two.
func chooseFigures(focus model.Focus, runs []*preview) []model.FocusFigure {
	isOwn := func(f model.FocusFigure) bool { return slices.Contains(focus.Figures, f) }
	all := candidates(focus, runs)
	chosen := slices.DeleteFunc(slices.Clone(all), func(f model.FocusFigure) bool { return !standsOut(f, runs) })
	if len(chosen) > 0 && isOwn(chosen[0]) {
		chosen = slices.DeleteFunc(chosen, func(f model.FocusFigure) bool { return !isOwn(f) })
	}
	switch first := all[0]; {
	case isOwn(first) && !slices.Contains(chosen, first):
		chosen = slices.Insert(chosen, min(len(chosen), 1), first)
	case len(chosen) == 0 && slices.ContainsFunc(runs, func(run *preview) bool { return len(run.expect) > 0 }):
		chosen = append(chosen, first)
	case len(chosen) == 0:
		chosen = append(chosen, model.FocusFigure{Metric: model.Completed})
	}
	if len(chosen) == 1 && len(focus.Figures) > 1 && chosen[0] == focus.Figures[0] && isBase(focus.Figures[1], runs) {
		chosen = append(chosen, focus.Figures[1])
	}
	return chosen[:min(len(chosen), maxFigures)]
}

// isBase reports whether a figure is a count to read another against: 40 parcels are too many only beside 37 orders.
func isBase(f model.FocusFigure, runs []*preview) bool {
	return f.Metric.Unit() == model.Count && !slices.ContainsFunc(runs, func(run *preview) bool { return valueOf(run, f) == 0 })
}

// hasWorse reports whether one of two values of a metric can be called the worse.
func hasWorse(m model.Metric) bool {
	return m.Unit() == model.Seconds || m == model.Calls || m == model.Operations || slices.Contains(harms, m)
}

// badness is a figure's value, turned so that more is worse.
func badness(run *preview, f model.FocusFigure) float64 {
	switch figure := figureOf(run.result, f); {
	case f.Metric == model.Completed:
		return -figure.Value
	case !figure.Known && f.Metric.Unit() == model.Seconds: // No message got so far.
		return math.Inf(1)
	default:
		return figure.Value
	}
}

// choosePair picks two of several runs, by index: the problem and its fix. If the scenario does not name both, they are
// the worst and the best in the first figure that differs.
func choosePair(focus model.Focus, runs []*preview) []int {
	named := func(variant string) int {
		return slices.IndexFunc(runs, func(run *preview) bool { return variant != "" && run.variant == variant })
	}
	problem, fix := named(focus.Problem), named(focus.Fix)
	figures := slices.DeleteFunc(candidates(focus, runs), func(f model.FocusFigure) bool { return !standsOut(f, runs) })
	// isWorse compares by the first figure, and then by harm, so that a fix does not only swap one harm for another.
	isWorse := func(a, b int) bool {
		for i, f := range figures {
			order := cmp.Compare(badness(runs[a], f), badness(runs[b], f))
			if order != 0 && (i == 0 || slices.Contains(harms, f.Metric)) {
				return order > 0
			}
		}
		return false
	}
	best := func(except int, isBetter func(a, b int) bool) int {
		found := -1
		for i := range runs {
			if i != except && (found < 0 || isBetter(i, found)) {
				found = i
			}
		}
		return found
	}
	if problem < 0 {
		problem = best(fix, isWorse)
	}
	if fix < 0 || fix == problem {
		fix = best(problem, func(a, b int) bool { return isWorse(b, a) })
	}
	pair := []int{problem, fix}
	if focus.Problem == "" && focus.Fix == "" && len(figures) > 0 && !hasWorse(figures[0].Metric) {
		slices.Sort(pair)
	}
	return pair
}

// eventsBehind gives the kind of event that moves a figure.
var eventsBehind = map[model.Metric]model.FocusEvent{
	model.Offered: "offer", model.Acknowledged: "acknowledge", model.SendFailed: "send-fail", model.ClaimChecks: "claim-check",
	model.DuplicatesDropped: "duplicate", model.Unmatched: "unmatched", model.Enqueued: "enqueue", model.Forwarded: "forward",
	model.Deliveries: "deliver", model.Runs: "run", model.Reruns: "run", model.WaitMean: "run", model.WorkRedone: "run-cut",
	model.Completed: "complete", model.Pending: "complete", model.LatencyMean: "complete", model.LatencyP50: "complete",
	model.LatencyP95: "complete", model.LatencyP99: "complete", model.LatencyMax: "complete",
	model.EndToEndP50: "complete", model.EndToEndP99: "complete", model.EndToEndMax: "complete", model.Retried: "back-off",
	model.PeakInstances: "scale-out",
	model.DeadLettered:  "dead-letter", model.Expired: "expire", model.Lost: "lose", model.Cancelled: "cancel",
	model.DuplicateRuns: "processed-twice", model.OutOfOrder: "out-of-order", model.LockLost: "lock-lost",
	model.Throttled: "throttled", model.Unauthorized: "unauthorized", model.MisroutedReplies: "misrouted",
	model.Replies: "reply", model.RoundTripMean: "reply", model.RoundTripP99: "reply",
}

// keyEvent is a kind of event that matters, in one entity or in all.
type keyEvent struct {
	kind   model.FocusEvent
	entity string
	isTime bool // what matters is when it happens, and not how often
}

func keyEventOf(f model.FocusFigure) keyEvent {
	return keyEvent{eventsBehind[f.Metric], f.Entity, f.Metric.Unit() == model.Seconds}
}

func (k keyEvent) matches(e *model.Event) bool {
	return (k.entity == "" || k.entity == e.Entity) && k.kind.Matches(e)
}

// keyEvents lists the scenario's own kind, if it is about the first figure shown, and the kind behind that figure.
func keyEvents(focus model.Focus, first model.FocusFigure) (keys []keyEvent) {
	behind := keyEventOf(first)
	if focus.Event != "" && focus.Event != behind.kind && (len(focus.Figures) == 0 || focus.Figures[0] == first) {
		keys = append(keys, keyEvent{kind: focus.Event, isTime: behind.isTime})
	}
	if behind.kind != "" {
		keys = append(keys, behind)
	}
	if first.Metric == model.WorkRedone { // It is counted only as the second run ends.
		keys = append(keys, keyEvent{"complete", first.Entity, true})
	}
	return keys
}
