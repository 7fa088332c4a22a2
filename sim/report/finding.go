package report

import (
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/study"
)

const (
	maxDifferences = 3
	// notableGap is the share of the larger figure by which two must differ to be worth a sentence.
	notableGap = 0.1

	nothingOffered    = "No message was sent."
	noClearDifference = "There is no clear difference between the variants."
)

// finder writes the finding of a comparison.
type finder struct {
	variants variantList
	prices   *study.Prices
	served   bool
}

// finding says what the figures show, the main point first.
func (r *Run) finding() []string {
	if own := r.ownFinding(); own != nil {
		return own
	}
	return finder{r.Variants, r.Prices, r.served}.sentences(r.focus().Figures)
}

func (f finder) sentences(figures []model.FocusFigure) []string {
	var sentences []string
	if figures != nil {
		sentences = f.focused(figures)
	}
	switch {
	case sentences != nil:
	case len(f.variants) == 1:
		sentences = f.summarize()
	default:
		sentences = f.compare()
	}
	mentionsCost := func(sentence string) bool { return strings.Contains(sentence, pricesSuffix(f.prices)) }
	if slices.ContainsFunc(sentences, mentionsCost) && comparesUnpricedInstances(f.variants.scenarios()) {
		sentences = append(sentences, computeLeftOut)
	}
	if overload := f.overload(); overload != "" {
		sentences = append(sentences, overload)
	}
	if deletions := f.idleDeletions(); deletions != "" {
		sentences = append(sentences, deletions)
	}
	return sentences
}

func (f finder) compare() []string {
	sentences, differ := f.mainDifferences()
	if !differ {
		return append(sentences, f.minorDifferences(sentences == nil)...)
	}
	if !f.variants.anyNonZero(overall(model.Offered)) {
		sentences = slices.Insert(sentences, 0, nothingOffered)
	}
	return sentences
}

// overload says where the system is overloaded, or returns "".
func (f finder) overload() string {
	var variants, entities []string
	senders := false
	for _, v := range f.variants {
		if v.Overloaded() {
			variants = append(variants, quoted(v.Scenario.Variant))
			entities = append(entities, v.OverloadedEntities()...)
			senders = senders || v.SendersOverloaded()
		}
	}
	if variants == nil {
		return ""
	}
	slices.Sort(entities)
	entities = slices.Compact(entities)
	if len(entities) > 0 && !senders && f.variants.isOnlyEntity(entities[0]) {
		entities = nil
	}
	cause := backlogGrew(entities, senders)
	return "The system is overloaded" + f.with(variants) + ": " + cause + ", so latency depends on the length of the run."
}

// with names the variants that a sentence is about, unless the run has only one.
func (f finder) with(variants []string) string {
	if len(f.variants) == 1 {
		return ""
	}
	return " with " + listFew(variants, "and")
}

// backlogGrew says what makes a system overloaded.
func backlogGrew(entities []string, senders bool) string {
	backlog := "the backlog"
	if senders {
		entities = append([]string{"unsent messages"}, entities...)
	}
	if len(entities) > 0 {
		backlog += " of " + listFew(entities, "and")
	}
	return backlog + " grew for as long as messages arrived"
}

// summarize describes the first variant, as if it were the only one.
func (f finder) summarize() []string {
	v := f.variants[0]
	figure := func(metric model.Metric) string { return metric.Format(v.Estimate("", metric).Figure) }
	clause := func(m measure) string { return m.clause(m.format(m.of(v))) }
	if v.Estimate("", model.Offered).Value == 0 {
		return []string{nothingOffered}
	}
	counts := []string{clause(overall(model.Offered)), figure(model.Completed) + " completed"}
	if v.Estimate("", model.Completed).Value > v.Estimate("", model.Offered).Value {
		counts[1] = figure(model.Completed) + " copies completed"
	}
	if v.Estimate("", model.Pending).Value > 0 && onlyInProgress(v, model.Pending) {
		counts = append(counts, figure(model.Pending)+" left at the end")
	}
	sentences := []string{sentence(text.List(counts, "and"))}

	const maxHarms = 4
	serious, lesser := rankHarms(f.variants[:1])
	var clauses []string
	for _, m := range slices.Concat(serious, lesser) {
		clauses = append(clauses, clause(m))
	}
	clauses = clauses[:min(len(clauses), max(maxHarms, len(serious)))]
	switch {
	case len(serious) > 0:
		sentences = slices.Insert(sentences, 0, sentence(text.List(clauses, "and")))
	case len(lesser) > 0:
		sentences = append(sentences, sentence(text.List(clauses, "and")))
	case f.served && v.Estimate("", model.Runs).Value == 0:
		sentences = append(sentences, "The broker lost nothing. No work was reported, so lost or repeated work would not show.")
	case v.Estimate("", model.WorkRedone).Value > 0:
		sentences = append(sentences, "Nothing was lost, but "+clause(overall(model.WorkRedone))+".")
	case v.Estimate("", model.OutOfOrder).Value > 0:
		sentences = append(sentences, "Nothing was lost or processed twice.")
	default:
		sentences = append(sentences, "Nothing was lost, processed twice or processed out of order.")
	}
	if p50, p99 := leadingTimes(hasHops(v.Scenario)); v.Estimate("", p50).Known {
		sentences = append(sentences, sentence(clause(overall(p50))+" and p99 "+figure(p99)))
	}
	return append(sentences, describeInstances(v, f.prices)...)
}

// candidates lists what a finding could be about. The expectations come first: they say what the scenario is for.
func (f finder) candidates() []measure {
	serious, lesser := rankHarms(f.variants)
	measures := slices.Concat(f.variants.expected(), serious, lesser)
	p50, p99 := leadingTimes(f.variants.anyScenario(hasHops))
	for _, metric := range []model.Metric{
		p99, p50, model.Completed, model.Cost, model.CostPerMillion, model.PeakInstances, model.PeakBacklog,
	} {
		if m := overall(metric); f.variants.worthShowing(m) {
			measures = append(measures, m)
		}
	}
	return measures
}

// representative maps metrics that would say the same thing to one of them.
func representative(m model.Metric) model.Metric {
	switch m {
	case model.WaitMean, model.LatencyMean, model.LatencyP50, model.LatencyP95, model.LatencyMax:
		return model.LatencyP99
	case model.EndToEndP50, model.EndToEndMax:
		return model.EndToEndP99
	case model.RoundTripMean:
		return model.RoundTripP99
	case model.Acknowledged:
		return model.SendFailed
	case model.WorkRedone:
		return model.Reruns
	case model.CostPerMillion:
		return model.Cost
	case model.Deliveries:
		return model.Runs
	}
	return m
}

// mainDifferences says how the variants differ, and reports whether they do.
func (f finder) mainDifferences() (sentences []string, differ bool) {
	var described []ranking
	add := func(measures []measure, limit int) {
		for _, m := range measures {
			if r := f.variants.rank(m); len(described) < limit && f.isNotable(r) && !slices.ContainsFunc(described, r.repeats) {
				described, sentences = append(described, r), append(sentences, f.describe(r))
			}
		}
	}
	expected := f.variants.expected()
	// Expected harm comes first. One sentence is kept for another difference, such as what the safer design costs.
	leading := keepOverall(expected, append([]model.Metric{model.Unmatched}, harms...))
	leading = slices.DeleteFunc(leading, func(m measure) bool { return !f.variants.rank(m).highestHasExpectation() })
	add(leading, maxDifferences-1)
	add(keepOverall(expected, otherUnhandled), maxDifferences)
	add(expected, maxDifferences)
	if described == nil {
		// Serious harm is described even if every variant has it.
		serious, _ := rankHarms(f.variants)
		for _, m := range serious {
			if r := f.variants.rank(m); f.isNotable(r) {
				add([]measure{m}, maxDifferences)
			} else if len(sentences) < maxDifferences {
				sentences = append(sentences, r.describeAll())
			}
		}
		add(f.candidates(), maxDifferences)
		return sentences, described != nil
	}
	// The expected differences are described. Add only severe harm, and then one expected figure that is the same in all.
	add(keepOverall(f.candidates(), severeHarms), maxDifferences)
	for _, m := range expected {
		if r := f.variants.rank(m); len(sentences) < maxDifferences && f.isNotablySame(r) {
			return append(sentences, r.describeAll()), true
		}
	}
	return sentences, true
}

// keepOverall keeps the measures that are one of these metrics of a whole variant.
func keepOverall(measures []measure, metrics []model.Metric) []measure {
	isOther := func(m measure) bool { return m.entity != "" || !slices.Contains(metrics, m.metric) }
	return slices.DeleteFunc(slices.Clone(measures), isOther)
}

func (f finder) isNotable(r ranking) bool {
	matters := func(v *study.Variant) bool { return !harmless(v, r.measure) }
	if !slices.ContainsFunc(r.variants, matters) && !f.variants.expects(r.measure) {
		return false
	}
	return r.isClear() && (r.relativeGap() >= notableGap || r.decidesAnExpectation())
}

// isNotablySame reports whether a time, or an entity's runs, is the same with every variant. Other equal counts
// are not worth a sentence: they only repeat how many messages were sent.
func (f finder) isNotablySame(r ranking) bool {
	informative := r.metric.Unit() == model.Seconds || r.entity != "" && r.metric == model.Runs
	return informative && len(r.variants) == len(f.variants) && r.relativeGap() == 0 && r.of(r.variants[0]).Value > 0
}

// minorDifferences is the finding when no candidate differs both clearly and by much. If withSummary is set and
// nothing differs at all, it summarizes what every variant did.
func (f finder) minorDifferences(withSummary bool) []string {
	measures := f.candidates()
	mainCount := len(measures)
	for _, e := range f.variants.entities() {
		measures = append(measures, measure{e.Name, model.Completed}, measure{e.Name, model.Pending})
	}
	measures = append(measures, slices.DeleteFunc(allOverall(), func(m measure) bool {
		return m.metric != model.CostPerMillion && !f.variants.worthShowing(m)
	})...)
	var widest, unclear ranking
	for i, m := range measures {
		switch r := f.variants.rank(m); {
		case f.isNotable(r):
			return []string{f.describe(r)}
		case i >= mainCount:
		case r.isClear() && r.relativeGap() > widest.relativeGap():
			widest = r
		case !r.isClear() && r.relativeGap() > unclear.relativeGap():
			unclear = r
		}
	}
	switch {
	case widest.relativeGap() > 0.01 && f.variants.replications() > 1:
		return []string{"The variants differ only a little.", f.describe(widest)}
	case unclear.relativeGap() > 0:
		return []string{noClearDifference, strings.TrimSuffix(f.describe(unclear), ".") + ", which could be chance."}
	case widest.relativeGap() > 0:
		gap := text.Percent(max(widest.relativeGap(), 0.01))
		return []string{noClearDifference, "Their figures are within " + gap + " of each other."}
	case !withSummary:
		return []string{noClearDifference}
	}
	return append([]string{noClearDifference}, f.summarize()...)
}
