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
	*twin
	crashes   []model.Fault
	processes []*process // the first, and one for each restart
	server    *serve.Server
	network   *network

	history history
	errors  []report // that the processor gave to its error handler
}

// newRealRun warms up the processes that crashes need. One that serve started again would be cold, and so late.
func newRealRun(ctx context.Context, t *twin, program string, shared *process) (*realRun, error) {
	r := &realRun{twin: t}
	r.crashes = slices.DeleteFunc(slices.Clone(t.scenario.Faults), func(f model.Fault) bool { return f.Kind != model.Crash })
	for range r.crashes {
		p, err := startProcess(ctx, program)
		if err != nil {
			return nil, err
		}
		r.processes = append(r.processes, p)
	}
	r.processes = append(r.processes, shared) // No crash of this twin is left by then.
	return r, nil
}

// served is the scenario for the brokers. The faults of its clients go to the real ones.
func (t *twin) served() *model.Scenario {
	s := *t.scenario
	s.Producers, s.Consumers, s.Faults, s.Expect, s.Until = nil, nil, nil, nil, model.Never
	for _, f := range t.scenario.Faults {
		if f.Kind.IsOfClient() {
			f.Target = model.RealClients
		}
		if f.Kind != model.Crash {
			s.Faults = append(s.Faults, f)
		}
	}
	return &s
}

// play returns at the scenario's until. The brokers stay up, so that clients in the shared process stay quiet.
func (r *realRun) play() (err error) {
	if r.server, err = serve.Start(serve.Config{Scenario: r.served(), Observers: []func(model.Event){r.observe}}); err != nil {
		return err
	}
	address, _, _ := r.server.Addresses()
	if r.network, err = startNetwork(address, r.scenario.ServiceBus.Latency); err != nil {
		return err
	}
	planned := r.plan
	planned.ConnectionString = strings.Replace(r.server.ServiceBusConnectionString(), address, r.network.Addr().String(), 1)
	planned.Zero = time.Now().Add(-r.server.Now())
	waitUntil := func(at time.Duration) { time.Sleep(at - r.server.Now()) }
	if err := r.processes[0].play(planned); err != nil {
		return err
	}
	for i, crash := range r.crashes {
		waitUntil(crash.At)
		if err := r.processes[i].kill(); err != nil {
			return err
		}
		waitUntil(crash.At + crash.For)
		if err := r.processes[i+1].play(planned.restartedAt(crash.At)); err != nil {
			return err
		}
	}
	waitUntil(r.scenario.Until)
	return nil
}

func (r *realRun) observe(e model.Event) {
	if e.At < r.scenario.Until && !slices.Contains(reportedKinds, e.Kind) {
		r.history = append(r.history, e)
	}
}

// finish adds the program's reports to the brokers' events. All of its processes must have ended.
func (r *realRun) finish() error {
	r.network.Close()
	r.server.Close()
	if _, err := r.server.Result(); err != nil {
		return err
	}
	for _, p := range r.processes {
		for _, line := range p.reports {
			switch e, isEvent := line.event(); {
			case line.Twin != r.name || seconds(line.At) >= r.scenario.Until:
			case isEvent:
				r.history = append(r.history, e)
			default:
				r.errors = append(r.errors, line)
			}
		}
	}
	slices.SortStableFunc(r.history, func(a, b model.Event) int { return cmp.Compare(a.At, b.At) })
	return nil
}
