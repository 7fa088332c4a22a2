package azurefiles

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestWholeFiles imports the files of testdata/cases, and requires exactly the notes given.
func TestWholeFiles(t *testing.T) {
	for name, c := range map[string]struct {
		files   []string
		options Options
		want    string
		notes   []string
	}{
		"two namespaces keep their queues apart": {
			files: []string{"two-namespaces.json"},
			want: `{servicebus: {tier: premium, messagingUnits: 4}, queues: {
				jobs: {requiresSession: true, maxDeliveryCount: null},
					westunique.jobs: {requiresSession: null, maxDeliveryCount: 2}}}`,
			notes: []string{"The cost is that of one namespace, and all entities share its throttling",
				"messagingUnits: 1 is left out", "starts with its namespace"},
		},
		"one namespace is chosen": {
			files: []string{"two-namespaces.json"}, options: Options{Namespace: "West"},
			want: `{servicebus: {messagingUnits: 1},
				queues: {jobs: {requiresSession: null, maxDeliveryCount: 2}, westunique.jobs: null}}`,
		},
		"the emulator has its own defaults": {
			files: []string{"emulator-defaults.json"},
			want:  `queues: {orders: {maxDeliveryCount: 3, defaultMessageTimeToLive: 1h, duplicateDetectionHistoryTimeWindow: 20s}}`,
		},
		"a template's correlation filter holds text": {
			files: []string{"correlation-number.json"},
			want:  `topics: {events: {subscriptions: {v2: {rules: {only-v2: {correlation: {properties: {version: "2"}}}}}}}}`,
			notes: []string{`version matches the text "2"`, "do not declare it"},
		},
		"partitions allow more units": {
			files: []string{"premium-partitions.json"},
			want:  `servicebus: {tier: premium, messagingUnits: 32, premiumMessagingPartitions: 4}`,
		},
		"a loop over an intersection": {
			files: []string{"intersection.json"},
			want:  `queues: {orders: {}, billing: {}, mail: null, intersection: null}`,
		},
		"a storage account": {
			files: []string{"storage-sku.json"},
			want: `{storage: {account: shopdata, redundancy: RA-GRS, allowSharedKeyAccess: false},
				queues: {images: {service: storage}}}`,
		},
		"a function app": {
			files: []string{"app-settings.json", "host.json"},
			want: `{servicebus: {premiumMessagingPartitions: 4, geo: {mode: synchronous}},
				consumers: {function: {from: orders, plan: consumption, scale: {max: 5}, maxConcurrentCalls: 1}}}`,
			notes: []string{"maxConcurrentCalls is 1, which replaces 32",
				"Geo-Disaster Recovery is left out"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var files []File
			for _, file := range c.files {
				files = append(files, File{file, []byte(readSample(t, "cases/"+file))})
			}
			result, err := c.options.Import(files...)
			require.NoError(t, err)
			assertHas(t, result, c.want)
			require.Len(t, result.Notes, len(c.notes))
			for i, note := range c.notes {
				assert.Contains(t, result.Notes[i], note)
			}
			requireRuns(t, result)
		})
	}
}

func TestAChoiceMustNameOneOwner(t *testing.T) {
	file := File{"main.json", []byte(readSample(t, "cases/two-namespaces.json"))}
	_, err := Options{Namespace: "north"}.Import(file)
	assert.EqualError(t, err, "--namespace north does not name one namespace; the files have eastunique and westunique")
	_, err = Options{StorageAccount: "data"}.Import(file)
	assert.ErrorContains(t, err, "the files name no storage account")
}
