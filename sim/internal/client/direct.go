package client

import (
	"slices"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// directServer takes calls with no broker in between. It has no lock to keep, and makes no calls of its own.
type directServer struct{ baseDriver }

func (*directServer) serve(*call)       {}
func (*directServer) onCallDone(*call)  {}
func (*directServer) keepLock(*handler) {}
func (*directServer) renew(*handler)    {}
func (*directServer) settle(h *handler) { h.dropCurrent() }

func (s *directServer) start() {
	for _, h := range slices.Backward(s.handlers) {
		s.next(h)
	}
}

func (s *directServer) drain() {
	for _, h := range s.handlers {
		h.idle = false
	}
}

func (s *directServer) stop() {
	for _, h := range s.handlers {
		h.reset()
	}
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
	if slices.ContainsFunc(c.instances, func(in *instance) bool { return in.up && !in.stopping }) {
		return model.NoFreeHandler
	}
	return model.ConsumerDown
}
