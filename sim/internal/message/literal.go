package message

import (
	"fmt"
	"time"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/budget"
	"example.com/queuelab/sim/internal/container"
)

// Literal is a message that is given field by field, as a person or a real client sends it.
type Literal struct {
	Fields filter.Message
	Body   string
	// Padding is further bytes of the body, which count in its size but are not kept.
	Padding int64
	// Encoded is the whole message as it came over AMQP, if it did. Body is then a part of it.
	Encoded string
}

// Literals is the [Source] of such messages.
type Literals struct {
	store *Store
	id    SourceID
	kept  container.Slab[Literal]
	made  int64
}

// NewLiterals adds the source to a store.
func NewLiterals(store *Store) *Literals {
	l := &Literals{store: store}
	l.id = store.AddSource(l, true)
	return l
}

func (m *Literal) bytes() int64 {
	return int64(max(len(m.Body), len(m.Encoded))) + budget.PropertyBytes(m.Fields.User)
}

// New makes a message from a copy of m. One with no MessageId gets one that no other has (SB-SEND-5). See [Store.New].
func (l *Literals) New(now time.Duration, m Literal) ID {
	l.made++
	id, e := l.store.New(now, l.id, l.made)
	var kept *Literal
	e.Detail, kept = l.kept.New()
	*kept = Literal{*m.Fields.Clone(), m.Body, m.Padding, m.Encoded}
	if messageID := &kept.Fields.System[filter.MessageID]; messageID.IsNull() {
		*messageID = filter.String(fmt.Sprintf("%032x", l.made))
	}
	l.store.budget.Add(budget.ContentBytes, kept.bytes())
	l.store.SetSessionID(e, m.Fields.System[filter.SessionID])
	return id
}

// Made is how many messages it has made.
func (l *Literals) Made() int64 { return l.made }

// Find returns a message that is alive, not to be changed. It returns nil if this source did not make it.
func (l *Literals) Find(m ID) *Literal {
	if e := l.store.Find(m); e != nil && e.Source == l.id {
		return l.kept.At(e.Detail)
	}
	return nil
}

// MessageID implements [Source].
func (l *Literals) MessageID(e *Entry) string {
	return l.kept.At(e.Detail).Fields.System[filter.MessageID].Text()
}

// HasPartitionKey implements [Source].
func (l *Literals) HasPartitionKey(e *Entry) bool {
	return !l.kept.At(e.Detail).Fields.System[filter.PartitionKey].IsNull()
}

// Describe implements [Source].
func (l *Literals) Describe(e *Entry, into *filter.Message) {
	fields := &l.kept.At(e.Detail).Fields
	*into = filter.Message{
		System: fields.System, User: append(into.User[:0], fields.User...),
		TimeToLive: fields.TimeToLive, ScheduledEnqueueTime: fields.ScheduledEnqueueTime,
	}
}

// Forget implements [Source].
func (l *Literals) Forget(e *Entry) {
	l.store.budget.Remove(budget.ContentBytes, l.kept.At(e.Detail).bytes())
	*l.kept.At(e.Detail) = Literal{}
	l.kept.Free(e.Detail)
}
