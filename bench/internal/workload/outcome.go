package workload

import "time"

// Outcome is what a run did, by which it can be checked.
type Outcome struct {
	Acknowledged int     `json:"acknowledged"` // Sends whose reply came back. The bare model of peek-lock has none.
	Completed    int     `json:"completed"`
	Deliveries   int     `json:"deliveries"`
	LatencyMean  float64 `json:"latencyMean"` // Seconds.
}

// tally is all that a bare model measures.
type tally struct {
	acknowledged, completed, deliveries int
	latency                             time.Duration
	histogram                           []int // By millisecond.
}

func newTally() tally { return tally{histogram: make([]int, 1<<16)} }

func (t *tally) complete(latency time.Duration) {
	t.completed++
	t.latency += latency
	t.histogram[min(int(latency.Milliseconds()), len(t.histogram)-1)]++
}

func (t *tally) outcome() Outcome {
	return Outcome{t.acknowledged, t.completed, t.deliveries, t.latency.Seconds() / float64(t.completed)}
}
