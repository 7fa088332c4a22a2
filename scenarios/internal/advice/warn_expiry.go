package advice

import (
	"fmt"
	"math"
	"slices"

	"example.com/queuelab/scenarios/internal/advice/fluid"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// groupBy groups items by a key, in the order in which the keys first appear.
func groupBy[T any, K comparable](items []T, keyOf func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, known := index[key]; !known {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], item)
	}
	return groups
}

// ttlSetting is the path and the key that give a flow its time to live.
func (f *flow) ttlSetting() (path, key string) {
	if f.ttlOwner != nil {
		return f.ttlOwner.Path(), "defaultMessageTimeToLive"
	}
	return f.sender.path, "timeToLive"
}

// checkExpiry compares the longest wait in the entity with each time to live.
func (l loadCheck) checkExpiry() {
	e, q, start := l.e, l.queueOf(l.e), l.e.firstStart()
	held := e.sum(func(c *consumer) float64 {
		return c.handlers()*float64(c.BatchSize) + float64(c.MostInstances()*c.PrefetchCount)
	})
	wait, backlog := q.LongestWait(e.spread(), held, l.until)
	expiring := slices.DeleteFunc(slices.Clone(e.inflows), func(f *flow) bool {
		poisoned := e.Kind == model.PoisonEntity && f.deadLetter.inCase.consumer != nil // No key sets its time to live.
		return f.ttl == model.Never || poisoned
	})
	bySetting := func(f *flow) model.Override {
		path, key := f.ttlSetting()
		return setTime(path, key, f.ttl)
	}
	for _, flows := range groupBy(expiring, bySetting) {
		f, in := flows[0], l.arrivals(flows)
		ttl, first := f.ttl.Seconds(), min(in.Total(), 1)
		if e.Service == model.Storage { // Its time to live counts from the Put (SQ-TTL-5).
			ttl -= f.sender.template.Delay.Seconds()
		}
		if f.byChance {
			first = deviations
		}
		ownWait := wait
		if len(flows) < len(e.inflows) { // The longest wait may be that of other messages.
			ownWait = min(wait, min(q.Out.Reaches(q.In.Before(in.End())-held), l.until)-in.End())
		}
		switch late := start.Seconds() - in.Reaches(first*0.999); {
		case !l.happens(flows...):
		case late > ttl && start < l.scenario.Until:
			l.warnOfExpiry(f, start.Seconds()-in.Start(), "its consumers start at "+exact(start), l.startAtOnce(ttl))
		case ownWait > ttl:
			cause := fmt.Sprintf("a backlog of %s at %s a second", text.Count(whole(backlog)), text.Number(e.capacity()))
			l.warnOfExpiry(f, ownWait, cause, l.drainWithin(ttl))
		}
	}
}

// startAtOnce is the cure for a late start, unless the backlog alone would outlast the messages.
func (l loadCheck) startAtOnce(ttl float64) []model.Cure {
	e := l.e
	if fluid.Serve(l.queueOf(e).In, fluid.Change{Capacity: e.capacity()}).Peak(-e.spread())/e.capacity() > ttl {
		return nil
	}
	fix := cure("start them sooner")
	for _, c := range e.readers {
		fix.Set = append(fix.Set, setTime(c.Path(), "start", 0))
	}
	return []model.Cure{fix}
}

// drainWithin is the cure that has enough handlers to keep every wait well within a time to live, if there is one.
func (l loadCheck) drainWithin(ttl float64) []model.Cure {
	e, c, in := l.e, l.e.readers[0], l.queueOf(l.e).In
	if len(c.crashes) > 0 || c.Start.Seconds() > in.Start() || e.RequiresSession {
		return nil
	}
	backlogAt := func(rate float64) float64 {
		// Chance counts only over one time to live, since an older backlog has expired.
		byChance := 2 * e.spread() * math.Sqrt(rate*max(ttl, c.timePerMessage()))
		return fluid.Serve(in, fluid.Change{Capacity: rate * targetUtilization}).Peak(0) + byChance
	}
	rate := e.capacity()
	for rate < model.MaxRate && backlogAt(rate) > rate*ttl/2 {
		rate *= 1.2
	}
	if fix := l.addCapacity(rate); fix.Set != nil && rate > e.capacity() {
		return []model.Cure{fix}
	}
	return nil
}

func (l loadCheck) warnOfExpiry(f *flow, wait float64, cause string, otherCures []model.Cure) {
	e, q := l.e, l.queueOf(l.e)
	e.expiring = true
	longest, _ := q.LongestWait(0, 0, math.Inf(1))
	needed := roundUp(2*(max(longest, wait)+e.spread()*math.Sqrt(q.In.Total())/e.capacity()) + f.sender.template.Delay.Seconds())
	path, key := f.ttlSetting()
	raise := cure("raise " + key + " to " + exact(needed))
	// The shortest of the message's own and each entity's applies (SB-TTL-2).
	if own := f.samples[0].TimeToLive; e.Service == model.Storage || own != 0 && own < needed {
		raise.Set = append(raise.Set, setTime(f.sender.path, "timeToLive", needed))
	}
	for _, limit := range f.ttlLimits {
		if limit.DefaultMessageTimeToLive < needed {
			raise.Set = append(raise.Set, setTime(limit.Path(), "defaultMessageTimeToLive", needed))
		}
	}
	if e.Service == model.ServiceBus && needed > l.scenario.ServiceBus.Tier.MaxTimeToLive() {
		raise.Text += " on the Standard tier"
		raise.Set = append(raise.Set, set(model.NamespacePath, "tier", model.Standard.String()))
	}
	outcome := "vanish"
	if e.DeadLetteringOnMessageExpiration {
		outcome = "are dead-lettered"
	}
	problem := fmt.Sprintf("messages wait %s or more in %s (%s) and live for %s, so some expire and %s",
		about(wait), e.Name, cause, exact(f.ttl), outcome)
	l.warn(Expiry, at(path, key, "to"), problem, append([]model.Cure{raise}, otherCures...)...)
}
