package amqp

import (
	"strings"

	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

// Transfer is a whole delivery from the peer.
type Transfer struct {
	Format      uint32
	Transaction string // its id, or ""
	Payload     string
	Settled     bool // The peer expects no answer.
}

// partial is a delivery whose frames are still coming.
type partial struct {
	Transfer
	id    uint32
	size  int
	bytes strings.Builder // left empty once size is past the link's limit
}

func (s *Session) onTransfer(fields []codec.Value, payload string) *Error {
	const handle, deliveryID, format, settled, more, state, aborted = 0, 1, 3, 4, 5, 7, 9
	if s.nextIncoming++; s.nextIncoming-s.windowRenewedAt >= sessionWindow/2 {
		s.sendFlow(nil)
	}
	l, err := s.link(fields[handle])
	switch {
	case err != nil || l.detached: // The peer has not yet seen the detach.
		return err
	case l.Outgoing || !l.answered:
		return Errorf(illegalState, "A transfer came on a link that has no credit.")
	case l.partial == nil && fields[deliveryID].IsNull():
		return Errorf(invalidField, "The first transfer of a delivery has no delivery-id.")
	}
	p := l.partial
	if p == nil {
		p = &partial{id: uint32Or(fields[deliveryID], 0), Transfer: Transfer{Format: uint32Or(fields[format], 0)}}
		l.deliveryCount, l.credit = l.deliveryCount+1, l.credit-1
	}
	p.Settled, p.size = p.Settled || fields[settled].Bool(), p.size+len(payload)
	if !fields[state].IsNull() {
		p.Transaction = parseState(fields[state]).Transaction
	}
	switch {
	case fields[aborted].Bool():
	case l.partial == nil && !fields[more].Bool():
		p.Payload = payload
		l.deliver(p)
	default:
		if err := l.collect(p, payload); err != nil || fields[more].Bool() {
			return err
		}
		p.Payload = strings.Clone(p.bytes.String()) // It may be kept for long, so it leaves the spare room behind.
		l.deliver(p)
	}
	if l.dropPartial(); l.credit <= linkCredit/2 && !l.detached {
		l.renewCredit()
	}
	return nil
}

func (l *Link) collect(p *partial, payload string) *Error {
	c := l.Session.conn
	if l.partial = p; p.size > l.maxMessageSize {
		c.partialBytes -= p.bytes.Len()
		p.bytes.Reset()
		return nil
	}
	p.bytes.WriteString(payload)
	if c.partialBytes += len(payload); c.partialBytes > maxPartialBytes+c.maxMessageSize {
		return Errorf(ResourceLimitExceeded, "Messages that were begun and not ended take more than the limit of %d MB.", maxPartialBytes>>20)
	}
	return nil
}

func (l *Link) dropPartial() {
	if l.partial != nil {
		l.Session.conn.partialBytes -= l.partial.bytes.Len()
		l.partial = nil
	}
}

func (l *Link) deliver(p *partial) {
	var result State
	if p.size > l.maxMessageSize {
		result = Rejection(Errorf(MessageSizeExceeded,
			"The received message (size: %d bytes) exceeds the limit (%d bytes) currently allowed on the link.", p.size, l.maxMessageSize))
	} else {
		result = l.OnTransfer(&p.Transfer)
	}
	switch {
	case l.detached:
	case !p.Settled && result.Withhold != nil:
		l.withholdOutcome(p.id, result)
	case !p.Settled:
		l.Session.answerTransfer(p.id, result)
	case result.Error != nil: // The sender expects no reply, so this is the only way to tell it.
		l.Session.conn.notifyUnheard(p.Transaction, result)
		l.Detach(result.Error)
	}
}

func (l *Link) withholdOutcome(id uint32, result State) {
	result.Withhold(func() {
		if !l.detached {
			l.Session.answerTransfer(id, result)
		}
	})
}

func (s *Session) answerTransfer(id uint32, result State) {
	if s.conn.OutcomeBeforeSettlement && result.Outcome != Accepted {
		s.sendDisposition(true, id, id, false, result)
	}
	s.sendDisposition(true, id, id, true, result)
}

func (l *Link) renewCredit() {
	l.credit = linkCredit
	l.Session.sendFlow(l)
}
