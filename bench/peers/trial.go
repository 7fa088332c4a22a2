package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"

	"github.com/montanaflynn/stats"

	"example.com/queuelab/bench/peers/internal/child"
)

// reply is what a contender printed after one trial, and what the kernel saw of it.
type reply struct {
	child.Reply
	peakBytes float64 // Resident memory.
}

// trial is one contender on one workload, with its reply from each round.
type trial struct {
	title   string
	command []string
	check   func(child.Reply) error // May be nil.
	replies []reply
}

func (c contender) trial(title string, check func(child.Reply) error, args ...string) *trial {
	return &trial{title: c.name + " on " + title, command: slices.Concat(c.command, args), check: check}
}

func (t *trial) run(ctx context.Context) error {
	cmd := exec.CommandContext(ctx, t.command[0], t.command[1:]...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOMAXPROCS=1"), os.Stderr
	var r reply
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, &r)
	}
	if err == nil && t.check != nil {
		err = t.check(r.Reply)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", t.title, err)
	}
	r.peakBytes = 1024 * float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	t.replies = append(t.replies, r)
	return nil
}

// spread sums up the rounds of a figure.
type spread struct{ median, low, high float64 }

func spreadOf(values []float64) spread {
	median, _ := stats.Median(values) // It fails only for no values.
	return spread{median, slices.Min(values), slices.Max(values)}
}

func (r reply) millionsASecond() float64 { return float64(r.Count) / r.Seconds / 1e6 }

// over sums up a figure that is worked out for each round.
func (t *trial) over(figure func(round int, r reply) float64) spread {
	var figures []float64
	for round, r := range t.replies {
		figures = append(figures, figure(round, r))
	}
	return spreadOf(figures)
}

func (t *trial) rate() spread {
	return t.over(func(_ int, r reply) float64 { return r.millionsASecond() })
}

// against gives t's speed over another's. It pairs them by round, so that a slow minute of the machine's cancels out.
func (t *trial) against(other *trial) spread {
	return t.over(func(round int, r reply) float64 { return r.millionsASecond() / other.replies[round].millionsASecond() })
}
