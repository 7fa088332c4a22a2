package azurefiles

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
)

var samples = []string{"template.json", "emulator.json", "host.json", "listing.json"}

func readSample(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(content)
}

// importTexts imports files called 1.json, 2.json and so on.
func importTexts(texts ...string) (*Result, error) {
	var files []File
	for i, text := range texts {
		files = append(files, File{fmt.Sprintf("%d.json", i+1), []byte(text)})
	}
	return Import(files...)
}

func mustImport(t *testing.T, texts ...string) *Result {
	t.Helper()
	result, err := importTexts(texts...)
	require.NoError(t, err)
	return result
}

// assertHas checks that the scenario has all that the YAML has. A null there means that the key must be absent.
func assertHas(t *testing.T, result *Result, part string) {
	t.Helper()
	var want, got any
	require.NoError(t, yaml.Unmarshal([]byte(strings.ReplaceAll(part, "\t", " ")), &want))
	require.NoError(t, yaml.Unmarshal(result.Scenario, &got))
	var compare func(path string, want, got any)
	compare = func(path string, want, got any) {
		wanted, isMap := want.(map[string]any)
		found, _ := got.(map[string]any)
		if !isMap || found == nil {
			assert.Equal(t, want, got, "%s in\n%s", path, result.Scenario)
			return
		}
		for key := range wanted {
			compare(path+"."+key, wanted[key], found[key])
		}
	}
	compare("", want, got)
}

func noted(result *Result) string { return strings.Join(result.Notes, "\n") }

// templateOf is a template of one Service Bus resource.
func templateOf(kind, name, properties string) string {
	return fmt.Sprintf(`{"resources": [{"type": "Microsoft.ServiceBus/namespaces/%s", "name": %q, "properties": {%s}}]}`, kind,
		name, properties)
}

func queueWith(properties string) string { return templateOf("queues", "bus/q", properties) }

func ruleWith(properties string) string {
	return templateOf("topics/subscriptions/rules", "bus/t/s/r", properties)
}

func namespaceOf(tier string) string {
	return `{"type": "Microsoft.ServiceBus/Namespaces", "name": "bus", "sku": {"name": "` + tier + `"}}`
}

func TestTemplate(t *testing.T) {
	result := mustImport(t, `{"parameters": {"env": {"value": "prod"}, "regions": {"value": null}}}`, readSample(t, "template.json"))
	assertHas(t, result, `
servicebus: {tier: premium, messagingUnits: 2}
queues:
	orders-prod: {lockDuration: 45s, maxDeliveryCount: 4, requiresSession: true}
	thumbnails: {service: storage}
topics:
	sales:
		defaultMessageTimeToLive: never
		subscriptions:
			emea: {lockDuration: 2m, rules: {$Default: null, mine: {sql: "region = 'emea' AND total > 100"}}}
			apac: {lockDuration: 2m, rules: {mine: {sql: "region = 'apac' AND total > 100"}}}`)
	assertHas(t, result, `queues: {orders-prod: {autoDeleteOnIdle: 7d}}`)
	assert.Empty(t, result.Notes)
	assert.Contains(t, string(result.Scenario), "# Invented: the files do not describe your traffic")
	assert.Contains(t, string(result.Scenario), "rules:  # Assumed: these replace $Default.")
}

func TestEmulator(t *testing.T) {
	result := mustImport(t, readSample(t, "emulator.json"))
	assertHas(t, result, `
queues: {audit: {lockDuration: 20s, maxDeliveryCount: 2, forwardTo: null}}
topics:
	events:
		requiresDuplicateDetection: true
		duplicateDetectionHistoryTimeWindow: 30s
		subscriptions:
			everything: {forwardTo: audit, rules: null}
			urgent: {rules: {high: {action: SET seen = TRUE,
				correlation: {subject: alert, to: ops, properties: {level: 3, code: "007"}}}}}`)
	assert.Empty(t, result.Notes)
}

func TestListing(t *testing.T) {
	result := mustImport(t, readSample(t, "listing.json"))
	assertHas(t, result, `
servicebus: {tier: standard}
queues:
	invoices: {lockDuration: 5m, maxDeliveryCount: 7, defaultMessageTimeToLive: 3d, deadLetteringOnMessageExpiration: true,
		maxSizeInMegabytes: 2048}`)
	assert.Empty(t, result.Notes)
}

func TestListingsOfATopicJoinUp(t *testing.T) {
	const id = "/subscriptions/0/providers/Microsoft.ServiceBus/namespaces/bus/topics/sales"
	const topic = `{"id": "` + id + `", "name": "sales", "maxMessageSizeInKilobytes": 2048}`
	const subscriptions = `[{"id": "` + id + `/subscriptions/a", "name": "a",
		"lockDuration": "PT10S"}, {"id": "` + id + `/subscriptions/b"}]`
	const rules = `{"value": [{"id": "` + id + `/subscriptions/a/rules/red",
		"properties": {"sqlFilter": {"sqlExpression": "c = 1"}}}]}`
	joined := topic + "\n" + subscriptions + "\n[]\n" + rules
	for _, result := range []*Result{mustImport(t, rules, subscriptions, topic), mustImport(t, joined)} {
		assertHas(t, result, `{servicebus: {tier: premium},
			topics: {sales: {subscriptions: {a: {lockDuration: 10s, rules: {red: {sql: c = 1}}}, b: {}}}}}`)
		assert.Contains(t, noted(result), ": sales/b: az lists rules apart")
	}
}

func TestHost(t *testing.T) {
	assertHas(t, mustImport(t, readSample(t, "host.json"), readSample(t, "listing.json")), `
consumers:
	function: {from: invoices, host: functions, prefetchCount: 20, maxConcurrentCalls: 12, autoCompleteMessages: false,
		functionTimeout: 10m, clientRetryOptions: {mode: fixed, maxRetries: 5}}
	queueFunction: {host: functions, batchSize: 8, maxPollingInterval: 2.5s, maxDequeueCount: 3, functionTimeout: 10m}`)
}

func TestHostShapes(t *testing.T) {
	section := func(name, body string) string {
		return `{"version": "2.0", "extensions": {"` + name + `": {` + body + `}}}`
	}
	for _, c := range []struct{ file, want, note string }{
		{`{"queues": {"maxPollingInterval": 1500, "batchSize": "4"}}`, `{maxPollingInterval: 1.5s, batchSize: 4}`, ""},
		{`{"serviceBus": {"autoRenewTimeout": "00:07:00", "autoComplete": false}}`,
			`{maxAutoLockRenewalDuration: 7m, autoCompleteMessages: false}`, ""},
		{section("queues", `"maxPollingInterval": 2`), `{maxPollingInterval: 2d}`, "reads a bare number as days"},
		{section("queues", `"visibilityTimeout": "00:00:01.500"`), `{visibilityTimeout: 1s}`, "whole seconds"},
		{section("serviceBus", `"maxAutoLockRenewalDuration": "24:00:00"`), `{maxAutoLockRenewalDuration: 24d}`,
			"hours above 23 as days"},
		{section("serviceBus", `"maxAutoLockRenewalDuration": "-00:00:00.0010000"`), `{maxAutoLockRenewalDuration: never}`, ""},
		{section("serviceBus", `"MessageHandlerOptions": {"MaxConcurrentCalls": 3}`), `{maxConcurrentCalls: 3}`, ""},
		{section("serviceBus", `"maxConcurrentCalls": 2, "messageHandlerOptions": {"maxConcurrentCalls": 3}`),
			`{maxConcurrentCalls: 2}`, "is already 2"},
		{section("serviceBus", `"sessionHandlerOptions": {"autoComplete": "False"}`),
			`{autoCompleteMessages: false, maxConcurrentSessions: 2000}`, ""},
		{section("serviceBus", `"prefetchCont": 9`), `{prefetchCount: null}`, "prefetchCont is not a setting"},
		{`{"version": "2.0", "queues": {"batchSize": 1}}`, `{batchSize: null}`, "move it under extensions"},
		{`{"version": "2.0", "functionTimeout": "-1", "concurrency": {"dynamicConcurrencyEnabled": true}}`,
			`{functionTimeout: never}`, "dynamicConcurrencyEnabled is not modelled"},
		{
			`{"extensionBundle": {"version": "[4.*, 5.0.0)"},
				"extensions": {"serviceBus": {"batchOptions": {"maxMessageCount": 9}}}}`,
			`{maxMessageBatchSize: null}`, "this app's extension ignores it",
		},
	} {
		result := mustImport(t, c.file)
		assertHas(t, result, `consumers: {function: `+c.want+`}`)
		assert.Contains(t, noted(result), c.note, c.file)
		assert.Equal(t, c.note == "", len(result.Notes) == 0, "%s: %s", c.file, noted(result))
	}
}

func TestWhatIsAssumedOrLeftOutIsNoted(t *testing.T) {
	for _, c := range []struct {
		files      []string
		want, note string
	}{
		{[]string{templateOf("queues", "[concat('bus/jobs-', parameters('env'))]",
			"")}, `queues: {jobs-env: {}}`, "jobs-env: the name is a stand-in"},
		{[]string{templateOf("queues", "bus/#{Env}#-jobs", "")}, `queues: {Env-jobs: {}}`, "placeholder"},
		{[]string{queueWith(`"lockDuration": "[parameters('lock')]"`)}, `queues: {q: {lockDuration: null}}`,
			"Azure's default stands in for lockDuration"},
		{[]string{queueWith(`"forwardTo": "sb://bus.servicebus.windows.net/next"`)}, `queues: {q: {forwardTo: next}, next: {}}`,
			"next: the files refer to it"},
		{[]string{queueWith(`"status": "Restoring"`)}, `queues: {q: {status: null}}`, "status: Restoring is left out"},
		{[]string{queueWith(`"enableExpress": "True"`)}, `queues: {q: {}}`, "enableExpress is not modelled"},
		{[]string{queueWith(`"duplicateDetectionHistoryTimeWindow": "PT0S"`)},
			`queues: {q: {duplicateDetectionHistoryTimeWindow: null}}`, "detection is off"},
		{[]string{queueWith(`"defaultMessageTimeToLive": "10675199.02:48:05.4775807"`), namespaceOf("Basic")},
			`queues: {q: {defaultMessageTimeToLive: null}}`, "14 days"},
		{[]string{queueWith(`"maxMessageSizeInKilobytes": 1024`), namespaceOf("Standard")},
			`queues: {q: {maxMessageSizeInKilobytes: null}}`, "at most 256 KB"},
		{[]string{queueWith(`"maxDeliveryCount": 1`), queueWith(`"maxDeliveryCount": 2`)}, `queues: {q: {maxDeliveryCount: 2}}`,
			"replaces 1 from 1.json:1"},
		{[]string{queueWith(""), templateOf("queues", "other/q", "")}, `queues: {q: {}, other.q: {}}`, "another namespace"},
		{[]string{queueWith(""), `{"resources": [{"type": "Microsoft.Web/sites"}]}`}, `queues: {q: {}}`,
			"2.json: nothing is imported"},
		{[]string{templateOf("topics", "bus/a~b", "")}, `topics: {a/b: {subscriptions: {all: {}}}}`, "so one is invented"},
		{[]string{ruleWith(`"filter": {"sqlExpression": "[parameters('sql')]"}`)},
			`topics: {t: {subscriptions: {s: {rules: {r: {sql: 1=1}}}}}}`, "stands in for the filter"},
		{[]string{strings.Replace(ruleWith(""), "{}", "null", 1)}, `topics: {t: {}}`, "the rule has no filter"},
		{[]string{ruleWith(`"sqlFilter": {"sqlExpression": "a * a = 2"}`)}, `topics: {t: {}}`,
			"no invented message passes its rules"},
	} {
		result := mustImport(t, c.files...)
		assertHas(t, result, c.want)
		assert.Contains(t, noted(result), c.note)
	}
}

// SB-CFG-12
func TestATopicOrSubscriptionStaysSuspended(t *testing.T) {
	result := mustImport(t, queueWith(""),
		templateOf("topics", "bus/t", `"status": "SendDisabled"`),
		templateOf("topics/subscriptions", "bus/t/s", `"status": "ReceiveDisabled"`))
	assertHas(t, result, `topics: {t: {status: SendDisabled, subscriptions: {s: {status: ReceiveDisabled}}}}`)
}

func TestEachTemplateTakesItsOwnParameters(t *testing.T) {
	template := []byte(strings.Replace(templateOf("queues", "[concat('bus/', parameters('q'))]",
		""), "{", `{"parameters": {"q": {"type": "string"}}, `, 1))
	result, err := Import(
		File{"a.json", template}, File{"b.json", template},
		File{"b.parameters.json", []byte(`{"parameters": {"q": {"value": "bees"}}}`)},
		File{"a.parameters.json", []byte(`{"parameters": {"q": {"value": "ants"}}}`)})
	require.NoError(t, err)
	assertHas(t, result, `queues: {ants: {}, bees: {}}`)
}

func TestAnyWayOfSavingGivesTheSameScenario(t *testing.T) {
	key, scalar := regexp.MustCompile(`"[a-zA-Z]+":`), regexp.MustCompile(`: (\d+|true|false)\b`)
	forms := map[string]func(string) string{
		"BOM and CRLF": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"UTF-16": func(s string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		},
		"comments":        func(s string) string { return "/* \" */" + strings.ReplaceAll(s, "\n", " // it's [\n") + "// end" },
		"trailing commas": func(s string) string { return regexp.MustCompile(`([^\s,])(\n *[}\]])`).ReplaceAllString(s, "$1,$2") },
		"nulls":           func(s string) string { return strings.ReplaceAll(s, "{\n", "{\"enableExpress\": null,\n") },
		"letter case": func(s string) string {
			return key.ReplaceAllStringFunc(s, func(k string) string {
				if k == `"level":` || k == `"code":` { // A message's own properties keep their spelling.
					return k
				}
				return strings.ToUpper(k)
			})
		},
		"strings": func(s string) string {
			return strings.Replace(scalar.ReplaceAllString(s, `: "$1"`), `"level": "3"`, `"level": 3`, 1)
		},
	}
	for _, name := range samples {
		clean := readSample(t, name)
		want := mustImport(t, clean)
		for form, change := range forms {
			assert.Equal(t, want, mustImport(t, change(clean)), "%s with %s", name, form)
		}
	}
}

func TestDurationsInEverySpelling(t *testing.T) {
	for want, spellings := range map[string][]string{
		"5m": {`"PT5M"`, `"pt300s"`, `"00:05:00"`, `"0:05:00"`, `{"Ticks": 3000000000}`},
		"1d": {`"P1D"`, `"1.00:00:00"`, `"1 day, 0:00:00"`},
		"never": {`"P10675199DT2H48M5.4775807S"`, `"P10675198DT2H48M5.477S"`, `"10675199 days, 2:48:05.477581"`,
			`{"Ticks": 9223372036854775807}`},
	} {
		for _, spelling := range spellings {
			assertHas(t, mustImport(t, queueWith(`"defaultMessageTimeToLive": `+spelling)),
				`queues: {q: {defaultMessageTimeToLive: `+want+`}}`)
		}
	}
}

func TestNoSecretIsCopied(t *testing.T) {
	result := mustImport(t, `{
		"parameters": {"key": {"type": "securestring", "defaultValue": "hunter2"}, "given": {"type": "secureObject"}},
		"resources": [
			{"type": "Microsoft.Web/sites", "name": "app", "properties": {"connection": "SharedAccessKey=hunter2"}},
			{"type": "Microsoft.ServiceBus/namespaces/queues", "name": "[concat('bus/', parameters('key'), parameters('given').x)]",
				"properties": {"primaryKey": "hunter2", "userMetadata": "hunter2",
					"forwardTo": "Endpoint=sb://bus/next;SharedAccessKey=hunter2"}}]}`,
		`{"parameters": {"given": {"value": {"x": "hunter2"}}}}`,
		`{"extensions": {"serviceBus": {"connection": "hunter2", "webProxy": "https://me:hunter2@proxy"}}}`)
	assert.NotContains(t, fmt.Sprintf("%s", result), "hunter2")
}

func TestUsersTextStaysText(t *testing.T) {
	result, err := Import(File{"a\nuntil: 1s #.json",
		[]byte(ruleWith(`"correlationFilter": {"label": "a: b\n# \u001b", "properties": {"no": "null", "a b": "1.0", "a": 1}}`))})
	require.NoError(t, err)
	assertHas(t, result, `{until: null, topics: {t: {subscriptions: {s: {rules: {r: {correlation: {subject: "a: b\n# \e",
		properties: {"no": "null", a b: "1.0", a: "1"}}}}}}}}}`)
	assert.NotContains(t, string(result.Scenario), "\x1b")
}

func TestRefusalsSayWhatAndWhere(t *testing.T) {
	for text, want := range map[string]string{
		" \n": "1.json: the file is empty",
		`{"UserConfig": {"NamespaceConfig": []}}`:                    "the Event Hubs emulator",
		`{"resources": [{"type": "Microsoft.EventHub/namespaces"}]}`: "this describes Event Hubs",
		`[{"type": "Microsoft.EventHub/Namespaces/EventHubs"}]`:      "this describes Event Hubs",
		`{"resources": [{"type": "Microsoft.Web/sites"}]}`:           "only Microsoft.Web/sites",
		"param location string\n":                                    "this is Bicep source",
		"resource \"azurerm_servicebus_queue\" \"q\" {\n":            "1.json:1: this is not valid Terraform",
		`{"resource": {"azurerm_servicebus_queue": {}}}`:             "JSON syntax is not read",
		"apiVersion: v1\nkind: {{ .Values.kind | quote }}x\n":        "1.json:2: this is a template",
		"apiVersion: v1\nkind: Service\n":                            "only Service",
		`{"terraform_version": "1.9.0", "resources": []}`:            "`terraform show -json`",
		"Name    Status\n------  ------\n":                           "--output json",
		"queues:\n  q: {}\n":                                         "a scenario already",
		`{"Values": {"Bus": "hunter2"}}`:                             "holds secrets",
		`{"parameters": {}}`:                                         "give its ARM template too",
		`{"colour": "red"}`:                                          "of no kind that is known",
		"{\n\"resources\": [\n{]}":                                   "1.json:3: this is not valid JSON",
		strings.Repeat(queueWith(""), 11):                            "the limit of 10 files",
		strings.Repeat("[", 100_000):                                 "limit of 64",
		strings.Repeat(" ", 16<<20+1):                                "limit of 16 MB",
		queueWith("\n\"lockDuration\": \"PT6M\""):                    "1.json:2: q: ",
		templateOf("queues", "bus/a\tb", ""):                         "1.json:1: a\tb: ",
		queueWith(`"lockDuration": 30`):                              "a bare number has no unit",
		queueWith(`"requiresSession": "maybe"`):                      "requiresSession: it must be true or false",
		ruleWith(`"sqlFilter": {"sqlExpression": "a == 1"}`):         "t/s/r: Azure would refuse the filter",
	} {
		_, err := importTexts(text)
		assert.ErrorContains(t, err, want, "%.80s", text)
	}
	_, err := importTexts(queueWith(""), `{"resources": [{"type": "Microsoft.EventHub/namespaces"}]}`)
	assert.ErrorContains(t, err, "2.json: this describes Event Hubs")
	_, err = Import()
	assert.ErrorContains(t, err, "no file")
}
