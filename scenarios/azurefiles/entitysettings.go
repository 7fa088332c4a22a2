package azurefiles

import (
	"strings"
)

const duplicateWindow = "duplicateDetectionHistoryTimeWindow"

// entitySettings are the settings that carry over, in the order that they are written.
var entitySettings = []struct {
	key     string
	kinds   kind
	convert converter
	alias   string
}{
	{"lockDuration", queue | subscription, duration, ""},
	{"maxDeliveryCount", queue | subscription, integer, ""},
	{"requiresSession", queue | subscription, boolean, ""},
	{ttlKey, queue | topic | subscription, duration, ""},
	{"deadLetteringOnMessageExpiration", queue | subscription, boolean, "enableDeadLetteringOnMessageExpiration"},
	{"deadLetteringOnFilterEvaluationExceptions", subscription, boolean, "enableDeadLetteringOnFilterEvaluationExceptions"},
	{"requiresDuplicateDetection", queue | topic, boolean, ""},
	{duplicateWindow, queue | topic, duration, ""},
	{sizeKey, queue | topic, integer, ""},
	{messageSizeKey, queue | topic, integer, ""},
	{"autoDeleteOnIdle", queue | topic | subscription, duration, ""},
	{"enablePartitioning", queue | topic, boolean, ""},
	{"status", queue | topic | subscription, oneOf(statuses...), ""},
	{"forwardTo", queue | subscription, nil, ""},
	{"forwardDeadLetteredMessagesTo", queue | subscription, nil, ""},
}

// statuses are those of a queue, then those that Azure reports while it changes an entity.
var statuses = strings.Fields("Active Disabled SendDisabled ReceiveDisabled Creating Deleting Renaming Restoring Unknown")

// unmodelled are the settings that change what Azure does, when they have a value that matters.
var unmodelled = []struct {
	key     string
	matters func(*value) bool
	effect  string
}{
	{"enableExpress", (*value).True, "every message is stored durably here"},
	{"isExpress", (*value).True, "every message is stored durably here"},
	{"isClientAffine", (*value).True, "any consumer can read the subscription here"},
	{"filteringMessagesBeforePublishing", (*value).True, "a message that no rule selects is dropped here"},
	{"supportOrdering", func(v *value) bool { return !v.True() }, "a topic always keeps order here"},
}

// entityKeys is every key that needs no note: those above, and those that only identify, count or tune throughput.
var entityKeys = func() map[string]bool {
	keys := keySet(`id name type path location resourceGroup resourceGroupName systemData tags etag apiVersion properties
		createdAt updatedAt accessedAt countDetails messageCount sizeInBytes subscriptionCount userMetadata
		entityAvailabilityStatus enableBatchedOperations enableSubscriptionPartitioning isAnonymousAccessible
		clientAffineProperties authorizationRules namespaceName topicName subscriptionName queueName`)
	for _, s := range entitySettings {
		keys[strings.ToLower(s.key)], keys[strings.ToLower(s.alias)] = true, true
	}
	for _, s := range unmodelled {
		keys[strings.ToLower(s.key)] = true
	}
	return keys
}()
