package azurefiles

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/queuelab/scenarios/azurefiles/internal/arm"
	"example.com/queuelab/scenarios/azurefiles/internal/jsonc"
)

// These types are ours, for objects of Kubernetes. The properties of each are the whole object.
const (
	scaledObjectType = "keda.sh/scaledobject"
	scaledJobType    = "keda.sh/scaledjob"
	workloadType     = "apps/workload"
)

var (
	manifestStart = regexp.MustCompile(`(?m)^apiVersion *:`)
	manifestTypes = map[string]string{
		"scaledobject": scaledObjectType, "scaledjob": scaledJobType, "deployment": workloadType, "statefulset": workloadType,
	}
)

func identifyManifests(name string, text []byte) (documents []document, _ error) {
	roots, err := jsonc.ParseYAML(text)
	if err != nil && bytes.Contains(text, []byte("{{")) {
		line, _, _ := strings.Cut(err.Error(), ":")
		err = fmt.Errorf("%s: this is a template, with {{ }}, and not yet YAML; import what `helm template` prints", line)
	}
	if err != nil {
		return nil, inFile(name, err)
	}
	// One document for all, as each is compared with every other.
	return []document{{file: name, kind: manifestDocument, root: jsonc.Pair("items", jsonc.List(roots...))}}, nil
}

// readManifest collects an object of Kubernetes, or a list of them. Secrets and all other kinds are passed over.
func (rs *resourceSet) readManifest(root *value) {
	for _, item := range root.Get("items").Elements() {
		rs.readManifest(item)
	}
	kind := root.Get("kind").String()
	rs.types[rs.file] = append(rs.types[rs.file], kind)
	if resourceType := manifestTypes[strings.ToLower(kind)]; resourceType != "" {
		names := []*value{cmp.Or(root.Get("metadata", "name"), jsonc.Text(""))}
		rs.collect(arm.Resource{Type: resourceType, Names: names, Properties: root, Line: root.Line}, manifestDocument)
	}
}

// readScaledObject reads KEDA's description of a scaled app, and the grace period of the workload that it names.
func (rs *resourceSet) readScaledObject(r resource, workloads []resource) scaledApp {
	const defaultMax = 100
	spec := entry{"spec", r.Properties.Get("spec"), r.file}
	target := spec.value.Get("scaleTargetRef").First("name", "deploymentName") // The latter is KEDA 1's.
	behavior := spec.get("advanced", "horizontalPodAutoscalerConfig", "behavior")
	a := scaledApp{
		resource: r, name: cmp.Or(target, r.Names[0]), defaultMax: defaultMax, onKubernetes: true,
		min: spec.get("minReplicaCount"), max: spec.get("maxReplicaCount"),
		polling: spec.get("pollingInterval"), cooldown: spec.get("cooldownPeriod"),
		stabilization: behavior.get("scaleDown", "stabilizationWindowSeconds"),
		unmodelled: entries{
			spec.get("idleReplicaCount"), spec.get("fallback"), spec.get("advanced", "scalingModifiers"),
			{"behavior.scaleUp", behavior.value.Get("scaleUp"), r.file},
			{"behavior.scaleDown.policies", behavior.value.Get("scaleDown", "policies"), r.file},
			{"behavior.scaleDown.selectPolicy", behavior.value.Get("scaleDown", "selectPolicy"), r.file},
		},
	}
	for name, v := range r.Properties.Get("metadata", "annotations").Members() {
		if strings.HasPrefix(name, "autoscaling.keda.sh/paused") && !isWord(v, "false") {
			a.unmodelled = append(a.unmodelled, entry{clip(name), v, r.file})
		}
	}
	for _, trigger := range spec.value.Get("triggers").Elements() {
		a.rules = append(a.rules, scaleRule{trigger.Get("type").String(), trigger.Get("metadata")})
		if isWord(trigger.Get("metricType"), "Value") {
			a.unmodelled = append(a.unmodelled, entry{"metricType: Value", trigger.Get("metricType"), r.file})
		}
	}
	namespace := r.Properties.Get("metadata", "namespace").String()
	rs.count(len(workloads) / 16)
	if i := slices.IndexFunc(workloads, func(w resource) bool {
		own := w.Properties.Get("metadata", "namespace").String()
		return w.lastName() == target.String() && (own == namespace || own == "" || namespace == "")
	}); i >= 0 {
		a.workload = &workloads[i]
		a.grace = entry{"", a.workload.Properties, a.workload.file}.get("spec", "template", "spec", "terminationGracePeriodSeconds")
	}
	return a
}
