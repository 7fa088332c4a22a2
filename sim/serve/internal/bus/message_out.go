package bus

import (
	"fmt"
	"math"
	"slices"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/amqp"
	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

// The annotations that the broker sets.
var (
	sequenceNumberKey         = codec.Symbol("x-opt-sequence-number")
	enqueuedSequenceNumberKey = codec.Symbol("x-opt-enqueue-sequence-number")
	enqueuedTimeKey           = codec.Symbol("x-opt-enqueued-time")
	lockedUntilKey            = codec.Symbol("x-opt-locked-until")
	messageStateKey           = codec.Symbol("x-opt-message-state")
	deadLetterSourceKey       = codec.Symbol("x-opt-deadletter-source")
	lockTokenKey              = codec.Symbol("x-opt-lock-token")
)

// rewritten lists the annotations that are not passed on as they came. A message that is sent again may carry the broker's.
var rewritten = []string{
	sequenceNumberKey.Text(), enqueuedSequenceNumberKey.Text(), enqueuedTimeKey.Text(), lockedUntilKey.Text(), messageStateKey.Text(),
	deadLetterSourceKey.Text(), lockTokenKey.Text(), scheduledEnqueueTimeKey, partitionKeyKey, viaPartitionKeyKey,
}

// encode gives a message as its receiver gets it: as it was sent, with the broker's fields and any edits. PastDeliveries
// is SB-DC-1's n.
func (l *entityLink) encode(d *message.Delivery, pastDeliveries int32, state model.State) amqp.Payload {
	s := l.conn.service
	var fields filter.Message
	withoutReason := *d // The service has names of its own for reasons that Azure leaves empty.
	withoutReason.Reason = model.None
	s.Describe(&withoutReason, &fields)

	encoded := s.Encoded(d)
	m := amqp.ReadMessage(encoded)
	if encoded == "" {
		m.Body = amqp.DataBody(s.Content(model.ServiceBus, d))
	}

	var header [amqp.HeaderFields]codec.Value
	var properties [amqp.PropertyFields]codec.Value
	m.Header.Fields(header[:])
	m.Properties.Fields(properties[:])
	header[amqp.HeaderDeliveryCount] = codec.Uint(uint32(pastDeliveries))
	if d.ExpiresAt != model.Never { // .NET takes the time to live from the two times.
		header[amqp.HeaderTTL] = codec.Uint(uint32(min(fields.TimeToLive.Milliseconds(), math.MaxUint32)))
		properties[amqp.CreationTime] = codec.Timestamp(fields.EnqueuedTime)
		properties[amqp.AbsoluteExpiryTime] = codec.Timestamp(s.Date(d.ExpiresAt))
	}
	for i := range properties {
		field := propertyFields[i].system
		if field == notSystem || fields.System[field].IsNull() {
			continue
		}
		text := fields.System[field].Text()
		if sent := properties[i]; !sent.IsNull() && (d.Edited == nil || systemValue(sent).Text() == text) {
			continue
		}
		if properties[i] = codec.String(text); i == amqp.ContentType {
			properties[i] = codec.Symbol(text)
		}
	}
	m.Header, m.Properties = codec.List(header[:]...), codec.List(properties[:]...)

	var lockToken []codec.Value
	if d.Token.Serial != 0 {
		lockToken = []codec.Value{lockTokenKey, codec.UUID(l.conn.ns.lockTokenOf(d.Token))}
	}
	m.DeliveryAnnotations = withSenders(lockToken, m.DeliveryAnnotations)
	fields.EnqueuedSequenceNumber = d.FirstSequence
	if l.entity.Kind == model.SubscriptionEntity && d.FirstSequence == 0 { // The topic gave it.
		fields.EnqueuedSequenceNumber = d.SequenceNumber
	}
	m.Annotations = annotations(m.Annotations, &fields, state)
	if d.Edited != nil || d.Reason != model.None || encoded == "" {
		addDeadLetterReason(&fields, d.Reason, pastDeliveries)
		m.ApplicationProperties = applicationProperties(m.ApplicationProperties, &fields)
	}
	return m.Encode()
}

// annotations leaves out what Azure leaves out, such as the state of an active message (SB-MSG-8).
func annotations(sent codec.Value, fields *filter.Message, state model.State) codec.Value {
	const deferred, scheduled = 1, 2
	entries := append(make([]codec.Value, 0, 16),
		sequenceNumberKey, codec.Long(fields.SequenceNumber), enqueuedTimeKey, codec.Timestamp(fields.EnqueuedTime))
	switch state {
	case model.Deferred:
		entries = append(entries, messageStateKey, codec.Int(deferred))
	case model.Scheduled:
		entries = append(entries, messageStateKey, codec.Int(scheduled))
	}
	if fields.EnqueuedSequenceNumber != 0 {
		entries = append(entries, enqueuedSequenceNumberKey, codec.Long(fields.EnqueuedSequenceNumber))
	}
	if !fields.LockedUntil.IsZero() {
		entries = append(entries, lockedUntilKey, codec.Timestamp(fields.LockedUntil))
	}
	if !fields.ScheduledEnqueueTime.IsZero() {
		entries = append(entries, codec.Symbol(scheduledEnqueueTimeKey), codec.Timestamp(fields.ScheduledEnqueueTime))
	}
	addText := func(key string, field filter.Field) {
		if v := fields.System[field]; !v.IsNull() {
			entries = append(entries, codec.Symbol(key), codec.String(v.Text()))
		}
	}
	addText(partitionKeyKey, filter.PartitionKey)
	addText(viaPartitionKeyKey, filter.ViaPartitionKey)
	addText(deadLetterSourceKey.Text(), filter.DeadLetterSource)
	return withSenders(entries, sent)
}

// withSenders makes a map of the broker's annotations and the sender's own.
func withSenders(entries []codec.Value, sent codec.Value) codec.Value {
	for key, value := range sent.Entries() {
		if !slices.Contains(rewritten, key.Text()) {
			entries = append(entries, key, value)
		}
	}
	return codec.Map(entries...) // even if it is empty (SB-MSG-8)
}

// addDeadLetterReason gives the broker's own reason in Azure's words. A handler's is among the properties already.
func addDeadLetterReason(fields *filter.Message, cause model.Cause, pastDeliveries int32) {
	reason, description := cause.String(), ""
	switch cause {
	case model.None, model.DeadLetteredByHandler:
		return
	case model.MaxDeliveryCountExceeded:
		description = "Message could not be consumed after the maximum number of delivery attempts."
		if pastDeliveries > 0 { // A dead letter that has been forwarded has lost its count.
			description = fmt.Sprintf("Message could not be consumed after %d delivery attempts.", pastDeliveries)
		}
	case model.TTLExpiredException:
		description = "The message expired and was dead lettered."
	case model.SessionIDIsNull:
		reason = "Session ID is null" // SB-DLQ-7
	}
	fields.User = slices.DeleteFunc(fields.User, func(p filter.Property) bool {
		return p.Name == model.DeadLetterReasonProperty || p.Name == model.DeadLetterDescriptionProperty
	})
	fields.User = append(fields.User, filter.Property{Name: model.DeadLetterReasonProperty, Value: filter.String(reason)})
	if description != "" {
		fields.User = append(fields.User, filter.Property{Name: model.DeadLetterDescriptionProperty, Value: filter.String(description)})
	}
}

func applicationProperties(sent codec.Value, fields *filter.Message) codec.Value {
	if len(fields.User) == 0 {
		return ""
	}
	original := make(map[string]codec.Value, len(fields.User))
	for key, value := range sent.Entries() {
		original[key.Text()] = value
	}
	entries := make([]codec.Value, 0, 2*len(fields.User))
	for _, p := range fields.User {
		entries = append(entries, codec.String(p.Name), encodeProperty(p.Value, codec.Value(fields.Encodings[p.Name]), original[p.Name]))
	}
	return codec.Map(entries...)
}
