package watch

import (
	"testing"
	"time"

	"example.com/queuelab/scenarios/scenariotest"
)

func TestPartitionsAndAnIdleDeletionAreShown(t *testing.T) {
	variants := scenariotest.Variants(t, `
until: 10m
queues: {replies: {autoDeleteOnIdle: 5m}, orders: {enablePartitioning: true}}
producers: {app: {to: replies, count: 1}}
consumers: {late: {from: replies, start: 8m}}`)
	assertShows(t, view(t, variants, Options{Paused: true, At: 6 * time.Minute}).whole(),
		"queue, 16 partitions", "DELETED when idle, so late gets nothing", "app-1 is lost", "nobody has used it")
}
