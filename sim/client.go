package sim

import (
	"container/list"
	"time"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
)

// Client makes calls to [Services], as a program with an SDK would. It never tries a call again.
type Client struct {
	services    *Services
	service     *service.Service
	client      *service.Client
	sessions    map[model.EntityID]message.SessionLock
	held        list.List    // of *Message: received, and not yet settled
	calls       []*Call      // the receives that wait
	buffers     []*buffer    // in the order they were opened
	transaction *transaction // nil outside one
}

// Message is one that a [Client] has received or peeked at, or that an entity stores.
type Message struct {
	Number  int // its place in the order of all sends, which events give as Offer
	Entity  *model.EntityDefinition
	Copy    uint32 // as in an event; 0 from a peek
	Body    string
	Padding int64          // see [Outgoing]
	Fields  filter.Message // with its sequence number, delivery count, lock and any DeadLetterReason

	// State is set by a peek on Service Bus and by [Services.Contents], and Holder only by the latter.
	State  model.State
	Holder model.ClientID
	// On Storage, LockedUntil is when it is next visible.
	EnqueuedAt, LockedUntil, ExpiresAt time.Duration

	delivery message.Delivery
	holder   *Client // nil once the delivery has ended
	inHeld   *list.Element
}

// Connect makes a client. With no grants it has every right.
func (s *Services) Connect(name string, grants ...model.Grant) *Client {
	c := &Client{services: s, service: s.service, sessions: map[model.EntityID]message.SessionLock{}}
	c.client = s.service.Connect(model.ClientDefinition{Name: name, Instance: 1}, grants, c.emptyBuffers)
	return c
}

// ID is the client's id in events.
func (c *Client) ID() model.ClientID { return c.client.ID() }

// Admin creates, changes and deletes entities and rules.
type Admin = service.Admin

// Admin manages with the client's rights. Its calls are throttled and billed like any others.
func (c *Client) Admin() Admin { return c.client.Admin() }

func errorOf(status model.Cause) error {
	if status == model.None {
		return nil
	}
	return &model.Refusal{Cause: status}
}

func (c *Client) onStorage(name string) bool {
	e := c.services.Entity(name)
	return e != nil && e.Service == model.Storage
}

func (s *Services) describe(from model.EntityID, d message.Delivery) *Message {
	m := &Message{
		Number: int(s.service.Messages.At(d.Message).Number), Entity: s.service.Definition(from), Copy: d.Token.Copy,
		Body: s.service.Body(&d), Padding: s.service.Padding(&d),
		State: d.State, EnqueuedAt: d.EnqueuedAt, LockedUntil: d.LockedUntil, ExpiresAt: d.ExpiresAt, delivery: d,
	}
	s.service.Describe(&d, &m.Fields)
	return m
}

func (c *Client) describe(from model.EntityID, deliveries []message.Delivery) (messages []*Message) {
	for _, d := range deliveries {
		messages = append(messages, c.services.describe(from, d))
	}
	return messages
}

// hold makes the client responsible for ending some deliveries.
func (c *Client) hold(messages []*Message) []*Message {
	for _, m := range messages {
		m.holder, m.inHeld = c, c.held.PushBack(m)
		if m.delivery.Token.Serial == 0 { // Receive-and-delete leaves nothing to settle.
			m.letGo()
		}
	}
	return messages
}

// letGo ends a delivery. Its token can still be tried, and is then refused.
func (m *Message) letGo() {
	if c := m.holder; c != nil {
		c.held.Remove(m.inHeld)
		c.client.EndDelivery(m.Entity.ID, &m.delivery)
		m.holder, m.delivery.Message = nil, 0
	}
}

// IsHeld reports whether a client has received the message, and has not yet settled it or learnt that it cannot.
func (m *Message) IsHeld() bool { return m.holder != nil }

// Receipt returns a copy that keeps the present pop receipt, whatever [Client.Update] does to m.
func (m *Message) Receipt() *Message {
	kept := *m
	kept.holder, kept.delivery.Message = nil, 0
	return &kept
}

func (m *Message) setLock(s *service.Service, until time.Duration) {
	m.LockedUntil, m.Fields.LockedUntil = until, s.Date(until)
}

// Settle takes model.OpComplete, OpAbandon, OpDeadLetter, OpDefer or OpRenewLock for a Service Bus message, and
// OpDeleteMessage for one of Storage. Reason is for a dead letter.
func (c *Client) Settle(m *Message, how model.Operation, reason string) error {
	return c.settle(m, message.Settlement{How: how, Reason: reason})
}

// DeadLetter is [Client.Settle] with a description too.
func (c *Client) DeadLetter(m *Message, reason, description string) error {
	return c.settle(m, message.Settlement{How: model.OpDeadLetter, Reason: reason, Description: description})
}

func (c *Client) settle(m *Message, s message.Settlement) error {
	var status model.Cause
	switch s.Delivery = &m.delivery; {
	case s.How == model.OpDeleteMessage:
		status = c.client.DeleteMessage(m.Entity.ID, &m.delivery, model.None)
	case c.transaction != nil:
		return c.settleInTransaction(m, s)
	default:
		var until time.Duration
		until, status = c.client.Settle(m.Entity.ID, &s)
		if until != 0 {
			m.setLock(c.service, until)
		}
	}
	if s.How != model.OpRenewLock && (status == model.None || status.LockLost()) {
		m.letGo()
	}
	return errorOf(status)
}

// Update hides a Storage message for another while, and gives it a new body unless it has that one already.
func (c *Client) Update(m *Message, visibilityTimeout time.Duration, body string) error {
	var text *message.Text
	if body != m.Body {
		text = &message.Text{Content: body, Size: int64(len(body))}
	}
	receipt, status := c.client.UpdateMessage(m.Entity.ID, &m.delivery, visibilityTimeout, text)
	if status != model.None {
		return errorOf(status)
	}
	if text != nil {
		m.Body, m.Padding = body, 0
	}
	m.delivery.Token = receipt
	m.setLock(c.service, c.service.Now()+visibilityTimeout)
	return nil
}

// Clear deletes every message of a Storage queue.
func (c *Client) Clear(queue string) error {
	return errorOf(c.client.ClearMessages(c.service.FindAny(queue)))
}

// Crash kills the client's process, and starts it again. It forgets its messages, its receives and any transaction, and
// its sessions are free at once.
func (c *Client) Crash() {
	c.client.RecordCrash()
	c.Rollback()
	for len(c.calls) > 0 {
		c.calls[0].abort()
	}
	for len(c.buffers) > 0 {
		c.closeBuffer(c.buffers[0].from)
	}
	for c.held.Len() > 0 {
		c.held.Front().Value.(*Message).letGo()
	}
	c.client.Disconnect(0)
	clear(c.sessions)
}
