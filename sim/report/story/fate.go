package story

import (
	"cmp"
	"slices"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/model"
)

// Fate is something that became of a message. One message can have several.
type Fate uint8

// The fates, worst first.
const (
	Lost Fate = iota
	Refused
	Expired
	DeadLettered
	Unmatched
	Misrouted
	RunTwice
	SentTwice // two deliveries of it each made a handler send the next message
	Stuck     // deferred, delivered in vain or held by a crashed worker, and still there at the end
	Deduplicated
	OutOfOrder
	Cancelled
	Redelivered
	Waiting // still there at the end, and nothing has gone wrong
	Done
)

func (f Fate) String() string {
	return [...]string{"lost", "refused", "expired", "dead-lettered", "unmatched", "misrouted", "run twice", "passed on twice",
		"stuck", "dropped as a duplicate", "out of order", "cancelled", "delivered again", "still waiting", "done"}[f]
}

// heading is the fate in a chapter's heading. A send can fail without being rejected, if its answer is lost.
func (f Fate) heading() string {
	if f == Refused {
		return "send failed"
	}
	return f.String()
}

// Bad reports whether the fate is one that a design sets out to avoid.
func (f Fate) Bad() bool { return f.harmsWork() || f == OutOfOrder }

// harmsWork reports whether the fate keeps a message's work from being done exactly once.
func (f Fate) harmsWork() bool { return f.worseThan(Deduplicated) }

func (f Fate) worseThan(other Fate) bool { return f < other }

// outcome is a fate with its cause. Two messages refused for different reasons are both worth telling.
type outcome struct {
	fate  Fate
	cause model.Cause
}

func (o outcome) compare(other outcome) int {
	return cmp.Or(cmp.Compare(o.fate, other.fate), cmp.Compare(o.cause, other.cause))
}

// droppedRetry is the outcome of a send whose own repeat was dropped. That does no harm, since it was stored.
var droppedRetry = outcome{Deduplicated, model.ReplyLost}

// isHarmfulOrder reports whether a message is done out of order where somebody has asked for an order: by giving it a
// sessionId, or by an expectation.
func isHarmfulOrder(known *topology.Topology, e *model.Event) bool {
	return e.OutOfOrder &&
		(e.Session != "" || slices.ContainsFunc(known.Expect, func(x model.Expectation) bool { return x.Metric == model.OutOfOrder }))
}

// outcomeOf reports the fate, if any, that an event decides. With retried, the send was repeated for lack of an answer.
func outcomeOf(known *topology.Topology, e *model.Event, retried bool) (outcome, bool) {
	switch e.Kind {
	case model.EventLose:
		return outcome{Lost, e.Cause}, true
	case model.EventSendFail:
		return outcome{Refused, e.Cause}, e.Cause != model.RolledBack
	case model.EventExpire:
		return outcome{fate: Expired}, true
	case model.EventDeadLetter:
		return outcome{DeadLettered, e.Cause}, true
	case model.EventUnmatched:
		return outcome{fate: Unmatched}, true
	case model.EventReply:
		return outcome{fate: Misrouted}, e.Cause == model.Misrouted
	case model.EventDuplicate:
		if retried {
			return droppedRetry, true
		}
		return outcome{fate: Deduplicated}, true
	case model.EventCancel:
		return outcome{fate: Cancelled}, true
	case model.EventUnpark:
		if topology.IsLoss(e) {
			return outcome{Lost, e.Cause}, true
		}
		return outcome{fate: Cancelled}, e.Cause != model.None
	case model.EventBackOff:
		return outcome{fate: Redelivered}, true
	case model.EventDeliver:
		return outcome{fate: Redelivered}, e.Delivery > 1
	case model.EventRunEnd, model.EventComplete, model.EventWorkDone:
		if e.Repeat {
			return outcome{fate: RunTwice}, true
		}
		return outcome{fate: OutOfOrder}, isHarmfulOrder(known, e)
	}
	return outcome{}, false
}
