package azurefiles

import (
	"slices"
	"strings"

	"example.com/queuelab/scenarios/azurefiles/internal/arm"
	"example.com/queuelab/scenarios/azurefiles/internal/terraform"
)

// Resource types, in lower case.
const (
	namespaceType    = "microsoft.servicebus/namespaces"
	accountType      = "microsoft.storage/storageaccounts"
	queueServiceType = accountType + "/queueservices"
	storageQueueType = queueServiceType + "/queues"
	planType         = "microsoft.web/serverfarms"
	siteType         = "microsoft.web/sites"
	siteConfigType   = siteType + "/config"
	functionType     = siteType + "/functions"
	slotType         = siteType + "/slots"

	diagnosticsType = "microsoft.insights/diagnosticsettings"
	autoscaleType   = "microsoft.insights/autoscalesettings"
	roleType        = "microsoft.authorization/roleassignments"
)

var entityTypes = map[string]kind{
	namespaceType + "/queues":                     queue,
	namespaceType + "/topics":                     topic,
	namespaceType + "/topics/subscriptions":       subscription,
	namespaceType + "/topics/subscriptions/rules": rule,
}

// isWithin reports whether a type is the parent type, or one below it.
func isWithin(resourceType, parent string) bool {
	return strings.HasPrefix(resourceType+"/", parent+"/")
}

func isWanted(resourceType string) bool {
	return isWithin(resourceType, namespaceType) || isWithin(resourceType, queueServiceType) || slices.Contains([]string{
		accountType, planType, siteType, siteConfigType, functionType, slotType, diagnosticsType, autoscaleType, roleType,
		containerAppType, containerJobType,
	}, resourceType)
}

// resource is one resource of a template, a listing or the emulator's file.
type resource struct {
	arm.Resource
	file   string
	source documentKind
	owner  *owner // The namespace, storage account or function app that it is, or is a part of.
}

func (r resource) location() location { return location{r.file, r.Line} }

// lastName is the resource's own name, without its parents'.
func (r resource) lastName() string { return r.Names[len(r.Names)-1].String() }

// resourceSet holds the resources of all the files.
type resourceSet struct {
	*reader
	all        []resource
	extensions map[extensionKey][]extension
	hostFiles  []document
	types      map[string][]string // of each file's resources, wanted or not
	workspace  string
}

// collect keeps a resource until all files are read, as another file may hold its parent.
func (rs *resourceSet) collect(r arm.Resource, source documentKind) {
	if len(r.Names) == 0 {
		return
	}
	rs.count(100)
	if rs.full() {
		return
	}
	collected := resource{Resource: r, file: rs.file, source: source}
	extensionType, targetType, names := collected.extension()
	switch {
	case extensionType == "":
		rs.all = append(rs.all, collected)
	case len(names) > 0:
		key := extensionKey{extensionType, strings.ToLower(clip(names[0]))}
		rs.extensions[key] = append(rs.extensions[key], extension{collected, targetType})
	}
}

// extension tells what an extension resource is, such as a diagnostic setting, and the type and names of what it
// extends. For any other resource the first result is "".
func (r resource) extension() (extensionType, targetType string, targetNames []string) {
	// The older spelling is PARENT/providers/diagnosticSettings.
	if parent, own, ok := strings.Cut(r.Type, "/providers/"); ok {
		for _, name := range r.Names[:min(len(r.Names), strings.Count(parent, "/"))] {
			targetNames = append(targetNames, name.String())
		}
		return map[string]string{"diagnosticsettings": diagnosticsType, "roleassignments": roleType}[own], parent, targetNames
	}
	target := r.Scope
	switch r.Type {
	case autoscaleType:
		target = r.Properties.Get("targetResourceUri")
	case diagnosticsType, roleType:
	default:
		return "", "", nil
	}
	targetType, targetNames = arm.ParseID(target.String())
	return r.Type, targetType, targetNames
}

// extension is a resource that adds to another.
type extension struct {
	resource
	targetType string
}

// extensionKey is an extension's type, and the first name of its target in lower case.
type extensionKey struct{ extensionType, owner string }

// extensionsOf returns the resources of a type that extend o or a part of it, where that is within targetType.
func (rs *resourceSet) extensionsOf(o *owner, extensionType, targetType string) []resource {
	var found []resource
	for _, name := range o.aliases {
		for _, e := range rs.extensions[extensionKey{extensionType, name}] {
			if isWithin(e.targetType, targetType) {
				found = append(found, e.resource)
			}
		}
	}
	return found
}

func (rs *resourceSet) read(d document, all []document) {
	rs.file = d.file
	switch d.kind {
	case templateDocument:
		rs.readTemplate(d.root, parametersFor(d, all))
	case parametersDocument:
		if !hasKind(all, templateDocument) {
			rs.refuse(location{file: d.file}, "this is a parameters file; give its ARM template too")
		}
	case emulatorDocument:
		rs.readEmulator(d.root)
	case hostDocument:
		rs.hostFiles = append(rs.hostFiles, d)
	case listingDocument:
		rs.readListing(d.root)
	case terraformDocument:
		rs.readTerraform(d, all)
	case variablesDocument:
		if !hasKind(all, terraformDocument) {
			rs.refuse(location{file: d.file}, "this gives Terraform's variables; give the folder of its .tf files too")
		}
	case shownDocument:
		rs.collectTerraform(terraform.ReadShown(d.file, d.root))
	case manifestDocument:
		rs.readManifest(d.root)
	}
}

// noteUnusedFiles names each file that gave nothing, which beside others would pass unnoticed.
func (rs *resourceSet) noteUnusedFiles(documents []document) {
	for _, d := range documents {
		switch types := rs.types[d.file]; {
		case len(types) == 0 || rs.usedFiles[d.file] || d.kind == terraformDocument: // A folder has files of many kinds.
		case hasEventHubs(types):
			rs.refuse(location{file: d.file}, "%s", otherResources(types))
		default:
			rs.note(location{file: d.file}, "",
				"nothing is imported from this file, as it describes none of the scenario's queues, topics or functions")
		}
	}
}
