package azurefiles

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/model"
)

func declare(o Options, text string, overrides ...model.Override) (*model.Scenario, string, error) {
	scenario, notes, err := o.Declared([]File{{"1.json", []byte(text)}}, nil, overrides)
	return scenario, strings.Join(notes, "\n"), err
}

func emulatorWith(lists string) string {
	return `{"UserConfig": {"Namespaces": [{"Name": "sbemulatorns"` + lists + `}], "Logging": {"Type": "File"}}}`
}

// templateOfNames takes each resource as its type, a space and its name.
func templateOfNames(resources ...string) string {
	for i, r := range resources {
		kind, name, _ := strings.Cut(r, " ")
		resources[i] = fmt.Sprintf(`{"type": %q, "name": %q}`, kind, name)
	}
	return `{"resources": [` + strings.Join(resources, ",\n") + `]}`
}

const (
	busQueue     = "Microsoft.ServiceBus/namespaces/queues "
	accountQueue = "Microsoft.Storage/storageAccounts/queueServices/queues "
)

func TestDeclaredInventsNothing(t *testing.T) {
	scenario, notes, err := declare(Options{}, emulatorWith(`, "Queues": [{"Name": "Queue.1"}], "Topics": [{"Name": "news"}]`))
	require.NoError(t, err)
	assert.Empty(t, notes)
	assert.Empty(t, scenario.Producers)
	assert.Empty(t, scenario.Consumers)
	require.Len(t, scenario.Topics, 1)
	assert.Empty(t, scenario.Topics[0].Subscriptions)
	require.Len(t, scenario.Queues, 1)
	assert.Equal(t, "Queue.1", scenario.Queues[0].Name)
	assert.EqualValues(t, 3, scenario.Queues[0].MaxDeliveryCount, "the emulator's default")
	assert.Equal(t, time.Hour, scenario.Queues[0].DefaultMessageTimeToLive, "the emulator's default")
}

func TestDeclaredNeedsNoEntity(t *testing.T) {
	for text, tier := range map[string]model.Tier{
		emulatorWith(""): model.Standard,
		emulatorWith(`, "Queues": [], "Topics": []`): model.Standard,
		`{"UserConfig": {"Namespaces": []}}`:         model.Standard,
		`{"resources": [{"type": "Microsoft.ServiceBus/namespaces", "name": "shop", "sku": {"name": "Premium"}}]}`: model.Premium,
	} {
		scenario, notes, err := declare(Options{}, text)
		require.NoError(t, err, text)
		assert.Empty(t, notes, text)
		assert.Empty(t, scenario.Entities(), text)
		assert.Equal(t, tier, scenario.ServiceBus.Tier, text)
	}
	_, _, err := declare(Options{}, templateOfNames("Microsoft.KeyVault/vaults secrets"))
	assert.ErrorContains(t, err, "there is no Service Bus queue or topic here")
}

func TestBothServicesMayDeclareOneName(t *testing.T) {
	scenario, notes, err := declare(Options{}, templateOfNames(accountQueue+"data/default/jobs", busQueue+"shop/Jobs"))
	require.NoError(t, err)
	assert.Empty(t, notes)
	namespace := model.DefaultNamespace()
	assert.Equal(t, []model.Queue{namespace.DefaultQueue("Jobs"), {Name: "jobs", Service: model.Storage}}, scenario.Queues)
}

func TestTwoNamespacesAreServedAsOneUnlessTheyShareAName(t *testing.T) {
	scenario, notes, err := declare(Options{}, templateOfNames(busQueue+"east/orders", busQueue+"west/jobs"))
	require.NoError(t, err)
	assert.Len(t, scenario.Queues, 2)
	assert.Contains(t, notes, "east and west are joined")

	shared := templateOfNames(busQueue+"east/jobs", busQueue+"west/jobs")
	_, _, err = declare(Options{}, shared)
	assert.ErrorContains(t, err, "1.json:2: jobs: both east and west have this name")
	scenario, _, err = declare(Options{Namespace: "west"}, shared)
	require.NoError(t, err)
	assert.Equal(t, "jobs", scenario.Queues[0].Name)

	_, _, err = declare(Options{}, templateOfNames(accountQueue+"one/default/jobs", accountQueue+"two/default/jobs"))
	assert.ErrorContains(t, err, "choose with --storage-account")
}

func TestADeclaredFaultIsPlacedInItsFileOrItsFlag(t *testing.T) {
	text := emulatorWith(`, "Queues": [{"Name": "fine"},` + "\n" + `{"Name": "slow", "Properties": {"LockDuration": "PT6M"}}]`)
	_, _, err := declare(Options{}, text, model.Override{Path: "queues.fine.maxDeliveryCount", Value: "0"})
	assert.ErrorContains(t, err, "1.json:2: slow: ")
	assert.ErrorContains(t, err, "\nqueues.fine.maxDeliveryCount=0: ")

	scenario, _, err := declare(Options{}, text, model.Override{Path: "queues.slow.lockDuration", Value: "5m"})
	require.NoError(t, err)
	assert.Equal(t, 5*time.Minute, scenario.Queues[1].LockDuration)
}

func TestIsScenario(t *testing.T) {
	for _, name := range samples {
		assert.False(t, IsScenario(File{"-", []byte(readSample(t, name))}), name)
	}
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"-", "queues: {jobs: {}}", true},
		{"-", "{queues: {jobs: {}}}", true},
		{"-", "queus: {jobs: {}}", true},
		{"-", "queues:\n  jobs: {", true},
		{"mine.json", `{"queues": {"jobs": {}}}`, true},
		{"mine.json", `{"servicebus": {"tier": "premium"}}`, true},
		{"mine.yaml", "{", true},
		{"-", `{"queues": {"batchSize": 8}}`, false}, // host.json of runtime 1
		{"-", `{"UserConfig": {`, false},
		{"Config.json", "", false},
		{"main.bicep", "param name string", false},
		{"main.tf", "resource {", false},
		{"keda.yaml", "apiVersion: v1\nkind: [", false},
	} {
		assert.Equal(t, c.want, IsScenario(File{c.name, []byte(c.text)}), c.text)
	}
}
