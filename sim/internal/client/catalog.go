package client

import (
	"errors"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/budget"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
)

const (
	// claimSize is the size of the reference that stands for a body kept as a blob. It is an assumption.
	claimSize = 256
	// maxFromLoops stops a loop that multiplies messages long before the limit on all of them would.
	maxFromLoops = 1_000_000
)

// catalog keeps the fields of the simulated clients' messages. Most follow from a template and a number, and are worked
// out when someone asks.
type catalog struct {
	store     *message.Store
	service   *service.Service
	seed      uint64
	templates []*template // by source id
	replayed  container.Slab[replayed]
	derived   container.Slab[derived]
	texts     arena

	anyClaimCheck    bool
	produced         int64 // by producers, in the whole run
	sendingConsumers int
	fromLoops        int64 // live messages that descend from a loop of handlers' sends

	// Scratch space.
	measured   filter.Message
	properties []filter.Property
}

// replayed is what a row of recorded traffic says of a message.
type replayed struct {
	size int64
	work time.Duration
	id   string
}

// derived is a message that a handler sent, with what it took from the one being handled.
type derived struct {
	drawKey     uint64
	size        int64
	timeToLive  time.Duration
	download    time.Duration // of a body that is kept as a blob
	to          *destination
	chain       int32  // handler sends that led to it, this one included
	generation  uint16 // the same count, but never restarted, and capped
	isReply     bool
	requester   string        // the producer of the request that began it all
	requestedAt time.Duration // when that was offered
	system      []fieldValue
	user        []filter.Property
}

type fieldValue struct {
	field filter.Field
	value filter.Value
}

// count adds a handler's message to what the limits go by, or with a sign of -1 takes it off.
func (c *catalog) count(d *derived, sign int64) {
	const derivedBytes, fieldBytes = 104, 40 // fixed, so that a run stops alike on every platform
	bytes := derivedBytes + budget.PropertyBytes(d.user)
	for _, set := range d.system {
		bytes += fieldBytes + int64(len(set.value.Text()))
	}
	c.service.Budget.Add(budget.HandlerMessageBytes, sign*bytes)
	if int(d.generation) > c.sendingConsumers { // so one of them has sent twice in its descent
		c.fromLoops += sign
	}
}

// checkGrowth finds handlers that multiply messages.
func (c *catalog) checkGrowth() error {
	const limit = ", which is the limit; look for a handler that sends several messages back to where it reads"
	switch {
	case int64(c.derived.Len()) > model.MaxRepeats*(c.produced+c.service.RealMessages()):
		return errors.New("handlers' sends have made more than 100,000 live messages out of one" + limit)
	case c.fromLoops > max(maxFromLoops, c.produced):
		return errors.New("a loop of handlers' sends has multiplied into more than a million live messages" + limit)
	}
	return nil
}

// offered is a live message with its template. Its Detail is in catalog.derived if a handler sent it, and otherwise in
// catalog.replayed.
type offered struct {
	*message.Entry
	template *template
	id       message.ID
}

func (c *catalog) at(id message.ID) offered {
	e := c.store.At(id)
	return offered{e, c.templates[e.Source], id}
}

// derived is nil for a message that no handler sent.
func (m offered) derived() *derived {
	if m.template.producer != nil || m.template.isReal {
		return nil
	}
	return m.template.catalog.derived.At(m.Detail)
}

// replayed is nil for a message that is not from recorded traffic.
func (m offered) replayed() *replayed {
	if m.Detail == 0 || m.template.producer == nil {
		return nil
	}
	return m.template.catalog.replayed.At(m.Detail)
}

// drawKey stands for the message in every draw about it. It is the same in every variant, whatever else has happened.
func (m offered) drawKey() uint64 {
	if d := m.derived(); d != nil {
		return d.drawKey
	}
	return uint64(m.template.stream) + uint64(m.Number)
}

// destination is nil for a reply to an entity that does not exist.
func (m offered) destination() *destination {
	if d := m.derived(); d != nil {
		return d.to
	}
	return m.template.to
}

// field returns a system field as the sender set it.
func (m offered) field(f filter.Field) filter.Value {
	t := m.template
	if f == filter.SessionID && m.Session != 0 {
		return filter.String(t.catalog.store.SessionName(m.Session))
	}
	if r := m.replayed(); r != nil && f == filter.MessageID && r.id != "" {
		return filter.String(r.id)
	}
	if d := m.derived(); d != nil {
		for _, set := range d.system {
			if set.field == f {
				return set.value
			}
		}
	} else if g := &t.system[f]; g.Kind != model.Absent {
		return asString(g.valueFor(m))
	}
	if f == filter.MessageID {
		return filter.String(t.catalog.texts.numbered(t.defaultID, m.Number))
	}
	return filter.Value{}
}

func asString(v filter.Value) filter.Value {
	if v.Kind() == filter.KindString || v.IsNull() {
		return v
	}
	return filter.String(v.Text())
}

// appendProperties appends the message's user properties to into.
func (m offered) appendProperties(into []filter.Property) []filter.Property {
	if d := m.derived(); d != nil {
		return append(into, d.user...)
	}
	for i := range m.template.user {
		into = append(into, filter.Property{Name: m.template.Properties[i].Name, Value: m.template.user[i].valueFor(m)})
	}
	return into
}

// bodySize is the size of the body as the sender made it, before any encoding or claim check.
func (m offered) bodySize() int64 {
	if m.Detail != 0 {
		if d := m.derived(); d != nil {
			return d.size
		}
		if size := m.replayed().size; size >= 0 {
			return size
		}
	}
	if m.template.fixedSize >= 0 {
		return m.template.fixedSize
	}
	size, _ := m.template.size.valueFor(m).AsInt()
	return size
}

// isBlob reports whether a producer keeps the body as a blob, and sends a reference.
func (m offered) isBlob() bool {
	return m.template.claimCheck != nil && m.bodySize() > m.template.claimCheck.Above
}

// download is how long the body takes to fetch from its blob, if it is in one.
func (m offered) download() time.Duration {
	if d := m.derived(); d != nil {
		return d.download
	}
	if m.isBlob() {
		return m.template.claimCheck.Latency
	}
	return 0
}

// asSent returns the size of the body that goes to the service, and the message's time to live.
func (m offered) asSent() (int64, time.Duration) {
	if d := m.derived(); d != nil {
		return d.size, d.timeToLive
	}
	if m.template.isReal {
		return m.template.catalog.asReallySent(m.id)
	}
	if m.isBlob() {
		return claimSize, m.template.TimeToLive
	}
	return m.bodySize(), m.template.TimeToLive
}

// fillEnvelope sets the sizes and times of a new envelope.
func (m offered) fillEnvelope(e *message.Envelope, position message.Position) {
	t, c := m.template, m.template.catalog
	body, timeToLive := m.asSent()
	e.Size, e.TimeToLive, e.ScheduledAt = body, timeToLive, t.ScheduledAt
	if t.Delay > 0 {
		e.ScheduledAt = engine.Add(m.OfferedAt, t.Delay)
	}
	if len(t.user) > 0 || t.producer == nil {
		c.properties = m.appendProperties(c.properties[:0])
		e.Size += model.PropertiesSize(c.properties)
	}
	if position == message.Alone && t.isSmall(e.Size) {
		return
	}
	t.Describe(m.Entry, &c.measured)
	if timeToLive != model.Never {
		c.measured.TimeToLive = timeToLive
	}
	if e.ScheduledAt > 0 {
		c.measured.ScheduledEnqueueTime = c.service.Date(e.ScheduledAt)
	}
	e.Measure(body, &c.measured, position)
}
