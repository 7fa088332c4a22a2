package showme

import (
	"context"
	"slices"
	"strings"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/story"
	"example.com/queuelab/sim/study"
)

// An Outcome is the figures of a show's runs, and the stories of some messages.
type Outcome struct {
	// Intro says what the stories of a lab are about.
	Intro string
	// Figures has a list for each variant, with entries such as "Lost: 21".
	Figures  [][]string
	Chapters []story.Chapter
}

// Run runs the show. It tells the demo's own message or, if that names none, one of each bad fate
// and the slowest. It leaves out the slowest if the question is not about time.
func (s *Show) Run(ctx context.Context) (*Outcome, error) {
	if s.attempt != nil {
		return s.attempt.tell(ctx)
	}
	outcome, seed, variants := &Outcome{}, s.Variants[0].Seed, s.variantsToTell()
	for _, variant := range s.Variants {
		figures, err := s.figures(ctx, variant, seed)
		if err != nil {
			return nil, err
		}
		outcome.Figures = append(outcome.Figures, figures)
	}
	var err error
	if s.Message == "" {
		outcome.Chapters, err = story.Pick(ctx, variants, seed)
		if eventful := slices.DeleteFunc(slices.Clone(outcome.Chapters), allWentWell); len(eventful) > 0 && s.ignoresTime() {
			outcome.Chapters = eventful
		}
	} else {
		outcome.Chapters = make([]story.Chapter, 1)
		outcome.Chapters[0], err = story.Tell(ctx, variants, seed, s.Message)
	}
	return outcome, err
}

// variantsToTell adds an expectation on order if the question asks about it, since only then is order a harm in a story.
func (s *Show) variantsToTell() (variants []*model.Scenario) {
	if !s.Order && !slices.ContainsFunc(s.Measures, func(m bank.Measure) bool { return m.Metric == model.OutOfOrder }) {
		return s.Variants
	}
	for _, variant := range s.Variants {
		inOrder := *variant
		inOrder.Expect = append(slices.Clone(variant.Expect), model.Expectation{Metric: model.OutOfOrder, Want: model.FigureOf(0)})
		variants = append(variants, &inOrder)
	}
	return variants
}

// ignoresTime reports whether the options make claims, and none is about how long something takes.
func (s *Show) ignoresTime() bool {
	timed := slices.ContainsFunc(s.Measures, func(m bank.Measure) bool { return m.Metric.Unit() == model.Seconds })
	return !timed && (len(s.Measures) > 0 || s.Order)
}

func allWentWell(chapter story.Chapter) bool {
	return !slices.ContainsFunc(chapter.Stories, func(told story.Story) bool {
		return slices.ContainsFunc(told.Fates, func(fate story.Fate) bool { return fate != story.Done })
	})
}

// figures gives what the question's options make claims about, since one message's story does not say how many.
func (s *Show) figures(ctx context.Context, variant *model.Scenario, seed uint64) ([]string, error) {
	var order []string
	result, err := study.Run(ctx, variant, seed, sim.Observe(func(event model.Event) {
		if event.Kind == model.EventRun && len(order) <= bank.OrderShown {
			order = append(order, event.Message)
		}
	}))
	if err != nil {
		return nil, err
	}
	measures := s.Measures
	if len(measures) == 0 && !s.Order {
		for _, metric := range messageCounts {
			if result.Metrics.Get(metric).Value != 0 {
				measures = append(measures, bank.Measure{Metric: metric})
			}
		}
	}
	var figures []string
	for _, measure := range measures {
		if metrics := result.MetricsOf(measure.Entity); metrics != nil { // Another variant may have entities of its own.
			label := strings.TrimSuffix(measure.Metric.Label()+" ("+measure.Entity+")", " ()")
			figures = append(figures, label+": "+measure.Metric.Format(metrics.Get(measure.Metric)))
		}
	}
	if s.Order && len(order) > 0 {
		if len(order) > bank.OrderShown {
			order[bank.OrderShown] = "…"
		}
		figures = append(figures, "Handlers start on: "+strings.Join(order, ", "))
	}
	return figures, nil
}

// messageCounts say where a run's messages went. They are shown if the question names no figures.
var messageCounts = []model.Metric{
	model.Offered, model.SendFailed, model.DuplicatesDropped, model.Unmatched, model.Runs,
	model.Completed, model.DuplicateRuns, model.DeadLettered, model.Expired, model.Lost, model.Pending,
}
