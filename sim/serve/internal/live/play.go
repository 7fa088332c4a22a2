package live

import (
	"example.com/queuelab/sim/internal/world"
	"example.com/queuelab/sim/model"
)

// Process is the program that the real clients run in. Its methods are called with the lock held.
type Process interface {
	// Kill ends it, or with silent makes it hang. It reports false if there is no such program.
	Kill(silent bool) bool
	Restart()
}

// realClients implements [world.RealClients].
type realClients struct {
	Process
	disconnect []func()
}

func (r *realClients) Disconnect() {
	for _, cut := range r.disconnect {
		cut()
	}
}

// Play creates a scenario's entities, and starts its producers, consumers and faults. It is the first call, and takes the lock
// itself.
func (l *Service) Play(s *model.Scenario, process Process) (err error) {
	l.mutex.Lock() // The time is still 0.
	defer l.Unlock()
	if err := l.createEntities(s); err != nil {
		return err
	}
	l.real.Process = process
	l.world, err = world.NewServed(s, l.Service, &l.real, l.read)
	return err
}

// createEntities takes one service at a time, because a Storage queue may have the name of a Service Bus entity.
func (l *Service) createEntities(s *model.Scenario) error {
	serviceBus, storage := model.Scenario{Topics: s.Topics, Consumers: s.Consumers}, model.Scenario{}
	for _, q := range s.Queues {
		if q.Service == model.Storage {
			storage.Queues = append(storage.Queues, q)
		} else {
			serviceBus.Queues = append(serviceBus.Queues, q)
		}
	}
	for _, c := range s.Consumers {
		if c.From != "" { // The others are entities themselves, which are made once.
			storage.Consumers = append(storage.Consumers, c)
		}
	}
	if err := l.CreateEntities(&serviceBus); err != nil {
		return err
	}
	return l.CreateEntities(&storage)
}

// OnDisconnect has f called, with the lock held, when a fault breaks the real clients' connections.
func (l *Service) OnDisconnect(f func()) {
	l.real.disconnect = append(l.real.disconnect, func() { l.Later(f) })
}

// LosesReply reports whether the reply to a real client's call of this kind, which leaves now, is lost.
func (l *Service) LosesReply(kind model.CallKinds) bool {
	return l.world != nil && l.world.LosesReply(kind)
}

// AddFault plans a fault that can act. Its times count from now. It needs [Service.Play].
func (l *Service) AddFault(f model.Fault) error { return l.world.AddFault(f) }

// Over is closed when the run has reached its until, or its simulated clients have failed. It needs no lock.
func (l *Service) Over() <-chan struct{} { return l.over }

func (l *Service) noteIfOver() {
	if l.world.Ended() && !l.stopped && !l.isOver {
		l.isOver = true
		close(l.over)
	}
}
