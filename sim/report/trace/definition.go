package trace

import (
	"errors"
	"strconv"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/jsonline"
)

// announcement is the definition of a run, an entity, a rule or a client.
type announcement struct {
	model.Definition
	in   model.EntityID // the subscription of a rule, or what a simulated consumer reads
	like model.ClientID // an earlier instance of the consumer, whose line has the settings
}

func (a *announcement) table() value {
	return object(
		member{"run", optional(&a.Run, runDefinition)},
		member{"entity", optional(&a.Entity, entityDefinition)},
		member{"rule", optional(&a.Rule, ruleDefinition)},
		member{"client", optional(&a.Client, clientDefinition)},
		member{"entityId", count(&a.in)},
		member{"like", count(&a.like)},
	)
}

func runDefinition(r *model.RunDefinition) value {
	bus, account := &r.ServiceBus, &r.Storage
	return object(
		member{"title", words(&r.Title)},
		member{"seed", seed(&r.Seed)},
		member{"until", seconds(&r.Until)},
		member{"servicebus", object(
			member{"tier", oneOf(&bus.Tier, namesUpTo(model.Premium)...)},
			member{"latency", seconds(&bus.Latency)},
			member{"messagingUnits", between(&bus.MessagingUnits, 0, model.MaxPremiumPartitions*model.MaxUnitsPerPartition)},
			member{"premiumMessagingPartitions", between(&bus.Partitions, 0, model.MaxPremiumPartitions)},
			member{"geoMode", oneOf(&bus.Geo.Mode, "", "disaster-recovery", "synchronous", "asynchronous")},
			member{"geoLag", seconds(&bus.Geo.Lag)},
			member{"geoLatency", seconds(&bus.Geo.Latency)},
			member{"disableLocalAuth", flag(&bus.DisableLocalAuth)},
		)},
		member{"storage", object(
			member{"account", words(&account.Name)},
			member{"latency", seconds(&account.Latency)},
			member{"logging", flag(&account.Logging)},
			member{"allowSharedKeyAccess", flag(&account.AllowSharedKeyAccess)},
			member{"redundancy", words(&account.Redundancy)},
			member{"lag", seconds(&account.Lag)},
		)},
		member{"dependencies", list(&r.Dependencies, dependency)},
		member{"faults", list(&r.Faults, fault)},
		member{"expect", list(&r.Expect, expectation)},
	)
}

func seed(p *uint64) value {
	write := func(l jsonline.Line) jsonline.Line { return strconv.AppendUint(l, *p, 10) }
	return value{isZero(p), write, func(raw []byte) (err error) {
		if *p, err = strconv.ParseUint(string(raw), 10, 64); err != nil {
			return errors.New("a whole number is needed")
		}
		return nil
	}}
}

func fault(f *model.Fault) value {
	return object(
		member{"kind", oneOf(&f.Kind, namesUpTo(model.Slow)...)},
		member{"target", words(&f.Target)},
		member{"at", seconds(&f.At)},
		member{"for", seconds(&f.For)},
		member{"instance", between(&f.Instance, model.AnyInstance, model.MaxHandlers)},
		member{"every", optional(&f.Every, distribution)},
		member{"during", window(&f.During)},
		member{"chance", number(&f.Chance)},
		member{"calls", between(&f.Calls, 0, int64(model.AllCalls))},
		member{"silent", flag(&f.Silent)},
		member{"planned", flag(&f.Planned)},
		member{"grace", seconds(&f.Grace)},
		member{"atOnce", count(&f.AtOnce)},
		member{"by", number(&f.By)},
	)
}

func dependency(d *model.Dependency) value {
	return object(
		member{"name", words(&d.Name)}, member{"concurrency", count(&d.Concurrency)}, member{"rate", number(&d.Rate)},
		member{"waits", flag(&d.Waits)},
	)
}

func window(w *model.Window) value {
	return object(member{"from", seconds(&w.From)}, member{"to", seconds(&w.To)})
}

func distribution(d *model.Distribution) value {
	return object(
		member{"shape", oneOf(&d.Shape, "constant", "exponential", "uniform", "lognormal")},
		member{"a", seconds(&d.A)}, member{"b", seconds(&d.B)},
	)
}

var metricNames = namesUpTo(model.Metric(len(model.AllMetrics()) - 1))

func expectation(e *model.Expectation) value {
	return object(
		member{"entity", words(&e.Entity)},
		member{"metric", oneOf(&e.Metric, metricNames...)},
		member{"comparison", oneOf(&e.Comparison, "=", "!=", "<", "<=", ">", ">=")},
		member{"value", number(&e.Want.Value)},
		member{"known", flag(&e.Want.Known)},
		member{"text", words(&e.Text)},
	)
}

var entityKindNames = []string{"queue", "subscription", "direct", "topic", "dead-letter", "transfer-dead-letter", "poison"}

func entityDefinition(e *model.EntityDefinition) value {
	return object(
		member{"id", count(&e.ID)},
		member{"name", words(&e.Name)},
		member{"kind", oneOf(&e.Kind, entityKindNames...)},
		member{"service", oneOf(&e.Service, namesUpTo(model.NoService)...)},
		member{"parent", words(&e.Parent)},
		member{"defaultMessageTimeToLive", seconds(&e.DefaultMessageTimeToLive)},
		member{"status", oneOf(&e.Status, "", "SendDisabled", "ReceiveDisabled", "Disabled")},
		member{"autoDeleteOnIdle", seconds(&e.AutoDeleteOnIdle)},
		member{"maxSize", largeCount(&e.MaxSize)},
		member{"maxMessageSize", largeCount(&e.MaxMessageSize)},
		member{"partitioned", flag(&e.Partitioned)},
		member{"requiresDuplicateDetection", flag(&e.RequiresDuplicateDetection)},
		member{"duplicateDetectionHistoryTimeWindow", seconds(&e.DuplicateDetectionHistoryTimeWindow)},
		member{"lockDuration", seconds(&e.LockDuration)},
		member{"maxDeliveryCount", count(&e.MaxDeliveryCount)},
		member{"deadLetteringOnMessageExpiration", flag(&e.DeadLetteringOnMessageExpiration)},
		member{"requiresSession", flag(&e.RequiresSession)},
		member{"forwardTo", words(&e.ForwardTo)},
		member{"forwardDeadLetteredMessagesTo", words(&e.ForwardDeadLetteredMessagesTo)},
		member{"deadLetteringOnFilterEvaluationExceptions", flag(&e.DeadLetteringOnFilterEvaluationExceptions)},
	)
}

func ruleDefinition(r *model.RuleDefinition) value {
	return object(
		member{"id", count(&r.ID)}, member{"name", words(&r.Name)}, member{"filter", ruleFilter(&r.Filter)},
		member{"action", ruleAction(&r.Action)}, member{"createdAt", seconds(&r.CreatedAt)},
	)
}
