package message

import (
	"time"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
)

// Token is a lock token, or on Storage a message's id with its pop receipt. The zero Token names nothing.
type Token struct {
	Copy   uint32
	Pop    uint32 // Storage only
	Serial uint64 // 0 if the delivery locks nothing
}

// Delivery is a copy as a receiver gets it, from either service.
type Delivery struct {
	Token          Token
	Message        ID
	Count          int32 // the delivery count (SB-DC-1) or dequeue count (SQ-DQ-1), from 1. A peek does not count itself.
	Size           int32
	Reason         model.Cause // why it was dead-lettered
	State          model.State // set by a peek on Service Bus
	SequenceNumber int64
	FirstSequence  int64 // the sequence number before it was forwarded, or 0 (SB-FWD-7)
	EnqueuedAt     time.Duration
	ExpiresAt      time.Duration
	LockedUntil    time.Duration   // on Storage, when it is next visible
	Edited         *filter.Message // what rule actions and settlements made of it, not to be changed; nil: as sent
	Text           *string         // what an Update put in it; nil: as sent
}

// Stored is a copy as its broker has it. Its token names the copy, but settles nothing.
type Stored struct {
	Delivery
	Holder model.ClientID // who has locked or hidden it
}

// Receive asks Service Bus for messages.
type Receive struct {
	Mode    model.Mode
	Session SessionToken  // on a session entity
	Wait    time.Duration // for the first message (SB-RECV-5)
	// After the first message, it collects up to Count for Linger more, or until it has Enough (SB-RECV-7).
	Count, Enough int32
	Linger        time.Duration
	// Idle, unless 0, ends the collecting with [model.ServiceTimeout] once no message has come for this long (FN-SB-10).
	Idle time.Duration
}

// Listener hears the answers to a call that may wait. It must not make a call itself.
type Listener interface {
	// Delivered hands over one message. The pointer is good only during the call.
	Delivered(*Delivery)
	// Accepted hands over the session that was asked for.
	Accepted(SessionLock)
	// Answered ends the call. What was delivered before stands, whatever the status. A receive that waited in vain is no
	// error (SB-RECV-5).
	Answered(model.Cause)
}

// Settlement ends or renews a lock on Service Bus.
type Settlement struct {
	Delivery   *Delivery
	How        model.Operation   // OpComplete, OpAbandon, OpDeadLetter, OpDefer, OpRelease or OpRenewLock
	Properties []filter.Property // added to the message's, or put in their place (SB-LOCK-6)
	Encodings  map[string]string // of those; see [filter.Message]
	// OpDeadLetter stores these in the properties DeadLetterReason and DeadLetterErrorDescription (SB-DLQ-11).
	Reason, Description string
	Replaced            bool // only labels the record of an OpComplete: the client has scheduled another copy
}

// SessionToken proves that the caller holds a session. The zero SessionToken names none.
type SessionToken struct {
	Session uint32
	Serial  uint64
}

// SessionLock is an accepted session.
type SessionLock struct {
	Token       SessionToken
	ID          string
	LockedUntil time.Duration
}
