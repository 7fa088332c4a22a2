package sim

import (
	"slices"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
)

// buffer is a receiver's prefetch buffer. Each free place is a unit of credit on its link (SB-PRE-1). As under a
// scenario's host: sdk, a place is free once the program has the message.
type buffer struct {
	client       *Client
	from         model.EntityID
	link         service.Link
	size, credit int32
	messages     []*Message
	status       model.Cause // why the credit was last refused
}

func (b *buffer) Delivered(d *message.Delivery) {
	b.messages, b.credit = append(b.messages, b.client.services.describe(b.from, *d)), b.credit-1
}
func (b *buffer) Accepted(message.SessionLock) {}
func (b *buffer) Answered(status model.Cause)  { b.status, b.credit = status, 0 }

func (b *buffer) fill() {
	room := b.size - b.credit - int32(len(b.messages))
	b.credit, b.status = b.credit+room, model.None
	b.client.client.Flow(b.link, room)
}

// empty drops the messages, which reach no program (SB-PRE-12).
func (b *buffer) empty() {
	for _, m := range b.client.hold(b.messages) {
		m.letGo()
	}
	b.messages = nil
}

func (c *Client) emptyBuffers() {
	for _, b := range c.buffers {
		b.empty()
	}
}

func (c *Client) bufferOf(from model.EntityID) *buffer {
	if i := slices.IndexFunc(c.buffers, func(b *buffer) bool { return b.from == from }); i >= 0 {
		return c.buffers[i]
	}
	return nil
}

func (c *Client) closeBuffer(from model.EntityID) {
	if b := c.bufferOf(from); b != nil {
		c.client.Detach(b.link)
		b.empty()
		c.buffers = slices.DeleteFunc(c.buffers, func(other *buffer) bool { return other == b })
	}
}

// Prefetch closes any buffer that the client has for an entity. With a count above 0 it opens a new one, which the service
// then keeps filled.
func (c *Client) Prefetch(from string, mode model.Mode, count int32) error {
	b := &buffer{client: c, from: c.service.Resolve(from), size: count, credit: count}
	c.closeBuffer(b.from)
	if count <= 0 {
		return nil
	}
	b.link = c.client.Attach(b.from, mode, c.sessions[b.from].Token, count, b)
	c.buffers = append(c.buffers, b)
	if b.status != model.None && len(b.messages) == 0 {
		c.closeBuffer(b.from)
		return errorOf(b.status)
	}
	return nil
}

// Buffered returns what the client's prefetch buffer for an entity holds, not to be changed, and its size. That is 0 if it has none.
func (c *Client) Buffered(from string) (messages []*Message, size int32) {
	if b := c.bufferOf(c.service.FindAny(from)); b != nil {
		return b.messages, b.size
	}
	return nil, 0
}

// ReceiveBuffered takes up to count messages out of the prefetch buffer, even those whose locks have expired (SB-PRE-3).
func (c *Client) ReceiveBuffered(from string, count int32) ([]*Message, error) {
	b := c.bufferOf(c.service.FindAny(from))
	if b == nil {
		return nil, errorOf(model.InvalidOperation)
	}
	b.fill() // Credit that was refused is given again.
	n := min(int(max(count, 0)), len(b.messages))
	if n == 0 {
		return nil, errorOf(b.status)
	}
	taken := c.hold(slices.Clone(b.messages[:n]))
	b.messages = b.messages[n:]
	b.fill()
	return taken, nil
}
