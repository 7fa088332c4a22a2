package bus

import (
	"slices"
	"strings"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/amqp"
	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

// onOutcome settles a delivery. The answer has the same kind of outcome, since Java compares them. That of a dead letter
// has no error, since the SDKs would take one for a failure.
func (r *receiver) onOutcome(tag string, state amqp.State) amqp.State {
	d := r.delivery(lockTokenOfTag(tag))
	var s message.Settlement
	switch state.Outcome {
	case amqp.Accepted:
		s.How = model.OpComplete
	case amqp.Released:
		s.How = model.OpRelease
	case amqp.Rejected:
		s.How = model.OpDeadLetter
	case amqp.Modified:
		if s.How = model.OpAbandon; state.UndeliverableHere {
			s.How = model.OpDefer
		}
	default: // The client has forgotten it, so its lock runs out.
		d.letGo()
		return amqp.State{}
	}
	tx, err := r.conn.transaction(state.Transaction, len(state.Details))
	if err == nil {
		err = setProperties(&s, state.Details)
	}
	if err != nil {
		return amqp.Rejection(err)
	}
	replyLost := !state.Settled && tx == nil && r.conn.losesReply(s.How)
	switch err := r.settle(d, s, tx, replyLost); {
	case replyLost:
		return r.conn.lostOutcome()
	case err != nil:
		return amqp.Rejection(err)
	}
	if tx != nil {
		tx.onLinks = append(tx.onLinks, linkDelivery{r.Link, tag})
	}
	return amqp.State{Outcome: state.Outcome, UndeliverableHere: state.UndeliverableHere, Transaction: state.Transaction}
}

// setProperties reads the properties that a settlement changes. A dead letter's reason and description may be among them.
func setProperties(s *message.Settlement, encoded codec.Value) (err *amqp.Error) {
	if s.Properties, err = parseProperties(encoded); err != nil || len(s.Properties) == 0 {
		return err
	}
	s.Properties = slices.DeleteFunc(s.Properties, func(p filter.Property) bool {
		switch {
		case s.How != model.OpDeadLetter:
			return false
		case p.Name == model.DeadLetterReasonProperty:
			s.Reason = p.Value.Text()
		case p.Name == model.DeadLetterDescriptionProperty:
			s.Description = p.Value.Text()
		default:
			return false
		}
		return true
	})
	s.Encodings = map[string]string{}
	for key, value := range encoded.Entries() {
		if value.Type() != codec.StringType { // A string comes out the same without.
			s.Encodings[strings.Clone(key.Text())] = strings.Clone(string(value))
		}
	}
	return nil
}

// settle does so now, or in a transaction if that is not nil.
func (l *entityLink) settle(d *heldDelivery, s message.Settlement, tx *transaction, replyLost bool) *amqp.Error {
	s.Delivery = &d.Delivery
	if tx != nil {
		status := tx.Try(func() model.Cause { return tx.Settle(l.entity.ID, s) })
		if status == model.None {
			tx.settled = append(tx.settled, d)
		}
		return l.refusal(model.OpCommit, status)
	}
	_, status := l.conn.client.Settle(l.entity.ID, &s)
	if replyLost { // The delivery is kept, so that the history can say which message the client's retry is about.
		l.conn.client.RecordLostReply(l.entity.ID, s.How, &d.Delivery)
	} else if status == model.None || status.LockLost() {
		d.letGo()
	}
	return l.refusal(s.How, status)
}

// lockTokens returns the deliveries that a request names.
func (m *management) lockTokens(r *request) (deliveries []*heldDelivery, _ *amqp.Error) {
	tokens, err := items(r, "lock-tokens")
	for _, token := range tokens {
		if token.Type() != codec.UUIDType {
			return nil, badField("lock-tokens", "an array of UUIDs")
		}
		deliveries = append(deliveries, m.delivery(lockToken([]byte(token.Bytes()))))
	}
	return deliveries, err
}

func (m *management) renewLock(r *request) (reply, *amqp.Error) {
	deliveries, err := m.lockTokens(r)
	if err != nil {
		return reply{}, err
	}
	var expirations []codec.Value
	for _, d := range deliveries {
		until, status := m.conn.client.Settle(m.entity.ID, &message.Settlement{Delivery: &d.Delivery, How: model.OpRenewLock})
		if r.replyLost {
			m.conn.client.RecordLostReply(m.entity.ID, model.OpRenewLock, &d.Delivery)
			r.lossRecorded = true
		}
		if status != model.None {
			return reply{}, m.refusal(model.OpRenewLock, status)
		}
		expirations = append(expirations, codec.Timestamp(m.conn.service.Date(until)))
	}
	return replyWith("expirations", codec.Array(expirations...)), nil
}

func (m *management) updateDisposition(r *request) (reply, *amqp.Error) {
	s := message.Settlement{
		Reason:      strings.Clone(r.body.Get("deadletter-reason").Text()),
		Description: strings.Clone(r.body.Get("deadletter-description").Text()),
	}
	switch r.body.Get("disposition-status").Text() {
	case "completed":
		s.How = model.OpComplete
	case "abandoned":
		s.How = model.OpAbandon
	case "defered": // Azure spells it so.
		s.How = model.OpDefer
	case "suspended":
		s.How = model.OpDeadLetter
	default:
		return reply{}, badField("disposition-status", "one of Service Bus's four")
	}
	deliveries, err := m.lockTokens(r)
	if err == nil {
		err = setProperties(&s, r.body.Get("properties-to-modify"))
	}
	for i := 0; i < len(deliveries) && err == nil; i++ {
		err = m.settle(deliveries[i], s, r.tx, r.replyLost)
		r.lossRecorded = true
	}
	return reply{}, err
}
