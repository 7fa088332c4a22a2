package servicebus

import (
	"fmt"
	"time"

	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/model"
)

// must is cheaper than a testify call, which matters a million times over.
func (w *randomCaller) must(ok bool, rule string) {
	if !ok {
		w.t.Errorf("at %v: %s", w.now, rule)
		w.t.FailNow()
	}
}

// audit compares the records, the counters and the ready queues with a plain scan of every copy.
func (w *randomCaller) audit() {
	w.collect()
	for _, r := range w.records.Records {
		w.follow(r)
	}
	w.ledger.Read(&w.records)
	w.records.Clear()
	w.must(w.ledger.Err() == nil, fmt.Sprint(w.ledger.Err()))

	held, available := make([]int, len(w.entities)), make([]int, len(w.entities))
	scheduled := make([]int, len(w.entities))
	firstExpiry, arrivals := map[uint32]time.Duration{}, w.arrivals()
	unsettled, used := 0, map[*sendTarget]int64{}
	for id := uint32(1); id <= w.Namespace.copies.Last(); id++ {
		c := w.Namespace.copies.At(id)
		if c.state == model.Gone {
			w.must(w.copies[id] == model.Gone, "a copy does not vanish without a record")
			continue
		}
		e := w.entities[c.entity]
		w.must(c.state == w.copies[id] || e.kind == model.TopicEntity, "the records tell each copy's state")
		if r := &w.replica; r.Mode == model.Asynchronous && *r.storedAt.At(id) > max(w.now-r.Lag, r.failedOverAt) {
			w.must(arrivals[id], "SB-GEO-5: a failover finds each copy that has not reached the second region")
		}
		held[e.id]++
		used[e.target] += int64(c.size)
		switch c.state {
		case model.Available:
			available[e.id]++
			w.auditAvailable(e, c)
			if first, known := firstExpiry[c.session]; !known || c.expiresAt < first {
				firstExpiry[c.session] = c.expiresAt
			}
		case model.Locked:
			unsettled++
			until := c.lockedUntil
			if c.session != 0 {
				w.must(w.sessions.At(c.session).holder != 0, "SB-SESS-4: a session's messages are locked only while it is")
				until = w.sessions.At(c.session).lockedUntil
			}
			w.must(w.now < until && until <= w.now+e.LockDuration &&
				w.NextDeadline() <= until, "SB-LOCK-1, SB-LOCK-7: a lock ends on time")
		case model.Scheduled:
			unsettled++
			scheduled[e.id]++
			w.must(w.now < c.enqueuedAt && w.NextDeadline() <= c.enqueuedAt, "SB-SCH-3: a scheduled message comes on time")
		}
	}
	for id := uint32(1); id <= w.sessions.Last(); id++ {
		if s := w.sessions.At(id); s.entity != nil {
			used[s.entity.target] += int64(s.stateSize())
			w.must(s.holder != 0 || s.ready.waiters.Head == 0, "SB-SESS-8: only a session's holder waits for its messages")
			w.auditFirstExpiry(s, firstExpiry)
		}
	}
	waiting := 0
	for _, c := range w.calls {
		if c.wait != 0 {
			waiting++
		}
	}
	w.must(w.waiters.Len() == waiting, "a call waits until it is answered, and no longer")
	for _, e := range w.entities[1:] {
		w.must(e.copies == held[e.id] && e.Available() == available[e.id], "SB-CFG-13: the counters are right")
		w.must(e.Scheduled() == scheduled[e.id], "SB-CFG-13: the scheduled messages are counted")
		w.must(e.target.used == used[e.target], "SB-ERR-2: the room in use is what is stored")
	}
	if e := pick(w.Rand, w.entities[1:]...); w.oneIn(10) {
		found, last := 0, int64(0)
		for _, c := range e.copiesFrom(0) {
			w.must(c.sequence >= last, "SB-PEEK-3: a peek goes by sequence number")
			found, last = found+1, c.sequence
		}
		w.must(found == e.copies, "SB-PEEK-2: a peek finds each copy once")
	}
	w.must(w.Unsettled() == unsettled, "Unsettled counts the locked and the scheduled")
}

func (w *randomCaller) arrivals() map[uint32]bool {
	ids := map[uint32]bool{}
	for i := range w.replica.arrivals.Len() {
		ids[w.replica.arrivals.At(i).copy] = true
	}
	return ids
}

func (w *randomCaller) auditFirstExpiry(s *session, bySession map[uint32]time.Duration) {
	want, known := bySession[s.id]
	if !known {
		want = model.Never
	}
	if w.serial%3 == 0 { // Now and then, so that the index has several copies to catch up on.
		w.must(max(s.firstExpiry(), w.now) == max(want, w.now), "SB-SESS-12: a session knows when its first message expires")
	}
}

func (w *randomCaller) auditNoLocks(e *Entity) {
	for _, stored := range e.Inspect() {
		w.must(stored.State != model.Locked, "SB-LOCK-12: every message lock is dropped")
	}
	for _, s := range e.allSessions() {
		w.must(s.holder == 0, "SB-LOCK-12: every session lock is dropped")
	}
}

func (w *randomCaller) auditAvailable(e *Entity, c *messageCopy) {
	l := e.readyQueue(c.session)
	own := l
	if l.partitions != nil {
		own = &l.partitions.queues[c.partition()]
	}
	_, next := w.first(own)
	w.must(next.rank() <= c.rank(), "SB-LOCK-10, SB-DLQ-14, SB-PART-5: a partition's oldest available copy is its next")
	w.must(l.waiters.Head == 0, "SB-RECV-5: no receive waits while a message does")
	w.must(e.forwardTo == nil || e.kind.IsDeadLetterQueue(), "SB-FWD-4: a forwarding source keeps nothing")
	w.must(e.RequiresSession == (c.session != 0), "SB-SESS-2: a session entity's messages have sessions")
	if c.session != 0 && w.sessions.At(c.session).holder == 0 {
		w.must(e.ready.waiters.Head == 0, "SB-SESS-5: no accept waits while a session with messages is free")
	}
}

// follow replays a record of a copy, which must start from the state that the last one left.
func (w *randomCaller) follow(r history.Record) {
	w.seen[r.Kind.String()+" "+r.Cause.String()] = true
	if r.From == r.To && r.To == model.Gone || r.From == model.Taken {
		return
	}
	w.must(w.copies[r.Copy] == r.From, "SB-RECV-1: a copy is in one state at a time, and so has one holder")
	w.copies[r.Copy] = r.To
	if r.To == model.Taken {
		w.copies[r.Copy] = model.Gone
	}
}
