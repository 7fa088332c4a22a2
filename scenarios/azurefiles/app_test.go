package azurefiles

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func templateWith(resources ...string) string {
	return `{"resources": [` + strings.Join(resources, ",\n") + `]}`
}

// siteWith is a function app on the plan that planWith gives.
func siteWith(name, properties string) string {
	return fmt.Sprintf(`{"type": "Microsoft.Web/sites", "name": %q, "kind": "functionapp",
		"properties": {"serverFarmId": "[resourceId('Microsoft.Web/serverfarms', 'plan')]", %s}}`, name, properties)
}

func planWith(sku string) string {
	return `{"type": "Microsoft.Web/serverfarms", "name": "plan", "sku": {` + sku + `}}`
}

func appSetting(name, value string) string {
	return fmt.Sprintf(`"siteConfig": {"appSettings": [{"name": %q, "value": %q}]}`, name, value)
}

func serviceBusHost(section string) string {
	return `{"version": "2.0", "extensions": {"serviceBus": {` + section + `}}}`
}

// functionWith is what az functionapp function list prints for a function of the app "app".
func functionWith(config, binding string) string {
	return `[{"id": "/subscriptions/0/resourceGroups/g/providers/Microsoft.Web/sites/app/functions/Ship", "name": "app/Ship",
		"type": "Microsoft.Web/sites/functions",
			"config": {` + config + ` "bindings": [{"type": "serviceBusTrigger", ` + binding + `}]}}]`
}

func TestPlans(t *testing.T) {
	const flex = `"functionAppConfig": {"scaleAndConcurrency": {"maximumInstanceCount": 40, "instanceMemoryMB": 4096,
		"alwaysReady": [{"name": "http", "instanceCount": 9}, {"name": "function:Ship", "instanceCount": 2}]}}`
	for _, c := range []struct{ sku, site, want, note string }{
		{`"name": "Y1"`, ``, `{plan: consumption, scale: {min: 0, max: 200}, cores: null, functionTimeout: 10m}`,
			"functionTimeout is cut from 20m to 10m"},
		{`"name": "Y1"`, `"reserved": true`, `{plan: consumption, scale: {max: 100}}`, ""},
		{`"tier": "Dynamic"`, appSetting("WEBSITE_MAX_DYNAMIC_APPLICATION_SCALE_OUT", "3"), `{plan: consumption, scale: {max: 3}}`,
			""},
		{`"name": "FC1"`, flex, `{plan: flex-consumption, scale: {min: 2, max: 42}, cores: 2, functionTimeout: 20m}`, ""},
		{`"name": "EP3"`, `"siteConfig": {"minimumElasticInstanceCount": 2, "functionAppScaleLimit": 0}`,
			`{plan: premium, instances: null, scale: {min: 2, max: 100}, cores: 4}`, ""},
		{`"name": "EP1"`, `"reserved": true`, `{plan: premium, scale: {min: 1, max: 20}}`, ""},
		{`"name": "P1v3", "capacity": 3.0`, `"siteConfig": {"alwaysOn": false}`,
			`{plan: dedicated, instances: 3, scale: null, cores: 2}`,
			"alwaysOn is off"},
		{`"name": "S1"`, `"enabled": false`, `{plan: dedicated, instances: 1, cores: null}`, "the app is stopped"},
		{`"name": "[parameters('sku')]"`, ``, `{plan: flex-consumption, instances: 1, scale: null}`, "its plan is assumed"},
	} {
		result := mustImport(t, templateWith(planWith(c.sku), siteWith("app", c.site)), queueWith(""),
			`{"version": "2.0", "functionTimeout": "00:20:00"}`)
		assertHas(t, result, `consumers: {function: `+c.want+`}`)
		assert.Contains(t, noted(result), c.note)
		requireRuns(t, result)
	}
}

func TestAppSettingsOverrideHostJSON(t *testing.T) {
	const calls = "AzureFunctionsJobHost__extensions__serviceBus__maxConcurrentCalls"
	for _, c := range []struct{ name, value, want, note string }{
		{calls, "2", `{maxConcurrentCalls: 2}`, "replaces 32"},
		{strings.ToUpper(strings.ReplaceAll(calls, "__", ":")), "2", `{maxConcurrentCalls: 2}`, "replaces 32"},
		{"AzureFunctionsJobHost__functionTimeout", "00:02:00", `{functionTimeout: 2m}`, ""},
		{"AzureFunctionsJobHost__extensions__serviceBus__clientRetryOptions__maxRetries",
			"7", `{clientRetryOptions: {maxRetries: 7}}`, ""},
		{strings.ReplaceAll(calls, "__", "_"), "2", `{maxConcurrentCalls: 32}`, "needs two underscores"},
		{calls, "@Microsoft.KeyVault(SecretUri=x)", `{maxConcurrentCalls: 32}`, "in a key vault"},
		{calls, "[parameters('calls')]", `{maxConcurrentCalls: 32}`, "maxConcurrentCalls is left out"},
		{"[parameters('name')]", "2", `{maxConcurrentCalls: 32}`, "some of its app settings are unknown"},
		{"AzureWebJobs.Ship.Disabled", "true", `{}`, "turns a function off"},
		{"FUNCTIONS_WORKER_PROCESS_COUNT", "4", `{}`, "FUNCTIONS_WORKER_PROCESS_COUNT is not modelled"},
		{"Bus__fullyQualifiedNamespace", "bus.servicebus.windows.net", `{}`, ""},
	} {
		result := mustImport(t, templateWith(planWith(`"name": "S1"`), siteWith("app", appSetting(c.name, c.value))),
			serviceBusHost(`"maxConcurrentCalls": 32`))
		assertHas(t, result, `consumers: {function: `+c.want+`}`)
		assert.Contains(t, noted(result), c.note, c.name)
		assert.Equal(t, c.note == "", len(result.Notes) == 0, "%s: %s", c.name, noted(result))
	}
}

func TestNoAppSettingIsShown(t *testing.T) {
	const secret, host = "Endpoint=sb://bus/;SharedAccessKey=hunter2", "AzureFunctionsJobHost__"
	for _, name := range []string{
		"Bus", "AzureWebJobsStorage", "FUNCTIONS_WORKER_PROCESS_COUNT", "WEBSITE_MAX_DYNAMIC_APPLICATION_SCALE_OUT",
		host + "functionTimeout",
		host + "extensions__serviceBus", host + "extensions__serviceBus__connection", host + "extensions__serviceBus__prefetchCount",
		host + "extensions__serviceBus__messageHandlerOptions__maxConcurrentCalls", host + "extensions__queues__messageEncoding",
	} {
		concatenated := "[concat('" + secret + "', listKeys('hunter2', '2024-01-01').key)]"
		for _, value := range []string{secret, concatenated, "[frobnicate('hunter2')]"} {
			result, err := importTexts(templateWith(planWith(`"name": "Y1"`), siteWith("app", appSetting(name, value))),
				serviceBusHost(`"maxConcurrentCalls": 1`), queueWith(""), functionWith("", `"queueName": "%Bus%"`))
			assert.NotContains(t, fmt.Sprintf("%s %v", result, err), "hunter2", name)
		}
	}
	for _, text := range []string{
		queueWith(`"forwardTo": "Endpoint=sb://bus;SharedAccessKey=a/hunter2"`),
		`{"resources": [{"value": "key=hunter2` + "\n" + `"}]}`, `{"resources": [{"value": hunter2}]}`,
		templateWith(siteWith("app", appSetting("Bus", "[concat('hunter2'"))),
	} {
		result, err := importTexts(text)
		assert.NotContains(t, fmt.Sprintf("%s %v", result, err), "hunter2")
	}
}

func TestEachAppIsToldItsQueue(t *testing.T) {
	result, err := Import(
		File{"queues.json", []byte(listingOf(2))},
		File{"main.json", []byte(templateWith(planWith(`"name": "S1"`),
			siteWith("mail", appSetting("AzureFunctionsJobHost__functionTimeout", "00:03:00")), siteWith("billing", "")))},
		File{"billing/host.json", []byte(serviceBusHost(`"maxConcurrentCalls": 2`))},
		File{"mail/host.json", []byte(serviceBusHost(`"maxConcurrentCalls": 3`))})
	require.NoError(t, err)
	assertHas(t, result, `
consumers:
	function: {from: queue-0, maxConcurrentCalls: 2, functionTimeout: null}
	function-2: {from: queue-1, maxConcurrentCalls: 3, functionTimeout: 3m}`)
	assert.Contains(t, noted(result), "queue-0: given to billing/host.json")
	assert.Contains(t, noted(result), "queue-1: given to mail/host.json")
}

func TestAFunctionReadsWhatItsBindingNames(t *testing.T) {
	const settings = `[{"name": "Orders", "value": "queue-1", "slotSetting": false}]`
	result := mustImport(t, listingOf(2), settings, functionWith("", `"queueName": "%Orders%", "autoCompleteMessages": false`),
		serviceBusHost(`"prefetchCount": 4`))
	assertHas(t, result, `consumers: {Ship: {from: queue-1, prefetchCount: 4, autoCompleteMessages: false},
		queue-0-worker: {host: null}}`)
	requireRuns(t, result)

	result = mustImport(t, queueWith(`"requiresSession": true`), functionWith("", `"queueName": "q"`))
	assert.Contains(t, noted(result), "the binding lacks isSessionsEnabled")
}

// FN-SB-10
func TestBatchTriggers(t *testing.T) {
	const inProcess = `"configurationSource": "attributes",`
	for _, c := range []struct{ host, function, want, note string }{
		{`"maxMessageBatchSize": 1`, "", `function: {isBatched: true, maxMessageBatchSize: 1}`, "assumed to take batches"},
		{`"batchOptions": {"maxMessageCount": 20}`, "", `function: {isBatched: true, maxMessageBatchSize: 20}`,
			"assumed to take batches"},
		{`"maxMessageBatchSize": 20, "prefetchCount": 40`, "", `function: {isBatched: true, prefetchCount: null}`,
			"prefetchCount: 40 is left out"},
		{`"maxMessageBatchSize": 20, "maxConcurrentCalls": 4`, "", `function: {isBatched: null}`, "assumed to take single messages"},
		{`"maxMessageBatchSize": 20`, functionWith("", `"queueName": "q"`), `Ship: {isBatched: false}`, ""},
		{`"maxMessageBatchSize": 20`, functionWith(inProcess, `"queueName": "q"`), `Ship: {isBatched: true}`,
			"assumed to take batches"},
		{`"maxConcurrentCalls": 4`, functionWith(inProcess, `"queueName": "q", "maxMessageBatchSize": 1`),
			`Ship: {isBatched: true}`, "assumed to take batches"},
		{`"maxConcurrentCalls": 4`, functionWith("", `"queueName": "q", "cardinality": "Many"`), `Ship: {isBatched: true}`, ""},
	} {
		files := []string{queueWith(""), serviceBusHost(c.host)}
		if c.function != "" {
			files = append(files, c.function)
		}
		result := mustImport(t, files...)
		assertHas(t, result, `consumers: {`+c.want+`}`)
		assert.Contains(t, noted(result), c.note)
		assert.Equal(t, c.note == "", !strings.Contains(noted(result), "assumed to take"), noted(result))
		requireRuns(t, result)
	}
}

func TestAnyHostThatStartsIsImportedAndRuns(t *testing.T) {
	keys := []string{
		`"prefetchCount": 10`, `"maxConcurrentCalls": 2`, `"maxConcurrentSessions": 2`, `"maxConcurrentCallsPerSession": 2`,
		`"sessionIdleTimeout": "00:00:02"`, `"autoCompleteMessages": false`, `"maxAutoLockRenewalDuration": "00:00:00"`,
		`"maxMessageBatchSize": 10`,
		`"minMessageBatchSize": 2`, `"maxBatchWaitTime": "00:00:05"`, `"enableCrossEntityTransactions": true`,
	}
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		host := serviceBusHost(strings.Join(filtered(keys, func(string) bool { return random.IntN(2) == 0 }), ", "))
		other := []string{namespaceOf("Basic"), namespaceOf("Premium"), queueWith(""),
			queueWith(`"requiresSession": true`)}[random.IntN(4)]
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { requireRuns(t, mustImport(t, host, other)) })
	}
}
