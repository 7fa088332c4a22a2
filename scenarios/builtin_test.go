package scenarios_test

import (
	"flag"
	"io/fs"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/model"
)

var seeds = flag.Uint64("seeds", 24, "how many seeds each built-in scenario must meet its expectations on")

func open(t *testing.T, name string) *scenarios.File {
	t.Helper()
	file, err := scenarios.Open(name)
	require.NoError(t, err)
	return file
}

func overrides(t *testing.T, settings ...string) (all []scenarios.Override) {
	t.Helper()
	for _, setting := range settings {
		override, err := scenarios.ParseOverride(setting)
		require.NoError(t, err)
		all = append(all, override)
	}
	return all
}

// meets runs a scenario and checks its expectations.
func meets(t *testing.T, scenario *model.Scenario, seed uint64) *model.Result {
	t.Helper()
	result, err := sim.Run(t.Context(), scenario, seed)
	require.NoError(t, err, "variant %s, seed %d", scenario.Variant, seed)
	for _, e := range scenario.Expect {
		if got, ok := e.Check(result); !ok {
			t.Errorf("variant %s, seed %d: %s %s is %+v, want %s", scenario.Variant, seed, e.Entity, e.Metric, got, e.Text)
		}
	}
	return result
}

func TestBuiltInsMeetTheirExpectations(t *testing.T) {
	for _, entry := range scenarios.Catalogue() {
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			file := open(t, entry.Name)
			lastSeed := *seeds
			if entry.Name == "large-backlog" {
				lastSeed = 1 // It is long, and leaves nothing to chance.
			}
			firstWith := map[model.Metrics]string{}
			for _, variant := range file.Variants {
				scenario, err := file.Resolve(variant)
				require.NoError(t, err)
				assert.NotEmpty(t, scenario.Expect, variant)
				firstWith[meets(t, scenario, 1).Metrics] = variant
				for seed := uint64(2); seed <= lastSeed && !t.Failed(); seed++ {
					meets(t, scenario, seed)
				}
			}
			assert.Greater(t, len(firstWith), 1, "the variants show no contrast")
		})
	}
}

func TestCatalogueListsEveryBuiltIn(t *testing.T) {
	files, err := fs.Glob(os.DirFS("builtin"), "*")
	require.NoError(t, err)
	var listed []string
	for _, entry := range scenarios.Catalogue() {
		listed = append(listed, entry.Name+".yaml")
		assert.NotEmpty(t, entry.Title, entry.Name)
	}
	assert.ElementsMatch(t, files, listed)
}

// What each scenario tells the learner to try, and what it says will happen.
var suggestions = map[string]struct{ variant, expect string }{
	"receive-modes":       {"", `{lost: 0, latencyMax: "> 5m"}`},
	"fifo":                {"sessions", `{outOfOrder: 0, latencyP50: "> 400ms"}`},
	"load-leveling":       {"", `{sendFailed: 0, latencyMax: ["> 10s", "< 1m"]}`},
	"long-polling":        {"poll-1s", `{completed: "> 14000", operations: "< 50000"}`},
	"lock-expiry":         {"storage", `{runs: 1, completed: 1, lockLost: 0}`},
	"prefetch":            {"", `{lockLost: 0, runs: 200}`},
	"dead-letter":         {"", `{runs: 110, deadLettered: 5}`},
	"duplicate-detection": {"", `{enqueued: 1, sendFailed: 0}`},
	"time-to-live":        {"ttl-7d", `{expired: 72}`},
	"scheduled-delivery":  {"", `{latencyMax: "> 2h"}`},
	"batching":            {"one-by-one", `{lastRunEnd: 28s}`},
	"deferral":            {"", `{completed: 40, pending: 0}`},
	"transactions":        {"", `{duplicatesDropped: 0, completed: 210}`},
	"session-state":       {"", `{completed: 12, lastRunEnd: ["> 70s", "< 71s"]}`},
	"progress-tracking":   {"", `{workRedone: "<= 10s", calls: "> 60"}`},
	"topics":              {"", `{runs: 900, duplicateRuns: 0}`},
	"autoforwarding":      {"", `{completed: 5000, deadLettered: 0}`},
	"request-reply":       {"", `{replies: 400, operations: "> 5000"}`},
	"multicast-reply":     {"", `{replies: 200, expired: 100}`},
	"multiplexing":        {"", `{outOfOrder: 0, latencyMax: "< 1m"}`},
	"multiplexed-reply":   {"", `{replies: 400, misroutedReplies: 0, roundTripP99: "> 50s"}`},
	"payloads":            {"", `{sendFailed: 100}`},
	"message-size":        {"", `{completed: 6, operations: ">= 30"}`},
	"large-backlog":       {"", `{pending: 81920}`},
	"throttling":          {"", `{throttled: ">= 40", lastRunEnd: "> 10s"}`},
	"partitions":          {"", `{outOfOrder: 0, completed: 300}`},
	"server-logs":         {"", `{logged: "< 80"}`},
	"geo-recovery":        {"", `{lost: 300}`},
	"access-control":      {"", `{completed: 0, sendFailed: 100}`},
	"back-off":            {"", `{completed: 150, deadLettered: 0}`},
	"autoscaling":         {"", `{peakInstances: "< 10", latencyMax: "> 2m"}`},
	"flooded-database":    {"", `{deadLettered: "> 0"}`},
	"deploy":              {"", `{lost: "> 0"}`},
}

func TestSuggestionsDoWhatTheySay(t *testing.T) {
	flags := regexp.MustCompile("--(variant|set)\\s+([^\\s`]+)")
	for _, entry := range scenarios.Catalogue() {
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			file, want := open(t, entry.Name), suggestions[entry.Name]
			try := resolved(t, file, file.Variants[0]).Focus.Try
			require.NotEmpty(t, try)
			var settings []string
			for _, flag := range flags.FindAllStringSubmatch(try, -1) {
				if flag[1] == "variant" {
					want.variant = flag[2]
				} else {
					settings = append(settings, flag[2])
				}
			}
			if want.variant == "" {
				assert.Empty(t, settings)
				return
			}
			scenario, err := file.Resolve(want.variant, overrides(t, settings...)...)
			require.NoError(t, err)
			scenario.Expect = expectations(t, want.expect)
			meets(t, scenario, scenario.Seed)
		})
	}
}

func expectations(t *testing.T, text string) []model.Expectation {
	t.Helper()
	file, err := scenarios.Parse("expect", []byte("queues: {any: {}}\nexpect: "+text))
	require.NoError(t, err)
	scenario, err := file.Resolve("default")
	require.NoError(t, err)
	require.NotEmpty(t, scenario.Expect)
	return scenario.Expect
}
