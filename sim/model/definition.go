package model

import "time"

// Definition is what an announcement says. Announcements make a run's events complete: whoever reads them needs no
// scenario. One field is set, as the event's kind says. A definition never changes; a change is announced anew.
type Definition struct {
	Run    *RunDefinition
	Entity *EntityDefinition
	Rule   *RuleDefinition
	Client *ClientDefinition
}

// RunDefinition holds what is true of a whole run.
type RunDefinition struct {
	Title, Variant string
	Seed           uint64
	Until          time.Duration // Never: not known beforehand
	ServiceBus     Namespace
	Storage        Account
	Dependencies   []Dependency
	Faults         []Fault // those that are planned
	Expect         []Expectation
}

// The ids of entities, rules and clients count from 1 in the order of their first announcement. None is ever reused,
// though a name may be. 0 is none.
type (
	EntityID int32
	RuleID   int32
	ClientID int32
)

// EntityDefinition is an entity with its settings. Those that its kind lacks are zero, but a dead-letter queue has the
// LockDuration of its owner.
type EntityDefinition struct {
	ID EntityID
	Entity
	CommonSettings
	SendSettings
	ReceiveSettings
	DeadLetteringOnFilterEvaluationExceptions bool
}

// RuleDefinition is a rule of the subscription that its event names.
type RuleDefinition struct {
	ID RuleID
	Rule
	CreatedAt time.Duration
}

// ClientDefinition is a producer, or one instance of a consumer. A client that is not simulated has only a name, and
// Instance 1. Events name it as Producer when it sends, and otherwise as Consumer.
type ClientDefinition struct {
	ID       ClientID
	Name     string
	Instance int       // from 1; 0 for a simulated producer
	Producer *Producer // the settings of a simulated producer
	Consumer *Consumer // the settings of a simulated consumer, which its instances share
}

// Simulated reports whether the client plays a scenario's producer or consumer. Only such a consumer has runs.
func (c *ClientDefinition) Simulated() bool { return c.Producer != nil || c.Consumer != nil }
