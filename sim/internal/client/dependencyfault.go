package client

import (
	"math"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/model"
)

// dependencyFaults is the outages of one dependency, or the times in which it is slow. Its consumers share it.
type dependencyFaults struct {
	all   []*model.Fault
	ahead container.PriorityQueue // by their starts
	begun container.PriorityQueue // the slowest first; Tie is when one ends
}

type faultTarget struct {
	kind model.FaultKind
	name string
}

// PlanDependencyFault tells the consumers of a dependency about an outage of it, or a time in which it is slow.
func (p *Pool) PlanDependencyFault(f *model.Fault) {
	target := faultTarget{f.Kind, f.Target}
	faults := p.dependencyFaults[target]
	if faults == nil {
		faults = &dependencyFaults{}
		p.dependencyFaults[target] = faults
		for _, c := range p.dependents[f.Target] {
			if f.Kind == model.Outage {
				c.downtimes = append(c.downtimes, faults)
			} else {
				c.slowdowns = append(c.slowdowns, faults)
			}
		}
	}
	faults.add(f)
}

func (d *dependencyFaults) add(f *model.Fault) {
	d.ahead.Push(container.Entry{Key: int64(f.At), ID: uint32(len(d.all) + 1)})
	d.all = append(d.all, f)
}

// worst returns the slowest of the faults that last now, or nil. Now never goes back.
func (d *dependencyFaults) worst(now time.Duration) *model.Fault {
	for d.ahead.FirstLive(func(container.Entry) bool { return false }).Key <= int64(now) {
		id := d.ahead.Pop().ID
		f := d.all[id-1]
		// Positive numbers are in the order of their bits.
		d.begun.Push(container.Entry{Key: -int64(math.Float64bits(f.By)), Tie: uint64(engine.Add(f.At, f.For)), ID: id})
	}
	if id := d.begun.FirstLive(func(e container.Entry) bool { return e.Tie <= uint64(now) }).ID; id != 0 {
		return d.all[id-1]
	}
	return nil
}

func (c *consumer) dependencyDown(now time.Duration) bool {
	for _, outages := range c.downtimes {
		if outages.worst(now) != nil {
			return true
		}
	}
	return false
}

// slowed is how long work takes that begins now. Of several slowdowns, the greatest counts.
func (h *handler) slowed(work time.Duration) time.Duration {
	h.slowBy = 0
	for _, slowdowns := range h.in.consumer.slowdowns {
		if f := slowdowns.worst(h.pool.now()); f != nil {
			h.slowBy = max(h.slowBy, f.By)
		}
	}
	if h.slowBy == 0 || work == model.Never {
		return work
	}
	return time.Duration(min(float64(work)*h.slowBy, float64(model.MaxSendTime)))
}
