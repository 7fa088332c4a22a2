package trace

import (
	"math"
	"time"

	"example.com/queuelab/sim/model"
)

// The settings of simulated clients, as far as stories and figures rest on them. A trace cannot be run again, so it leaves
// out how messages are made and when.

func clientDefinition(c *model.ClientDefinition) value {
	return object(
		member{"id", count(&c.ID)}, member{"name", words(&c.Name)}, member{"instance", between(&c.Instance, 0, model.MaxHandlers)},
		member{"producer", optional(&c.Producer, producer)}, member{"consumer", optional(&c.Consumer, consumer)},
	)
}

func clientOptions(c *model.Client) []member {
	return []member{
		{"sdk", oneOf(&c.Language, namesUpTo(model.Go)...)},
		{"retry", retry(&c.Retry)}, {"storageRetry", retry(&c.StorageRetry)}, {"access", list(&c.Access, grant)},
	}
}

func retry(r *model.Retry) value {
	return object(
		member{"fixed", flag(&r.Fixed)}, member{"maxRetries", count(&r.MaxRetries)}, member{"delay", seconds(&r.Delay)},
		member{"maxDelay", seconds(&r.MaxDelay)}, member{"tryTimeout", seconds(&r.TryTimeout)},
	)
}

func grant(g *model.Grant) value {
	return object(
		member{"role", words(&g.Role)}, member{"rights", between(&g.Rights, 0, math.MaxUint8)}, member{"scope", words(&g.Scope)},
		member{"valid", window(&g.Valid)}, member{"within", words(&g.Within)},
	)
}

func producer(p *model.Producer) value {
	isScheduled := func() bool { return p.Stages != nil || p.Times != nil || p.Replay != nil }
	return object(append([]member{
		{"to", words(&p.To)},
		{"message", template(&p.Message)},
		{"start", seconds(&p.Start)},
		{"count", between(&p.Count, 0, math.MaxInt64)},
		{"for", seconds(&p.For)},
		{"every", seconds(&p.Every)},
		{"hasRateOrTimes", marker(isScheduled, func() { p.Times = []time.Duration{} })},
		{"batchSize", count(&p.BatchSize)},
		{"maxConcurrentSends", count(&p.MaxConcurrentSends)},
	}, clientOptions(&p.Client)...)...)
}

func template(t *model.Template) value {
	return object(append(systemFields(&t.System, templateValue),
		member{"timeToLive", seconds(&t.TimeToLive)}, member{"delay", seconds(&t.Delay)},
		member{"scheduledAt", seconds(&t.ScheduledAt)}, member{"base64", flag(&t.Base64)},
	)...)
}

func templateValue(v *model.Value) value {
	return object(
		member{"kind", oneOf(&v.Kind, "", "literal", "numbered", "cycle", "choice", "between", "sql")},
		member{"value", propertyValue(&v.Literal)}, member{"text", words(&v.Text)},
	)
}

func consumer(c *model.Consumer) value {
	return object(append([]member{
		{"from", words(&c.From)},
		{"host", oneOf(&c.Host, "sdk", "functions")},
		{"instances", between(&c.Instances, 0, model.MaxHandlers)},
		{"concurrency", count(&c.Concurrency)},
		{"start", seconds(&c.Start)},
		{"work", distribution(&c.Work)},
		{"handle", list(&c.Handle, handleCase)},
		{"dependsOn", list(&c.DependsOn, words)},
		{"repliesFor", words(&c.RepliesFor)},
		{"plan", oneOf(&c.Plan, namesUpTo(model.DedicatedPlan)...)},
		{"functionTimeout", seconds(&c.FunctionTimeout)},
		{"batchSize", count(&c.BatchSize)},
		{"batched", flag(&c.Batched)},
		{"keepState", oneOf(&c.KeepState, "memory", "session-state", "database")},
		{"checkpointEvery", seconds(&c.CheckpointEvery)},
		{"backOff", optional(&c.BackOff, backOff)},
		{"scale", optional(&c.Scale, scale)},
		{"pricePerHour", number(&c.PricePerHour)},
		{"mode", oneOf(&c.Mode, "peek-lock", "receive-and-delete")},
		{"prefetchCount", count(&c.PrefetchCount)},
		{"maxAutoLockRenewalDuration", seconds(&c.MaxAutoLockRenewalDuration)},
		{"autoCompleteMessages", flag(&c.AutoCompleteMessages)},
		{"sessionIdleTimeout", seconds(&c.SessionIdleTimeout)},
		{"maxConcurrentCallsPerSession", count(&c.MaxConcurrentCallsPerSession)},
		{"sessionIds", list(&c.SessionIDs, words)},
		{"minMessageBatchSize", count(&c.MinMessageBatchSize)},
		{"maxBatchWaitTime", seconds(&c.MaxBatchWaitTime)},
		{"enableCrossEntityTransactions", flag(&c.EnableCrossEntityTransactions)},
		{"visibilityTimeout", seconds(&c.VisibilityTimeout)},
		{"pollInterval", seconds(&c.PollInterval)},
		{"renewEvery", seconds(&c.RenewEvery)},
		{"maxDequeueCount", count(&c.MaxDequeueCount)},
		{"newBatchThreshold", count(&c.NewBatchThreshold)},
		{"maxPollingInterval", seconds(&c.MaxPollingInterval)},
		{"expectsBase64", flag(&c.ExpectsBase64)},
	}, clientOptions(&c.Client)...)...)
}

func backOff(b *model.BackOff) value {
	return object(
		member{"delay", seconds(&b.Delay)}, member{"factor", number(&b.Factor)}, member{"maxDelay", seconds(&b.MaxDelay)},
		member{"maxAttempts", between(&b.MaxAttempts, 1, model.MaxAttempts)},
	)
}

func scale(s *model.Scale) value {
	return object(
		member{"min", between(&s.Min, 0, model.MaxHandlers)}, member{"max", between(&s.Max, 1, model.MaxHandlers)},
		member{"target", count(&s.Target)}, member{"interval", seconds(&s.Interval)}, member{"startup", seconds(&s.Startup)},
		member{"cooldown", seconds(&s.Cooldown)}, member{"grace", seconds(&s.Grace)},
	)
}

func handleCase(c *model.Case) value {
	return object(
		member{"when", ruleFilter(&c.When)},
		member{"chance", number(&c.Chance)},
		member{"during", window(&c.During)},
		member{"work", optional(&c.Work, distribution)},
		member{"then", oneOf(&c.Then, namesUpTo(model.ThenCrash)...)},
		member{"down", seconds(&c.Down)},
		member{"silent", flag(&c.Silent)},
		member{"send", list(&c.Send, handlerSend)},
		member{"transaction", flag(&c.Transaction)},
		member{"fetchDeferred", flag(&c.FetchDeferred)},
		member{"fetchAfter", seconds(&c.FetchAfter)},
	)
}

func handlerSend(s *model.Send) value {
	return object(
		member{"to", words(&s.To)}, member{"reply", flag(&s.Reply)}, member{"copy", flag(&s.Copy)},
		member{"message", template(&s.Message)},
	)
}
