package sim_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/model"
)

const (
	recordedResults   = "testdata/random-results.txt"
	recordedScenarios = 3000
)

var record = flag.Bool("record", false, "write "+recordedResults+" anew")

// TestRandomScenariosKeepTheirResults does not say that a result is right. It shows which ones a change has moved, so
// that a change of structure or speed can be held to moving none. Line N has the hash of the result of seed N.
func TestRandomScenariosKeepTheirResults(t *testing.T) {
	t.Parallel()
	if *record {
		var hashes strings.Builder
		for seed := uint64(1); seed <= recordedScenarios; seed++ {
			fmt.Fprintln(&hashes, hashOfResult(t, seed))
		}
		require.NoError(t, os.WriteFile(recordedResults, []byte(hashes.String()), 0o644))
	}
	file, err := os.ReadFile(recordedResults)
	require.NoError(t, err)
	hashes := strings.Fields(string(file))
	require.Len(t, hashes, recordedScenarios)
	var moved []uint64
	for seed := *firstScenario; seed < *firstScenario+*scenarioCount && seed <= recordedScenarios; seed++ {
		if hashOfResult(t, seed) != hashes[seed-1] {
			moved = append(moved, seed)
		}
	}
	assert.Empty(t, moved, "the results of these seeds have moved; if that is right, run this test with -record")
}

func hashOfResult(t *testing.T, seed uint64) string {
	s, err := resolve(withProductionKeys(randomScenario(seed), seed))
	require.NoError(t, err)
	result, err := sim.Run(t.Context(), s, s.Seed)
	if err != nil {
		return "stops"
	}
	hash := sha256.New()
	writeMetrics := func(metrics *model.Metrics) {
		for _, m := range model.AllMetrics() {
			if f := metrics.Get(m); f.Known && f.Value != 0 { // so that a new metric moves only the runs that it applies to
				fmt.Fprintf(hash, "%v %x %v\n", m, f.Value, f.AtLeast)
			}
		}
	}
	writeMetrics(&result.Metrics)
	for _, e := range result.Entities {
		fmt.Fprintln(hash, e.Name, e.Series)
		writeMetrics(&e.Metrics)
	}
	fmt.Fprintln(hash, result.End, result.Sending, result.Usage, result.Series, result.Sends, result.Latency, result.Marks)
	return fmt.Sprintf("%x", hash.Sum(nil)[:4])
}
