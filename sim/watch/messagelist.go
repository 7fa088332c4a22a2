package watch

import (
	"container/list"
	"iter"
	"time"

	"example.com/queuelab/sim/model"
)

// message is one copy of a message, or one delivery of it, as it is drawn.
type message struct {
	key         messageKey
	id, session string
	arrival     uint64 // orders the copies of one entity
	delivery    int
	holder      *workerView
	until       time.Duration

	// Of a delivery to a real client.
	lockedAt time.Duration // or renewed
	renewals int
	isStale  bool // its lock has ended
}

// messageKey includes the offer, because a copy's number can be reused while a receive-and-delete handler still has it.
type messageKey struct {
	offer    uint64
	copy     uint32
	delivery int // in a buffer, which can hold a stale delivery beside a new one
}

func copyKey(e *model.Event) messageKey { return messageKey{offer: e.Offer, copy: e.Copy} }

func deliveryKey(e *model.Event) messageKey { return messageKey{e.Offer, e.Copy, e.Delivery} }

// maxListed is how many messages of a backlog are kept. A longer backlog is drawn as a count. The list keeps the newest,
// because the oldest will have left when the backlog is short again.
const maxListed = 2048

// messageList is a queue from which any message can be removed. Its count includes those that trim has dropped.
type messageList struct {
	count int
	order list.List // of *message
	byKey map[messageKey]*list.Element
}

func messageOf(element *list.Element) *message {
	if element == nil {
		return nil
	}
	return element.Value.(*message)
}

// find returns a message, or nil.
func (l *messageList) find(key messageKey) *message { return messageOf(l.byKey[key]) }

func (l *messageList) pushBack(m *message) {
	if l.byKey == nil {
		l.byKey = map[messageKey]*list.Element{}
	}
	l.unlink(m.key)
	l.byKey[m.key] = l.order.PushBack(m)
	l.count++
}

// insertByArrival puts a message that has come back in its old place, if that is near enough the front to be seen.
func (l *messageList) insertByArrival(m *message) {
	const maxVisible = 256
	l.pushBack(m)
	next := l.order.Front()
	for i := 0; messageOf(next).arrival < m.arrival && i < maxVisible; i++ { // It stops at m, if not before.
		next = next.Next()
	}
	l.order.MoveBefore(l.byKey[m.key], next)
}

func (l *messageList) trim() {
	if l.order.Len() > maxListed {
		l.unlink(messageOf(l.order.Front()).key)
	}
}

// remove takes out a message that is known to be here. It returns nil if that one was only counted.
func (l *messageList) remove(key messageKey) *message {
	l.count--
	return l.unlink(key)
}

func (l *messageList) removeIfListed(key messageKey) {
	if l.byKey[key] != nil {
		l.remove(key)
	}
}

func (l *messageList) unlink(key messageKey) *message {
	element := l.byKey[key]
	if element != nil {
		delete(l.byKey, key)
		l.order.Remove(element)
	}
	return messageOf(element)
}

// wasUsed reports whether the list has ever had a message.
func (l *messageList) wasUsed() bool { return l.byKey != nil }

// isComplete reports whether every message counted is kept.
func (l *messageList) isComplete() bool { return l.order.Len() == l.count }

func (l *messageList) all() iter.Seq[*message] {
	return func(yield func(*message) bool) {
		for element := l.order.Front(); element != nil; element = element.Next() {
			if !yield(messageOf(element)) {
				return
			}
		}
	}
}
