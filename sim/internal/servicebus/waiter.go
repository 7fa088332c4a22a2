package servicebus

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Wait names credit that is waiting for messages, until it is answered or withdrawn. 0 is none.
type Wait uint32

// waiter is a request that waits. Its Count and Enough go down with each message.
type waiter struct {
	Request
	id           uint32
	entity       *Entity
	batch        bool          // it is in Entity.batches
	accepts      bool          // it waits for a session
	started      bool          // it has a message
	served       bool          // it is in Namespace.served
	serial       uint64        // of its timeout; 0 once it is answered
	lingersUntil time.Duration // 0 until it has started
}

// receiverKey names a client's link to an entity. The batch receives that wait on one link fill one after another, as in
// the .NET client, so only the oldest takes turns with other receivers.
type receiverKey struct {
	client  model.ClientID
	session uint32
}

func (w *waiter) receiverKey() receiverKey { return receiverKey{w.By, w.Session.Session} }

func (e *Entity) addWaiter(q *readyQueue, r *Request, batch bool) *waiter {
	ns := e.ns
	id, w := ns.waiters.New()
	*w = waiter{Request: *r, id: id, entity: e, batch: batch}
	ns.waiterLinks.Ensure(id)
	if batch {
		if e.batches == nil {
			e.batches = map[receiverKey]container.List{}
		}
		list := e.batches[w.receiverKey()]
		ns.batchLinks.Ensure(id)
		ns.batchLinks.Push(&list, id)
		e.batches[w.receiverKey()] = list
		if list.Head != id {
			return w
		}
	}
	ns.waiterLinks.Push(&q.waiters, id)
	return w
}

// leaveBatches takes a batch out of its link's list. If it was the oldest, the next takes its place in the turn.
func (w *waiter) leaveBatches(q *readyQueue) {
	e, ns := w.entity, w.entity.ns
	list := e.batches[w.receiverKey()]
	oldest := list.Head == w.id
	ns.batchLinks.Remove(&list, w.id)
	if list.Head == 0 {
		delete(e.batches, w.receiverKey())
	} else {
		e.batches[w.receiverKey()] = list
	}
	if oldest && list.Head != 0 {
		ns.waiterLinks.InsertAfter(&q.waiters, w.id, list.Head)
	}
	if oldest {
		ns.waiterLinks.Remove(&q.waiters, w.id)
	}
}

// wait is 0 if the waiter was answered during its own call. That happens when the call expires a message, and the dead
// letter is forwarded back to this entity.
func (w *waiter) wait() Wait {
	if w.serial == 0 {
		return 0
	}
	return Wait(w.id)
}

// setTimeout starts the wait for the next message.
func (w *waiter) setTimeout() {
	ns := w.entity.ns
	w.serial = ns.newSerial()
	if w.Open {
		return
	}
	at := engine.Add(ns.now, w.Wait)
	if w.started {
		w.lingersUntil = cmp.Or(w.lingersUntil, engine.Add(ns.now, w.Linger))
		at = min(w.lingersUntil, engine.Add(ns.now, cmp.Or(w.Idle, model.Never)))
	}
	if at != model.Never {
		ns.timeouts.Prune(ns.waiters.Len(), ns.staleTimeout)
		ns.setDeadline(&ns.timeouts, at, w.serial, w.id)
	}
}

func (ns *Namespace) staleTimeout(entry container.Entry) bool {
	return ns.waiters.At(entry.ID).serial != entry.Tie
}

// Waits yields the time and the listener of each timeout that is to come.
func (ns *Namespace) Waits() iter.Seq2[time.Duration, message.Listener] {
	return func(yield func(time.Duration, message.Listener) bool) {
		for entry := range ns.timeouts.All() {
			if !ns.staleTimeout(entry) && !yield(time.Duration(entry.Key), ns.waiters.At(entry.ID).Listener) {
				return
			}
		}
	}
}

// PostponeWaits makes each of those timeouts later by what delay returns for it.
func (ns *Namespace) PostponeWaits(delay func(time.Duration, message.Listener) time.Duration) {
	entries := slices.Collect(ns.timeouts.All())
	ns.timeouts.Clear()
	for _, entry := range entries {
		if !ns.staleTimeout(entry) {
			entry.Key += int64(delay(time.Duration(entry.Key), ns.waiters.At(entry.ID).Listener))
			ns.timeouts.Push(entry)
		}
	}
}

func (w *waiter) timeOut() {
	status := model.None
	if w.accepts || w.entity.ns.now < w.lingersUntil {
		status = model.ServiceTimeout // SB-SESS-5, or [message.Receive.Idle]
	}
	w.finish(status)
}

func (w *waiter) finish(status model.Cause) {
	w.entity.ns.Withdraw(Wait(w.id))
	w.answer(status, w.started)
}

// AddCredit adds to open credit that is waiting. No message is available, or it would not be waiting.
func (ns *Namespace) AddCredit(wait Wait, credit int32, validUntil time.Duration) {
	w := ns.waiters.At(uint32(wait))
	w.Count, w.ValidUntil = w.Count+credit, validUntil
}

// Withdraw takes back credit that is waiting. Its listener hears nothing more.
func (ns *Namespace) Withdraw(wait Wait) {
	w := ns.waiters.At(uint32(wait))
	if q := w.entity.readyQueue(w.Session.Session); w.batch {
		w.leaveBatches(q)
	} else {
		ns.waiterLinks.Remove(&q.waiters, w.id)
	}
	w.serial = 0
	ns.waiters.Free(w.id)
}

func (ns *Namespace) refuseAll(q *readyQueue, status model.Cause) {
	for q.waiters.Head != 0 {
		ns.waiters.At(q.waiters.Head).finish(status)
	}
}

func (e *Entity) refuseWaiters(status model.Cause) {
	e.ns.refuseAll(&e.ready, status)
	for _, s := range e.allSessions() {
		e.ns.refuseAll(&s.ready, status)
	}
}
