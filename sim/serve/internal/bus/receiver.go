package bus

import (
	"time"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/address"
	"example.com/queuelab/sim/serve/internal/amqp"
	"example.com/queuelab/sim/serve/internal/live"
)

// maxWaitingCredit bounds what the service can give a link in one go, however much credit its client has given.
const maxWaitingCredit = 1024

// receiver is a link on which a client receives. It passes the client's credit on to the service, but only while a message
// could leave at once. So a client that does not read locks few messages. It implements [message.Listener].
type receiver struct {
	*entityLink
	mode    model.Mode
	session message.SessionLock
	link    service.Link // or the accept that waits
	credit  int32        // what the service has
	status  model.Cause  // why the service has refused credit

	retry     *live.Timer // while the namespace is throttled
	lockEnd   *live.Timer // of its session
	lostUntil *live.Timer // of the credit of deliveries that were lost

	passing, passesLater bool
	passLater            func()
}

func (c *connection) attachReceiver(l *amqp.Link, at address.Address) {
	link := c.open(l, model.OpReceive, at)
	if link == nil {
		return
	}
	r := &receiver{entityLink: link, mode: model.PeekLock}
	if l.SettleMode == amqp.SenderSettles {
		r.mode = model.ReceiveAndDelete
	}
	r.passLater = func() {
		r.passesLater = false
		r.passCredit()
	}
	l.OnDetach, l.OnFlow, l.OnOutcome = r.close, r.passCredit, r.onOutcome
	switch via, wanted := c.crossEntityVia(link), l.Filter().Get(sessionFilterKey); {
	case via != nil && via.ID != link.entity.ID:
		l.Detach(amqp.Errorf(amqp.NotAllowed, "With cross-entity transactions, a client receives only from the first entity "+
			"that it uses, which is '%s'.", via.Name)) // SB-TX-6
	case wanted != "":
		r.acceptSession(wanted)
	default:
		r.attach(amqp.Acceptance{})
	}
}

func (r *receiver) attach(a amqp.Acceptance) {
	r.link = r.conn.client.Attach(r.entity.ID, r.mode, r.session.Token, 0, r)
	if r.status != model.None {
		r.Detach(r.refusal(model.OpReceive, r.status))
		return
	}
	r.Accept(a)
	r.onUpdate = r.detachIfRefused
	r.watchSessionLock()
}

// detachIfRefused does not wait for the next credit. .NET takes a link that ends during a receive for an empty
// entity, and gives the error only to the next call.
func (r *receiver) detachIfRefused() {
	var got collector
	client := r.conn.client
	client.Detach(client.Attach(r.entity.ID, r.mode, r.session.Token, 0, &got))
	if got.status != model.None && got.status != model.ServiceBusy {
		r.Detach(r.refusal(model.OpReceive, got.status))
	}
}

func (r *receiver) close() {
	c := r.conn
	c.client.Detach(r.link)
	r.retry.Stop()
	r.lockEnd.Stop()
	r.lostUntil.Stop()
	if r.session.Token != (message.SessionToken{}) && !c.IsClosed() { // A lost connection frees its sessions by itself.
		r.forgetSession()
		c.client.LeaveSession(r.entity.ID, r.session.Token)
	}
	r.entityLink.close()
}

// passCredit makes the service's credit match the client's.
func (r *receiver) passCredit() {
	if r.retry != nil {
		return
	}
	client := r.conn.client
	r.passing = true
	if r.credit > r.Credit() || r.credit > 0 && !r.Ready() {
		client.Drain(r.link)
	}
	for r.status == model.None && r.credit < min(r.Credit(), maxWaitingCredit) && r.Ready() && !r.hasTooMany() {
		// One at a time, until some is left over. That shows that no message is available.
		more := int32(1)
		if r.credit > 0 {
			more = min(r.Credit(), maxWaitingCredit) - r.credit
		}
		r.credit += more
		client.Flow(r.link, more)
	}
	r.passing = false

	switch {
	case r.IsDetached():
	case r.status == model.ServiceBusy: // The link stays, and goes on when the credits are renewed (SB-THR-9).
		r.retry = r.conn.service.After(time.Second-r.conn.service.Now()%time.Second, func() {
			r.retry, r.status = nil, model.None
			r.passCredit()
		})
	case r.status != model.None:
		r.Detach(r.refusal(model.OpReceive, r.status))
	case r.hasTooMany() && r.Credit() > 0:
		r.Detach(amqp.Errorf(amqp.ResourceLimitExceeded,
			"This connection has received %d messages that it has not settled, which is the limit.", amqp.MaxUnsettled))
	}
}

func (r *receiver) hasTooMany() bool {
	return r.mode == model.PeekLock && r.conn.Unsettled() >= amqp.MaxUnsettled
}

func (r *receiver) passCreditLater() {
	if !r.passing && !r.passesLater {
		r.passesLater = true
		r.conn.service.Later(r.passLater)
	}
}

func (r *receiver) Delivered(d *message.Delivery) {
	r.credit--
	tag := "" // SDKs take any tag for a lock token (SB-MSG-8).
	if r.mode == model.PeekLock {
		tag = r.conn.ns.lockTokenOf(d.Token).tag()
	}
	r.Send(tag, r.encode(d, d.Count-1, model.Available), r.mode == model.ReceiveAndDelete)
	r.hold(d)
	r.passCreditLater()
}

func (r *receiver) Accepted(message.SessionLock) {}

func (r *receiver) Answered(status model.Cause) {
	if r.credit = 0; status != model.None {
		r.status = status
		r.passCreditLater()
	}
}
