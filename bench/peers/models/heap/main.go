// Command heap runs a trial on Go's container/heap. It is a program of its own so that its own default.pgo guides its build.
package main

import (
	"os"

	"example.com/queuelab/bench/internal/workload"
	"example.com/queuelab/bench/peers/internal/child"
)

func main() {
	child.Finish(child.Model{
		Hold:       workload.HeapHold,
		Timers:     workload.HeapTimers,
		PeekLock:   timed(workload.HeapPeekLock),
		RoundTrips: timed(workload.HeapRoundTrips),
	}.Run(os.Args[1:]))
}

func timed(run func(messages int) workload.Outcome) func(int) (child.Reply, error) {
	return func(messages int) (child.Reply, error) {
		start := child.CPUSeconds()
		outcome := run(messages)
		return child.Reply{Count: outcome.Completed, Seconds: child.CPUSeconds() - start, Outcome: outcome}, nil
	}
}
