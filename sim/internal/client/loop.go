package client

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/model"
)

const (
	// A run is endless once this many calls, and this many repeats, have passed with no fall in the work that is left.
	loopCalls, loopRepeats = 4_000_000, 300
	// countedLaps is how often a message may come round, if the scenario could be counting its laps in order to end them.
	countedLaps = 1024
)

// loopDetector finds a loop that no message leaves. The limits on one message would too, but only after minutes if many share it.
type loopDetector struct {
	pool             *Pool
	hasUntil         bool
	lastChange       time.Duration // the last thing that the scenario plans, and that could end a loop
	usualGenerations uint16        // of handlers' sends, which are no sign of a loop

	calls, repeats int // since the work that is left was at its lowest; repeats are deliveries of messages that go round
	leastWork      int
	// faultsSinceDelivery counts crashes, lost replies and lost sessions.
	faultsSinceDelivery int
	// deliveredAt has a hash of the time of each copy's last delivery, by service. Only a run with until needs it.
	deliveredAt [model.NoService]container.Table[uint32]
}

func (l *loopDetector) init(p *Pool) {
	s := p.Scenario
	var sends int
	var computes, tests bool // A message can count its laps only if something computes a value, and something tests it.
	for _, t := range s.Topics {
		for _, subscription := range t.Subscriptions {
			tests = true
			computes = computes || slices.ContainsFunc(subscription.Rules, func(r model.Rule) bool { return r.Action != nil })
		}
	}
	limits := map[*destination]int{}
	for _, c := range p.consumers {
		computes, limits[c.from] = computes || c.readsCompleted, max(limits[c.from], c.deliveryLimit())
		for _, k := range c.Handle {
			tests, sends = tests || k.When != nil, sends+len(k.Send)
			computes = computes || slices.ContainsFunc(k.Send, func(send model.Send) bool { return isComputed(&send.Message) })
		}
	}
	if computes && tests {
		sends += countedLaps
	}
	*l = loopDetector{
		pool: p, hasUntil: s.Until != model.Never, lastChange: lastPlannedChange(s),
		usualGenerations: uint16(min(sends+1, math.MaxUint16-1)), leastWork: math.MaxInt,
	}
	for _, c := range p.consumers {
		c.usualDeliveries = uint32(min(limits[c.from]+2, model.MaxRepeats-1))
	}
}

func isComputed(t *model.Template) bool {
	var computed func(model.Value) bool
	computed = func(v model.Value) bool { return v.Kind == model.Computed || slices.ContainsFunc(v.Options, computed) }
	return computed(t.Size) || slices.ContainsFunc(t.System[:], computed) ||
		slices.ContainsFunc(t.Properties, func(p model.Property) bool { return computed(p.Value) })
}

// deliveryLimit is the number of deliveries after which a copy may yet leave, because something counts them.
func (c *consumer) deliveryLimit() int {
	limit := c.from.MaxDeliveryCount // 0 in a dead-letter queue, and outside Service Bus
	if c.poison != nil {
		limit = c.MaxDequeueCount
	}
	if limit >= model.MaxRepeats {
		limit = 0
	}
	if c.CheckpointEvery > 0 || slices.ContainsFunc(c.Handle, func(k model.Case) bool { return k.When != nil }) {
		limit = max(limit, countedLaps)
	}
	return limit
}

func lastPlannedChange(s *model.Scenario) (last time.Duration) {
	note := func(times ...time.Duration) {
		for _, t := range times {
			if t != model.Never {
				last = max(last, t)
			}
		}
	}
	for _, f := range s.Faults {
		note(engine.Add(f.At, f.For+f.Grace), f.During.From, f.During.To)
	}
	for i := range s.Consumers {
		c := &s.Consumers[i]
		note(c.Start)
		for _, g := range c.Access {
			note(g.Valid.From, g.Valid.To)
		}
		for _, k := range c.Handle {
			note(k.During.From, k.During.To)
		}
	}
	for i := range s.Producers {
		note(s.Producers[i].Message.ScheduledAt)
	}
	return last
}

func (l *loopDetector) onDelivery(d *delivery) {
	c, now := d.to.consumer, l.pool.now()
	l.faultsSinceDelivery = 0
	if sent := d.offered.derived(); sent != nil && sent.generation > l.usualGenerations && c.from.server == nil {
		l.repeats++
		c.inLoop = len(c.cases) > 0 // One without cases is only fed by the loop.
	}
	if d.taken {
		return
	}
	if l.hasUntil {
		if last, instant := l.deliveredAt[c.from.Service].Ensure(d.Token.Copy), uint32(now^now>>32); *last != instant {
			*last, d.counts.deliveries = instant, 0
		}
	}
	d.counts.deliveries++
	if d.counts.deliveries > c.usualDeliveries {
		l.onManyDeliveries(d)
	}
}

// onManyDeliveries looks at a copy that has been delivered more often than any setting explains.
func (l *loopDetector) onManyDeliveries(d *delivery) {
	c, count := d.to.consumer, d.counts.deliveries
	pace := (l.pool.now() - d.EnqueuedAt) / time.Duration(count)
	if expiresTooLate := (d.ExpiresAt-d.EnqueuedAt)/model.MaxRepeats >= pace; expiresTooLate {
		l.repeats++
		c.inLoop = true
	}
	if count >= model.MaxRepeats {
		l.fail("%s: message %q has been handed out 100,000 times, and is never settled for good",
			l.describe(c), l.pool.catalog.store.MessageID(d.Message))
	}
}

// onFault stops a run in which messages wait for ever, because some fault always keeps their consumer from them.
func (l *loopDetector) onFault(in *instance, what string) {
	if l.hasUntil || l.pool.open > 0 || l.pool.Service.Unsettled() > 0 {
		return
	}
	l.faultsSinceDelivery++
	if l.faultsSinceDelivery >= model.MaxRepeats {
		l.fail("consumer %q %s 100,000 times in a row without getting a message", in.consumer.Name, what)
	}
}

func (l *loopDetector) check() {
	if l.hasUntil || l.pool.now() < l.lastChange || l.pool.producing > 0 {
		l.calls, l.repeats = 0, 0
		return
	}
	if work := l.workLeft(); work < l.leastWork {
		l.leastWork, l.calls, l.repeats = work, 0, 0
	}
	if l.calls >= loopCalls && l.repeats >= loopRepeats {
		l.fail("%s: the same messages come round again and again, and none has left in the last 4 million calls", l.describe(nil))
	}
}

// workLeft counts the messages that keep the run from ending.
func (l *loopDetector) workLeft() int {
	work := l.pool.Service.Unsettled() + l.pool.fetches.Len()
	for _, c := range l.pool.consumers {
		counts := l.pool.Service.Counts(c.from.ID)
		work += counts.Available + counts.Taken
	}
	return work
}

// describe names a loop by its consumers, of which known is one unless it is nil.
func (l *loopDetector) describe(known *consumer) string {
	var names []string
	for _, c := range l.pool.consumers {
		if c.inLoop || c == known {
			names = append(names, fmt.Sprintf("consumer %q on %s", c.Name, c.from.Name))
		}
	}
	return "there is a loop through " + strings.Join(names, " and ")
}

// fail stops a run that would never end.
func (l *loopDetector) fail(format string, args ...any) {
	advice := "give the messages a way out, or set until to stop the run at a time of your choice"
	if l.hasUntil {
		advice = "no time passes meanwhile, so give the work or the latency a duration"
	}
	l.pool.Fail(fmt.Errorf("the run would never end: %s; %s", fmt.Sprintf(format, args...), advice))
}
