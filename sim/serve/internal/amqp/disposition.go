package amqp

import (
	"cmp"
	"slices"

	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

// unsettled is a delivery that the peer has yet to give an outcome.
type unsettled struct {
	link *Link
	tag  string
}

// provisional is the outcome that a transaction has given a delivery. The delivery stays unsettled until the commit,
// so that the peer can give it another outcome after a rollback. An outcome that is withheld waits in the same way.
type provisional struct {
	id    uint32
	state State
}

// Commit settles a delivery, if a transaction has given it an outcome.
func (l *Link) Commit(tag string) {
	if p, waits := l.provisional[tag]; waits {
		l.Session.forget(p.id)
		l.Session.sendDisposition(false, p.id, p.id, true, p.state) // Java's SDK fails on a state without the transaction.
	}
}

func (s *Session) remember(o *outgoing) {
	if s.unsettled == nil {
		s.unsettled = map[uint32]unsettled{}
	}
	if o.link.unsettled == nil {
		o.link.unsettled = map[uint32]struct{}{}
	}
	s.unsettled[o.id], o.link.unsettled[o.id] = unsettled{o.link, o.tag}, struct{}{}
	s.conn.unsettled++
}

func (s *Session) forget(id uint32) {
	d := s.unsettled[id]
	delete(d.link.unsettled, id)
	delete(d.link.provisional, d.tag)
	delete(s.unsettled, id)
	s.conn.unsettled--
}

// Unsettled is the number of deliveries that the peer has yet to settle. Its user keeps that within [MaxUnsettled].
func (c *Conn) Unsettled() int { return c.unsettled }

func (s *Session) onDisposition(fields []codec.Value) {
	const role, firstID, lastID, settledField, stateField = 0, 1, 2, 3, 4
	first, settled, state := uint32Or(fields[firstID], 0), fields[settledField].Bool(), parseState(fields[stateField])
	last := uint32Or(fields[lastID], first)
	if !fields[role].Bool() || !settled && state.Outcome == Unknown { // We settle what we receive at once.
		return
	}
	var one [1]uint32
	ids := s.unsettledBetween(first, last, one[:0])
	for _, id := range ids {
		if d, still := s.unsettled[id]; still { // A callback may have detached its link.
			s.onOutcome(id, d, state, settled)
		}
	}
	if !settled { // The peer waits for an answer about the others too.
		s.rejectOthers(first, last, ids)
	}
}

// rejectOthers answers for the parts of a range that lie around the known ids, which are in order.
func (s *Session) rejectOthers(first, last uint32, known []uint32) {
	for _, id := range known {
		if id != first {
			s.sendDisposition(false, first, id-1, true, Rejection(s.conn.config.UnknownDelivery))
		}
		if first = id + 1; id == last {
			return
		}
	}
	s.sendDisposition(false, first, last, true, Rejection(s.conn.config.UnknownDelivery))
}

func (s *Session) onOutcome(id uint32, d unsettled, state State, settled bool) {
	s.forget(id)
	state.Settled = settled
	result := d.link.OnOutcome(d.tag, state)
	if settled {
		s.conn.notifyUnheard(state.Transaction, result)
		return
	}
	waits := (result.Transaction != "" || result.Withhold != nil) && !d.link.detached
	if waits {
		if d.link.provisional == nil {
			d.link.provisional = map[string]provisional{}
		}
		s.remember(&outgoing{link: d.link, tag: d.tag, id: id})
		d.link.provisional[d.tag] = provisional{id, result}
	}
	if result.Withhold != nil {
		d.link.withholdAnswer(d.tag, result)
		return
	}
	s.sendDisposition(false, id, id, !waits, result)
}

func (l *Link) withholdAnswer(tag string, result State) {
	result.Withhold(func() {
		if l.provisional[tag].state.Withhold != nil {
			l.Commit(tag)
		}
	})
}

// unsettledBetween appends ids in order. The range may wrap round, and may be far longer than the list.
func (s *Session) unsettledBetween(first, last uint32, ids []uint32) []uint32 {
	if span := last - first; span < uint32(len(s.unsettled)) {
		for i := range span + 1 {
			if _, known := s.unsettled[first+i]; known {
				ids = append(ids, first+i)
			}
		}
		return ids
	}
	for id := range s.unsettled {
		if id-first <= last-first {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b uint32) int { return cmp.Compare(a-first, b-first) })
	return ids
}

func (s *Session) sendDisposition(asReceiver bool, first, last uint32, settled bool, state State) {
	s.send(disposition.List(
		codec.Bool(asReceiver), codec.Uint(first), codec.Uint(last), codec.Bool(settled), state.encode(), codec.False))
}
