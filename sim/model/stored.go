package model

import "example.com/queuelab/sim/filter"

// StoredCopy is a copy of a message as a receiver would read it. It is good only during the callback that got it.
type StoredCopy struct {
	Fields   filter.Message
	Body     string // a simulated sender's has a size, but no text
	BodySize int64
}

// CopyReader finds the copy that an event is about. It returns nil if that has already left the event's entity.
type CopyReader func(*Event) *StoredCopy
