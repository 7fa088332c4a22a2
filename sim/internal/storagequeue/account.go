// Package storagequeue models the queues of an Azure Storage account: visibility timeouts, pop receipts, dequeue counts,
// time to live, throttling and failover.
//
// An [Account] has no clock and no randomness. It is told the time, so equal calls give equal answers; the status
// [model.None] is success. It checks every pop receipt. Names, rights, outages and billing belong to its only caller,
// package service.
package storagequeue

import (
	"time"

	"example.com/queuelab/sim/internal/budget"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Account is a storage account. Its queues share one store of messages, so that an idle queue costs next to nothing.
type Account struct {
	log      *history.Log
	store    *message.Store
	budget   *budget.Budget
	now      time.Duration
	queues   []*Queue
	throttle throttle
	lifted   bool // the targets do not apply

	messages  container.Slab[storedMessage]
	texts     container.Slab[*string] // what Updates have written
	lastID    uint64
	order     container.Links // of each queue's visible messages
	unsettled int

	deadlines
	secondary
}

// NewAccount makes an account with no queues. Lag is how far its second region is behind; see [Account.Failover].
func NewAccount(log *history.Log, store *message.Store, b *budget.Budget, lag time.Duration) *Account {
	return &Account{
		log: log, store: store, budget: b, deadlines: deadlines{next: model.Never}, secondary: secondary{lag: lag, failedOverAt: -1},
	}
}

// AddQueue makes an empty queue, whose records name entity.
func (a *Account) AddQueue(entity model.EntityID) *Queue {
	q := &Queue{account: a, index: uint32(len(a.queues)), entity: entity}
	a.queues = append(a.queues, q)
	return q
}

// Unsettled is the number of hidden and scheduled messages in all queues.
func (a *Account) Unsettled() int { return a.unsettled }

// Advance passes every deadline up to and including now, each at its own time. Later calls take place at now.
func (a *Account) Advance(now time.Duration) {
	if now >= a.next {
		a.passDeadlines(now)
	}
	a.now = now
}

// SetTime is a cheaper Advance, for a time before the next deadline.
func (a *Account) SetTime(now time.Duration) { a.now = now }

// LiftThrottle lets every later request pass, however many there are.
func (a *Account) LiftThrottle() { a.lifted = true }

// Throttles reports whether the targets apply.
func (a *Account) Throttles() bool { return !a.lifted }

// Request counts a request that names no queue, or refuses it with [model.ServerBusy].
func (a *Account) Request() model.Cause { return (&Queue{account: a}).admit() }

// Request counts a request that touches no message, or refuses it with [model.ServerBusy].
func (q *Queue) Request() model.Cause { return q.admit() }

// throttle counts the requests served in the current second.
type throttle struct {
	second time.Duration
	served int
}

func (t *throttle) servedIn(second time.Duration) int {
	if second != t.second {
		return 0
	}
	return t.served
}

// Served is how many requests have been counted in this second.
func (q *Queue) Served() (inQueue, inAccount int) {
	second := q.account.now / time.Second
	return q.throttle.servedIn(second), q.account.throttle.servedIn(second)
}

// admit counts a request, or refuses it with [model.ServerBusy]. A refused one counts for neither target (SQ-SCALE-4).
func (q *Queue) admit() model.Cause {
	a := q.account
	second := a.now / time.Second
	inQueue, inAccount := q.Served()
	if (inQueue >= model.QueueRequestsPerSecond || inAccount >= model.AccountRequestsPerSecond) && !a.lifted {
		return model.ServerBusy
	}
	q.throttle, a.throttle = throttle{second, inQueue + 1}, throttle{second, inAccount + 1}
	return model.None
}
