package bus

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/amqp"
)

const (
	// defaultTryTimeout is how long a client is taken to wait for a lost delivery, if none of its links has said (SB-RETRY-1).
	defaultTryTimeout = time.Minute
	// maxSilence is for SDKs that would wait for a lost reply for ever (SB-NET-5).
	maxSilence = defaultTryTimeout + 5*time.Second
)

var errReplyLost = amqp.Errorf(timeout, "The operation did not complete within the allotted timeout. "+
	"QueueLab: its reply was lost, so it may have taken effect.")

func (ns *Namespace) onFault(kind model.FaultKind, entity model.EntityID) {
	if kind == model.DropLocks { // A link ends with its session's lock, even if it has no credit (SB-SESS-9).
		ns.service.Later(func() { ns.entityChanged(entity) })
	} else {
		ns.cut()
	}
}

// cut ends every connection, with no word to its client.
func (ns *Namespace) cut() {
	byAge := func(a, b *connection) int { return cmp.Compare(ns.open[a], ns.open[b]) }
	for _, c := range slices.SortedFunc(maps.Keys(ns.open), byAge) {
		c.Abort()
	}
}

// losesReply draws whether the client will hear how a call went. Ask it once for each call.
func (c *connection) losesReply(op model.Operation) bool {
	return c.service.LosesReply(service.CallKind(op))
}

// afterSilence calls f when a client should have given up waiting for a reply.
func (c *connection) afterSilence(f func()) { c.service.After(maxSilence, f) }

// lostOutcome stands in for the outcome of a call whose reply is lost.
func (c *connection) lostOutcome() amqp.State {
	return amqp.State{Outcome: amqp.Rejected, Error: errReplyLost, Withhold: c.afterSilence}
}

// timeoutOf is how long a client says that it waits for a call on a link.
func timeoutOf(l *amqp.Link) (_ time.Duration, given bool) {
	milliseconds, given := l.Properties.Get("com.microsoft:timeout").Uint()
	return time.Duration(min(milliseconds, 1<<32)) * time.Millisecond, given
}

// LosesDelivery implements [service.LossyListener]. A lost delivery keeps its credit until the client gives up waiting for it.
// Otherwise the next message would take its place at once, and the client would never notice.
func (r *receiver) LosesDelivery() bool {
	if !r.conn.losesReply(model.OpReceive) {
		return false
	}
	r.credit--
	r.Drop()
	if !r.lostUntil.IsPending() {
		r.lostUntil = r.conn.service.After(cmp.Or(r.conn.tryTimeout, defaultTryTimeout), r.RestoreCredit)
	}
	r.passCreditLater()
	return true
}

// LosesDelivery implements [service.LossyListener].
func (c *collector) LosesDelivery() bool {
	c.lost = c.lost || c.losesAll
	return c.losesAll
}
