package scenarios_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

func resolved(t *testing.T, file *scenarios.File, variant string, settings ...string) *model.Scenario {
	t.Helper()
	scenario, err := file.Resolve(variant, overrides(t, settings...)...)
	require.NoError(t, err)
	return scenario
}

const focused = `
queues: {shop.orders: {maxDeliveryCount: 3}}
variants:
  v1: {about: "is\n plain."}
  v1.5: {set: {queues.shop.orders: {}, queues.cheap: {service: storage}}}
FOCUS:
  Problem: " V1.5"
  fix: v1
  figures: {LOST: Orders lost, Entities.Shop.Orders.enqueued: ""}
  event: Dead_Letter
  finding: |
    { V1.5 } lost
    {v1.5.LOST}.

    {v1.entities.shop.orders.maxdeliverycount} and {v1.5.entities.cheap.maxMessageSize}
`

func TestAFocusSpellsNamesAsTheyWereDeclared(t *testing.T) {
	lost := &model.FocusFigure{Metric: model.Lost}
	for _, source := range []string{focused, "\ufeff" + strings.ReplaceAll(focused, "\n", "\r\n")} {
		scenario := resolved(t, parse(t, source), "v1")
		assert.Equal(t, "is plain.", scenario.VariantAbout)
		assert.Equal(t, model.Focus{
			Problem: "v1.5", Fix: "v1", Event: "dead-letter",
			Figures: []model.FocusFigure{{Metric: model.Lost, Name: "Orders lost"}, {Entity: "shop.orders", Metric: model.Enqueued}},
			Finding: [][]model.FindingPart{
				{{}, {Variant: "v1.5"}, {Text: " lost "}, {Variant: "v1.5", Figure: lost}, {Text: "."}},
				{{}, {Variant: "v1", Text: "3"}, {Text: " and "}, {Variant: "v1.5", Text: "64 KB"}, {}},
			},
		}, scenario.Focus)
	}
}

func TestOnlyAChangeOfDesignDropsTheFinding(t *testing.T) {
	file := parse(t, focused)
	assert.Len(t, resolved(t, file, "v1", "Seed=7", "replications=3").Focus.Finding, 2)
	changed := resolved(t, file, "v1", "queues={other: {}}").Focus
	assert.Nil(t, changed.Finding)
	assert.Len(t, changed.Figures, 2)
	assert.Len(t, resolved(t, file, "v1").Focus.Finding, 2)
	assert.ErrorContains(t, file.Check(overrides(t, "focus.fix=v1.5")...), "a path cannot change focus")
}

func TestBuiltInsSayTheSituationInFewWords(t *testing.T) {
	// These are not Microsoft's words, and are hard in a second language.
	ourWords := regexp.MustCompile(`(?i)\b(offered|(runs?|ran) out|tills?|askers?|think again|refus\w+|hands? out)\b[^-]`)
	for _, entry := range scenarios.Catalogue() {
		file := open(t, entry.Name)
		situation, _, _ := strings.Cut(file.About, "\n\n")
		assert.LessOrEqual(t, len(text.Wrap(strings.ReplaceAll(situation, "\n", " "), 78)), 3, entry.Name)
		assert.NotRegexp(t, ourWords, file.Title+" "+file.About)
		for _, variant := range file.Variants {
			scenario := resolved(t, file, variant)
			assert.NotEmpty(t, scenario.VariantAbout, "%s %s", entry.Name, variant)
			assert.NotEmpty(t, scenario.Focus.Why, entry.Name)
			assert.NotRegexp(t, ourWords, scenario.VariantAbout+" "+scenario.Focus.Why+scenario.Focus.Try)
		}
	}
}

// A report uses a file's wording while the expectations hold, so they have to cover what it says.
func TestBuiltInFindingsTypeNoFigureAndExpectEachThatTheyQuote(t *testing.T) {
	typedFigure := regexp.MustCompile(`\b\d`)
	for _, entry := range scenarios.Catalogue() {
		file := open(t, entry.Name)
		for _, part := range slices.Concat(resolved(t, file, file.Variants[0]).Focus.Finding...) {
			if part.Variant == "" {
				assert.NotRegexp(t, typedFigure, part.Text, entry.Name)
			} else if part.Figure != nil {
				covers := func(e model.Expectation) bool {
					return e.Entity == part.Figure.Entity && e.Metric == part.Figure.Metric
				}
				assert.True(t, slices.ContainsFunc(resolved(t, file, part.Variant).Expect, covers),
					"%s: %s has no expectation of %s", entry.Name, part.Variant, part.Figure.Metric)
			}
		}
	}
}

func TestABuiltInsProblemAndFixDifferInItsFigureAndHaveItsEvent(t *testing.T) {
	for _, entry := range scenarios.Catalogue() {
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			file := open(t, entry.Name)
			focus, events := resolved(t, file, file.Variants[0]).Focus, 0
			var figures []model.Figure
			for _, variant := range []string{focus.Problem, focus.Fix} {
				result, err := sim.Run(t.Context(), resolved(t, file, variant), 1, sim.Observe(func(e model.Event) {
					if focus.Event.Matches(&e) {
						events++
					}
				}))
				require.NoError(t, err)
				figures = append(figures, result.MetricsOf(focus.Figures[0].Entity).Get(focus.Figures[0].Metric))
			}
			assert.NotEqual(t, figures[0], figures[1])
			assert.Positive(t, events, focus.Event)
		})
	}
}
