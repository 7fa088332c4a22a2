package azurefiles

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// IsScenario reports whether a file is meant as a scenario, sound or not, and not as one of Azure's files.
func IsScenario(file File) bool {
	if _, err := identify(file); err == nil {
		return false
	}
	if root, err := yamlfile.Parse(file.Name, file.Content); err == nil && root.Kind == yamlfile.MapKind {
		keys := []string{"queues", "topics", "servicebus", "storage", "producers", "consumers", "variants"}
		if slices.ContainsFunc(keys, func(key string) bool { return root.Get(key) != nil }) {
			return true
		}
	}
	// It is faulty, so all that is left to choose is whose message helps more.
	start := file.Content[:min(len(file.Content), sniffedBytes)]
	switch extension := strings.ToLower(filepath.Ext(file.Name)); {
	case extension == ".json" || extension == ".jsonc" || extension == ".tfvars":
		return false
	case isTerraform(file.Name, start) || manifestStart.Match(start):
		return false
	case isYAML(file.Name):
		return true
	}
	format := otherFormatOf(file.Name, start)
	return format == isScenario || format == "" && !startsAsJSON.Match(start)
}

// Declared returns the namespace, the account and the entities that the files declare, for real clients to use. Unlike
// [Options.Import] it invents and renames nothing, and needs no entity. It adds only those that a declared one cannot do
// without: a subscription's topic, and the target of forwardTo. [scenarios.File.ResolveServed] takes queues and overrides.
func (o Options) Declared(files []File, queues []string, overrides []model.Override) (_ *model.Scenario, notes []string, _ error) {
	s := newSystem()
	s.served = true
	documents, err := s.readFiles(files, o)
	if err != nil {
		return nil, nil, err
	}
	if len(s.errors) == 0 {
		s.readResources(o)
	}
	isKnown := hasKind(documents, emulatorDocument) || hasKind(documents, hostDocument) || len(s.namespaces)+len(s.accounts) > 0
	if len(s.errors) == 0 && !isKnown {
		s.errors = append(s.notes.lines(), s.whyNothing(files))
	}
	if len(s.errors) == 0 {
		s.completeDeclared(documents)
	}
	if len(s.errors) > 0 {
		return nil, nil, s.err()
	}
	scenario, err := s.resolveDeclared(queues, overrides)
	return scenario, s.notes.lines(), err
}

func (s *system) completeDeclared(documents []document) {
	for _, e := range slices.Clone(s.entities.roots) {
		s.entities.link(e)
		s.entities.applyEmulatorDefaults(e)
	}
	s.joinNamespaces()
	s.joinAccounts()
	s.refuseSharedNames()
	s.finishSettings()
	for _, d := range documents {
		switch types := s.resources.types[d.file]; {
		case s.usedFiles[d.file] || d.kind == terraformDocument:
		case hasEventHubs(types):
			s.refuse(location{file: d.file}, "%s", otherResources(types))
		case len(types) > 0 || d.kind == hostDocument:
			s.note(location{file: d.file}, "", "this file declares no queue or topic, so nothing of it is served")
		}
	}
}

// refuseSharedNames finds a name that two namespaces have, or two accounts.
func (s *system) refuseSharedNames() {
	type name struct {
		service *ownerType
		text    string
	}
	holders := map[name]*owner{}
	for _, e := range s.entities.roots {
		key := name{e.owner.ownerType, strings.ToLower(e.name)}
		if other := holders[key]; other != nil && other != e.owner {
			s.refuse(e.location, "%s: both %s have this name, and one process serves one %s; choose with %s %s",
				e.name, labels([]*owner{other, e.owner}), key.service.noun, key.service.flag, other.label())
			return
		}
		holders[key] = e.owner
	}
}

func (s *system) noteServedAsOne(all []*owner, kept *owner) {
	s.note(location{}, "", "one process serves one %s, so %s are joined, with the settings of %s; to serve one, add %s %[3]s",
		kept.ownerType.noun, labels(all), kept.label(), kept.ownerType.flag)
}

// resolveDeclared has the loader check the entities, and fill in their defaults.
func (s *system) resolveDeclared(queues []string, overrides []model.Override) (*model.Scenario, error) {
	// A scenario has one set of names for both services. A Storage queue has no settings, so one can be added afterwards.
	onServiceBus := map[string]bool{}
	for _, e := range s.entities.roots {
		onServiceBus[strings.ToLower(e.name)] = onServiceBus[strings.ToLower(e.name)] || e.kind != storageQueue
	}
	var namespace model.Namespace
	var written []*entity
	var afterwards []model.Queue
	for _, e := range s.entities.roots {
		q := model.Queue{Name: e.name, Service: model.Storage}
		if e.kind == storageQueue && onServiceBus[e.name] && namespace.CheckQueue(&q) == nil {
			afterwards = append(afterwards, q)
		} else {
			written = append(written, e)
		}
	}
	w := &scenarioWriter{}
	w.lines(0, "title: Azure's files")
	w.services(s, written)
	const label = "the declared entities"
	var scenario *model.Scenario
	file, err := scenarios.Parse(label, []byte(w.yaml.String()))
	if err == nil {
		scenario, err = file.ResolveServed(file.Variants[0], queues, overrides...)
	}
	if faults, ok := errors.AsType[yamlfile.Diagnostics](err); ok {
		lines := w.describe(filtered(faults, func(d yamlfile.Diagnostic) bool { return d.Source.Name() == label }))
		for _, inFlag := range filtered(faults, func(d yamlfile.Diagnostic) bool { return d.Source.Name() != label }) {
			lines = append(lines, inFlag.Error())
		}
		return nil, errors.New(strings.Join(lines, "\n"))
	} else if err != nil {
		return nil, err
	}
	scenario.Queues = append(scenario.Queues, afterwards...)
	return scenario, nil
}
