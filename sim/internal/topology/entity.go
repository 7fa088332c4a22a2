package topology

import (
	"slices"
	"time"

	"example.com/queuelab/sim/model"
)

// Entity is an entity with its latest settings. It keeps its address when they change, so a pointer can be a map's key.
// An entity that is created under a deleted one's name is another Entity.
type Entity struct {
	model.EntityDefinition
	Rules           []model.Rule
	Owner           *Entity                // the entity that Parent names
	Children        []*Entity              // its subscriptions, or its dead-letter and poison queues
	Readers         []*model.Consumer      // the simulated consumers that read it
	ExternalReaders []string               // the external clients that have asked it for messages
	Sessions        map[string]SessionLock // those that are locked, by id
	Deleted         bool
	DeletedOnIdleAt time.Duration // 0 unless autoDeleteOnIdle has deleted it, or an owner

	ruleIndex map[string]int // by name; nil until a rule is next put
}

// IsSideQueue reports whether the entity is a dead-letter or poison queue.
func (e *Entity) IsSideQueue() bool {
	return e.Kind == model.DeadLetterEntity || e.Kind == model.TransferDeadLetterEntity || e.Kind == model.PoisonEntity
}

// HasReader reports whether any client is known to read the entity.
func (e *Entity) HasReader() bool { return len(e.Readers) > 0 || len(e.ExternalReaders) > 0 }

func (e *Entity) putRule(rule model.Rule) {
	if e.ruleIndex == nil {
		e.ruleIndex = map[string]int{}
		for i, r := range e.Rules {
			e.ruleIndex[r.Name] = i
		}
	}
	if i, known := e.ruleIndex[rule.Name]; known {
		e.Rules[i] = rule
	} else {
		e.ruleIndex[rule.Name], e.Rules = len(e.Rules), append(e.Rules, rule)
	}
}

func (e *Entity) deleteRule(name string) {
	e.Rules = slices.DeleteFunc(e.Rules, func(r model.Rule) bool { return r.Name == name })
	e.ruleIndex = nil
}

func (e *Entity) addExternalReader(client string) {
	if !slices.Contains(e.ExternalReaders, client) {
		e.ExternalReaders = append(e.ExternalReaders, client)
	}
}
