package predict

import (
	"math/rand/v2"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

func withSessions(required bool, concurrency int) prediction {
	return rerun(queue("requiresSession", required), worker("concurrency", concurrency))
}

// finishingOrder asks what order two handlers keep, with and without sessions (SB-ORD-3, SB-SESS-1, SB-SESS-6).
func finishingOrder(random *rand.Rand) situation {
	sessions, works := random.IntN(2) == 0, someOf(random, 4, 1, 2, 3, 4, 5, 6, 7, 8, 9)
	keys := strings.Split(oneOf(random, "AABB", "ABAB", "ABBA", "AABA", "AAAB"), "")
	var ids, listed, cases, steps []string
	sent, free := map[string]int{}, map[string]int{} // free is when each handler, or each session's, is next idle
	for i, key := range keys {
		sent[key]++
		id := f("%s%d", key, sent[key])
		ids, listed = append(ids, id), append(listed, f("%s (%d s)", id, works[i]))
		cases = append(cases, f(`{when: "sys.MessageId = '%s'", work: %ds}`, id, works[i]))
		handler := either(sessions, key, either(free["A"] <= free["B"], "A", "B"))
		steps = append(steps, f("%s is handled from %d to %d s", id, free[handler], free[handler]+works[i]))
		free[handler] += works[i]
	}
	return situation{
		facts: []string{
			f("A Service Bus queue %s. It holds four $items, in this order, each with the time its work takes: %s.",
				either(sessions, "requires sessions", "does not have sessions enabled"), commas(listed)),
			"The letter is the message's `SessionId`.",
			either(sessions, "A session processor starts, with `MaxConcurrentSessions` 2 and one call per session.",
				"A processor starts, with `MaxConcurrentCalls` 2.") + " It receives no message in advance, and nothing fails.",
		},
		question: "In what order do they finish?",
		scenario: f(`
queues: {$items: {requiresSession: %t}}
producers: {app: {to: $items, count: 4, messageId: {cycle: [%s]}, sessionId: {cycle: [%s]}}}
consumers: {worker: {from: $items, concurrency: 2, handle: [%s]}}`, sessions, commas(ids), commas(keys), commas(cases)),
		answer: func(r *run) string { return commas(r.messages(model.EventComplete)) },
		why: either(sessions, "Each session handles one message at a time, in parallel with the other: ",
			"A free handler receives the next message: ") + text.List(steps, "and") + ".",
		beliefs: []belief{
			either(sessions,
				belief{"any free handler can get the next message", "A session is locked to one receiver.", withSessions(false, 2)},
				belief{"a `SessionId` alone keeps messages in order", "A queue without sessions ignores it.", withSessions(true, 2)}),
			{"messages always finish in the order of the queue",
				either(sessions, "There is no order between sessions.", "They only start in that order."), withSessions(false, 1)},
			{"all four start together", "Only two are handled at a time.", withSessions(false, 4)},
			{"a session must be empty before the next starts", "Two handlers work in parallel.", withSessions(true, 1)},
		},
	}
}

// blockedSession asks whom a failing message holds up (SB-SESS-6).
func blockedSession(random *rand.Rand) situation {
	limit, work := between(random, 3, 6), oneOf(random, 2, 3, 4, 5)
	failures := oneOf(random, 1, 2, limit-1, limit+1, limit+1)
	tries := min(failures+1, limit)
	finished := func(a2, b1 int) string { return f("A2 at %d s, and B1 at %d s.", a2, b1) }
	return situation{
		facts: []string{
			f("A Service Bus queue requires sessions, and `MaxDeliveryCount` is %d. "+
				"It holds the $items A1, A2 and B1, in that order. The letter is the `SessionId`.", limit),
			f("A session processor starts at 0 s, with `MaxConcurrentSessions` 2 and one call per session. "+
				"It receives no message in advance. "+
				"Each call takes %d s.", work),
			f("On A1 the handler %s. The others succeed.", either(failures > limit, "always throws an exception",
				throwsAtFirst(failures))),
		},
		question: "When are A2 and B1 completed?",
		scenario: f(`
queues: {$items: {requiresSession: true, maxDeliveryCount: %d}}
producers: {app: {to: $items, count: 3, messageId: {cycle: [A1, A2, B1]}, sessionId: {cycle: [A, A, B]}}}
consumers:
  worker:
    from: $items
    concurrency: 2
    work: %ds
    handle: [{when: "sys.MessageId = 'A1' AND sys.DeliveryCount <= %d", then: fail}]`, limit, work, failures),
		message: "A2",
		answer: func(r *run) string {
			return finished(r.second(model.EventComplete, "A2"), r.second(model.EventComplete, "B1"))
		},
		why: f("An abandoned message is delivered next in its session. So A2 waits for %d deliveries of A1, until A1 is %s: "+
			"(%d + 1) × %d s. Session B does not wait.", tries, either(failures < limit, "completed", "dead-lettered"), tries, work),
		beliefs: []belief{
			{"an abandoned message moves to the end of its session", "That would change the order.",
				rerun(worker("handle.0.then", "defer"), worker("handle.0.fetchAfter", "30s"))},
			{"a failing message blocks the whole queue", "It blocks only its own session.", withSessions(false, 1)},
			countsRetries(maxDeliveries(limit + 1)),
			{"a session's messages are handled in parallel", "They are handled one at a time.", fixed(finished(work, work))},
		},
	}
}

// idleSessions asks how long emptied sessions keep others waiting (SB-PROC-9).
func idleSessions(random *rand.Rand) situation {
	slots, work, idle := oneOf(random, 2, 3, 4, 8), oneOf(random, 1, 2, 5), oneOf(random, 10, 20, 30, 60)
	rounds := between(random, 2, 4)
	count := slots*rounds - random.IntN(2)
	return situation{
		facts: []string{
			f("A Service Bus queue requires sessions. It holds %d $items, each with a different `SessionId`. No more arrive.",
				count),
			f("One .NET session processor starts at 0 s, with `MaxConcurrentSessions` %d and a `SessionIdleTimeout` of %d s.",
				slots, idle),
			f("Each message takes %d s, and nothing fails.", work),
		},
		question: "When is the last one completed?",
		scenario: f(`
queues: {$items: {requiresSession: true}}
producers: {$item: {to: $items, count: %d, sessionId: "customer-{n}"}}
consumers: {worker: {from: $items, concurrency: %d, work: %ds, sessionIdleTimeout: %ds}}`, count, slots, work, idle),
		message: f("$item-%d", count),
		answer:  func(r *run) string { return atSecond(r.second(model.EventComplete, "")) },
		why: f("The processor waits %d s on an empty session before it accepts another. "+
			"%d sessions, %d at a time, take %d rounds: %d × (%d + %d) + %d s.",
			idle, count, slots, rounds, rounds-1, work, idle, work),
		beliefs: []belief{
			{"the processor releases a session as soon as it is empty", "It waits for more, up to the idle timeout.",
				rerun(worker("sessionIdleTimeout", "1ms"))},
			{"a message is completed only when its session closes", "It is completed when its handler returns.",
				fixed(atSecond(rounds * (work + idle)))},
			oneOf(random,
				belief{"every session gets its own handler", "`MaxConcurrentSessions` is the limit.", withSessions(true, count)},
				belief{"sessions are handled one after another", "Several are handled in parallel.", withSessions(true, 1)}),
		},
	}
}
