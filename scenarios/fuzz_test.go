package scenarios_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/kit/yamlfile"
)

// exercise checks that a file is either refused with faults, or can be started: the simulator trusts the loader.
func exercise(t *testing.T, file *scenarios.File, changes ...scenarios.Override) {
	const steps, maxAtOnce = 200, 5000
	for _, variant := range file.Variants[:min(len(file.Variants), 8)] {
		file.Settings(variant, changes...)
		scenario, err := file.Resolve(variant, changes...)
		if err != nil {
			require.ErrorAs(t, err, new(yamlfile.Diagnostics))
			require.NotContains(t, err.Error(), "\x1b")
			continue
		}
		large := false
		for _, p := range scenario.Producers {
			large = large || p.Count > maxAtOnce
		}
		for _, c := range scenario.Consumers {
			large = large || c.Instances*c.Concurrency*max(c.PrefetchCount, c.BatchSize) > maxAtOnce
		}
		if large || slices.ContainsFunc(scenario.Faults, scenario.TargetsRealClients) { // Only simulate serve plays those.
			continue
		}
		run, err := sim.Start(scenario, 1)
		require.NoError(t, err)
		for i := 0; i < steps && !run.Done() && err == nil; i++ {
			err = run.Step() // It may stop at a limit, or on a filter that fails.
		}
		run.Close()
	}
	for _, warning := range file.Warnings(changes...) {
		if !strings.Contains(file.Source, "NaN") {
			require.NotContains(t, warning.Message, " NaN")
		}
	}
}

func FuzzScenario(f *testing.F) {
	for _, pattern := range []string{"builtin/*.yaml", "testdata/*/*.yaml"} {
		texts := documents(f, pattern)
		for _, name := range slices.Sorted(maps.Keys(texts)) {
			f.Add(texts[name])
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(strings.ToLower(text), "replay") {
			t.Skip("it would open whatever file the fuzzer names")
		}
		if file, err := scenarios.Parse("fuzz.yaml", []byte(text)); err == nil {
			exercise(t, file)
		} else {
			require.ErrorAs(t, err, new(yamlfile.Diagnostics))
		}
	})
}

func FuzzOverride(f *testing.F) {
	file, err := scenarios.Parse("fuzz.yaml", []byte(`
queues: {orders: {}, orders.eu: {requiresSession: true}, cheap: {service: storage}}
topics: {sales: {subscriptions: {red: {rules: {r: "color = 'Red'"}}}}}
producers: {shop: {to: orders, every: 1s, count: 5, sessionId: a}}
consumers: {worker: {from: orders, work: 1s, handle: [{chance: 10%, then: fail}]}}
faults: [{crash: worker, at: 2s}]`))
	require.NoError(f, err)
	f.Add("queues.orders.eu.lockDuration", "5s")
	f.Add("faults[0].at", "null")
	f.Add("consumers.worker.handle.1", "{send: {to: sales, copy: true}}")
	f.Add("topics.sales.subscriptions.red.rules.r.action", "SET a = 1")
	f.Add("producers.shop.size.between", "[1KB, 1MB]")
	f.Add("expect.entities.orders.eu.lost", "> 2")
	f.Fuzz(func(t *testing.T, path, value string) {
		if strings.Contains(strings.ToLower(path+value), "replay") {
			t.Skip("it would open whatever file the fuzzer names")
		}
		exercise(t, file, scenarios.Override{Path: path, Value: value})
	})
}
