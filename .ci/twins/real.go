package main

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve"
)

// realRun is a twin's run with the .NET library.
type realRun struct {
	history history
	errors  []report      // that the processor gave to its error handler
	stalled time.Duration // the longest that the machine kept the harness or the program waiting
}

// crashes are played by the harness, since a process that serve starts again would be cold, and so late.
func (t *twin) crashes() []model.Fault {
	return slices.DeleteFunc(slices.Clone(t.scenario.Faults), func(f model.Fault) bool { return f.Kind != model.Crash })
}

// warmUp starts a process for the start of the run, and one for each restart.
func (t *twin) warmUp(ctx context.Context, program string) ([]*process, error) {
	var processes []*process
	for range 1 + len(t.crashes()) {
		p, err := startProcess(ctx, program)
		if err != nil {
			return nil, err
		}
		processes = append(processes, p)
	}
	return processes, nil
}

// served is the scenario for the brokers. The faults of its clients go to the real ones.
func (t *twin) served() *model.Scenario {
	s := *t.scenario
	s.Producers, s.Consumers, s.Faults, s.Expect, s.Until = nil, nil, nil, nil, model.Never
	for _, f := range t.scenario.Faults {
		if f.Kind == model.LoseReplies || f.Kind == model.Disconnect {
			f.Target = model.RealClients
		}
		if f.Kind != model.Crash {
			s.Faults = append(s.Faults, f)
		}
	}
	return &s
}

func (t *twin) runReal(processes []*process) (*realRun, error) {
	var brokers history
	observe := func(e model.Event) {
		if !slices.Contains(reportedKinds, e.Kind) {
			brokers = append(brokers, e)
		}
	}
	server, err := serve.Start(serve.Config{Scenario: t.served(), Observers: []func(model.Event){observe}})
	if err != nil {
		return nil, err
	}
	run := &realRun{}
	err = t.play(server, processes, run)
	server.Close()
	if err != nil {
		return nil, err
	}
	if _, err := server.Result(); err != nil {
		return nil, err
	}
	run.history = slices.Clone(brokers)
	for _, p := range processes {
		run.addReports(p.reports)
	}
	run.history = slices.DeleteFunc(run.history, func(e model.Event) bool { return e.At >= t.scenario.Until })
	slices.SortStableFunc(run.history, func(a, b model.Event) int { return cmp.Compare(a.At, b.At) })
	return run, nil
}

func (t *twin) play(server *serve.Server, processes []*process, run *realRun) error {
	address, _, _ := server.Addresses()
	network, err := startNetwork(address, t.scenario.ServiceBus.Latency)
	if err != nil {
		return err
	}
	defer network.Close()
	planned := t.plan
	planned.ConnectionString = strings.Replace(server.ServiceBusConnectionString(), address, network.Addr().String(), 1)
	planned.Zero = time.Now().Add(-server.Now())
	waitUntil := func(at time.Duration) { run.sleepUntil(planned.Zero.Add(at)) }
	run.stalled = server.Now()
	if err := processes[0].play(planned); err != nil {
		return err
	}
	for i, crash := range t.crashes() {
		waitUntil(crash.At)
		if err := processes[i].kill(); err != nil {
			return err
		}
		waitUntil(crash.At + crash.For)
		if err := processes[i+1].play(planned.restartedAt(crash.At)); err != nil {
			return err
		}
	}
	waitUntil(t.scenario.Until)
	return processes[len(processes)-1].kill()
}

// sleepUntil sleeps in short steps, to notice a stall.
func (r *realRun) sleepUntil(end time.Time) {
	for time.Now().Before(end) {
		step := min(time.Until(end), 100*time.Millisecond)
		due := time.Now().Add(step)
		time.Sleep(step)
		r.stalled = max(r.stalled, time.Since(due))
	}
}

func (r *realRun) addReports(reports []report) {
	for _, line := range reports {
		switch e, isEvent := line.event(); {
		case isEvent:
			r.history = append(r.history, e)
		case line.Kind == "stall":
			r.stalled = max(r.stalled, seconds(line.Span))
		default:
			r.errors = append(r.errors, line)
		}
	}
}
