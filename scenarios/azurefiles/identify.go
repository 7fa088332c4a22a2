package azurefiles

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/queuelab/scenarios/azurefiles/internal/jsonc"
	"example.com/queuelab/scenarios/azurefiles/internal/terraform"
	"example.com/queuelab/sim/kit/yamlfile"
)

type value = jsonc.Value

type documentKind uint8

const (
	templateDocument documentKind = iota
	parametersDocument
	emulatorDocument
	hostDocument
	listingDocument
	terraformDocument // a .tf file
	variablesDocument // a .tfvars file
	shownDocument     // what terraform show -json prints
	manifestDocument  // an object of Kubernetes
)

// document is one top-level value of a file, or a whole file of Terraform's.
type document struct {
	file string
	kind documentKind
	root *value
	// One of these takes the place of root for a file of Terraform's.
	terraform *terraform.File
	variables *terraform.Variables
}

func hasKind(documents []document, kind documentKind) bool {
	return slices.ContainsFunc(documents, func(d document) bool { return d.kind == kind })
}

const (
	whatIsRead   = "import reads Terraform, Bicep, ARM templates, KEDA's YAML, host.json, the emulator's Config.json and az's JSON"
	useListing   = "import what `az servicebus queue list` and `az servicebus topic list` print for the deployed namespace"
	notEventHubs = "Event Hubs is a stream, not a queue, and is not simulated. Import a Service Bus or Storage queue's file"
	isScenario   = "this is a scenario already; give it to `simulate run`"
	isBicep      = "this is Bicep source; name its .bicep or .bicepparam file, or import what `bicep build` writes"
)

// identify parses a file and tells the kind of each value in it.
func identify(file File) ([]document, error) {
	if len(file.Content) > yamlfile.MaxSize {
		return nil, fmt.Errorf("%s: the file is larger than the limit of %d MB", file.Name, yamlfile.MaxSize>>20)
	}
	text, err := jsonc.Decode(file.Content)
	if err != nil {
		return nil, inFile(file.Name, err)
	}
	d := document{file: file.Name}
	switch start := text[:min(len(text), sniffedBytes)]; {
	case terraform.IsVariables(file.Name):
		d.kind = variablesDocument
		d.variables, err = terraform.ParseVariables(file.Name, text)
	case startsAsJSON.Match(start):
		return identifyJSON(file, text)
	case isTerraform(file.Name, start):
		d.kind = terraformDocument
		d.terraform, err = terraform.Parse(file.Name, text)
	case manifestStart.Match(start):
		return identifyManifests(file.Name, text)
	default:
		return identifyJSON(file, text)
	}
	return []document{d}, err
}

var terraformBlock = regexp.MustCompile(`(?m)^((resource|provider|variable|module|data) +"|(terraform|locals) *\{)`)

func isTerraform(name string, start []byte) bool {
	return terraform.IsSource(name) || !isYAML(name) && terraformBlock.Match(start)
}

func isYAML(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(name)))
}

func identifyJSON(file File, text []byte) ([]document, error) {
	roots, err := jsonc.ParseAll(text)
	if err != nil {
		return nil, inFile(file.Name, whyNotJSON(file.Name, text, err))
	}
	const maxJoined = 10 // Each template has a budget of its own, so a file must not hold many.
	documents, joined := make([]document, len(roots)), 0
	for i, root := range roots {
		kind, err := kindOf(file.Name, root)
		if err != nil {
			return nil, inFile(file.Name, err)
		}
		if kind != listingDocument && kind != manifestDocument {
			joined++
			if joined > maxJoined {
				return nil, fmt.Errorf("%s:%d: more than the limit of %d files are joined in this one; name each in the command",
					file.Name, root.Line, maxJoined)
			}
		}
		documents[i] = document{file: file.Name, kind: kind, root: root}
	}
	return documents, nil
}

// otherFormats are tried in order on the start of a file that is not JSON.
var otherFormats = []struct {
	extensions string
	content    *regexp.Regexp
	advice     string
}{
	{".tfplan", regexp.MustCompile(`^PK\x03\x04(?s:.{26})tfplan`),
		"this is a plan as Terraform saves it; import what `terraform show -json FILE` prints"},
	{".zip", regexp.MustCompile(`^PK\x03\x04`),
		"this is a zip archive; unpack it, and import the template.json and parameters.json inside"},
	{".bicep .bicepparam", regexp.MustCompile(`(?m)^\s*(using +'|(resource|module) +\w+ +'|param +\w+ +\w|targetScope *=)`), isBicep},
	{"", regexp.MustCompile(`(?m)^(queues|topics|producers|consumers):`), isScenario},
	{"", regexp.MustCompile(`^(WARNING|ERROR):`), "this starts with a message from az; save its standard output alone"},
	{"", regexp.MustCompile(`(?m)^(-{4,} +-{4,}|[- ]*(lockDuration|maxSizeInMegabytes): )`),
		"this is a table or YAML; run az again with `--output json`"},
	{".csv .tsv", regexp.MustCompile(`(?i)^\W*time(stamp)?"?[,;\t]`),
		"this is a table; recorded traffic goes in a producer's `replay`"},
	{"", regexp.MustCompile(`^[^\x00]?\x00`), "this is not UTF-8, nor UTF-16 with a byte order mark; save it as UTF-8"},
}

var startsAsJSON = regexp.MustCompile(`^(?s:\s|//[^\n]*\n|/\*.*?\*/)*[{\[]`)

// sniffedBytes is how much of a file tells its format.
const sniffedBytes = 64 << 10

func whyNotJSON(name string, text []byte, syntax error) error {
	start := text[:min(len(text), sniffedBytes)]
	if len(bytes.TrimSpace(text)) == 0 {
		return errors.New("the file is empty")
	}
	if startsAsJSON.Match(start) {
		return syntax
	}
	if advice := otherFormatOf(name, start); advice != "" {
		return errors.New(advice)
	}
	return fmt.Errorf("%w; %s", syntax, whatIsRead)
}

// otherFormatOf returns the advice for a file of one of the otherFormats, or "".
func otherFormatOf(name string, start []byte) string {
	extension := strings.ToLower(filepath.Ext(name))
	for _, format := range otherFormats {
		if slices.Contains(strings.Fields(format.extensions), extension) || format.content.Match(start) {
			return format.advice
		}
	}
	return ""
}

func kindOf(name string, root *value) (documentKind, error) {
	schema := strings.ToLower(root.Get("$schema").String())
	has := func(keys ...string) bool { return root.First(keys...) != nil }
	var advice string
	switch {
	case root.Get("UserConfig", "NamespaceConfig") != nil:
		advice = "this configures the Event Hubs emulator. " + notEventHubs
	case has("UserConfig"):
		return emulatorDocument, nil
	case strings.Contains(root.Get("type").String(), "/") && has("id"): // An app's config has connectionStrings too.
		return listingDocument, nil
	case has("format_version"):
		return shownDocument, nil
	case has("terraform_version"):
		advice = "this is Terraform's own state file; import what `terraform show -json` prints"
	case has("terraform", "resource") || terraform.IsSource(name):
		advice = terraform.JSONSyntaxAdvice
	case has("apiVersion") && has("kind") && !has("type"):
		return manifestDocument, nil
	case has("resources") || strings.Contains(schema, "deploymenttemplate"):
		return templateDocument, nil
	case strings.Contains(schema, "deploymentparameters") || root.Get("parameters").Is(jsonc.Object):
		return parametersDocument, nil
	case has("IsEncrypted", "Values", "ConnectionStrings"):
		advice = "this is an app's settings file, which holds secrets and no queue settings; import the app's host.json"
	case has("primaryKey", "primaryConnectionString"):
		advice = "this holds access keys and no queue settings; " + useListing
	case has("bindings"):
		advice = "this is a function.json; import the app's host.json, then set the consumer's `from` to the trigger's queue"
	case has("producers", "consumers"):
		advice = isScenario
	case isListing(root):
		return listingDocument, nil
	case isHost(name, root):
		return hostDocument, nil
	default:
		advice = "this JSON is of no kind that is known; " + whatIsRead
	}
	return 0, errors.New(advice)
}

func hasEventHubs(types []string) bool {
	return slices.ContainsFunc(types, func(t string) bool { return strings.HasPrefix(strings.ToLower(t), "microsoft.eventhub/") })
}

// otherResources is the error for files that have no queue. It names the types that they have.
func otherResources(types []string) string {
	types = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(types))), func(t string) bool { return t == "" })
	if hasEventHubs(types) || slices.Contains(types, "azurerm_eventhub") {
		return "this describes Event Hubs. " + notEventHubs
	}
	text := "there is no Service Bus queue or topic here, and no Storage queue"
	for i, name := range types[:min(len(types), 5)] {
		text += []string{", only ", ", "}[min(i, 1)] + clip(name)
	}
	return text + "; import the file that declares them, or " + strings.TrimPrefix(useListing, "import ")
}
