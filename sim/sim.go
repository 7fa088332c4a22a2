// Package sim runs a scenario: it shows what Azure Service Bus and Storage queues would do to its messages.
//
// Load a [model.Scenario] with package scenarios, then [Run] it, or [Start] it and step through. A scenario and a seed
// give the same events and the same result on every platform, observed or not. A run uses one goroutine and never
// changes its scenario, so runs may share one.
package sim

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/ledger"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/internal/world"
	"example.com/queuelab/sim/model"
)

// Option changes how a scenario is run.
type Option func(*Simulation)

// Observe has every event passed to f, in order. Events come in batches, some time after they happen, so f must not
// call the simulation; all of them have come when a method of [Simulation] returns.
func Observe(f func(model.Event)) Option {
	return ObserveAll(func(e model.Event) {
		if !e.Kind.IsAnnouncement() {
			f(e)
		}
	})
}

// ObserveAll is [Observe] with the announcements, as a [Source] gives them.
func ObserveAll(f func(model.Event)) Option {
	return func(s *Simulation) { s.observers = append(s.observers, f) }
}

// SkipIdlePolls lets an observed run skip idle time, as every other run does. Its observers then miss most of the empty polls
// of a stretch in which nothing else happens, but never the first one after a refusal. The result still counts them all.
func SkipIdlePolls() Option { return func(s *Simulation) { s.skipsIdlePolls = true } }

// Run plays a scenario to its end. It stops early, with an error, if ctx ends or the run passes one of the limits in
// package model.
func Run(ctx context.Context, scenario *model.Scenario, seed uint64, options ...Option) (result *model.Result, err error) {
	s, err := Start(scenario, seed, options...)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(s.RunUntil(ctx, model.Never), s.Close()); err != nil {
		return nil, err
	}
	return s.Result()
}

// Simulation is a run in progress. However it is stepped, it comes to what [Run] would.
type Simulation struct {
	variant   string
	world     *world.World
	observers []func(model.Event)
	reader    *historyReader
	cancelled func() error

	skipsIdlePolls bool
}

// Start makes a simulation in which nothing has happened yet. Close it when done.
func Start(scenario *model.Scenario, seed uint64, options ...Option) (*Simulation, error) {
	if i := slices.IndexFunc(scenario.Faults, scenario.TargetsRealClients); i >= 0 {
		return nil, fmt.Errorf("the fault {%s: command} is for real programs, and a simulation has none; "+
			"use simulate serve FILE -- COMMAND, or name a consumer in the fault", scenario.Faults[i].Kind)
	}
	s := &Simulation{variant: scenario.Variant}
	for _, option := range options {
		option(s)
	}
	var err error
	observed := len(s.observers) > 0
	s.world, err = world.New(world.Config{
		Scenario: scenario, Seed: seed, Verbose: observed, SkipsIdleTime: !observed || s.skipsIdlePolls, Read: s.read,
	})
	if err != nil {
		return nil, err
	}
	s.reader = newHistoryReader(s.world.Service.Messages, s.observers)
	s.world.Flush() // the announcements
	return s, nil
}

func (s *Simulation) read(log *history.Log) error {
	if err := s.reader.read(log); err != nil || s.cancelled == nil {
		return err
	}
	return s.cancelled()
}

// Step plays the next instant, whether or not anything comes of it.
func (s *Simulation) Step() error { return s.world.Run(s.Next()) }

// RunUntil plays everything up to and including t. After an error, ctx's too, the simulation cannot go on.
func (s *Simulation) RunUntil(ctx context.Context, t time.Duration) error {
	s.cancelled = s.checkFor(ctx)
	defer func() { s.cancelled = nil }()
	return s.world.Run(t)
}

// Now is the simulated time.
func (s *Simulation) Now() time.Duration { return s.world.Now() }

// Next is the time that [Simulation.Step] would move to, or [model.Never] if the run is over.
func (s *Simulation) Next() time.Duration { return s.world.Next() }

// Done reports whether the run is over, or has failed.
func (s *Simulation) Done() bool { return s.world.Ended() }

// Crash kills an instance of a consumer now, as a fault would. Instances count from 1; [model.AllInstances] is all.
func (s *Simulation) Crash(consumer string, instance int, down time.Duration) error {
	return s.world.Crash(consumer, instance, down)
}

// Result returns the figures so far, having checked that they account for every message.
func (s *Simulation) Result() (*model.Result, error) {
	if err := s.world.Clients.Err(); err != nil {
		return nil, err
	}
	return s.reader.ledger.Result(s.Now(), s.world.Service.Pending())
}

// Close closes any files of recorded traffic. The result can still be read.
func (s *Simulation) Close() error { return s.world.Clients.Close() }

// historyReader gives a service's records to the ledger, and as events to any observers.
type historyReader struct {
	ledger    *ledger.Ledger
	decoder   *history.Decoder
	observers []func(model.Event)
}

func newHistoryReader(messages *message.Store, observers []func(model.Event)) *historyReader {
	return &historyReader{ledger.New(messages.SessionName), history.NewDecoder(messages), observers}
}

func (r *historyReader) read(log *history.Log) error {
	verdicts := r.ledger.Read(log)
	if err := r.ledger.Err(); err != nil || len(r.observers) == 0 {
		return err
	}
	observe := r.observers[0] // An event is large, and each call copies it.
	if len(r.observers) > 1 {
		observe = r.observeWithAll
	}
	r.decoder.Decode(log, verdicts, observe)
	return nil
}

func (r *historyReader) observeWithAll(e model.Event) {
	for _, observe := range r.observers {
		observe(e)
	}
}
