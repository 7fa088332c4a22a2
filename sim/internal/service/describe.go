package service

import (
	"encoding/base64"
	"slices"
	"strings"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// RealMessages is how many [Client.Offer] has made.
func (s *Service) RealMessages() int64 { return s.literals.Made() }

// Body returns the body of a delivery whose message was made by [Client.Offer], and that has not been ended.
func (s *Service) Body(d *message.Delivery) string {
	if d.Text != nil {
		return *d.Text
	}
	if m := s.literals.Find(d.Message); m != nil {
		return m.Body
	}
	return ""
}

// Padding returns the bytes that such a body has beyond its text.
func (s *Service) Padding(d *message.Delivery) int64 {
	if m := s.literals.Find(d.Message); m != nil && d.Text == nil {
		return m.Padding
	}
	return 0
}

// Content returns the whole body of a delivery from this service, as a real client gets it. Padding is spaces. The body
// of a simulated message is full stops, so it is Base64 only if its sender encodes it (FN-Q-13).
func (s *Service) Content(from model.Service, d *message.Delivery) string {
	source, isSimulated := s.Messages.Sized(d.Message)
	if !isSimulated || d.Text != nil {
		return s.Body(d) + strings.Repeat(" ", int(s.Padding(d)))
	}
	size, encodes := source.BodySize(s.Messages.At(d.Message))
	body := strings.Repeat(".", int(size))
	if encodes && from == model.Storage {
		return base64.StdEncoding.EncodeToString([]byte(body))
	}
	return body
}

// Encoded returns the message as it came over AMQP, or "" if it did not.
func (s *Service) Encoded(d *message.Delivery) string {
	if m := s.literals.Find(d.Message); m != nil {
		return m.Encoded
	}
	return ""
}

// Describe overwrites into with a delivery's fields and properties, as its receiver reads them. The sender's are
// missing if the message is no longer alive.
func (s *Service) Describe(d *message.Delivery, into *filter.Message) {
	switch {
	case d.Edited != nil:
		*into = filter.Message{
			System: d.Edited.System, User: append(into.User[:0], d.Edited.User...),
			ScheduledEnqueueTime: d.Edited.ScheduledEnqueueTime, Encodings: d.Edited.Encodings,
		}
	case s.Messages.Find(d.Message) != nil:
		s.Messages.Describe(d.Message, into)
	default:
		*into = filter.Message{}
	}
	into.DeliveryCount, into.Size, into.SequenceNumber = int64(d.Count), int64(d.Size), d.SequenceNumber
	into.EnqueuedTime = s.Date(d.EnqueuedAt)
	if d.LockedUntil != 0 {
		into.LockedUntil = s.Date(d.LockedUntil)
	}
	if d.ExpiresAt != model.Never {
		into.TimeToLive = d.ExpiresAt - d.EnqueuedAt
	}
	if d.Reason != model.None {
		setDeadLetterReason(into, d.Reason)
	}
}

// setDeadLetterReason keeps the reason that a handler gave. The broker's own replaces any that the message had.
func setDeadLetterReason(m *filter.Message, cause model.Cause) {
	reason := filter.Property{Name: model.DeadLetterReasonProperty, Value: filter.String(cause.String())}
	switch i := slices.IndexFunc(m.User, func(p filter.Property) bool { return p.Name == reason.Name }); {
	case i < 0:
		m.User = append(m.User, reason)
	case cause != model.DeadLetteredByHandler:
		m.User[i] = reason
	}
}
