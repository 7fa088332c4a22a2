package story_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/story"
	"example.com/queuelab/sim/study"
)

func TestSearchOfAStudyPicksWhatPickDoes(t *testing.T) {
	file, err := scenarios.Parse("test.yaml", []byte(`
replications: 3
queues: {jobs: {maxDeliveryCount: 2}}
producers: {source: {to: jobs, rate: 5/s, count: 200}}
consumers: {worker: {from: jobs, concurrency: 8, work: {exponential: 1s}, handle: [{chance: 20%, then: fail}]}}
variants:
  locked: {}
  unlocked: {set: {consumers.worker.mode: receive-and-delete}}
  slow: {set: {consumers.worker.concurrency: 2}}
`))
	require.NoError(t, err)
	var variants []*model.Scenario
	for _, name := range file.Variants {
		variant, err := file.Resolve(name)
		require.NoError(t, err)
		variants = append(variants, variant)
	}
	seed := variants[0].Seed
	variants[2].Seed++ // Its runs in the study are of no use to the search.
	want, err := story.Pick(t.Context(), variants, seed)
	require.NoError(t, err)

	ignore := func(*model.Scenario) func(model.Event) { return func(model.Event) {} }
	for _, options := range []study.Options{{}, {Observe: ignore}} {
		search := story.NewSearch(variants, seed)
		options.Overhear = search.Listener
		_, err = study.Compare(t.Context(), variants, options)
		require.NoError(t, err)
		got, err := search.Pick(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}
