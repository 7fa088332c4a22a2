package scenarios

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"example.com/queuelab/sim/kit/units"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// consumerResolver resolves one consumer, with its cases.
type consumerResolver struct {
	*resolver
	c      *consumerSpec
	nameAt yf.Position
}

func (r consumerResolver) resolve() model.Consumer {
	c := r.c
	c.Client = r.client(&c.client)
	r.resolveNames()
	c.Instances = cmp.Or(c.Instances, givenOr(&c.Given, "scale", c.scale.Min, 1))
	defaults := c.Language.ReceiverDefaults()
	c.AutoCompleteMessages = givenOr(&c.Given, "autoCompleteMessages", c.AutoCompleteMessages, defaults.AutoCompleteMessages)
	c.MaxAutoLockRenewalDuration = givenOr(&c.Given, "maxAutoLockRenewalDuration",
		c.MaxAutoLockRenewalDuration, defaults.MaxAutoLockRenewalDuration)
	if source := r.source(); source != nil && !source.serviceUnknown && isKnown(&c.Given, "host") {
		c.source = source
		r.hostSettings()
	}
	for i := range c.cases {
		c.Handle = append(c.Handle, r.handleCase(&c.cases[i]))
	}
	return c.Consumer
}

// resolveNames spells the names of dependencies and producers as they were first given.
func (r consumerResolver) resolveNames() {
	c := r.c
	for i, name := range c.DependsOn {
		c.DependsOn[i] = r.dependency(c.ValueAt("dependsOn"), name)
	}
	if producer := r.producers.find(c.RepliesFor); producer != nil {
		c.RepliesFor = producer.Name
	} else if c.IsValid("repliesFor") {
		r.unknown(c.ValueAt("repliesFor"), "producer", c.RepliesFor, r.producers.names)
	}
}

func (r consumerResolver) source() *entity {
	c := r.c
	if !c.Has("from") {
		if e := r.entities.find(c.Name); e.Kind == model.DirectEntity {
			return e
		}
	}
	if !c.IsValid("from") {
		return nil
	}
	at := c.ValueAt("from")
	fits := func(e *entity) bool { return e.holdsMessages() && e.Kind != model.DirectEntity }
	switch e := r.entities.lookUp(at, c.From, "queue or subscription", fits); {
	case e == nil:
	case e.Kind == model.TopicEntity && len(e.spec.subscriptions) > 0:
		r.Errorf(at, "nobody receives from a topic (SB-TOP-1); name a subscription, such as %s/%s",
			e.Name, e.spec.subscriptions[0].Name)
	case e.Kind == model.TopicEntity:
		r.Errorf(at, "nobody receives from a topic (SB-TOP-1); give it a subscription, and name that as %s/NAME", e.Name)
	case e.Kind == model.DirectEntity:
		r.Errorf(at, "%s is a consumer; name a queue or subscription", e.Name)
	case r.entities.forwardsTo(e) != "":
		r.Errorf(at, "%s forwards its messages, so it cannot have receivers (SB-FWD-2); receive from %s",
			e.Name, r.entities.forwardsTo(e))
	default:
		c.From = e.Name
		return e
	}
	return nil
}

// hostSettings checks the keys against the service and the host, and fills in their defaults.
func (r consumerResolver) hostSettings() {
	c := r.c
	switch c.source.Service {
	case model.ServiceBus:
		r.serviceBusSettings()
	case model.Storage:
		r.storageSettings()
	default:
		r.refuse(&c.Given, "a consumer without from takes direct calls, which have no %s; give it from, or remove the key",
			slices.Concat(serviceBusKeys, storageKeys,
				[]string{"batchSize", "checkpointEvery", "clientRetryOptions", "access", "retry", "scale"})...)
		if c.Host == model.Functions {
			r.Errorf(c.KeyAt("host"), "a function needs a queue to trigger it; give the consumer from, or remove host")
		}
	}
	if c.Host == model.SDK {
		r.refuse(&c.Given, "%s belongs to the Functions host; set host: functions, or remove it", functionsKeys...)
		c.FunctionTimeout = model.Never
	} else {
		r.planSettings()
	}
	if c.KeepState == model.InSessionState && !c.source.hasSessions() {
		r.Errorf(c.ValueAt("keepState"), "%s has no sessions, so it has no session state (SB-SESS-10); "+
			"use a Service Bus entity with requiresSession, or keepState: database", c.source.Name)
	}
	c.Concurrency, c.BatchSize = max(c.Concurrency, 1), max(c.BatchSize, 1)
	c.writesBase64 = c.ExpectsBase64 && c.Host == model.Functions
	c.ExpectsBase64 = c.writesBase64 && c.source.Service == model.Storage
	if c.source.Service != model.NoService {
		r.resolveBackOff()
		r.resolveScale()
	}
	r.checkFootprint()
}

// checkFootprint reports each limit of a run that this consumer is the first to pass.
func (r consumerResolver) checkFootprint() {
	before, total := r.footprint, &r.footprint
	total.Add(&r.c.Consumer, r.c.source.Service, r.c.source.hasSessions())
	if before.Handlers <= model.MaxHandlers && total.Handlers > model.MaxHandlers {
		r.Errorf(r.nameAt, "the consumers come to %d handlers, past the limit of 100,000 handlers; lower %s or concurrency",
			total.Handlers, r.c.InstancesKey())
	}
	if before.Prefetched <= model.MaxPrefetched && total.Prefetched > model.MaxPrefetched {
		r.Errorf(r.c.KeyAt("prefetchCount"), "the prefetch buffers, one for each instance or held session, come to %d messages, "+
			"past the limit of a million; lower prefetchCount", total.Prefetched)
	}
	if before.Receives <= model.MaxLiveMessages && total.Receives > model.MaxLiveMessages {
		r.Errorf(r.nameAt, "the consumers ask for %d messages at once, past the limit of 10 million live messages; lower batchSize",
			total.Receives)
	}
}

func (r consumerResolver) planSettings() {
	c := r.c
	if c.Language != model.DotNet {
		r.Errorf(c.ValueAt("sdk"), "the Functions host receives with the .NET library, whatever the language of the function (FN-CFG-7); "+
			"remove sdk, or use host: sdk")
	}
	if c.Plan == model.ConsumptionPlan && c.cores > 1 {
		r.Errorf(c.ValueAt("cores"), "the consumption plan always counts 1 core (FN-CFG-4); remove cores, or use another plan")
	}
	byDefault, longest := c.Plan.FunctionTimeout()
	c.FunctionTimeout = cmp.Or(c.FunctionTimeout, byDefault)
	if c.IsValid("functionTimeout") && c.FunctionTimeout > longest {
		r.Errorf(c.ValueAt("functionTimeout"), "the %s plan allows a functionTimeout of %s at most (FN-CFG-5); "+
			"lower it, or use another plan",
			c.Plan, units.FormatDuration(longest))
	}
}

func (r consumerResolver) serviceBusSettings() {
	c, g := r.c, &r.c.Given
	r.refuse(g, "Service Bus has no %s; set lockDuration on the queue or subscription", "visibilityTimeout")
	r.refuse(g, "Service Bus has no %s; set maxDeliveryCount on the queue or subscription", "maxDequeueCount")
	r.refuse(g, "Service Bus has no %s, since a receive waits for a message (SB-RECV-5); remove it",
		"pollInterval", "maxPollingInterval")
	r.refuse(g, "Service Bus has no %s; the processor renews locks for maxAutoLockRenewalDuration (SB-PROC-5)", "renewEvery")
	r.refuse(g, "%s is a setting of Storage queues; remove it", storageKeys...)

	azureKey, azureValue, byDefault := "maxConcurrentCalls", c.calls, 1
	if c.source.hasSessions() {
		azureKey, azureValue, byDefault = "maxConcurrentSessions", c.sessions, c.Language.ReceiverDefaults().MaxConcurrentSessions
	} else if c.Host == model.Functions {
		byDefault = model.FunctionsCallsPerCore * c.cores
	}
	if c.Has("concurrency") {
		r.refuse(g, "%s and concurrency are one setting here; keep one", azureKey)
	}
	c.Concurrency = cmp.Or(c.Concurrency, azureValue, byDefault)
	c.SessionIdleTimeout = cmp.Or(c.SessionIdleTimeout, c.Retry.TryTimeout)
	if c.Host == model.Functions {
		r.serviceBusTriggerSettings()
	}
	c.Batched = c.isBatched || c.BatchSize > 1
	r.sessionSettings()
	if c.EnableCrossEntityTransactions {
		r.requireFeature(g, "enableCrossEntityTransactions", "transactions")
	}
	if c.BatchSize > 1 && c.PrefetchCount > 0 {
		r.Errorf(c.KeyAt("prefetchCount"), "prefetch together with batches is not simulated; keep one")
	}
	if c.isBatched && c.BatchSize == 1 {
		c.MaxConcurrentCallsPerSession = 1 // FN-SB-11
	}
	if c.BatchSize > 1 && c.MaxConcurrentCallsPerSession > 1 {
		r.Errorf(c.KeyAt("maxConcurrentCallsPerSession"), "several calls in a session together with batches are not simulated; "+
			"keep one")
	}
}

func (r consumerResolver) serviceBusTriggerSettings() {
	c, g := r.c, &r.c.Given
	if c.Mode == model.ReceiveAndDelete {
		r.Errorf(c.ValueAt("mode"), "the Functions trigger always uses peek-lock (FN-SB-1); remove mode, or use host: sdk")
	}
	r.refuse(g, "under Functions, %s is the Storage trigger's (FN-QSET-1); set isBatched: true and maxMessageBatchSize",
		"batchSize")
	r.refuse(g, "the Functions trigger accepts whichever session is next, so it has no %s; use host: sdk", "sessionIds")
	if c.IsValid("isSessionsEnabled") && c.sessionTrigger != c.source.hasSessions() {
		r.Errorf(c.ValueAt("isSessionsEnabled"), "isSessionsEnabled must match requiresSession on %s (SB-SESS-3); "+
			"change one, or remove it", c.source.Name)
	}
	if c.MinMessageBatchSize > c.maxMessageBatchSize {
		r.Errorf(c.ValueAt("minMessageBatchSize"), "the host does not start with minMessageBatchSize "+
			"above maxMessageBatchSize (FN-SBSET-1); use %d or less", c.maxMessageBatchSize)
	}
	if c.isBatched {
		r.refuse(g, "a batch trigger runs one batch at a time (FN-SB-10), so it has no %s; raise instances instead", "concurrency")
		c.BatchSize, c.Concurrency = c.maxMessageBatchSize, 1
	} else {
		c.MinMessageBatchSize = 1
	}
}

func (r consumerResolver) sessionSettings() {
	c := r.c
	if !c.source.hasSessions() {
		c.MaxConcurrentCallsPerSession = 1
		if owner := c.source.spec; owner == nil || !owner.Malformed {
			r.refuse(&c.Given, "%s needs an entity with sessions; set requiresSession on it, or remove the key",
				"sessionIds", "checkpointEvery")
		}
	}
	if len(c.SessionIDs) == 0 {
		c.SessionIDs = nil
	}
	seen := map[string]bool{}
	for _, id := range c.SessionIDs {
		if utf8.RuneCountInString(id) > model.MaxIDLength {
			r.Errorf(c.ValueAt("sessionIds"), "a session id has %d characters at most (SB-LIM-2); shorten %s",
				model.MaxIDLength, yf.Quote(id))
		} else if seen[id] {
			r.Errorf(c.ValueAt("sessionIds"), "the session %s is listed twice; keep one", yf.Quote(id))
		}
		seen[id] = true
	}
}

func (r consumerResolver) storageSettings() {
	c, g := r.c, &r.c.Given
	r.refuse(g, "Storage queues have no receive %s: a Get hides a message until it is deleted (SQ-GET-3); remove it", "mode")
	r.refuse(g, "Storage queues have no %s; set batchSize to take several messages in a Get", "prefetchCount")
	r.refuse(g, "Storage queues have no %s; set renewEvery, or a longer visibilityTimeout (SQ-UPD-4)", "maxAutoLockRenewalDuration")
	r.refuse(g, "%s is a setting of Service Bus; remove it", serviceBusKeys...)
	if c.BatchSize > model.MaxMessagesPerGet {
		r.Errorf(c.ValueAt("batchSize"), "%d is out of range for a Get (SQ-GET-1); use 1 to %d",
			c.BatchSize, model.MaxMessagesPerGet)
	}
	r.wholeSeconds(g, "visibilityTimeout", c.VisibilityTimeout)
	if c.Host == model.Functions {
		r.refuse(g, "the Storage trigger has no %s: it runs up to batchSize + newBatchThreshold at once (FN-Q-4); set those",
			"concurrency")
		r.refuse(g, "the Storage trigger has no %s: it backs off when idle (FN-POLL-2); set maxPollingInterval", "pollInterval")
		r.refuse(g, "the Functions host holds the pop receipt and renews by itself (FN-Q-6), so it has no %s; "+
			"remove it, or use host: sdk", "renewEvery", "checkpointEvery")
		c.BatchSize = cmp.Or(c.BatchSize, model.FunctionsBatchSize)
		c.MaxDequeueCount = cmp.Or(c.MaxDequeueCount, model.FunctionsMaxDequeueCount)
		if !c.Has("newBatchThreshold") {
			c.NewBatchThreshold = model.FunctionsNewBatchThreshold(c.BatchSize, c.cores)
		}
		return
	}
	if c.IsValid("visibilityTimeout") && c.VisibilityTimeout == 0 {
		r.Errorf(c.ValueAt("visibilityTimeout"), "a Get must hide its messages (SQ-VIS-1); use 1s to %s",
			units.FormatDuration(model.MaxVisibilityTimeout))
	}
	c.VisibilityTimeout = cmp.Or(c.VisibilityTimeout, model.DefaultVisibilityTimeout)
	if model.PoisonQueueOf(c.source.Name) == "" {
		r.refuse(g, "a queue whose name ends in -poison or is longer than 56 characters has no poison queue (FN-Q-11); remove %s",
			"maxDequeueCount")
	}
}
