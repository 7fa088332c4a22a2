package mistake

import (
	"maps"
	"slices"
	"time"

	"example.com/queuelab/sim/model"
)

const (
	// maxDeliveries is how many of one message's are remembered. A dead letter can be delivered without end (SB-DC-6).
	maxDeliveries = 16
	// maxReceivers is how many an entity remembers that hold nothing.
	maxReceivers = 10_000
)

type messageKey struct {
	entity model.EntityID
	offer  uint64
}

// message is one that a real client has had from an entity.
type message struct {
	in         *entity
	id         string
	offer      uint64
	deliveries []delivery // the oldest first
	first      [1]delivery
	updates    int // on Storage
	reported   bool
	repeats    int  // reports after the first
	excused    bool // a fault explains the last of those
}

// state is what has become of a delivery.
type state uint8

const (
	held      state = iota
	completed       // or deleted
	taken           // by receive-and-delete
	givenBack       // abandoned, deferred, dead-lettered or released
	expired
	closed  // its session was closed
	dropped // by a fault, or with its entity
)

type delivery struct {
	by     *receiver
	life   *life
	number int // in the order of its receiver's deliveries
	copy   uint32
	count  int
	state  state
	// On Storage, each Get and each Update of a message gives a receipt with the next number.
	firstReceipt, lastReceipt int

	at, lockedAt, endedAt time.Duration // LockedAt is earlier than at in a session.
	reportedAt, triedAt   time.Duration // model.Never: it has not been. TriedAt is a settlement after the lock.
	updatedAt             time.Duration // of the last renewal or Update, or model.Never

	excuse      excuse
	letGo       bool // its link has ended
	refused     bool // the settlement at triedAt
	staleUpdate bool // a call used the pop receipt that its own Update had replaced
	inBatch     bool // it came in one instant with the delivery before
	buffer      buffer
}

// receiver is one client in one entity.
type receiver struct {
	client                          model.ClientID
	deliveries                      int
	held, mostHeld                  int
	lastDeliveryAt                  time.Duration
	finished                        int // settlements, and tries
	highestFinished, highestSettled int // by number
	lastFinishAt                    time.Duration
}

// buffer is what a delivery's receiver did while its lock ran out.
type buffer struct {
	// waited says that the receiver was still finishing earlier messages, and overtaken that it finished a later one.
	waited, overtaken bool
	held              int // the most at once
	finished          int // while the lock lasted; before it has ended, the receiver's count at the delivery
}

func (r *receiver) finish(d *delivery, at time.Duration) {
	if d.reportedAt == model.Never && d.triedAt == model.Never { // A report and its settlement are one.
		r.finished++
	}
	r.highestFinished, r.lastFinishAt = max(r.highestFinished, d.number), at
}

func (in *entity) receiverOf(client model.ClientID) *receiver {
	if r := in.receivers[client]; r != nil {
		return r
	}
	if in.receivers == nil {
		in.receivers = map[model.ClientID]*receiver{}
	}
	if len(in.receivers) >= maxReceivers+2*in.held {
		maps.DeleteFunc(in.receivers, func(_ model.ClientID, r *receiver) bool { return r.held == 0 })
	}
	in.receivers[client] = &receiver{client: client, lastDeliveryAt: model.Never}
	return in.receivers[client]
}

func (f *Finder) onDeliver(in *entity, e *model.Event) {
	if !f.isReal(e) {
		return
	}
	key := messageKey{in.ID, e.Offer}
	m := f.messages[key]
	if m == nil {
		m = &message{in: in, id: e.Message, offer: e.Offer}
		m.deliveries, f.messages[key] = m.first[:0], m
	}
	if len(m.deliveries) == maxDeliveries {
		i := slices.IndexFunc(m.deliveries, func(d delivery) bool { return d.state != held })
		if i < 0 {
			return
		}
		m.deliveries = slices.Delete(m.deliveries, i, i+1)
	}
	r := in.receiverOf(e.ClientID)
	r.deliveries++
	m.deliveries = append(m.deliveries, delivery{
		by: r, life: f.trouble.lifeOf(e.ClientID, in.Service), number: r.deliveries, copy: e.Copy, count: e.Delivery,
		at: e.At, lockedAt: e.At, reportedAt: model.Never, triedAt: model.Never, updatedAt: model.Never,
		inBatch: e.At == r.lastDeliveryAt, buffer: buffer{finished: r.finished},
		firstReceipt: e.Delivery + m.updates, lastReceipt: e.Delivery + m.updates,
	})
	r.lastDeliveryAt = e.At
	in.hold(r, 1)
	if acceptedAt, inSession := f.sessions[sessionKey{in.ID, e.Session}]; inSession {
		m.last().lockedAt = acceptedAt
	} else { // Python's SDK opens a connection for each session.
		f.countReceive(in, e)
	}
}

func (in *entity) hold(r *receiver, n int) {
	in.held, r.held = in.held+n, r.held+n
	r.mostHeld = max(r.mostHeld, r.held)
}

func (m *message) last() *delivery { return &m.deliveries[len(m.deliveries)-1] }

// lastOf returns the latest delivery of an event's copy, or nil.
func (f *Finder) lastOf(in *entity, e *model.Event) (*message, *delivery) {
	m := f.messages[messageKey{in.ID, e.Offer}]
	if m == nil {
		return nil, nil
	}
	for i := len(m.deliveries) - 1; i >= 0; i-- {
		if d := &m.deliveries[i]; d.copy == e.Copy {
			return m, d
		}
	}
	return m, nil
}

func (f *Finder) onRenew(in *entity, e *model.Event) {
	m, d := f.lastOf(in, e)
	if d == nil {
		return
	}
	m.updates++
	if !f.isReal(e) {
		return
	}
	d.updatedAt = e.At
	if in.Service != model.Storage {
		return
	}
	d.lastReceipt++
	in.triesToSettle = true                         // An Update is also how a worker puts a message off.
	if d.state == expired && e.To == model.Hidden { // SQ-POP-3
		d.state, d.buffer = held, buffer{finished: d.by.finished}
		in.hold(d.by, 1)
	}
}

// onMove takes a change of state other than a delivery or a renewal.
func (f *Finder) onMove(in *entity, e *model.Event) {
	if e.Kind == model.EventLose {
		in.lostByBroker++
	}
	if e.Cause == model.Updated {
		f.onRenew(in, e)
	}
	m, d := f.lastOf(in, e)
	switch {
	case d == nil:
	case d.state == held:
		f.end(in, d, e)
	case d.state == expired && e.Kind == model.EventComplete && f.isReal(e): // SQ-POP-3
		in.triesToSettle = true
		d.by.finish(d, e.At)
		d.triedAt = e.At
	}
	if e.Kind == model.EventComplete && f.isReal(e) && d != nil {
		f.noteCompletion(m, d, e.At)
	}
	if m != nil && e.To == model.Gone {
		f.retireLater(messageKey{in.ID, e.Offer})
	}
}

// end takes the event that ends a delivery's lock.
func (f *Finder) end(in *entity, d *delivery, e *model.Event) {
	in.hold(d.by, -1)
	d.state, d.endedAt, d.excuse = stateAfter(e), e.At, f.trouble.excuseOf(d)
	switch r := d.by; {
	case d.state == expired:
		overtaken := r.highestFinished > d.number
		busyLate := r.lastFinishAt > d.at+(e.At-d.at)/2
		couldWait := d.updatedAt == model.Never && (d.inBatch || in.Service != model.Storage)
		keepsUp := r.highestSettled > 0 // If even the first message is late, the work is too slow for a buffer of any size.
		d.buffer = buffer{couldWait && busyLate && keepsUp && !overtaken, overtaken, r.mostHeld, r.finished - d.buffer.finished}
		if d.excuse == bySkip && e.At <= f.trouble.skipEnds {
			f.trouble.skip.effects++
		}
	case d.state == dropped && e.Cause == model.LocksDropped:
		f.trouble.dropLocks.effects++
	case d.state == completed || d.state == givenBack && e.Cause != model.Released:
		in.triesToSettle = true
		r.finish(d, e.At)
		r.highestSettled = max(r.highestSettled, d.number)
	}
}

func stateAfter(e *model.Event) state {
	switch {
	case e.Kind == model.EventComplete && e.From == model.Taken:
		return taken
	case e.Kind == model.EventComplete:
		return completed
	case e.Kind == model.EventDefer || e.Kind == model.EventDeadLetter:
		return givenBack
	case e.Kind != model.EventRelease:
		return dropped
	}
	switch e.Cause {
	case model.Abandoned, model.Released, model.Updated:
		return givenBack
	case model.LockExpired, model.VisibilityEnded:
		return expired
	case model.SessionClosed, model.ConnectionLost:
		return closed
	}
	return dropped
}

func (f *Finder) onLetGo(in *entity, e *model.Event) {
	// Storage has no links, so it lets go of every delivery at once.
	if d := f.deliveryOf(in, e); d != nil && d.state == held && in.Service != model.Storage {
		d.letGo = true
	}
}

// deliveryOf returns the delivery that a client's event on Service Bus is about, or nil.
func (f *Finder) deliveryOf(in *entity, e *model.Event) *delivery {
	m := f.messages[messageKey{in.ID, e.Offer}]
	if m == nil {
		return nil
	}
	for i := len(m.deliveries) - 1; i >= 0; i-- {
		if d := &m.deliveries[i]; d.copy == e.Copy && d.count == e.Delivery && d.by.client == e.ClientID {
			return d
		}
	}
	return nil
}

func (f *Finder) onLockLost(in *entity, e *model.Event) {
	if in.Service == model.Storage { // Its refused Updates have no such event, so onCall takes them all.
		return
	}
	if d := f.deliveryOf(in, e); d != nil && d.state == expired && d.triedAt == model.Never {
		d.tryLate(e.At)
	}
}

func (d *delivery) tryLate(at time.Duration) {
	d.by.finish(d, at)
	d.triedAt, d.refused = at, true
}

func (f *Finder) onCall(in *entity, e *model.Event) {
	if e.Cause == model.None || !f.isReal(e) {
		return
	}
	if e.Cause.Throttled() {
		f.trouble.lastsUntil(e.At + throttleWait)
	}
	switch e.Operation {
	case model.OpComplete, model.OpAbandon, model.OpDeadLetter, model.OpDefer, model.OpCommit:
		in.triesToSettle = true
	case model.OpDeleteMessage, model.OpUpdateMessage:
		in.triesToSettle = true
		if m := f.messages[messageKey{in.ID, e.Offer}]; m != nil && e.Cause == model.MessageNotFound {
			f.onReceiptRefused(m, e.Delivery, e.At)
		}
	}
}

// onReceiptRefused works out what replaced the receipt: the program's own Update, or a later Get (SQ-POP-2).
func (f *Finder) onReceiptRefused(m *message, receipt int, at time.Duration) {
	i := slices.IndexFunc(m.deliveries, func(d delivery) bool { return d.firstReceipt <= receipt && receipt <= d.lastReceipt })
	if i < 0 {
		return
	}
	switch d := &m.deliveries[i]; {
	case d.triedAt != model.Never:
	case receipt < d.lastReceipt && f.trouble.excuseOf(d) != byFault: // After a fault, it may be the retry of that Update.
		d.staleUpdate, d.triedAt = true, at
	case d.state == expired:
		d.tryLate(at)
	}
}

// retireLater notes that a copy has left the broker, and judges the message that left longest ago if there are too many.
func (f *Finder) retireLater(key messageKey) {
	f.gone.Push(key)
	if f.gone.Len() <= maxGone {
		return
	}
	key = f.gone.Pop()
	m := f.messages[key]
	if m != nil && !slices.ContainsFunc(m.deliveries, func(d delivery) bool { return d.state == held }) {
		f.judge(m, model.Never, &f.retired)
		delete(f.messages, key)
	}
}
