// Twins runs each scenario twice: simulated, and with Microsoft's .NET library on the served brokers. It fails if they differ.
//
//	twins [-v] PROGRAM.dll SCENARIO...
//
// .ci/checks/twins.sh builds both programs, and runs this one.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"runtime"
	"sync"
	"time"
)

const (
	// stagger keeps the twins from being busy at the same moments.
	stagger = 230 * time.Millisecond
	// A twin that differs is run again only if the machine held it up for this long, and only so often.
	longStall = 250 * time.Millisecond
	maxRounds = 3
	// patience ends a round in which a process hangs.
	patience = 5 * time.Minute
)

func main() {
	log.SetFlags(0)
	verbose := flag.Bool("v", false, "print the events of both runs, also if they agree")
	flag.Parse()
	if flag.NArg() < 2 {
		log.Fatal("usage: twins [-v] PROGRAM.dll SCENARIO...")
	}
	if err := check(flag.Arg(0), flag.Args()[1:], *verbose); err != nil {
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

func check(program string, paths []string, verbose bool) error {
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
			if !o.agrees() && o.real.stalled >= longStall && round < maxRounds {
				fmt.Printf("%s differs, but the machine held it up for %v. It runs again.\n", o.name, o.real.stalled.Round(time.Millisecond))
				again = append(again, o)
			}
		}
		waiting = again
	}
	return printOutcomes(outcomes, verbose)
}

// runTogether runs twins at the same time, since they mostly wait. All are warm before the first one starts.
func runTogether(program string, outcomes []*outcome) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	processes, cores := make([][]*process, len(outcomes)), make(chan struct{}, runtime.NumCPU())
	err := inParallel(outcomes, func(i int, o *outcome) (err error) {
		cores <- struct{}{}
		defer func() { <-cores }()
		processes[i], err = o.warmUp(ctx, program)
		return err
	})
	if err != nil {
		return err
	}
	return inParallel(outcomes, func(i int, o *outcome) (err error) {
		time.Sleep(time.Duration(i) * stagger)
		if o.real, err = o.runReal(processes[i]); err == nil {
			o.comparison = o.compare(o.real.history)
		}
		return err
	})
}

func inParallel(outcomes []*outcome, f func(int, *outcome) error) error {
	var group sync.WaitGroup
	errs := make([]error, len(outcomes))
	for i, o := range outcomes {
		group.Go(func() {
			if err := f(i, o); err != nil {
				errs[i] = fmt.Errorf("%s: %w", o.name, err)
			}
		})
	}
	group.Wait()
	return errors.Join(errs...)
}
