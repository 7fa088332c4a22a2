// Package child is the Go contenders' side of a trial.
package child

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"example.com/queuelab/bench/internal/workload"
)

// Reply is what a contender prints after one trial.
type Reply struct {
	Count            int     `json:"count"`   // Events or messages.
	Seconds          float64 `json:"seconds"` // CPU time, without start-up and the filling of a hold's queue.
	Clock            float64 `json:"clock"`   // Hold: simulated seconds.
	Allocations      uint64  `json:"allocations"`
	workload.Outcome         // Peek-lock and round trips.
}

// Model is how a contender runs each workload.
type Model struct {
	Hold                 func(pending int, shape workload.Shape) workload.Hold
	Timers               func(pending int) workload.Hold
	PeekLock, RoundTrips func(messages int) (Reply, error)
}

// Run does one trial. Besides the peers' arguments it takes a shape's number after those of hold, and
// "timers PENDING SECONDS".
func (m Model) Run(args []string) (Reply, error) {
	var (
		kind    string
		size    int
		seconds float64
		shape   workload.Shape
	)
	words := strings.NewReader(strings.Join(args, " "))
	if _, err := fmt.Fscan(words, &kind, &size, &seconds, &shape); err != nil && !errors.Is(err, io.EOF) {
		return Reply{}, err
	}
	switch kind {
	case "hold":
		return timeHold(m.Hold(size, shape), seconds), nil
	case "timers":
		return timeHold(m.Timers(size), seconds), nil
	case "peek-lock":
		return m.PeekLock(size)
	case "round-trips":
		return m.RoundTrips(size)
	}
	return Reply{}, fmt.Errorf("no such workload: %q", args)
}

// Finish prints the reply, or exits with the error.
func Finish(r Reply, err error) {
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(r)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func timeHold(hold workload.Hold, seconds float64) (r Reply) {
	const batch = 10_000 // Events between looks at the CPU clock.
	for start := CPUSeconds(); r.Seconds < seconds; r.Seconds = CPUSeconds() - start {
		r.Clock = hold.Fire(batch).Seconds()
		r.Count += batch
	}
	return r
}

// CPUSeconds is the process's user and system time, garbage collection included.
func CPUSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for a bad argument.
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}
