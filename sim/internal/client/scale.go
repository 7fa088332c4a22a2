package client

import (
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/model"
)

// scaler plays a [model.Scale]. Its reading of the queue is free, and is no use of the queue.
type scaler struct {
	*model.Scale
	consumer *consumer
	index    uint32
	active   int // the instances that are not leaving
	// wanted has those of its recent decisions that no later one equals or exceeds, so the first is the highest.
	wanted []decision
}

type decision struct {
	at        time.Duration
	instances int
}

func (s *scaler) planDecision(from time.Duration) {
	s.consumer.pool.Clock.At(engine.Add(from, s.Interval), event(scaleDue, s.index, 0))
}

func (s *scaler) decide() {
	c, p := s.consumer, s.consumer.pool
	s.planDecision(p.now())
	if p.Service.IsDown(c.from.Service) { // It cannot read the length, and changes nothing.
		return
	}
	length := p.Service.Length(c.from.ID, c.Host)
	wanted := s.Wanted(length)
	switch kept := s.remember(wanted); {
	case wanted > s.active && c.Host == model.Functions:
		s.scaleOut(history.Detail{Length: length, Instances: min(wanted, s.active+model.FunctionsScaleStep)})
	case wanted > s.active:
		s.scaleOut(history.Detail{Length: length, Instances: wanted})
	case kept < s.active:
		s.scaleIn(history.Detail{Length: length, Instances: kept})
	}
}

// remember returns the most that it has wanted within the cooldown.
func (s *scaler) remember(instances int) int {
	now := s.consumer.pool.now()
	for len(s.wanted) > 0 && now-s.wanted[0].at >= s.Cooldown {
		s.wanted = s.wanted[1:]
	}
	last := len(s.wanted)
	for last > 0 && s.wanted[last-1].instances <= instances {
		last--
	}
	s.wanted = append(s.wanted[:last], decision{now, instances})
	return s.wanted[0].instances
}

// scaleOut takes the lowest free numbers. An instance that is still stopping keeps its own, so there are never more than max.
func (s *scaler) scaleOut(to history.Detail) {
	for c := s.consumer; s.active < to.Instances && c.freeNumber() <= s.Max; s.active++ {
		in := c.instances[c.freeNumber()-1]
		in.setUpAt(engine.Add(in.pool.now(), s.Startup))
		in.recordDetailed(model.EventScaleOut, to).Until = in.upAt
		in.pool.Clock.At(in.upAt, in.event(instanceStarts, in.index))
	}
}

func (s *scaler) scaleIn(to history.Detail) {
	for i := len(s.consumer.present) - 1; i >= 0 && s.active > to.Instances; i-- {
		if in := s.consumer.present[i]; !in.isLeaving() {
			s.active--
			in.stop(s.Grace, model.Never, model.ScaledIn, to)
		}
	}
}
