package report

import (
	"cmp"
	"slices"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/study"
)

// sweepFinder writes the finding of a sweep.
type sweepFinder struct{ *Sweep }

func (s *Sweep) finding() []string {
	sentences := sweepFinder{s}.sentences()
	if s.leavesOutCompute() {
		sentences = append(sentences, computeLeftOut)
	}
	return sentences
}

func (s sweepFinder) sentences() []string {
	switch {
	case s.Best != nil:
		return slices.Concat(s.describeAnswer(), s.describePassedOver(), s.describeFailures())
	case s.Closest != nil:
		return s.describeClosest()
	}
	sentences := s.describeRanges()
	if n := s.count(func(p *study.Point) bool { return p.Overloaded }); n > 0 {
		sentences = append(sentences, "The system is overloaded at "+text.Count(n)+" of "+text.Plural(len(s.Points), "setting")+
			", where latency depends on the length of the run.")
	}
	return sentences
}

// requirementList lists the requirements.
func (s sweepFinder) requirementList() string {
	var requirements []string
	for _, c := range s.Points[0].Checks {
		requirements = append(requirements, formatRequirement(c.Expectation))
	}
	return text.List(requirements, "and")
}

func (s sweepFinder) describeAnswer() []string {
	setting := "setting"
	if len(s.PassedOver) > 0 {
		setting = "acceptable setting"
	}
	which := "The first " + setting
	if s.Goal != nil {
		extreme := "lowest"
		if s.Goal.Maximize {
			extreme = "highest"
		}
		switch {
		case s.Goal.Path != "":
			which = "The " + extreme + " " + setting
		case s.Goal.Metric.Unit() == model.Dollars && !s.Goal.Maximize:
			which = "The cheapest " + setting
		default:
			which = "The " + setting + " with the " + extreme + " " + s.Goal.Metric.String()
		}
	}
	if len(s.Require) > 0 {
		which += " that meets " + s.requirementList()
	}
	sentences := []string{which + " is " + s.pointName(s.Best) + ".", sentence("there, " + s.figuresAt(s.Best))}
	if s.goalIsMetric() {
		best := s.Best.Estimate(s.Goal.Metric).Value
		ties := s.count(func(p *study.Point) bool {
			e := p.Estimate(s.Goal.Metric)
			return p.Qualifies() && e.Known && e.Value == best
		})
		if ties > 1 {
			sentences = append(sentences, "It is the first of "+text.Count(ties)+" that tie.")
		}
	}
	for _, c := range s.Best.Checks {
		low, high, hasInterval := c.Got.Interval()
		meets := "It meets " + formatRequirement(c.Expectation)
		switch {
		case c.Got.AtLeast && (c.Comparison == model.Less || c.Comparison == model.LessOrEqual):
			sentences = append(sentences, meets+" only so far: messages were still waiting at the end.")
		case hasInterval && (!c.MetBy(model.FigureOf(low)) || !c.MetBy(model.FigureOf(high))):
			sentences = append(sentences, meets+" on average but not clearly: the 95% interval reaches past the limit.")
		}
	}
	return sentences
}

func (s sweepFinder) describeClosest() []string {
	first := "No setting meets " + s.requirementList() + "."
	switch {
	case len(s.Require) == 0:
		first = "Every setting is overloaded."
	case len(s.PassedOver) > 0:
		first = "Every setting that meets " + s.requirementList() + " is passed over."
	}
	sentences := []string{first, "The closest is " + s.pointName(s.Closest) + ": " + s.figuresAt(s.Closest) + "."}
	if len(s.Require) > 0 {
		sentences = append(sentences, s.describePassedOver()...)
	}
	if s.Closest.Overloaded {
		sentences = append(sentences, "The closest setting is overloaded: "+overloadAt(s.Closest)+", so a longer run would do worse.")
	}
	if slices.Contains(s.required(), overall(model.Cost)) && s.lacksCost() {
		sentences = append(sentences,
			"All the messages are sent at once, so there is no monthly cost; set until, or require costPerMillion.")
	}
	return sentences
}

// describePassedOver says, for each objection, which settings it kept from being the answer.
func (s sweepFinder) describePassedOver() (sentences []string) {
	for _, objection := range []study.Objection{study.Overload, study.MoreFailures} {
		points := slices.DeleteFunc(slices.Clone(s.PassedOver), func(p *study.Point) bool { return p.Objection != objection })
		if len(points) == 0 {
			continue
		}
		because, evidence := "for overload", overloadAt(points[0])
		if objection == study.MoreFailures {
			because, evidence = "for failing more messages", failureClause(points[0])
		}
		name := s.pointName(points[0])
		if len(points) == 1 {
			sentences = append(sentences, "The setting "+name+" is passed over "+because+": "+evidence+".")
		} else {
			sentences = append(sentences, text.Count(len(points))+" settings are passed over "+because+": at "+name+", "+evidence+".")
		}
	}
	return sentences
}

func overloadAt(p *study.Point) string { return backlogGrew(p.OverloadedEntities, p.SendersOverloaded) }

// describeFailures says how many messages fail at the answer, and if it leaves many unhandled.
func (s sweepFinder) describeFailures() (sentences []string) {
	if len(failuresAt(s.Best)) > 0 {
		sentences = []string{"At the answer, " + failureClause(s.Best) + "."}
	} else if len(s.PassedOver) > 0 {
		sentences = []string{"No message fails at the answer."}
	}
	for _, m := range []struct{ left, total model.Metric }{{model.Pending, model.Enqueued}, {model.SendPending, model.Offered}} {
		if left := s.Best.Estimate(m.left); left.Value > notableGap*s.Best.Estimate(m.total).Value {
			sentences = append(sentences, "At the answer, "+overall(m.left).clause(m.left.Format(left.Figure))+".")
		}
	}
	return sentences
}

// failuresAt lists the ways in which messages fail at a point, the most common first.
func failuresAt(p *study.Point) []model.Metric {
	failures := slices.DeleteFunc(study.Failures(), func(m model.Metric) bool { return p.Estimate(m).Value == 0 })
	slices.SortStableFunc(failures, func(a, b model.Metric) int { return cmp.Compare(p.Estimate(b).Value, p.Estimate(a).Value) })
	return failures
}

// failureClause gives a point's failures: "30 messages expired (3% of those sent)".
func failureClause(p *study.Point) string {
	var clauses []string
	failed := 0.0
	for _, m := range failuresAt(p) {
		clauses = append(clauses, overall(m).clause(m.Format(p.Estimate(m).Figure)))
		failed += p.Estimate(m).Value
	}
	return text.List(clauses, "and") + " (" + text.Percent(failed/p.Estimate(model.Offered).Value) + " of those sent)"
}

// figuresAt gives a point's figures for the requirements and the goal.
func (s sweepFinder) figuresAt(p *study.Point) string {
	var clauses []string
	for _, c := range p.Checks {
		clauses = append(clauses, measureOf(c).name()+" is "+checkedFigure(c))
	}
	m := s.mainMeasure()
	if s.goalIsMetric() {
		m = overall(s.Goal.Metric)
	} else if clauses != nil && s.Metrics == nil {
		m = s.required()[0]
	}
	if !slices.Contains(s.required(), m) {
		clause := m.name() + " is " + m.format(m.at(p))
		if m.metric == model.Cost {
			clause += " a month"
		}
		if m.metric.Unit() == model.Dollars {
			clause += pricesSuffix(s.Prices)
		}
		clauses = append(clauses, clause)
	}
	return text.List(slices.Compact(clauses), "and")
}

// describeRanges is the finding of a sweep that was asked no question.
func (s sweepFinder) describeRanges() (sentences []string) {
	for _, m := range s.shown() {
		lowest, highest := s.extremes(m)
		if lowest == nil {
			continue
		}
		top, bottom := m.format(m.at(highest)), m.format(m.at(lowest))
		if top == bottom {
			sentences = append(sentences, sentence(m.clause(top)+", whatever the setting"))
		} else {
			sentences = append(sentences, sentence(m.clause(top)+" at "+s.pointName(highest)+", and "+
				m.shortFigure(bottom, m.at(lowest).Value)+" at "+s.pointName(lowest)))
		}
	}
	if sentences == nil {
		return []string{"No setting gave a figure for " + s.shown()[0].name() + "."}
	}
	return sentences
}
