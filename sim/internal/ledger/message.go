package ledger

import (
	"time"

	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// offer is an offered message. It is kept until its id is offered again.
type offer struct {
	at       time.Duration
	number   int64 // its place in the order of offers, from 1
	session  message.Session
	sending  bool
	inFamily bool
	success  bucketID           // of its latency, if it has had one success and is in no family
	progress byEntity[progress] // in each entity where a consumer would get it, or has run it
}

func (l *Ledger) offer(r *history.Record) {
	m := l.messages.Ensure(uint32(r.Message))
	if m.sending || m.progress.value.awaited > 0 || r.Message == 0 {
		l.reject(r, "message %d is still alive", r.Message)
		return
	}
	l.highest = max(l.highest, r.Message)
	l.offered++
	l.series.current.Offered++
	l.sends.current.Offered++
	m.progress.clear(&l.moreProgress)
	if m.inFamily {
		l.families.leave(r.Message, m)
	}
	m.at, m.number, m.session, m.sending, m.success = r.At, l.offered, r.Session, true, 0
	if r.Parent == 0 {
		l.produce(r.At)
	} else {
		l.join(r, m)
	}
	l.awaitSend(r, m)
}

// produce notes an offer by a producer.
func (l *Ledger) produce(at time.Duration) {
	s := &l.sending
	if s.Messages == 0 {
		s.First = at
	}
	if s.Messages == 0 || at > s.Last {
		s.Instants++
		l.usage.onOffer(s.Messages == 0)
	}
	s.Messages++
	s.Last = at
}

func (l *Ledger) endSend(r *history.Record) {
	m := l.offerOf(r)
	if m == nil {
		return
	}
	if !m.sending {
		l.reject(r, "the send has ended already")
	}
	m.sending = false
	m.leaveSender()
}

// offerOf returns the message of a record that must have one, or nil.
func (l *Ledger) offerOf(r *history.Record) *offer {
	if r.Message-1 < l.highest { // 0 wraps round
		return l.messages.At(uint32(r.Message))
	}
	l.unknown = true
	return nil
}

// move follows a copy from one state to another.
func (l *Ledger) move(r *history.Record) {
	e := l.entityOf(r)
	if e == nil {
		return
	}
	e.moves[r.Kind]++
	if r.From != model.Gone && e.copies[r.From] == 0 {
		l.reject(r, "no copy there is %v", r.From)
	}
	e.advance(r.At)
	e.copies[r.From]--
	e.copies[r.To]++
	if e.inVariant {
		if r.From == model.Available {
			l.backlog--
		}
		if r.To == model.Available {
			l.backlog++
		}
	}
	if e.series != nil && r.To == model.Available && (r.From == model.Gone || r.From == model.Scheduled) {
		e.series.current.Offered++
	}
	if r.From == model.Gone || e.awaited[r.From] != e.awaited[r.To] {
		l.countAwaited(r, e)
	}
	if e.Service == model.Storage {
		l.usage.resize(r)
	}
	if r.Kind == model.EventDeliver {
		e.delivered = !r.EndsCall
	}
	if l.works != nil {
		l.followCopy(r, e)
	}
}
