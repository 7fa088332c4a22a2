// Package service is Azure as a client meets it: one Service Bus namespace and one Storage account. It is the only caller
// of the brokers, and adds names, ranges, rights, outages and billing to them.
//
// A [Service] has no clock and does no I/O. It is told the time, and writes what happens to a history. It trusts no
// caller: a wrong id, token or size is refused with a [model.Cause], and changes no entity. It belongs to one goroutine.
package service

import (
	"time"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/budget"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/internal/servicebus"
	"example.com/queuelab/sim/internal/storagequeue"
	"example.com/queuelab/sim/model"
)

// Config is what a service is made from.
type Config struct {
	Run     model.RunDefinition
	Epoch   time.Time     // the date of time 0
	Random  filter.Random // for a rule's newid()
	Verbose bool          // see [history.Log]
	// StorageLag is what an unplanned failover of Storage can undo. The account has to remember its deletes for that long.
	StorageLag time.Duration
	// NoThrottle lifts the tier's credits and Storage's targets.
	NoThrottle bool
}

// Service holds the entities, the clients and the brokers.
type Service struct {
	// Simulated clients make their messages in the store, and add their own records to the log.
	Log      history.Log
	Messages *message.Store
	Budget   budget.Budget

	run      model.RunDefinition
	epoch    time.Time
	now      time.Duration
	stopped  bool
	bus      servicebus.Namespace
	account  storagequeue.Account
	storage  storageSettings
	literals *message.Literals
	billed   [model.OperationCount]int32
	outages  [model.NoService]model.Window // the latest of each service

	faultWatchers []func(model.FaultKind, model.EntityID)

	nextIdleCheck time.Duration // no entry of idleChecks is earlier
	idleChecks    container.PriorityQueue

	directory
	clients   []*Client // by id, less 1
	links     container.Slab[link]
	linkLinks container.Links // of each client's links that wait
	lastLink  uint64
	paused    []Link // during a skip
	request   servicebus.Request
}

// New makes a service with no entities, at time 0.
func New(c Config) *Service {
	s := &Service{Log: history.Log{Verbose: c.Verbose}, run: c.Run, epoch: c.Epoch, directory: newDirectory()}
	s.nextIdleCheck, s.billed = model.Never, billedOperations(c.Run.ServiceBus.Tier)
	s.Messages = message.NewStore(&s.Budget)
	s.literals = message.NewLiterals(s.Messages)
	s.bus = *servicebus.New(servicebus.Config{
		Namespace: c.Run.ServiceBus, Epoch: c.Epoch, Log: &s.Log, Messages: s.Messages, Budget: &s.Budget, Random: c.Random,
	})
	s.account = *storagequeue.NewAccount(&s.Log, s.Messages, &s.Budget, c.StorageLag)
	if c.NoThrottle {
		s.bus.LiftThrottle()
		s.account.LiftThrottle()
	}
	s.announce(model.EventStart, 0, model.Definition{Run: &c.Run})
	return s
}

func (s *Service) announce(kind model.EventKind, entity model.EntityID, d model.Definition) *history.Record {
	return s.Log.AddDetailed(s.now, kind, entity, history.Detail{Definition: &d})
}

// Now is the time at which calls take place.
func (s *Service) Now() time.Duration { return s.now }

// Date is the date of a time, as rules and clients see it.
func (s *Service) Date(t time.Duration) time.Time { return s.epoch.Add(t) }

// TimeOf is the reverse of Date. A date too far ahead gives [model.Never].
func (s *Service) TimeOf(date time.Time) time.Duration { return date.Sub(s.epoch) }

// Namespace returns the settings of the Service Bus namespace.
func (s *Service) Namespace() *model.Namespace { return &s.run.ServiceBus }

// NextDeadline is a time before which nothing will happen by itself.
func (s *Service) NextDeadline() time.Duration {
	return min(s.bus.NextDeadline(), s.account.NextDeadline(), s.nextIdleCheck)
}

// HasDeadlineBefore reports whether NextDeadline is before t.
func (s *Service) HasDeadlineBefore(t time.Duration) bool {
	return s.bus.NextDeadline() < t || s.account.NextDeadline() < t || s.nextIdleCheck < t
}

// Advance moves the time forward, and passes every deadline up to and including now. An earlier time is ignored, and
// so is [model.Never].
func (s *Service) Advance(now time.Duration) {
	if now >= s.NextDeadline() {
		s.passDeadlines(now)
	} else if now > s.now {
		s.SetTime(now)
	}
}

// SetTime is a cheaper Advance, for a time from now to before the next deadline.
func (s *Service) SetTime(now time.Duration) {
	s.now = now
	s.bus.SetTime(now)
	s.account.SetTime(now)
}

// passDeadlines takes one after another, so that the records of both brokers are in order of time.
func (s *Service) passDeadlines(now time.Duration) {
	for !s.stopped && now != model.Never && (s.now < now || s.NextDeadline() == now) {
		s.now = min(s.NextDeadline(), now)
		s.bus.Advance(s.now)
		s.account.Advance(s.now)
		if s.now >= s.nextIdleCheck {
			s.deleteIdle()
		}
	}
}

// Stop moves the time to the end of a run. No deadline passes on the way, or afterwards.
func (s *Service) Stop(at time.Duration) { s.now, s.stopped = max(s.now, at), true }

// Flush gives the records so far to read, and then drops them, and the messages that only they named.
func (s *Service) Flush(read func(*history.Log)) {
	read(&s.Log)
	s.Log.Clear()
	s.Messages.Collect()
}

// Unsettled is the number of copies that are locked, hidden or scheduled.
func (s *Service) Unsettled() int { return s.bus.Unsettled() + s.account.Unsettled() }

// Pending counts the copies that each entity stores, or that only a client has. It is in order of id.
func (s *Service) Pending() []int64 {
	pending := make([]int64, len(s.entities))
	for i, e := range s.entities {
		counts := s.Counts(e.ID)
		pending[i] = int64(counts.Stored + counts.Taken)
	}
	return pending
}
