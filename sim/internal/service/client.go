package service

import (
	"cmp"
	"time"

	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Client is one caller, with its credentials. Each of its calls is checked, billed and recorded.
type Client struct {
	s         *Service
	id        model.ClientID
	simulated bool
	grants    grantList // nil: every right
	onOutage  func()
	waiting   container.List // its links that have credit, in the order they got it
	// held is the messages that it is sending or has received. It is nil in a simulated client, which is our own code.
	held map[message.ID]references
}

// Connect announces a client, and gives it its id. With no grants it has every right, though a simulated client with an
// empty list (access: []) has none. OnOutage, if set, is called when an outage breaks the client's connection to Service
// Bus; it may end deliveries, but must make no call.
func (s *Service) Connect(d model.ClientDefinition, grants []model.Grant, onOutage func()) *Client {
	d.ID = model.ClientID(len(s.clients) + 1)
	if !d.Simulated() {
		d.Name = cmp.Or(d.Name, "client")
		if len(grants) == 0 {
			grants = nil
		}
	}
	c := &Client{s: s, id: d.ID, simulated: d.Simulated(), grants: newGrantList(grants), onOutage: onOutage}
	if !c.simulated {
		c.held = map[message.ID]references{}
	}
	s.clients = append(s.clients, c)
	var reads model.EntityID
	if d.Consumer != nil {
		reads = s.FindAny(d.Consumer.Source())
	}
	s.announce(model.EventClient, reads, model.Definition{Client: &d}).Client = d.ID
	return c
}

// ID is the client's number in the history.
func (c *Client) ID() model.ClientID { return c.id }

// admit begins a call. It returns the entity, or says why the call gets no further.
func (c *Client) admit(op model.Operation, id model.EntityID) (*entity, model.Cause) {
	service := op.Service()
	e := c.s.live(service, id)
	switch {
	case c.s.isDown(service):
		return nil, model.ServiceDown
	case e == nil:
		return nil, notFound(op)
	case c.grants != nil:
		if status := c.authorize(op, e.Name); status != model.None {
			return e, status
		}
	}
	e.accessedAt = c.s.now
	return e, model.None
}

// Refusal says why a call on the entity of this name would get no further, whether or not it exists: an outage, or the
// client's rights. It is no call.
func (c *Client) Refusal(op model.Operation, entity string) model.Cause {
	if c.s.isDown(op.Service()) {
		return model.ServiceDown
	}
	return c.authorize(op, entity)
}

func notFound(op model.Operation) model.Cause {
	if op.Service() == model.Storage {
		return model.QueueNotFound // SQ-QUEUE-2
	}
	return model.MessagingEntityNotFound
}

// Disconnect ends the client's connection to Service Bus, which it opened at the given time. The sessions that it has
// accepted since are free at once (SB-SESS-9). Its links are for the caller to detach.
func (c *Client) Disconnect(opened time.Duration) { c.s.bus.Disconnect(c.id, opened) }

// Close frees what a client that will make no more calls still takes up. Its links, sends and deliveries must have ended.
func (c *Client) Close() { c.grants, c.held = []model.Grant{}, nil }

// RecordCrash notes that the client's process was killed, and is back at once.
func (c *Client) RecordCrash() { c.record(model.EventCrash, 0, 0).Until = c.s.now }
