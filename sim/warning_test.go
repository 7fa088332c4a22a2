package sim_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"

	"example.com/queuelab/scenarios"
)

// The loader refuses a key that a host or service lacks, and a value past Azure's limits.
func TestEveryCureOfARandomScenarioLoads(t *testing.T) {
	t.Parallel()
	cures := 0
	for seed := *firstScenario; seed < *firstScenario+*scenarioCount; seed++ {
		text, err := yaml.Marshal(withProductionKeys(randomScenario(seed), seed))
		require.NoError(t, err)
		file, err := scenarios.Parse("random.yaml", text)
		require.NoError(t, err)
		for _, w := range file.Warnings() {
			require.NotRegexp(t, `NaN|Inf\b|%!`, w.Message, "seed %d", seed)
			for _, cure := range w.Cures {
				require.NoError(t, file.Check(cure.Set...), "seed %d: %s\n%v\n\n%s", seed, w.Problem, cure, text)
				cures++
			}
		}
	}
	require.Positive(t, cures)
}
