package world

import (
	"errors"
	"fmt"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/client"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
)

// maxFaults bounds those that a run is given while it goes on. docs/faults.md states it.
const maxFaults = 100_000

// RealClients is how faults reach the clients that are not simulated. Its methods must make no call of the service.
type RealClients interface {
	// Kill ends their process, or with silent makes it hang. It reports false if they have none.
	Kill(silent bool) bool
	Restart()
	Disconnect()
}

// Served is a world that shares its service with real clients. It is told the time, and their calls come in between.
// The scenario has only the producers and consumers that are to be played, and the faults that can act.
type Served struct {
	world *World
	real  RealClients

	losesReply client.ReplyLoss
	process    *service.Client // stands for the real clients in the records of faults; nil before the first
	upAt       time.Duration   // when their process starts again; 0 while it runs
}

// NewServed starts a world on a service that has its entities, and is at time 0. Read is given the records when there are many.
func NewServed(s *model.Scenario, svc *service.Service, real RealClients, read func(*history.Log)) (*Served, error) {
	w := newWorld(s, s.Seed, svc)
	w.read, w.network.changes = read, true
	if err := w.start(&engine.RandSource{Stream: engine.StreamFor(s.Seed, "newid", "")}); err != nil {
		return nil, err
	}
	return &Served{world: w, real: real, losesReply: w.network.ReplyLoss(model.RealClients)}, nil
}

// Next is the time at which something next happens by itself.
func (s *Served) Next() time.Duration {
	w := s.world
	if w.ended {
		return w.Service.NextDeadline()
	}
	return min(w.clock.Peek(), w.Service.NextDeadline(), w.scenario.Until)
}

// Advance plays everything up to and including now. The service goes on after the world has ended.
func (s *Served) Advance(now time.Duration) {
	w := s.world
	if !w.ended {
		s.playUntil(min(max(now, w.now), w.scenario.Until))
		if w.Clients.Err() != nil || w.now == w.scenario.Until {
			s.Stop()
		}
	}
	w.Service.Advance(now)
}

// playUntil keeps the engine's time and the service's the same, since either may cause something in the other.
func (s *Served) playUntil(stop time.Duration) {
	w := s.world
	for (w.now < stop || !w.clock.InstantOver()) && w.Clients.Err() == nil {
		if next := max(min(w.Service.NextDeadline(), stop), w.clock.Now()); next < w.clock.Peek() {
			w.clock.At(next, tick)
		}
		ev, _ := w.clock.Next()
		if w.now = w.clock.Now(); w.now == w.scenario.Until {
			return
		}
		w.Service.Advance(w.now)
		switch {
		case ev < tick:
			w.Clients.Dispatch(ev)
			w.flushIfFull()
		case ev == realRestart:
			s.restart()
		case ev != tick:
			s.causeFault(w.faults[ev-firstFault])
		}
	}
}

// Stop ends the simulated clients and the faults.
func (s *Served) Stop() {
	if w := s.world; !w.ended {
		w.ended = true
		w.Service.Advance(w.now)
		w.Clients.End()
		w.Clients.Fail(w.Clients.Close())
	}
}

// Ended reports whether the run has reached its until, has failed, or was stopped.
func (s *Served) Ended() bool { return s.world.ended }

// Err is what stopped the simulated clients, if anything did.
func (s *Served) Err() error { return s.world.Clients.Err() }

// LosesReply reports whether the reply to a real client's call of this kind, which leaves now, is lost.
func (s *Served) LosesReply(kind model.CallKinds) bool {
	return !s.world.ended && s.losesReply(kind, 0, 0)
}

// AddFault plans a fault that can act. Its times count from now.
func (s *Served) AddFault(f model.Fault) error {
	w := s.world
	switch {
	case w.ended:
		return errors.New("the run is over")
	case len(w.faults) >= maxFaults:
		return fmt.Errorf("this run has had %d faults, which is the limit; reset it", maxFaults)
	}
	now := w.clock.Now()
	f.At, f.During = engine.Add(now, f.At), model.Window{From: engine.Add(now, f.During.From), To: engine.Add(now, f.During.To)}
	w.scheduleFault(w.addFault(&f))
	s.Advance(now)
	return nil
}

func (s *Served) causeFault(f *fault) {
	switch w := s.world; {
	case f.Target == model.RealClients && f.Kind == model.Crash:
		s.crash(f)
	case f.Target == model.RealClients && f.Kind == model.Disconnect:
		s.record(model.EventDisconnect)
		s.real.Disconnect()
	default:
		w.causeFault(f)
	}
}

func (s *Served) crash(f *fault) {
	w := s.world
	if s.real.Kill(f.Silent) {
		s.upAt = max(s.upAt, engine.Add(w.now, f.For), 1)
		r := s.record(model.EventCrash)
		if r.Until = s.upAt; f.Silent {
			r.Cause = model.SilentCrash
		}
		w.clock.At(s.upAt, realRestart)
	}
	if f.Every != nil {
		w.scheduleRepeat(f, w.now)
	}
}

func (s *Served) restart() {
	if s.upAt == s.world.now { // A later crash may have put it off.
		s.upAt = 0
		s.record(model.EventRestart)
		s.real.Restart()
	}
}

func (s *Served) record(kind model.EventKind) *history.Record {
	svc := s.world.Service
	if s.process == nil {
		s.process = svc.Connect(model.ClientDefinition{Name: model.RealClients, Instance: 1}, nil, nil)
	}
	r := svc.Log.Add(svc.Now(), kind, 0, 0)
	r.Client = s.process.ID()
	return r
}
