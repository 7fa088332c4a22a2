package terraform

import (
	"cmp"
	"strings"

	"example.com/queuelab/scenarios/azurefiles/internal/arm"
	"example.com/queuelab/scenarios/azurefiles/internal/jsonc"
)

func readPlan(a arguments, r *arm.Resource) {
	if r.SKU = pick(a, "sku_name name  worker_count capacity"); len(r.SKU.Keys) == 0 {
		r.SKU = pickBlock(a, "sku", "size name  tier tier  capacity capacity")
	}
	r.Properties = pick(a, `
		maximum_elastic_worker_count maximumElasticWorkerCount
		per_site_scaling_enabled     perSiteScaling
		per_site_scaling             perSiteScaling`)
}

// functionApp reads an app on an operating system, or on the one that its os_type gives.
func functionApp(system string) func(arguments, *arm.Resource) {
	return func(a arguments, r *arm.Resource) {
		r.Kind = jsonc.Text("functionapp," + cmp.Or(system, a.attribute("os_type").String()))
		r.Properties = pick(a, "enabled enabled  daily_memory_time_quota dailyMemoryTimeQuota")
		for _, argument := range []string{"service_plan_id", "app_service_plan_id"} {
			for _, plan := range a.idNames(argument) {
				r.Properties.Set("serverFarmId", plan)
			}
		}
		config := pickBlock(a, "site_config", `
			always_on                alwaysOn
			app_scale_limit          functionAppScaleLimit
			elastic_instance_minimum minimumElasticInstanceCount
			worker_count             numberOfWorkers`)
		if config.Get("alwaysOn") == nil { // The provider's default.
			config.Set("alwaysOn", jsonc.Boolean(false))
		}
		config.Set("appSettings", cmp.Or(asText(a.attribute("app_settings")), &jsonc.Value{}))
		r.Properties.Set("siteConfig", config)
	}
}

func readFlexApp(a arguments, r *arm.Resource) {
	functionApp("linux")(a, r)
	scaling := pick(a, "maximum_instance_count maximumInstanceCount  instance_memory_in_mb instanceMemoryMB")
	scaling.Set("alwaysReady", pickBlocks(a, "always_ready", "name name  instance_count instanceCount"))
	r.Properties.Set("functionAppConfig", jsonc.Pair("scaleAndConcurrency", scaling))
}

func readFunction(a arguments, r *arm.Resource) {
	setIfFalse(r.Properties, "isDisabled", "true", a.attribute("enabled"))
	text := a.attribute("config_json")
	config, err := jsonc.Parse([]byte(text.String()))
	if err != nil {
		r.Caveats = append(r.Caveats, "its config_json is unknown or is not JSON, so its trigger is left out")
		return
	}
	onLine(config, text.Line)
	r.Properties.Set("config", config)
}

func onLine(v *jsonc.Value, line int) {
	v.Line = line
	for _, item := range v.Items {
		onLine(item, line)
	}
}

func readContainerApp(a arguments, r *arm.Resource) {
	for _, source := range a.blocks("template") {
		scale := pick(source, `
			min_replicas                minReplicas
			max_replicas                maxReplicas
			polling_interval_in_seconds pollingInterval
			cooldown_period_in_seconds  cooldownPeriod`)
		rules := jsonc.List()
		for _, kind := range []struct{ block, key, table string }{
			{"custom_scale_rule", "custom", "custom_rule_type type  metadata metadata"},
			{"azure_queue_scale_rule", "azureQueue", "queue_name queueName  queue_length queueLength"},
			{"http_scale_rule", "http", "name name"},
			{"tcp_scale_rule", "tcp", "name name"},
		} {
			for _, rule := range pickBlocks(source, kind.block, kind.table).Items {
				rules.Items = append(rules.Items, jsonc.Pair(kind.key, rule))
			}
		}
		scale.Set("rules", rules)
		template := jsonc.Pair("scale", scale)
		// The provider does not send a 0, so Azure's default holds.
		if grace := source.attribute("termination_grace_period_seconds"); grace != nil && strings.Trim(grace.Text, "0.") != "" {
			template.Set("terminationGracePeriodSeconds", grace)
		}
		r.Properties.Set("template", template)
	}
}

func readContainerJob(a arguments, r *arm.Resource) {
	for _, trigger := range a.blocks("event_trigger_config") {
		for _, scale := range trigger.blocks("scale") {
			v := pickBlocks(scale, "rules", "custom_rule_type type")
			for _, key := range strings.Fields("rules scale eventTriggerConfig configuration") {
				v = jsonc.Pair(key, v)
			}
			r.Properties = v
		}
	}
}
