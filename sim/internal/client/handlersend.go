package client

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
)

// sendNext goes through a case's sends one after another, and then ends the run.
func (h *handler) sendNext() {
	for h.failure == model.None && h.sent < len(h.applied.sends) {
		m := h.offerNext()
		to := m.destination()
		h.failure = h.in.checkSend(m)
		if h.failure == model.None && to.server == nil {
			c := h.in.newCall(handlerSend, to.sendOperation(), to)
			c.handler, c.first = h, m.id
			c.start()
			return
		}
		if h.failure == model.None {
			h.failure = to.server.callDirectly(m.id)
		}
		h.in.endSend(m.id, to, h.failure)
	}
	h.endRun()
}

func (h *handler) onSent(c *call) {
	c.endSends(c.status)
	h.failure = c.status
	if c.status == model.None {
		h.in.driver.onSent(c.to)
	}
	h.sendNext()
}

// rollBack accounts for the sends of a transaction that is never committed (SB-TX-2).
func (h *handler) rollBack() {
	for h.applied.Transaction && h.sent < len(h.applied.sends) {
		m := h.offerNext()
		h.in.endSend(m.id, m.destination(), model.RolledBack)
	}
}

// offerNext makes and offers the next message that the handler's case sends.
func (h *handler) offerNext() offered {
	p, c, handled := h.pool, h.in.consumer, h.current
	send, t, parent := &h.applied.Send[h.sent], h.applied.sends[h.sent], handled.offered
	h.sent++
	c.sent++
	m := t.newMessage(p.now(), c.sent)
	var d *derived
	m.Detail, d = p.catalog.derived.New()
	*d = derived{
		drawKey: uint64(t.stream.Draw(handled.drawKey, uint64(h.attempt))), to: t.to, timeToLive: t.TimeToLive, isReply: send.Reply,
		chain: 1, generation: 1, requester: parent.template.sender, requestedAt: parent.OfferedAt, system: d.system[:0],
		user: d.user[:0],
	}
	if before := parent.derived(); before != nil {
		d.requester, d.requestedAt = before.requester, before.requestedAt
		d.generation = min(before.generation, math.MaxUint16-1) + 1
		if p.Scenario.Until == model.Never || parent.OfferedAt == p.now() {
			d.chain += before.chain
		}
	}
	if d.chain >= model.MaxRepeats {
		p.loops.fail("%s: message %q is the last in a chain of 100,000 that handlers sent, each on getting the one before",
			p.loops.describe(c), p.catalog.store.MessageID(handled.Message))
	}
	h.describeCurrent()
	if send.Copy {
		d.copyFrom(handled, &p.view)
	}
	if send.Reply {
		d.replyTo(&p.view, p)
	}
	d.applyTemplate(m, p)
	p.catalog.count(d, 1)
	p.catalog.store.SetSessionID(m.Entry, m.field(filter.SessionID))
	h.in.offer(m, handled.Message)
	return m
}

func (d *derived) set(f filter.Field, v filter.Value) {
	d.system = slices.DeleteFunc(d.system, func(old fieldValue) bool { return old.field == f })
	if !v.IsNull() {
		d.system = append(d.system, fieldValue{f, asString(v)})
	}
}

// copyFrom copies the handled message, whose fields the handler sees as view.
func (d *derived) copyFrom(handled *delivery, view *filter.Message) {
	parent, retries := handled.offered, handled.retries
	size, timeToLive := parent.asSent()
	d.size, d.timeToLive, d.download = size, cmp.Or(d.timeToLive, timeToLive), parent.download()
	for f, v := range view.System {
		d.set(filter.Field(f), v)
	}
	for _, p := range view.User {
		if p.Name != model.CompletedProperty && p.Name != model.DeadLetterReasonProperty && (retries == 0 || !isRetryProperty(p)) {
			d.user = append(d.user, p)
		}
	}
}

// replyTo addresses an answer (SB-PAT-1, SB-PAT-4).
func (d *derived) replyTo(request *filter.Message, p *Pool) {
	d.to = nil
	if to := request.System[filter.ReplyTo]; !to.IsNull() {
		d.to = p.destination(to.Text())
	}
	d.set(filter.CorrelationID, request.System[filter.MessageID])
	d.set(filter.SessionID, request.System[filter.ReplyToSessionID])
}

// applyTemplate puts a send's own values over what was copied. Computed ones read the pool's view.
func (d *derived) applyTemplate(m offered, p *Pool) {
	t := m.template
	value := func(g *valueGenerator) filter.Value {
		g = g.optionFor(m)
		if g.Kind != model.Computed {
			return g.valueFor(m)
		}
		v, err := g.Expression.Eval(&p.view, p.Random)
		if err != nil {
			handled := p.view.System[filter.MessageID].Text()
			p.Fail(fmt.Errorf("consumer %q: sql: %s fails on message %q: %w", t.sender, g.Expression, handled, err))
		}
		return v
	}
	if t.size.Kind != model.Absent {
		size, _ := value(&t.size).AsInt()
		d.size, d.download = max(size, 0), 0
	}
	for f := range filter.FieldCount {
		if t.system[f].Kind != model.Absent {
			d.set(f, value(&t.system[f]))
		}
	}
	setsOnlySession := t.system[filter.SessionID].Kind != model.Absent && t.system[filter.PartitionKey].Kind == model.Absent
	if setsOnlySession && slices.ContainsFunc(d.system, func(v fieldValue) bool { return v.field == filter.PartitionKey }) {
		d.set(filter.PartitionKey, m.field(filter.SessionID)) // .NET's setter of SessionId does this (SB-PART-3).
	}
	for i := range t.user {
		name := t.Properties[i].Name
		d.user = slices.DeleteFunc(d.user, func(old filter.Property) bool { return strings.EqualFold(old.Name, name) })
		d.user = append(d.user, filter.Property{Name: name, Value: value(&t.user[i])})
	}
}
