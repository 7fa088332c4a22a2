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
	DownUntil      time.Duration // the end of the longest down time so far, or of its start-up
	Stop           model.Event   // the order to stop whose grace ends first; good while it is Stopping, and in the crash that ends it
	Stopping       bool
	Absent         bool          // its consumer scales, and does not have it now
	Added          bool          // by scaling, and has yet to start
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

// SlowEnd is when the slowdowns so far of a dependency end, or 0 if it has had none.
func (t *Topology) SlowEnd(target string) time.Duration { return t.slowEnds[target] }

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
		w.Crash = *e
		w.end(e)
		w.Up = t.IsExternal(e.Consumer) && e.Until <= e.At // No restart is recorded for one that is back at once.
	case model.EventStopped:
		t.State(WorkerOf(e)).end(e)
	case model.EventStop:
		if w := t.State(WorkerOf(e)); !w.Stopping || e.Until < w.Stop.Until {
			w.Stop, w.Stopping = *e, true
		}
	case model.EventScaleOut:
		w := t.State(WorkerOf(e))
		w.Absent, w.Added, w.DownUntil = false, true, e.Until
	case model.EventClient:
		if c := e.Definition.Client; c.Consumer != nil && c.Instance > c.Consumer.Instances {
			t.State(Worker{c.Name, c.Instance}).Absent = true
		}
	case model.EventSlow:
		t.slowEnds[e.Target] = max(t.slowEnds[e.Target], e.Until)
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

func (w *WorkerState) start() { w.Started, w.Up, w.Added = true, true, false }

func (w *WorkerState) end(e *model.Event) {
	w.Up, w.Stopping, w.Sessions, w.Absent = false, false, nil, e.Until == model.Never
	if !w.Absent {
		w.DownUntil = max(w.DownUntil, e.Until)
	}
}

// TakesMessages reports whether the worker is up, and has not been told to stop.
func (w *WorkerState) TakesMessages() bool { return w.Up && !w.Stopping }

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
