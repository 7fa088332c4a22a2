package watch

import (
	"testing"
	"time"

	"example.com/queuelab/scenarios/scenariotest"
)

func TestInstancesAreShownAsTheyStartAndStop(t *testing.T) {
	variants := scenariotest.Variants(t, `
queues: {jobs: {}}
producers: {app: {to: jobs, count: 15}}
consumers: {worker: {from: jobs, work: 2m, scale: {min: 1, max: 10}}}
faults: [{stop: worker, instance: 1, at: 1m}]`)
	// At 30 s the scaler finds 15 jobs, which is three times its target.
	assertShows(t, view(t, variants, Options{Paused: true, At: 50 * time.Second}).whole(), `instances +3/10`, "worker scales to 3 instances: the queue has 15 messages")
	assertShows(t, view(t, variants, Options{Paused: true, At: 70 * time.Second}).whole(), "STOPPING")
}
