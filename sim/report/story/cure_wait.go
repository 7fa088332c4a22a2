package story

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/ordered"
)

// Cures for messages that wait too long, expire, or fill their entity.

// maxAdvisedHandlers is as many as a cure asks for.
const maxAdvisedHandlers = 1000

// serviceTime is the seconds for which a message keeps a handler, on average.
func (in *cureInput) serviceTime(entity *topology.Entity) float64 {
	f := in.traffic(entity)
	return f.work/float64(max(f.runs, 1)) + 2*in.latency(entity).Seconds()
}

func addHandlers(in *cureInput) model.Cure {
	if in.entity.RequiresSession {
		return model.Cure{}
	}
	c, f, work := in.consumer, in.traffic(in.entity), in.serviceTime(in.entity)
	needed, each := min(f.neededRate(in.limit)*work, float64(f.arrivals)), handlersToFill(c, in.entity)
	buffered := needed * float64(c.PrefetchCount+c.BatchSize)
	advice := "To shorten the wait, add "
	if in.kind == fullOfBacklog {
		advice = "To keep up, add "
	}
	room := in.enlargeDependencies(needed, f.neededRate(in.limit))
	switch {
	case needed > maxAdvisedHandlers || buffered > model.MaxPrefetched/2:
		return model.Cure{}
	case needed <= float64(c.MostInstances()*each) && room == nil:
		return model.Cure{}
	case needed <= float64(c.MostInstances()*each):
		return cure(advice+"room in what the handlers depend on", room...)
	case hasQueueTrigger(in.entity) || isBatchTrigger(c) || c.Scale != nil:
		return cure(advice+"instances", append(room, set(c.Path(), c.InstancesKey(), ceiling(needed/float64(each))))...)
	}
	return cure(advice+"handlers", append(room, setConcurrency(c, needed/float64(c.Instances))...)...)
}

func ceiling(n float64) string { return strconv.Itoa(int(math.Ceil(n))) }

func setConcurrency(c *model.Consumer, n float64) []setting {
	path := c.Path()
	settings := []setting{
		remove(path, "maxConcurrentCalls"), remove(path, "maxConcurrentSessions"), set(path, "concurrency", ceiling(n)),
	}
	if c.PrefetchCount > 0 && float64(c.PrefetchCount) < n { // It would leave handlers idle (SB-PRE-10).
		settings = append(settings, set(path, "prefetchCount", "0"))
	}
	return settings
}

func freeSessionSlots(in *cureInput) model.Cure {
	c, f := in.consumer, in.traffic(in.entity)
	if c.SessionIDs != nil {
		return model.Cure{}
	}
	// Each message may bring a new session, which takes a slot for its work, two more calls and the idle time.
	work := in.serviceTime(in.entity) + 2*in.latency(in.entity).Seconds()
	idle := min(time.Second, c.SessionIdleTimeout)
	var settings []setting
	if idle < c.SessionIdleTimeout {
		settings = append(settings, set(c.Path(), "sessionIdleTimeout", units.FormatMoment(idle)))
	}
	advice := "To shorten the wait, give up an idle session sooner"
	needed := min(f.neededRate(in.limit)*(work+idle.Seconds()), float64(f.arrivals))
	if needed > float64(c.MostInstances()*c.Concurrency) && needed <= maxAdvisedHandlers {
		advice += ", and hold more at once"
		if len(settings) == 0 {
			advice = "To shorten the wait, hold more sessions at once"
		}
		if isBatchTrigger(c) {
			settings = append(settings, set(c.Path(), c.InstancesKey(), ceiling(needed)))
		} else {
			settings = append(settings, setConcurrency(c, needed/float64(c.MostInstances()))...)
		}
	}
	if len(settings) == 0 {
		return model.Cure{}
	}
	return cure(advice, settings...)
}

func pollSooner(in *cureInput) model.Cure {
	key, interval := "pollInterval", in.consumer.PollInterval
	if in.consumer.Host == model.Functions {
		key, interval = "maxPollingInterval", in.consumer.MaxPollingInterval
	}
	if interval <= 2*time.Second {
		return model.Cure{}
	}
	return cure("To shorten the wait, poll more often; each poll is billed", set(in.consumer.Path(), key, "1s"))
}

func grantReceive(in *cureInput) model.Cure {
	c, role := in.consumer, "Azure Service Bus Data Receiver"
	if in.entity.Service == model.Storage {
		role = "Storage Queue Data Message Processor"
		updatesOrPuts := c.Host == model.Functions || c.RenewEvery > 0 || c.CheckpointEvery > 0 || c.MaxDequeueCount > 0
		if updatesOrPuts {
			role = "Storage Queue Data Contributor"
		}
	}
	return cure("Give "+c.Name+" a role", grant(c.Path(), &c.Client, role))
}

func raiseTimeToLive(in *cureInput) model.Cure {
	longest := model.Never
	if in.entity.Service == model.ServiceBus {
		longest = in.ServiceBus.Tier.MaxTimeToLive()
	}
	var settings []setting
	if in.send.timeToLive > 0 && in.send.timeToLive < longest || in.send.timeToLive == 0 && in.entity.Service == model.Storage {
		settings = in.setOnMessage("timeToLive", units.FormatMoment(longest))
	}
	route := []*topology.Entity{in.entity} // Each entity on the way caps it.
	for _, c := range in.send.msg.copies {
		if c.entity.ForwardTo != "" {
			route = append(route, c.entity)
		}
	}
	for _, entity := range route {
		for ; entity != nil; entity = entity.Owner {
			if limit := entity.DefaultMessageTimeToLive; limit > 0 && limit < longest {
				settings = append(settings, set(entity.Path(), "defaultMessageTimeToLive", units.FormatMoment(longest)))
			}
		}
	}
	if len(settings) == 0 {
		return model.Cure{}
	}
	return cure("If a late message is still of use, let it live longer", ordered.Distinct(settings)...)
}

func deadLetterOnExpiry(in *cureInput) model.Cure {
	if in.entity.DeadLetteringOnMessageExpiration { // It has been turned on since.
		return model.Cure{}
	}
	return cure("To see what expires, keep it in the dead-letter queue",
		set(in.entity.Path(), "deadLetteringOnMessageExpiration", "true"))
}

// removeRules suits a subscription whose copies nobody can use. Deleting it could break the file's other entries.
func removeRules(in *cureInput) model.Cure {
	sub := settingsOf(in.entity)
	if sub.Kind != model.SubscriptionEntity || len(sub.Owner.Children) == 1 || !isDeadEnd(sub) && !forwardsToUnread(in.runStats, sub) {
		return model.Cure{}
	}
	return cure("If nobody needs "+sub.Name+", delete it or remove its rules", set(sub.Path(), "rules", "{}"))
}

func addReader(in *cureInput) model.Cure {
	entity := in.entity
	if entity.Status&model.ReceiveDisabled != 0 || deadLettersGoTo(entity) != "" {
		return model.Cure{}
	}
	advice := "Add a consumer that reads " + entity.Name
	if len(in.External) > 0 { // The consumer would be a real one.
		return cure(advice)
	}
	reader := "{from: " + entity.Name
	if handlers := 2 * in.traffic(entity).rate() * in.serviceTime(entity); handlers > 1 {
		reader += ", concurrency: " + ceiling(min(handlers, maxAdvisedHandlers))
	}
	return cure(advice, setUnnamed("consumers", in.unusedName("reader"), reader+"}"))
}

func raiseMaxSize(in *cureInput) model.Cure {
	target, f := sendTargetOf(in.entity), in.traffic(in.entity)
	size := f.bytes / max(f.arrivals, 1)
	if size > model.MB {
		size *= 2 // A large message takes twice its size.
	}
	copies, _ := fanOut(target)
	refused := in.traffic(target).refused * size * int64(copies)
	needed := target.MaxSize + refused
	megabytes := func(partitioned bool) setting {
		return set(target.Path(), "maxSizeInMegabytes", fmt.Sprint(model.EntitySizeFor(needed, partitioned)/model.MB))
	}
	advice := "Give " + target.Name + " room for the backlog"
	mayBatch := len(in.External) > 0 ||
		slices.ContainsFunc(in.Producers, func(p *model.Producer) bool { return p.To == target.Name && p.BatchSize > 1 })
	switch {
	case needed > model.MaxPremiumEntitySize:
		return cure("Use a Storage queue for a backlog above " + text.Size(model.MaxPremiumEntitySize) +
			", which is the most that a Service Bus queue or topic holds")
	case in.ServiceBus.Tier == model.Premium || needed <= model.MaxStandardEntitySize:
		return cure(advice, megabytes(false))
	case target.Partitioned || !mayBatch: // Partitions refuse a batch of several keys (SB-PART-6).
		if !target.Partitioned { // SB-LIM-7
			advice = "Create " + target.Name + " with partitions, which gives it room for the backlog"
		}
		return cure(advice, set(target.Path(), "enablePartitioning", "true"), megabytes(true))
	}
	return cure(advice, append(in.toPremium(), megabytes(false))...)
}
