// Package history is the form in which the service and the clients say what happened: records of numbers, cheap enough
// to write for everything. The ledger counts from them, and a [Decoder] turns them into [model.Event] values.
//
// A history describes itself. It begins with [model.EventStart], and announces each entity, rule and client before
// another record names it.
package history

import (
	"time"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Record is a [model.Event] in numbers. Its fields mean what the event's do.
type Record struct {
	At, Until, Span, Resumed time.Duration
	Size                     int64

	Message, Parent message.ID
	Session         message.Session // EventOffer
	Entity, Target  model.EntityID
	Client          model.ClientID
	Rule            model.RuleID
	Copy            uint32
	Delivery        int32
	Handler         int32
	Units           int32
	StoredBytes     int32
	Detail          int32 // its place in Log.Details, from 1; 0: none

	Case      uint16
	Kind      model.EventKind
	Cause     model.Cause
	From, To  model.State
	Operation model.Operation
	EndsCall  bool // EventDeliver: the call that it answers is in Log.Counted
}

// Detail holds what few records need, and no number can say.
type Detail struct {
	Session    string // of a session's lock
	Target     string // of an outage, a failover or a wait for a dependency
	Planned    bool
	Definition *model.Definition
	Reported   *Reported // of EventWorkDone, and of a refusal of a pop receipt

	Attempt, Length, Instances int

	Reason, Description string // that a receiver gave a dead letter
}

// Reported is a message that a real client names by its id. The record has no [message.ID], since the message may be long gone.
type Reported struct {
	Offer       uint64
	ID, Session string
	OfferedAt   time.Duration
}

// Log collects records in order of time, until its reader takes them.
type Log struct {
	Records []Record
	Details []Detail
	// Verbose asks for what changes no figure too: EventFilter, EventBuffer, EventLetGo, the records of sessions and of
	// waits for a dependency, and the size of an offer.
	Verbose bool
	// CountsCalls has the calls that carry a message with success counted, and not recorded. No figure depends on their times.
	CountsCalls bool
	Counted     [model.OperationCount]Calls
}

// Calls is a number of calls, and the operations that they are billed as.
type Calls struct {
	Count, Units int64
	EmptyUnits   int64 // those of polls that were skipped
}

// Add appends a record and returns it, for the caller to fill in the rest before the next Add.
func (l *Log) Add(at time.Duration, kind model.EventKind, entity model.EntityID, m message.ID) *Record {
	l.Records = append(l.Records, Record{})
	r := &l.Records[len(l.Records)-1]
	r.At, r.Kind, r.Entity, r.Message = at, kind, entity, m
	return r
}

// AddDetailed appends a record that has a detail.
func (l *Log) AddDetailed(at time.Duration, kind model.EventKind, entity model.EntityID, d Detail) *Record {
	l.Details = append(l.Details, d)
	r := l.Add(at, kind, entity, 0)
	r.Detail = int32(len(l.Details))
	return r
}

// SetDetail gives the record at an index a detail.
func (l *Log) SetDetail(index int, d Detail) {
	l.Details = append(l.Details, d)
	l.Records[index].Detail = int32(len(l.Details))
}

// DetailOf returns a record's detail, or the zero Detail.
func (l *Log) DetailOf(r *Record) Detail {
	if r.Detail == 0 {
		return Detail{}
	}
	return l.Details[r.Detail-1]
}

// Clear removes the records that have been read.
func (l *Log) Clear() {
	clear(l.Counted[:])
	l.Records, l.Details = l.Records[:0], l.Details[:0]
}

// Verdict is what the ledger makes of a success that is not the message's first, or not in order.
type Verdict struct {
	Record             int // its index in the log
	Repeat, OutOfOrder bool
}
