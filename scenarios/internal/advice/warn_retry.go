package advice

import (
	"fmt"
	"slices"

	"example.com/queuelab/sim/model"
)

// checkBackOff warns of what a consumer's retries do besides trying again, and of an outage that outlasts them.
func (a *adviser) checkBackOff(c *consumer) {
	mayFail := c.DependsOn != nil || slices.ContainsFunc(c.Handle, func(k model.Case) bool { return k.Then == model.ThenFail })
	if c.BackOff == nil || c.effort.messages == 0 || !mayFail {
		return
	}
	a.checkAttempts(c)
	if c.BackOff.MaxAttempts == 1 {
		return
	}
	if c.source.RequiresSession {
		a.warn(RetryBreaksOrder, c.at("retry"), "the copy that a retry schedules joins the end of its session (SB-SCH-3), "+
			"so later messages of the session pass it", cure("remove retry", set(c.Path(), "retry", "null")),
			cure("wait inside the handler"))
	}
	if c.source.Kind == model.SubscriptionEntity && !a.isTested(model.RetrySubscriptionProperty) && len(a.findings) < MaxFindings {
		a.checkOtherSubscriptions(c)
	}
}

func (a *adviser) checkAttempts(c *consumer) {
	b, in := c.BackOff, a.queueOf(c.source).In
	work := meanOf(c.Work) + c.overhead
	lasts := b.Lasts().Seconds() + float64(b.MaxAttempts-1)*work
	var longest model.Fault
	var faults []int
	for _, name := range c.DependsOn {
		faults = append(faults, a.faultsOf[name]...)
	}
	slices.Sort(faults) // Of two that are as long, it names the first in the file.
	for _, i := range faults {
		f := &a.scenario.Faults[i]
		if f.Kind != model.Outage || f.For <= longest.For {
			continue
		}
		from, lastFirstRun := f.At.Seconds(), min((f.At+f.For).Seconds(), a.until)-lasts
		if from < lastFirstRun && (a.noProducers || likely(in.Before(lastFirstRun)-in.Before(from), false)) {
			longest = *f
		}
	}
	if longest.For == 0 {
		return
	}
	problem := fmt.Sprintf("%s are over after %s, and the outage of %s lasts %s, so good messages are given up",
		counted(float64(b.MaxAttempts), "attempt"), about(lasts), longest.Target, exact(longest.For))
	attempts, _ := b.AttemptsLasting(longest.For + durationOf(work))
	fix := cure(fmt.Sprintf("raise maxAttempts to %d", attempts), setNumber(c.Path(), "retry.maxAttempts", attempts))
	if a.file.HasKey(c.Path(), "maxDequeueCount") {
		fix.Set = append(fix.Set, set(c.Path(), "maxDequeueCount", "null"))
	}
	a.warn(AttemptsRunOut, c.at("retry"), problem, fix)
}

func (a *adviser) checkOtherSubscriptions(c *consumer) {
	var others []string
	var rules []model.Override
	onlyDefault := true
	for _, e := range c.source.owner.subscriptions {
		if e == c.source || e.messages == 0 {
			continue
		}
		others = append(others, e.Name)
		onlyDefault = onlyDefault && len(e.rules) == 1 && e.rules[0].Filter.IsTrue() && e.rules[0].Action == nil
		rules = append(rules, set(e.Path(), "rules", model.OwnRetriesRules(e.Entity)))
	}
	if others == nil {
		return
	}
	filter := cure("let their rules leave out copies whose " + model.RetrySubscriptionProperty + " names another subscription")
	if onlyDefault {
		filter.Set = rules
	}
	who := others[0]
	if len(others) > 1 {
		who += " and " + counted(float64(len(others)-1), "other subscription")
	}
	a.warn(RetryReachesOthers, c.at("retry"), "nothing can be sent to a subscription (SB-SEND-1), so each retry's copy goes to the topic, "+
		"and "+who+" can get the message again", filter, cure("forward this subscription to a queue, and retry there"))
}

// checkSDK warns of a setting that the consumer's library lacks.
func (a *adviser) checkSDK(c *consumer) {
	if defaults := c.Language.ReceiverDefaults(); c.PrefetchCount > 0 && !defaults.HasPrefetch {
		problem := fmt.Sprintf("the %s library has no prefetch (%s), so this simulates a buffer that your own code would keep",
			c.Language.Title(), defaults.Rule)
		a.warn(NotSimulated, c.at("prefetchCount"), problem, cure("remove prefetchCount", set(c.Path(), "prefetchCount", "null")))
	}
}
