package client

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// template is a [model.Template] in use: a producer's, or that of one send in a handler's case. It is the
// [message.Source] of its messages.
type template struct {
	*model.Template
	catalog    *catalog
	source     message.SourceID
	sender     string
	stream     engine.Stream
	to         *destination
	producer   *producer // nil for a handler's, and for real clients'
	isReal     bool
	claimCheck *model.ClaimCheck

	size      valueGenerator
	fixedSize int64 // negative: it varies
	system    [filter.FieldCount]valueGenerator
	fields    []filter.Field // those that its messages may have
	user      []valueGenerator
	defaultID []string
	// envelope, unless nil, is a send of any one of its messages, which are all alike.
	envelope []message.Envelope
}

// addTemplate makes a template whose draws depend on the seed and on name alone. P is nil for a handler's.
func (c *catalog) addTemplate(name, sender string, declared *model.Template, to *destination, p *producer) *template {
	t := &template{
		Template: declared, catalog: c, sender: sender, stream: engine.StreamFor(c.seed, "message", name), to: to, producer: p,
		size: newValueGenerator(c.seed, name+"/size", &declared.Size), fixedSize: -1, defaultID: []string{sender + "-", ""},
	}
	if declared.Size.Kind == model.Literal {
		t.fixedSize, _ = declared.Size.Literal.AsInt()
	}
	for f := range filter.FieldCount {
		t.system[f] = newValueGenerator(c.seed, name+"/sys."+f.String(), &declared.System[f])
		// A handler's copy of a message may have any field.
		if declared.System[f].Kind != model.Absent || f == filter.MessageID || f == filter.SessionID || p == nil {
			t.fields = append(t.fields, f)
		}
	}
	for i := range declared.Properties {
		property := &declared.Properties[i]
		t.user = append(t.user, newValueGenerator(c.seed, name+"/user."+property.Name, &property.Value))
	}
	t.source = c.store.AddSource(t, p == nil || p.Replay != nil || declared.System[filter.MessageID].Kind != model.Absent)
	c.templates = append(c.templates, t)
	return t
}

// shareEnvelope spares the sends of a producer with plain messages the work of measuring each.
func (t *template) shareEnvelope() {
	p := t.producer
	if p.Replay == nil && p.ClaimCheck == nil && p.Cancel == nil && t.Delay == 0 && len(t.user) == 0 && t.fixedSize >= 0 &&
		t.isSmall(t.fixedSize) {
		t.envelope = []message.Envelope{{Size: t.fixedSize, TimeToLive: t.TimeToLive, ScheduledAt: t.ScheduledAt}}
	}
}

// isSmall reports whether a message of this size is far from every limit, however it is encoded. Its only fields must be its two ids.
func (t *template) isSmall(size int64) bool {
	const small, ids, maxPerProperty = 32 * model.KB, 2, 20
	return len(t.fields) == ids && size+maxPerProperty*int64(len(t.user)) < small
}

func (t *template) newMessage(now time.Duration, number int64) offered {
	id, e := t.catalog.store.New(now, t.source, number)
	return offered{e, t, id}
}

// produce makes a producer's message. Row, unless nil, is what recorded traffic says of it.
func (t *template) produce(now time.Duration, number int64, row *model.Arrival) offered {
	c, m := t.catalog, t.newMessage(now, number)
	c.produced++
	switch sessionID := &t.system[filter.SessionID]; {
	case row != nil && row.SessionID != "":
		c.store.SetSessionID(m.Entry, filter.String(row.SessionID))
	case sessionID.Kind != model.Absent:
		c.store.SetSessionID(m.Entry, sessionID.valueFor(m))
	}
	if row != nil {
		var r *replayed
		m.Detail, r = c.replayed.New()
		*r = replayed{size: row.Size, work: row.Work, id: row.MessageID}
	}
	return m
}

// MessageID implements [message.Source].
func (t *template) MessageID(e *message.Entry) string {
	return offered{Entry: e, template: t}.field(filter.MessageID).Text()
}

// HasPartitionKey implements [message.Source].
func (t *template) HasPartitionKey(e *message.Entry) bool {
	return !offered{Entry: e, template: t}.field(filter.PartitionKey).IsNull()
}

// Describe implements [message.Source].
func (t *template) Describe(e *message.Entry, into *filter.Message) {
	m := offered{Entry: e, template: t}
	user := into.User[:0]
	*into = filter.Message{} // A literal with values is built apart and then copied.
	into.User = m.appendProperties(user)
	for _, f := range t.fields {
		into.System[f] = m.field(f)
	}
}

// Forget implements [message.Source].
func (t *template) Forget(e *message.Entry) {
	if c := t.catalog; t.producer == nil {
		c.count(c.derived.At(e.Detail), -1)
		c.derived.Free(e.Detail)
	} else {
		c.replayed.Free(e.Detail)
	}
}
