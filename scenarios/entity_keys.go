package scenarios

import (
	"slices"
	"time"

	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// entitySpec is a queue, topic or subscription as written. Each kind's table has its own share of the keys.
type entitySpec struct {
	yf.Given
	model.CommonSettings
	model.SendSettings
	model.ReceiveSettings
	service              model.Service
	megabytes, kilobytes int
	enablePartitioning   bool
	express, ordered     bool
	subscriptions        []yf.Entry[entitySpec]
	rules                []yf.Entry[ruleSpec]
	compiled             []model.Rule
	deadLetterRuleErrors bool
}

func (s *entitySpec) deletesOnIdle() bool {
	return s.AutoDeleteOnIdle != 0 && s.AutoDeleteOnIdle != model.Never
}

// entityDefaults holds the defaults that are the same on every tier.
func entityDefaults() *entitySpec {
	namespace := model.DefaultNamespace()
	q := namespace.DefaultQueue("")
	return &entitySpec{
		CommonSettings: q.CommonSettings, SendSettings: q.SendSettings, ReceiveSettings: q.ReceiveSettings,
		megabytes:            int(q.MaxSize / model.MB),
		deadLetterRuleErrors: namespace.DefaultSubscription("").DeadLetteringOnFilterEvaluationExceptions,
	}
}

func commonFields() []yf.Field[entitySpec] {
	type s = entitySpec
	return []yf.Field[s]{
		yf.Key("defaultMessageTimeToLive", "The longest that a message may wait. Without this, never; on Basic, 14d.",
			durationWithin(model.TimeToLiveRange), func(s *s) *time.Duration { return &s.DefaultMessageTimeToLive }),
		yf.Key("status", "Which calls the entity refuses.",
			yf.Enum[model.Status]("Active", "SendDisabled", "ReceiveDisabled", "Disabled"),
			func(s *s) *model.Status { return &s.Status }).Default("Active"),
		yf.Key("autoDeleteOnIdle", "Standard and Premium: delete the entity, with its messages, when nobody has used it for this long.",
			durationWithin(model.AutoDeleteOnIdleRange),
			func(s *s) *time.Duration { return &s.AutoDeleteOnIdle }).Default("never"),
		yf.Key[s]("enableBatchedOperations", "Accepted, but not simulated.", boolType, nil),
	}
}

func sendFields() []yf.Field[entitySpec] {
	type s = entitySpec
	def := entityDefaults()
	size := intIn(int(model.MinEntitySize/model.MB), int(model.MaxPremiumEntitySize/model.MB), "SB-TIER-6")
	messageSize := intIn(int(model.MaxStandardMessage/model.KB), int(model.MaxPremiumMessage/model.KB), "SB-TIER-4")
	return []yf.Field[s]{
		keyFrom(def, "requiresDuplicateDetection", "Drop a message whose id was seen within the window.",
			boolType, func(s *s) *bool { return &s.RequiresDuplicateDetection }),
		keyFrom(def, "duplicateDetectionHistoryTimeWindow", "How long an id is remembered.",
			durationWithin(model.DuplicateDetectionWindowRange),
			func(s *s) *time.Duration { return &s.DuplicateDetectionHistoryTimeWindow }),
		keyFrom(def, "maxSizeInMegabytes", "The room for messages.", size, func(s *s) *int { return &s.megabytes }),
		yf.Key("maxMessageSizeInKilobytes", "The largest message. Without this, 256; on Premium, 1024.",
			messageSize, func(s *s) *int { return &s.kilobytes }),
		keyFrom(def, "enablePartitioning",
			"Basic and Standard: 16 partitions, so 16 times the room. Order holds only among messages with one partition key.",
			boolType, func(s *s) *bool { return &s.enablePartitioning }),
		yf.Key("enableExpress", "Accepted, but not simulated.", boolType, func(s *s) *bool { return &s.express }),
	}
}

func receiveFields() []yf.Field[entitySpec] {
	type s = entitySpec
	def := entityDefaults()
	return []yf.Field[s]{
		keyFrom(def, "lockDuration", "How long a receiver holds a message or session before it must renew.",
			durationWithin(model.LockDurationRange), func(s *s) *time.Duration { return &s.LockDuration }),
		keyFrom(def, "maxDeliveryCount", "Deliveries before a message is dead-lettered.",
			intWithin(model.MaxDeliveryCountRange), func(s *s) *int { return &s.MaxDeliveryCount }),
		keyFrom(def, "requiresSession", "Hand out each session's messages in order, to one receiver at a time.",
			boolType, func(s *s) *bool { return &s.RequiresSession }),
		keyFrom(def, "deadLetteringOnMessageExpiration", "Dead-letter an expired message, rather than drop it.",
			boolType, func(s *s) *bool { return &s.DeadLetteringOnMessageExpiration }),
		yf.Key("forwardTo", "The queue or topic that every message is passed on to.",
			textType, func(s *s) *string { return &s.ForwardTo }),
		yf.Key("forwardDeadLetteredMessagesTo", "The queue or topic that dead letters are passed on to.",
			textType, func(s *s) *string { return &s.ForwardDeadLetteredMessagesTo }),
	}
}

func entityHints(more map[string]string) map[string]string {
	for _, key := range []string{"visibilityTimeout", "maxDequeueCount", "prefetchCount", "mode", "concurrency"} {
		more[key] = "set " + key + " on the consumer"
	}
	for _, key := range []string{"ttl", "timeToLive"} {
		more[key] = "set defaultMessageTimeToLive here, or timeToLive on the producer"
	}
	more["tier"] = "set tier under servicebus, at the top level"
	return more
}

func queueType() yf.Type[entitySpec] {
	service := yf.Key("service", "The service that the queue belongs to.",
		yf.Enum[model.Service]("servicebus", "storage"), func(s *entitySpec) *model.Service { return &s.service })
	return yf.Table[entitySpec]{
		What:   "a queue",
		Fields: slices.Concat([]yf.Field[entitySpec]{service.Default("servicebus")}, receiveFields(), sendFields(), commonFields()),
		Hints: entityHints(map[string]string{
			"subscriptions": "only a topic has subscriptions; move this entry under topics",
			"rules":         "only a topic's subscription has rules (SB-TOP-1)",
			"sessions":      "did you mean requiresSession?",
			"type":          "did you mean service?",
		}),
	}.Type()
}

func topicType() yf.Type[entitySpec] {
	type s = entitySpec
	hints := map[string]string{"service": "only Service Bus has topics; remove it"}
	for _, key := range []string{
		"lockDuration", "maxDeliveryCount", "requiresSession", "deadLetteringOnMessageExpiration", "forwardTo", "rules",
	} {
		hints[key] = "nobody receives from a topic (SB-TOP-1); set " + key + " on a subscription"
	}
	return yf.Table[s]{What: "a topic", Hints: entityHints(hints), Fields: slices.Concat([]yf.Field[s]{
		yf.Key("subscriptions", "The subscriptions, by name.",
			yf.Named(subscriptionType()), func(s *s) *[]yf.Entry[s] { return &s.subscriptions }),
		yf.Key("supportOrdering", "Accepted; a simulated topic always keeps order.",
			boolType, func(s *s) *bool { return &s.ordered }),
	}, sendFields(), commonFields())}.Type()
}

func subscriptionType() yf.Type[entitySpec] {
	type s = entitySpec
	hints := map[string]string{}
	for _, key := range []string{"filter", "sql", "correlation"} {
		hints[key] = `a filter goes in a named rule, as in rules: {red: {sql: "color = 'Red'"}}`
	}
	for _, key := range []string{"requiresDuplicateDetection", "duplicateDetectionHistoryTimeWindow", "maxSizeInMegabytes"} {
		hints[key] = "set " + key + " on the topic"
	}
	return yf.Table[s]{What: "a subscription", Hints: entityHints(hints), Fields: slices.Concat([]yf.Field[s]{
		yf.Key("rules", "The rules, by name. Without this key, $Default, which selects everything.",
			yf.Named(ruleType()), func(s *s) *[]yf.Entry[ruleSpec] { return &s.rules }),
		keyFrom(entityDefaults(), "deadLetteringOnFilterEvaluationExceptions", "Dead-letter a message on which a rule fails.",
			boolType, func(s *s) *bool { return &s.deadLetterRuleErrors }).Alias("enableDeadLetteringOnFilterEvaluationExceptions"),
	}, receiveFields(), commonFields())}.Type()
}
