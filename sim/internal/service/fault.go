package service

import (
	"time"

	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/model"
)

func (s *Service) isDown(service model.Service) bool { return s.now < s.outages[service].To }

// WatchFaults has f called just before an outage or a failover of Service Bus takes effect, and before an entity's locks
// are dropped. F may make calls.
func (s *Service) WatchFaults(f func(model.FaultKind, model.EntityID)) {
	s.faultWatchers = append(s.faultWatchers, f)
}

func (s *Service) notifyFault(kind model.FaultKind, entity model.EntityID) {
	for _, f := range s.faultWatchers {
		f(kind, entity)
	}
}

// OutageStart is when a service's latest outage began.
func (s *Service) OutageStart(service model.Service) time.Duration {
	return s.outages[service%model.NoService].From
}

// BeginOutage makes a service refuse every call until the given time. On Service Bus it also ends waiting credit and
// breaks every connection, so sessions are lost (SB-SESS-9). Planned says that a planned failover is catching up.
func (s *Service) BeginOutage(service model.Service, until time.Duration, planned bool) {
	if service >= model.NoService {
		return
	}
	until = max(until, s.now)
	s.Log.AddDetailed(s.now, model.EventOutage, 0, history.Detail{Target: service.String(), Planned: planned}).Until = until
	if !s.isDown(service) {
		s.outages[service].From = s.now
	}
	s.outages[service].To = max(s.outages[service].To, until)
	if service != model.ServiceBus || until == s.now {
		return
	}
	s.notifyFault(model.Outage, 0)
	for _, c := range s.clients {
		c.RefuseWaiting()
	}
	// Connections break after all waiting accepts have ended. Otherwise one of them could get a session that becomes free.
	for _, c := range s.clients {
		if c.onOutage != nil {
			c.onOutage()
		}
		c.Disconnect(0)
	}
}

// DropLocks ends every lock of a Service Bus entity early, as an update of the service does (SB-LOCK-12).
func (s *Service) DropLocks(id model.EntityID) {
	if e := s.live(model.ServiceBus, id); e != nil {
		s.Log.Add(s.now, model.EventDropLocks, id, 0)
		s.notifyFault(model.DropLocks, id)
		e.bus.DropLocks()
	}
}

// Failover moves a service to its second region. In a planned one, that region has caught up first.
func (s *Service) Failover(service model.Service, planned bool) {
	if service >= model.NoService {
		return
	}
	s.Log.AddDetailed(s.now, model.EventFailover, 0, history.Detail{Target: service.String(), Planned: planned}).Until = s.now
	if service == model.ServiceBus {
		s.notifyFault(model.Failover, 0)
		s.bus.Failover(planned)
	} else {
		s.account.Failover(planned)
	}
}
