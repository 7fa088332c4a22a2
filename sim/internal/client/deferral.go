package client

import (
	"time"

	"example.com/queuelab/sim/model"
)

// plannedFetch is a deferred message that a handler will fetch after a while. Only its instance knows the sequence number.
type plannedFetch struct {
	handler      *handler
	sequence     int64
	sessionEpoch uint32
}

// expectFetch keeps the run, and the receiver's session, open for a deferred message.
func (r *receiver) expectFetch() {
	r.in.pool.open++
	r.processor.fetchesAhead++
	r.fetchesAhead++
}

func (r *receiver) endFetch(sessionEpoch uint32) {
	r.in.pool.open--
	r.processor.fetchesAhead--
	if sessionEpoch == r.sessionEpoch {
		r.fetchesAhead--
	}
}

func (r *receiver) planFetch(h *handler, after time.Duration) {
	index, f := h.pool.fetches.New()
	*f = plannedFetch{h, h.current.SequenceNumber, r.sessionEpoch}
	r.expectFetch()
	h.pool.Clock.After(after, r.in.event(fetchDue, index))
}

func (f plannedFetch) onDue() {
	h, r := f.handler, f.handler.receiver
	if f.sessionEpoch != r.sessionEpoch { // It has lost the session, without which it cannot ask.
		r.endFetch(f.sessionEpoch)
		return
	}
	h.toFetch.Push(f.sequence)
	if h.idle {
		r.idle.remove(h)
		r.prefetch.stopped = min(r.prefetch.stopped, len(r.idle))
		h.next()
	} else {
		r.in.client.Drain(h.receive.link) // If it waits in a receive, that ends now.
	}
}

// fetchDeferred asks for a handler's next deferred message by its sequence number (SB-DEF-2).
func (r *receiver) fetchDeferred(h *handler) {
	c := h.newCall(receiveDeferred, model.OpReceiveDeferred, nil)
	extra := c.more()
	extra.sequences = append(extra.sequences[:0], h.toFetch.Pop())
	c.start()
}

func (r *receiver) onFetched(c *call) {
	r.endFetch(r.sessionEpoch)
	if c.got.empty() {
		c.handler.next()
	} else {
		c.handler.takeBatch(&c.got)
	}
}
