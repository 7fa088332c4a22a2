package client

import (
	"encoding/binary"
	"slices"
	"time"

	"example.com/queuelab/sim/internal/budget"
	"example.com/queuelab/sim/model"
)

// sessionState is what a consumer knows of one sessionId.
type sessionState struct {
	completed   int64
	lastCounted uint64 // the draw key of that message, so that a repeat of it is not counted again
	progress    time.Duration
	progressOf  uint64 // the draw key of the message that the progress belongs to
	deferred    []byte // sequence numbers, as a session stores them. Only appends change it, so the session can share it.
}

// stateStore is an instance's memory, or a consumer's database.
type stateStore map[string]sessionState

func (s *stateStore) clear(b *budget.Budget) {
	b.Remove(budget.ConsumerStates, int64(len(*s)))
	*s = nil
}

// keepsStateInSession reports whether the state is the receiver's, which reads it from the session and writes it back.
func (c *consumer) keepsStateInSession() bool {
	return c.KeepState == model.InSessionState && c.sessions
}

// stateStore returns where the state of the current delivery's sessionId is kept, unless that is in the session.
func (h *handler) stateStore() (_ *stateStore, sessionID string) {
	sessionID, _ = h.pool.catalog.store.SessionID(h.current.Message)
	if c := h.in.consumer; c.KeepState == model.InDatabase {
		return &c.database, sessionID
	}
	return &h.in.state, sessionID
}

func (h *handler) loadState() sessionState {
	if h.in.consumer.keepsStateInSession() {
		return h.receiver.state
	}
	store, id := h.stateStore()
	return (*store)[id]
}

func (h *handler) storeState(s sessionState) {
	if h.in.consumer.keepsStateInSession() {
		h.receiver.state = s
		return
	}
	store, id := h.stateStore()
	if *store == nil {
		*store = stateStore{}
	}
	before := len(*store)
	if h.in.consumer.readsCompleted || len(s.deferred) > 0 || s.progress > 0 {
		(*store)[id] = s
	} else {
		delete(*store, id)
	}
	h.pool.Service.Budget.Add(budget.ConsumerStates, int64(len(*store)-before))
}

// updateState notes how a run ended, and reports whether there was anything to note.
func (h *handler) updateState() (changed bool) {
	s, d := h.loadState(), h.current
	switch {
	case h.failure == model.None:
		if s.lastCounted != d.drawKey {
			s.completed++
		}
		s.lastCounted, s.progress = d.drawKey, 0
		if h.applied != nil && h.applied.FetchDeferred {
			for sequence := range slices.Chunk(s.deferred, wordSize) {
				h.receiver.expectFetch()
				h.toFetch.Push(int64(binary.LittleEndian.Uint64(sequence)))
			}
			s.deferred = nil
		}
	case h.outcome == model.ThenDefer && h.applied.FetchAfter == model.Never:
		if n := len(s.deferred); n == 0 || int64(binary.LittleEndian.Uint64(s.deferred[n-wordSize:])) != d.SequenceNumber {
			s.deferred = binary.LittleEndian.AppendUint64(s.deferred, uint64(d.SequenceNumber))
		}
	default:
		return false
	}
	h.storeState(s)
	return true
}

func (h *handler) progressInState() time.Duration {
	if s := h.loadState(); s.progressOf == h.current.drawKey {
		return s.progress
	}
	return 0
}

func (h *handler) saveProgressInState(progress time.Duration) {
	s := h.loadState()
	s.progress, s.progressOf = progress, h.current.drawKey
	h.storeState(s)
	if h.in.consumer.keepsStateInSession() {
		h.writeSessionState(checkpointInSession, progress)
	} else {
		h.current.record(model.EventCheckpoint).Span = progress
	}
}

// writeSessionState stores the receiver's state in its session, where it is only bytes (SB-SESS-10).
func (h *handler) writeSessionState(purpose callPurpose, progress time.Duration) {
	c := h.newCall(purpose, model.OpSetSessionState, h.current)
	extra := c.more()
	extra.progress, extra.session, extra.state = progress, h.receiver.session, h.receiver.state
	c.start()
}

// A session stores a head of four words, and then one for each deferred message.
const wordSize, stateHeadSize = 8, 4 * 8

func (s *sessionState) head() (head [stateHeadSize]byte) {
	for i, n := range [...]uint64{uint64(s.completed), s.lastCounted, uint64(s.progress), s.progressOf} {
		binary.LittleEndian.PutUint64(head[i*wordSize:], n)
	}
	return head
}

// decodeSessionState takes any bytes, since a real client may have written them. Such a client shares none.
func decodeSessionState(own, shared []byte) sessionState {
	var head [stateHeadSize]byte
	if rest := own[copy(head[:], own):]; len(rest) > 0 {
		shared = slices.Clone(rest[:len(rest)-len(rest)%wordSize])
	}
	word := func(i int) uint64 { return binary.LittleEndian.Uint64(head[i*wordSize:]) }
	return sessionState{
		completed: int64(word(0)), lastCounted: word(1), progress: time.Duration(word(2)), progressOf: word(3), deferred: shared,
	}
}
