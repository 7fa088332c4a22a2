package service

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/internal/servicebus"
	"example.com/queuelab/sim/internal/storagequeue"
	"example.com/queuelab/sim/model"
)

// directory finds entities by id and by name.
type directory struct {
	entities []*entity // by id, less 1; deleted ones stay, since an id is never reused
	byName   map[entityName]*entity
	// forwarders lists, by the name in their settings, the entities that have been set to forward.
	forwarders     map[entityName]map[*entity]bool
	queues, topics []*entity // of Service Bus, in order of key
	created        int       // queues, topics and subscriptions, with those that were deleted since
	ruleBytes      int64     // see ruleBytes
	lastRule       model.RuleID
}

// entityName is in lower case where names ignore case, which is not on Storage (SB-NAME-2). Each service has its own names.
type entityName struct {
	service model.Service
	name    string
}

func nameIn(service model.Service, name string) entityName {
	if service == model.Storage {
		return entityName{service, name}
	}
	return entityName{service, strings.ToLower(name)}
}

type entity struct {
	*model.EntityDefinition
	bus        *servicebus.Entity  // or
	queue      *storagequeue.Queue // or neither, if it takes direct calls
	parent     *entity
	children   []*entity // subscriptions and dead-letter queues, which are deleted with it
	deleted    bool
	service    model.Service // as in the definition, which every call would otherwise have to load
	taken      int           // copies that only a client has
	waiting    int           // links whose credit waits here
	refusing   bool          // the last receive or Get that has a record
	accessedAt time.Duration // by the last call on its messages; 0: never

	key                  string      // its name in byName
	properties           *Properties // nil: the defaults
	createdAt, updatedAt time.Duration
	usedAt               time.Duration // the last use that no other time shows: a new rule, or use of a subscription that is gone
	idleCheckAt          time.Duration // of its live entry in idleChecks

	forwardsTo [2]*servicebus.Entity   // its messages, and its dead letters
	rules      []*model.RuleDefinition // a subscription's, in order of name
	filters    filterCounts            // a topic's, over its subscriptions
}

func newDirectory() directory {
	return directory{byName: map[entityName]*entity{}, forwarders: map[entityName]map[*entity]bool{}}
}

// entity returns nil for an id that was never given out.
func (d *directory) entity(id model.EntityID) *entity {
	if uint(id-1) < uint(len(d.entities)) {
		return d.entities[id-1]
	}
	return nil
}

// live returns an entity of a service if it exists now, and otherwise nil.
func (d *directory) live(service model.Service, id model.EntityID) *entity {
	if uint(id-1) < uint(len(d.entities)) {
		if e := d.entities[id-1]; !e.deleted && e.service == service {
			return e
		}
	}
	return nil
}

// Find returns the id of a service's entity, or 0. A subscription is TOPIC/NAME.
func (d *directory) Find(service model.Service, name string) model.EntityID {
	if e := d.byName[nameIn(service, name)]; e != nil {
		return e.ID
	}
	return 0
}

// FindAny is Find in whichever service has the name, for a scenario, where no two entities share one and all ignore case.
func (d *directory) FindAny(name string) model.EntityID {
	return cmp.Or(d.Find(model.ServiceBus, name), d.Find(model.Storage, strings.ToLower(name)), d.Find(model.NoService, name))
}

// Entities yields the entities that exist, in order of id.
func (d *directory) Entities() iter.Seq[*model.EntityDefinition] {
	return func(yield func(*model.EntityDefinition) bool) {
		for _, e := range d.entities {
			if !e.deleted && !yield(e.EntityDefinition) {
				return
			}
		}
	}
}

// partitioned is the number of queues and topics that are.
func (d *directory) partitioned() (n int) {
	for _, e := range slices.Concat(d.queues, d.topics) {
		if e.Partitioned {
			n++
		}
	}
	return n
}

// Counts says how many copies an entity has.
type Counts struct {
	Stored    int // in any state
	Available int
	Taken     int // removed by receive-and-delete or a direct call, and not yet completed or lost
}

// Counts is free, and changes nothing. It gives zeros for an entity that does not exist.
func (d *directory) Counts(id model.EntityID) Counts {
	switch e := d.entity(id); {
	case e == nil:
		return Counts{}
	case e.bus != nil:
		return Counts{e.bus.Len(), e.bus.Available(), e.taken}
	case e.queue != nil:
		return Counts{e.queue.Len(), e.queue.Visible(), e.taken}
	default:
		return Counts{Taken: e.taken}
	}
}

// AvailableIn is the number of available copies in one session.
func (d *directory) AvailableIn(id model.EntityID, session string) int {
	if e := d.live(model.ServiceBus, id); e != nil {
		return e.bus.AvailableIn(session)
	}
	return 0
}
