package report

import (
	"fmt"
	"slices"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/ordered"
	"example.com/queuelab/sim/report/internal/page"
	"example.com/queuelab/sim/study"
)

const assumptionsNote = page.Note("These are the simulator's choices where Azure publishes nothing, and not facts about Azure.")

// assumptions lists the choices that bear on these scenarios, each once.
func assumptions(scenarios []*model.Scenario, prices *study.Prices) page.List {
	var texts []string
	for _, s := range scenarios {
		texts = append(texts, slices.Concat(latencyAssumptions(s), serviceBusAssumptions(s), storageAssumptions(s),
			faultAssumptions(s), consumerAssumptions(s))...)
	}
	covers := "It covers the queue service alone, not the machines that run the handlers."
	if slices.ContainsFunc(scenarios, (*model.Scenario).PricesCompute) {
		covers = "It covers the queue service, and the instances of each consumer that has a pricePerHour."
	}
	texts = append(texts, fmt.Sprintf("Cost is this traffic continued for a month of %.0f hours, at list prices of %s. %s",
		study.Month.Hours(), prices.Date(), covers))
	return plainList(ordered.Distinct(texts))
}

// assumptionList collects the texts whose condition holds.
type assumptionList []string

func (c *assumptionList) addIf(applies bool, assumption string) {
	if applies {
		*c = append(*c, assumption)
	}
}

func uses(s *model.Scenario, service model.Service) bool {
	return slices.ContainsFunc(s.Entities(), func(e model.Entity) bool { return e.Service == service })
}

func latencyAssumptions(s *model.Scenario) (c assumptionList) {
	c.addIf(uses(s, model.ServiceBus),
		"The round trip of every call to Service Bus takes "+text.Duration(s.ServiceBus.Latency)+" (servicebus.latency).")
	c.addIf(uses(s, model.Storage),
		"The round trip of every call to Storage takes "+text.Duration(s.Storage.Latency)+" (storage.latency).")
	return c
}

func serviceBusAssumptions(s *model.Scenario) (c assumptionList) {
	if !uses(s, model.ServiceBus) {
		return nil
	}
	sessions, expiry := false, false
	for _, receiving := range receiveSettings(s) {
		sessions, expiry = sessions || receiving.RequiresSession, expiry || receiving.DeadLetteringOnMessageExpiration
	}
	producer := func(has func(model.Producer) bool) bool { return slices.ContainsFunc(s.Producers, has) }
	c.addIf(true,
		"Service Bus delivers the available message with the lowest sequence number, to the receiver that has waited longest.")
	c = append(c, entityAssumptions(s)...)
	c.addIf(sessions, "A receiver that asks for the next session gets the free one with the oldest message.")
	c.addIf(expiry || producer(func(p model.Producer) bool { return p.Message.TimeToLive > 0 }),
		"Service Bus removes an expired message when a receive reaches it.")
	c.addIf(producer(func(p model.Producer) bool { return p.BatchSize > 1 }),
		"A batch is stored or rejected whole, and billed by the message.")
	c.addIf(s.ServiceBus.Tier != model.Premium, "Of the namespace's "+text.Count(model.CreditsPerSecond)+" credits a second, "+
		"settling, renewing and empty receives use none, and unused credits are not kept for the next second.")
	c.addIf(s.ServiceBus.Tier == model.Premium, "A Premium messaging unit carries "+text.Size(model.BytesPerMessagingUnit)+
		" a second in each direction, as in Microsoft's benchmark.")
	return c
}

func storageAssumptions(s *model.Scenario) (c assumptionList) {
	if !uses(s, model.Storage) {
		return nil
	}
	c.addIf(true, "A Storage queue serves messages in the order in which they became visible. Azure promises no order at all.")
	c.addIf(true, "A Storage queue takes "+text.Count(model.QueueRequestsPerSecond)+" requests a second and rejects the rest.")
	return c
}

func consumerAssumptions(s *model.Scenario) (c assumptionList) {
	for i := range s.Consumers {
		consumer := &s.Consumers[i]
		if scale := consumer.Scale; scale != nil {
			c.addIf(true, fmt.Sprintf("%s wants an instance for every %s, and decides every %s. A new one works after %s, and "+
				"a removed one has %s to finish (scale).", consumer.Name, text.Plural(scale.Target, "message"),
				text.Duration(scale.Interval), text.Duration(scale.Startup), text.Duration(scale.Grace)))
		}
		c.addIf(consumer.BackOff != nil, "Back-off (retry) is the consumer's own code. On Service Bus it schedules a copy with a "+
			"new id, and completes the original. On Storage it hides the message.")
		c.addIf(consumer.LimitsOf(s.Dependencies) != nil, "A run holds its place at a dependency for all of its work.")
		c.addIf(consumer.Language != model.DotNet, consumer.Name+" has the defaults, retry waits and prefetch of the "+
			consumer.Language.Title()+" library. In all else it acts as .NET's does.")
	}
	return c
}

func faultAssumptions(s *model.Scenario) (c assumptionList) {
	fault := func(has func(model.Fault) bool) bool { return slices.ContainsFunc(s.Faults, has) }
	consumer := func(has func(model.Consumer) bool) bool { return slices.ContainsFunc(s.Consumers, has) }
	c.addIf(uses(s, model.ServiceBus) && fault(func(f model.Fault) bool { return f.Kind == model.Crash && !f.Silent }),
		"Service Bus notices at once that a killed process has closed its connection, and frees its sessions. "+
			"Its message locks stay until they expire.")
	c.addIf(uses(s, model.ServiceBus) && fault(func(f model.Fault) bool { return f.Kind == model.Crash && f.Silent }),
		"Service Bus does not notice a silent crash: the worker's messages and sessions stay locked until the locks expire.")
	c.addIf(scales(s) || fault(func(f model.Fault) bool { return f.Kind.IsOrderlyStop() }),
		"An instance that is told to stop takes no more messages, gives back those that it has not begun, and lets its handlers finish.")
	disconnects := fault(func(f model.Fault) bool { return f.Kind == model.Disconnect })
	c.addIf(disconnects, "Both ends notice a broken connection at once, and a new one takes no time.") // SB-CONN-6
	c.addIf(disconnects && uses(s, model.ServiceBus),                                                  // SB-LOCK-14, SB-SESS-9
		"A broken connection frees its sessions at once. Its message locks stay until they are settled or expire.")
	c.addIf(fault(func(f model.Fault) bool { return f.Kind == model.Outage && f.Target == model.Storage.String() }) &&
		consumer(func(c model.Consumer) bool { return c.Host == model.Functions && c.MaxDequeueCount > 0 }),
		"Storage answers 503 during an outage. A Functions host that shuts down for it is back after 10 s.")
	c.addIf(uses(s, model.NoService), "A direct call takes no time to arrive, is never retried, and fails unless a handler is free.")
	return c
}
