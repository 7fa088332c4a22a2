package bus

import (
	"strings"
	"time"

	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/address"
	"example.com/queuelab/sim/serve/internal/amqp"
	"example.com/queuelab/sim/serve/internal/amqp/codec"
	"example.com/queuelab/sim/serve/internal/live"
)

// connection is one client of the service. It implements [amqp.Handler].
type connection struct {
	*amqp.Conn
	ns      *Namespace
	service *live.Service
	client  *service.Client // nil until it has presented a valid token

	loggedIn *model.Grant // by SASL
	deadline *time.Timer  // for the first token

	tryTimeout time.Duration // the longest that its links have given, or 0

	hasCBSRequests, hasCBSReplies bool

	replyLinks   map[node][]*replyLink
	replyBytes   int                      // in the replies that wait for credit
	sessions     map[sessionKey]*receiver // the receivers that hold a session
	transactions transactions
}

func (c *connection) Open(conn *amqp.Conn, properties codec.Value) {
	c.Conn, c.replyLinks, c.sessions = conn, map[node][]*replyLink{}, map[sessionKey]*receiver{}
	c.OnUnheardFailure = c.failTransaction
	// .NET's AMQP library can replace any outcome with Accepted, if it is settled before the sending thread has moved on
	// (AmqpLink.SendDelivery). Other clients get one disposition: go-amqp and rhea do not expect two.
	c.OutcomeBeforeSettlement = strings.HasPrefix(properties.Get("framework").Text(), ".NET")
	c.ns.opened++
	c.ns.open[c] = c.ns.opened
	c.awaitToken()
}

func (c *connection) Attach(l *amqp.Link) {
	if wait, given := timeoutOf(l); given {
		c.tryTimeout = max(c.tryTimeout, wait)
	}
	switch at := address.Parse(l.Address()); {
	case strings.EqualFold(at.Entity, "$cbs"):
		c.attachCBS(l)
	case l.IsCoordinator(): // .NET declares a transaction before it puts the token for the first operation.
		c.attachCoordinator(l)
	case c.client == nil:
		l.Detach(amqp.Errorf(amqp.UnauthorizedAccess, "Unauthorized access. Put a token to $cbs first, or log in with SASL PLAIN."))
	case c.ns.links >= maxLinks:
		l.Detach(amqp.Errorf(amqp.ResourceLimitExceeded, "This server has %d links, which is its limit.", maxLinks))
	case at.Management:
		c.attachManagement(l, at)
	case l.Outgoing:
		c.attachReceiver(l, at)
	default:
		c.attachSender(l, at)
	}
}

func (c *connection) Close() {
	if c.deadline != nil {
		c.deadline.Stop()
	}
	delete(c.ns.open, c)
	if c.client != nil {
		c.ns.connections--
		c.service.Later(func() { // so that its sessions do not go to a connection that is cut in the same moment
			c.client.Disconnect(0)
			c.client.Close()
		})
	}
}

// after calls f with the lock held. It is for tokens, which go by the client's clock, so a skip does not shorten the wait.
func (c *connection) after(d time.Duration, f func()) *time.Timer {
	return time.AfterFunc(d, func() { c.service.Do(f) })
}

// entityLink is what every link to an entity has. It lasts for as long as the entity and the client's right do.
type entityLink struct {
	*amqp.Link
	conn   *connection
	entity *model.EntityDefinition
	op     model.Operation // what the client must have the right to do
	expiry *time.Timer
	held   map[uint64]*heldDelivery

	onUpdate func() // of its entity; may be nil
}

// admit finds the entity at an address, if the client may do op there.
func (c *connection) admit(op model.Operation, at address.Address) (*model.EntityDefinition, *amqp.Error) {
	e := at.Find(c.service.Service)
	if e == nil {
		e = missing(at)
	}
	return e, refusal(op, e, c.client.AdmitLink(op, at.Entity, e.ID))
}

// missing describes an entity that does not exist, for an error.
func missing(at address.Address) *model.EntityDefinition {
	e := &model.EntityDefinition{Entity: model.Entity{Name: at.Entity}}
	if at.Subscription {
		e.Kind, e.Parent = model.SubscriptionEntity, at.Topic
	}
	return e
}

// open returns nil if it has refused the link. The link's OnDetach is then the entityLink's close.
func (c *connection) open(l *amqp.Link, op model.Operation, at address.Address) *entityLink {
	e, err := c.admit(op, at)
	if err != nil {
		l.Detach(err)
		return nil
	}
	link := &entityLink{Link: l, conn: c, entity: e, op: op}
	if c.ns.linksOf[e.ID] == nil {
		c.ns.linksOf[e.ID] = map[*entityLink]bool{}
	}
	c.ns.linksOf[e.ID][link] = true
	c.ns.links++
	l.OnDetach = link.close
	link.watchToken()
	return link
}

// watchToken detaches the link when its token expires, unless the client has renewed it (SB-SAS-6).
func (l *entityLink) watchToken() {
	if l.IsDetached() {
		return
	}
	switch until, now := l.conn.client.ValidUntil(l.op, l.entity.Name), l.conn.service.Now(); {
	case until > now:
		l.expiry = l.conn.after(until-now, l.watchToken)
	case until != 0:
		l.Detach(l.refusal(l.op, model.CredentialNotValid))
	}
}

func (l *entityLink) close() {
	ns := l.conn.ns
	if l.expiry != nil {
		l.expiry.Stop()
	}
	for _, h := range l.held {
		h.letGo()
	}
	if delete(ns.linksOf[l.entity.ID], l); len(ns.linksOf[l.entity.ID]) == 0 {
		delete(ns.linksOf, l.entity.ID)
	}
	ns.links--
}

func (l *entityLink) refusal(op model.Operation, status model.Cause) *amqp.Error {
	return refusal(op, l.entity, status)
}
