// Package live puts the service on the wall clock, and lets many goroutines share it.
package live

import (
	"math/rand/v2"
	"sync"
	"time"

	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/ledger"
	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/internal/world"
	"example.com/queuelab/sim/model"
)

// ClientName is what the history calls every real client.
const ClientName = model.RealClients

// Service is a [service.Service] behind a lock. Taking the lock moves its time to the present, and a timer passes the
// deadlines that come between calls. Only Lock, Do and Stop may be called without the lock.
type Service struct {
	*service.Service

	mutex   sync.Mutex
	clock   clock
	timer   *time.Timer
	wakesAt time.Duration
	stopped bool
	later   []func()

	world  *world.Served // nil before Play
	real   realClients
	over   chan struct{}
	isOver bool

	ledger    *ledger.Ledger
	decoder   *history.Decoder
	observers []func(model.Event)
	refusals  map[Refused]int64
	watchers  []func(model.EntityID)
	read      func(*history.Log)
}

// Refused is a kind of call that was refused for one cause.
type Refused struct {
	Operation model.Operation
	Cause     model.Cause
}

// New makes services with no entities. Their time 0 is now. The observers get every event with the lock held, so they
// must not wait, or make a call.
func New(run model.RunDefinition, noThrottle bool, observers ...func(model.Event)) *Service {
	l := &Service{
		clock: clock{started: time.Now()}, wakesAt: model.Never, over: make(chan struct{}), observers: observers,
		refusals: map[Refused]int64{},
	}
	if run.Until == 0 {
		run.Until = model.Never
	}
	l.Service = service.New(service.Config{
		Run: run, Epoch: l.clock.started.UTC(), Random: rand.NewPCG(rand.Uint64(), rand.Uint64()), NoThrottle: noThrottle,
		Verbose: len(observers) > 0, StorageLag: world.StorageLag(&model.Scenario{Faults: run.Faults, Storage: run.Storage}),
	})
	l.ledger, l.decoder, l.read = ledger.New(l.Messages.SessionName), history.NewDecoder(l.Messages), l.readLog
	l.timer = time.AfterFunc(model.Never, func() { l.Do(func() { l.wakesAt = model.Never }) })
	return l
}

// Lock takes the lock, and passes every deadline up to the present.
func (l *Service) Lock() {
	l.mutex.Lock()
	l.advance()
}

func (l *Service) advance() {
	if l.world == nil {
		l.Advance(l.clock.now())
	} else {
		l.world.Advance(l.clock.now())
	}
	l.runLater()
}

// Unlock does what was left for later, reads the history, and gives the lock back.
func (l *Service) Unlock() {
	defer l.mutex.Unlock()
	for len(l.later) > 0 || len(l.Log.Records) > 0 {
		l.runLater()
		l.Flush(l.read)
	}
	next := l.NextDeadline()
	if l.world != nil {
		next = l.world.Next()
		l.noteIfOver()
	}
	if next < l.wakesAt && !l.stopped {
		l.wakesAt = next
		l.timer.Reset(next - l.Now())
	}
}

// Do calls f with the lock held. F must not wait for a peer.
func (l *Service) Do(f func()) {
	l.Lock()
	defer l.Unlock()
	f()
}

// Later calls f before the lock is next given back. It is for a listener, which may make no call itself.
func (l *Service) Later(f func()) { l.later = append(l.later, f) }

func (l *Service) runLater() {
	for i := 0; i < len(l.later); i++ { // One can add more.
		l.later[i]()
	}
	clear(l.later)
	l.later = l.later[:0]
}

// Watch has f called, with the lock held, after an entity is created, changed or deleted.
func (l *Service) Watch(f func(model.EntityID)) { l.watchers = append(l.watchers, f) }

func (l *Service) readLog(log *history.Log) {
	if verdicts := l.ledger.Read(log); len(l.observers) > 0 {
		l.decoder.Decode(log, verdicts, l.observe)
	}
	for i := range log.Records {
		switch r := &log.Records[i]; {
		case r.Kind == model.EventCall && r.Cause != model.None:
			l.refusals[Refused{r.Operation, r.Cause}]++
		case r.Kind == model.EventEntity || r.Kind == model.EventEntityDelete:
			for _, watch := range l.watchers {
				id := r.Entity
				l.Later(func() { watch(id) })
			}
		}
	}
}

func (l *Service) observe(e model.Event) {
	for _, observe := range l.observers {
		observe(e)
	}
}

// Result returns the figures so far, having checked that they account for every message.
func (l *Service) Result() (*model.Result, error) {
	if l.world != nil && l.world.Err() != nil {
		return nil, l.world.Err()
	}
	l.Flush(l.read)
	return l.ledger.Result(l.Now(), l.Pending())
}

// CountRefusal counts one that never reached the service, such as that of a token.
func (l *Service) CountRefusal(op model.Operation, cause model.Cause) {
	l.refusals[Refused{op, cause}]++
}

// Refusals counts the refused calls up to the last Result or Unlock. The map is not to be changed.
func (l *Service) Refusals() map[Refused]int64 { return l.refusals }

// Stop ends the timer, the simulated clients and the faults. Observers get no later event.
func (l *Service) Stop() {
	l.Do(func() {
		l.stopped = true
		l.timer.Stop()
		if l.world != nil {
			l.world.Stop()
		}
		l.Flush(l.read)
		l.observers = nil
	})
}
