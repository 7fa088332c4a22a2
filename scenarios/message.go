package scenarios

import (
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/units"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// systemKeys names the system properties that a sender can set (SB-MSG-2).
var systemKeys = []struct {
	field     filter.Field
	name, doc string
	aliases   []string
}{
	{filter.MessageID, "messageId", "The message's id. Without one, SENDER-{n}.", nil},
	{filter.SessionID, "sessionId", "The session, and the key within which order is measured.", nil},
	{filter.Label, "subject", "The subject, which filters call sys.Label.", []string{"label"}},
	{filter.CorrelationID, "correlationId", "The correlation id.", nil},
	{filter.ContentType, "contentType", "The body's MIME type.", nil},
	{filter.ReplyTo, "replyTo", "The queue or topic that a reply goes to.", nil},
	{filter.ReplyToSessionID, "replyToSessionId", "The session that a reply goes to.", nil},
	{filter.PartitionKey, "partitionKey",
		"On a partitioned entity, messages with one key stay in order. A batch or a transaction must have only one.", nil},
	{filter.To, "addressedTo", "The To property, which filters call sys.To.", nil},
}

// templateFields are the keys that describe a message, for producers and for handlers' sends.
func templateFields(inHandler bool) []yf.Field[model.Template] {
	type t = model.Template
	number := yf.Int[int64](-maxBetween, maxBetween)
	size := yf.Convert(valueType(plainValueType(sizeOf, false), sizeType, "", false), func(v model.Value) (model.Value, error) {
		if v.Text != "" {
			return v, errors.New("a size takes no text; write {between: [1KB, 4KB]}")
		}
		return v, nil
	})
	named := yf.Named(valueType(plainValueType(literalOf, true), number, "", inHandler))
	properties := yf.Convert(named, func(entries []yf.Entry[model.Value]) (all []model.Property, _ error) {
		for _, entry := range entries {
			if entry.Value.Kind != model.Absent {
				all = append(all, model.Property{Name: entry.Name, Value: entry.Value})
			}
		}
		return all, nil
	})
	fields := []yf.Field[t]{yf.Key("size", "The body's size. Without one, 1KB.", size, func(m *t) *model.Value { return &m.Size })}
	system := valueType(plainValueType(stringOf, true), number, model.NumberMark, inHandler)
	for _, key := range systemKeys {
		fields = append(fields, yf.Key(key.name, key.doc,
			system, func(m *t) *model.Value { return &m.System[key.field] }).Alias(key.aliases...))
	}
	return append(fields,
		yf.Key("properties", "User properties, by name.",
			properties, func(m *t) *[]model.Property { return &m.Properties }).Alias("applicationProperties"),
		yf.Key("timeToLive", "How long the message may wait. Without this, the entity's default; on Storage, 7d.",
			durationIn(time.Nanosecond, model.Never, ""), func(m *t) *time.Duration { return &m.TimeToLive }),
		yf.Key("delay", "Deliver it this long after the send.", timeType, func(m *t) *time.Duration { return &m.Delay }),
		yf.Key("scheduledAt", "Deliver it at this time of the run.", timeType, func(m *t) *time.Duration { return &m.ScheduledAt }),
		yf.Key("encoding",
			"Storage: how the body is put into the message's text. Without this, none; from a function, its messageEncoding.",
			either("none", "base64"), func(m *t) *bool { return &m.Base64 }),
	)
}

// fillSize gives a message the default size if it has none.
func fillSize(m *model.Template) {
	if m.Size.Kind == model.Absent {
		m.Size = model.Value{Kind: model.Literal, Literal: filter.Int(model.KB)}
	}
}

// checkTemplate checks a message against the rules of the service that it is sent to.
func (r *resolver) checkTemplate(g *yf.Given, m *model.Template, service model.Service) {
	if m.Delay > 0 && m.ScheduledAt > 0 {
		r.Errorf(g.KeyAt("scheduledAt"), "delay and scheduledAt both say when to deliver; keep one")
	}
	switch service {
	case model.NoService:
		r.refuse(g, "a direct call has no broker, so it has no %s; remove it, or send to a queue",
			"timeToLive", "delay", "scheduledAt", "encoding")
	case model.Storage:
		r.refuse(g, "Storage messages have no %s (SQ-SIZE-6); remove it", "partitionKey")
		r.wholeSeconds(g, "timeToLive", m.TimeToLive)
		r.wholeSeconds(g, "delay", m.Delay)
		r.wholeSeconds(g, "scheduledAt", m.ScheduledAt)
		if m.Delay > model.MaxVisibilityTimeout {
			r.Errorf(g.ValueAt("delay"), "Storage hides a new message for 7d at most (SQ-VIS-2); "+
				"shorten the delay, or use Service Bus")
		}
	case model.ServiceBus:
		if m.Base64 {
			r.Errorf(g.KeyAt("encoding"), "encoding is a Storage setting, and a Service Bus body is binary (SB-MSG-1); remove it")
		}
		for _, key := range systemKeys {
			isID := key.field == filter.MessageID || key.field == filter.SessionID || key.field == filter.PartitionKey
			if isID && longestText(m.System[key.field]) > model.MaxIDLength {
				r.Errorf(g.ValueAt(key.name), "a %s has %d characters at most (SB-LIM-2); shorten it", key.name, model.MaxIDLength)
			}
		}
	}
}

func (r *resolver) wholeSeconds(g *yf.Given, key string, d time.Duration) {
	if d != model.Never && d%time.Second != 0 {
		r.Errorf(g.ValueAt(key), "Storage counts in whole seconds, so %s cannot be %s; use %s",
			key, units.FormatDuration(d), units.FormatDuration(d.Truncate(time.Second)+time.Second))
	}
}

// longestText is the length of a value's longest text, with one digit for each {n}.
func longestText(v model.Value) int {
	longest := utf8.RuneCountInString(v.Literal.Text() + strings.ReplaceAll(v.Text, model.NumberMark, "1"))
	for _, option := range v.Options {
		longest = max(longest, longestText(option))
	}
	return longest
}
