package azurefiles

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/model"
)

// importPaths imports files and folders as the command does.
func importPaths(t *testing.T, o Options, paths ...string) (*Result, error) {
	t.Helper()
	var files []File
	for _, path := range paths {
		inside, err := TerraformFiles(path)
		if err != nil {
			inside = []string{path}
		}
		for _, path := range inside {
			content, err := os.ReadFile(path)
			require.NoError(t, err)
			files = append(files, File{path, content})
		}
	}
	return o.Import(files...)
}

// importFolder writes main.tf, and the files that follow it in txtar form, and imports their folder and any other paths.
func importFolder(t *testing.T, archive string, before ...string) (*Result, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	require.NoError(t, txtar.Write(txtar.Parse([]byte("-- main.tf --\n"+archive)), "."))
	return importPaths(t, Options{}, append(before, ".")...)
}

func resourceOf(kind, label string, arguments ...string) string {
	return fmt.Sprintf("resource \"azurerm_%s\" %q {\n%s\n}\n", kind, label, strings.Join(arguments, "\n"))
}

func terraformQueue(arguments ...string) string {
	return resourceOf("servicebus_queue", "q", append(arguments, `namespace_name = "bus"`)...)
}

func steady(t *testing.T, result *Result) *model.Scenario {
	t.Helper()
	file, err := scenarios.Parse("imported", result.Scenario)
	require.NoError(t, err)
	scenario, err := file.Resolve("steady")
	require.NoError(t, err)
	return scenario
}

func TestTerraformKeepsAllItsValues(t *testing.T) {
	result, err := importPaths(t, Options{}, "testdata/terraform/production")
	require.NoError(t, err)
	assertHas(t, result, `
servicebus: {tier: standard}
queues:
	orders: {lockDuration: 45s, maxDeliveryCount: 4, requiresSession: true}
	refunds: {lockDuration: 45s, maxDeliveryCount: 7, requiresSession: false}
topics: {sales: {subscriptions: {review: {maxDeliveryCount: 3, forwardTo: refunds, rules: {large: {sql: amount > 500}}}}}}`)
	assert.Empty(t, result.Notes)
	scenario := steady(t, result)
	assert.Len(t, scenario.Queues, 2)
	review := scenario.Topics[0].Subscriptions[0]
	assert.Equal(t, time.Minute, review.LockDuration, "the provider's default")
	assert.Len(t, review.Rules, 1)
	requireRuns(t, result)
}

// Terraform 1.15.5 and azurerm 4.74.0 made shop-plan.json from the folder shop. So it shows what they make of each
// expression, and it has the provider's defaults.
func TestAFolderAndItsPlanGiveOneSystem(t *testing.T) {
	var resolved []*model.Scenario
	for _, path := range []string{"shop", "shop-plan.json"} {
		result, err := importPaths(t, Options{}, filepath.Join("testdata", "terraform", path))
		require.NoError(t, err)
		assertHas(t, result, `
servicebus: {tier: standard, disableLocalAuth: true}
storage: {account: shopprod, redundancy: RA-GRS, allowSharedKeyAccess: false}
queues:
	images-01: {service: storage}
	images-02: {service: storage}
	mail: {lockDuration: 1m, maxDeliveryCount: 10, autoDeleteOnIdle: 7d}
	orders: {lockDuration: 2m, maxDeliveryCount: 3, requiresSession: true, enablePartitioning: true}
topics:
	sales:
		defaultMessageTimeToLive: 1d
		subscriptions:
			audit: {maxDeliveryCount: 5, rules: null}
			europe: {rules: {only-europe: {correlation: {properties: {region: eu, version: "2"}}}}}
			low: null
	stock: {subscriptions: {low: {rules: {only-low: {sql: count < 10}}}, audit: null}}
consumers:
	billing: {from: orders, scale: {min: 1, max: 10, target: 20, interval: 30s, cooldown: 5m, grace: 30s}}
	function: {from: mail, plan: premium, cores: 2, maxConcurrentCalls: 4, scale: {min: 2, max: 6}}`)
		assert.NotContains(t, fmt.Sprintf("%s", result), "hunter2")
		assert.NotContains(t, noted(result), "is taken to be")
		requireRuns(t, result)
		resolved = append(resolved, steady(t, result))
	}
	assert.Equal(t, resolved[0].Queues, resolved[1].Queues)
	assert.Equal(t, resolved[0].Consumers, resolved[1].Consumers)
	assert.Equal(t, resolved[0].Topics[0].Subscriptions[0].ReceiveSettings, resolved[1].Topics[0].Subscriptions[0].ReceiveSettings)
}

func TestTerraformFolders(t *testing.T) {
	const bus = `resource "azurerm_servicebus_namespace" "bus" {
		name = "bus"
		sku = "Premium"
		capacity = 4
		premium_messaging_partitions = 2
	}` + "\n"
	const inBus, unset = "namespace_id = azurerm_servicebus_namespace.bus.id", "variable \"x\" {}\n"
	for name, c := range map[string]struct {
		files, want, note string
		before            []string
	}{
		"version 2 names each parent": {
			files: resourceOf("servicebus_topic", "t", `name = "a/b"`, `namespace_name = "bus"`, "enable_partitioning = true") +
				resourceOf("servicebus_subscription", "s", `name = "s"`, `namespace_name = "bus"`, `topic_name = "a/b"`) +
				resourceOf("servicebus_subscription_rule", "r", `name = "r"`, `subscription_id = azurerm_servicebus_subscription.s.id`,
					`sql_filter = <<-SQL`, "  a = 1", "SQL", `action = "SET b = 2"`),
			want: `topics: {a/b: {enablePartitioning: true, subscriptions: {s: {rules: {r: {sql: "a = 1\n", action: SET b = 2}}}}}}`,
		},
		"a Premium namespace and its partner": {
			files: bus + resourceOf("servicebus_queue", "q", `name = "q"`, inBus, "max_message_size_in_kilobytes = 2048",
				"max_size_in_megabytes = 2048", "partitioning_enabled = true", "requires_duplicate_detection = true",
				`duplicate_detection_history_time_window = "PT2M"`, "dead_lettering_on_message_expiration = true") +
				resourceOf("servicebus_namespace_disaster_recovery_config", "dr", `name = "dr"`, "primary_"+inBus,
					`partner_namespace_id = "x"`),
			want: `{servicebus: {tier: premium, messagingUnits: 4, premiumMessagingPartitions: 2, geo: {mode: disaster-recovery}},
				queues: {q: {maxMessageSizeInKilobytes: 2048, maxSizeInMegabytes: 2048, requiresDuplicateDetection: true,
					duplicateDetectionHistoryTimeWindow: 2m, deadLetteringOnMessageExpiration: true}}}`,
		},
		"the values that Azure reports for a Basic queue": {
			files: resourceOf("servicebus_namespace", "bus", `name = "bus"`, `sku = "Basic"`) +
				resourceOf("servicebus_queue", "q", `name = "q"`, inBus, `auto_delete_on_idle = "P10675199DT2H48M5.4775807S"`),
			want: `{servicebus: {tier: basic}, queues: {q: {}}}`,
		},
		"a file that is named wins over those in the folder": {
			files: `variable "a" { default = 1 }` + "\n" + `variable "b" {}` + "\n" + `variable "c" {}` + "\n" +
				terraformQueue(`name = "q${var.a}${var.b}${var.c}"`) + "-- terraform.tfvars --\na = 2\nb = 2\nc = 2\n" +
				"-- a.auto.tfvars.json --\n{\"b\": 3, \"c\": 3}\n-- env/prod.tfvars --\nc = 4\ntypo = 1\n-- dev.tfvars --\na = 9\n",
			before: []string{"env/prod.tfvars"},
			want:   `queues: {q234: {}}`, note: "env/prod.tfvars: typo: no such variable is declared",
		},
		"an override file": {
			files: terraformQueue(`name = "q"`, "max_delivery_count = 2", `lock_duration = "PT2M"`) +
				"-- a_override.tf --\n" + terraformQueue("max_delivery_count = 3"),
			want: `queues: {q: {maxDeliveryCount: 3, lockDuration: 2m}}`,
		},
		"null gives the default only if it is not allowed": {
			files: "variable \"a\" {\ndefault = 2\nnullable = false\n}\nvariable \"b\" { default = \"PT2M\" }\n" +
				terraformQueue(`name = "q"`, "max_delivery_count = var.a", "lock_duration = var.b") +
				"-- terraform.tfvars --\na = null\nb = null",
			want: `queues: {q: {maxDeliveryCount: 2, lockDuration: null}}`,
		},
		"a type converts, and fills in what is optional": {
			files: `variable "x" {
				type = object({ names = set(string), more = optional(object({ n = optional(number, 3) }), {}) })
				default = { names = [2, "a", "2"] }
			}` + "\n" + terraformQueue("for_each = var.x.names", `name = "q${each.value}"`, "max_delivery_count = var.x.more.n"),
			want: `queues: {q2: {maxDeliveryCount: 3}, qa: {maxDeliveryCount: 3}}`,
		},
		"a loop over another resource": {
			files: resourceOf("servicebus_topic", "t", `for_each = toset(["a", "b"])`, "name = each.key", `namespace_name = "bus"`) +
				resourceOf("servicebus_subscription", "s", "for_each = azurerm_servicebus_topic.t", `name = "of-${each.value.name}"`,
					"topic_id = each.value.id"),
			want: `topics: {a: {subscriptions: {of-a: {}, of-b: null}}, b: {subscriptions: {of-b: {}}}}`,
		},
		"a data source is referred to, not declared": {
			files: "data \"azurerm_servicebus_topic\" \"t\" {\nname = \"sales\"\nnamespace_name = \"bus\"\n}\n" +
				resourceOf("servicebus_subscription", "s", `name = "s"`, "topic_id = data.azurerm_servicebus_topic.t.id"),
			want: `topics: {sales: {subscriptions: {s: {}}}}`, note: "do not declare it",
		},
		"two modules use each other's outputs": {
			files: "module \"a\" {\nsource = \"./m\"\nname = \"a\"\nto = module.b.name\n}\n" +
				"module \"b\" {\nsource = \"./m\"\nname = \"b\"\nto = module.a.name == \"a\" ? null : \"x\"\n}\n" +
				"-- m/main.tf --\nvariable \"name\" {}\nvariable \"to\" {}\n" + terraformQueue("name = var.name",
				"forward_to = var.to") +
				"output \"name\" { value = azurerm_servicebus_queue.q.name }",
			want: `queues: {a: {forwardTo: b}, b: {forwardTo: null}}`,
		},
		"a module that terraform init has fetched, and one that it has not": {
			files: "module \"a\" { source = \"org/bus/azurerm\" }\nmodule \"b\" { source = \"git::https://me:hunter2@host/b\" }\n" +
				"-- .terraform/modules/modules.json --\n" + `{"Modules": [{"Key": "a", "Dir": ".terraform/modules/a"}]}` +
				"\n-- .terraform/modules/a/main.tf --\n" + terraformQueue(`name = templatefile("${path.module}/name", { n = 7 })`) +
				"-- .terraform/modules/a/name --\nq${n}",
			want: `queues: {q7: {}}`, note: "main.tf:2: b: the module is not local, and is not fetched",
		},
		"an unknown name and setting": {
			files: unset + terraformQueue(`name = "q-${var.x}-${terraform.workspace}"`, `max_delivery_count = var.x == "a" ? 2 : 3`),
			want:  `queues: {q-x-workspace: {maxDeliveryCount: null}}`,
			note:  "main.tf:4: q-x-workspace: Azure's default stands in for maxDeliveryCount: the variable x has no value",
		},
		"an unknown count": {
			files: unset + terraformQueue("count = var.x ? 3 : 0", `name = "q${count.index}"`),
			want:  `queues: {q0: {}, q1: null}`, note: "its count is unknown, so it is taken as 1",
		},
		"an unknown for_each": {
			files: unset + terraformQueue("for_each = var.x", "name = each.value.name"),
			want:  `queues: {x-name: {}}`, note: "its for_each is unknown",
		},
		"an unknown condition keeps what might be deployed": {
			files: unset + terraformQueue("for_each = var.x ? {} : { q = 4 }", "name = each.key", "max_delivery_count = each.value"),
			want:  `queues: {q: {maxDeliveryCount: 4}}`, note: "main.tf:3: the condition is unknown, so it is taken as false",
		},
		"unknowns that differ stay apart": {
			files: terraformQueue("count = 2", `name = "q-${md5([count.index])}"`),
			want:  `queues: {q-md52: {}, q-md53: {}}`, note: "import does not work out md5()",
		},
		"an argument that is not known": {
			files: terraformQueue(`name = "q"`, `Lock_Duration = "PT5S"`),
			want:  `queues: {q: {lockDuration: null}}`, note: "Lock_Duration is not a setting that import knows",
		},
		"a ScaledObject in a kubernetes_manifest": {
			files: terraformQueue(`name = "q"`) + `resource "kubernetes_manifest" "m" {
				manifest = { kind = "ScaledObject", metadata = { name = "app" }, spec = { maxReplicaCount = 3,
					triggers = [{ type = "azure-servicebus", metadata = { queueName = azurerm_servicebus_queue.q.name } }] } }
			}`,
			want: `consumers: {app: {from: q, scale: {max: 3}}}`,
		},
		"azapi": {
			files: terraformQueue(`name = "q"`) +
				`resource "azapi_resource" "a" { type = "Microsoft.ServiceBus/namespaces/queues@2024-01-01" }`,
			want: `queues: {q: {}}`, note: "a: an azapi resource is not read",
		},
		"a storage account's logs": {
			files: resourceOf("storage_account", "a", `name = "data"`, `account_replication_type = "ZRS"`) +
				resourceOf("storage_queue", "q", `name = "jobs"`, "storage_account_name = azurerm_storage_account.a.name") +
				resourceOf("monitor_diagnostic_setting", "d",
					`target_resource_id = "${azurerm_storage_account.a.id}/queueServices/default"`,
					`enabled_log { category_group = "allLogs" }`),
			want: `storage: {account: data, redundancy: ZRS, logging: true}`,
		},
		"a dedicated plan, on which the provider leaves always_on off": {
			files: terraformQueue(`name = "q"`) + resourceOf("service_plan", "p", `name = "p"`, `sku_name = "P1v3"`,
				"worker_count = 3") +
				resourceOf("windows_function_app", "f", `name = "f"`, "service_plan_id = azurerm_service_plan.p.id"),
			want: `consumers: {function: {plan: dedicated, instances: 3, cores: 2, scale: null}}`, note: "alwaysOn is off",
		},
		"Flex Consumption, and a function with its trigger": {
			files: terraformQueue(`name = "q"`) + resourceOf("function_app_flex_consumption", "f", `name = "f"`,
				"maximum_instance_count = 50",
				"always_ready {", `name = "function:ship"`, "instance_count = 3", "}",
				"always_ready {", `name = "function:other"`, "instance_count = 9", "}") +
				resourceOf("function_app_function", "s", `name = "Ship"`,
					"function_app_id = azurerm_function_app_flex_consumption.f.id",
					`config_json = jsonencode({ bindings = [{ type = "serviceBusTrigger", queueName = "q" }] })`),
			want: `consumers: {Ship: {from: q, plan: flex-consumption, scale: {min: 3, max: 53}}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := importFolder(t, c.files, c.before...)
			require.NoError(t, err)
			assertHas(t, result, c.want)
			assert.Contains(t, noted(result), c.note)
			assert.Equal(t, c.note == "", len(result.Notes) == 0, noted(result))
			assert.NotContains(t, fmt.Sprintf("%s", result), "hunter2")
		})
	}
}

func TestAWorkspaceChoosesValues(t *testing.T) {
	file := File{"main.tf", []byte(terraformQueue(`name = "q"`, "max_delivery_count = { dev = 1, prod = 8 }[terraform.workspace]"))}
	result, err := Options{Workspace: "prod"}.Import(file)
	require.NoError(t, err)
	assertHas(t, result, `queues: {q: {maxDeliveryCount: 8}}`)
}

func TestTerraformAsPeopleSaveIt(t *testing.T) {
	text := readSample(t, "terraform/production/main.tf")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	for _, saved := range []string{"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), utf16} {
		assert.Equal(t, mustImport(t, text), mustImport(t, saved))
	}
}

func TestTerraformRefusals(t *testing.T) {
	doubling, calls := "locals {\nv0 = [1]\n", ""
	for i := range 40 {
		doubling += fmt.Sprintf("v%d = [local.v%d, local.v%[2]d]\n", i+1, i)
		calls += fmt.Sprintf("module \"m\" { source = \"./m\" }\n-- %smain.tf --\n", strings.Repeat("m/", i+1))
	}
	const wide = "module \"m\" {\nsource = \"./m\"\ncount = 1000\n}\n"
	for _, c := range []struct{ files, want string }{
		{terraformQueue("count = 1e9"), "main.tf:2: count is past the limit of 25,000"},
		{terraformQueue("count = -1"), "main.tf:2: count must be a whole number"},
		{terraformQueue("for_each = 3"), "main.tf:2: for_each needs a map"},
		{terraformQueue("for_each = {}"), "main.tf:1: q: its count or for_each gives no instance"},
		{terraformQueue(`name = "q"`, `lock_duration = "PT6M"`), "main.tf:3: q: "},
		{terraformQueue("name = “q”"), "main.tf:2: this is not valid Terraform: invalid character"},
		{terraformQueue() + "-- other.tf --\n" + terraformQueue(),
			"other.tf:1: resource.azurerm_servicebus_queue.q is declared twice"},
		{terraformQueue("name = local.a") + "locals { a = local.a }", "local.a depends on itself"},
		{terraformQueue("count = length(azurerm_servicebus_queue.q)"), "depends on itself"},
		{terraformQueue("name = local.v40") + doubling + "}", "limit of 5 million steps"},
		{`module "m" { source = "./" }`, "main.tf:1: the module m leads back to ."},
		{"module \"m\" { source = \"./m\" }\n-- m/a.tf --\nmodule \"up\" { source = \"..\" }",
			"m/a.tf:1: the module up leads back to ."},
		{"module \"m\" { source = \"./m\" }\n-- m/a.tf --\n}", "m/a.tf:1: this is not valid Terraform"},
		{`module "m" { source = "./absent" }`, "main.tf:1: m: the module is left out"},
		{calls + "locals {}", "nested deeper than the limit of 32"},
		{wide + "-- m/main.tf --\n" + wide + "-- m/m/main.tf --\nlocals {}", "limit of 5 million steps"},
		{`Resource "a" "b" {}`, "Terraform needs Resource in lower case"},
		{`resource "a" {}`, "needs a type and a name"},
		{"a = 1", "go in a .tfvars file"},
		{"-- terraform.tfvars --\nvariable \"a\" {}", "terraform.tfvars:1: a .tfvars file has no blocks"},
		{"-- main.tf.json --\n{}", "main.tf.json: Terraform's JSON syntax is not read"},
		{resourceOf("eventhub", "e"), "this describes Event Hubs"},
	} {
		t.Run(c.want, func(t *testing.T) {
			_, err := importFolder(t, c.files)
			assert.ErrorContains(t, err, filepath.FromSlash(c.want))
		})
	}
	_, err := Import(File{"prod.tfvars", []byte("a = 1")})
	assert.ErrorContains(t, err, "give the folder of its .tf files too")
}

func TestTerraformShowsNoSecret(t *testing.T) {
	for variable, values := range map[string]string{
		`variable "x" { sensitive = true }`: `x = "hunter2"`,
		`variable "x" { ephemeral = true }`: `x = "hunter2"`,
		`variable "x" { type = number }`:    `x = "hunter2"`,
		`variable "y" {}`:                   `x = "hunter2"`,
		`variable "x" {}`:                   `x = hunter2`,
		`variable "x" { }`:                  `x = "hunter2`,
		`variable "x" {  }`:                 `x = tonumber("hunter2")`,
		`variable "x" {   }`:                `x = sensitive("hunter2")`,
	} {
		t.Run(variable, func(t *testing.T) {
			result, err := importFolder(t, variable+"\n"+resourceOf("key_vault_secret", "s", `value = "hunter2"`)+
				terraformQueue(`name = "q${var.x}${azurerm_key_vault_secret.s.value}"`, "lock_duration = var.x", `other = "hunter2"`)+
				"-- terraform.tfvars --\n"+values)
			assert.NotContains(t, fmt.Sprintf("%s %v", result, err), "hunter2")
		})
	}
}

const busID = "/subscriptions/0/resourceGroups/g/providers/Microsoft.ServiceBus/namespaces/bus"

func TestTerraformState(t *testing.T) {
	result := mustImport(t, `{"format_version": "1.0", "values": {"outputs": {"key": {"value": "hunter2"}},
		"root_module": {"resources": [
		{"mode": "managed", "type": "azurerm_servicebus_namespace", "values": {"name": "bus", "sku": "Standard", "capacity": 0,
			"default_primary_key": "hunter2"}},
		{"mode": "data", "type": "azurerm_servicebus_queue", "values": {"name": "theirs", "namespace_id": "`+busID+`"}}],
		"child_modules": [{"address": "module.m", "resources": [
			{"mode": "managed", "type": "azurerm_servicebus_queue", "sensitive_values": {"default_message_ttl": true},
				"values": {"name": "q", "namespace_id": "`+busID+`", "lock_duration": "PT20S", "forward_to": "",
					"max_size_in_megabytes": 5120, "max_message_size_in_kilobytes": 256, "default_message_ttl": "hunter2"}}]}]}}}`)
	assertHas(t, result, `queues: {q: {lockDuration: 20s, maxSizeInMegabytes: 5120, defaultMessageTimeToLive: null}, theirs: null}`)
	assert.Equal(t, []string{"1.json:7: q: Azure's default stands in for defaultMessageTimeToLive: " +
		"default_message_ttl is sensitive, so it is never read"}, result.Notes)
	assert.NotContains(t, string(result.Scenario), "hunter2")
}

func TestAPlanLinksASubscriptionToItsTopic(t *testing.T) {
	planOf := func(key, references string) string {
		const topic = `{"type": "azurerm_servicebus_topic", "name": "t", "address": "t[%s]", "index": %[1]q,
			"values": {"name": %[1]q, "namespace_id": "` + busID + `"}},`
		return `{"format_version": "1.2", "planned_values": {"root_module": {"resources": [` +
			fmt.Sprintf(topic, "sales") + fmt.Sprintf(topic, "sales-eu") + `
				{"type": "azurerm_servicebus_subscription", "name": "s", "address": "s",
					"index": "` + key + `", "values": {"name": "s"}}]}},
			"resource_changes": [{"address": "s", "change": {"after_unknown": {"topic_id": true}}}],
			"configuration": {"root_module": {"resources": [{"type": "azurerm_servicebus_subscription", "name": "s",
				"expressions": {"topic_id": {
					"references": [` + strings.ReplaceAll(references, "T", "azurerm_servicebus_topic.t") + `]}}}]}}}`
	}
	for _, c := range []struct {
		key, references string
		assumed         bool
	}{
		{"sales", `"T[\"sales-eu\"].id", "T[\"sales-eu\"]", "T"`, false},
		{"sales-eu", `"T", "each.key"`, false},
		{"sales-eu.audit", `"T", "each.value.topic", "each.value"`, true},
		{"sales-eu.audit", `"local.ids"`, true},
	} {
		result := mustImport(t, planOf(c.key, c.references))
		assertHas(t, result, `topics: {sales: {subscriptions: {s: null}}, sales-eu: {subscriptions: {s: {}}}}`)
		assert.Equal(t, c.assumed, strings.Contains(noted(result), "is taken to be that of t[sales-eu]"), c.references)
	}
	_, err := importTexts(planOf("audit", `"T", "each.value.topic", "each.value"`))
	assert.ErrorContains(t, err, "the plan does not say what its topic_id is")
}

func BenchmarkImportTerraform(b *testing.B) {
	for _, queues := range []int{100, 1000, 10_000} {
		text := "variable \"queues\" {\ntype = map(object({ n = optional(number, 3) }))\ndefault = {\n"
		for i := range queues {
			text += fmt.Sprintf("queue-%d = {}\n", i)
		}
		text += "}\n}\n" + terraformQueue("for_each = var.queues", "name = each.key",
			`max_delivery_count = lookup(var.queues, each.key).n`)
		b.Run(fmt.Sprint(queues), func(b *testing.B) {
			for b.Loop() {
				_, err := importTexts(text)
				require.NoError(b, err)
			}
		})
	}
}
