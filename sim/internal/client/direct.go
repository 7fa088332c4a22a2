package client

import (
	"slices"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// directServer takes calls with no broker in between. It has no lock to keep, and makes no calls of its own.
type directServer struct {
	baseDriver
	serving bool // it is counted in its consumer's
}

func (*directServer) serve(*call)       {}
func (*directServer) onCallDone(*call)  {}
func (*directServer) keepLock(*handler) {}
func (*directServer) renew(*handler)    {}
func (*directServer) settle(h *handler) { h.dropCurrent() }

func (s *directServer) start() {
	s.setServing(true)
	for _, h := range slices.Backward(s.handlers) {
		s.next(h)
	}
}

func (s *directServer) drain() {
	s.setServing(false)
	for _, h := range s.handlers {
		h.idle = false
	}
}

func (s *directServer) stop() {
	s.setServing(false)
	for _, h := range s.handlers {
		h.reset()
	}
}

func (s *directServer) setServing(serving bool) {
	switch {
	case serving && !s.serving:
		s.consumer.serving++
	case !serving && s.serving:
		s.consumer.serving--
	}
	s.serving = serving
}

func (s *directServer) next(h *handler) {
	h.idle = !s.stopping
	if c := s.consumer; !h.listed {
		h.listed, c.free = true, append(c.free, h)
	}
}

// callDirectly has a free handler of any instance run a message at once, or says why none can.
func (c *consumer) callDirectly(id message.ID) model.Cause {
	for len(c.free) > 0 {
		h := c.free[len(c.free)-1]
		c.free, h.listed = c.free[:len(c.free)-1], false
		if !h.idle { // It has crashed or stopped since it was listed.
			continue
		}
		h.idle = false
		d := h.in.newDelivery(&message.Delivery{Message: id, Size: int32(min(c.pool.catalog.at(id).bodySize(), model.GB))})
		d.Token.Copy = d.id
		h.in.client.TakeDirectCall(c.from.ID, &d.Delivery)
		h.take(d)
		return model.None
	}
	if c.serving > 0 {
		return model.NoFreeHandler
	}
	return model.ConsumerDown
}
