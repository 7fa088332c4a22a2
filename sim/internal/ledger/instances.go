package ledger

import (
	"time"

	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/model"
)

// consumer is a simulated one, with all its instances.
type consumer struct {
	*model.Consumer
	announced int // instances, whether or not it has them now
	instances instanceCount
	series    *series // of its instances; nil unless it scales
}

// instanceCount follows the instances of a consumer, an entity or the variant. One counts from its first start, or from
// when it is added, until it is removed. So it counts while it starts, stops or is down.
type instanceCount struct {
	now, peak int64
	changedAt time.Duration
	time      uint128 // before changedAt
}

func (n *instanceCount) add(at time.Duration, change int64) {
	if at != n.changedAt { // An instance that is removed and another that is added in one instant are not two at once.
		n.time, n.peak = n.timeUntil(at), max(n.peak, n.now)
	}
	n.now, n.changedAt = n.now+change, at
}

func (n *instanceCount) timeUntil(end time.Duration) uint128 {
	sum := n.time
	sum.addProduct(n.now, end-n.changedAt)
	return sum
}

func (n *instanceCount) hoursUntil(end time.Duration) float64 {
	return n.timeUntil(end).float() / float64(time.Hour)
}

func (n *instanceCount) report(end time.Duration, into *model.Metrics) {
	setCount(into, model.PeakInstances, max(n.peak, n.now))
	into.Set(model.InstanceHours, model.FigureOf(n.hoursUntil(end)))
}

// countInstance takes each record of an instance's start or end.
func (l *Ledger) countInstance(r *history.Record) {
	c := l.clientOf(r)
	if c == nil || c.consumer == nil {
		return
	}
	present := r.Until != model.Never
	if present == c.present || present && r.Kind != model.EventRestart && r.Kind != model.EventScaleOut {
		return
	}
	change := int64(-1)
	if c.present = present; present {
		change = 1
	}
	if s := c.consumer.series; s != nil && r.At != c.consumer.instances.changedAt {
		s.pass(r.At, c.consumer.instances.now)
	}
	c.consumer.instances.add(r.At, change)
	c.reads.instances.add(r.At, change)
	l.instances.add(r.At, change)
}

// handlerTime is what the consumer has had by the end, down time included.
func (c *consumer) handlerTime(from model.Service, end time.Duration) (sum uint128) {
	if c.Scale != nil {
		return c.instances.timeUntil(end).times(int64(c.Handlers(from)))
	}
	sum.addProduct(int64(c.announced*c.Handlers(from)), max(end-c.Start, 0))
	return sum
}

func (l *Ledger) consumerResults(end time.Duration) (all []model.ConsumerResult) {
	for _, c := range l.consumers {
		result := model.ConsumerResult{Name: c.Name, InstanceHours: c.instances.hoursUntil(end)}
		if c.series != nil {
			result.Instances = l.seriesUntil(c.series, end, c.instances.now)
		}
		all = append(all, result)
	}
	return all
}
