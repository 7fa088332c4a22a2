package story

import (
	"fmt"
	"strconv"
	"time"

	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
)

// Cures for stops, scaling, full dependencies and back-off.

func lengthenGrace(in *cureInput) model.Cure {
	c, runs := in.consumer, 1
	if c.Batched {
		runs = in.runsPerLock()
	}
	needed := roundUp(in.timeFor(runs))
	if needed == model.Never {
		return model.Cure{}
	}
	var settings []setting
	if in.stop == model.ScaledIn && c.Scale != nil && c.Scale.Grace < needed {
		settings = append(settings, set(c.Path(), "scale.grace", units.FormatMoment(needed)))
	}
	for i, f := range in.Faults {
		if in.stop != model.ScaledIn && f.Kind.IsOrderlyStop() && f.Target == c.Name && f.Grace < needed {
			settings = append(settings, set("faults."+strconv.Itoa(i), "grace", units.FormatMoment(needed)))
		}
	}
	if settings == nil {
		return model.Cure{}
	}
	if in.stop == model.Deployed && c.Host == model.Functions { // FN-SCALE-6
		return cure("Use Flex Consumption's rolling update, which lets runs finish", settings...)
	}
	return cure("Give a stopping instance the time of its longest run", settings...)
}

func keepOneInstance(in *cureInput) model.Cure {
	if c := in.consumer; c.Scale != nil && c.Scale.Min == 0 {
		return cure("To shorten the wait, keep an instance running", set(c.Path(), "scale.min", "1"))
	}
	return model.Cure{}
}

func waitForDependency(in *cureInput) model.Cure {
	var settings []setting
	for _, d := range in.refusingLimits(in.consumer) {
		settings = append(settings, set(d.Path(), "whenFull", "wait"))
	}
	return cure("Let a run wait for its turn, as a pool of connections does", settings...)
}

// enlargeDependencies raises the limits that keep so many handlers from taking so many messages a second.
func (in *cureInput) enlargeDependencies(handlers, rate float64) (settings []setting) {
	for _, d := range in.consumer.LimitsOf(in.Dependencies) {
		if d.Concurrency > 0 && float64(d.Concurrency) < handlers {
			settings = append(settings, set(d.Path(), "concurrency", ceiling(handlers)))
		}
		if d.Rate > 0 && d.Rate < rate {
			settings = append(settings, set(d.Path(), "rate", ceiling(rate)+"/s"))
		}
	}
	return settings
}

// backOffPast is the cure that spreads a consumer's attempts over more time than an outage lasts.
func backOffPast(in *cureInput) model.Cure {
	c, b := in.consumer, model.DefaultBackOff(10*time.Second)
	if c.BackOff != nil {
		b = *c.BackOff
	}
	attempts, enough := b.AttemptsLasting(in.limit + time.Nanosecond)
	if c.BackOff == nil {
		return cure("Try again later with a scheduled copy, for longer than the outage lasts",
			set(c.Path(), "retry", fmt.Sprintf("{delay: %s, maxAttempts: %d}", units.FormatMoment(b.Delay), attempts)))
	}
	if attempts == b.MaxAttempts || !enough {
		return model.Cure{}
	}
	return cure("Go on trying for longer than the outage lasts",
		remove(c.Path(), "maxDequeueCount"), set(c.Path(), "retry.maxAttempts", strconv.Itoa(attempts)))
}

func filterRetries(in *cureInput) model.Cure {
	const advice = "Let each subscription's rules leave out the retries of the others"
	if rules := in.entity.Rules; len(rules) != 1 || !rules[0].Filter.IsTrue() || rules[0].Action != nil {
		return cure(advice + ", by the property " + model.RetrySubscriptionProperty)
	}
	return cure(advice, set(in.entity.Path(), "rules", model.OwnRetriesRules(in.entity.Entity)))
}
