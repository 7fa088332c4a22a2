package live

import (
	"time"

	"example.com/queuelab/sim/model"
)

// clock turns the wall clock into the service's time.
type clock struct {
	started time.Time
	skipped time.Duration
}

func (c *clock) now() time.Duration {
	// The monotonic clock stands still while a laptop sleeps, and the wall clock can be set back.
	now := time.Now()
	return max(now.Sub(c.started), now.Round(0).Sub(c.started)) + c.skipped
}

// Skip moves every deadline this much nearer.
func (l *Service) Skip(by time.Duration) {
	l.clock.skipped += by
	l.wakesAt = model.Never // so that Unlock sets the timer anew
	l.advance()
}
