package sandbox

import (
	"slices"
	"sync"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
)

var (
	times    = []string{"30s", "5m"}
	booleans = []string{"true", "false"}
)

// The keys of calls, which a scenario either has on a consumer or does not need.
var (
	asKey         = key{Name: "as"}
	fromKey       = key{Name: "from"}
	countKey      = key{Name: "count", Aliases: []string{"maxMessages", "batchSize"}, Whole: true}
	visibilityKey = key{Name: "visibilityTimeout", Values: times}
	receiptKey    = key{Name: "popReceipt", Aliases: []string{"receipt"}, Values: []string{"r1"}}
	modeKey       = key{Name: "mode", Aliases: []string{"receiveMode"}, Values: []string{"peek-lock", "receive-and-delete"}}
	sequenceKey   = key{Name: "sequenceNumber", Whole: true}
	heldKeys      = []key{asKey, fromKey}

	serviceBusReceiveKeys = []key{
		modeKey, {Name: "wait", Aliases: []string{"maxWaitTime"}, Values: times},
		{Name: "prefetchCount", Aliases: []string{"prefetch"}, Whole: true}, sequenceKey,
	}
)

// A scenario accepts these keys, but nothing in the sandbox would show their effect.
var unsimulatedKeys = []string{
	"enableBatchedOperations", "enableExpress", "supportOrdering", "latency", "logging", "account", "parameters",
}

// The sandbox has words or commands for what these keys hold.
var nestedKeys = []string{"service", "subscriptions", "rules", "correlation", "properties"}

func notSimulated() (keys []key) {
	for _, name := range unsimulatedKeys {
		keys = append(keys, key{Name: name})
	}
	return keys
}

// keysOf lists the keys of a part of a scenario that the sandbox takes.
func keysOf(part scenarios.Part) []key {
	return slices.DeleteFunc(slices.Clone(part.Keys()), func(k key) bool {
		return slices.Contains(unsimulatedKeys, k.Name) || slices.Contains(nestedKeys, k.Name)
	})
}

var entityKeys = sync.OnceValue(func() map[model.EntityKind][]key {
	return map[model.EntityKind][]key{
		model.QueueEntity: keysOf(scenarios.QueuePart), model.TopicEntity: keysOf(scenarios.TopicPart),
		model.SubscriptionEntity: keysOf(scenarios.SubscriptionPart),
	}
})

var shortNames = map[string][]string{
	"timeToLive": {"ttl"}, "sessionId": {"session"}, "addressedTo": {"to"}, "scheduledAt": {"scheduledEnqueueTime"},
}

var messageKeys = sync.OnceValue(func() []key {
	keys := keysOf(scenarios.MessagePart)
	for i := range keys {
		keys[i].Aliases = slices.Concat(keys[i].Aliases, shortNames[keys[i].Name])
	}
	return keys
})

// ruleKeys lists a rule's keys, with those of a correlation filter. A scenario has the latter under correlation.
var ruleKeys = sync.OnceValue(func() []key {
	keys := keysOf(scenarios.RulePart)
	for i := range keys {
		if keys[i].Name == "sql" {
			keys[i].Aliases = []string{"filter"}
		}
	}
	for field := range filter.FieldCount {
		if k, found := findKey(messageKeys(), scenarios.SystemKey(field)); found {
			keys = append(keys, key{Name: k.Name, Aliases: append(slices.Clone(k.Aliases), "correlation."+k.Name)})
		}
	}
	return keys
})

func namespaceKeys() []key {
	return append(keysOf(scenarios.NamespacePart), key{Name: "geo.lag", Aliases: []string{"lag"}, Values: times})
}
