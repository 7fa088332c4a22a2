package azurefiles

import (
	"slices"

	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// system is what the files describe, taken together.
type system struct {
	*reader
	resources            *resourceSet
	entities             *entitySet
	namespaces, accounts []*owner
	apps                 []*app
	workers              []worker
	// serviceBus and storage are the settings of the scenario's one namespace and one account.
	serviceBus, storage settings
}

func newSystem() *system {
	rd := &reader{usedFiles: map[string]bool{}}
	return &system{
		reader:    rd,
		resources: &resourceSet{reader: rd, extensions: map[extensionKey][]extension{}, types: map[string][]string{}},
		entities:  &entitySet{reader: rd, byName: map[entityKey]*entity{}},
	}
}

// readResources groups the resources by owner, and reads the entities and the function apps. A namespace or storage
// account is read later, and only if it has an entity.
func (s *system) readResources(o Options) {
	s.namespaces = s.resources.choose(s.resources.owners(&namespaceOwner), &namespaceOwner, o.Namespace)
	s.accounts = s.resources.choose(s.resources.owners(&accountOwner), &accountOwner, o.StorageAccount)
	for _, r := range s.resources.all {
		if r.owner == nil || r.owner.leftOut {
			continue
		}
		s.count(0) // The last entity may have passed the limit.
		if s.full() {
			break
		}
		s.file = r.file
		switch {
		case entityTypes[r.Type] != 0:
			s.markUsed(r, s.entities.declare(r.owner, r).path())
		case r.Type == storageQueueType:
			name := s.entityName(storageQueue, r.Names[len(r.Names)-1], r.location())
			e := s.entities.findOrAdd(r.owner, nil, storageQueue, name, r.location())
			e.declared = true
			s.markUsed(r, e.name)
		}
	}
	if !s.served {
		s.readApps()
		s.readWorkers(o)
	}
}

// complete does the steps that need all the files, and adds the entities that the files only refer to.
func (s *system) complete() {
	for _, e := range slices.Clone(s.entities.roots) {
		s.entities.link(e)
		s.entities.applyEmulatorDefaults(e)
		if e.kind == topic && len(e.children) == 0 {
			s.entities.findOrAdd(e.owner, e, subscription, "all", location{}).comment = "Invented: " +
				"the files give this topic no subscription."
			s.note(e.location, e.name, "the files give the topic no subscription, so one is invented")
		}
	}
	s.joinNamespaces()
	s.matchTriggers()
	s.entities.separateNames()
	s.finishSettings()
}

// finishSettings comes last, because it needs the tier and the final names.
func (s *system) finishSettings() {
	for _, e := range s.entities.roots {
		s.dropUnusableSettings(e)
	}
	for _, e := range s.entities.byName {
		e.setDestination("forwardTo", e.forward)
		e.setDestination("forwardDeadLetteredMessagesTo", e.forwardDeadLetters)
	}
}

func (e *entity) setDestination(key string, to *entity) {
	if given := e.find(key); to != nil {
		given.value = yamlfile.FormatText(to.name)
		e.set(given)
	}
}

// dropUnusableSettings leaves out the values that the loader would refuse, though the system works with them.
func (s *system) dropUnusableSettings(e *entity) {
	drop := func(key, why string) {
		s.note(e.find(key).location, e.path(), "%s: %s is left out, as %s", key, e.get(key), why)
		e.remove(key)
	}
	status := e.get("status")
	misplaced := e.kind == topic && status == "ReceiveDisabled" || e.kind == subscription && status == "SendDisabled" // SB-CFG-12
	if misplaced || status != "" && !slices.Contains(statuses[:4], status) {
		drop("status", "it is not modelled here; the entity is Active")
	}
	if e.get(ttlKey) == "never" && s.serviceBus.get("tier") == "basic" { // SB-CFG-3
		drop(ttlKey, "the Basic tier keeps a message for 14 days at most")
	}
	// Only entities of a Premium namespace still have this key.
	if size := e.number(messageSizeKey); 0 < size && size < int(model.DefaultPremiumMessage/model.KB) {
		drop(messageSizeKey, "the namespace is Premium, which allows 1 MB at least")
	}
	window, err := units.ParseDuration(e.get(duplicateWindow))
	if err == nil && !e.isTrue("requiresDuplicateDetection") && !model.DuplicateDetectionWindowRange.Contains(window) {
		drop(duplicateWindow, "it is out of Azure's range and duplicate detection is off")
	}
	for _, child := range e.subscriptions() {
		s.dropUnusableSettings(child)
	}
}
