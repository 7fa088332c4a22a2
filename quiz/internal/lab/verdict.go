package lab

import (
	"cmp"
	"math"
	"slices"

	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/study"
)

// verdict gives each goal on its worst run, and the other figures of the run that is shown.
func (d *definition) verdict(scenario *model.Scenario, runs []*model.Result, shown *model.Result) *exercise.Verdict {
	verdict := &exercise.Verdict{Seeds: len(runs)}
	for _, figure := range d.figures {
		label, m := figure.Name, figure.Value
		if m.Metric.Unit() == model.Dollars {
			label += " (" + study.DefaultPrices().Date() + " prices)"
		}
		i := slices.IndexFunc(scenario.Expect, func(e model.Expectation) bool { return e.Entity == m.Entity && e.Metric == m.Metric })
		if i < 0 {
			value := m.Metric.Format(shown.MetricsOf(m.Entity).Get(m.Metric))
			verdict.Figures = append(verdict.Figures, exercise.Figure{Label: label, Value: value})
			continue
		}
		goal := scenario.Expect[i]
		got, met := goal.Check(worstRun(scenario.Expect[i:i+1], runs))
		want := comparisons[goal.Comparison] + m.Metric.Format(goal.Want)
		verdict.Goals = append(verdict.Goals, exercise.Figure{Label: label, Value: m.Metric.Format(got), Want: want, Met: met})
	}
	if d.maxHandlers > 0 {
		n, want := handlers(scenario), comparisons[model.LessOrEqual]+text.Count(d.maxHandlers)
		goal := exercise.Figure{Label: "Handlers", Value: text.Count(n), Want: want, Met: n <= d.maxHandlers}
		verdict.Goals = append(verdict.Goals, goal)
	}
	return verdict
}

var comparisons = map[model.Comparison]string{
	model.NotEqual: "not ", model.Less: "under ", model.LessOrEqual: "at most ", model.Greater: "over ",
	model.GreaterOrEqual: "at least ",
}

// worstRun is the run that misses most goals. In a tie, the first goal on which the runs differ decides.
func worstRun(goals []model.Expectation, runs []*model.Result) *model.Result {
	missed := func(run *model.Result) (count int) {
		for _, goal := range goals {
			if _, met := goal.Check(run); !met {
				count++
			}
		}
		return count
	}
	return slices.MaxFunc(runs, func(a, b *model.Result) int {
		order := cmp.Compare(missed(a), missed(b))
		for _, goal := range goals {
			order = cmp.Or(order, cmp.Compare(distance(goal, a), distance(goal, b)))
		}
		return order
	})
}

// distance grows as a run's figure moves to the wrong side of a goal.
func distance(goal model.Expectation, run *model.Result) float64 {
	got, _ := goal.Check(run)
	switch {
	case !got.Known:
		return math.Inf(1)
	case goal.Comparison == model.Less || goal.Comparison == model.LessOrEqual:
		return got.Value
	case goal.Comparison == model.Greater || goal.Comparison == model.GreaterOrEqual:
		return -got.Value
	}
	return math.Abs(got.Value - goal.Want.Value)
}

// handlers is the most runs that the scenario's consumers can have in progress together.
func handlers(scenario *model.Scenario) (count int) {
	for _, entity := range scenario.Entities() {
		for _, consumer := range scenario.Consumers {
			if consumer.From == entity.Name {
				count += consumer.MostInstances() * consumer.Handlers(entity.Service)
			}
		}
	}
	return count
}
