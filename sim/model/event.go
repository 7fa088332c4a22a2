package model

import (
	"time"

	"example.com/queuelab/sim/filter"
)

// Event is one thing that happened in a run. Each [EventKind] says which of the later fields it fills.
type Event struct {
	At     time.Duration
	Kind   EventKind
	Cause  Cause
	Entity string
	// The ids tell apart entities and clients that had one name at different times.
	EntityID EntityID
	ClientID ClientID

	Offer   uint64 // the message's place in the order of all offers, from 1; 0: no message
	Message string // its id, which need not be unique
	Session string
	Age     time.Duration // since the message was offered
	Copy    uint32        // tells apart the copies that one entity holds at one time; reused afterwards
	// From and To are the copy's state before and after. Both are Gone if the event changes no copy.
	From, To State
	Delivery int // the count that the handler sees

	Producer string
	Consumer string
	Instance int // from 1
	Handler  int // within the instance, from 1

	Until       time.Duration // when the lock, delay, wait or down time ends
	Span        time.Duration
	Resumed     time.Duration // runs: the work that a checkpoint saved
	Size        int64
	StoredBytes int64 // the change in what Storage queues keep
	Units       int   // billed operations
	Operation   Operation
	Rule        string
	Case        int             // runs: the handle case that applied, from 1; 0: none
	Target      string          // the other entity, or what is down
	Planned     bool            // an outage or a failover is part of a planned failover
	Parent      uint64          // the Offer of the message whose handler sent this one
	Fields      *filter.Message // good only during the callback; Clone it to keep it
	Definition  *Definition
	Attempt     int // the one that has failed before a back-off, from 1
	// Why a consumer scales: the length of its queue, and the instances that it now aims for.
	Length, Instances int

	// What a receiver gave as its reason when it dead-lettered the message (SB-DLQ-11).
	Reason, Description string

	// A success that counts in duplicateRuns, or in outOfOrder: the end of a run, a real client's report of its work,
	// or a completion by a real client in an entity that has had no report.
	Repeat, OutOfOrder bool
}

// State is where a copy of a message stands.
type State uint8

// The states.
const (
	Gone      State = iota // not stored yet, or no longer
	Available              // part of the backlog
	Locked                 // Service Bus, in peek-lock
	Hidden                 // Storage, after a Get or an Update
	Scheduled              // not due yet, on either service
	Deferred
	Taken // removed by receive-and-delete or a direct call, and not yet completed or lost
)

func (s State) String() string {
	return [...]string{"gone", "available", "locked", "hidden", "scheduled", "deferred", "taken"}[s]
}

// EventKind says what an [Event] is.
type EventKind uint8

// The kinds of event.
const (
	// Sending. Entity is the destination.

	EventOffer       EventKind = iota // a sender sets out to send: Size, Fields, Parent
	EventClaimCheck                   // the body goes to a blob first: Span
	EventAcknowledge                  // the sender hears success
	EventSendFail                     // the sender gives up: Cause
	EventDuplicate                    // dropped by duplicate detection
	EventFilter                       // a subscription (Entity) tries a Rule: Cause is RuleTrue, RuleFalse, RuleUnknown or RuleError
	EventUnmatched                    // no subscription of the topic took it
	EventPark                         // it waits in a topic: Until
	EventUnpark                       // it is due, or with a Cause it is cancelled or lost

	// A copy changes state: From, To, Copy.

	EventEnqueue    // Size, Until if scheduled, Rule in a subscription; Cause says why, if not by a send
	EventActivate   // a scheduled copy is due
	EventDeliver    // the broker hands it out: Delivery, Until, Consumer, Instance
	EventRenew      // its lock or visibility timeout is extended: Until
	EventRelease    // Cause: Abandoned, LockExpired, VisibilityEnded, Updated, or that of its session's release
	EventDefer      //
	EventComplete   //
	EventDeadLetter // Cause; the dead-letter queue's enqueue follows, a poison queue's came before
	EventExpire     //
	EventLose       // Cause: HandlerFailed, Crashed, Stopped, ReplyLost, ConnectionLost, FailedOver, or see [Cause.EntityDeleted]
	EventCancel     //
	EventReplace    // it is completed because its consumer has scheduled another copy in its place
	EventForward    // Target, whose enqueue follows

	// A consumer works: Consumer, Instance, Delivery, Copy.

	EventBuffer      // the delivery waits in a prefetch buffer or a batch
	EventRun         // a run begins: Handler, Case, Resumed, and in Span the work ahead
	EventRunWait     // a run waits for its turn at a dependency (Target)
	EventRunResume   // its wait is over: in Span the work ahead
	EventBackOff     // the service has taken a failed message's new copy, or has hidden it: Attempt, Until
	EventRunEnd      // Span it took, Resumed; Cause is None if it succeeded
	EventRunCut      // a crash, or the end of the simulation, cuts it short: Span it had taken, Resumed
	EventCheckpoint  // Span of work is saved
	EventRenewalOver // maxAutoLockRenewalDuration is spent, and the lock runs out at Until
	EventRenewFail   // a renewal or checkpoint (Operation) has failed, after any retries: Cause
	EventLockLost    // a settlement or delete (Operation) is refused
	EventReply       // a reply's first run begins, Span after its request was offered; Cause may be Misrouted
	EventLetGo       // the client is done with the delivery
	EventWorkDone    // a real client reports finished work, Span after its delivery; no Copy, which may be gone already

	// Sessions: Session, Consumer, Instance.

	EventSessionAccept  // Until
	EventSessionRenew   // Until
	EventSessionRelease // Cause: SessionClosed, ConnectionLost, LockExpired, LocksDropped or FailedOver

	// Calls: Operation, and the Producer or Consumer.

	EventCall  // a service answers: Units, Size; Cause if it refuses
	EventRetry // the client will try again at Until: Cause

	// Faults.

	EventCrash      // Consumer, Instance, Until; Cause is None, SilentCrash, GraceEnded, or the error and Operation that shut a host down
	EventRestart    // Consumer, Instance; also its first start
	EventStop       // Consumer, Instance is told to end by Until; Cause is None, Deployed, or ScaledIn with Length and Instances
	EventStopped    // it has ended in time, and starts again at Until. Here and in a crash, Never means that it is removed
	EventScaleOut   // Consumer, Instance is added, and starts at Until: Length, Instances
	EventOutage     // Target, Until
	EventSlow       // Target, Until
	EventDropLocks  // Entity
	EventFailover   // Target
	EventDisconnect // the connections of a Producer or Consumer are broken
	EventReplyLost  // a real client will not hear how its call (Operation) went; one for each message of the call, if any
	EventSkip       // a served run skips time: Span; what happens in that time follows
	EventExit       // the real program has ended by itself, so what it has not done by now it will never do

	// Announcements, which only a source of events gives: Definition, but not for a deletion.

	EventStart        // the first event of a run
	EventEntity       // Entity is created, or its settings change
	EventEntityDelete // Entity; Cause: AutoDeletedOnIdle or none. Its copies were lost before this.
	EventRule         // Rule is added to a subscription (Entity), or changes
	EventRuleDelete   // Entity, Rule
	EventClient       // a client connects for the first time; Entity is what a simulated consumer reads

	// EventKindCount is the length of a table by kind.
	EventKindCount
)

var eventNames = [EventKindCount]string{
	"offer", "claim-check", "acknowledge", "send-fail", "duplicate", "filter", "unmatched", "park", "unpark",
	"enqueue", "activate", "deliver", "renew", "release", "defer", "complete", "dead-letter", "expire", "lose", "cancel", "replace",
	"forward",
	"buffer", "run", "run-wait", "run-resume", "back-off", "run-end", "run-cut", "checkpoint", "renewal-over", "renew-fail",
	"lock-lost", "reply", "let-go", "work-done",
	"session-accept", "session-renew", "session-release",
	"call", "retry",
	"crash", "restart", "stop", "stopped", "scale-out", "outage", "slow", "drop-locks", "failover", "disconnect",
	"reply-lost", "skip", "exit",
	"start", "entity", "entity-delete", "rule", "rule-delete", "client",
}

// IsAnnouncement reports whether events of this kind describe the run, its entities, rules or clients.
func (k EventKind) IsAnnouncement() bool {
	switch k {
	case EventStart, EventEntity, EventEntityDelete, EventRule, EventRuleDelete, EventClient:
		return true
	}
	return false
}

// IsOnlyServed reports whether events of this kind need real clients, so that no simulated run has one.
func (k EventKind) IsOnlyServed() bool {
	return k == EventWorkDone || k == EventReplyLost || k == EventSkip || k == EventExit
}

// String is the kind's name in a trace.
func (k EventKind) String() string { return eventNames[k] }
