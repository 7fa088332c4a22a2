package advice

import (
	"fmt"
	"slices"

	"example.com/queuelab/scenarios/internal/advice/fluid"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// cost is what calls take from a service.
type cost struct {
	model.Load
	requests float64 // to Storage
}

func (c cost) times(n float64) cost {
	load := model.Load{Credits: c.Credits * n, BytesIn: c.BytesIn * n, BytesOut: c.BytesOut * n}
	load.LargeMessages = c.LargeMessages && n > 0
	return cost{load, c.requests * n}
}

func (c cost) plus(other cost) cost { return cost{c.Plus(other.Load), c.requests + other.requests} }

// calls is some sends or deliveries over time, and what each costs.
type calls struct {
	fluid.Curve
	each   cost
	entity *entity
	sender *sender // nil for deliveries
	// part is how many deliveries a consumer makes for each message of its entity. Until [throttleCheck.run] knows that the
	// budget allows a curve for each consumer, they all have the entity's.
	part float64
}

// throttleCheck compares calls with the limit of a namespace, a Storage queue or a Storage account.
type throttleCheck struct {
	*adviser
	service model.Service
	name    string             // on Storage
	share   func(cost) float64 // of what the limit allows in a second
	calls   []calls
}

func (a *adviser) checkThrottling() {
	if a.noProducers {
		return
	}
	var byService [model.NoService + 1][]calls
	queueShare := func(c cost) float64 { return model.StorageQueueShare(c.requests) }
	for _, e := range a.entities {
		own := a.callsTo(e)
		byService[e.Service] = append(byService[e.Service], own...)
		if e.Service == model.Storage {
			throttleCheck{a, model.Storage, "a Storage queue", queueShare, own}.run()
		}
	}
	namespaceShare := func(c cost) float64 { return a.scenario.ServiceBus.Share(c.Load) }
	throttleCheck{a, model.ServiceBus, "", namespaceShare, byService[model.ServiceBus]}.run()
	if !a.throttled[model.Storage] {
		accountShare := func(c cost) float64 { return model.StorageAccountShare(c.requests) }
		throttleCheck{a, model.Storage, "a Storage account", accountShare, byService[model.Storage]}.run()
	}
}

// meanSize is the mean size of flows' messages, as they are stored (SB-SEND-7).
func meanSize(flows ...*flow) int64 {
	var bytes, count float64
	for _, f := range flows {
		for _, s := range f.samples {
			size := s.Size + model.PropertiesSize(s.User)
			bytes, count = bytes+s.count*float64(size), count+s.count
		}
	}
	return whole(bytes / count)
}

func (d *demand) callsTo(e *entity) (all []calls) {
	rules := 0
	for _, sub := range e.subscriptions {
		rules += len(sub.rules)
	}
	for _, f := range e.sends {
		all = append(all, calls{d.timing(f), cost{model.SendLoad(1, meanSize(f), rules), 1}, e, f.sender, 0})
	}
	receive := model.ReceiveLoad(1, meanSize(e.inflows...))
	for _, c := range e.readers {
		if c.effort.deliveries > 0 && !e.looping {
			const put = 1 // counted with the sends
			each := cost{receive, model.StorageRequests(1, c.BatchSize) - put}
			all = append(all, calls{d.queueOf(e).Out, each, e, nil, c.effort.deliveries / e.messages})
		}
	}
	return all
}

// period is the calls from one time to another.
type period struct {
	from, to          float64
	all, sending      cost
	sends, deliveries float64
	heaviest          *sender // the one whose sends cost the most
}

// total adds up a period. Count says how many of a curve's calls are in it.
func (t throttleCheck) total(from, to float64, count func(fluid.Curve) float64) period {
	p, highest := period{from: from, to: to}, 0.0
	for _, c := range t.calls {
		// A call that costs more than a whole second takes that second and no more.
		each, n := c.each.times(1/max(1, t.share(c.each))), count(c.Curve)
		p.all = p.all.plus(each.times(n))
		if c.sender == nil {
			p.deliveries += n
			continue
		}
		p.sending, p.sends = p.sending.plus(each.times(n)), p.sends+n
		if share := n * t.share(each); share > highest {
			highest, p.heaviest = share, c.sender
		}
	}
	return p
}

// between leaves out the calls at both ends.
func (t throttleCheck) between(from, to float64) period {
	return t.total(from, to, func(c fluid.Curve) float64 { return c.Before(to) - c.At(from) })
}

// across includes both ends.
func (t throttleCheck) across(from, to float64) period {
	return t.total(from, to, func(c fluid.Curve) float64 { return c.At(to) - c.Before(from) })
}

// run warns of the first overload that does harm.
func (t throttleCheck) run() {
	const maxTried = 20
	times := t.times()
	if len(times)*len(t.calls) > 5*t.budget {
		return
	}
	t.calls = slices.Clone(t.calls)
	for i, c := range t.calls {
		if c.sender == nil {
			t.calls[i].Curve = c.Scaled(c.part).Until(t.until)
		}
	}
	overloads, peak := t.overloads(times)
	for _, overload := range overloads[:min(len(overloads), maxTried)] {
		p := t.across(overload.from, overload.to)
		if seconds := p.to - p.from; seconds >= sustained*0.99 && t.share(p.all) > seconds {
			t.warnOfLoad(p, peak)
		} else if warned := t.checkBurst(p); !warned {
			continue
		}
		t.throttled[t.service] = true
		return
	}
}

// times lists, in order, when the rate of some calls changes.
func (t throttleCheck) times() (times []float64) {
	delivers := map[*entity]bool{}
	for _, c := range t.calls {
		if c.sender == nil {
			if delivers[c.entity] {
				continue
			}
			delivers[c.entity], c.Curve = true, c.Until(t.until)
		}
		for _, point := range c.Curve {
			times = append(times, point.Time)
		}
	}
	slices.Sort(times)
	return slices.Compact(times)
}

// overloads finds the periods in which messages are sent and the limit is passed, and the cost of the busiest second.
func (t throttleCheck) overloads(times []float64) (found []period, peak cost) {
	try := func(p period, seconds float64) {
		perSecond := p.all.times(1 / seconds)
		if p.sends <= 0 || t.share(perSecond) <= 1.0001 {
			return
		}
		if p.to-p.from >= 1 && t.share(perSecond) > t.share(peak) {
			peak = perSecond
		}
		if last := len(found) - 1; last >= 0 && p.from-found[last].to < 1 {
			found[last].to = p.to
		} else {
			found = append(found, p)
		}
	}
	for i, now := range times {
		try(t.across(now, now), 1)
		if i+1 < len(times) {
			try(t.between(now, times[i+1]), times[i+1]-now)
		}
	}
	return found, peak
}

// describe says what a cost needs, and what the limit allows in a second.
func (t throttleCheck) describe(c cost) (needs, allows string) {
	switch namespace := t.scenario.ServiceBus; {
	case t.service == model.Storage:
		needs = counted(c.requests, "request")
		allows = fmt.Sprintf("%s takes %s a second (SQ-SCALE-3)", t.name, text.Count(whole(c.requests/t.share(c))))
	case namespace.Tier == model.Premium:
		units := int64(namespace.MessagingUnits)
		needs = text.Size(whole(max(c.BytesIn, c.BytesOut)))
		allows = fmt.Sprintf("we assume that Premium with %s carries %s a second each way (SB-PERF-1)",
			text.Plural(units, "messaging unit"), text.Size(units*model.BytesPerMessagingUnit))
	default:
		needs = counted(c.Credits, "credit")
		allows = fmt.Sprintf("the %s tier has %s a second (SB-THR-1)", namespace.Tier, text.Count(model.CreditsPerSecond))
	}
	return needs, allows
}

func (t throttleCheck) warnOfLoad(p period, peak cost) {
	seconds := p.to - p.from
	perSecond := p.all.times(1 / seconds)
	needs, allows := t.describe(perSecond)
	parts := text.Number(p.sends/seconds) + " sends"
	hasCredits := t.service == model.ServiceBus && t.scenario.ServiceBus.Tier != model.Premium
	if evaluations := p.sending.Credits - p.sends; hasCredits && evaluations > 0.01*p.sends {
		parts += ", " + text.Number(evaluations/seconds) + " evaluations of rules"
	}
	if p.deliveries > 0 {
		parts += " and " + text.Number(p.deliveries/seconds) + " deliveries"
	}
	if t.share(peak) < t.share(perSecond) {
		peak = perSecond
	}
	cures := []model.Cure{cure("divide the messages among several queues or accounts")}
	if t.service == model.ServiceBus {
		cures[0] = t.usePremium(func(n model.Namespace) bool { return n.Share(peak.Load) <= model.ScaleUpAt })
	} else if fix := t.useFullGets(p, peak); fix.Set != nil {
		cures = slices.Insert(cures, 0, fix)
	}
	problem := fmt.Sprintf("for %s, each second has %s, which need %s, and %s, so calls are throttled, messages wait, "+
		"and sends that use up their retries fail", about(seconds), parts, needs, allows)
	t.warn(ThrottledLoad, p.heaviest.at("rate", "every", "stages", "replay", "to"), problem, cures...)
}

// useFullGets is the cure that saves Gets, if that is enough and the batches fit the visibility timeout.
func (t throttleCheck) useFullGets(p period, peak cost) model.Cure {
	const full, maxShare = model.MaxMessagesPerGet, 0.9
	requests := p.sends + model.StorageRequests(p.deliveries, full) - p.deliveries
	if t.share(peak)*requests/p.all.requests > maxShare {
		return model.Cure{}
	}
	fix := cure(fmt.Sprintf("take %d messages in each Get", full))
	for _, alike := range groupBy(t.calls, func(c calls) *entity { return c.entity }) {
		for _, c := range alike[0].entity.readers {
			if c.Host == model.SDK && full*c.longestRun() > c.VisibilityTimeout.Seconds() {
				return model.Cure{}
			}
			if c.BatchSize < full {
				fix.Set = append(fix.Set, setNumber(c.Path(), "batchSize", full))
			}
		}
	}
	return fix
}

// usePremium is the cure that moves to the fewest messaging units that are enough.
func (a *adviser) usePremium(enough func(model.Namespace) bool) model.Cure {
	namespace := &a.scenario.ServiceBus
	units, sold := namespace.MoreMessagingUnits(func(units int) bool {
		return enough(model.Namespace{Tier: model.Premium, MessagingUnits: units})
	})
	if !sold {
		return cure("divide the messages among several namespaces")
	}
	fix := cure("use Premium with "+text.Plural(units, "messaging unit"), setNumber(model.NamespacePath, "messagingUnits", units))
	if namespace.Tier == model.Premium {
		return fix
	}
	fix.Set = slices.Insert(fix.Set, 0, set(model.NamespacePath, "tier", model.Premium.String()))
	for _, e := range a.entities {
		if a.file.HasKey(e.Path(), "maxMessageSizeInKilobytes") { // Premium's range starts above Standard's.
			fix.Set = append(fix.Set, set(e.Path(), "maxMessageSizeInKilobytes", "null"))
		}
	}
	return fix
}
