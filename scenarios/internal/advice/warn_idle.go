package advice

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/queuelab/scenarios/internal/advice/fluid"
	"example.com/queuelab/sim/model"
)

// timeInUse is a time in which an entity may be in use.
type timeInUse struct{ from, to float64 }

// checkIdleDeletion warns of an entity that autoDeleteOnIdle deletes while it has messages, or before some come (SB-TTL-7).
func (a *adviser) checkIdleDeletion() {
	if a.noProducers || slices.ContainsFunc(a.scenario.Faults, a.scenario.TargetsRealClients) { // Others may use it.
		return
	}
	forwardedTo := map[*entity]bool{}
	for _, e := range a.entities {
		forwardedTo[e.forwardsTo] = true
	}
	for _, e := range a.entities {
		// A topic keeps no record of what is forwarded to it.
		if e.AutoDeleteOnIdle != 0 && !e.top.deletedOnIdle && (e.Kind != model.TopicEntity || !forwardedTo[e]) {
			a.checkIdle(e)
		}
	}
}

func (a *adviser) checkIdle(e *entity) {
	isScheduled := func(f *flow) bool { return f.sender.template.Delay > 0 || f.sender.template.ScheduledAt > 0 }
	if slices.ContainsFunc(e.sends, isScheduled) { // A scheduled message is use for as long as it waits.
		return
	}
	flows, listened, limit := e.inflows, listeningPeriods(e), e.AutoDeleteOnIdle.Seconds()
	if e.Kind != model.SubscriptionEntity {
		flows = slices.Concat(e.sends, slices.DeleteFunc(slices.Clone(flows), func(f *flow) bool { return f.hops == 0 }))
	}
	in, used := a.arrivals(flows), listened
	if e.Kind != model.SubscriptionEntity { // What arrives in a subscription is no use of it.
		used = slices.Concat(listened, sendingPeriods(in, limit))
	}
	idleFrom := firstPause(used, limit)
	deletedAt, unreadFrom, runEnds := idleFrom+limit, 0.0, a.end
	for _, p := range listened {
		if p.from <= idleFrom {
			unreadFrom = max(unreadFrom, p.to)
		} else if a.scenario.Until == model.Never { // The run waits for a consumer that has messages to come for.
			runEnds = max(runEnds, p.from)
		}
	}
	byChance := slices.ContainsFunc(flows, func(f *flow) bool { return f.byChance })
	if deletedAt >= runEnds || !likely(in.Total()-in.Before(unreadFrom), byChance) {
		return
	}
	e.deletedOnIdle = true
	later := "later sends fail"
	if e.Kind == model.SubscriptionEntity {
		later = "it gets no later ones"
	}
	problem := fmt.Sprintf("nobody uses %s for its autoDeleteOnIdle of %s, so it is deleted at about %s; "+
		"its messages are lost, and %s (SB-TTL-7)", e.Name, exact(e.AutoDeleteOnIdle), about(deletedAt), later)
	a.warn(IdleDeletion, e.at("autoDeleteOnIdle"), problem,
		cure("remove autoDeleteOnIdle", set(e.Path(), "autoDeleteOnIdle", "null")), cure("keep a consumer running on it"))
}

// listeningPeriods lists when something takes messages from an entity, or from one that belongs to it.
func listeningPeriods(e *entity) (all []timeInUse) {
	if e.ForwardTo != "" {
		return []timeInUse{{0, math.Inf(1)}}
	}
	for _, c := range e.readers {
		up := c.Start.Seconds()
		for _, crash := range c.crashes {
			if at := crash.At.Seconds(); at >= up && (crash.Instance == model.AllInstances || c.Instances == 1) {
				all, up = append(all, timeInUse{up, at}), at+crash.For.Seconds()
			}
		}
		all = append(all, timeInUse{up, math.Inf(1)})
	}
	for _, part := range append(slices.Clip(e.subscriptions), e.deadLetters) {
		if part != nil {
			all = append(all, listeningPeriods(part)...)
		}
	}
	return all
}

// sendingPeriods lists when messages come with less than limit between them. Of a slower flow, it has only the start.
func sendingPeriods(in fluid.Curve, limit float64) (all []timeInUse) {
	for i := 1; i < len(in); i++ {
		from, to := in[i-1].Time, in[i].Time
		switch messages := in[i].Count - in[i-1].Count; {
		case messages <= 0:
		case to-from > messages*limit:
			all = append(all, timeInUse{from, from})
		default:
			all = append(all, timeInUse{from, to})
		}
	}
	return all
}

// firstPause is when the first time longer than limit begins that none of the periods covers. It may be +Inf.
func firstPause(periods []timeInUse, limit float64) (from float64) {
	for _, p := range slices.SortedFunc(slices.Values(periods), func(a, b timeInUse) int { return cmp.Compare(a.from, b.from) }) {
		if p.from > from+limit {
			break
		}
		from = max(from, p.to)
	}
	return from
}

// isDeletedOnIdle reports whether a check has found that the entity goes, alone or with an owner.
func (e *entity) isDeletedOnIdle() bool {
	return e != nil && (e.deletedOnIdle || e.owner.isDeletedOnIdle())
}
