package world

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/client"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/model"
)

// network implements [client.Network].
type network struct {
	clock     *engine.Engine
	out, back [model.NoService]time.Duration
	losses    map[string]*losses // by the client whose replies they lose
	// changes says that faults may be added later.
	changes bool
}

// losses is the faults that lose one client's replies.
type losses struct {
	faults []*fault
	during container.Timeline
}

func newNetwork(s *model.Scenario, clock *engine.Engine) network {
	n := network{clock: clock, losses: map[string]*losses{}}
	for service, roundTrip := range [...]time.Duration{model.ServiceBus: s.ServiceBus.Latency, model.Storage: s.Storage.Latency} {
		n.out[service], n.back[service] = roundTrip/2, roundTrip-roundTrip/2
	}
	if geo := s.ServiceBus.Geo; geo.Mode == model.Synchronous { // SB-GEO-4
		n.back[model.ServiceBus] = engine.Add(n.back[model.ServiceBus], geo.Latency)
	}
	return n
}

func (n *network) Latency(s model.Service) (out, back time.Duration) { return n.out[s], n.back[s] }

func (n *network) lossesOf(name string) *losses {
	if n.losses[name] == nil {
		n.losses[name] = &losses{}
	}
	return n.losses[name]
}

func (n *network) addLoss(f *fault) {
	l := n.lossesOf(f.Target)
	l.faults = append(l.faults, f)
	l.during.Add(f.During.From, f.During.To)
}

func (n *network) ReplyLoss(name string) client.ReplyLoss {
	if n.losses[name] == nil && !n.changes {
		return nil
	}
	l := n.lossesOf(name)
	return func(kind model.CallKinds, drawKey, try uint64) bool {
		for _, i := range l.during.Open(n.clock.Now()) {
			f := l.faults[i]
			if f.Calls&kind == 0 {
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
