package live

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/model"
)

// clock turns the wall clock into the service's time.
type clock struct {
	started time.Time
	skipped time.Duration

	timers    map[*Timer]bool // those that are pending
	lastTimer uint64
}

func (c *clock) now() time.Duration {
	// The monotonic clock stands still while a laptop sleeps, and the wall clock can be set back.
	now := time.Now()
	return max(now.Sub(c.started), now.Round(0).Sub(c.started)) + c.skipped
}

// Skip moves every deadline this much nearer. Dates stay those of the wall clock.
func (l *Service) Skip(by time.Duration) {
	l.BeginSkip(by)
	l.clock.skipped += by
	l.wakesAt = model.Never // so that Unlock sets the timer anew
	l.advance()
	for _, t := range slices.SortedFunc(maps.Keys(l.clock.timers), compareTimers) {
		t.fireOrWait()
	}
	l.EndSkip()
}

// Timer is a wait on the service's clock, which a skip shortens. Its methods need the lock.
type Timer struct {
	service *Service
	at      time.Duration
	serial  uint64
	f       func()
	wall    *time.Timer
}

func compareTimers(a, b *Timer) int {
	return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.serial, b.serial))
}

// After calls f, with the lock held, when this much of the service's time has passed.
func (l *Service) After(d time.Duration, f func()) *Timer {
	c := &l.clock
	if c.timers == nil {
		c.timers = map[*Timer]bool{}
	}
	c.lastTimer++
	t := &Timer{service: l, at: engine.Add(l.Now(), d), serial: c.lastTimer, f: f}
	t.wall = time.AfterFunc(d, func() { l.Do(t.fireOrWait) })
	c.timers[t] = true
	return t
}

func (t *Timer) fireOrWait() {
	switch left := t.at - t.service.Now(); {
	case !t.IsPending():
	case left > 0:
		t.wall.Reset(left)
	default:
		t.Stop()
		t.f()
	}
}

// IsPending reports whether the timer has yet to fire, and has not been stopped. It takes nil.
func (t *Timer) IsPending() bool { return t != nil && t.service.clock.timers[t] }

// Stop keeps the timer from firing. It takes nil.
func (t *Timer) Stop() {
	if t != nil {
		t.wall.Stop()
		delete(t.service.clock.timers, t)
	}
}
