package scenarios

import (
	"math"
	"slices"
	"time"

	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// maxBatch bounds a prefetch buffer and a batch. Each message asked for is a receive that the broker must keep.
const maxBatch = 100_000

type consumerSpec struct {
	yf.Given
	model.Consumer
	client                    clientSpec
	cases                     []caseSpec
	scale                     scaleSpec
	backOff                   backOffSpec
	cores, calls, sessions    int
	maxMessageBatchSize       int
	isBatched, sessionTrigger bool
	writesBase64              bool    // in its output bindings
	source                    *entity // nil if it is not known
}

// consumerKeys holds a consumer's own keys, by who can have them. Any other consumer that has such a key is refused.
type consumerKeys struct {
	all, functions                  []yf.Field[consumerSpec]
	serviceBus, serviceBusFunctions []yf.Field[consumerSpec]
	storage, storageFunctions       []yf.Field[consumerSpec]
	functionsEncoding               []yf.Field[consumerSpec] // as functions, but suggested last for a mistyped key
}

var (
	consumerFields = newConsumerKeys()
	serviceBusKeys = namesOf(consumerFields.serviceBus, consumerFields.serviceBusFunctions)
	storageKeys    = namesOf(consumerFields.storage, consumerFields.storageFunctions)
	functionsKeys  = namesOf(consumerFields.functions, consumerFields.serviceBusFunctions, consumerFields.storageFunctions,
		consumerFields.functionsEncoding)
)

func namesOf(groups ...[]yf.Field[consumerSpec]) (names []string) {
	for _, field := range slices.Concat(groups...) {
		names = append(names, field.Name())
	}
	return names
}

func consumerType() yf.Type[consumerSpec] {
	k := consumerFields
	client := yf.Within(func(s *consumerSpec) *clientSpec { return &s.client }, clientFields()...)
	return yf.Table[consumerSpec]{
		What: "a consumer",
		Fields: slices.Concat(k.all, k.functions, k.serviceBus, k.serviceBusFunctions, k.storage, k.storageFunctions,
			k.functionsEncoding, client),
		Hints: map[string]string{
			"queue": "did you mean from?", "subscription": "write from: TOPIC/SUBSCRIPTION",
			"to":               "a consumer receives; did you mean from?",
			"lockDuration":     "set lockDuration on the queue or subscription (SB-LOCK-1)",
			"maxDeliveryCount": "set maxDeliveryCount on the queue or subscription",
			"requiresSession":  "set requiresSession on the queue or subscription",
			"count":            "did you mean instances?", "replicas": "did you mean instances?",
			"workers": "did you mean concurrency?", "processingTime": "did you mean work?",
			"encoding":             "set encoding on the producer, or messageEncoding here under host: functions",
			"then":                 "it goes in a case, as in handle: [{then: fail}]",
			"send":                 "it goes in a case, as in handle: [{send: {to: next}}]",
			"maxAutoRenewDuration": "did you mean maxAutoLockRenewalDuration?",
			"backoff":              "did you mean retry?", "autoscale": "did you mean scale?", "language": "did you mean sdk?",
			"grace": "it goes in scale, or in a stop or deploy fault",
		},
	}.Type()
}

func newConsumerKeys() (k consumerKeys) {
	type s = consumerSpec
	type d = time.Duration
	def := &s{maxMessageBatchSize: model.FunctionsMaxMessageBatchSize, Consumer: model.Consumer{
		MaxBatchWaitTime:   model.FunctionsMaxBatchWaitTime,
		MaxPollingInterval: model.FunctionsMaxPollingInterval,
	}}
	k.all = []yf.Field[s]{
		yf.Key("from", "A queue, subscription, dead-letter or poison queue. Without this, it takes direct calls.",
			textType, func(s *s) *string { return &s.From }),
		yf.Key("work", "The handler's time for one message.",
			distributionType, func(s *s) *model.Distribution { return &s.Work }).Default("0"),
		yf.Key("instances", "The number of processes, or with scale those at the start. Without this, 1; with scale, its min.",
			handlerCountType, func(s *s) *int { return &s.Instances }),
		yf.Key("concurrency", "Handlers in each instance. Without this, 1; with sessions in .NET, 8; under Functions, 16 for each core.",
			handlerCountType, func(s *s) *int { return &s.Concurrency }),
		yf.Key("start", "When it begins.", timeType, func(s *s) *d { return &s.Start }).Default("0"),
		yf.Key("handle", "Ways in which a run can go. The first that applies decides.",
			yf.OneOrMore(caseType()), func(s *s) *[]caseSpec { return &s.cases }),
		yf.Key("host", "What calls the handler.",
			yf.Enum[model.Host]("sdk", "functions"), func(s *s) *model.Host { return &s.Host }).Default("sdk"),
		yf.Key("batchSize", "The most messages in one Get or receive. Without this, 1; under Functions on Storage, 16.",
			yf.Int(1, maxBatch), func(s *s) *int { return &s.BatchSize }),
		yf.Key("dependsOn", "Things of your own naming, such as database. A run fails during an outage of one.",
			yf.OneOrMore(textType), func(s *s) *[]string { return &s.DependsOn }),
		yf.Key("repliesFor", "The producer whose replies it is meant to get.",
			textType, func(s *s) *string { return &s.RepliesFor }),
		yf.Key("keepState", "Where it keeps what it knows of each session.",
			yf.Enum[model.StateStore]("memory", "session-state", "database"),
			func(s *s) *model.StateStore { return &s.KeepState }).Default("memory"),
		yf.Key("checkpointEvery", "Save a run's progress this often, so that the next run resumes there.",
			periodType, func(s *s) *d { return &s.CheckpointEvery }),
		yf.Key("retry", "Try a failed message again later, after longer and longer waits.",
			backOffType(), func(s *s) *backOffSpec { return &s.backOff }),
		yf.Key("scale", "Let the length of the queue decide the number of instances.",
			scaleType(), func(s *s) *scaleSpec { return &s.scale }),
		yf.Key("pricePerHour", "US dollars for an hour of one instance, which are added to cost.",
			priceType, func(s *s) *float64 { return &s.PricePerHour }),
	}
	k.functions = []yf.Field[s]{
		yf.Key("cores", "Functions: an instance's processors, which multiply some defaults.",
			yf.Int(1, 1024), func(s *s) *int { return &s.cores }).Default("1"),
		yf.Key("plan", "Functions: the hosting plan.",
			yf.Enum[model.Plan]("flex-consumption", "consumption", "premium", "dedicated"),
			func(s *s) *model.Plan { return &s.Plan }).Default("flex-consumption"),
		yf.Key("functionTimeout",
			"Functions: a longer invocation restarts the worker. Without this, 30m; on the consumption plan, 5m.",
			orNever(intervalType), func(s *s) *d { return &s.FunctionTimeout }),
	}
	k.serviceBus = []yf.Field[s]{
		yf.Key("mode", "Service Bus: the receive mode.",
			yf.Enum[model.Mode]("peek-lock", "receive-and-delete"),
			func(s *s) *model.Mode { return &s.Mode }).Default("peek-lock").Alias("receiveMode"),
		yf.Key("prefetchCount", "Service Bus: messages fetched ahead into a buffer.",
			yf.Int(0, maxBatch), func(s *s) *int { return &s.PrefetchCount }).Default("0"),
		yf.Key("maxAutoLockRenewalDuration",
			"Service Bus: how long a lock is kept renewed. 0 turns renewal off. Without this, 5m; in Python and Go, 0.",
			orNever(timeType), func(s *s) *d { return &s.MaxAutoLockRenewalDuration }),
		yf.Key("autoCompleteMessages",
			"Service Bus: complete a message whose handler returns without settling it. Without this, true; in Python and Go, false.",
			boolType, func(s *s) *bool { return &s.AutoCompleteMessages }),
		yf.Key("maxConcurrentCalls", "Service Bus: concurrency, on an entity without sessions.",
			handlerCountType, func(s *s) *int { return &s.calls }),
		yf.Key("maxConcurrentSessions", "Service Bus: concurrency, on an entity with sessions.",
			handlerCountType, func(s *s) *int { return &s.sessions }),
		yf.Key("maxConcurrentCallsPerSession", "Service Bus: handlers within one session. Above 1, order is lost.",
			handlerCountType, func(s *s) *int { return &s.MaxConcurrentCallsPerSession }).Default("1"),
		yf.Key("sessionIdleTimeout", "Service Bus: how long to wait on an empty session. Without this, tryTimeout.",
			pauseType, func(s *s) *d { return &s.SessionIdleTimeout }),
		yf.Key("sessionIds", "Service Bus: accept only these sessions.",
			yf.OneOrMore(textType), func(s *s) *[]string { return &s.SessionIDs }),
		yf.Key("enableCrossEntityTransactions", "Service Bus: let a transaction send to other entities.",
			boolType, func(s *s) *bool { return &s.EnableCrossEntityTransactions }).Default("false"),
		yf.Key[s]("transportType", "Service Bus: accepted, and changes nothing.", oneOf("amqpTcp", "amqpWebSockets"), nil),
	}
	k.serviceBusFunctions = []yf.Field[s]{
		yf.Key("isSessionsEnabled", "Functions: if given, it must match the entity's requiresSession.",
			boolType, func(s *s) *bool { return &s.sessionTrigger }),
		yf.Key("isBatched", "Functions on Service Bus: one invocation takes a batch.",
			boolType, func(s *s) *bool { return &s.isBatched }).Default("false"),
		keyFrom(def, "maxMessageBatchSize", "Functions, batched: the most messages in a batch.",
			yf.Int(1, maxBatch), func(s *s) *int { return &s.maxMessageBatchSize }),
		yf.Key("minMessageBatchSize", "Functions, batched: the messages to wait for.",
			yf.Int(1, maxBatch), func(s *s) *int { return &s.MinMessageBatchSize }).Default("1"),
		keyFrom(def, "maxBatchWaitTime", "Functions, batched: how long to wait for them.",
			durationWithin(model.MaxBatchWaitTimeRange), func(s *s) *d { return &s.MaxBatchWaitTime }),
	}
	k.storage = []yf.Field[s]{
		yf.Key("visibilityTimeout",
			"Storage: how long a Get hides its messages (30s). Under Functions, the delay after a failure (0).",
			durationIn(0, model.MaxVisibilityTimeout, "SQ-VIS-1"), func(s *s) *d { return &s.VisibilityTimeout }),
		yf.Key("pollInterval", "Storage, sdk: the sleep after an empty Get.",
			pauseType, func(s *s) *d { return &s.PollInterval }).Default("1s"),
		yf.Key("renewEvery", "Storage, sdk: hide the message anew this often during a run.",
			periodType, func(s *s) *d { return &s.RenewEvery }),
		yf.Key("maxDequeueCount", "Storage: tries before the poison queue. Without this, no limit; under Functions, 5.",
			intIn(1, math.MaxInt32, "FN-QSET-5"), func(s *s) *int { return &s.MaxDequeueCount }),
	}
	k.storageFunctions = []yf.Field[s]{
		yf.Key("newBatchThreshold",
			"Functions on Storage: Get again once this few are running. Without this, half of batchSize for each core.",
			yf.Int(0, math.MaxInt32), func(s *s) *int { return &s.NewBatchThreshold }),
		keyFrom(def, "maxPollingInterval", "Functions on Storage: the longest sleep when idle.",
			durationIn(model.FunctionsMinPollingInterval, model.MaxDuration, "FN-QSET-3"),
			func(s *s) *d { return &s.MaxPollingInterval }),
	}
	k.functionsEncoding = []yf.Field[s]{
		yf.Key("messageEncoding", "Functions: the encoding of the Storage messages that the host reads and writes.",
			either("none", "base64"), func(s *s) *bool { return &s.ExpectsBase64 }).Default("base64"),
	}
	return k
}
