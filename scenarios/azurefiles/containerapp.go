package azurefiles

import (
	"slices"
)

const (
	containerAppType = "microsoft.app/containerapps"
	containerJobType = "microsoft.app/jobs"
)

// readContainerApp reads an app's scale rules. A custom rule is one of KEDA's triggers.
func readContainerApp(r resource) scaledApp {
	const defaultMax = 10
	template := entry{"template", r.Properties.Get("template"), r.file}
	scale := template.get("scale")
	a := scaledApp{
		resource: r, name: r.Names[0], defaultMax: defaultMax,
		min: scale.get("minReplicas"), max: scale.get("maxReplicas"),
		polling: scale.get("pollingInterval"), cooldown: scale.get("cooldownPeriod"),
		grace: template.get("terminationGracePeriodSeconds"),
	}
	rules := scale.get("rules")
	for _, e := range []entry{template, scale, rules} {
		if !e.value.Known() {
			a.unknown = e
		}
	}
	for _, rule := range rules.value.Elements() {
		switch custom := rule.Get("custom"); {
		case isSet(rule.Get("azureQueue")):
			a.rules = append(a.rules, scaleRule{storageScaler, rule.Get("azureQueue")})
		case isSet(custom):
			a.rules = append(a.rules, scaleRule{custom.Get("type").String(), custom.Get("metadata")})
		case isSet(rule.Get("tcp")):
			a.rules = append(a.rules, scaleRule{scaler: "tcp"})
		case isSet(rule.Get("http")):
			a.rules = append(a.rules, scaleRule{scaler: "http"})
		}
	}
	return a
}

// noteJob names a job of Container Apps or of KEDA that a queue starts.
func (rd *reader) noteJob(r resource) {
	rules := slices.Concat(r.Properties.Get("configuration", "eventTriggerConfig", "scale", "rules").Elements(),
		r.Properties.Get("spec", "triggers").Elements())
	if slices.ContainsFunc(rules, func(rule *value) bool { return scaleRule{scaler: rule.Get("type").String()}.isForQueue() }) {
		rd.markUsed(r, clip(r.lastName()))
		rd.note(r.location(), clip(r.lastName()), "a job, which runs once and ends, is not modelled, so it is left out")
	}
}
