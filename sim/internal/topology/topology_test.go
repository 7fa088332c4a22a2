package topology_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/model"
)

func observe(t *topology.Topology, events ...model.Event) *topology.Topology {
	for i := range events {
		t.Observe(&events[i])
	}
	return t
}

func entity(id model.EntityID, name string, kind model.EntityKind, parent string) model.Event {
	definition := &model.EntityDefinition{ID: id, Entity: model.Entity{Name: name, Kind: kind, Parent: parent}}
	return model.Event{Kind: model.EventEntity, Entity: name, EntityID: id, Definition: &model.Definition{Entity: definition}}
}

func queue(id model.EntityID, name string) model.Event {
	return entity(id, name, model.QueueEntity, "")
}

func deletion(id model.EntityID, name string) model.Event {
	return model.Event{Kind: model.EventEntityDelete, Entity: name, EntityID: id}
}

func client(definition model.ClientDefinition) model.Event {
	return model.Event{Kind: model.EventClient, Definition: &model.Definition{Client: &definition}}
}

func names(t *topology.Topology) (all []string) {
	for _, e := range t.Entities {
		all = append(all, e.Name)
	}
	return all
}

func TestAChangedEntityKeepsItsAddress(t *testing.T) {
	known := observe(topology.New(), queue(1, "q"))
	q, change := known.Entity("q"), queue(1, "q")
	change.Definition.Entity.LockDuration = time.Minute
	observe(known, change)
	assert.Equal(t, time.Minute, q.LockDuration)
	assert.Equal(t, []string{"q"}, names(known))
}

func TestANameUsedAgainIsAnotherEntity(t *testing.T) {
	reader := &model.Consumer{Name: "w", From: "q"}
	known := observe(topology.New(), queue(1, "q"), client(model.ClientDefinition{Name: "w", Instance: 1, Consumer: reader}))
	first := known.Entity("q")
	observe(known, deletion(1, "q"), queue(2, "q"), deletion(1, "q"))
	assert.True(t, first.Deleted)
	assert.Same(t, first, known.EntityOf(&model.Event{Entity: "q", EntityID: 1}))
	assert.Equal(t, model.EntityID(2), known.Entity("q").ID)
	assert.Equal(t, []*model.Consumer{reader}, known.Entity("q").Readers)
}

func TestDeletingAnEntityDeletesAllItsChildrenButAPoisonQueue(t *testing.T) {
	known := observe(topology.New(),
		entity(1, "t", model.TopicEntity, ""), entity(2, "t/a", model.SubscriptionEntity, "t"),
		entity(3, "t/a/$deadletterqueue", model.DeadLetterEntity, "t/a"), entity(4, "t/b", model.SubscriptionEntity, "t"),
		queue(5, "jobs"), entity(6, "jobs-poison", model.PoisonEntity, "jobs"),
		deletion(1, "t"), deletion(5, "jobs"))
	assert.Equal(t, []string{"jobs-poison"}, names(known))
}

func TestRulesAreAddedChangedAndDeleted(t *testing.T) {
	rule := func(name string) model.Event {
		definition := &model.Definition{Rule: &model.RuleDefinition{Rule: model.Rule{Name: name}}}
		return model.Event{Kind: model.EventRule, Entity: "t/a", EntityID: 2, Rule: name, Definition: definition}
	}
	known := observe(topology.New(), entity(1, "t", model.TopicEntity, ""), entity(2, "t/a", model.SubscriptionEntity, "t"),
		rule("x"), rule("y"), rule("z"), rule("x"), model.Event{Kind: model.EventRuleDelete, Entity: "t/a", EntityID: 2, Rule: "y"})
	assert.Equal(t, []model.Rule{{Name: "x"}, {Name: "z"}}, known.Entity("t/a").Rules)
	for _, name := range []string{"z", "y"} { // A deletion has moved z.
		known.Observe(new(rule(name)))
	}
	assert.Equal(t, []model.Rule{{Name: "x"}, {Name: "z"}, {Name: "y"}}, known.Entity("t/a").Rules)
}

func TestAConsumerIsListedOnceWithItsLatestSettings(t *testing.T) {
	before, after := &model.Consumer{Name: "w", From: "a"}, &model.Consumer{Name: "w", From: "b"}
	known := observe(topology.New(), queue(1, "a"), queue(2, "b"),
		client(model.ClientDefinition{Name: "w", Instance: 1, Consumer: before}),
		client(model.ClientDefinition{Name: "w", Instance: 2, Consumer: before}))
	require.Equal(t, []*model.Consumer{before}, known.Entity("a").Readers)
	observe(known, client(model.ClientDefinition{Name: "w", Instance: 1, Consumer: after}))
	assert.Equal(t, []*model.Consumer{after}, known.Consumers)
	assert.False(t, known.Entity("a").HasReader())
	assert.True(t, known.Entity("b").HasReader())
}

func TestAnExternalClientReadsWhatItHasReceivedFrom(t *testing.T) {
	app := client(model.ClientDefinition{Name: "app", Instance: 1})
	delivery := model.Event{Kind: model.EventDeliver, Entity: "q", EntityID: 1, Consumer: "app", Instance: 1}
	known := observe(topology.New(), queue(1, "q"), app, app)
	assert.False(t, known.Entity("q").HasReader())
	observe(known, delivery, delivery)
	assert.Equal(t, []string{"app"}, known.Entity("q").ExternalReaders)
	assert.Len(t, known.External, 1)
	assert.Equal(t, "app", known.ClientName(&delivery))
	assert.True(t, known.State(topology.WorkerOf(&delivery)).Up)
}

// SB-SESS-9
func TestASessionStaysLockedToAWorkerThatHangs(t *testing.T) {
	event := func(kind model.EventKind, at, until time.Duration) model.Event {
		return model.Event{Kind: kind, At: at, Until: until, Entity: "q", EntityID: 1, Session: "a", Consumer: "w", Instance: 1}
	}
	known := observe(topology.New(), queue(1, "q"),
		event(model.EventRestart, 0, 0), event(model.EventSessionAccept, 1, 60), event(model.EventSessionRenew, 50, 110))
	worker := known.State(topology.Worker{Consumer: "w", Instance: 1})
	require.Equal(t, []string{"a"}, worker.Sessions)

	observe(known, event(model.EventCrash, 55, 500))
	assert.False(t, worker.Up)
	assert.Empty(t, worker.Sessions)
	assert.Equal(t, topology.SessionLock{Holder: worker, Since: 1, Until: 110}, known.Entity("q").Sessions["a"])

	observe(known, event(model.EventSessionRelease, 110, 0))
	assert.Empty(t, known.Entity("q").Sessions)
}

func TestEachServiceHasItsOwnNames(t *testing.T) {
	storage := queue(2, "q")
	storage.Definition.Entity.Service = model.Storage
	known := observe(topology.New(), queue(1, "q"), storage, entity(3, "q/$deadletterqueue", model.DeadLetterEntity, "q"))
	bus := known.EntityOf(&model.Event{EntityID: 1})
	assert.False(t, bus.Deleted)
	assert.Same(t, bus, known.Entity("q/$deadletterqueue").Owner)
	observe(known, deletion(1, "q"))
	assert.Equal(t, model.Storage, known.Entity("q").Service)
	assert.Equal(t, []string{"q"}, names(known))
}
