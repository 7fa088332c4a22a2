package storagequeue

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/model"
)

// deadlines knows when messages reappear and when they expire. An entry's Tie is the message's id, and its ID the slot.
type deadlines struct {
	next        time.Duration
	reappearing container.PriorityQueue

	// Nearly all messages expire in the order they came, and leave days before. A list holds them in 8 bytes each and
	// lets them go at once; only those that expire out of order need a priority queue.
	expiring         container.List
	expiryLinks      container.Links
	earlyExpiry      container.PriorityQueue
	earlyExpiryCount int
}

// NextDeadline is a time before which nothing reappears or expires, or [engine.Never]. It may be early.
func (a *Account) NextDeadline() time.Duration { return a.next }

// NextChange is a NextDeadline that is never early.
func (a *Account) NextChange() time.Duration {
	expiresAt, _ := a.firstExpiry()
	visibleAt, _ := firstLive(&a.reappearing, a.staleReappearance)
	return min(expiresAt, visibleAt)
}

func (a *Account) watchVisibility(slot uint32, m *storedMessage) {
	a.reappearing.Prune(a.unsettled, a.staleReappearance)
	a.reappearing.Push(container.Entry{Key: int64(m.visibleAt), Tie: m.id, ID: slot})
	a.next = min(a.next, m.visibleAt)
}

func (a *Account) staleReappearance(e container.Entry) bool {
	m := a.messages.At(e.ID)
	return m.id != e.Tie || m.state == model.Available || int64(m.visibleAt) != e.Key
}

func (a *Account) watchExpiry(slot uint32, m *storedMessage) {
	if m.expires == engine.Never {
		return
	}
	a.next = min(a.next, m.expires)
	m.expiresInOrder = a.expiring.Tail == 0 || a.messages.At(a.expiring.Tail).expires <= m.expires
	if m.expiresInOrder {
		a.expiryLinks.Ensure(slot)
		a.expiryLinks.Push(&a.expiring, slot)
		return
	}
	a.earlyExpiry.Prune(a.earlyExpiryCount, a.staleExpiry)
	a.earlyExpiry.Push(container.Entry{Key: int64(m.expires), Tie: m.id, ID: slot})
	a.earlyExpiryCount++
}

func (a *Account) unwatchExpiry(slot uint32, m *storedMessage) {
	switch {
	case m.expiresInOrder:
		a.expiryLinks.Remove(&a.expiring, slot)
	case m.expires != engine.Never:
		a.earlyExpiryCount--
	}
}

func (a *Account) staleExpiry(e container.Entry) bool { return a.messages.At(e.ID).id != e.Tie }

// firstLive returns the time and the slot of the first deadline that is not stale.
func firstLive(q *container.PriorityQueue, stale func(container.Entry) bool) (time.Duration, uint32) {
	first := q.FirstLive(stale)
	return time.Duration(first.Key), first.ID
}

func (a *Account) firstExpiry() (time.Duration, uint32) {
	at, slot := firstLive(&a.earlyExpiry, a.staleExpiry)
	if head := a.expiring.Head; head != 0 && a.messages.At(head).expires <= at {
		return a.messages.At(head).expires, head
	}
	return at, slot
}

func (a *Account) passDeadlines(now time.Duration) {
	for {
		expiresAt, expiring := a.firstExpiry()
		visibleAt, reappearing := firstLive(&a.reappearing, a.staleReappearance)
		a.next = min(expiresAt, visibleAt)
		if a.next > now || a.next == engine.Never {
			return
		}
		a.now = a.next
		if expiresAt <= visibleAt { // Expiry first, so that nothing reappears only to vanish.
			m := a.messages.At(expiring)
			a.queues[m.queue].remove(expiring, m, model.EventExpire, model.None) // SQ-TTL-4
			continue
		}
		m := a.messages.At(reappearing)
		if m.state == model.Scheduled {
			a.queues[m.queue].show(reappearing, m, model.EventActivate, model.None) // SQ-VIS-2
		} else {
			a.queues[m.queue].show(reappearing, m, model.EventRelease, model.VisibilityEnded) // SQ-VIS-6
		}
	}
}
