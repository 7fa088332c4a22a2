package story

import (
	"math"
	"slices"
	"strconv"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
)

// Cures for a lock, a visibility timeout or an invocation that ends before the work does.

// longestRun is the most time that one of the consumer's runs took, or would have taken.
func (in *cureInput) longestRun() (longest time.Duration) {
	for i := range in.consumer.MostInstances() {
		longest = max(longest, in.runsOf(topology.Worker{Consumer: in.consumer.Name, Instance: i + 1}).longest)
	}
	return longest
}

// timeFor is how long so many of the consumer's longest runs take in a row, with their calls and a tenth to spare.
func (in *cureInput) timeFor(runs int) time.Duration {
	one := engine.Add(in.longestRun(), 3*in.latency(in.entity))
	all := 1.1 * one.Seconds() * float64(runs)
	if all > model.MaxVisibilityTimeout.Seconds() {
		return model.Never
	}
	return time.Duration(all * float64(time.Second))
}

// runsPerLock is how many runs, its own too, can pass while the consumer holds one message.
func (in *cureInput) runsPerLock() int {
	c, arrivals := in.consumer, int(in.traffic(in.entity).arrivals)
	ahead := min(c.PrefetchCount, arrivals)
	return min(c.BatchSize, arrivals) + (ahead+c.Concurrency-1)/c.Concurrency
}

// batchWait is how long the first message of a batch can be locked before the batch is handed over.
func batchWait(c *model.Consumer) time.Duration {
	if c.MinMessageBatchSize > 1 {
		return c.MaxBatchWaitTime
	}
	return 0
}

func holdLonger(in *cureInput) model.Cure {
	c := in.consumer
	needed := roundUp(engine.Add(in.timeFor(in.runsPerLock()), batchWait(c)))
	if in.entity.Service == model.Storage {
		if c.Host == model.Functions || needed > model.MaxVisibilityTimeout || needed <= c.VisibilityTimeout {
			return model.Cure{} // The host's 10 minutes are no setting (FN-Q-1).
		}
		return cure("Hide messages for longer", set(c.Path(), "visibilityTimeout", units.FormatMoment(needed)))
	}
	return lockFor(in.entity, needed)
}

// lockPastLateCall needs no setting of the client, since the late call shows how long it held the message.
func lockPastLateCall(in *cureInput) model.Cure {
	return lockFor(in.entity, roundUp(in.limit+in.limit/10))
}

func lockFor(entity *topology.Entity, needed time.Duration) model.Cure {
	// A session's lock runs from its acceptance, so no length is sure to cover a run.
	if entity.RequiresSession || needed > model.MaxLockDuration || needed <= entity.LockDuration {
		return model.Cure{}
	}
	return cure("Lock messages for longer", set(settingsOf(entity).Path(), "lockDuration", units.FormatMoment(needed)))
}

// coverOneRun gives the settings that the consumer lacks to keep one message for its longest run.
func (in *cureInput) coverOneRun() []setting { return in.cover(in.timeFor(1)) }

func (in *cureInput) cover(needed time.Duration) []setting {
	c := in.consumer
	switch {
	case in.entity.Service == model.Storage:
		if needed <= c.VisibilityTimeout || needed == model.Never || c.RenewEvery > 0 {
			return nil
		}
		return []setting{set(c.Path(), "visibilityTimeout", units.FormatMoment(roundUp(needed)))}
	case in.entity.RequiresSession: // It is renewed from its acceptance, and a busy session is never given up (SB-PROC-10).
		needed = model.Never
	case needed <= in.entity.LockDuration:
		return nil
	}
	if needed <= c.MaxAutoLockRenewalDuration {
		return nil
	}
	return []setting{set(c.Path(), "maxAutoLockRenewalDuration", units.FormatMoment(roundUp(needed)))}
}

func renewLonger(in *cureInput) model.Cure {
	settings := in.coverOneRun()
	switch {
	case len(settings) == 0:
		return model.Cure{}
	case in.entity.RequiresSession:
		return cure("Renew with no time limit", settings...)
	}
	return cure("Renew for longer than the longest run", settings...)
}

func stopPrefetch(in *cureInput) model.Cure {
	settings := []setting{set(in.consumer.Path(), "prefetchCount", "0")}
	if in.kind == expiredInPrefetch {
		settings = append(settings, in.coverOneRun()...)
	}
	return cure("Turn prefetch off", settings...)
}

func stopBatching(in *cureInput) model.Cure {
	single := set(in.consumer.Path(), "batchSize", "1")
	if in.consumer.Host == model.Functions { // A batch of 1 is not renewed either (FN-SB-10).
		single = set(in.consumer.Path(), "isBatched", "false")
	}
	return cure("Take one message at a time", append([]setting{single}, in.coverOneRun()...)...)
}

func shrinkBatch(in *cureInput) model.Cure {
	c, hold := in.consumer, in.entity.LockDuration
	if in.entity.Service == model.Storage {
		hold = c.VisibilityTimeout
	}
	size := int((hold - batchWait(c)) / max(in.timeFor(1), 1))
	if in.entity.RequiresSession || size < max(2, c.MinMessageBatchSize) || size >= c.BatchSize {
		return model.Cure{}
	}
	return cure("Take smaller batches", set(c.Path(), batchSizeKey(c), strconv.Itoa(size)))
}

func batchSizeKey(c *model.Consumer) string {
	if isBatchTrigger(c) {
		return "maxMessageBatchSize"
	}
	return "batchSize"
}

func renewVisibility(in *cureInput) model.Cure {
	c := in.consumer
	every := c.VisibilityTimeout / 2
	canRenew := c.Host != model.Functions && hasRight(&c.Client, model.OpUpdateMessage)
	if !canRenew || every <= 2*in.latency(in.entity) || c.RenewEvery > 0 && c.RenewEvery <= every {
		return model.Cure{}
	}
	return cure("Extend the timeout with Update while the handler works", set(c.Path(), "renewEvery", units.FormatMoment(every)))
}

func shortenRuns(in *cureInput) model.Cure {
	switch {
	case holdLonger(in).Text != "":
		return model.Cure{}
	case in.entity.Service == model.Storage && in.consumer.Host == model.Functions:
		return cure("Split the work into runs of under 5 minutes, which need no renewal, " +
			"or make the function safe to repeat: no setting changes the host's renewal")
	}
	return cure("Any renewal can fail, so make the handler safe to repeat")
}

func autoComplete(in *cureInput) model.Cure {
	return cure("Let the client complete messages", set(in.consumer.Path(), "autoCompleteMessages", "true"))
}

// longestWork is a length that the consumer's work hardly ever passes, going by its settings.
func longestWork(c *model.Consumer) time.Duration {
	bound := func(work model.Distribution) time.Duration {
		const tail = 10 // one exponential draw in 22,000 is above 10 times the mean
		switch work.Shape {
		case model.Exponential:
			return min(work.A, math.MaxInt64/tail) * tail
		case model.LogNormal:
			return min(work.B, math.MaxInt64/tail) * tail
		}
		return max(work.A, work.B)
	}
	longest := bound(c.Work)
	for _, k := range c.Handle {
		if k.Work != nil {
			longest = max(longest, bound(*k.Work))
		}
	}
	return longest
}

func raiseFunctionTimeout(in *cureInput) model.Cure {
	c, runs := in.consumer, 1
	if c.Batched {
		runs = in.runsPerLock()
	}
	// A run that timed out does not show how long it would have taken.
	work := engine.Add(longestWork(c), 3*in.latency(in.entity))
	needed := model.Never
	if work < model.MaxVisibilityTimeout/time.Duration(runs) {
		needed = roundUp(work * time.Duration(runs))
	}
	if needed <= c.FunctionTimeout { // The time of the work came from recorded traffic, and not from the settings.
		needed = model.Never
	}
	settings := []setting{set(c.Path(), "functionTimeout", units.FormatMoment(needed))}
	if in.entity.Service == model.ServiceBus && !c.Batched {
		settings = append(settings, in.cover(needed)...)
	}
	if _, longest := c.Plan.FunctionTimeout(); needed > longest {
		plan := set(c.Path(), "plan", model.FlexConsumptionPlan.String())
		return cure("Use a plan that allows a longer invocation", slices.Insert(settings, 0, plan)...)
	}
	return cure("Allow a longer invocation", settings...)
}
