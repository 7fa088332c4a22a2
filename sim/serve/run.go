package serve

import (
	"fmt"
	"net/http"
	"sync"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/world"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/report/mistake"
	"example.com/queuelab/sim/serve/internal/admin"
	"example.com/queuelab/sim/serve/internal/bus"
	"example.com/queuelab/sim/serve/internal/live"
	"example.com/queuelab/sim/serve/internal/rest"
)

// Bounds on skipping time. docs/faults.md states them.
const (
	maxSkip    = 366 * 24 * time.Hour
	maxRunTime = 100 * maxSkip // well within the range of a time
)

// run is all the state of the services, from the start or from a reset.
type run struct {
	resets         int // before it
	reports        reports
	finder         mistake.Finder
	service        *live.Service
	namespace      *bus.Namespace
	admin, storage http.Handler
	stop           func()
}

func (s *Server) current() *run { return s.run.Load() }

func (s *Server) beginRun(resets int) error {
	definition := world.Definition(&s.scenario, s.scenario.Seed)
	if resets > 0 {
		definition.Variant = fmt.Sprint("reset-", resets)
	}
	r := &run{resets: resets}
	r.service = live.New(definition, s.noThrottle, append(s.observersOf(r), r.finder.Observe)...)
	r.service.FollowWork()
	if err := r.service.Play(&s.scenario, &s.command); err != nil {
		r.service.Stop()
		return err
	}
	r.namespace, r.admin, r.storage = bus.New(r.service, &s.keys), admin.New(r.service, &s.keys), rest.New(r.service, &s.keys)
	r.service.Do(func() { s.cutOnFaults(r.service) })
	stopped := make(chan struct{})
	r.stop = sync.OnceFunc(func() {
		r.service.Stop()
		close(stopped)
	})
	go func() {
		select {
		case <-r.service.Over():
			s.end()
		case <-stopped:
		}
	}()
	s.run.Store(r)
	return nil
}

// Reset begins a new run: the services are as they were at the start, and the time is 0. Every connection is cut.
func (s *Server) Reset() error {
	s.resetting.Lock()
	defer s.resetting.Unlock()
	old := s.current()
	old.stop()
	if err := s.beginRun(old.resets + 1); err != nil {
		return err
	}
	for _, p := range []*port{s.serviceBus, s.admin, s.storage} {
		p.cut()
	}
	s.command.Restart() // The old run may have left it down.
	return nil
}

// Now is the run's time: the wall clock's since the start or the last reset, and all that was skipped.
func (s *Server) Now() (now time.Duration) {
	service := s.current().service
	service.Do(func() { now = service.Now() })
	return now
}

// Over is closed when the run ends by itself: at the scenario's until, or if a simulated client fails.
// The services go on until [Server.Close], with no simulated clients and no faults.
func (s *Server) Over() <-chan struct{} { return s.over }

// Skip moves every deadline this much nearer, but goes no further than the end of the run.
// Times on the wire stay those of the wall clock.
func (s *Server) Skip(by time.Duration) (err error) {
	if by <= 0 || by > maxSkip {
		return fmt.Errorf("a skip must be more than 0, and at most %s", text.Duration(maxSkip))
	}
	service := s.current().service
	service.Do(func() {
		if engine.Add(service.Now(), by) > maxRunTime {
			err = fmt.Errorf("a run can last at most %s; reset it", text.Duration(maxRunTime))
			return
		}
		service.Skip(min(by, max(s.scenario.Until-service.Now(), 0)))
	})
	return err
}
