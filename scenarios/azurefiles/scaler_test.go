package azurefiles

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func scaledObjectWith(spec, triggers string) string {
	return fmt.Sprintf("apiVersion: keda.sh/v1alpha1\nkind: ScaledObject\nspec: {scaleTargetRef: {name: app}, %s triggers: [%s]}",
		spec, triggers)
}

func busTrigger(metadata string) string {
	return "{type: azure-servicebus, metadata: {" + metadata + "}}"
}

func TestAScaledObjectAndItsDeployment(t *testing.T) {
	result := mustImport(t, readSample(t, "terraform/production/main.tf"), readSample(t, "keda.yaml"))
	assertHas(t, result, `consumers: {orders-worker: null, refunds-worker: {scale: null},
		invoicer: {from: orders, instances: 1, scale: {min: 0, max: 12, target: 25, interval: 10s, cooldown: 2m, grace: 1m30s}}}`)
	assert.NotContains(t, fmt.Sprintf("%s", result), "hunter2")
	requireRuns(t, result)
}

func TestScaledObjects(t *testing.T) {
	onQ := busTrigger("queueName: Q")
	for _, c := range []struct{ spec, triggers, want, note string }{
		{"", onQ, `app: {from: q, scale: {min: 0, max: 100, target: 5, interval: 30s, cooldown: 5m, grace: 30s}}`, ""},
		{"minReplicaCount: 2, pollingInterval: 5,", onQ, `app: {instances: null, scale: {min: 2, interval: 15s}}`,
			"pollingInterval is left out"},
		{"cooldownPeriod: 20,", onQ, `app: {scale: {cooldown: 5m}}`, "1.json:3: app: cooldownPeriod (20s) is left out"},
		{"cooldownPeriod: 20, maxReplicaCount: 1,", onQ, `app: {scale: {max: 1, cooldown: 20s}}`, ""},
		{"maxReplicaCount: '${MAX}',", onQ, `app: {scale: {max: 100}}`, "placeholder"},
		{"idleReplicaCount: 0, minReplicaCount: 1,", onQ, `app: {scale: {min: 1}}`, "idleReplicaCount is not modelled"},
		{"", busTrigger("topicName: t, subscriptionName: s, messageCount: 7"), `app: {from: t/s, scale: {target: 7}}`,
			"do not declare it"},
		{"", busTrigger("queueName: q, queueLength: '9'"), `app: {scale: {target: 5}}`, "queueLength is left out"},
		{"", busTrigger("queueName: q, activationMessageCount: '9'"), `app: {from: q}`, "activationMessageCount is not modelled"},
		{"", busTrigger("queueName: 'q.*', useRegex: 'true'"), `app: null`, "does not name one queue"},
		{"", "{type: azure-queue, metadata: {queueName: jobs, queueLength: '50', queueLengthStrategy: visibleonly}}",
			`app: {from: jobs, scale: {target: 50}}`, "counts hidden messages too"},
		{"", onQ + ", {type: cpu}", `app: {from: q}`, "rules that are not for a queue"},
		{"", onQ + ", " + busTrigger("queueName: other, messageCount: 1"),
			`app: {from: q, scale: {target: 5}}, app-2: {from: other, scale: {target: 1}}`, "scales alone"},
		{"maxReplicaCount: 20000,", onQ, `app: {scale: {max: 12500}}`, "max is cut from 20000 to 12500"}, // 8 handlers each
	} {
		result := mustImport(t, scaledObjectWith(c.spec, c.triggers), queueWith(""))
		assertHas(t, result, "consumers: {"+c.want+"}")
		assert.Contains(t, noted(result), c.note)
		assert.Equal(t, c.note == "", len(result.Notes) == 0, noted(result))
		requireRuns(t, result)
	}
	for spec, want := range map[string]string{
		"minReplicaCount: 5, maxReplicaCount: 2,": "1.json:3: app: min is above max",
		"pollingInterval: 30s,":                   "1.json:3: app: pollingInterval: it must be a whole number",
	} {
		_, err := importTexts(scaledObjectWith(spec, onQ))
		assert.ErrorContains(t, err, want)
	}
}

func TestATriggerChoosesItsNamespace(t *testing.T) {
	files := []File{
		{"main.json", []byte(templateWith(`{"type": "Microsoft.ServiceBus/namespaces/queues", "name": "east/jobs"}`,
			`{"type": "Microsoft.ServiceBus/namespaces/queues", "name": "west/jobs"}`))},
		{"keda.yaml", []byte(scaledObjectWith("", busTrigger("queueName: jobs, namespace: west")))},
	}
	result, err := Import(files...)
	require.NoError(t, err)
	assertHas(t, result, `consumers: {app: {from: west.jobs}}`)
	result, err = Options{Namespace: "east"}.Import(files...)
	require.NoError(t, err)
	assertHas(t, result, `consumers: {app: null, jobs-worker: {scale: null}}`)
}

func TestContainerApps(t *testing.T) {
	appWith := func(template string) string {
		return templateWith(`{"type": "Microsoft.App/containerApps", "name": "app", "properties": {"template": {` + template + `}}}`)
	}
	const custom = `"rules": [{"custom": {"type": "azure-servicebus", "metadata": {"queueName": "q"}}}]`
	for _, c := range []struct{ file, want, note string }{
		{appWith(`"scale": {` + custom + `}`), `app: {scale: {min: 0, max: 10, target: 5, interval: 30s, cooldown: 5m, grace: 30s}}`,
			""},
		{appWith(`"terminationGracePeriodSeconds": 600, "scale": {"minReplicas": 2, "maxReplicas": 30, "pollingInterval": 5, ` +
			custom + `}`),
			`app: {from: q, scale: {min: 2, max: 30, interval: 5s, grace: 10m}}`, ""},
		{appWith(`"scale": {"rules": [{"azureQueue": {"queueName": "jobs", "queueLength": 40}}, {"http": {}}]}`),
			`app: {from: jobs, scale: {target: 40}}`, "rules that are not for a queue"},
		{appWith(`"scale": {"rules": [{"http": {}}]}`), `app: null`, "nothing is imported from this file"},
		{appWith(`"scale": "[parameters('scale')]"`), `app: null`, "its scale rules may differ"},
		{`{"id": "/subscriptions/0/providers/Microsoft.App/containerapps/app", "name": "app", "type": "Microsoft.App/containerApps",
			"properties": {"template": {"scale": {"minReplicas": null, "maxReplicas": 3, ` + custom + `}}}}`, `app: {scale: {max: 3}}`,
			""},
		{strings.Replace(scaledObjectWith("", busTrigger("queueName: q")), "ScaledObject", "ScaledJob", 1), `app: null`,
			"a job, which runs once and ends, is not modelled"},
	} {
		result := mustImport(t, c.file, queueWith(""))
		assertHas(t, result, "consumers: {"+c.want+"}")
		assert.Contains(t, noted(result), c.note)
		assert.Equal(t, c.note == "", len(result.Notes) == 0, noted(result))
		requireRuns(t, result)
	}
}

func TestManyFunctionsScaleWithinTheLimits(t *testing.T) {
	result := mustImport(t, listingOf(50), templateWith(planWith(`"name": "Y1"`), siteWith("app", "")))
	assertHas(t, result, `consumers: {function: {scale: {max: 125}}}`) // 100,000 ÷ (50 functions × 16 calls)
	assert.Contains(t, noted(result), "max is cut from 200 to 125")
}

func TestAnErrorInYAMLShowsNoSecret(t *testing.T) {
	_, err := importTexts("apiVersion: v1\n---\nkind: Secret\nkey: hunter2: x\n")
	require.ErrorContains(t, err, "1.json:4: not valid YAML")
	assert.NotContains(t, err.Error(), "hunter2")
}
