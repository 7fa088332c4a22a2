// Package world plays one scenario: it makes the service and the clients, runs the event loop, and causes the faults.
package world

import (
	"errors"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/client"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
)

// flushEvery is how many records are read at a time. More would not fit the data cache, and with fewer the ledger and
// the clients would push each other out of the instruction cache.
const flushEvery = 400

// The world's own events have a bit that no client's has.
const (
	tick        engine.Event = 1 << client.EventBits // only makes its instant happen
	realRestart              = tick + 1              // the real clients' process may start again
	firstFault               = tick + 2              // plus the fault's index
)

// Config is what a world is made from.
type Config struct {
	Scenario *model.Scenario
	Seed     uint64
	Verbose  bool // see [history.Log]
	// SkipsIdleTime has idle polls counted, and not played. See [client.IdleSkipper].
	SkipsIdleTime bool
	// Read is given the records so far, now and then. An error stops the run.
	Read func(*history.Log) error
}

// World is one run of one scenario.
type World struct {
	Service *service.Service
	Clients *client.Pool

	scenario    *model.Scenario
	clock       *engine.Engine
	network     network
	seed        uint64
	faults      []*fault
	faultsAlike map[string]int // how many there are of each kind and target
	read        func(*history.Log)

	now   time.Duration // -1 before the first instant
	ended bool
	// The timer that makes the instant of the service's next deadline happen.
	wakeAt    time.Duration
	wakeTimer engine.Timer
	// Before plainUntil, no deadline passes and the run does not stop.
	plainUntil time.Duration
	// The loop looks at the end of this instant: to stop there, or to skip idle time.
	lookAt  time.Duration
	flushAt int // records
	idle
}

// New makes a world at time 0, before anything has happened.
func New(c Config) (*World, error) {
	s := c.Scenario
	newIDs := &engine.RandSource{Stream: engine.StreamFor(c.Seed, "newid", "")}
	w := newWorld(s, c.Seed, service.New(service.Config{
		Run: Definition(s, c.Seed), Epoch: model.SimulatedEpoch(), Random: newIDs, Verbose: c.Verbose, StorageLag: StorageLag(s),
	}))
	w.Service.Log.CountsCalls, w.skips = !c.Verbose, c.SkipsIdleTime
	w.read = func(log *history.Log) {
		if err := c.Read(log); err != nil {
			w.Clients.Fail(err)
		}
	}
	if err := w.Service.CreateEntities(s); err != nil {
		return nil, err
	}
	if err := w.start(newIDs); err != nil {
		return nil, err
	}
	return w, nil
}

// Definition is what a run of a scenario announces first.
func Definition(s *model.Scenario, seed uint64) model.RunDefinition {
	return model.RunDefinition{
		Title: s.Title, Variant: s.Variant, Seed: seed, Until: s.Until, ServiceBus: s.ServiceBus, Storage: s.Storage,
		Dependencies: s.Dependencies, Faults: s.Faults, Expect: s.Expect,
	}
}

func newWorld(s *model.Scenario, seed uint64, svc *service.Service) *World {
	w := &World{Service: svc, scenario: s, seed: seed, clock: engine.New(), faultsAlike: map[string]int{}, now: -1, wakeAt: model.Never}
	w.flushAt = flushEvery
	w.network = newNetwork(s, w.clock)
	for i := range s.Faults {
		w.addFault(&s.Faults[i])
	}
	return w
}

// start makes the clients, and schedules them and the faults. The service must have the entities.
func (w *World) start(newIDs filter.Random) (err error) {
	w.Clients, err = client.NewPool(client.Config{
		Scenario: w.scenario, Seed: w.seed, Clock: w.clock, Service: w.Service, Network: &w.network, Random: newIDs,
		FlushIfFull: w.flushIfFull,
	})
	if err != nil {
		return err
	}
	// What is scheduled first goes first within an instant.
	w.clock.At(0, tick)
	if err := w.Clients.Start(); err != nil {
		return errors.Join(err, w.Clients.Close())
	}
	for _, f := range w.faults {
		w.scheduleFault(f)
	}
	w.Clients.WatchGrants()
	return nil
}

// Now is the time of the latest instant.
func (w *World) Now() time.Duration { return max(w.now, 0) }

// Ended reports whether the run is over, or has failed.
func (w *World) Ended() bool { return w.ended || w.Clients.Err() != nil }

// Next is the time of the next instant, or [model.Never] if the run is over.
func (w *World) Next() time.Duration {
	if w.Ended() {
		return model.Never
	}
	return min(w.clock.Peek(), w.scenario.Until)
}

// Run plays every instant up to and including last, or to the end of the run if that comes first.
func (w *World) Run(last time.Duration) error {
	if w.Ended() || last < w.now {
		return w.Clients.Err()
	}
	// A tick at the stopping time keeps the clock from passing it, so that the loop never has to look ahead.
	stop := min(last, w.scenario.Until)
	w.clock.At(stop, tick)
	if over := w.playUntil(stop); over {
		w.ended = true
		w.Service.Stop(w.now)
		w.Clients.End()
	}
	w.Flush()
	return w.Clients.Err()
}

// playUntil is the event loop. It reports whether the run has come to its end.
func (w *World) playUntil(stop time.Duration) (over bool) {
	clock, clients, svc := w.clock, w.Clients, w.Service
	w.plainUntil, w.lookAt = 0, stop
	for clients.Err() == nil {
		ev, ok := clock.Next()
		if !ok {
			return true
		}
		if now := clock.Now(); now < w.plainUntil {
			w.now = now
			svc.SetTime(now)
		} else if over := w.moveTo(now, stop); over {
			return true
		}
		if ev < tick {
			clients.Dispatch(ev)
		} else if ev != tick {
			w.causeFault(w.faults[ev-firstFault])
		}
		if svc.HasDeadlineBefore(w.wakeAt) {
			w.wakeAtDeadline()
		}
		if len(svc.Log.Records) >= w.flushAt {
			w.flushInLoop()
		}
		if (!clients.Busy() || w.now >= w.lookAt) && clock.InstantOver() {
			if w.scenario.Until == model.Never && !clients.Busy() && svc.Unsettled() == 0 && !clients.HasWork() {
				return true
			}
			if w.now == stop {
				return false
			}
			if w.now >= w.lookAt {
				w.lookAt = stop
				w.skipIdleTime()
			}
		}
	}
	return false
}

// moveTo sets the time of the next event, and passes the deadlines up to it. It reports whether that ends the run.
func (w *World) moveTo(now, stop time.Duration) (over bool) {
	if now != w.now {
		w.now = now
		if now == w.scenario.Until {
			return true
		}
		if now >= w.wakeAt {
			w.wakeAt = model.Never
		}
		w.Service.Advance(now) // Deadlines go ahead of all else in an instant.
	}
	w.plainUntil = min(w.wakeAt, stop)
	return false
}

func (w *World) wakeAtDeadline() {
	w.clock.Cancel(w.wakeTimer)
	w.wakeAt = w.Service.NextDeadline()
	w.wakeTimer, w.plainUntil = w.clock.StartTimer(w.wakeAt, tick), min(w.plainUntil, w.wakeAt)
}

func (w *World) flushIfFull() {
	if len(w.Service.Log.Records) >= flushEvery {
		w.Flush()
	}
}

// Flush has the records so far read. It must not be called while a record is being filled in, or from the service.
func (w *World) Flush() {
	w.Service.Flush(w.read)
	w.Clients.CheckLimits()
}
