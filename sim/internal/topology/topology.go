// Package topology holds what stories and the player both learn from a run's events: which entities, rules and clients
// exist and with which settings, which workers are up, and who holds each session. It also gives both the same words for
// clients, times and causes.
package topology

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"example.com/queuelab/sim/model"
)

// Topology is what the events so far have said about everything but messages.
type Topology struct {
	model.RunDefinition
	// The lists are in the order of the first announcements.
	Entities  []*Entity                 // those that exist
	Producers []*model.Producer         // the simulated ones
	Consumers []*model.Consumer         // the simulated ones, each once for all its instances
	External  []*model.ClientDefinition // the clients that are not simulated, one for each name

	entityByID     map[model.EntityID]*Entity // deleted ones too
	entityByName   map[nameKey]*Entity
	idleByName     map[string]*Entity // the last of each name that autoDeleteOnIdle has deleted
	producerByName map[string]*model.Producer
	consumerByName map[string]*model.Consumer
	isExternal     map[string]bool
	workers        map[Worker]*WorkerState
	outageEnds     map[string]time.Duration
	slowEnds       map[string]time.Duration
	slowestReports map[model.EntityID]time.Duration
}

// nameKey is where a name is unique. A real client can give one name to an entity of each service.
type nameKey struct {
	service model.Service
	name    string
}

// New returns a topology that knows nothing yet.
func New() *Topology {
	return &Topology{
		RunDefinition:  model.RunDefinition{Until: model.Never},
		entityByID:     map[model.EntityID]*Entity{},
		entityByName:   map[nameKey]*Entity{},
		idleByName:     map[string]*Entity{},
		producerByName: map[string]*model.Producer{},
		consumerByName: map[string]*model.Consumer{},
		isExternal:     map[string]bool{},
		workers:        map[Worker]*WorkerState{},
		outageEnds:     map[string]time.Duration{},
		slowEnds:       map[string]time.Duration{},
		slowestReports: map[model.EntityID]time.Duration{},
	}
}

// Observe takes the run's next event. Give it every event, and not only the announcements.
func (t *Topology) Observe(e *model.Event) {
	t.updateState(e)
	switch e.Kind {
	case model.EventStart:
		t.RunDefinition = *e.Definition.Run
	case model.EventEntity:
		t.putEntity(e.Definition.Entity)
	case model.EventEntityDelete:
		t.deleteEntity(t.EntityOf(e))
		if entity := t.EntityOf(e); e.Cause == model.AutoDeletedOnIdle {
			entity.DeletedOnIdleAt, t.idleByName[entity.Name] = e.At, entity
		}
	case model.EventRule:
		t.EntityOf(e).putRule(e.Definition.Rule.Rule)
	case model.EventRuleDelete:
		t.EntityOf(e).deleteRule(e.Rule)
	case model.EventClient:
		t.putClient(e.Definition.Client)
	case model.EventDeliver, model.EventSessionAccept, model.EventCall:
		if t.IsExternal(e.Consumer) && (e.Kind != model.EventCall || IsReceive(e.Operation)) {
			t.EntityOf(e).addExternalReader(e.Consumer)
		}
	}
}

// Entity finds the entity that has a name at present. One that does not exist, such as a mistaken replyTo, has only
// its name. If both services have the name, it is Service Bus's.
func (t *Topology) Entity(name string) *Entity {
	for service := range model.NoService + 1 {
		if entity := t.entityByName[nameKey{service, name}]; entity != nil {
			return entity
		}
	}
	return &Entity{EntityDefinition: model.EntityDefinition{Entity: model.Entity{Name: name}}}
}

// DeletedOnIdle finds the last entity of this name that autoDeleteOnIdle has deleted, or returns nil.
func (t *Topology) DeletedOnIdle(name string) *Entity { return t.idleByName[name] }

// EntityOf finds the entity that an event names, even if it is deleted and another has its name.
func (t *Topology) EntityOf(e *model.Event) *Entity {
	if entity := t.entityByID[e.EntityID]; entity != nil {
		return entity
	}
	return t.Entity(e.Entity)
}

// Consumer finds a simulated consumer's settings. Any other client has only its name.
func (t *Topology) Consumer(name string) *model.Consumer {
	if consumer := t.consumerByName[name]; consumer != nil {
		return consumer
	}
	return &model.Consumer{Name: name}
}

// Producer finds a simulated producer's settings. Any other client has only its name.
func (t *Topology) Producer(name string) *model.Producer {
	if producer := t.producerByName[name]; producer != nil {
		return producer
	}
	return &model.Producer{Name: name}
}

// IsExternal reports whether a client is not simulated: a person's commands, or a real program. Its settings are not
// known, and it has no handler runs.
func (t *Topology) IsExternal(client string) bool { return t.isExternal[client] }

// IsReal reports whether a client is a real program, whose work goes on where no broker sees it.
func (t *Topology) IsReal(client string) bool {
	return client == model.RealClients && t.isExternal[client]
}

func (t *Topology) putEntity(definition *model.EntityDefinition) {
	if known := t.entityByID[definition.ID]; known != nil {
		known.EntityDefinition = *definition
		return
	}
	if replaced := t.entityByName[nameKey{definition.Service, definition.Name}]; replaced != nil {
		t.deleteEntity(replaced)
	}
	entity := &Entity{EntityDefinition: *definition}
	if entity.Parent != "" {
		entity.Owner = cmp.Or(t.entityByName[nameKey{entity.Service, entity.Parent}], t.Entity(entity.Parent))
		entity.Owner.Children = append(entity.Owner.Children, entity)
	}
	for _, consumer := range t.Consumers {
		if consumer.Source() == entity.Name {
			entity.Readers = append(entity.Readers, consumer)
		}
	}
	t.Entities = append(t.Entities, entity)
	t.entityByID[entity.ID], t.entityByName[nameKey{entity.Service, entity.Name}] = entity, entity
}

func (t *Topology) deleteEntity(entity *Entity) {
	if entity.Deleted {
		return
	}
	entity.Deleted = true
	delete(t.entityByName, nameKey{entity.Service, entity.Name})
	if i := slices.Index(t.Entities, entity); i >= 0 {
		// Idle entities go oldest first, so it is those before it that move.
		copy(t.Entities[1:], t.Entities[:i])
		t.Entities = t.Entities[1:]
	}
	if entity.Owner != nil {
		entity.Owner.Children = without(entity.Owner.Children, entity)
	}
	for id := range entity.Sessions {
		entity.releaseSession(id)
	}
	for _, child := range entity.Children {
		if child.Kind != model.PoisonEntity { // To Storage, that is a queue like any other.
			t.deleteEntity(child)
		}
	}
}

func (t *Topology) putClient(client *model.ClientDefinition) {
	switch name := client.Name; {
	case client.Producer != nil:
		t.Producers = put(t.Producers, t.producerByName[name], client.Producer)
		t.producerByName[name] = client.Producer
	case client.Consumer != nil:
		t.putConsumer(client.Consumer)
	default:
		if !t.isExternal[name] {
			t.External = append(t.External, client)
		}
		t.isExternal[name] = true
		t.State(Worker{name, client.Instance}).start()
	}
}

func (t *Topology) putConsumer(consumer *model.Consumer) {
	old := t.consumerByName[consumer.Name]
	if old == consumer { // another instance
		return
	}
	if old != nil && old.Source() != consumer.Source() {
		former := t.Entity(old.Source())
		former.Readers = without(former.Readers, old)
	}
	source := t.Entity(consumer.Source())
	source.Readers = put(source.Readers, old, consumer)
	t.Consumers = put(t.Consumers, old, consumer)
	t.consumerByName[consumer.Name] = consumer
}

// put replaces old with item, or appends item if the list does not have old.
func put[T any](list []*T, old, item *T) []*T {
	if old == nil {
		return append(list, item)
	}
	i := slices.Index(list, old)
	if i < 0 {
		return append(list, item)
	}
	list[i] = item
	return list
}

// without returns a new list, so that a loop over the old one is not disturbed.
func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}

// Configured gives the entities that exist, and those that were deleted on idle, which a scenario's file still has.
func (t *Topology) Configured() []*Entity {
	all := slices.AppendSeq(slices.Clone(t.Entities), maps.Values(t.idleByName))
	slices.SortFunc(all, func(a, b *Entity) int { return cmp.Compare(a.ID, b.ID) })
	return all
}
