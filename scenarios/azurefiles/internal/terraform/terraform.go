// Package terraform works out what Terraform's azurerm resources deploy, and gives them as Resource Manager's resources.
//
// It runs no provider and fetches nothing. From the disk it reads only modules, and the files that an expression names.
// What only a deployment knows becomes a readable stand-in that carries its reason. Sensitive values are never read, and
// no message quotes a value. Only the arguments that import uses are evaluated.
package terraform

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"example.com/queuelab/scenarios/azurefiles/internal/arm"
)

// The limits of one root module, with all that it calls.
const (
	maxInstances   = 25_000 // of one block
	maxModuleDepth = 32
	maxDepth       = 1000 // of expressions and references within each other
	maxWork        = 5_000_000
)

// Resource is one instance of an azurerm resource, as a template would declare it.
type Resource struct {
	arm.Resource
	File string
}

// Note names something that was left out or assumed.
type Note struct {
	File          string
	Line          int
	Subject, Text string
}

// Result is what a configuration, a plan or a state holds.
type Result struct {
	Resources []Resource
	Types     []string // Of all resources, read or not.
	Notes     []Note
}

// Root is a root module.
type Root struct {
	Files     []*File // All of one folder.
	Variables []*Variables
	Workspace string // "" if it is unknown.
}

// evaluation is what the modules of one root share.
type evaluation struct {
	Root
	unknowns
	result      Result
	noted       map[Note]bool
	folders     map[string]*configuration
	installed   map[string]string  // The folder of each module that terraform init has fetched.
	empty       []*hclsyntax.Block // The queues and topics that have no instance.
	work, depth int
	at          hcl.Range // What is being evaluated.
}

// fatalError ends the evaluation. Any other error only makes a value unknown.
type fatalError struct{ error }

func recoverFatal(err *error) {
	switch cause := recover().(type) {
	case nil:
	case fatalError:
		*err = cause.error
	default:
		panic(cause)
	}
}

// Evaluate works out the resources of a root module and of those that it calls. An error starts with its file and line.
func Evaluate(root Root) (result *Result, err error) {
	defer recoverFatal(&err)
	config, err := merge(root.Files)
	if err != nil {
		return nil, err
	}
	e := &evaluation{Root: root, noted: map[Note]bool{}, folders: map[string]*configuration{}}
	e.installed = installedModules(config.folder)
	e.noteUndeclaredVariables(config)
	e.open(config, nil).collect(nil)
	if !slices.ContainsFunc(e.result.Resources, func(r Resource) bool { return isQueueOrTopic(r.Type) }) {
		for _, block := range e.empty {
			e.note(block.TypeRange, clip(block.Labels[1]), "its count or for_each gives no instance; a .tfvars file may change that")
		}
	}
	slices.Sort(e.result.Types)
	e.result.Types = slices.Compact(e.result.Types)
	return &e.result, nil
}

// collect adds the module's resources to the result, and then those of the modules that it calls.
func (m *module) collect(caveats []string) {
	for _, block := range m.config.resources {
		m.spend(1)
		t, known := resourceTypes[block.Labels[0]]
		if known && len(m.instancesOf(block).all) == 0 {
			if isQueueOrTopic(t.armType) {
				m.empty = append(m.empty, block)
			}
			continue
		}
		m.result.Types = append(m.result.Types, block.Labels[0])
		if !known {
			m.noteOtherProvider(block)
			continue
		}
		for _, i := range m.instancesOf(block).all {
			r := translate(block.Labels[0], i.body)
			r.Line, r.Caveats = block.TypeRange.Start.Line, slices.Concat(caveats, i.caveats, r.Caveats)
			m.result.Resources = append(m.result.Resources, Resource{r, block.TypeRange.Filename})
		}
	}
	for _, block := range m.config.calls {
		for _, i := range m.instancesOf(block).all {
			if called := i.called(); called != nil {
				called.collect(slices.Concat(caveats, i.caveats))
			}
		}
	}
}

func isQueueOrTopic(armType string) bool {
	return armType == topics || strings.HasSuffix(armType, "/queues")
}

func (m *module) noteOtherProvider(block *hclsyntax.Block) {
	if v := (body{scope{module: m}, block.Body}); block.Labels[0] == azapiType && isAzapiOfInterest(v.attribute("type")) {
		m.note(block.TypeRange, block.Labels[1], azapiNote)
	}
}

func (e *evaluation) noteUndeclaredVariables(config *configuration) {
	for _, given := range e.Variables {
		for _, name := range slices.Sorted(maps.Keys(given.values)) {
			if config.blocks["variable."+name] == nil {
				e.note(hcl.Range{Filename: given.file}, clip(name), "no such variable is declared, so its value is not used")
			}
		}
	}
}

func (e *evaluation) note(at hcl.Range, subject, text string) {
	if n := (Note{at.Filename, at.Start.Line, subject, text}); !e.noted[n] {
		e.noted[n], e.result.Notes = true, append(e.result.Notes, n)
	}
}

func (e *evaluation) fail(at hcl.Range, format string, args ...any) {
	panic(fatalError{errorAt(at, format, args...)})
}

// spend counts steps of work: an expression, a value, or 16 bytes of text.
func (e *evaluation) spend(steps int) {
	if e.work += steps; e.work > maxWork {
		e.fail(e.at, "working this out takes more than the limit of 5 million steps; import a part, or the state")
	}
}

func errorAt(at hcl.Range, format string, args ...any) error {
	return fmt.Errorf("%s: %s", place(at), fmt.Sprintf(format, args...))
}

func place(at hcl.Range) string { return fmt.Sprintf("%s:%d", at.Filename, at.Start.Line) }

// clip shortens a name for a message.
func clip(name string) string { return fmt.Sprintf("%.60s", name) }
