package predict

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

const receiptLikeLock = "a pop receipt expires with the timeout, like a Service Bus lock"

// popReceipt asks whether a late delete works (SQ-VIS-6, SQ-POP-2, SQ-POP-3).
func popReceipt(random *rand.Rand) situation {
	timeout := oneOf(random, 20, 30, 45, 60)
	work := timeout + oneOf(random, 10, 20, 30, 40)
	start := oneOf(random, 5, 10, timeout+5, work+5, work+10, work+20)
	outcome := func(deletes, both bool) string {
		return f("A's delete %s, and B %s the message.", either(deletes, "succeeds", "fails"), either(both, "receives",
			"never receives"))
	}
	s := situation{
		facts: []string{
			"A Storage queue holds one $item.",
			f("At 0 s worker A receives it with a visibility timeout of %d s. "+
				"It works for %d s without updating it, then deletes it with its pop receipt.", timeout, work),
			f("Worker B starts at %d s, and polls every second.", start),
		},
		question: "What happens?",
		lesson:   "visibility",
		scenario: f(`
queues: {$items: {service: storage}}
producers: {$item: {to: $items, count: 1}}
consumers:
  worker-A: {from: $items, visibilityTimeout: %ds, work: %ds}
  worker-B: {from: $items, visibilityTimeout: 5m, work: 1m, start: %ds}`, timeout, work, start),
		message: "$item-1",
		answer: func(r *run) string {
			return outcome(r.countBy("worker-A", model.EventLockLost) == 0, r.countBy("worker-B", model.EventRun) > 0)
		},
	}
	if start > work {
		s.why = f("The message is visible from %d s, but nobody receives it before A deletes it at %d s. "+
			"So A's pop receipt is still valid.", timeout, work)
		s.beliefs = []belief{
			{receiptLikeLock, "It is valid until another receive or update.", fixed(outcome(false, true))},
			{"the message is removed when its timeout expires", "It only becomes visible.", fixed(outcome(false, false))},
			{"the timeout adds a second copy to the queue", "There is only one message.", fixed(outcome(true, true))},
		}
		return s
	}
	s.why = f("The message is visible from %d s, and B receives it at about %d s. "+
		"That gives it a new pop receipt, so A's is not valid at %d s.", timeout, max(timeout, start), work)
	s.beliefs = []belief{
		{"the client keeps the message hidden while A works", "`QueueClient` does not extend the timeout automatically.",
			rerun("consumers.worker-A.renewEvery=10s")},
		{"every pop receipt stays valid", "Only the latest is.", fixed(outcome(true, true))},
		{"the message is removed when its timeout expires", "It becomes visible again.", fixed(outcome(false, false))},
	}
	return s
}

// batchVisibility asks how much of a batch is deleted in time (SQ-VIS-5, SQ-POP-3).
func batchVisibility(random *rand.Rand) situation {
	const batch = model.MaxMessagesPerGet
	timeout, work := oneOf(random, 30, 45, 60, 90), oneOf(random, 7, 8, 12, 20, 25)
	inTime := timeout / work
	count, hasB := inTime+between(random, 2, 6), random.IntN(3) > 0
	workerB := f("{from: $items, batchSize: %d, visibilityTimeout: 10m, work: 1s, start: 1s}", batch)
	s := situation{
		facts: []string{
			f("A Storage queue holds %d $items. At 0 s worker A receives them all in one call, with a visibility timeout of %d s.",
				count, timeout),
			f("It handles them one at a time, %d s each, and deletes each as it finishes. It never updates a message.", work),
			either(hasB, f("From 1 s, worker B asks for up to %d messages every second.", batch),
				"Nobody else receives from the queue."),
		},
		question: "How many of A's deletes succeed?",
		lesson:   "visibility",
		scenario: f(`
queues: {$items: {service: storage}}
producers: {$item: {to: $items, count: %d}}
consumers:
  worker-A: {from: $items, batchSize: %d, visibilityTimeout: %ds, work: %ds}
  %s`, count, batch, timeout, work, either(hasB, "worker-B: "+workerB, "")),
		message: f("$item-%d", inTime+1),
		answer:  func(r *run) string { return outOf(count-r.countBy("worker-A", model.EventLockLost), count) },
		// Within a second of the timeout, the answer would depend on exactly when B polls.
		unfair: (inTime+1)*work <= timeout+1,
	}
	allOrNone := belief{"the whole batch must be finished within the timeout",
		"Each message has its own receipt and its own delete.", fixed(outOf(0, count))}
	if !hasB {
		s.why = f("All become visible at %d s, but a pop receipt stays valid "+
			"until someone receives the message again, and nobody does.", timeout)
		s.beliefs = []belief{
			{receiptLikeLock, "It is valid until another receive.", rerun("consumers.worker-B=" + workerB)},
			{"the work must start before the timeout expires", "The pop receipt stays valid after it.", fixed(outOf(inTime+1, count))},
			allOrNone,
		}
		return s
	}
	s.why = f("The timeout starts at 0 s for the whole batch. "+
		"A has deleted %d by %d s, when B receives the others. Then A's pop receipts are not valid.", inTime, timeout)
	s.beliefs = []belief{
		{"each message's timeout starts when A starts to handle it", "All of them start with the receive.",
			rerun("consumers.worker-A.visibilityTimeout=1h")},
		{"the message that A is handling stays hidden", "The service does not know which one that is.",
			rerun(f("consumers.worker-A.visibilityTimeout=%ds", timeout+work))},
		allOrNone,
	}
	return s
}

// polling asks how soon an idle worker notices a message (SB-RECV-5, SQ-GET-2).
func polling(random *rand.Rand) situation {
	storage, wait := random.IntN(2) == 0, oneOf(random, 10, 15, 20, 30, 60)
	at := between(random, 1, 4)*wait + between(random, 2, wait-2)
	next := ceilDiv(at, wait) * wait
	sleeps, waits := f("{from: $items, pollInterval: %ds}", wait), f("{from: $items, clientRetryOptions: {tryTimeout: %ds}}", wait)
	otherService := rerun(queue("service", serviceName(!storage)), "consumers.worker="+either(storage, waits, sleeps))
	return situation{
		facts: []string{
			f("A %s queue is empty, and one worker starts receiving from it at 0 s.", either(storage, "Storage", "Service Bus")),
			either(storage, f("Whenever a receive returns nothing, the worker sleeps for %d s and calls again.", wait),
				f("Each receive has a maximum wait time of %d s. Whenever one returns nothing, the worker calls again immediately.",
					wait)),
			f("At %d s one $item is sent.", at),
		},
		question: "When does the worker get the $item?",
		lesson:   either(storage, "two-services", ""),
		scenario: f(`
queues: {$items: {service: %s}}
producers: {$item: {to: $items, times: [%ds]}}
consumers: {worker: %s}`, serviceName(storage), at, either(storage, sleeps, waits)),
		message: "$item-1",
		answer:  func(r *run) string { return atSecond(r.second(model.EventRun, "")) },
		why: either(storage,
			f("A Storage receive never waits, so the worker asks every %d s. Its first call after %d s is at %d s.", wait, at, next),
			"A Service Bus receive waits at the broker, and returns as soon as there is a message."),
		beliefs: []belief{
			either(storage,
				belief{"a receive waits for a message", "That is long polling, which Storage queues do not have.",
					otherService},
				belief{"a receive returns only when its wait time ends", "The wait time is only a maximum.",
					otherService}),
			{f("the %d s start when the message is sent", wait), "They depend only on the worker's calls.",
				fixed(atSecond(at + wait))},
			{f("a new message is hidden for %.0f s", model.DefaultVisibilityTimeout.Seconds()),
				"It is visible immediately, unless the sender delays it.",
				rerun(f("producers.$item.delay=%v", model.DefaultVisibilityTimeout))},
		},
	}
}

// A destination is a kind of queue with a size limit of its own.
type destination struct {
	name, why string
	// tier is empty for Storage, and encoding for Service Bus.
	tier, encoding string
}

// rerun sends a scenario's messages to this destination, with any more changes.
func (d destination) rerun(more ...string) prediction {
	return rerun(append(more, queue("service", serviceName(d.tier == "")),
		"producers.app.encoding="+cmp.Or(d.encoding, "null"), "servicebus.tier="+cmp.Or(d.tier, defaultTier))...)
}

// sizeLimit asks which messages fit (SB-TIER-4, SQ-SIZE-1, SQ-SIZE-2). No size is near enough to a limit for the
// unpublished overhead of a message to matter.
func sizeLimit(random *rand.Rand) situation {
	maxEncoded, maxPlain := text.Size(model.MaxBase64Body), text.Size(model.MaxStorageMessage)
	maxStandard, maxPremium := text.Size(model.MaxStandardMessage), text.Size(model.DefaultPremiumMessage)
	encoded := destination{"a Storage queue, Base64-encoded",
		f("Base64 makes 3 bytes into 4, so only %s fits in a Storage queue message of %s.", maxEncoded, maxPlain), "", "base64"}
	plain := destination{"a Storage queue, as plain text", f("A Storage queue message is at most %s.", maxPlain), "", "none"}
	basic := destination{"a Service Bus queue in the Basic tier", f("Basic allows %s, as Standard does.", maxStandard), "basic", ""}
	standard := destination{"a Service Bus queue in the Standard tier", f("Standard allows %s.", maxStandard), "standard", ""}
	premium := destination{"a Service Bus queue in the Premium tier, with default settings",
		f("Premium allows %s until the queue's own limit is increased.", maxPremium), "premium", ""}
	to := oneOf(random, encoded, encoded, plain, basic, standard, premium)
	var listed []string
	for _, kilobytes := range []int{
		between(random, 2, 9) * 5, between(random, 50, 62), between(random, 7, 24) * 10,
		between(random, 3, 9) * 100, between(random, 2, 20) * 1024,
	} {
		listed = append(listed, text.Size(int64(kilobytes)*model.KB))
	}
	others := []belief{
		{f("the limit is %s of your own data", maxPlain), "That is true for plain text on Storage.", plain.rerun()},
		{"the limit is " + maxStandard, "That is Service Bus Basic and Standard.", standard.rerun()},
		{"the limit is " + maxEncoded, "That is true for Base64 on Storage.", encoded.rerun()},
		{"the limit is " + maxPremium, "That is the default in Service Bus Premium.", premium.rerun()},
	}
	raised := belief{"the limit is " + text.Size(model.MaxPremiumMessage),
		"Only a Premium queue or topic that is configured for it allows that much.",
		premium.rerun(queue("maxMessageSizeInKilobytes", model.MaxPremiumMessage/model.KB))}
	return situation{
		facts: []string{
			f("An app has five $items to send, one message each. Their bodies are %s.", text.List(listed, "and")),
			f("It sends them to %s.", to.name),
		},
		question: "Which are accepted?",
		lesson:   either(to == encoded, "storage-queues", ""),
		scenario: f(`
queues: {$items: {service: %s}}
producers: {app: {to: $items, every: 10s, count: 5, size: {cycle: [%s]}%s}}`,
			serviceName(to.tier == ""), strings.ReplaceAll(commas(listed), " ", ""), either(to == encoded, ", encoding: base64", "")),
		tier:    to.tier,
		answer:  func(r *run) string { return f("Those up to %s.", listed[r.count(model.Enqueued)-1]) },
		why:     to.why,
		beliefs: slices.Insert(others, either(to == premium, 0, len(others)), raised),
	}
}
