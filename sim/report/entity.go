package report

import (
	"slices"

	"example.com/queuelab/sim/model"
)

// idleDeletions says which entities autoDeleteOnIdle has deleted, or returns "". No figure shows that by itself.
func (f finder) idleDeletions() string {
	var variants, entities []string
	for _, v := range f.variants {
		before := len(entities)
		for i := range v.First.Entities {
			if e := &v.First.Entities[i]; e.DeletedOnIdle && e.Kind.CountsInVariant() {
				entities = append(entities, e.Name)
			}
		}
		if len(entities) > before {
			variants = append(variants, quoted(v.Scenario.Variant))
		}
	}
	if variants == nil {
		return ""
	}
	slices.Sort(entities)
	return "Service Bus deleted " + listFew(slices.Compact(entities), "and") + f.with(variants) +
		" after a time with no use (autoDeleteOnIdle). Any message that a deleted entity held is lost."
}

func entityAssumptions(s *model.Scenario) (c assumptionList) {
	var partitioned, deletes bool
	for _, q := range s.Queues {
		partitioned, deletes = partitioned || q.Partitioned, deletes || q.AutoDeleteOnIdle != 0
	}
	for _, t := range s.Topics {
		partitioned, deletes = partitioned || t.Partitioned, deletes || t.AutoDeleteOnIdle != 0 ||
			slices.ContainsFunc(t.Subscriptions, func(sub model.Subscription) bool { return sub.AutoDeleteOnIdle != 0 })
	}
	c.addIf(partitioned, "On a partitioned entity, that order holds in each partition. Any partition with a message is equally "+
		"likely to answer a receive, and the hash that gives a key its partition is not Azure's.") // SB-PART-5, SB-PART-8
	c.addIf(deletes, "A waiting receiver and every call on messages count as use of an entity. "+
		"It is deleted exactly when its autoDeleteOnIdle has passed.") // SB-TTL-7
	return c
}

// receiveSettings gives those of each Service Bus queue and subscription, by its entity's name.
func receiveSettings(s *model.Scenario) map[string]*model.ReceiveSettings {
	settings := map[string]*model.ReceiveSettings{}
	for i := range s.Queues {
		if q := &s.Queues[i]; q.Service == model.ServiceBus && settings[q.Name] == nil { // A served run may have reused a name.
			settings[q.Name] = &q.ReceiveSettings
		}
	}
	for _, t := range s.Topics {
		for i := range t.Subscriptions {
			settings[t.Name+"/"+t.Subscriptions[i].Name] = &t.Subscriptions[i].ReceiveSettings
		}
	}
	return settings
}
