package ledger

import (
	"time"

	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/model"
)

// usage counts what the services were asked to do, and to keep.
type usage struct {
	byOperation             [model.OperationCount]history.Calls
	throttled, unauthorized int64
	empty                   [2]emptyReceives // by service

	bytes     int64 // in Storage queues since resizedAt
	resizedAt time.Duration
	byteTime  uint128 // before resizedAt
}

// emptyReceives counts the billed receives that got nothing, and notes the count at producers' first and last offers.
type emptyReceives struct{ all, atFirstOffer, atLastOffer int64 }

func (e emptyReceives) report() model.EmptyReceives {
	return model.EmptyReceives{All: e.all, WhileSending: e.atLastOffer - e.atFirstOffer}
}

// onOffer notes an instant at which a producer offers a message.
func (u *usage) onOffer(first bool) {
	for i := range u.empty {
		e := &u.empty[i]
		e.atLastOffer = e.all
		if first {
			e.atFirstOffer = e.all
		}
	}
}

func (l *Ledger) call(r *history.Record) {
	if r.Operation >= model.OperationCount {
		l.reject(r, "its operation is unknown")
		return
	}
	l.usage.call(r)
	asks := r.Operation == model.OpReceive || r.Operation == model.OpGetMessages || r.Operation == model.OpAcceptSession
	if !asks || r.Entity == 0 {
		return
	}
	e := l.entityOf(r)
	if e == nil {
		return
	}
	if r.Cause.Unauthorized() || r.Cause == model.MessagingEntityDisabled {
		e.refused = true
	}
	empty := r.Cause != model.None
	if r.Operation != model.OpAcceptSession {
		empty = r.Size == 0 && !e.delivered // The size alone would miss a message with no body.
		e.delivered = false
	}
	if empty {
		l.usage.empty[r.Operation.Service()].all += int64(r.Units)
	}
}

func (u *usage) call(r *history.Record) {
	op := &u.byOperation[r.Operation]
	op.Units += int64(r.Units)
	switch {
	case r.Cause == model.None:
	case r.Cause == model.ServiceDown:
		return // It reached nothing.
	case r.Cause.Throttled():
		u.throttled++
	case r.Cause.Unauthorized():
		u.unauthorized++
	}
	op.Count++
}

func (u *usage) addCounted(log *history.Log) {
	for op, counted := range &log.Counted {
		u.byOperation[op].Count += counted.Count
		u.byOperation[op].Units += counted.Units
		u.empty[model.Operation(op).Service()].all += counted.EmptyUnits
	}
}

// resize follows the bytes in Storage queues through the record of a copy there.
func (u *usage) resize(r *history.Record) {
	u.byteTime.addProduct(max(u.bytes, 0), r.At-u.resizedAt)
	u.resizedAt = r.At
	u.bytes += int64(r.StoredBytes)
}

func (u *usage) meanBytes(end time.Duration) int64 {
	if end == 0 {
		return u.bytes
	}
	sum := u.byteTime
	sum.addProduct(max(u.bytes, 0), end-u.resizedAt)
	return sum.over(int64(end))
}

// report fills in the figures about calls. Forwards are those of every entity, dead-letter queues included.
func (u *usage) report(s *model.RunDefinition, forwards int64, into *model.Result) {
	var calls, units, logged int64
	billed := model.Usage{StorageMeanBytes: u.meanBytes(into.End), StorageEmpty: u.empty[model.Storage].report()}
	for i, n := range u.byOperation {
		op := model.Operation(i)
		calls += n.Count
		units += n.Units
		switch {
		case op.Service() == model.ServiceBus:
			billed.ServiceBusOperations += n.Units
		case op == model.OpGetMessages || op == model.OpPeekMessages || op == model.OpGetQueueMetadata: // CH-COST-2
			billed.StorageClass2 += n.Units
		default:
			billed.StorageClass1 += n.Units
		}
		if op.Service() == model.Storage && s.Storage.Logging { // SQ-LOG-1
			logged += n.Count
		}
	}
	if s.ServiceBus.Tier == model.Premium {
		billed.ServiceBusOperations = 0 // SB-BILL-5
	} else {
		billed.ServiceBusOperations += forwards // SB-FWD-8
		billed.ServiceBusEmpty = u.empty[model.ServiceBus].report()
		units += forwards
	}
	into.Usage = billed
	setCount(&into.Metrics, model.Calls, calls)
	setCount(&into.Metrics, model.Operations, units)
	setCount(&into.Metrics, model.Logged, logged)
	setCount(&into.Metrics, model.Throttled, u.throttled)
	setCount(&into.Metrics, model.Unauthorized, u.unauthorized)
}
