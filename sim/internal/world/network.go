package world

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/client"
	"example.com/queuelab/sim/model"
)

// network implements [client.Network].
type network struct {
	clock     *engine.Engine
	out, back [model.NoService]time.Duration
	losses    map[string][]*fault // by the client whose replies they lose
	// changes says that faults may be added later.
	changes bool
}

func newNetwork(s *model.Scenario, clock *engine.Engine) network {
	n := network{clock: clock, losses: map[string][]*fault{}}
	for service, roundTrip := range [...]time.Duration{model.ServiceBus: s.ServiceBus.Latency, model.Storage: s.Storage.Latency} {
		n.out[service], n.back[service] = roundTrip/2, roundTrip-roundTrip/2
	}
	if geo := s.ServiceBus.Geo; geo.Mode == model.Synchronous { // SB-GEO-4
		n.back[model.ServiceBus] = engine.Add(n.back[model.ServiceBus], geo.Latency)
	}
	return n
}

func (n *network) Latency(s model.Service) (out, back time.Duration) { return n.out[s], n.back[s] }

func (n *network) ReplyLoss(name string) client.ReplyLoss {
	if n.losses[name] == nil && !n.changes {
		return nil
	}
	return func(kind model.CallKinds, drawKey, try uint64) bool {
		for _, f := range n.losses[name] {
			if f.Calls&kind == 0 || !f.During.Contains(n.clock.Now()) {
				continue
			}
			bits := f.random.Stream.Draw(drawKey, try)
			if try == 0 {
				bits = f.random.Next()
			}
			if bits.Chance(f.Chance) {
				return true
			}
		}
		return false
	}
}
