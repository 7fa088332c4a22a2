package serve

import (
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/live"
)

// cutOnFaults resets the sockets that a fault breaks. Package bus ends what its connections hold, in the same turn of the lock.
func (s *Server) cutOnFaults(service *live.Service) {
	service.OnDisconnect(func() { cutPorts(s.serviceBus, s.admin, s.storage) })
	service.WatchFaults(func(kind model.FaultKind, _ model.EntityID) {
		if kind != model.DropLocks {
			cutPorts(s.serviceBus, s.admin)
		}
	})
}

func cutPorts(ports ...*port) {
	for _, p := range ports {
		p.cut()
	}
}
