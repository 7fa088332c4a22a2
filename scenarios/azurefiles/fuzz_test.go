package azurefiles

import (
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/filter"
)

// FuzzImport requires that any bytes give a scenario that the loader takes, or an error about the user's own file.
func FuzzImport(f *testing.F) {
	for _, name := range samples {
		f.Add(readSample(f, name), "")
		f.Add(readSample(f, name), readSample(f, "host.json"))
	}
	f.Add(readSample(f, "template.json"), `{"parameters": {"env": {"value": "#{Env}#"}, "regions": {"value": ["a", "b"]}}}`)
	f.Add(ruleWith(`"sqlFilter": {"sqlExpression": "sys.Label LIKE 'a%' AND [x y] IN (1, 2.5) OR NOT EXISTS(z)"}`),
		namespaceOf("Standard"))
	for _, name := range []string{"app-settings.json", "storage-sku.json", "two-namespaces.json"} {
		f.Add(readSample(f, "cases/"+name), readSample(f, "host.json"))
	}
	f.Add(queueWith(""), functionWith("", `"queueName": "q", "cardinality": "many"`))
	f.Add(readSample(f, "terraform/production/main.tf"), readSample(f, "keda.yaml"))
	f.Add(readSample(f, "terraform/shop/main.tf"), "")
	f.Add(readSample(f, "terraform/shop-plan.json"), "")
	f.Fuzz(func(t *testing.T, first, second string) {
		texts := []string{first, second}
		if second == "" {
			texts = texts[:1]
		}
		result, err := importTexts(texts...)
		if err != nil {
			require.Regexp(t, `^[12]\.json\b`, err.Error())
			return
		}
		file, err := scenarios.Parse("imported", result.Scenario)
		require.NoError(t, err)
		require.NoError(t, file.Check())
	})
}

func listingOf(queues int) string {
	var items []string
	for i := range queues {
		items = append(items, fmt.Sprintf(`{"name": "queue-%d", "lockDuration": "PT30S", "maxDeliveryCount": 5}`, i))
	}
	return "[" + strings.Join(items, ",\n") + "]"
}

func TestALargeSystemKeepsEveryEntityAndASmallWorkload(t *testing.T) {
	result := mustImport(t, listingOf(1000))
	assertHas(t, result, `queues: {queue-999: {lockDuration: 30s}}`)
	require.Contains(t, noted(result), "and 947 more: no producer is invented")
	require.Contains(t, noted(result), "and 797 more: no consumer is invented")

	_, err := importTexts(listingOf(maxEntities + 2))
	require.ErrorContains(t, err, "the limit of 25,000 entities")
}

func TestNotesAreBounded(t *testing.T) {
	var keys []string
	for i := range 250 {
		keys = append(keys, fmt.Sprintf(`"key%d": 1`, i))
	}
	notes := mustImport(t, queueWith(strings.Join(keys, ","))).Notes
	require.Len(t, notes, 201)
	require.Contains(t, notes[200], "and 50 more")
}

func BenchmarkImport(b *testing.B) {
	for _, queues := range []int{100, 1000, 10_000} {
		listing := listingOf(queues)
		b.Run(fmt.Sprint(queues), func(b *testing.B) {
			for b.Loop() {
				_, err := importTexts(listing)
				require.NoError(b, err)
			}
		})
	}
}

// Whatever a correlation filter holds, the scenario's rule selects the message that has just that.
func TestCorrelationPropertiesSurviveAnyText(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[!-~]([ -~é色]{0,6}[!-~])?`).Draw(t, "name")
		text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[ -~]{0,5}`)).Draw(t, "text")
		properties, err := json.Marshal(map[string]string{name: text})
		require.NoError(t, err)
		result, err := importTexts(`{"UserConfig": {"Namespaces": [{"Topics": [{"Name": "t",
			"Subscriptions": [{"Name": "s", "Rules": [{"Name": "r",
			"Properties": {"CorrelationFilter": {"Properties": ` + string(properties) + `}}}]}]}]}]}}`)
		require.NoError(t, err)
		file, err := scenarios.Parse("imported", result.Scenario)
		require.NoError(t, err)
		scenario, err := file.Resolve("steady")
		require.NoError(t, err)
		sent := message{user: []filter.Property{{Name: name, Value: filter.String(text)}}}
		require.True(t, selects(scenario.Topics[0].Subscriptions[0].Rules[0].Filter, sent))
	})
}
