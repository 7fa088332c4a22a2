package sim

import (
	"slices"
	"time"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
)

// Call is a receive from Service Bus, which may be waiting for a message.
type Call struct {
	client   *Client
	from     model.EntityID
	link     service.Link
	messages []*Message
	session  message.SessionLock
	status   model.Cause
	done     bool
}

// listener hears the service's answers to a call.
type listener Call

func (l *listener) Delivered(d *message.Delivery) {
	l.messages = append(l.messages, l.client.services.describe(l.from, *d))
}
func (l *listener) Accepted(lock message.SessionLock) { l.session = lock }
func (l *listener) Answered(status model.Cause)       { l.status, l.done = status, true }

// Done reports whether the call has ended, with messages or without.
func (call *Call) Done() bool { return call.done }

// Result returns what a call that is done has got. Call it once.
func (call *Call) Result() ([]*Message, error) {
	c := call.client
	c.calls = slices.DeleteFunc(c.calls, func(other *Call) bool { return other == call })
	return c.hold(call.messages), errorOf(call.status)
}

func (call *Call) abort() {
	call.client.client.Detach(call.link)
	call.done = true
	_, _ = call.Result() // The client holds what had come, until it lets all go.
}

// BeginReceive asks for up to count messages, out of the session that the client holds there, if any. If there is none,
// the call waits for one for up to wait, while other calls are made and time passes (SB-RECV-5).
func (c *Client) BeginReceive(from string, mode model.Mode, count int32, wait time.Duration) *Call {
	call := &Call{client: c, from: c.service.Resolve(from)}
	r := message.Receive{Mode: mode, Session: c.sessions[call.from].Token, Count: count, Wait: wait}
	call.link = c.client.Receive(call.from, &r, (*listener)(call))
	c.calls = append(c.calls, call)
	return call
}

// Receive is [Client.BeginReceive] with no wait.
func (c *Client) Receive(from string, mode model.Mode, count int32) ([]*Message, error) {
	return c.BeginReceive(from, mode, count, 0).Result()
}

// ReceiveDeferred fetches a deferred message. It returns one message, or an error.
func (c *Client) ReceiveDeferred(from string, sequenceNumber int64) ([]*Message, error) {
	call := &Call{client: c, from: c.service.Resolve(from)}
	c.client.ReceiveDeferred(call.from, model.PeekLock, c.sessions[call.from].Token, []int64{sequenceNumber}, (*listener)(call))
	return call.Result()
}

// Get hides up to count messages of a Storage queue, and returns them.
func (c *Client) Get(from string, count int, visibilityTimeout time.Duration) ([]*Message, error) {
	id := c.service.FindAny(from)
	deliveries, status := c.client.GetMessages(id, count, visibilityTimeout, nil)
	return c.hold(c.describe(id, deliveries)), errorOf(status)
}

// Peek shows the first messages of an entity of either service, and changes nothing.
// On a partitioned entity, they are those of one partition.
func (c *Client) Peek(in string, count int) ([]*Message, error) { return c.PeekFrom(in, 0, count) }

// PeekFrom is [Client.Peek] from a sequence number upwards. Storage has no such numbers, and ignores it.
func (c *Client) PeekFrom(in string, sequenceNumber int64, count int) ([]*Message, error) {
	id := c.service.Resolve(in)
	if c.onStorage(in) {
		peeked, status := c.client.PeekMessages(id, count, nil)
		return c.describe(id, peeked), errorOf(status)
	}
	peeked, status := c.client.Peek(id, c.sessions[id].Token, sequenceNumber, count, nil)
	return c.describe(id, peeked), errorOf(status)
}
