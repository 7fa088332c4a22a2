package terraform

import (
	"slices"
	"strings"

	"example.com/queuelab/scenarios/azurefiles/internal/arm"
	"example.com/queuelab/scenarios/azurefiles/internal/jsonc"
)

func readNamespace(a arguments, r *arm.Resource) {
	r.SKU = pick(a, "sku name  capacity capacity")
	r.Properties = pick(a, "premium_messaging_partitions premiumMessagingPartitions")
	setIfFalse(r.Properties, "disableLocalAuth", "true", a.attribute("local_auth_enabled"))
	setIfFalse(r.Properties, "publicNetworkAccess", "Disabled", a.attribute("public_network_access_enabled"))
	if pickBlock(a, "network_rule_set", "default_action action").Get("action").String() == "Deny" {
		r.Properties.Set("publicNetworkAccess", jsonc.Text("Disabled"))
	}
}

const entityArguments = `
	lock_duration                             lockDuration
	max_delivery_count                        maxDeliveryCount
	requires_session                          requiresSession
	default_message_ttl                       defaultMessageTimeToLive
	auto_delete_on_idle                       autoDeleteOnIdle
	dead_lettering_on_message_expiration      deadLetteringOnMessageExpiration
	dead_lettering_on_filter_evaluation_error deadLetteringOnFilterEvaluationExceptions
	requires_duplicate_detection              requiresDuplicateDetection
	duplicate_detection_history_time_window   duplicateDetectionHistoryTimeWindow
	max_size_in_megabytes                     maxSizeInMegabytes
	max_message_size_in_kilobytes             maxMessageSizeInKilobytes
	status                                    status
	forward_to                                forwardTo
	forward_dead_lettered_messages_to         forwardDeadLetteredMessagesTo
	support_ordering                          supportOrdering
	client_scoped_subscription_enabled        isClientAffine
	express_enabled                           enableExpress
	enable_express                            enableExpress
	partitioning_enabled                      enablePartitioning
	enable_partitioning                       enablePartitioning`

// otherEntityArguments only identify an entity, or tune its throughput.
var otherEntityArguments = strings.Fields(`id name namespace_id namespace_name topic_id topic_name resource_group_name location
	batched_operations_enabled enable_batched_operations client_scoped_subscription timeouts`)

func readEntity(a arguments, r *arm.Resource) {
	r.Properties = pick(a, entityArguments)
	known := strings.Fields(entityArguments)
	for _, name := range a.arguments() {
		// It keeps its name, so that it gets the note for a setting that import does not know.
		if !slices.Contains(known, name) && !slices.Contains(otherEntityArguments, name) {
			r.Properties.Add(name, a.attribute(name))
		}
	}
}

func readRule(a arguments, r *arm.Resource) {
	r.Properties = pick(a, "filter_type filterType  sql_filter sqlFilter  action action")
	correlation := pickBlock(a, "correlation_filter", `
		message_id          messageId
		correlation_id      correlationId
		label               label
		to                  to
		reply_to            replyTo
		reply_to_session_id replyToSessionId
		session_id          sessionId
		content_type        contentType
		properties          properties`)
	if len(correlation.Keys) > 0 {
		asText(correlation.Get("properties"))
		r.Properties.Set("correlationFilter", correlation)
	}
}

func readAccount(a arguments, r *arm.Resource) {
	r.Kind = a.attribute("account_kind")
	if tier, replication := a.attribute("account_tier"), a.attribute("account_replication_type"); !replication.Is(jsonc.Null) {
		sku := *replication
		sku.Text = "Standard_" + sku.Text // Only a standard account has queues.
		if tier.Known() && strings.EqualFold(tier.String(), "Premium") {
			sku.Text = "Premium_" + replication.Text
		}
		r.SKU = jsonc.Pair("name", &sku)
	}
	r.Properties = pick(a, "shared_access_key_enabled allowSharedKeyAccess")
	setIfFalse(r.Properties, "publicNetworkAccess", "Disabled", a.attribute("public_network_access_enabled"))
	r.Properties.Set("networkAcls", pickBlock(a, "network_rules", "default_action defaultAction"))
	r.Properties.Set("sasPolicy", pickBlock(a, "sas_policy", "expiration_action expirationAction"))
}

func readDiagnostics(a arguments, r *arm.Resource) {
	if r.Scope = a.attribute("target_resource_id"); !strings.Contains(strings.ToLower(r.Scope.String()), "/queueservices") {
		return
	}
	const table = "category category  category_group categoryGroup  enabled enabled"
	logs := pickBlocks(a, "enabled_log", table)
	logs.Items = append(logs.Items, pickBlocks(a, "log", table).Items...)
	for _, log := range logs.Items {
		if log.Get("enabled") == nil {
			log.Set("enabled", jsonc.Boolean(true))
		}
		if log.Get("categoryGroup").String() == "" { // A state has "" for the one that is not used.
			log.Set("categoryGroup", &jsonc.Value{})
		}
	}
	r.Properties.Set("logs", logs)
}
