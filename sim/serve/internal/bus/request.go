package bus

import (
	"slices"
	"strings"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/amqp"
	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

// Requests and replies travel on a pair of links to one node: $cbs, or an entity's $management.
type node model.EntityID

const cbsNode node = 0

// maxReplyBytes bounds the replies that a connection has asked for and not taken. The last may go beyond it.
const maxReplyBytes = 128 << 20

type request struct {
	operation   string
	properties  codec.Value // the application properties
	body        codec.Value
	transaction string

	tx      *transaction         // nil outside one
	session message.SessionToken // the one that it is about, if any
	holder  *receiver            // of that session

	replyLost    bool
	lossRecorded bool // with the messages that it concerns
}

type replyLink struct {
	*amqp.Link
	address string         // the peer's
	waiting []amqp.Payload // A client may ask before it gives credit.
	sent    uint64
}

// acceptReplies keeps any OnDetach that the link has.
func (c *connection) acceptReplies(l *amqp.Link, from node) {
	r, onDetach := &replyLink{Link: l, address: l.PeerAddress()}, l.OnDetach
	c.replyLinks[from] = append(c.replyLinks[from], r)
	l.OnFlow = func() { c.sendReplies(r) }
	l.OnOutcome = func(_ string, s amqp.State) amqp.State { return amqp.State{Outcome: s.Outcome} }
	l.OnDetach = func() {
		for i := range r.waiting {
			c.replyBytes -= r.waiting[i].Len()
		}
		c.replyLinks[from] = slices.DeleteFunc(c.replyLinks[from], func(other *replyLink) bool { return other == r })
		if len(c.replyLinks[from]) == 0 {
			delete(c.replyLinks, from)
		}
		if onDetach != nil {
			onDetach()
		}
	}
	l.Accept(amqp.Acceptance{})
}

func (c *connection) sendReplies(r *replyLink) {
	for len(r.waiting) > 0 && r.Credit() > 0 {
		r.sent++
		c.replyBytes -= r.waiting[0].Len()
		r.Send(string(codec.Ulong(r.sent)), r.waiting[0], r.SettleMode != amqp.SenderWaits)
		r.waiting[0], r.waiting = amqp.Payload{}, r.waiting[1:]
	}
}

func (c *connection) acceptRequests(l *amqp.Link, to node, maxSize int, answer func(*request) amqp.Message) {
	l.OnTransfer = func(t *amqp.Transfer) amqp.State {
		m, err := amqp.ParseMessage(t.Payload)
		if err != nil {
			return amqp.Rejection(err)
		}
		replies := c.replyLinkFor(l, to, m.Properties.Field(amqp.ReplyTo).Text())
		if replies == nil {
			return amqp.Rejection(amqp.Errorf(amqp.NotFound, "The connection has no link for the reply to this request."))
		}
		if c.takesNoReplies() {
			c.Conn.Close(amqp.Errorf(amqp.ResourceLimitExceeded, "The client goes on sending requests, and does not take the replies."))
			return amqp.State{}
		}
		r := &request{
			operation: m.ApplicationProperties.Get("operation").Text(), properties: m.ApplicationProperties, body: m.Value(),
			transaction: t.Transaction,
		}
		if reply, id := answer(r), m.Properties.Field(amqp.MessageID); r.replyLost {
			c.replyLate(replies, id)
		} else {
			c.reply(replies, id, reply)
		}
		return amqp.State{Outcome: amqp.Accepted, Transaction: t.Transaction}
	}
	l.Accept(amqp.Acceptance{MaxMessageSize: maxSize})
}

func (c *connection) reply(on *replyLink, requestID codec.Value, reply amqp.Message) {
	if on.IsDetached() {
		return
	}
	var properties [amqp.PropertyFields]codec.Value
	properties[amqp.CorrelationID] = requestID
	reply.Properties = codec.List(properties[:]...)
	if reply.Body == "" {
		reply.Body = amqp.ValueBody(codec.Null)
	}
	payload := reply.Encode()
	on.waiting, c.replyBytes = append(on.waiting, payload), c.replyBytes+payload.Len()
	c.sendReplies(on)
}

// replyLate stands in for a reply that is lost.
func (c *connection) replyLate(on *replyLink, requestID codec.Value) {
	requestID = codec.Value(strings.Clone(string(requestID))) // It must not keep the whole request in memory.
	c.replyBytes += len(requestID)
	c.afterSilence(func() {
		c.replyBytes -= len(requestID)
		c.reply(on, requestID, encodeReply(reply{}, errReplyLost))
	})
}

func (c *connection) takesNoReplies() bool {
	waiting := c.replyBytes + c.QueuedBytes()
	if c.client == nil {
		return waiting > strangerLimit<<10 || c.Unsettled() > strangerLimit
	}
	return waiting > maxReplyBytes || c.Unsettled() > 2*amqp.MaxUnsettled
}

// replyLinkFor prefers the link whose address or name is the request's reply-to. Some SDKs give none, and some give
// several links the same one, so being on the request's session counts too.
func (c *connection) replyLinkFor(requests *amqp.Link, at node, replyTo string) (best *replyLink) {
	bestScore := -1
	for _, r := range c.replyLinks[at] {
		score := 0
		if replyTo != "" && (r.address == replyTo || r.Name == replyTo) {
			score += 2
		}
		if r.Session == requests.Session {
			score++
		}
		if score >= bestScore {
			best, bestScore = r, score
		}
	}
	return best
}
