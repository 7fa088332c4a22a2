// Package azurefiles makes a scenario from Azure's own files: Terraform, Bicep, ARM templates and their parameters, KEDA's
// ScaledObject, the Service Bus emulator's Config.json, the Functions host.json, and what az prints.
//
// It copies only the settings that it knows by name, and never reads a secure parameter, so no secret reaches the
// scenario. The files do not describe traffic or handlers; those are invented, and marked so.
package azurefiles

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/kit/yamlfile"
)

// File is one of Azure's files. Its kind is told from its content, and Name is what messages call it.
// For Terraform, Name is also its path: it tells .tf from .tfvars, and modules are read from the disk relative to it.
type File struct {
	Name    string
	Content []byte
}

// Result is an imported system.
type Result struct {
	// Scenario is commented YAML that runs as it is.
	Scenario []byte
	// Notes name what was left out, assumed or stood in for. Warnings are the scenario's own, on risky settings.
	// Each starts with its place in the files, where it has one. The wording may change.
	Notes, Warnings []string
}

// Options choose a part of what the files describe. The zero value takes all of it.
type Options struct {
	// Namespace and StorageAccount each name the one whose entities are imported. A name that only a deployment knows
	// is given as its stand-in, or the start of that.
	Namespace, StorageAccount string
	// Workspace is the value of terraform.workspace, which is otherwise unknown.
	Workspace string
}

// Import makes one scenario of the files. Where two give the same setting, the later one wins.
// A file of another kind is an error, and so is a value that Azure would refuse.
func Import(files ...File) (*Result, error) { return Options{}.Import(files...) }

// Import is like the function [Import], for the part that o chooses.
func (o Options) Import(files ...File) (*Result, error) {
	s := newSystem()
	documents, err := s.readFiles(files, o)
	if err != nil {
		return nil, err
	}
	unread := s.notes.lines() // Such as a linked template, which may be where the queues are.
	if len(s.errors) == 0 {
		s.readResources(o)
	}
	if len(s.errors) == 0 && len(s.entities.roots) == 0 && !slices.ContainsFunc(s.apps, (*app).isQueueApp) {
		s.errors = append(unread, s.whyNothing(files))
	}
	if len(s.errors) == 0 {
		s.complete()
	}
	if len(s.errors) > 0 {
		return nil, s.err()
	}
	w := inventWorkload(s)
	s.joinAccounts()
	s.resources.noteUnusedFiles(documents)
	if len(s.errors) > 0 {
		return nil, s.err()
	}
	writer := writeScenario(s, files, w)
	result := &Result{Scenario: []byte(writer.yaml.String()), Notes: s.notes.lines()}

	// The loader knows Azure's ranges and tiers. Its messages are given the locations in the user's files.
	loaded, err := scenarios.Parse("the imported scenario", result.Scenario)
	if err == nil {
		err = loaded.Check()
	}
	if faults, ok := errors.AsType[yamlfile.Diagnostics](err); ok {
		return nil, errors.New(strings.Join(writer.describe(writer.inUserFiles(faults)), "\n"))
	} else if err != nil {
		return nil, err
	}
	// The traffic is invented, so it must neither raise a warning nor hide one.
	result.Warnings = writer.describe(loaded.Warnings(scenarios.Override{Path: "producers", Value: "null"}).Faults())
	return result, nil
}

// readFiles collects the resources of all the files.
func (s *system) readFiles(files []File, o Options) (documents []document, _ error) {
	if len(files) == 0 {
		return nil, errors.New("there is no file to import")
	}
	for _, file := range files {
		found, err := identify(file)
		if err != nil {
			return nil, err
		}
		documents = append(documents, found...)
	}
	documents = withoutRepeatedTemplates(documents)
	s.resources.workspace = o.Workspace
	for _, d := range documents {
		s.resources.read(d, documents)
	}
	return documents, nil
}

// whyNothing is the error for files that have nothing of either service.
func (s *system) whyNothing(files []File) string {
	var names []string
	for _, file := range files {
		names = append(names, file.Name)
	}
	if len(names) > 3 {
		names = append(names[:2], fmt.Sprint(len(names)-2, " more"))
	}
	types := slices.Concat(slices.Collect(maps.Values(s.resources.types))...)
	return location{file: strings.Join(names, ", ")}.prefix() + otherResources(types)
}
