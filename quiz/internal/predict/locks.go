package predict

import (
	"math/rand/v2"

	"example.com/queuelab/sim/model"
)

// crash asks what a crash costs in each receive mode (SB-RECV-2, SB-RECV-4, SB-PRE-5).
func crash(random *rand.Rand) situation {
	count, work := between(random, 8, 12), oneOf(random, 4, 5, 10)
	// Between these counts, the answer would depend on when the .NET library asks for more (SB-PRE-11).
	done, prefetch, deletes := between(random, 1, 4), oneOf(random, 0, 1, 2, 2, 20), random.IntN(3) > 0
	at, held := done*work+between(random, 1, work-1), min(prefetch, count-done-1)
	mode := either(deletes, "receive-and-delete", "peek-lock")
	s := situation{
		facts: []string{
			f("A Service Bus queue holds %d $items. Its locks last %d minutes, and `MaxDeliveryCount` is %d.",
				count, maxLockMinutes, model.DefaultMaxDeliveryCount),
			f("One worker receives in %s mode, and handles one at a time, %d s each.", mode, work),
			either(prefetch == 0, "It receives no message in advance.",
				f("`PrefetchCount` is %d", prefetch)+either(deletes, ": the buffer holds up to that many, besides the one in the handler.", ".")),
			f("The worker starts at 0 s and crashes at %d s. It restarts 10 s later, and does not crash again.", at),
		},
		question: "What is the final result?",
		lesson:   either(prefetch > 0, "going-faster", ""),
		scenario: f(`
queues: {$items: {lockDuration: %dm}}
producers: {$item: {to: $items, count: %d}}
consumers: {worker: {from: $items, work: %ds, mode: %s, prefetchCount: %d}}
faults: [{crash: worker, at: %ds, down: 10s}]`, maxLockMinutes, count, work, mode, prefetch, at),
		message: f("$item-%d", done+1),
		answer: func(r *run) string {
			return f("%d processed, %d lost, %d dead-lettered.",
				r.count(model.Completed), r.count(model.Lost), r.count(model.DeadLettered))
		},
	}
	peekLock, receiveAndDelete := worker("mode", "peek-lock"), worker("mode", "receive-and-delete")
	deadLetters := belief{"the broker dead-letters the messages of a crashed worker",
		either(deletes, "It has already deleted those messages.",
			f("An expired lock counts as only one of the %s deliveries.", inWords[model.DefaultMaxDeliveryCount])),
		rerun(peekLock, maxDeliveries(1))}
	losesOne := rerun(receiveAndDelete, worker("prefetchCount", 0))
	if deletes {
		s.why = f("At %d s number %d is in the handler%s. The broker deletes a message when it delivers it, "+
			"so it cannot deliver %s again.",
			at, done+1, either(held > 0, f(", and the buffer holds %d more", held), ""), either(held > 0, "them", "it"))
		s.beliefs = []belief{
			{"a message is deleted only after its handler finishes", "That happens only in peek-lock mode.", rerun(peekLock)},
			{"prefetched messages stay in the queue until the handler gets them", "They are deleted when they enter the buffer.",
				losesOne},
			deadLetters,
			{"a worker receives all the messages together", "It receives only what it asks for.", rerun(worker("prefetchCount", 20))},
		}
		return s
	}
	s.why = "In peek-lock a message stays in the queue until it is completed. It is delivered again when its lock expires."
	s.beliefs = []belief{
		{"receiving a message removes it", "That happens only in receive-and-delete mode.", rerun(receiveAndDelete)},
		deadLetters,
		{"a message is removed when its handler starts", "It is removed only when it is completed.", losesOne},
	}
	return s
}

// takeover asks how long a dead worker's lock delays a message (SB-LOCK-1, SB-LOCK-11).
func takeover(random *rand.Rand) situation {
	lock, work := oneOf(random, 30, 45, 60, 90, 120), oneOf(random, 15, 20, 25)
	at, down := oneOf(random, 4, 5, 8, 10, 12), oneOf(random, 10, 15, 20, 30, 40, 60)
	return situation{
		facts: []string{
			f("A Service Bus queue has a lock duration of %d s, and the default `MaxDeliveryCount`.", lock),
			f("At 0 s its only worker receives one $item in peek-lock mode. The work takes %d s, and the lock is never renewed.",
				work),
			f("At %d s the worker's machine loses power. It is receiving again at %d s, and remembers nothing.", at, at+down),
		},
		question: "When is the $item completed?",
		scenario: f(`
queues: {$items: {lockDuration: %ds}}
producers: {$item: {to: $items, count: 1}}
consumers: {worker: {from: $items, work: %ds, maxAutoLockRenewalDuration: 0}}
faults: [{crash: worker, at: %ds, down: %ds}]`, lock, work, at, down),
		message: "$item-1",
		answer:  func(r *run) string { return atSecond(r.second(model.EventComplete, "")) },
		why: f("The lock expires at %d s, and the worker restarts at %d s. "+
			"After both, all %d s of the work are done again.", lock, at+down, work),
		beliefs: []belief{
			{"a crash releases the lock immediately", "The message stays locked until the lock expires.",
				rerun(f("faults.1={dropLocks: $items, at: %ds}", at))},
			{"the lock duration starts at the crash", "It starts at the delivery.", rerun(lockSeconds(lock + at))},
			{"the second attempt continues where the first stopped", "The broker keeps the message, not the progress.",
				rerun(worker("handle", f("[{when: sys.DeliveryCount > 1, work: %ds}]", work-at)))},
			{"the lock's time stops while the worker is stopped", "It never stops.", rerun(lockSeconds(lock + down))},
		},
	}
}

// slowHandler asks what comes of work that outlasts its lock (SB-LOCK-8, SB-DC-5, SB-PROC-5).
func slowHandler(random *rand.Rand) situation {
	lock, limit := oneOf(random, 20, 30, 45, 60), between(random, 2, 6)
	work, renewal := lock+oneOf(random, 10, 20, 30, 60, 90, 150), oneOf(random, 0, 0, 60, 120, 300)
	s := situation{
		facts: []string{
			f("A Service Bus queue has a lock duration of %d s, and `MaxDeliveryCount` is %d.", lock, limit),
			"It holds one $item, and one processor receives from it: peek-lock, one message at a time, none in advance.",
			f("Each call of the handler takes %d s, and then tries to complete the message.", work),
			either(renewal == 0, "Lock renewal is off.", f("`MaxAutoLockRenewalDuration` is %d s.", renewal)),
		},
		question: "What happens?",
		scenario: f(`
queues: {$items: {lockDuration: %ds, maxDeliveryCount: %d}}
producers: {$item: {to: $items, count: 1}}
consumers: {worker: {from: $items, work: %ds, maxAutoLockRenewalDuration: %ds}}`, lock, limit, work, renewal),
		message: "$item-1",
		answer:  fate,
		// Here the answer would depend on exactly when the client library renews.
		unfair: renewal <= work && work <= renewal+lock,
	}
	neverRenews, alwaysRenews := worker("maxAutoLockRenewalDuration", 0), rerun(worker("maxAutoLockRenewalDuration", "1h"))
	if work < renewal {
		s.why = f("The processor keeps renewing the lock for up to %d s, which covers the %d s of work.", renewal, work)
		s.beliefs = []belief{
			{"a lock cannot last longer than the lock duration", "Each renewal starts that time again.", rerun(neverRenews)},
			{"a message is dead-lettered after one lock duration", "A renewed lock has not expired.",
				rerun(neverRenews, maxDeliveries(1))},
			{"renewing a lock delivers the message again", "It only extends the lock.", fixed(runsThen(2, "completed"))},
		}
		return s
	}
	s.why = either(renewal == 0, f("The lock expires at %d s", lock),
		f("Renewal stops after %d s, so the lock expires by %d s", renewal, renewal+lock)) +
		f(", and completing at %d s fails. Each expired lock counts as one of the %d deliveries.", work, limit)
	s.beliefs = []belief{
		either(renewal == 0,
			belief{"a late completion succeeds if no other worker has the message",
				"That is true in a Storage queue. In Service Bus, an expired lock is lost.", alwaysRenews},
			belief{"renewal continues until the handler finishes", "It stops at `MaxAutoLockRenewalDuration`.", alwaysRenews}),
		countsRetries(maxDeliveries(limit + 1)),
		oneOf(random,
			belief{"an expired lock dead-letters the message immediately", "It makes the message available again.",
				rerun(maxDeliveries(1))},
			belief{"only abandoning increases the delivery count", "An expired lock does too.",
				fixed("The handler is called again and again, with no limit.")}),
	}
	return s
}

// locksInBuffer asks how many prefetched messages are finished within their locks (SB-PRE-2, SB-PRE-3).
func locksInBuffer(random *rand.Rand) situation {
	lock, work := oneOf(random, 30, 45, 60, 90), oneOf(random, 7, 8, 12, 14, 20, 25)
	inTime := lock / work
	count, prefetch := inTime+between(random, 2, 5), oneOf(random, 20, 50, 100)
	return situation{
		facts: []string{
			f("A Service Bus queue holds %d $items, and has a lock duration of %d s.", count, lock),
			f("Its only worker starts in peek-lock mode with a `PrefetchCount` of %d, and never renews a lock.", prefetch),
			f("It handles one at a time, %d s each, and tries to complete each as it finishes.", work),
		},
		question: "How many are completed on their first delivery?",
		scenario: f(`
until: %ds
queues: {$items: {lockDuration: %ds}}
producers: {$item: {to: $items, count: %d}}
consumers: {worker: {from: $items, work: %ds, prefetchCount: %d, maxAutoLockRenewalDuration: 0}}`,
			count*work+5, lock, count, work, prefetch),
		message: f("$item-%d", inTime+1),
		answer:  func(r *run) string { return outOf(r.count(model.Completed), count) },
		why: f("All %d are locked at 0 s, as they enter the buffer, and every lock expires at %d s. "+
			"Number %d is finished at %d s. The next, at %d s, is too late.", count, lock, inTime, inTime*work, (inTime+1)*work),
		beliefs: []belief{
			{"a lock starts when the handler gets the message", "It starts when the message enters the buffer.",
				rerun(worker("prefetchCount", 0))},
			{"a lock must be valid only when the work starts", "It must still be valid when the message is completed.",
				rerun(lockSeconds(lock + work))},
			{"prefetched messages are completed together, at the end", "Each is settled separately.", fixed(outOf(0, count))},
		},
	}
}

// greedyWorker asks how a prefetch buffer skews the sharing of work (SB-PRE-2, SB-PRE-10).
func greedyWorker(random *rand.Rand) situation {
	work, prefetch := oneOf(random, 10, 20, 30), between(random, 5, 9)
	left := between(random, 0, 3) // B has received these before A asks for more (SB-PRE-11).
	count := prefetch + left
	share := func(a, b int) string { return f("A handles %d, and B handles %d.", a, b) }
	return situation{
		facts: []string{
			f("A Service Bus queue holds %d $items. Its locks last %d minutes.", count, maxLockMinutes),
			f("Two workers receive in peek-lock mode. Each handles one at a time, %d s each.", work),
			f("A starts at 0 s, with a `PrefetchCount` of %d. It locks that many at once, and asks for more after it has completed %d.",
				prefetch, model.PrefetchGroup(prefetch)),
			"B starts at 1 s, with prefetch off.",
		},
		question: "How is the work shared?",
		scenario: f(`
queues: {$items: {lockDuration: %dm}}
producers: {$item: {to: $items, count: %d}}
consumers:
  worker-A: {from: $items, work: %ds, prefetchCount: %d}
  worker-B: {from: $items, work: %ds, start: 1s}`, maxLockMinutes, count, work, prefetch, work),
		message: f("$item-%d", prefetch),
		answer: func(r *run) string {
			return share(r.countBy("worker-A", model.EventRun), r.countBy("worker-B", model.EventRun))
		},
		why: f("A locks %d at 0 s, and B cannot receive those even when it is idle. That leaves ", prefetch) +
			either(left == 0, "none for B.", f("%d, which B receives before A asks for more.", left)),
		beliefs: []belief{
			{"an idle worker can get a message from another's buffer", "A prefetched message is locked to its receiver.",
				rerun("consumers.worker-A.prefetchCount=0")},
			{"only the first receiver to connect gets messages", "Receivers compete for every message that is not locked.",
				rerun("consumers.worker-B.start=1h")},
			{"each receiver gets its own copy", "That needs a topic with a subscription for each.", fixed(share(count, count))},
		},
	}
}
