package topology

import (
	"slices"
	"time"

	"example.com/queuelab/sim/model"
)

// WorkerState says whether a worker is up, and which sessions it holds.
type WorkerState struct {
	Worker
	Started, Up    bool          // an external client is both from its announcement on
	Crash          model.Event   // the latest; its At is negative if there was none
	DownUntil      time.Duration // the end of the longest down time so far
	DisconnectedAt time.Duration // the latest; negative if it never was
	Sessions       []string      // accepted since its latest crash and not released, oldest first
}

// SessionLock is a worker's lock on a session. It can outlast a crash that the broker does not notice.
type SessionLock struct {
	Holder       *WorkerState
	Since, Until time.Duration
}

// State returns a worker's state, which keeps its address for the whole run.
func (t *Topology) State(w Worker) *WorkerState {
	state := t.workers[w]
	if state == nil {
		state = &WorkerState{Worker: w, Crash: model.Event{At: -1}, DisconnectedAt: -1}
		t.workers[w] = state
	}
	return state
}

// OutageEnd is when the outages so far of a service or a dependency end, or 0 if it has had none.
func (t *Topology) OutageEnd(target string) time.Duration { return t.outageEnds[target] }

// HasReports reports whether a real client has reported work in an entity so far.
func (t *Topology) HasReports(in model.EntityID) bool {
	_, has := t.slowestReports[in]
	return has
}

// SlowestReport is the longest time so far from a delivery in an entity to the report of its work.
func (t *Topology) SlowestReport(in model.EntityID) time.Duration { return t.slowestReports[in] }

func (t *Topology) updateState(e *model.Event) {
	switch e.Kind {
	case model.EventCrash:
		w := t.State(WorkerOf(e))
		w.Crash, w.DownUntil, w.Sessions = *e, max(w.DownUntil, e.Until), nil
		w.Up = t.IsExternal(e.Consumer) && e.Until <= e.At // No restart is recorded for one that is back at once.
	case model.EventRestart:
		t.State(WorkerOf(e)).start()
	case model.EventDisconnect:
		t.State(WorkerOf(e)).DisconnectedAt = e.At
	case model.EventWorkDone:
		t.slowestReports[e.EntityID] = max(t.slowestReports[e.EntityID], e.Span)
	case model.EventOutage:
		t.outageEnds[e.Target] = max(t.outageEnds[e.Target], e.Until)
	case model.EventSessionAccept:
		t.EntityOf(e).lockSession(e.Session, SessionLock{t.State(WorkerOf(e)), e.At, e.Until})
	case model.EventSessionRenew:
		t.EntityOf(e).renewSession(e.Session, e.Until)
	case model.EventSessionRelease:
		t.EntityOf(e).releaseSession(e.Session)
	}
}

func (w *WorkerState) start() { w.Started, w.Up = true, true }

func (e *Entity) lockSession(id string, lock SessionLock) {
	if e.Sessions == nil {
		e.Sessions = map[string]SessionLock{}
	}
	e.Sessions[id] = lock
	lock.Holder.Sessions = append(lock.Holder.Sessions, id)
}

func (e *Entity) renewSession(id string, until time.Duration) {
	if lock, held := e.Sessions[id]; held {
		lock.Until = until
		e.Sessions[id] = lock
	}
}

func (e *Entity) releaseSession(id string) {
	lock, held := e.Sessions[id]
	if !held {
		return
	}
	delete(e.Sessions, id)
	if i := slices.Index(lock.Holder.Sessions, id); i >= 0 {
		lock.Holder.Sessions = slices.Delete(lock.Holder.Sessions, i, i+1)
	}
}
