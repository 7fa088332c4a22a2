package workload

import "time"

// The peek-lock workload, as in bench-peek-lock.yaml.
const (
	ArrivalsPerSecond = 7.128
	Workers           = 8
	MeanWork          = time.Second
	FailureChance     = 0.01
	lockDuration      = 30 * time.Second
)

// The events of the bare model. Those of a worker have its number added.
const (
	workEnds    = 0
	lockExpires = Workers
	arrives     = 2 * Workers
)

// HeapPeekLock runs a bare model of the peek-lock workload on the baseline: no broker, ledger or metrics beyond a
// histogram of latency. The models in peers/models follow it step by step.
func HeapPeekLock(messages int) Outcome {
	var (
		loop    heapLoop
		delays  = newDelays(Exponential)
		backlog []time.Duration // When each waiting message arrived.
		idle    []int
		workers [Workers]struct {
			arrival time.Duration
			lock    *heapEvent
		}
		tally   = newTally()
		arrived int
	)
	for i := range workers {
		idle = append(idle, i)
	}
	meanGap := time.Second * 1000 / (1000 * ArrivalsPerSecond)
	loop.after(delays.draw().Exponential(meanGap), arrives)
	for len(loop.events) > 0 {
		switch what := loop.next(); {
		case what == arrives:
			backlog = append(backlog, loop.now)
			arrived++
			if arrived < messages {
				loop.after(delays.draw().Exponential(meanGap), arrives)
			}
		case what >= lockExpires:
			w := &workers[what-lockExpires]
			backlog, w.lock = append(backlog, w.arrival), nil
		default:
			idle = append(idle, what)
			w := &workers[what]
			if w.lock == nil {
				break
			}
			loop.cancel(w.lock)
			if delays.draw().Chance(FailureChance) {
				backlog = append(backlog, w.arrival)
				break
			}
			tally.complete(loop.now - w.arrival)
		}
		for len(backlog) > 0 && len(idle) > 0 {
			i := idle[len(idle)-1]
			workers[i].arrival, workers[i].lock = backlog[0], loop.after(lockDuration, lockExpires+i)
			loop.after(delays.draw().Exponential(MeanWork), workEnds+i)
			backlog, idle = backlog[1:], idle[:len(idle)-1]
			tally.deliveries++
		}
	}
	return tally.outcome()
}
