package history

import (
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Encoder turns events back into records, as far as the ledger reads them. So figures can be had from events alone.
// It numbers a message by its offer, and never reuses a number.
type Encoder struct {
	sessions map[string]message.Session
	names    []string
	ids      map[message.ID]string
}

// Encode appends an event's record to a log.
func (enc *Encoder) Encode(e *model.Event, log *Log) {
	var r *Record
	detail := Detail{Target: e.Target, Planned: e.Planned, Definition: e.Definition}
	if e.Kind == model.EventWorkDone {
		detail.Reported = &Reported{Offer: e.Offer, ID: e.Message, Session: e.Session, OfferedAt: e.At - e.Age}
	}
	if detail != (Detail{}) {
		r = log.AddDetailed(e.At, e.Kind, e.EntityID, detail)
	} else {
		r = log.Add(e.At, e.Kind, e.EntityID, 0)
	}
	r.Message, r.Parent, r.Client = message.ID(e.Offer), message.ID(e.Parent), e.ClientID
	r.Until, r.Span, r.Resumed = e.Until, e.Span, e.Resumed
	r.Size, r.StoredBytes, r.Units = e.Size, int32(e.StoredBytes), int32(e.Units)
	r.Cause, r.From, r.To, r.Operation = e.Cause, e.From, e.To, e.Operation
	if e.Kind != model.EventOffer {
		return
	}
	if enc.ids == nil {
		enc.ids = map[message.ID]string{}
	}
	enc.ids[r.Message] = e.Message
	if e.Fields != nil && !e.Fields.System[filter.SessionID].IsNull() {
		r.Session = enc.session(e.Session)
	}
}

// MessageID returns the id of the message that a record's Message stands for.
func (enc *Encoder) MessageID(m message.ID) string { return enc.ids[m] }

func (enc *Encoder) session(name string) message.Session {
	if enc.sessions == nil {
		enc.sessions = map[string]message.Session{}
	}
	if enc.sessions[name] == 0 {
		enc.names = append(enc.names, name)
		enc.sessions[name] = message.Session(len(enc.names))
	}
	return enc.sessions[name]
}

// SessionName returns the sessionId that a record's Session stands for.
func (enc *Encoder) SessionName(session message.Session) string {
	if session == 0 {
		return ""
	}
	return enc.names[session-1]
}
