package predict

import (
	"math/rand/v2"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// countsRetries is the belief that a limit on deliveries leaves out the first. The change raises the limit by one.
func countsRetries(change string) belief {
	return belief{"the limit counts only the retries after the first delivery", "It counts every delivery.", rerun(change)}
}

// throwsAtFirst says that a handler fails a number of times.
func throwsAtFirst(failures int) string {
	return "throws an exception on its first " + either(failures == 1, "call", f("%d calls", failures)) + ", and succeeds after that"
}

// deliveryCount asks whether a message that fails a few times is dead-lettered (SB-DC-5, SB-PROC-3).
func deliveryCount(random *rand.Rand) situation {
	limit := between(random, 2, 10)
	failures := max(1, limit+between(random, -2, 2))
	return situation{
		facts: []string{
			f("A Service Bus queue holds one $item, and `MaxDeliveryCount` is %d.", limit),
			"A processor receives it in peek-lock mode, with its default settings.",
			f("The handler takes a second. It %s.", throwsAtFirst(failures)),
		},
		question: "What happens?",
		scenario: f(`
queues: {$items: {maxDeliveryCount: %d}}
producers: {$item: {to: $items, count: 1}}
consumers: {worker: {from: $items, work: 1s, handle: [{when: sys.DeliveryCount <= %d, then: fail}]}}`, limit, failures),
		message: "$item-1",
		answer:  fate,
		why: f("After each exception, the processor abandons the message. It is delivered at most %d times. ", limit) +
			either(failures < limit, f("Delivery %d is within that limit, and succeeds.", failures+1),
				"All of those deliveries fail."),
		beliefs: []belief{
			countsRetries(maxDeliveries(limit + 1)),
			{"the last allowed delivery goes directly to the dead-letter queue", "The handler gets that delivery too.",
				rerun(maxDeliveries(limit - 1))},
			{"an exception dead-letters the message", "The processor abandons it, and it is delivered again.",
				rerun(maxDeliveries(1))},
			{"only expired locks count towards the limit", "Abandoning counts too.", rerun(maxDeliveries(100))},
			{"receiving a message removes it from the queue", "That happens only in receive-and-delete mode.",
				rerun(worker("mode", "receive-and-delete"))},
		},
	}
}

// outage asks how many messages a short outage dead-letters (SB-LOCK-4). Only one is in the queue at a time, since
// Azure does not say exactly where an abandoned message goes.
func outage(random *rand.Rand) situation {
	limit, work, count, every := oneOf(random, 3, 4, 5, 6), oneOf(random, 2, 3, 4), between(random, 5, 8), oneOf(random, 30, 40, 60)
	ends := between(random, 1, 3)*every + oneOf(random, 5, 10, 15, 20, 25)
	lastTry := (limit - 1) * work
	return situation{
		facts: []string{
			f("%d $items reach a Service Bus queue, one every %d s from 0 s. `MaxDeliveryCount` is %d.", count, every, limit),
			f("A processor with default settings receives them in peek-lock mode. Each call of the handler takes %d s.", work),
			f("A database is unavailable until %d s. A call that starts before then ends with an exception. A later call succeeds.",
				ends),
		},
		question: "How many are dead-lettered?",
		scenario: f(`
queues: {$items: {maxDeliveryCount: %d}}
producers: {$item: {to: $items, every: %ds, count: %d}}
consumers: {worker: {from: $items, work: %ds, handle: [{during: [0, %ds], then: fail}]}}`, limit, every, count, work, ends),
		message: "$item-1",
		answer:  func(r *run) string { return outOf(r.count(model.DeadLettered), count) },
		why: f("An abandoned message is delivered again immediately, so its last delivery starts %d × %d = %d s after it arrives. "+
			"Those that arrive before %d − %d = %d s fail on every delivery.", limit-1, work, lastTry, ends, lastTry, ends-lastTry),
		beliefs: []belief{
			{"the broker waits before it delivers an abandoned message", "It does not wait at all.",
				rerun(worker("handle.0.then", "defer"), worker("handle.0.fetchAfter", "1m"))},
			{"one exception dead-letters a message", "It is delivered up to `MaxDeliveryCount` times.", rerun(maxDeliveries(1))},
			{f("a failed message is available only after its %.0f s lock expires", model.DefaultLockDuration.Seconds()),
				"The processor abandons it immediately.", rerun(worker("handle.0.then", "ignore"), worker("autoCompleteMessages",
					false))},
			countsRetries(maxDeliveries(limit + 1)),
			{"the queue has one delivery count for all messages", "Each message has its own.", fixed(outOf(count, count))},
		},
	}
}

// poisonQueue asks who, if anyone, gives up on a failing Storage message (SQ-DQ-2, FN-Q-9).
func poisonQueue(random *rand.Rand) situation {
	functions, limit := random.IntN(3) > 0, between(random, 2, 8)
	failures := either(functions, max(1, limit+between(random, -2, 2)), between(random, 6, 14))
	maxDequeues := func(n int) string { return worker("maxDequeueCount", n) }
	s := situation{
		facts: []string{
			"A Storage queue named `$items` holds one Base64 message, with the default time to live.",
			either(functions, f("An Azure Function has a trigger on it, with `maxDequeueCount` set to %d in host.json.", limit),
				f("A loop written with `QueueClient` receives with a visibility timeout of %.0f s, "+
					"and deletes a message if the handler succeeds. It does nothing else.", model.DefaultVisibilityTimeout.Seconds())),
			f("The handler takes a second. It %s.", throwsAtFirst(failures)),
		},
		question: "What happens?",
		lesson:   either(functions, "functions", "visibility"),
		scenario: f(`
queues: {$items: {service: storage}}
producers: {$item: {to: $items, count: 1, encoding: base64}}
consumers: {worker: {from: $items, work: 1s, %s, handle: [{when: sys.DeliveryCount <= %d, then: fail}]}}`,
			either(functions, f("host: functions, maxDequeueCount: %d", limit), "pollInterval: 7s"), failures),
		message: "$item-1",
		answer: func(r *run) string {
			end := either(r.count(model.DeadLettered) > 0, "moved to `$items-poison`", "deleted after it succeeds")
			return runsThen(r.count(model.Runs), end)
		},
	}
	believedLimit := either(functions, limit, model.DefaultMaxDeliveryCount)
	deadLettered := belief{"a Storage queue has a dead-letter queue, like Service Bus", "It has none.",
		fixed(runsThen(believedLimit, "moved to the dead-letter queue")).onlyIf(failures >= believedLimit)}
	removed := belief{"receiving a message removes it", "Receiving only hides it.", fixed(runsThen(1, "lost"))}
	if !functions {
		s.why = f("The service has no limit on deliveries. The message is visible after each timeout, "+
			"until call %d succeeds.", failures+1)
		s.beliefs = []belief{
			{f("the service moves a message after %s attempts", inWords[model.FunctionsMaxDequeueCount]),
				"Only the Functions host does that, and it is not used here.", rerun(maxDequeues(model.FunctionsMaxDequeueCount))},
			deadLettered, removed,
		}
		return s
	}
	s.why = f("The Functions host allows %d attempts, including the first. ", limit) + either(failures < limit,
		f("Attempt %d is within that limit, and succeeds.", failures+1), "After the last, it moves the message to the poison queue.")
	s.beliefs = []belief{
		countsRetries(maxDequeues(limit + 1)),
		deadLettered,
		{"the last allowed attempt does not happen", "The function gets that attempt too.", rerun(maxDequeues(limit - 1))},
		{"one exception moves a message to the poison queue", "The host tries it again.", rerun(maxDequeues(1))},
		removed,
	}
	return s
}

// sendThenCrash asks what a transaction undoes (SB-TX-2, SB-TX-7).
func sendThenCrash(random *rand.Rand) situation {
	count, transaction, crashes := between(random, 4, 12), random.IntN(3) > 0, between(random, 1, 3)
	outcome := func(rows, sent int) string { return f("%d rows, and %d messages in `audit`.", rows, sent) }
	opposite := rerun(worker("handle.0.transaction", !transaction), worker("handle.1.transaction", !transaction),
		worker("enableCrossEntityTransactions", true))
	return situation{
		facts: []string{
			f("A Service Bus queue holds %d $items, which a worker receives one at a time in peek-lock mode. "+
				"No queue detects duplicates.", count),
			"For each one, the worker inserts a row in a database, sends a message to the queue `audit`, " +
				"and completes the one that it received.",
			either(transaction, "The send and the completion are in one Service Bus transaction. The row is committed before it.",
				"There is no transaction."),
			f("On %d of the $items the worker crashes once, after the send and before the completion. "+
				"It restarts, and the second attempt always succeeds.", crashes),
		},
		question: "What is the final result?",
		scenario: f(`
queues: {$items: {}, audit: {}}
producers: {$item: {to: $items, count: %[1]d}}
consumers:
  worker:
    from: $items
    work: 1s
    enableCrossEntityTransactions: %[3]t
    handle:
      - {when: sys.SequenceNumber <= %[2]d AND sys.DeliveryCount = 1, send: audit, transaction: %[3]t, then: crash}
      - {send: audit, transaction: %[3]t}`, count, crashes, transaction),
		message: "$item-1",
		answer:  func(r *run) string { return outcome(r.count(model.Runs), r.countIn("audit", model.Enqueued)) },
		why: f("The crashes cause %s, and every attempt inserts a row. ", text.Plural(crashes, "extra attempt")) + either(transaction,
			"A send that is never committed leaves no message.", "Every attempt also sends, and a crash does not undo a send."),
		beliefs: either(transaction, []belief{
			{"the transaction undoes the database write", "It covers only Service Bus operations.", fixed(outcome(count, count))},
			{"a send happens immediately, even in a transaction", "It is invisible until the commit.", opposite},
			{"a failed transaction discards the received message", "It stays in the queue, and is delivered again.",
				rerun(maxDeliveries(1))},
		}, []belief{
			{"a crash undoes the handler's sends", "That needs a transaction.", opposite},
			{"peek-lock delivers each message exactly once", "It delivers at least once.", rerun(maxDeliveries(1))},
		}),
	}
}
