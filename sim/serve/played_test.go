package serve_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/scenariotest"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve"
)

func allClients(s *model.Scenario) (names []string) {
	for _, p := range s.Producers {
		names = append(names, p.Name)
	}
	for _, c := range s.Consumers {
		names = append(names, c.Name)
	}
	return names
}

// eachBuiltIn calls f with every small variant of the built-in scenarios, which ends where its simulation does.
func eachBuiltIn(t *testing.T, f func(t *testing.T, s *model.Scenario, simulated *model.Result)) {
	for _, entry := range scenarios.Catalogue() {
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			file, err := scenarios.Open(entry.Name)
			require.NoError(t, err)
			for _, s := range scenariotest.Resolve(t, file) {
				simulated, err := sim.Run(t.Context(), s, s.Seed)
				require.NoError(t, err)
				if simulated.Metrics.Get(model.Calls).Value > 50_000 {
					continue
				}
				if s.Until == model.Never {
					s.Until = simulated.End + time.Millisecond
					simulated, err = sim.Run(t.Context(), s, s.Seed)
					require.NoError(t, err)
				}
				f(t, s, simulated)
			}
		})
	}
}

func TestSimulatedClientsDoOnTheWallClockWhatTheyDoInARun(t *testing.T) {
	eachBuiltIn(t, func(t *testing.T, s *model.Scenario, simulated *model.Result) {
		server, err := serve.Start(serve.Config{Scenario: s, Simulate: allClients(s)})
		require.NoError(t, err)
		defer server.Close()
		require.NoError(t, server.Skip(s.Until))
		<-server.Over()
		served, err := server.Result()
		require.NoError(t, err)
		// The services go on after the run, so a wait may still end, or a lock expire. These figures do not change then.
		for _, m := range []model.Metric{
			model.Offered, model.Acknowledged, model.SendFailed, model.Throttled, model.Completed, model.Runs,
			model.DuplicateRuns, model.LockLost, model.OutOfOrder,
		} {
			assert.Equal(t, simulated.Metrics.Get(m), served.Metrics.Get(m), "%s of %s", m, s.Variant)
		}
	})
}

func TestSimulatedClientsOutliveTheirEntities(t *testing.T) {
	eachBuiltIn(t, func(t *testing.T, s *model.Scenario, _ *model.Result) {
		if s.Until > time.Hour { // A consumer then fails once a second.
			s.Until = time.Hour
		}
		l := startLab(t, serve.Config{Scenario: s, Simulate: allClients(s), NoThrottle: true})
		defer l.Close()
		require.NoError(t, l.Skip(s.Until/3+1))
		_, admin, storage := l.Addresses()
		for _, e := range s.Entities() {
			if e.Parent == "" {
				l.request(http.MethodDelete, fmt.Sprintf("http://%s/%s?api-version=2021-05", admin, e.Name), "")
				l.request(http.MethodDelete, fmt.Sprintf("http://%s/devstoreaccount1/%s", storage, e.Name), "")
			}
		}
		require.NoError(t, l.Skip(s.Until))
		_, err := l.Result() // It checks that every message is accounted for.
		assert.NoError(t, err, s.Variant)
	})
}

const shop = `
queues: {jobs: {service: storage}, results: {service: storage}}
producers: {web: {to: jobs, count: 3}}
consumers:
  worker:
    from: jobs
    host: functions
    work: 1s
    handle: [{send: {to: results, copy: true}}]
faults: [{crash: worker, at: 1h, down: 1s}]
until: 2h
`

func TestOnlyTheNamedClientsPlay(t *testing.T) {
	l := startLab(t, serve.Config{Scenario: scenariotest.Variants(t, shop)[0], Simulate: []string{"WEB"}})
	require.NoError(t, l.Skip(61*time.Minute))
	assert.Equal(t, []int{3, 0}, l.counts(model.Pending, model.Deliveries))
	assert.NotContains(t, l.kinds(), model.EventCrash)
	assert.Contains(t, l.Welcome(200), "With --simulate it can play worker.")
	assert.Contains(t, l.Welcome(200), "Left out, since it is not of a client that runs: crash of worker at 1 h")
}

func TestUntilEndsOnlyARunThatTheScenarioTakesPartIn(t *testing.T) {
	for source, ends := range map[string]bool{
		shop: false, "{queues: {jobs: {}}, until: 2h, faults: [{disconnect: command, at: 1h}]}": true,
	} {
		l := startLab(t, serve.Config{Scenario: scenariotest.Variants(t, source)[0]})
		require.NoError(t, l.Skip(3*time.Hour))
		err := l.AddFault(model.Fault{Kind: model.Outage, Target: "storage", For: time.Second})
		if assert.Equal(t, ends, err != nil, source); ends {
			<-l.Over()
		}
	}
}

func TestASimulatedFunctionHandlesRealMessages(t *testing.T) {
	l := startLab(t, serve.Config{Scenario: scenariotest.Variants(t, shop)[0], Simulate: []string{"worker"}})
	l.put("jobs", "aGVsbG8=")
	l.put("jobs", "plain text!") // FN-Q-13
	require.NoError(t, l.Skip(10*time.Minute))
	assert.Equal(t, []int{1, 1, 1}, l.counts(model.Runs, model.Completed, model.DeadLettered))
	events := l.events()
	copied := slices.IndexFunc(events, func(e model.Event) bool { return e.Kind == model.EventOffer && e.Entity == "results" })
	require.Positive(t, copied)
	assert.EqualValues(t, len("aGVsbG8="), events[copied].Size)
}

func TestSimulateSaysWhatItCannotPlay(t *testing.T) {
	const direct = "{producers: {web: {to: api, count: 1}}, consumers: {api: {work: 1s}}}"
	for _, c := range []struct{ source, name, says string }{
		{shop, "wroker", "did you mean worker"},
		{"queues: {jobs: {}}\nfaults: [{disconnect: command, at: 1s}]", "web", "give a scenario that has one"},
		{direct, "web", "web uses api, which comes with a consumer that is not simulated"},
	} {
		_, err := serve.Start(serve.Config{Scenario: scenariotest.Variants(t, c.source)[0], Simulate: []string{c.name}})
		assert.ErrorContains(t, err, c.says)
	}
}
