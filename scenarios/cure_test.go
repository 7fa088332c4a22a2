package scenarios_test

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/internal/advice"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/model"
)

// harmCase is a scenario that goes badly, with the warning that it must get.
type harmCase struct {
	name    string // of a file in testdata/harms, unless text is set
	text    string
	variant string // "": the first
	kind    advice.Kind
	entity  string // whose figure shows the harm; "": the variant's
	harm    model.Metric
	atMost  float64 // what a cure may leave of it
}

func (c harmCase) file(t *testing.T) *scenarios.File {
	t.Helper()
	if c.text != "" {
		return parse(t, c.text)
	}
	text, err := os.ReadFile("testdata/harms/" + c.name + ".yaml")
	require.NoError(t, err)
	return parse(t, string(text))
}

func (c harmCase) warnings(file *scenarios.File, set ...scenarios.Override) scenarios.Warnings {
	return slices.DeleteFunc(file.Warnings(set...), func(w scenarios.Warning) bool {
		return w.Kind != c.kind || !slices.Contains(w.Variants, c.variant)
	})
}

func (c harmCase) harmWith(t *testing.T, file *scenarios.File, set ...scenarios.Override) float64 {
	t.Helper()
	scenario, err := file.Resolve(c.variant, set...)
	require.NoError(t, err)
	result, err := sim.Run(t.Context(), scenario, 1)
	require.NoError(t, err)
	if metrics := result.MetricsOf(c.entity); metrics != nil {
		return metrics.Get(c.harm).Value
	}
	return 0 // The cure has removed the entity.
}

func TestEveryCureEndsItsHarm(t *testing.T) {
	// These are about what the file says, and a run shows no harm.
	tried := []advice.Kind{advice.WrongTier, advice.NotSimulated, advice.Replay, advice.UnusedDependency}
	for _, c := range slices.Concat(harmCases, productionHarms, entityHarmCases) {
		tried = append(tried, c.kind)
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			file := c.file(t)
			if c.variant == "" {
				c.variant = file.Variants[0]
			}
			require.NoError(t, file.Check())
			warnings := c.warnings(file)
			require.Len(t, warnings, 1, "%v", file.Warnings())
			require.Greater(t, c.harmWith(t, file), c.atMost, "the warning is a false alarm")
			require.NotEmpty(t, warnings[0].Cures[0].Set, "the first cure is settings")
			for _, cure := range warnings[0].Cures {
				if cure.Set != nil {
					assert.LessOrEqual(t, c.harmWith(t, file, cure.Set...), c.atMost, "%v", cure)
					assert.Empty(t, c.warnings(file, cure.Set...), "%v", cure)
				}
			}
		})
	}
	for kind := range advice.KindCount {
		assert.Contains(t, tried, kind, "no case has %s", kind)
	}
}

// A run of this file would be stopped, so there is no harm to measure before the cure.
func TestTheCureEndsAnEndlessResubmit(t *testing.T) {
	c := harmCase{name: "endless-resubmit", variant: "default", kind: advice.EndlessLoop, harm: model.Deliveries}
	file := c.file(t)
	warnings := c.warnings(file)
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0].Problem, "w fails it into orders/$deadletterqueue, then d sends it to orders")
	// Each of 1,000 messages and its one copy is delivered 10 times.
	assert.InDelta(t, 1000*2*10, c.harmWith(t, file, warnings[0].Cures[0].Set...), 0)
}

func TestWhatGoesWellGetsNoWarning(t *testing.T) {
	for _, c := range []harmCase{
		{name: "four-jobs"}, {name: "premium-bandwidth"}, {name: "busy-topic", variant: "premium"},
		{name: "backoff-copy-dropped", variant: "fresh-id"},
		{name: "session-renewal-runs-out", variant: "long-limit"}, {name: "batch-trigger-renews-nothing", variant: "single"},
	} {
		file := c.file(t)
		for _, variant := range file.Variants {
			if c.variant != "" && c.variant != variant {
				continue
			}
			for _, w := range file.Warnings() {
				assert.NotContains(t, w.Variants, variant, w.Message)
			}
			scenario, err := file.Resolve(variant)
			require.NoError(t, err)
			metrics := meets(t, scenario, 1).Metrics
			for _, harm := range []model.Metric{model.SendFailed, model.Reruns, model.DuplicatesDropped} {
				assert.Zero(t, metrics.Get(harm).Value, "%s: %s", c.name, harm)
			}
		}
	}
}

func TestEveryCureOfABuiltInEndsItsWarning(t *testing.T) {
	for _, entry := range scenarios.Catalogue() {
		file := open(t, entry.Name)
		for _, w := range file.Warnings() {
			for _, cure := range w.Cures {
				c := harmCase{variant: w.Variants[0], kind: w.Kind}
				if _, err := file.Resolve(c.variant, cure.Set...); assert.NoError(t, err, cure) && cure.Set != nil {
					assert.Less(t, len(c.warnings(file, cure.Set...)), len(c.warnings(file)), "%s: %v", entry.Name, cure)
				}
			}
		}
	}
}

func TestTheManualHasEveryKindOfWarning(t *testing.T) {
	manual, err := os.ReadFile("../docs/warnings.md")
	require.NoError(t, err)
	for kind := range advice.KindCount {
		assert.Contains(t, string(manual), "| `"+kind.String()+"` |")
	}
}
