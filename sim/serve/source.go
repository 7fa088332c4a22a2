package serve

import (
	"slices"
	"time"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/bus"
	"example.com/queuelab/sim/serve/internal/live"
)

// observersOf lists those of the Config that get the events of a run.
func (s *Server) observersOf(r *run) []func(model.Event) {
	if s.watcher == nil {
		return slices.Clip(s.observers)
	}
	var stored model.StoredCopy
	read := func(e *model.Event) *model.StoredCopy {
		if !readCopy(r.service, e, &stored) {
			return nil
		}
		return &stored
	}
	return append(slices.Clip(s.observers), func(e model.Event) { s.watcher(e, read) })
}

// readCopy needs the lock. An event is told a little after it happened, so its copy may be gone, or be another message's by now.
func readCopy(service *live.Service, e *model.Event, into *model.StoredCopy) bool {
	d, ok := service.InspectCopy(e.EntityID, e.Copy)
	if !ok || service.Messages.At(d.Message).OfferedAt != e.At-e.Age || service.Messages.MessageID(d.Message) != e.Message {
		return false
	}
	bus.Describe(service, &d, &into.Fields)
	into.Body = service.Body(&d)
	into.BodySize = int64(len(into.Body)) + service.Padding(&d)
	if source, isSimulated := service.Messages.Sized(d.Message); isSimulated && d.Text == nil {
		into.BodySize, _ = source.BodySize(service.Messages.At(d.Message))
	}
	return true
}

// Status gives what no event says: the run's time, and how many tokens it has refused for each cause.
func (s *Server) Status() (now time.Duration, refusedTokens map[model.Cause]int64) {
	s.resetting.Lock() // Once observers have had a new run's first event, the answer must be that run's.
	defer s.resetting.Unlock()
	service := s.current().service
	refusedTokens = map[model.Cause]int64{}
	service.Do(func() {
		now = service.Now()
		for refused, count := range service.Refusals() {
			if refused.Operation == model.NoOperation {
				refusedTokens[refused.Cause] = count
			}
		}
	})
	return now, refusedTokens
}

// ShownVariables has the name and the value of each variable that a client needs. It holds no key that the user gave.
func (s *Server) ShownVariables() [][2]string {
	serviceBus, storage := s.ServiceBusConnectionString(), s.StorageConnectionString()
	if s.offered.givenRule {
		serviceBus = s.serviceBusString(givenKey)
	}
	if s.offered.givenAccount {
		storage = s.storageString(givenKey)
	}
	return [][2]string{
		{"SERVICEBUS_CONNECTION_STRING", serviceBus}, {"AZURE_STORAGE_CONNECTION_STRING", storage}, {"QUEUELAB_URL", s.ControlURL()},
	}
}
