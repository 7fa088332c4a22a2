package message

import (
	"time"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
)

// Envelope is one message of a Service Bus send.
type Envelope struct {
	Message     ID
	Edited      *filter.Message // the fields of a further copy that a consumer sends; nil: the sender's
	Size        int64           // the body, and the user properties as text: what is stored and billed
	Overhead    int64           // what the limits on a message and a batch count beyond that (SB-SEND-7)
	HeaderSize  int64           // all properties, as encoded
	TimeToLive  time.Duration   // 0: the entity's default
	ScheduledAt time.Duration   // a time that has come means at once (SB-SCH-6)
	// SequenceNumber is set by the broker. It cancels a scheduled message (SB-SCH-2). A dropped duplicate gets 0.
	SequenceNumber int64
}

// Position is a message's place in a send, which decides what its encoding adds (SB-SEND-9).
type Position uint8

// The positions.
const (
	Alone Position = iota
	FirstInBatch
	LaterInBatch
)

// PositionOf is the position of message i in a send of count messages.
func PositionOf(i, count int) Position {
	switch {
	case count == 1:
		return Alone
	case i == 0:
		return FirstInBatch
	}
	return LaterInBatch
}

// Measure sets Overhead and HeaderSize, for a message with this body size and these fields.
func (e *Envelope) Measure(body int64, fields *filter.Message, position Position) {
	encoded, header := model.EncodedSize(body, fields)
	e.SetEncodedSize(encoded, header, fields, position)
}

// SetEncodedSize is Measure for a message whose encoded size is known.
func (e *Envelope) SetEncodedSize(encoded, header int64, fields *filter.Message, position Position) {
	e.HeaderSize = header
	if position != Alone {
		encoded = model.SizeInBatch(encoded)
	}
	if position == FirstInBatch {
		encoded += model.BatchEnvelopeSize(fields)
	}
	e.Overhead = encoded - e.Size
}

// Put is a message for a Storage queue.
type Put struct {
	Message           ID
	Size              int64         // after any encoding
	Text              *string       // nil: the sender's body
	VisibilityTimeout time.Duration // an initial delay
	TimeToLive        time.Duration // 0: seven days; [model.Never] is Azure's -1
	Cause             model.Cause   // why a consumer moves it to a poison queue
}

// Text is what an Update puts in a Storage message.
type Text struct {
	Content string
	Size    int64 // after any encoding
}

// Transaction is operations that take effect together or not at all (SB-TX-1).
type Transaction struct {
	// Via is the entity that the client receives from. If it only sends, Via is the first one that it sends to.
	Via model.EntityID
	// CrossEntity lets the sends go to other entities, by way of Via's queue or topic (SB-TX-5).
	CrossEntity bool
	Settlements []Settlement // of deliveries from Via
	Sends       []Send
	Cancels     []Cancel
	States      []SessionState // of sessions in Via
}

// SessionState is what a session's holder stores in it.
type SessionState struct {
	Holder  model.ClientID
	Session SessionToken
	State   []byte
}

// Send is a message of a transaction, with its destination.
type Send struct {
	To model.EntityID
	Envelope
	// Reserved, unless 0, is the sequence number that a scheduled message was promised before the commit.
	Reserved int64
}

// Cancel names a scheduled message.
type Cancel struct {
	In             model.EntityID
	SequenceNumber int64
}
