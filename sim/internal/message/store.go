// Package message keeps the messages that are alive. It also has the types in which clients, the service and the
// brokers pass them to each other.
//
// A message's fields belong to its [Source] and never change. A broker keeps only the state of each copy, and any edit.
package message

import (
	"time"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/budget"
	"example.com/queuelab/sim/internal/container"
)

// ID names a message; 0 is none. It is small, so that it can index a table, and is reused once nothing refers to it.
type ID uint32

// Session names a sessionId; 0 is none. It is reused once no message has that sessionId.
type Session uint32

// SourceID names a [Source] in its store.
type SourceID uint32

// Source keeps the fields of the messages that one sender makes: a template, or what a real client sent.
type Source interface {
	MessageID(*Entry) string
	HasPartitionKey(*Entry) bool
	// Describe overwrites into with the message's fields and properties.
	Describe(e *Entry, into *filter.Message)
	// Forget frees the Detail of a message that has one, and that nothing refers to.
	Forget(*Entry)
}

// Entry is what the store keeps of a message.
type Entry struct {
	OfferedAt time.Duration
	Source    SourceID
	Session   Session

	// These are for the source: the message's number, the index of any further data, and a link for its lists.
	Number int64
	Detail uint32
	Next   ID

	// The counts are apart so that no mistake of a client can free a message that a broker has.
	brokerRefs, clientRefs uint32
}

// sendRef is the bit of Entry.clientRefs that stands for the send. The other bits count deliveries.
const sendRef = 1 << 31

type sessionName struct {
	name     string
	messages int
}

// Store counts the references to each message.
type Store struct {
	budget        *budget.Budget
	sources       []Source
	customIDs     []bool // by source
	entries       container.Table[Entry]
	last, free    ID // The free entries are a list, through Entry.Next.
	alive         int
	unused        []ID // they stay readable until Collect, for the records that name them
	sessions      container.Slab[sessionName]
	sessionByName map[string]Session
}

// NewStore makes an empty store.
func NewStore(b *budget.Budget) *Store { return &Store{budget: b, sessionByName: map[string]Session{}} }

// AddSource registers a source. Without customIDs it makes its messages' ids itself, so they are short.
func (s *Store) AddSource(source Source, customIDs bool) SourceID {
	s.sources, s.customIDs = append(s.sources, source), append(s.customIDs, customIDs)
	return SourceID(len(s.sources) - 1)
}

// New makes a message, which its send refers to until [Store.EndSend].
func (s *Store) New(now time.Duration, source SourceID, number int64) (ID, *Entry) {
	if s.free == 0 {
		s.last++
		s.free = s.last
		s.entries.Ensure(uint32(s.last))
	}
	id, e := s.free, s.At(s.free)
	s.free = e.Next
	s.alive++
	*e = Entry{}
	e.OfferedAt, e.Source, e.Number, e.clientRefs = now, source, number, sendRef
	s.budget.Add(budget.Messages, 1)
	return id, e
}

// SetSessionID gives a new message its sessionId, unless that is null.
func (s *Store) SetSessionID(e *Entry, id filter.Value) {
	if id.IsNull() {
		return
	}
	name := id.Text()
	e.Session = s.sessionByName[name]
	if e.Session == 0 {
		n, session := s.sessions.New()
		session.name, e.Session = name, Session(n)
		s.sessionByName[name] = e.Session
		s.budget.Add(budget.SessionIDs, 1)
	}
	s.sessions.At(uint32(e.Session)).messages++
}

// At returns the entry of a message that is alive.
func (s *Store) At(m ID) *Entry { return s.entries.At(uint32(m)) }

// Find returns the entry of a message that something refers to. For any other ID it returns nil.
func (s *Store) Find(m ID) *Entry {
	if m-1 < s.last { // 0 wraps round
		if e := s.At(m); e.brokerRefs|e.clientRefs != 0 {
			return e
		}
	}
	return nil
}

// Len is the number of messages that are alive.
func (s *Store) Len() int { return s.alive }

// WithClient returns the entry of a message that a send or a delivery refers to. For any other ID it returns nil.
func (s *Store) WithClient(m ID) *Entry {
	if m-1 < s.last {
		if e := s.At(m); e.clientRefs != 0 {
			return e
		}
	}
	return nil
}

// EndSend removes the reference of a message's send. It reports false if there is none.
func (s *Store) EndSend(m ID) bool {
	e := s.WithClient(m)
	if e == nil || e.clientRefs&sendRef == 0 {
		return false
	}
	e.clientRefs &^= sendRef
	s.noteIfUnused(m, e)
	return true
}

// BeginDelivery adds the reference of a client that gets the message.
func (s *Store) BeginDelivery(m ID) { s.At(m).clientRefs++ }

// EndDelivery removes one. It reports false if there is none.
func (s *Store) EndDelivery(m ID) bool {
	e := s.WithClient(m)
	if e == nil || e.clientRefs == sendRef {
		return false
	}
	e.clientRefs--
	s.noteIfUnused(m, e)
	return true
}

// Retain adds a broker's reference. A broker that moves a message retains it before it releases it.
func (s *Store) Retain(m ID) { s.At(m).brokerRefs++ }

// Release removes a broker's reference.
func (s *Store) Release(m ID) {
	e := s.At(m)
	e.brokerRefs--
	s.noteIfUnused(m, e)
}

func (s *Store) noteIfUnused(m ID, e *Entry) {
	if e.brokerRefs|e.clientRefs == 0 {
		s.unused = append(s.unused, m)
	}
}

// Collect frees the messages that nothing refers to. Call it when the records so far have been read.
func (s *Store) Collect() {
	for _, m := range s.unused {
		e := s.At(m)
		if e.Session != 0 {
			s.leaveSession(e.Session)
		}
		if e.Detail != 0 {
			s.sources[e.Source].Forget(e)
		}
		e.Next, s.free = s.free, m
	}
	s.alive -= len(s.unused)
	s.budget.Remove(budget.Messages, int64(len(s.unused)))
	s.unused = s.unused[:0]
}

func (s *Store) leaveSession(id Session) {
	session := s.sessions.At(uint32(id))
	session.messages--
	if session.messages == 0 {
		delete(s.sessionByName, session.name)
		session.name = ""
		s.sessions.Free(uint32(id))
		s.budget.Remove(budget.SessionIDs, 1)
	}
}

// MessageID returns a message's id.
func (s *Store) MessageID(m ID) string {
	e := s.At(m)
	return s.sources[e.Source].MessageID(e)
}

// HasPartitionKey reports whether the sender gave a message a partitionKey. It costs far less than [Store.Describe].
func (s *Store) HasPartitionKey(m ID) bool {
	e := s.At(m)
	return s.sources[e.Source].HasPartitionKey(e)
}

// SetMessageID gives a [Literal] that is still being sent the id that Storage has made for it. For any other message it
// reports false, and changes nothing.
func (s *Store) SetMessageID(m ID, id string) bool {
	e := s.At(m)
	literals, isLiteral := s.sources[e.Source].(*Literals)
	if !isLiteral || e.clientRefs&sendRef == 0 {
		return false
	}
	literals.kept.At(e.Detail).Fields.System[filter.MessageID] = filter.String(id)
	return true
}

// HasCustomIDs reports whether a message has a sessionId, or an id that its sender chose.
func (s *Store) HasCustomIDs(e *Entry) bool { return e.Session != 0 || s.customIDs[e.Source] }

// SessionID returns a message's sessionId, if it has one.
func (s *Store) SessionID(m ID) (string, bool) {
	session := s.At(m).Session
	return s.SessionName(session), session != 0
}

// SessionName returns the sessionId that a Session stands for.
func (s *Store) SessionName(session Session) string {
	if session == 0 {
		return ""
	}
	return s.sessions.At(uint32(session)).name
}

// Describe overwrites into with the sender's fields and properties.
func (s *Store) Describe(m ID, into *filter.Message) {
	e := s.At(m)
	s.sources[e.Source].Describe(e, into)
}
