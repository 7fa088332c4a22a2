package watch

import (
	"cmp"
	"slices"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// maxNotes is more than any window shows.
const maxNotes = 200

// note is a line of the event log. Similar events that follow soon are only counted, so that a flood takes one line.
type note struct {
	at      time.Duration
	text    string
	tone    text.Tone
	message string
	repeats int

	isRoutine bool // a usual step of a real client
}

// noteKey is what similar events have in common.
type noteKey struct {
	kind     model.EventKind
	cause    model.Cause
	repeat   bool
	entity   string
	entityID model.EntityID // Both services may have a queue of the name.
}

// eventLog keeps the latest notes on notable events.
type eventLog struct {
	names      *topology.Topology
	gap        time.Duration // how long a note goes on counting similar events
	skipsOrder bool          // the scenario's point is something else
	notes      []*note
	noteCount  int
	latest     map[noteKey]*note
}

func (n *eventLog) addNote(e *model.Event) {
	if !n.isNotable(e) {
		return
	}
	key := noteKey{e.Kind, e.Cause, e.Repeat, e.Entity, e.EntityID}
	gap := n.gap
	if isFault(e.Kind) { // Each fault gets its own note.
		key.entity, gap = e.Entity+e.Producer+e.Consumer+e.Target, 0
	} else if isScaling(e) { // Each decision gets one.
		key.entity, gap = e.Consumer, 0
	} else if e.OutOfOrder && e.Session == "" { // Without sessions no order was promised, so one note is enough.
		gap = model.Never
	}
	if !n.countRepeat(key, e.At, gap) {
		sentence, tone := n.sentence(e)
		n.add(key, &note{at: e.At, text: text.Safe(sentence), tone: tone, message: e.Message})
	}
}

// countRepeat counts an event in the latest note like it, and reports false if there is none within the gap.
func (n *eventLog) countRepeat(key noteKey, at, gap time.Duration) bool {
	last := n.latest[key]
	if last == nil || at-last.at > gap {
		return false
	}
	if key.kind != model.EventScaleOut && key.cause != model.ScaledIn { // Its note has the number of instances.
		last.repeats++
	}
	return true
}

func (n *eventLog) add(key noteKey, added *note) {
	if len(n.notes) == maxNotes {
		n.notes = slices.Delete(n.notes, 0, 1)
	}
	n.notes, n.latest[key] = append(n.notes, added), added
	n.noteCount++
}

// noteBefore is the time of the last note before now, or 0.
func (n *eventLog) noteBefore(now time.Duration) time.Duration {
	for _, note := range slices.Backward(n.notes) {
		if note.at < now {
			return note.at
		}
	}
	return 0
}

func (n *eventLog) isNotable(e *model.Event) bool {
	switch e.Kind {
	case model.EventSendFail, model.EventDuplicate, model.EventUnmatched, model.EventActivate, model.EventUnpark,
		model.EventDefer, model.EventDeadLetter, model.EventExpire, model.EventLose, model.EventCancel, model.EventLockLost,
		model.EventRenewalOver, model.EventRenewFail, model.EventRetry, model.EventBackOff, model.EventRunWait, model.EventScaleOut:
		return true
	case model.EventStopped:
		return e.Until != model.Never
	case model.EventRelease: // A simulated handler has failed before these two, and that has its note.
		return e.Cause != model.Abandoned && e.Cause != model.Updated || n.names.IsExternal(e.Consumer)
	case model.EventRunEnd:
		return e.Repeat || e.OutOfOrder && !n.skipsOrder || e.Cause == model.HandlerFailed || e.Cause == model.DependencyDown ||
			e.Cause == model.DependencyFull || e.Cause == model.FunctionTimedOut || e.Cause == model.WorkerRestarted
	case model.EventEnqueue:
		return e.Cause == model.FailedOver
	case model.EventReply:
		return e.Cause == model.Misrouted
	case model.EventCall:
		return e.Cause.Unauthorized() && e.Consumer != ""
	case model.EventSessionRelease:
		return e.Cause == model.LockExpired || e.Cause == model.ConnectionLost
	case model.EventRestart:
		return e.At > 0 || n.names.State(topology.WorkerOf(e)).Started
	case model.EventEntityDelete:
		return !n.names.EntityOf(e).IsSideQueue()
	}
	return isFault(e.Kind)
}

func isFault(kind model.EventKind) bool {
	switch kind {
	case model.EventCrash, model.EventRestart, model.EventOutage, model.EventDropLocks, model.EventFailover, model.EventDisconnect,
		model.EventStop, model.EventStopped, model.EventSlow:
		return true
	}
	return false
}

func isScaling(e *model.Event) bool {
	return e.Kind == model.EventScaleOut || e.Cause == model.ScaledIn
}

func (n *eventLog) sentence(e *model.Event) (string, text.Tone) {
	return n.sentenceAbout(e, n.names.ClientName(e))
}

// sentenceAbout tells a notable event, with this name for its client.
func (n *eventLog) sentenceAbout(e *model.Event, who string) (string, text.Tone) {
	id := e.Message
	if topology.IsLoss(e) {
		return id + " is lost: " + topology.LossReason(e), text.Bad
	}
	if isScaling(e) {
		return e.Consumer + " scales to " + text.Plural(e.Instances, "instance") + ": the queue has " +
			text.Plural(e.Length, "message"), text.Accent
	}
	switch e.Kind {
	case model.EventBackOff:
		return who + " will try " + id + " again in " + topology.Span(e.Until-e.At), text.Warning
	case model.EventRunWait:
		return id + " waits for its turn at " + e.Target, text.Warning
	case model.EventSendFail:
		if e.Cause == model.RolledBack {
			return "The send of " + id + " is rolled back", text.Warning
		}
		if isRejection(e.Cause) {
			return "The send of " + id + " is rejected: " + topology.Reason(e.Cause), text.Bad
		}
		return "The send of " + id + " fails: " + topology.Reason(e.Cause), text.Bad
	case model.EventDuplicate:
		return e.Entity + " discards a duplicate of " + id, text.Normal
	case model.EventUnmatched:
		return id + " matches no rule, and is discarded", text.Bad
	case model.EventActivate, model.EventUnpark, model.EventCancel:
		if e.Kind == model.EventCancel && e.Cause == model.None && n.names.EntityOf(e).Service == model.Storage {
			return id + " is deleted, as the queue is cleared", text.Normal
		}
		if e.Kind == model.EventCancel || e.Cause != model.None {
			return id + " is cancelled by its sender", text.Normal
		}
		return id + " is due", text.Normal
	case model.EventDefer:
		return id + " is deferred", text.Normal
	case model.EventDeadLetter:
		if n.names.EntityOf(e).Service == model.Storage {
			return id + " goes to the poison queue", text.Bad
		}
		return id + " is dead-lettered: " + deadLetterReason(e.Cause), text.Bad
	case model.EventExpire:
		return id + " has expired, and is deleted", text.Bad
	case model.EventEntityDelete:
		if e.Cause == model.AutoDeletedOnIdle {
			return e.Entity + " is deleted, because nobody has used it (autoDeleteOnIdle)", text.Warning
		}
		return e.Entity + " is deleted", text.Warning
	case model.EventRelease:
		return released(e, who), text.Warning
	case model.EventLockLost:
		return who + " cannot " + settleVerb(e.Operation) + " " + cmp.Or(id, "a message") + ": " + topology.Reason(e.Cause), text.Warning
	case model.EventRunEnd:
		return runEnded(e)
	case model.EventEnqueue:
		return "The failover brings " + id + " back", text.Warning
	case model.EventReply:
		return who + " receives " + id + ", a reply for another sender", text.Bad
	case model.EventCall:
		return unauthorized(e, who), text.Bad
	case model.EventRetry:
		return who + " will retry: " + topology.Reason(e.Cause), text.Warning
	case model.EventSessionRelease:
		if e.Cause == model.ConnectionLost {
			return "Session " + e.Session + " is free: its holder's connection has closed", text.Warning
		}
		return "The lock on session " + e.Session + " expires", text.Warning
	case model.EventRenewalOver:
		return who + " stops renewing the lock on " + id, text.Warning
	case model.EventRenewFail:
		return who + " fails to renew " + id + ": " + topology.Reason(e.Cause), text.Warning
	}
	return n.faultSentence(e, who)
}

func settleVerb(op model.Operation) string {
	switch op {
	case model.OpComplete:
		return "complete"
	case model.OpDeleteMessage:
		return "delete"
	}
	return "settle"
}

// isRejection reports whether a send failed because of an answer, and not for lack of one.
func isRejection(cause model.Cause) bool {
	switch cause {
	case model.MessageSizeExceeded, model.RequestBodyTooLarge, model.QuotaExceeded, model.NoFreeHandler:
		return true
	}
	return cause.Unauthorized() || cause.Throttled()
}

func unauthorized(e *model.Event, who string) string {
	return e.Operation.String() + " by " + who + " is unauthorized: " + topology.Reason(e.Cause)
}

// deadLetterReason is Azure's own name, for the reasons that a learner has to know by it.
func deadLetterReason(cause model.Cause) string {
	switch cause {
	case model.MaxDeliveryCountExceeded, model.TTLExpiredException, model.MaxTransferHopCountExceeded, model.HeaderSizeExceeded:
		return cause.String()
	}
	return topology.Reason(cause)
}

func released(e *model.Event, who string) string {
	switch id := e.Message; e.Cause {
	case model.Abandoned:
		return who + " abandons " + id
	case model.Released:
		return who + " gives " + id + " back unused"
	case model.Updated:
		return who + " makes " + id + " visible again"
	case model.LockExpired:
		return "The lock on " + id + " expires"
	case model.VisibilityEnded:
		return "The visibility timeout of " + id + " expires"
	case model.ConnectionLost:
		return id + " is available again, with its session"
	case model.SessionClosed:
		return id + " is available again, as its session closes"
	default:
		return "The service releases the lock on " + id
	}
}

func runEnded(e *model.Event) (string, text.Tone) {
	switch {
	case e.Repeat:
		return e.Message + " is processed again: a duplicate run", text.Bad
	case e.OutOfOrder:
		return e.Message + " is processed out of order", text.Warning
	case e.Cause == model.HandlerFailed:
		return "The handler fails on " + e.Message, text.Warning
	}
	return e.Message + " fails: " + topology.Reason(e.Cause), text.Warning
}

func (n *eventLog) crashed(e *model.Event, who string) string {
	down := topology.Span(e.Until - e.At)
	switch {
	case e.Cause == model.SilentCrash:
		return who + " hangs for " + down + ", unnoticed by the broker"
	case e.Cause == model.GraceEnded:
		return who + " is killed: its grace has ended"
	case e.Until == model.Never: // It was being removed.
		return who + " crashes"
	case n.names.IsExternal(e.Consumer) && e.Until <= e.At: // How long it stays down is not known.
		return who + " crashes"
	case topology.IsShutdown(e):
		return who + " shuts down, as its " + e.Operation.String() + " failed: " + topology.Reason(e.Cause)
	}
	return who + " crashes, down for " + down
}

func (n *eventLog) faultSentence(e *model.Event, who string) (string, text.Tone) {
	target := e.Target
	for _, service := range []model.Service{model.ServiceBus, model.Storage} {
		if target == service.String() {
			target = service.Title()
		}
	}
	switch e.Kind {
	case model.EventCrash:
		return n.crashed(e, who), text.Bad
	case model.EventRestart:
		return who + " starts", text.Good
	case model.EventStop:
		return who + " is told to stop" + topology.StopReason(e) + ", within " + topology.Span(e.Until-e.At), text.Warning
	case model.EventStopped:
		return who + " has stopped, down for " + topology.Span(e.Until-e.At), text.Normal
	case model.EventSlow:
		return target + " is slow for " + topology.Span(e.Until-e.At), text.Bad
	case model.EventOutage:
		return target + " goes down for " + topology.Span(e.Until-e.At), text.Bad
	case model.EventDisconnect:
		return "The connection of " + who + " is cut", text.Bad
	case model.EventDropLocks:
		return "The service drops all locks in " + e.Entity, text.Bad
	default:
		return target + " fails over to its second region", text.Bad
	}
}
