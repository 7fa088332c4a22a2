package world

import (
	"example.com/queuelab/sim/internal/client"
	"example.com/queuelab/sim/model"
)

// flushAfterSkip is how soon the next idle stretch is looked for, where there has just been one.
const flushAfterSkip = 16

// idle decides when to look for idle time. That is when records are read, so a busy run pays nothing for it.
type idle struct {
	skips            bool
	skipper          client.IdleSkipper
	recordsSinceLook int
}

func (w *World) flushInLoop() {
	log := &w.Service.Log
	w.skipper.Pool, w.recordsSinceLook = w.Clients, w.recordsSinceLook+len(log.Records)
	if w.skips && log.Records[len(log.Records)-1].Kind == model.EventCall && w.recordsSinceLook >= w.skipper.Effort() {
		w.lookAt, w.recordsSinceLook = w.now, 0
	}
	w.flushAt = min(2*w.flushAt, flushEvery)
	w.Flush()
}

func (w *World) skipIdleTime() {
	w.clock.Cancel(w.wakeTimer) // It may be for a wait that is skipped.
	if skipped := w.skipper.Skip(); skipped {
		w.flushAt = flushAfterSkip
		w.Flush()
	}
	w.wakeAtDeadline()
}
