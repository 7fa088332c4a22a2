package bus

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
)

// defaultTryTimeout is how long a client is taken to wait for a lost delivery, if its link does not say (SB-RETRY-1).
const defaultTryTimeout = time.Minute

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

// LosesDelivery implements [service.LossyListener]. A lost delivery keeps its credit until the client gives up waiting for it.
// Otherwise the next message would take its place at once, and the client would never notice.
func (r *receiver) LosesDelivery() bool {
	if !r.conn.losesReply(model.OpReceive) {
		return false
	}
	r.credit--
	r.Drop()
	if !r.lostUntil.IsPending() {
		r.lostUntil = r.conn.service.After(r.timeout(defaultTryTimeout), r.RestoreCredit)
	}
	r.passCreditLater()
	return true
}

// LosesDelivery implements [service.LossyListener].
func (c *collector) LosesDelivery() bool {
	c.lost = c.lost || c.losesAll
	return c.losesAll
}
