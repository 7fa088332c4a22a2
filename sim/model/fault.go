package model

import (
	"slices"
	"time"
)

// FaultKind is a kind of trouble. Its name is the key that holds the fault's target.
type FaultKind uint8

// The faults.
const (
	// Crash kills a consumer: {crash: CONSUMER, at, down, instance}, or with every and during in place of at.
	Crash FaultKind = iota
	// LoseReplies lets a client's calls reach the broker and drops the answers: {loseReplies: CLIENT, chance, during, calls}.
	LoseReplies
	// Outage stops servicebus, storage or a name in some consumer's dependsOn: {outage: NAME, at, for}.
	Outage
	// DropLocks frees every lock of a Service Bus entity, as an update of the service does (SB-LOCK-12): {dropLocks: ENTITY, at}.
	DropLocks
	// Failover moves servicebus or storage to its second region: {failover: SERVICE, at, planned}.
	Failover
	// Disconnect breaks a client's connections once, and its process lives on: {disconnect: CLIENT, at, instance}.
	Disconnect
	// Stop ends a consumer in an orderly way: {stop: CONSUMER, at, grace, down, instance}.
	Stop
	// Deploy stops a consumer's instances, one group after another: {deploy: CONSUMER, at, grace, down, atOnce}.
	Deploy
	// Slow makes the runs that use a dependency take longer: {slow: NAME, at, for, by}.
	Slow
)

// RealClients is the name that faults and events give to every client that is not simulated.
const RealClients = "command"

// String is the fault's key in a scenario file.
func (k FaultKind) String() string {
	return [...]string{"crash", "loseReplies", "outage", "dropLocks", "failover", "disconnect", "stop", "deploy", "slow"}[k]
}

// IsOfClient reports whether the fault's target is a producer, a consumer or [RealClients].
func (k FaultKind) IsOfClient() bool { return k == Crash || k == LoseReplies || k == Disconnect }

// IsOrderlyStop reports whether the fault asks a simulated consumer's instances to end.
func (k FaultKind) IsOrderlyStop() bool { return k == Stop || k == Deploy }

// Values of [Fault.Instance] other than an instance's number.
const (
	AllInstances = 0
	AnyInstance  = -1 // instance: any, drawn anew for each crash
)

// CallKinds is a set of kinds of call (key calls).
type CallKinds uint8

// The kinds of call whose replies can be lost.
const (
	Sends       CallKinds = 1 << iota // send: also a transaction's commit
	Receives                          // receive: also Get and accepting a session
	Settlements                       // settle: also Delete, Update, renewals and everything else
	AllCalls    = Sends | Receives | Settlements
)

// Fault is something that goes wrong.
type Fault struct {
	Kind     FaultKind
	Target   string
	At       time.Duration
	For      time.Duration // how long a consumer is down (key down), or an outage or Slow lasts; not Never
	Instance int           // Crash, Disconnect and Stop: from 1
	Every    *Distribution // Crash: the time between crashes, within During; nil: once, at At
	During   Window        // repeated crashes and LoseReplies
	Chance   float64       // LoseReplies
	Calls    CallKinds     // LoseReplies
	Silent   bool          // Crash: a hang or a vanished machine, whose connection stays open as far as the broker knows
	Planned  bool          // Failover: refuse calls until the second region has caught up (SB-GEO-6)
	Grace    time.Duration // Stop and Deploy: how long handlers may go on
	AtOnce   int           // Deploy
	By       float64       // Slow
}

// TargetsRealClients reports whether a fault is for [RealClients]. It is not if a producer or consumer has that name.
func (s *Scenario) TargetsRealClients(f Fault) bool {
	return f.Kind.IsOfClient() && f.Target == RealClients &&
		!slices.ContainsFunc(s.Producers, func(p Producer) bool { return p.Name == RealClients }) &&
		!slices.ContainsFunc(s.Consumers, func(c Consumer) bool { return c.Name == RealClients })
}
