package terraform

import (
	"cmp"
	"slices"
	"strings"

	"example.com/queuelab/scenarios/azurefiles/internal/arm"
	"example.com/queuelab/scenarios/azurefiles/internal/jsonc"
)

// arguments are those of a resource or of a block in it, whether a .tf file or terraform show gives them.
type arguments interface {
	attribute(name string) *jsonc.Value
	blocks(name string) []arguments
	// arguments lists the names of the attributes.
	arguments() []string
	// idNames returns the names within the resource id that an attribute gives. If the id is unknown, it returns that alone.
	idNames(name string) []*jsonc.Value
}

// resourceType says how a resource of the provider is written in a template.
type resourceType struct {
	armType string
	// parentID is the argument that holds the parent's id. Before version 3 of the provider, parentNames held its names.
	parentID    string
	parentNames []string
	fixedName   string // The name of a resource of which its parent has only one.
	read        func(arguments, *arm.Resource)
}

const (
	namespaces    = "microsoft.servicebus/namespaces"
	queues        = namespaces + "/queues"
	topics        = namespaces + "/topics"
	subscriptions = topics + "/subscriptions"
	accounts      = "microsoft.storage/storageaccounts"
	plans         = "microsoft.web/serverfarms"
	sites         = "microsoft.web/sites"
)

// ManifestType is ours, for a resource whose properties are an object of Kubernetes.
const ManifestType = "kubernetes/manifest"

var (
	inNamespace    = []string{"namespace_name"}
	inQueue        = []string{"namespace_name", "queue_name"}
	inTopic        = []string{"namespace_name", "topic_name"}
	inSubscription = []string{"namespace_name", "topic_name", "subscription_name"}
)

// resourceTypes has the arguments of versions 2 to 4 of the provider.
var resourceTypes = map[string]resourceType{
	"azurerm_servicebus_namespace":         {armType: namespaces, read: readNamespace},
	"azurerm_servicebus_queue":             {queues, "namespace_id", inNamespace, "", readEntity},
	"azurerm_servicebus_topic":             {topics, "namespace_id", inNamespace, "", readEntity},
	"azurerm_servicebus_subscription":      {subscriptions, "topic_id", inTopic, "", readEntity},
	"azurerm_servicebus_subscription_rule": {subscriptions + "/rules", "subscription_id", inSubscription, "", readRule},

	"azurerm_servicebus_namespace_authorization_rule": {namespaces + "/authorizationrules", "namespace_id", inNamespace, "", nil},
	"azurerm_servicebus_queue_authorization_rule":     {queues + "/authorizationrules", "queue_id", inQueue, "", nil},
	"azurerm_servicebus_topic_authorization_rule":     {topics + "/authorizationrules", "topic_id", inTopic, "", nil},
	"azurerm_servicebus_namespace_network_rule_set": {
		namespaces + "/networkrulesets", "namespace_id", inNamespace, "default", properties("default_action defaultAction")},
	"azurerm_servicebus_namespace_disaster_recovery_config": {
		namespaces + "/disasterrecoveryconfigs", "primary_namespace_id", nil, "", properties("partner_namespace_id partnerNamespace")},

	"azurerm_storage_account": {armType: accounts, read: readAccount},
	"azurerm_storage_queue":   {accounts + "/queueservices/queues", "storage_account_id", []string{"storage_account_name"}, "", nil},

	"azurerm_service_plan":                  {armType: plans, read: readPlan},
	"azurerm_app_service_plan":              {armType: plans, read: readPlan},
	"azurerm_function_app":                  {armType: sites, read: functionApp("")},
	"azurerm_windows_function_app":          {armType: sites, read: functionApp("windows")},
	"azurerm_linux_function_app":            {armType: sites, read: functionApp("linux")},
	"azurerm_function_app_flex_consumption": {armType: sites, read: readFlexApp},
	"azurerm_function_app_function":         {sites + "/functions", "function_app_id", nil, "", readFunction},
	"azurerm_function_app_slot":             {sites + "/slots", "", []string{"function_app_name"}, "", nil},
	"azurerm_linux_function_app_slot":       {sites + "/slots", "function_app_id", nil, "", nil},
	"azurerm_windows_function_app_slot":     {sites + "/slots", "function_app_id", nil, "", nil},
	"azurerm_container_app":                 {armType: "microsoft.app/containerapps", read: readContainerApp},
	"azurerm_container_app_job":             {armType: "microsoft.app/jobs", read: readContainerJob},

	"kubernetes_manifest": {armType: ManifestType, fixedName: "manifest",
		read: func(a arguments, r *arm.Resource) { r.Properties = a.attribute("manifest") }},

	"azurerm_monitor_diagnostic_setting": {armType: "microsoft.insights/diagnosticsettings", fixedName: "logs", read: readDiagnostics},
	"azurerm_monitor_autoscale_setting": {armType: "microsoft.insights/autoscalesettings", fixedName: "autoscale",
		read: properties("target_resource_id targetResourceUri")},
	"azurerm_role_assignment": {armType: "microsoft.authorization/roleassignments", fixedName: "role",
		read: func(a arguments, r *arm.Resource) { r.Scope = a.attribute("scope") }},
}

const (
	azapiType = "azapi_resource"
	azapiNote = "an azapi resource is not read; import what az prints for it"
)

func isAzapiOfInterest(written *jsonc.Value) bool {
	armType, _, _ := strings.Cut(strings.ToLower(written.String()), "@")
	for _, t := range resourceTypes {
		if t.armType == armType && t.fixedName == "" {
			return true
		}
	}
	return false
}

func translate(name string, a arguments) arm.Resource {
	t := resourceTypes[name]
	r := arm.Resource{Type: t.armType, Names: t.names(a), Properties: object()}
	if t.read != nil {
		t.read(a, &r)
	}
	return r
}

// names has one name for each level of the type.
func (t resourceType) names(a arguments) []*jsonc.Value {
	levels := strings.Split(t.armType, "/")[1:]
	parents := a.idNames(t.parentID)
	if parents == nil {
		for _, argument := range t.parentNames {
			parents = append(parents, a.attribute(argument))
		}
	}
	if levels[0] == "storageaccounts" && len(levels) > 1 {
		parents = append(parents[:min(len(parents), 1)], jsonc.Text("default"))
	}
	// An unknown id stands for the nearest parent.
	parents = slices.Insert(parents, 0, make([]*jsonc.Value, max(len(levels)-1-len(parents), 0))...)
	names := append(parents[:len(levels)-1:len(levels)-1], jsonc.Text(t.fixedName))
	if t.fixedName == "" {
		names[len(names)-1] = cmp.Or(a.attribute("name"), jsonc.Text(""))
	}
	for i, name := range names[:len(names)-1] {
		if name.String() == "" {
			standIn := strings.TrimSuffix(levels[i], "s")
			names[i] = gap(standIn, "the files do not say which "+standIn+" it is in", 0)
		}
	}
	return names
}

func gap(standIn, why string, line int) *jsonc.Value {
	return &jsonc.Value{Kind: jsonc.String, Text: standIn, Line: line, Gaps: []jsonc.Gap{{StandIn: standIn, Why: why}}}
}

// namesInID splits a resource id. Any other text is taken as one name.
func namesInID(id string, read func(name string) *jsonc.Value) (names []*jsonc.Value) {
	if id == "" {
		return nil
	}
	_, parts := arm.ParseID(id)
	if len(parts) == 0 {
		parts = []string{id}
	}
	for _, part := range parts {
		names = append(names, read(part))
	}
	return names
}

func object() *jsonc.Value { return &jsonc.Value{Kind: jsonc.Object} }

// pick makes an object of some arguments. Each line of the table has an argument's name, and then its key in a template.
func pick(a arguments, table string) *jsonc.Value {
	picked := object()
	for words := range slices.Chunk(strings.Fields(table), 2) {
		if v := a.attribute(words[0]); !v.Is(jsonc.Null) {
			picked.Set(words[1], v)
			picked.Line = cmp.Or(picked.Line, v.Line)
		}
	}
	return picked
}

func properties(table string) func(arguments, *arm.Resource) {
	return func(a arguments, r *arm.Resource) { r.Properties = pick(a, table) }
}

// pickBlock is pick for a block of which there is one at most.
func pickBlock(a arguments, name, table string) *jsonc.Value {
	for _, block := range a.blocks(name) {
		return pick(block, table)
	}
	return object()
}

func pickBlocks(a arguments, name, table string) *jsonc.Value {
	all := jsonc.List()
	for _, block := range a.blocks(name) {
		all.Items = append(all.Items, pick(block, table))
	}
	return all
}

// setIfFalse writes a switch of the provider's that a template spells another way.
func setIfFalse(into *jsonc.Value, key, text string, given *jsonc.Value) {
	switch {
	case !given.Known():
		into.Set(key, given)
	case given.String() == "false":
		into.Set(key, &jsonc.Value{Kind: jsonc.String, Text: text, Line: given.Line})
	}
}

// asText gives a map of the provider's, which holds only text.
func asText(v *jsonc.Value) *jsonc.Value {
	for _, item := range v.Members() {
		if item.Is(jsonc.Number) || item.Is(jsonc.Bool) {
			item.Kind = jsonc.String
		}
	}
	return v
}
