package sim

import (
	"errors"
	"slices"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
)

// Services is a Service Bus namespace and a Storage account that are stepped by hand. They are the ones that a scenario
// runs on, but calls take no time, and the clock moves only in [Services.Wait].
//
// A call that Azure would refuse returns a [*model.Refusal].
type Services struct {
	service.Admin // creates, changes and deletes entities and rules

	service   *service.Service
	reader    *historyReader
	recording Recording
	told      int // how many of the recording's events NewEvents has returned
	census    census
	namespace model.Namespace
	account   model.Account
	unpaired  bool // a disaster-recovery failover has ended the pairing
}

// NewServices makes services with no entities, at time 0.
func NewServices(namespace model.Namespace, account model.Account) *Services {
	s := &Services{namespace: namespace, account: account, census: census{}, service: service.New(service.Config{
		Run:   model.RunDefinition{Until: model.Never, ServiceBus: namespace, Storage: account},
		Epoch: model.SimulatedEpoch(), Random: &engine.RandSource{}, Verbose: true, StorageLag: account.Lag,
	})}
	s.Admin = s.service.Owner()
	s.reader = newHistoryReader(s.service.Messages, []func(model.Event){s.recording.Add, s.census.add})
	return s
}

// Now is the simulated time.
func (s *Services) Now() time.Duration { return s.service.Now() }

// Wait lets time pass, so that locks expire and scheduled messages become due.
func (s *Services) Wait(d time.Duration) { s.service.Advance(engine.Add(s.Now(), d)) }

// Source returns everything that has happened so far.
func (s *Services) Source() Source {
	s.flush()
	recording := s.recording
	recording.ExtendTo(s.Now())
	return &recording
}

// NewEvents returns what has happened since it was last called.
func (s *Services) NewEvents() []model.Event {
	s.flush()
	events := slices.Clip(s.recording.events[s.told:])
	s.told += len(events)
	return events
}

// Outage makes a service refuse every call for a while.
func (s *Services) Outage(of model.Service, d time.Duration) {
	s.service.BeginOutage(of, engine.Add(s.Now(), d), false)
}

// Failover moves a service to its second region. A planned one first lets the time pass that the region needs to catch
// up, and the service is down meanwhile (SB-GEO-6).
func (s *Services) Failover(of model.Service, planned bool) error {
	lag, problem := s.account.Lag, ""
	switch mode := s.namespace.Geo.Mode; {
	case of == model.Storage && !s.account.HasSecondRegion():
		problem = "an account with " + s.account.Redundancy + " has no second region (SQ-RED-1)"
	case of == model.Storage:
	case mode == model.NoGeo:
		problem = "the namespace has no second region (SB-TIER-3)"
	case mode == model.DisasterRecovery && planned:
		problem = "Geo-disaster recovery copies no messages, so a failover has nothing to wait for (SB-GEO-1)"
	case s.unpaired:
		problem = "the first failover ended the pairing, so there is no second region (SB-GEO-2)"
	default:
		lag, s.unpaired = s.namespace.Geo.Lag, mode == model.DisasterRecovery
	}
	if problem != "" {
		return &model.Refusal{Cause: model.InvalidOperation, Reason: errors.New(problem)}
	}
	if planned && lag > 0 {
		s.service.BeginOutage(of, engine.Add(s.Now(), lag), true)
		s.Wait(lag)
	}
	s.service.Failover(of, planned)
	return nil
}

// Result returns the figures so far, having checked that they account for every message.
func (s *Services) Result() (*model.Result, error) {
	s.flush()
	return s.reader.ledger.Result(s.Now(), s.service.Pending())
}

func (s *Services) flush() {
	s.service.Flush(func(log *history.Log) { _ = s.reader.read(log) }) // The ledger keeps its error for Result.
}
