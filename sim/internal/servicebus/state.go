package servicebus

import (
	"slices"
	"time"

	"example.com/queuelab/sim/internal/budget"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// SessionState returns the bytes that a holder last set, good until the next call (SB-SESS-10).
func (e *Entity) SessionState(by model.ClientID, t message.SessionToken) ([]byte, model.Cause) {
	if s := e.heldSession(by, t); s != nil {
		return s.wholeState(), model.None
	}
	return nil, model.SessionLockLost
}

// SharedSessionState is SessionState in the two parts that [Entity.ShareSessionState] takes.
func (e *Entity) SharedSessionState(by model.ClientID, t message.SessionToken) (head, shared []byte, _ model.Cause) {
	if s := e.heldSession(by, t); s != nil {
		return s.state, slices.Clip(s.sharedState), model.None
	}
	return nil, nil, model.SessionLockLost
}

func (s *session) wholeState() []byte { return append(slices.Clip(s.state), s.sharedState...) }

func (s *session) stateSize() int { return len(s.state) + len(s.sharedState) }

// SetSessionState stores bytes that outlive the session's messages and its holder, and take up room (SB-SESS-11).
func (e *Entity) SetSessionState(by model.ClientID, t message.SessionToken, state []byte) model.Cause {
	return e.ShareSessionState(by, t, state, nil)
}

// ShareSessionState stores head and then shared, but copies only head, which must not be empty unless both are. Nobody may change
// shared afterwards. So a state that grows with each message does not take longer and longer to write.
func (e *Entity) ShareSessionState(by model.ClientID, t message.SessionToken, head, shared []byte) model.Cause {
	status := e.stateRefusal(by, t, len(head)+len(shared))
	if status == model.None {
		e.heldSession(by, t).shareState(head, shared)
		e.ns.serve()
	}
	return status
}

func (e *Entity) stateRefusal(by model.ClientID, t message.SessionToken, size int) model.Cause {
	switch s := e.heldSession(by, t); {
	case s == nil:
		return model.SessionLockLost
	case int64(size) > e.target.MaxMessageSize:
		return model.MessageSizeExceeded
	case size > s.stateSize() && e.ns.OutOfMemory():
		return model.QuotaExceeded
	}
	return model.None
}

func (s *session) setState(state []byte) { s.shareState(state, nil) }

func (s *session) shareState(head, shared []byte) {
	growth := int64(len(head) + len(shared) - s.stateSize())
	s.entity.addUsedBytes(growth)
	s.entity.ns.budget.Add(budget.ContentBytes, growth)
	if len(head) < cap(s.state)/2 {
		s.state = nil
	}
	s.state, s.sharedState, s.stateSetAt = append(s.state[:0], head...), shared, s.entity.ns.now
}

// ListSessions returns, in order, the ids of the sessions that have an active message or state. With a time other than
// [model.Never] it returns those whose state was set after that time (SB-SESS-14).
func (e *Entity) ListSessions(updatedAfter time.Duration) (ids []string, _ model.Cause) {
	if status := e.acceptRefusal(); status != model.None {
		return nil, status
	}
	for name, id := range e.sessions {
		s := e.ns.sessions.At(id)
		listed := len(s.state) > 0 && s.stateSetAt > updatedAfter
		if updatedAfter == model.Never {
			listed = len(s.state) > 0 || s.ready.length > 0 || s.locked.Head != 0
		}
		if listed {
			ids = append(ids, name)
		}
	}
	slices.Sort(ids)
	return ids, model.None
}
