package scenarios

import (
	"cmp"

	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// entityResolver resolves the queues and topics. [model] checks each one alone, and this checks how they fit together.
type entityResolver struct {
	*resolver
	onServiceBus int // the queues and topics so far
	// The filters so far of the topic that is being resolved.
	sqlFilters, correlationFilters int
}

func (r *entityResolver) resolve() {
	for i := range r.spec.queues {
		r.out.Queues = append(r.out.Queues, r.queue(&r.spec.queues[i]))
	}
	for i := range r.spec.topics {
		r.out.Topics = append(r.out.Topics, r.topic(&r.spec.topics[i]))
	}
}

// report gives a position and a fix to each error of one of the model's checks.
func (r *entityResolver) report(err error, entry *yf.Entry[entitySpec]) {
	spec, premium := &entry.Value, r.out.ServiceBus.Tier == model.Premium
	for _, e := range settingErrors(err) {
		at, fix := spec.ValueAt(e.Key), "change it, or remove it"
		switch {
		case isFaulty(&spec.Given, e.Key): // It has been reported, and what was stored for it means nothing.
			continue
		case e.Key == model.NameKey:
			at, fix = entry.At, "rename "+yf.Quote(entry.Name)
		case e.Key == "topics":
			at, fix = entry.At, upgradeFix
		case e.Rule == "SB-TIER-2":
			at, fix = spec.KeyAt(e.Key), upgradeFix
		case e.Rule == "SB-FWD-5":
			at, fix = spec.KeyAt(e.Key), "set requiresSession on the destination instead"
		case e.Rule == "SB-CFG-3":
			fix = "shorten it, or set servicebus.tier to standard"
		case e.Rule == "SB-CFG-12" && spec.Status == model.ReceiveDisabled:
			fix = "set that on its subscriptions"
		case e.Rule == "SB-CFG-12":
			fix = "set that on its topic"
		case e.Rule == "SB-GEO-8":
			fix = "use 1024, or remove geo"
		case (e.Rule == "SB-TIER-4" || e.Rule == "SB-TIER-6") && !r.tierKnown():
			continue
		case e.Rule == "SB-TIER-4" && premium:
			fix = "use 1024 to 102400"
		case e.Rule == "SB-TIER-4":
			fix = "set servicebus.tier to premium, or remove it"
		case e.Rule == "SB-TIER-6":
			fix = "use 1024, 2048, 3072, 4096 or 5120, which enablePartitioning multiplies by 16, or the premium tier"
		}
		r.Errorf(at, "%s (%s); %s", e.Problem, e.Rule, fix)
	}
}

func (r *entityResolver) count(at yf.Position) {
	r.onServiceBus++
	if limit := r.out.ServiceBus.MaxEntities(); r.onServiceBus == limit+1 {
		r.Errorf(at, "this namespace holds %d queues and topics at most (SB-TIER-8); remove some", limit)
	}
}

func (r *entityResolver) queue(entry *yf.Entry[entitySpec]) model.Queue {
	spec, queue := &entry.Value, model.Queue{Name: entry.Name, Service: entry.Value.service}
	if queue.Service == model.ServiceBus {
		queue.CommonSettings, queue.SendSettings, queue.ReceiveSettings = r.common(spec), r.sending(spec), spec.ReceiveSettings
	}
	if r.out.ServiceBus.Tier == model.Basic { // Azure refuses it. It is a warning here, so that older files still open.
		queue.AutoDeleteOnIdle = 0
	}
	r.report(r.out.ServiceBus.CheckQueue(&queue), entry)
	if queue.Service == model.Storage {
		r.refuseStorageSettings(spec)
	} else {
		r.count(entry.At)
		queue.ReceiveSettings = r.receiving(entry.Name, spec)
	}
	return queue
}

// storageInstead says what a Storage user does in place of a Service Bus setting.
var storageInstead = map[string]string{
	"lockDuration":                     "set visibilityTimeout on the consumer",
	"maxDeliveryCount":                 "set maxDequeueCount on the consumer (SQ-DQ-2)",
	"defaultMessageTimeToLive":         "set timeToLive on the producer (SQ-QUEUE-5)",
	"requiresSession":                  "their order is best effort (SQ-ORD-1), so remove it or use Service Bus",
	"requiresDuplicateDetection":       "a repeated Put is a second message (SQ-PUT-3), so remove it or use Service Bus",
	"deadLetteringOnMessageExpiration": "an expired message vanishes (SQ-TTL-4), so remove it or use Service Bus",
}

func (r *entityResolver) refuseStorageSettings(spec *entitySpec) {
	for _, key := range spec.Keys() {
		if key != "service" {
			fix := cmp.Or(storageInstead[key], "they have no settings (SQ-QUEUE-5), so remove it or use Service Bus")
			r.Errorf(spec.KeyAt(key), "Storage queues have no %s; %s", key, fix)
		}
	}
}

func (r *entityResolver) topic(entry *yf.Entry[entitySpec]) model.Topic {
	r.count(entry.At)
	topic := model.Topic{Name: entry.Name, CommonSettings: r.common(&entry.Value), SendSettings: r.sending(&entry.Value)}
	r.report(r.out.ServiceBus.CheckTopic(&topic), entry)
	r.sqlFilters, r.correlationFilters = 0, 0
	for i := range entry.Value.subscriptions {
		written := &entry.Value.subscriptions[i]
		if i == model.MaxSubscriptions {
			r.Errorf(written.At, "a topic has %d subscriptions at most (SB-LIM-3); remove some", model.MaxSubscriptions)
		}
		spec := &written.Value
		sub := model.Subscription{Name: written.Name, CommonSettings: r.common(spec), ReceiveSettings: spec.ReceiveSettings}
		sub.DeadLetteringOnFilterEvaluationExceptions = spec.deadLetterRuleErrors
		r.report(r.out.ServiceBus.CheckSubscription(&sub), written) // Without its rules, whose faults are at other positions.
		spec.compiled = r.rules(spec)
		sub.Rules, sub.ReceiveSettings = spec.compiled, r.receiving(entry.Name+"/"+sub.Name, spec)
		topic.Subscriptions = append(topic.Subscriptions, sub)
	}
	return topic
}

func (r *entityResolver) common(spec *entitySpec) model.CommonSettings {
	spec.DefaultMessageTimeToLive = cmp.Or(spec.DefaultMessageTimeToLive, r.out.ServiceBus.Tier.MaxTimeToLive())
	settings := spec.CommonSettings
	if !spec.deletesOnIdle() {
		settings.AutoDeleteOnIdle = 0
	}
	return settings
}

func (r *entityResolver) sending(spec *entitySpec) model.SendSettings {
	defaults := r.out.ServiceBus.DefaultQueue("")
	spec.MaxMessageSize = cmp.Or(int64(spec.kilobytes)*model.KB, defaults.MaxMessageSize)
	spec.MaxSize, spec.Partitioned = int64(spec.megabytes)*model.MB, defaults.Partitioned
	if spec.enablePartitioning && r.out.ServiceBus.Tier != model.Premium {
		spec.Partitioned = true
		spec.MaxSize = model.PartitionedSize(spec.MaxSize)
	}
	return spec.SendSettings
}

// receiving spells the targets of forwarding as they are declared.
func (r *entityResolver) receiving(source string, spec *entitySpec) model.ReceiveSettings {
	target := func(key, name string) string {
		if name == "" {
			return ""
		}
		at := spec.ValueAt(key)
		e := r.destination(at, name)
		switch {
		case e == nil:
			return ""
		case e.Service != model.ServiceBus:
			r.Errorf(at, "%s is not in the Service Bus namespace (SB-FWD-1); name one of its queues or topics", e.Name)
		case e.Name == source:
			r.Errorf(at, "an entity cannot forward to itself (SB-CFG-10); name another queue or topic")
		}
		return e.Name
	}
	spec.ForwardTo = target("forwardTo", spec.ForwardTo)
	spec.ForwardDeadLetteredMessagesTo = target("forwardDeadLetteredMessagesTo", spec.ForwardDeadLetteredMessagesTo)
	return spec.ReceiveSettings
}
