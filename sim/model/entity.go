package model

import "strings"

// EntityKind says what an [Entity] is.
type EntityKind uint8

// The kinds of entity.
const (
	QueueEntity EntityKind = iota
	SubscriptionEntity
	DirectEntity // a consumer that takes direct calls
	TopicEntity
	DeadLetterEntity
	TransferDeadLetterEntity
	PoisonEntity
)

// CountsInVariant reports whether a variant's figures cover entities of this kind.
func (k EntityKind) CountsInVariant() bool { return k <= DirectEntity }

// The endings that name an entity's side queues.
const (
	DeadLetterSuffix         = "/$deadletterqueue"
	TransferDeadLetterSuffix = "/$transfer/$deadletterqueue"
	PoisonSuffix             = "-poison"
)

// Entity is a place where messages are sent or kept.
type Entity struct {
	Name    string // orders, sales/emea, orders/$deadletterqueue, orders-poison
	Kind    EntityKind
	Service Service
	Parent  string // a subscription's topic, or the entity that a side queue belongs to
}

// NameInTopic is a subscription's name without that of its topic.
func (e Entity) NameInTopic() string { return strings.TrimPrefix(e.Name, e.Parent+"/") }

// Path is where a scenario file keeps the entity's settings, as the start of an [Override]'s path. It is "" for a side
// queue, which has no settings of its own.
func (e Entity) Path() string {
	switch e.Kind {
	case QueueEntity:
		return "queues." + e.Name
	case TopicEntity:
		return "topics." + e.Name
	case SubscriptionEntity:
		return "topics." + e.Parent + ".subscriptions." + e.Name[len(e.Parent)+1:]
	case DirectEntity:
		return "consumers." + e.Name
	default:
		return ""
	}
}

// Entities lists everything that the scenario declares or implies, each side queue after its owner: queues, then
// topics with their subscriptions, then consumers that take direct calls.
func (s *Scenario) Entities() []Entity {
	poisonOwner, transfers := map[string]string{}, map[string]bool{}
	for i := range s.Consumers {
		c := &s.Consumers[i]
		if name := PoisonQueueOf(c.From); name != "" && c.MaxDequeueCount > 0 {
			poisonOwner[name] = c.From
		}
		if c.EnableCrossEntityTransactions {
			transfers[strings.TrimSuffix(c.From, DeadLetterSuffix)] = true // A dead-letter queue sends by way of its owner.
		}
	}
	var all []Entity
	addWithSideQueues := func(e Entity) {
		all = append(all, e, Entity{e.Name + DeadLetterSuffix, DeadLetterEntity, ServiceBus, e.Name})
		if transfers[e.Name] {
			all = append(all, Entity{e.Name + TransferDeadLetterSuffix, TransferDeadLetterEntity, ServiceBus, e.Name})
		}
	}
	for _, q := range s.Queues {
		switch {
		case q.Service == ServiceBus:
			addWithSideQueues(Entity{q.Name, QueueEntity, ServiceBus, ""})
		case poisonOwner[q.Name] == "":
			all = append(all, Entity{q.Name, QueueEntity, Storage, ""})
			if name := q.Name + PoisonSuffix; poisonOwner[name] != "" {
				all = append(all, Entity{name, PoisonEntity, Storage, q.Name})
			}
		}
	}
	for _, t := range s.Topics {
		all = append(all, Entity{t.Name, TopicEntity, ServiceBus, ""})
		for _, sub := range t.Subscriptions {
			addWithSideQueues(Entity{t.Name + "/" + sub.Name, SubscriptionEntity, ServiceBus, t.Name})
		}
	}
	for i := range s.Consumers {
		if c := &s.Consumers[i]; c.From == "" {
			all = append(all, Entity{c.Name, DirectEntity, NoService, ""})
		}
	}
	return all
}

// PoisonQueueOf names a Storage queue's poison queue, or returns "" if it can have none (FN-Q-11).
func PoisonQueueOf(queue string) string {
	if strings.HasSuffix(queue, PoisonSuffix) || len(queue)+len(PoisonSuffix) > MaxStorageQueueNameLength {
		return ""
	}
	return queue + PoisonSuffix
}

// ReceiveSettingsOf returns the settings of a Service Bus queue or subscription by its entity name, or nil.
func (s *Scenario) ReceiveSettingsOf(entity string) *ReceiveSettings {
	for i := range s.Queues {
		if q := &s.Queues[i]; q.Name == entity && q.Service == ServiceBus {
			return &q.ReceiveSettings
		}
	}
	for i := range s.Topics {
		name, ok := strings.CutPrefix(entity, s.Topics[i].Name+"/")
		for j := 0; ok && j < len(s.Topics[i].Subscriptions); j++ {
			if sub := &s.Topics[i].Subscriptions[j]; sub.Name == name {
				return &sub.ReceiveSettings
			}
		}
	}
	return nil
}

// Source is the entity that the consumer's runs are counted in: From, or its own name if it takes direct calls.
func (c *Consumer) Source() string {
	if c.From == "" {
		return c.Name
	}
	return c.From
}

// Handlers is the most runs that one instance can have in progress, given the service that it reads from.
func (c *Consumer) Handlers(service Service) int {
	if c.Host == Functions && service == Storage {
		return c.BatchSize + c.NewBatchThreshold // FN-Q-4
	}
	return c.Concurrency * max(c.MaxConcurrentCallsPerSession, 1)
}
