package story

import (
	"slices"
	"strconv"
	"time"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
)

// Cures for a send that is refused, repeated or stored nowhere safe.

// largestSent is the encoded size of the largest message that was sent to the same entity.
func (in *cureInput) largestSent() int64 {
	return in.send.encodedSize(in.traffic(in.send.to).largestBody)
}

func addQueue(in *cureInput) model.Cure {
	const advice = "Put a queue between the caller and the handler"
	if slices.ContainsFunc(in.Expect, func(e model.Expectation) bool { return e.Entity == in.entity.Name }) {
		return cure(advice) // The file expects figures of an entity that would be gone.
	}
	queue := in.unusedName("requests")
	settings := []setting{
		setUnnamed("queues", queue, "{}"),
		set(in.entity.Path(), "from", queue),
	}
	for _, p := range in.Producers {
		if p.To == in.entity.Name {
			settings = append(settings, set(p.Path(), "to", queue))
		}
	}
	return cure(advice, settings...)
}

func replicateSynchronously(in *cureInput) model.Cure {
	if slices.ContainsFunc(in.Configured(), func(e *topology.Entity) bool { return e.MaxMessageSize > model.MaxReplicatedMessage }) {
		return model.Cure{} // SB-GEO-8
	}
	return cure("Replicate synchronously", set(model.NamespacePath, "geo.mode", "synchronous"))
}

// toStandard gives the setting that moves the namespace up from Basic, if it is there.
func (in *cureInput) toStandard() []setting {
	if in.ServiceBus.Tier != model.Basic {
		return nil
	}
	return []setting{set(model.NamespacePath, "tier", model.Standard.String())}
}

// toPremium gives the settings that move the namespace to Premium, if it is not there.
func (in *cureInput) toPremium() []setting {
	if in.ServiceBus.Tier == model.Premium {
		return nil
	}
	settings := []setting{set(model.NamespacePath, "tier", model.Premium.String())}
	for _, entity := range in.Configured() {
		if entity.MaxMessageSize > 0 { // Standard's 256 KB is out of Premium's range.
			settings = append(settings, remove(entity.Path(), "maxMessageSizeInKilobytes"))
		}
	}
	return settings
}

func raiseMessageSize(in *cureInput) model.Cure {
	size, mode := in.largestSent(), in.ServiceBus.Geo.Mode
	replicated := mode == model.Synchronous || mode == model.Asynchronous
	if in.entity.Service != model.ServiceBus || size > model.MaxPremiumMessage || replicated && size > model.MaxReplicatedMessage {
		return model.Cure{}
	}
	settings := in.toPremium()
	if size > model.DefaultPremiumMessage {
		megabytes := (size + model.MB - 1) / model.MB
		settings = append(settings, set(in.entity.Path(), "maxMessageSizeInKilobytes", strconv.FormatInt(megabytes*1024, 10)))
	}
	switch {
	case len(settings) == 0:
		return model.Cure{}
	case in.ServiceBus.Tier == model.Premium:
		return cure("Allow larger messages", settings...)
	}
	return cure("Use Premium, which takes larger messages", settings...)
}

func useClaimCheck(in *cureInput) model.Cure {
	const advice = "Store a large body as a blob, and send a reference"
	if in.send.offer.Producer == "" {
		return cure(advice)
	}
	above := model.MaxBase64Body
	if in.entity.Service == model.ServiceBus {
		above = in.entity.MaxMessageSize - model.MaxHeaderSize
	}
	return cure(advice, set(in.producer().Path(), "claimCheck.above", strconv.FormatInt(above/model.KB, 10)+"KB"))
}

func moveProperties(*cureInput) model.Cure { return cure("Move large values into the body") }

func sendSingly(in *cureInput) model.Cure {
	if in.send.offer.Producer == "" {
		return cure("Give all messages that the transaction sends or settles one partition key")
	}
	return cure("Send messages one by one", set(in.producer().Path(), "batchSize", "1"))
}

func addSessionID(in *cureInput) model.Cure {
	return cure("Give each message a session, the same for all that must stay in order",
		in.setOnMessage("sessionId", "session-1")...)
}

func enableEntity(in *cureInput) model.Cure {
	return cure("Enable "+in.entity.Name, set(in.entity.Path(), "status", "Active"))
}

func grant(path string, client *model.Client, role string) setting {
	s := set(path, "access."+strconv.Itoa(len(client.Access)), "{role: "+role+"}")
	s.key = "access"
	return s
}

func grantSend(in *cureInput) model.Cure {
	role := "Azure Service Bus Data Sender"
	if in.entity.Service == model.Storage {
		role = "Storage Queue Data Message Sender"
	}
	path, client := in.send.options()
	return cure("Give the sender a role that can send", grant(path, client, role))
}

// isBurst reports whether the message's producer sends everything at once.
func (in *cureInput) isBurst() bool {
	p := in.producer()
	return p.Count > 0 && p.Every == 0 && p.Stages == nil && p.Times == nil && p.Replay == nil
}

// pacedSends is how many sends can be under way without passing four fifths of the service's limit, or 0.
func (in *cureInput) pacedSends() int {
	if !in.isBurst() {
		return 0 // A steady load would only pile up in the sender.
	}
	to := in.send.to
	share := in.ServiceBus.Share(loadOf(to, in.largestSent()))
	if to.Service == model.Storage {
		share = model.StorageQueueShare(model.StorageRequests(1, 1))
	}
	p := in.producer()
	sends := int(0.8 * in.latency(to).Seconds() / share / float64(p.BatchSize))
	if p.MaxConcurrentSends > 0 && p.MaxConcurrentSends <= sends {
		return 0
	}
	return sends
}

func paceSends(in *cureInput) model.Cure {
	sends := in.pacedSends()
	switch {
	case sends > 0:
		return cure("Spread the burst out", set(in.producer().Path(), "maxConcurrentSends", strconv.Itoa(sends)))
	case addCapacity(in).Text != "":
		return model.Cure{}
	case in.entity.Service == model.Storage:
		return cure("Send more slowly, or spread the load over more queues")
	}
	return cure("Send more slowly, or spread the load over more namespaces")
}

func addCapacity(in *cureInput) model.Cure {
	if in.entity.Service != model.ServiceBus || in.pacedSends() > 0 {
		return model.Cure{} // Units that carry a whole burst in one second would be idle ever after.
	}
	units, sold := in.ServiceBus.MoreMessagingUnits(func(units int) bool { return float64(units) >= 1.25*in.bus.maxUnits })
	if !sold {
		return model.Cure{}
	}
	settings := in.toPremium()
	if units > 1 {
		settings = append(settings, set(model.NamespacePath, "messagingUnits", strconv.Itoa(units)))
	}
	if in.ServiceBus.Tier == model.Premium {
		return cure("Add messaging units", settings...)
	}
	return cure("Use Premium, which has no credits", settings...)
}

func retryLonger(in *cureInput) model.Cure {
	path, client := in.send.options()
	consumer := in.Consumer(in.send.offer.Consumer) // with no settings, if a producer sent it
	if slices.ContainsFunc(consumer.Handle, func(c model.Case) bool { return c.Transaction }) {
		return model.Cure{} // A commit is not retried.
	}
	if in.entity.Service == model.Storage && consumer.Host == model.Functions {
		return model.Cure{} // host.json has no key for it (FN-Q-15).
	}
	const shortest = 0 // of the random waits
	options, retries := client.RetryOn(in.entity.Service), 0
	for waited := time.Duration(0); waited <= in.limit && retries <= model.MaxRetries; retries++ {
		waited += client.RetryWait(in.entity.Service, retries+1, shortest)
	}
	if retries > model.MaxRetries || retries <= options.MaxRetries {
		return cure("Keep the message, and send it when the service is back")
	}
	return cure("Retry for longer than the outage lasts", set(path, "clientRetryOptions.maxRetries", strconv.Itoa(retries)))
}

func detectDuplicates(in *cureInput) model.Cure {
	to := in.send.to
	window := roundUp(2 * (in.send.lastStoredAt - in.send.offer.At))
	// With batches, a partitioned entity would refuse ids that differ (SB-PART-2).
	if in.entity.Service != model.ServiceBus || window == model.Never || to.Partitioned && in.producer().BatchSize > 1 {
		return model.Cure{}
	}
	if id := in.producer().Message.System[filter.MessageID]; id.Kind != model.Absent && id.Kind != model.Numbered {
		return cure("Give each message a messageId of its own, so that duplicate detection can tell a repeat from a new message")
	}
	settings := in.toStandard()
	advice := "Remember ids for longer"
	if !to.RequiresDuplicateDetection {
		advice = "Create " + to.Name + " with duplicate detection" // It cannot be turned on later (SB-LIM-7).
		settings = append(settings, set(to.Path(), "requiresDuplicateDetection", "true"))
	}
	if window > to.DuplicateDetectionHistoryTimeWindow {
		settings = append(settings, set(to.Path(), "duplicateDetectionHistoryTimeWindow", units.FormatMoment(window)))
	}
	if len(settings) == 0 {
		return model.Cure{}
	}
	return cure(advice, settings...)
}

func renameCopy(in *cureInput) model.Cure {
	return cure("Give the copy an id of its own", in.setOnMessage("messageId", "copy-"+model.NumberMark)...)
}

func sendBase64(in *cureInput) model.Cure {
	if in.traffic(in.send.to).largestBody > model.MaxBase64Body {
		return cure("Let the host take plain text, since Base64 would make messages too large",
			set(in.consumer.Path(), "messageEncoding", "none"))
	}
	return cure("Send messages in Base64", in.setOnMessage("encoding", "base64")...)
}
