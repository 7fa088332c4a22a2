package study

import (
	"runtime"

	"example.com/queuelab/sim/model"
)

// largeBacklog is a number of waiting messages whose memory is worth a collection: tens of megabytes.
const largeBacklog = 200_000

// Reclaim is called after a run, once nothing refers to its simulation. If its backlog was large, the next run then uses the
// same memory. Left alone, the collector would wait until the heap had doubled.
func Reclaim(result *model.Result) {
	if result.Metrics.Get(model.PeakBacklog).Value >= largeBacklog {
		runtime.GC()
	}
}
