package predict

import (
	"math/rand/v2"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// duplicateWindow asks which repeated sends are dropped (SB-DUP-1, SB-DUP-2, SB-DUP-4).
func duplicateWindow(random *rand.Rand) situation {
	const sends = 5
	window := oneOf(random, 5, 10, 15, 20)
	var ids, sentAt, listed, dropped []string
	var unfair bool
	stored, seen := map[string]int{}, map[string]int{} // the minute at which each id was last stored, and last sent
	for i, minute := 0, 0; i < sends; i++ {
		id := oneOf(random, "A", "A", "A", "B", "B", "C")
		ids, sentAt, listed = append(ids, id), append(sentAt, f("%dm", minute)), append(listed, f("%s at minute %d", id, minute))
		first, known := stored[id]
		if known && minute-first < window {
			dropped = append(dropped, listed[i])
		} else {
			// Azure does not say whether a dropped repeat starts the window again (SB-DUP-7).
			unfair = unfair || known && minute-seen[id] <= window
			stored[id] = minute
		}
		seen[id] = minute
		minute += oneOf(random, 1, 2, 3, 4, 7, 9, 12)
	}
	outcome := func(received, errors int) string {
		return f("The worker gets %d, and the sender sees %s.",
			received, either(errors == 0, "no error", text.Plural(errors, "error")))
	}
	return situation{
		facts: []string{
			f("A Service Bus queue has duplicate detection, with a window of %d minutes. Its other settings are the defaults.",
				window),
			f("A sender sends five $items, each with a different body. Their `MessageId` values are: %s.", commas(listed)),
			"A worker completes each message within a second of its arrival.",
		},
		question: "What happens?",
		scenario: f(`
queues: {$items: {requiresDuplicateDetection: true, duplicateDetectionHistoryTimeWindow: %dm}}
producers: {app: {to: $items, times: [%s], messageId: {cycle: [%s]}}}
consumers: {worker: {from: $items, work: 500ms}}`, window, commas(sentAt), commas(ids)),
		unfair: unfair || len(dropped) == 0,
		answer: func(r *run) string { return outcome(r.count(model.Runs), r.count(model.SendFailed)) },
		why: f("A message is dropped if its ID was stored less than %d minutes ago. Its send still succeeds. Here that is %s.",
			window, text.List(dropped, "and")),
		beliefs: []belief{
			{oneOf(random, "the body is compared too", "an ID is forgotten when its message is completed"),
				"Only the ID is compared, and it is remembered for the whole window.", rerun("queues.$items={}")},
			{"a duplicate is rejected", "It is accepted, and dropped with no error.", fixed(outcome(sends-len(dropped),
				len(dropped)))},
			{"an ID is remembered for ever", "It is forgotten when the window ends.",
				rerun(queue("duplicateDetectionHistoryTimeWindow", model.MaxDuplicateDetectionWindow))},
		},
	}
}

// expiringBacklog asks how much of a backlog is handled before it expires (SB-TTL-2, SB-TTL-3, SB-TTL-4).
func expiringBacklog(random *rand.Rand) situation {
	work, deadLetters := oneOf(random, 20, 25, 40), random.IntN(2) == 0
	ttls := someOf(random, 2, 30, 45, 60, 90, 110, 150)
	messageTTL, queueTTL := ttls[0], ttls[1]
	ttl := min(messageTTL, queueTTL)
	started := ceilDiv(ttl, work)
	count := started + between(random, 2, 6)
	withTTL := func(n int) prediction {
		return rerun(queue("defaultMessageTimeToLive", seconds(n)), f("producers.$item.timeToLive=%ds", n))
	}
	return situation{
		facts: []string{
			f("A Service Bus queue has a default time to live of %d s, and locks of %d minutes. Dead-lettering on expiration is %s.",
				queueTTL, maxLockMinutes, either(deadLetters, "on", "off")),
			f("At 0 s, %d $items are sent to it, each with a `TimeToLive` of %d s.", count, messageTTL),
			f("One worker is waiting, in peek-lock mode. It receives and handles one at a time, %d s each.", work),
		},
		question: "What is the final result?",
		scenario: f(`
queues: {$items: {lockDuration: %dm, defaultMessageTimeToLive: %ds, deadLetteringOnMessageExpiration: %t}}
producers: {$item: {to: $items, count: %d, timeToLive: %ds}}
consumers: {worker: {from: $items, work: %ds}}`, maxLockMinutes, queueTTL, deadLetters, count, messageTTL, work),
		message: f("$item-%d", started+1),
		answer: func(r *run) string {
			return f("%d completed, %d dead-lettered, %d dropped.",
				r.count(model.Completed), r.count(model.DeadLettered), r.count(model.Expired))
		},
		why: f("The shorter time to live applies: %d s. Number %d is received at %d s, and a locked message does not expire. "+
			"By %d s, when the worker is free again, the rest have expired and are %s.",
			ttl, started, (started-1)*work, started*work, either(deadLetters, "dead-lettered", "dropped")),
		beliefs: []belief{
			either(messageTTL > queueTTL,
				belief{"a message's time to live replaces the queue's", "The queue's is also the maximum.", withTTL(messageTTL)},
				belief{"the queue's time to live replaces a message's", "A message can have a shorter one.", withTTL(queueTTL)}),
			{"a message can expire while it is being handled", "It does not expire while its lock lasts.",
				withTTL(ttl - work).onlyIf(ttl > work)},
			{"expired messages are always " + either(deadLetters, "dropped", "dead-lettered"),
				"`DeadLetteringOnMessageExpiration` decides, and is off by default.",
				rerun(queue("deadLetteringOnMessageExpiration", !deadLetters))},
			{"messages do not expire while a worker is connected", "They expire while they wait in the queue.", withTTL(3600)},
		},
	}
}

// delayAndExpiry asks when the time to live of a delayed message starts (SB-TTL-6, SQ-TTL-1).
func delayAndExpiry(random *rand.Rand) situation {
	storage, start := random.IntN(2) == 0, between(random, 4, 8)*5+2
	var listed, ends, producers, noExpiry []string
	var differing string // a message that expires on one service and not on the other
	for i, delay := range someOf(random, 3, 0, 5, 10, 15, 20) {
		id, ttl := messageID(i), max(delay+5, oneOf(random, 15, 20, 30, 40, 45))
		delayed := either(delay == 0, "no delay", f("a delay of %d minutes", delay))
		listed = append(listed, f("%s: %s, and a time to live of %d minutes", id, delayed, ttl))
		ends = append(ends, f("%s at minute %d", id, ttl+either(storage, 0, delay)))
		producers = append(producers,
			f("sender-of-%s: {to: $items, count: 1, messageId: %s, delay: %dm, timeToLive: %dm}", id, id, delay, ttl))
		noExpiry = append(noExpiry, f("producers.sender-of-%s.timeToLive=1d", id))
		if ttl < start && start < ttl+delay {
			differing = id
		}
	}
	return situation{
		facts: []string{
			sublist("At minute 0, three $items are sent to a "+either(storage,
				"Storage queue. A delay is the send's `visibilityTimeout`:",
				"Service Bus queue with default settings. A delay is set by `ScheduledEnqueueTime`:"), listed),
			f("The only worker starts at minute %d. It keeps running, and takes a second for each message.", start),
		},
		question: "Which does the worker handle?",
		lesson:   either(storage, "visibility", ""),
		scenario: f(`
queues: {$items: {service: %s}}
producers: {%s}
consumers: {worker: {from: $items, start: %dm, work: 1s}}`, serviceName(storage), commas(producers), start),
		message: differing,
		unfair:  differing == "",
		answer:  func(r *run) string { return theseMessages(r.messages(model.EventRun)) },
		why: either(storage, "On Storage the time to live starts at the send, even with a delay",
			"On Service Bus the time to live starts at the scheduled time") + f(", so they expire like this: %s.", commas(ends)),
		beliefs: []belief{
			{"the time to live starts " + either(storage, "when the delay ends", "at the send"),
				f("That is true only for %s.", either(storage, "Service Bus", "Storage")),
				rerun(queue("service", serviceName(!storage)))},
			{"messages expire only while a worker is running", "They also expire when there is no receiver.",
				rerun(noExpiry...)},
			{"a message is lost if no worker is running when its delay ends", "It waits in the queue like any other.",
				fixed(theseMessages(nil))},
		},
	}
}

// dueBehindBacklog asks where a scheduled message joins the queue (SB-SCH-3). It counts in minutes, since Azure does
// not promise to enqueue one on the second.
func dueBehindBacklog(random *rand.Rand) situation {
	work, before, after := between(random, 3, 4), between(random, 3, 8), between(random, 2, 4)
	due := between(random, 1, before)*work - 2
	later := due + 1
	return situation{
		facts: []string{
			f("At minute 0 a reminder is sent to an empty Service Bus queue, scheduled for minute %d.", due),
			f("Also at minute 0, just after the reminder, %d $items are sent, not scheduled. At minute %d, %d more follow.",
				before, later, after),
			f("One worker is waiting from the start. It receives and handles one message at a time, %d minutes each. "+
				"Locks last %d minutes.", work, maxLockMinutes),
		},
		question: "When does the worker start on the reminder?",
		scenario: f(`
queues: {$items: {lockDuration: %dm}}
producers:
  reminder: {to: $items, count: 1, scheduledAt: %dm}
  $item: {to: $items, count: %d}
  later: {to: $items, count: %d, start: %dm}
consumers: {worker: {from: $items, work: %dm}}`, maxLockMinutes, due, before, after, later, work),
		message: "reminder-1",
		answer:  func(r *run) string { return atMinute(r.minute(model.EventRun, "reminder-1")) },
		why: f("At minute %d it is added to the end of the queue, like a new message. "+
			"The first %d take until minute %d, and the later ones are behind it.", due, before, before*work),
		beliefs: []belief{
			{"a message is handled at its scheduled time", "It is only added to the queue then.",
				rerun(worker("concurrency", 20))},
			{"the reminder stays first because it was sent first", "It gets a new sequence number at its scheduled time.",
				fixed(atMinute(ceilDiv(due, work) * work))},
			{"a scheduled message waits for all other messages", "After its scheduled time, it is a normal message.",
				rerun(f("producers.reminder.scheduledAt=%dm1s", later))},
			{"an idle worker can receive a scheduled message early", "Nobody can receive it before its time.",
				rerun("producers.reminder.scheduledAt=null")},
		},
	}
}

// bursts asks how long a backlog takes to clear (SB-RECV-1).
func bursts(random *rand.Rand) situation {
	instances, concurrency := between(random, 2, 3), between(random, 2, 3)
	work, count := oneOf(random, 1, 2), between(random, 2, 3) // minutes for a message, and bursts
	handlers, every, rounds := instances*concurrency, oneOf(random, 2, 3, 5), between(random, 2, 3)
	size, needed := handlers*rounds, rounds*work
	var producers, minutes []string
	for i := range count {
		minutes = append(minutes, f("%d", i*every))
		producers = append(producers, f("burst%d: {to: $items, count: %d, start: %dm}", i+1, size, i*every))
	}
	why := either(needed > every,
		f("Bursts arrive faster than that, so messages wait and the handlers are never idle: %d × %d minutes.", count, needed),
		f("Each is finished before the next, and the last arrives at minute %d.", (count-1)*every))
	return situation{
		facts: []string{
			f("A Service Bus queue gets a burst of %d $items at each of minutes %s.", size, text.List(minutes, "and")),
			f("%d instances of a worker receive from it, each with `MaxConcurrentCalls` %d. "+
				"They receive no message in advance.", instances, concurrency),
			f("Each message takes %s. Locks are renewed, and nothing fails.", text.Plural(work, "minute")),
		},
		question: "When is the last one completed?",
		lesson:   "first-message",
		scenario: f(`
queues: {$items: {lockDuration: %dm}}
producers: {%s}
consumers: {worker: {from: $items, instances: %d, concurrency: %d, work: %dm}}`,
			maxLockMinutes, commas(producers), instances, concurrency, work),
		message: f("burst%d-%d", count, size),
		answer:  func(r *run) string { return atMinute(r.minute(model.EventComplete, "")) },
		why:     f("%d × %d = %d handlers need %d minutes for a burst. %s", instances, concurrency, handlers, needed, why),
		beliefs: []belief{
			{"all instances share one `MaxConcurrentCalls`", "Each instance has that many handlers.",
				rerun(worker("instances", 1))},
			{"the workers get a whole burst together", "A handler receives a message only when it is free.",
				rerun(worker("concurrency", 24))},
			{"the queue is empty before each burst", "The remaining messages of one burst delay the next.",
				fixed(atMinute((count-1)*every + needed))},
			{"handlers can work on a burst before it arrives", "They are idle until it arrives.",
				fixed(atMinute(count * needed))},
			{"an instance handles one message at a time", "It handles up to `MaxConcurrentCalls` in parallel.",
				rerun(worker("concurrency", 1))},
		},
	}
}
