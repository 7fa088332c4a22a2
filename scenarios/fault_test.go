package scenarios_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/model"
)

func onlyVariant(t *testing.T, text string) *model.Scenario {
	t.Helper()
	file, err := scenarios.Parse("mine.yaml", []byte(text))
	require.NoError(t, err)
	scenario, err := file.Resolve("default")
	require.NoError(t, err)
	return scenario
}

func TestFaultsOfRealClientsLoadAndAreNotSimulated(t *testing.T) {
	for _, fault := range []string{
		"{crash: command, at: 5s, down: 1s}", "{crash: Command, every: 5s, during: [0, 1m], silent: true}",
		"{disconnect: COMMAND, at: 5s}", "{loseReplies: command, chance: 10%}",
	} {
		s := onlyVariant(t, "{queues: {orders: {}}, until: 1m, expect: {lost: 0}, faults: "+fault+"}")
		assert.True(t, s.TargetsRealClients(s.Faults[0]), fault)
		_, err := sim.Run(t.Context(), s, 1)
		assert.ErrorContains(t, err, "simulate serve", fault)
	}
}

func TestAClientNamedCommandKeepsItsFaults(t *testing.T) {
	run := func(name string) *model.Result {
		s := onlyVariant(t, `{queues: {orders: {}}, producers: {shop: {to: orders, count: 1}},
			consumers: {`+name+`: {from: orders, work: 10s}}, faults: {crash: `+name+`, at: 5s}}`)
		assert.False(t, s.TargetsRealClients(s.Faults[0]))
		result, err := sim.Run(t.Context(), s, 1)
		require.NoError(t, err)
		return result
	}
	assert.Equal(t, run("worker").Metrics, run("command").Metrics)
}

func TestParseFault(t *testing.T) {
	s := onlyVariant(t, `{queues: {orders: {}}, storage: {redundancy: GRS},
		producers: {Shop: {to: orders, count: 1}, caller: {to: server, count: 1}},
		consumers: {Worker: {from: orders, instances: 2, dependsOn: Database}, server: {}}}`)
	for text, want := range map[string]model.Fault{
		`{"disconnect": "command"}`:                 {Kind: model.Disconnect, Target: "command"},
		"\ufeffdisconnect: shop\r\nat: 5s\r\n":      {Kind: model.Disconnect, Target: "Shop", At: 5 * time.Second},
		`{"crash": "worker", "instance": 2}`:        {Kind: model.Crash, Target: "Worker", Instance: 2, For: 10 * time.Second},
		`{"outage": "database", "for": "1m"}`:       {Kind: model.Outage, Target: "Database", For: time.Minute},
		`{"failover": "Storage"}`:                   {Kind: model.Failover, Target: "storage"},
		`{"dropLocks": "later"}`:                    {Kind: model.DropLocks, Target: "later"},
		`{"dropLocks": "Sales/Subscriptions/EMEA"}`: {Kind: model.DropLocks, Target: "Sales/EMEA"},
	} {
		got, err := scenarios.ParseFault(s, "body", []byte(text))
		require.NoError(t, err, text)
		want.During, want.Chance, want.Calls = model.Window{To: model.Never}, 1, model.AllCalls
		assert.Equal(t, want, got, text)
	}
	for text, want := range map[string]string{
		``:                                       "one fault",
		`[{"disconnect": "command"}]`:            "one fault",
		`{}`:                                     "a fault needs one of",
		`{"disconect": "command"}`:               "did you mean disconnect?",
		`{"outage": "servicebus"}`:               "an outage needs for",
		`{"crash": "worker", "instance": 3}`:     "use 1 to 2",
		`{"loseReplies": "caller"}`:              "makes direct calls",
		`{"failover": "servicebus"}`:             "no second region",
		`{"crash": "command", "during": [0, 5]}`: "during limits repeated crashes",
	} {
		_, err := scenarios.ParseFault(s, "body", []byte(text))
		assert.ErrorContains(t, err, want, text)
	}
}
