// Twins runs each scenario twice: simulated, and with Microsoft's .NET library on the served brokers. It fails if they differ.
//
//	twins [-v] [-rounds N] PROGRAM.dll SCENARIO...
//
// .ci/checks/twins.sh builds both programs, and runs this one.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"sync"
	"time"
)

const (
	// stagger keeps the twins from being busy at the same moments.
	stagger = 230 * time.Millisecond
	// patience ends a round in which a process hangs.
	patience = 5 * time.Minute
)

func main() {
	log.SetFlags(0)
	verbose := flag.Bool("v", false, "print the events of both runs, also if they agree")
	rounds := flag.Int("rounds", 3, "the most runs of a twin that differs: a busy machine can make one late, but a wrong client never agrees")
	flag.Parse()
	if flag.NArg() < 2 {
		log.Fatal("usage: twins [-v] [-rounds N] PROGRAM.dll SCENARIO...")
	}
	if err := check(flag.Arg(0), flag.Args()[1:], *rounds, *verbose); err != nil {
		log.Fatal(err)
	}
}

// outcome is a twin with its latest real run.
type outcome struct {
	*twin
	real *realRun
	comparison
}

func (o *outcome) agrees() bool { return len(o.differences) == 0 }

func check(program string, paths []string, rounds int, verbose bool) error {
	var outcomes []*outcome
	for _, path := range paths {
		t, err := loadTwin(context.Background(), path)
		if err != nil {
			return err
		}
		outcomes = append(outcomes, &outcome{twin: t})
	}
	for round, waiting := 1, outcomes; len(waiting) > 0; round++ {
		if err := runTogether(program, waiting); err != nil {
			return err
		}
		var again []*outcome
		for _, o := range waiting {
			if !o.agrees() && round < rounds {
				fmt.Printf("%s runs again, because it differs: %s\n", o.name, o.differences[0])
				again = append(again, o)
			}
		}
		waiting = again
	}
	return printOutcomes(outcomes, verbose)
}

// runTogether runs twins at the same time, since they mostly wait. Those with no crash share a process.
func runTogether(program string, outcomes []*outcome) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	shared, err := startProcess(ctx, program)
	if err != nil {
		return err
	}
	for _, o := range outcomes {
		if o.real, err = newRealRun(ctx, o.twin, program, shared); err != nil {
			return fmt.Errorf("%s: %w", o.name, err)
		}
	}
	var group sync.WaitGroup
	errs := make([]error, len(outcomes))
	for i, o := range outcomes {
		group.Go(func() {
			time.Sleep(time.Duration(i) * stagger)
			errs[i] = o.real.play()
		})
	}
	group.Wait()
	if err := errors.Join(append(errs, shared.kill())...); err != nil {
		return err
	}
	for _, o := range outcomes {
		if err := o.real.finish(); err != nil {
			return fmt.Errorf("%s: %w", o.name, err)
		}
		o.comparison = o.compare(o.real.history)
	}
	return nil
}
