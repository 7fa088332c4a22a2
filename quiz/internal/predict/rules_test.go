package predict

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// This file answers each template as a learner would: from the question's text and Azure's rules, with no simulator.
// So a fact that the text leaves out, or a scenario that differs from the text, fails a test.

// A reading is a question's text.
type reading struct {
	t    *testing.T
	text string
}

func (q reading) says(words string) bool { return strings.Contains(q.text, words) }

var patterns = map[string]*regexp.Regexp{}

// every returns the groups of each match of a pattern, in which # stands for a number.
func (q reading) every(pattern string) (matches [][]string) {
	if patterns[pattern] == nil {
		patterns[pattern] = regexp.MustCompile(strings.ReplaceAll(pattern, "#", `(\d+)`))
	}
	for _, match := range patterns[pattern].FindAllStringSubmatch(q.text, -1) {
		matches = append(matches, match[1:])
	}
	return matches
}

func (q reading) word(pattern string) string {
	matches := q.every(pattern)
	require.Len(q.t, matches, 1, "%q in:\n%s", pattern, q.text)
	return matches[0][0]
}

func (q reading) number(pattern string) int { return q.whole(q.word(pattern)) }

// numberOr reads a number, or gives 0 if the text has other words in its place.
func (q reading) numberOr(pattern, none string) int {
	if q.says(none) {
		return 0
	}
	return q.number(pattern)
}

func (q reading) whole(digits string) int {
	n, err := strconv.Atoi(digits)
	require.NoError(q.t, err)
	return n
}

// before compares two times on which the answer depends, so they must not be equal.
func (q reading) before(a, b int) bool {
	require.NotEqual(q.t, a, b, "a tie decides:\n%s", q.text)
	return a < b
}

func (q reading) failures() int {
	switch {
	case q.says("always throws"):
		return 1000
	case q.says("exception on its first call"):
		return 1
	}
	return q.number("exception on its first # calls")
}

func ending(runs int, end string) string {
	often := map[int]string{1: "once", 2: "twice"}[runs]
	if often == "" {
		often = fmt.Sprint(runs, " times")
	}
	return "The handler is called " + often + ", and the message is " + end + "."
}

func chosen(ids []string) string {
	slices.Sort(ids)
	switch last := len(ids) - 1; last {
	case -1:
		return "None of them."
	case 0:
		return ids[0] + " only."
	default:
		return strings.Join(ids[:last], ", ") + " and " + ids[last] + "."
	}
}

// The truth values of a filter, ordered so that AND is the least of two, OR the greatest, and NOT the negative.
const no, unknown, yes = -1, 0, 1

// holds evaluates one comparison on a message. The color "" is missing.
func (q reading) holds(comparison, color string, amount int) int {
	parts := strings.Fields(comparison)
	var is bool
	switch parts[0] + parts[1] {
	case "color=", "color<>":
		if color == "" {
			return unknown
		}
		is = (parts[2] == "'"+color+"'") == (parts[1] == "=")
	case "amount>":
		is = amount > q.whole(parts[2])
	case "amount<":
		is = amount < q.whole(parts[2])
	default:
		require.Fail(q.t, "unknown comparison", comparison)
	}
	if is {
		return yes
	}
	return no
}

func (q reading) evaluate(sql, color string, amount int) int {
	if inner, negated := strings.CutPrefix(sql, "NOT "); negated {
		return -q.evaluate(strings.Trim(inner, "()"), color, amount)
	}
	if left, right, found := strings.Cut(sql, " AND "); found {
		return min(q.holds(left, color, amount), q.holds(right, color, amount))
	}
	if left, right, found := strings.Cut(sql, " OR "); found {
		return max(q.holds(left, color, amount), q.holds(right, color, amount))
	}
	return q.holds(sql, color, amount)
}

var rules = map[string]func(reading) string{
	// SB-RECV-2, SB-RECV-4, SB-PRE-5
	"crash": func(q reading) string {
		count, lost := q.number("holds #"), 0
		if q.says("receive-and-delete") {
			work, killed, done := q.number("# s each"), q.number("crashes at # s"), 0
			for q.before((done+1)*work, killed) {
				done++
			}
			lost = min(1+q.numberOr("`PrefetchCount` is #", "no message in advance"), count-done)
		}
		return fmt.Sprintf("%d processed, %d lost, 0 dead-lettered.", count-lost, lost)
	},
	// SB-LOCK-11
	"takeover": func(q reading) string {
		lock, work := q.number("lock duration of # s"), q.number("work takes # s")
		require.True(q.t, q.before(q.number("At # s the worker's machine"), work) && q.before(work, lock))
		return fmt.Sprintf("At %d s.", max(lock, q.number("again at # s"))+work)
	},
	// SB-PROC-5, SB-DC-5. Whenever the client renews, the lock lasts until renewal stops, and at most one more duration.
	"slow-handler": func(q reading) string {
		work, renewal := q.number("takes # s"), q.numberOr("RenewalDuration` is # s", "renewal is off")
		if q.before(work, renewal) {
			return ending(1, "completed")
		}
		require.True(q.t, q.before(renewal+q.number("lock duration of # s"), work), q.text)
		return ending(q.number("`MaxDeliveryCount` is #"), "dead-lettered")
	},
	// SB-PRE-2, SB-PRE-3
	"locks-in-buffer": func(q reading) string {
		count, lock, work, done := q.number("holds #"), q.number("lock duration of # s"), q.number("# s each"), 0
		require.GreaterOrEqual(q.t, q.number("`PrefetchCount` of #"), count)
		for done < count && q.before((done+1)*work, lock) {
			done++
		}
		return fmt.Sprintf("%d of the %d.", done, count)
	},
	// SB-PRE-1, SB-PRE-2
	"greedy-worker": func(q reading) string {
		count := q.number("holds #")
		b := count - q.number("`PrefetchCount` of #")
		require.LessOrEqual(q.t, b, q.number("has completed #"), "A asks again while a message is left")
		require.True(q.t, q.before((count-b)*q.number("# s each"), 60*q.number("locks last # minutes")))
		return fmt.Sprintf("A handles %d, and B handles %d.", count-b, b)
	},
	// SB-DC-5
	"delivery-count": func(q reading) string {
		if limit := q.number("`MaxDeliveryCount` is #"); q.failures() >= limit {
			return ending(limit, "dead-lettered")
		}
		return ending(q.failures()+1, "completed")
	},
	// SB-LOCK-4
	"outage": func(q reading) string {
		count, every, work := q.number(`# \w+ reach`), q.number("every # s"), q.number("takes # s")
		limit, dead := q.number("Count` is #"), 0
		require.Less(q.t, limit*work, every, "two messages meet, so SB-LOCK-10 would matter")
		for i := range count {
			if q.before(i*every+(limit-1)*work, q.number("until # s")) {
				dead++
			}
		}
		return fmt.Sprintf("%d of the %d.", dead, count)
	},
	// SQ-DQ-2, FN-Q-9
	"poison-queue": func(q reading) string {
		if limit := q.numberOr("`maxDequeueCount` set to #", "`QueueClient`"); limit > 0 && q.failures() >= limit {
			return ending(limit, "moved to `"+q.word("named `(\\w+)`")+"-poison`")
		}
		return ending(q.failures()+1, "deleted after it succeeds")
	},
	// SB-ORD-3, SB-SESS-6
	"finishing-order": func(q reading) string {
		var busyUntil [2]int
		finished := map[int]string{}
		for i, m := range q.every(`([AB]\d) \(# s\)`) {
			handler := min(i, 1)
			if q.says("requires sessions") {
				handler = int(m[0][0] - 'A')
			} else if i > 1 && q.before(busyUntil[0], busyUntil[1]) {
				handler = 0
			}
			busyUntil[handler] += q.whole(m[1])
			require.NotContains(q.t, finished, busyUntil[handler], "two finish together")
			finished[busyUntil[handler]] = m[0]
		}
		var order []string
		for _, at := range slices.Sorted(maps.Keys(finished)) {
			order = append(order, finished[at])
		}
		return strings.Join(order, ", ")
	},
	// SB-SESS-6
	"blocked-session": func(q reading) string {
		work := q.number("takes # s")
		return fmt.Sprintf("A2 at %d s, and B1 at %d s.", work*min(q.failures()+1, q.number("`MaxDeliveryCount` is #"))+work, work)
	},
	// SB-PROC-9
	"idle-sessions": func(q reading) string {
		work, waits := q.number("takes # s"), (q.number("holds #")-1)/q.number("`MaxConcurrentSessions` #")
		return fmt.Sprintf("At %d s.", waits*(work+q.number("`SessionIdleTimeout` of # s"))+work)
	},
	// SB-DUP-1. It is worked out under both readings of SB-DUP-7, which must agree.
	"duplicate-window": func(q reading) string {
		window := q.number("window of # minutes")
		stored := func(repeatsRestart bool) (n int) {
			since := map[string]int{}
			for _, m := range q.every(`([A-C]) at minute #`) {
				last, seen := since[m[0]]
				fresh := !seen || q.before(last+window, q.whole(m[1]))
				if fresh {
					n++
				}
				if fresh || repeatsRestart {
					since[m[0]] = q.whole(m[1])
				}
			}
			return n
		}
		require.Equal(q.t, stored(true), stored(false), q.text)
		return fmt.Sprintf("The worker gets %d, and the sender sees no error.", stored(false))
	},
	// SB-TTL-2, SB-TTL-3, SB-TTL-4
	"expiring-backlog": func(q reading) string {
		count, life, done := q.number(`# \w+ are sent`), min(q.number("time to live of # s"), q.number("`TimeToLive` of # s")), 0
		for done < count && q.before(done*q.number("# s each"), life) {
			done++
		}
		if q.says("expiration is on") {
			return fmt.Sprintf("%d completed, %d dead-lettered, 0 dropped.", done, count-done)
		}
		return fmt.Sprintf("%d completed, 0 dead-lettered, %d dropped.", done, count-done)
	},
	// SB-TTL-6, SQ-TTL-1, SQ-TTL-5
	"delay-and-expiry": func(q reading) string {
		var handled []string
		for _, m := range q.every(`(M\d): (?:no delay|a delay of # minutes), and a time to live of #`) {
			delay, expires := q.whole("0"+m[1]), q.whole(m[2])
			require.Less(q.t, delay, expires)
			if q.says("Service Bus") {
				expires += delay
			}
			if q.before(q.number("starts at minute #"), expires) {
				handled = append(handled, m[0])
			}
		}
		return chosen(handled)
	},
	// SB-SCH-3
	"due-behind-backlog": func(q reading) string {
		due := q.number("scheduled for minute #")
		require.True(q.t, q.before(due, q.number(`At minute #, \d+ more`)))
		return fmt.Sprintf("At minute %d.", max(due, q.number("after the reminder, #")*q.number("# minutes each")))
	},
	// SB-TOP-1
	"fan-out": func(q reading) string {
		count, unread := q.number(`# \w+ are sent`), len(q.every("has no worker"))
		runs := count * (q.number("has # subscriptions") - unread)
		if unread == 0 {
			return fmt.Sprintf("Workers handle %d messages, and none are waiting.", runs)
		}
		return fmt.Sprintf("Workers handle %d messages, and %d are still waiting.", runs, count*unread)
	},
	// SB-TOP-3, SB-TOP-4, SB-TOP-5
	"rule-copies": func(q reading) string {
		shared, own := len(q.every(`\$Default`)), 0
		for _, rule := range q.every("r\\d: `([^`]+)`(, with the action)?") {
			switch {
			case q.holds(rule[0], q.word("`color` = '(\\w+)'"), q.number("`amount` = #")) != yes:
			case rule[1] == "":
				shared = 1
			default:
				own++
			}
		}
		if shared+own == 1 {
			return "1 copy."
		}
		return fmt.Sprint(shared+own, " copies.")
	},
	// F-UNK-2, F-UNK-7, F-TYPE-6
	"sql-filter": func(q reading) string {
		var ids []string
		for _, m := range q.every("(M\\d): (?:no `color`|`color` '(\\w+)'), `amount` #") {
			if q.evaluate(q.word("filter `([^`]+)`"), m[1], q.whole(m[2])) == yes {
				ids = append(ids, m[0])
			}
		}
		return chosen(ids)
	},
	// F-CORR-2, F-CORR-3, F-CORR-5
	"correlation-filter": func(q reading) string {
		var ids []string
		for _, m := range q.every("(M\\d): `Subject` '(\\w+)', `color` '(\\w+)'") {
			if m[1] == q.word("with `Subject` '(\\w+)'") && m[2] == q.word("property `color` '(\\w+)'") {
				ids = append(ids, m[0])
			}
		}
		return chosen(ids)
	},
	// SQ-POP-2, SQ-POP-3. B's polls may fall anywhere in a second.
	"pop-receipt": func(q reading) string {
		earliest, deleted := max(q.number("timeout of # s"), q.number("B starts at # s")), q.number("works for # s")
		require.Equal(q.t, q.before(earliest, deleted), q.before(earliest+1, deleted))
		if earliest < deleted {
			return "A's delete fails, and B receives the message."
		}
		return "A's delete succeeds, and B never receives the message."
	},
	// SQ-VIS-5, SQ-POP-3
	"batch-visibility": func(q reading) string {
		count, hidden, deleted := q.number("holds #"), q.number("timeout of # s"), 0
		for n := 1; n <= count; n++ {
			at := n * q.number("# s each")
			if q.says("Nobody else") || q.before(at, hidden) {
				deleted++
			} else {
				require.True(q.t, q.before(hidden+1, at), "it depends on when B polls")
			}
		}
		return fmt.Sprintf("%d of the %d.", deleted, count)
	},
	// SB-RECV-5, SQ-GET-2
	"polling": func(q reading) string {
		sent, call := q.number("At # s one"), 0
		if q.says("Service Bus") {
			return fmt.Sprintf("At %d s.", sent)
		}
		for q.before(call, sent) {
			call += q.number("sleeps for # s")
		}
		return fmt.Sprintf("At %d s.", call)
	},
	// SB-TIER-4, SQ-SIZE-1, SQ-SIZE-2
	"size-limit": func(q reading) string {
		limits := map[string]int{"Base64": 48, "plain": 64, "Basic": 256, "Standard": 256, "Premium": 1024}
		limit := limits[q.word("(Base64|plain|Basic|Standard|Premium)")]
		var largest string
		for _, m := range q.every("# (KB|MB)") {
			size := q.whole(m[0]) * map[string]int{"KB": 1, "MB": 1024}[m[1]]
			require.Equal(q.t, size < limit, size+1 < limit, "the overhead of SB-SEND-7 could matter")
			if q.before(size, limit) {
				largest = m[0] + " " + m[1]
			}
		}
		return "Those up to " + largest + "."
	},
	// SB-RECV-1: each message goes to the handler that is free first.
	"bursts": func(q reading) string {
		free := make([]int, q.number("# instances")*q.number("`MaxConcurrentCalls` #"))
		work, size := q.number("takes # minute"), q.number("burst of #")
		for _, burst := range (reading{q.t, q.word(`of minutes ([^.]+)\.`)}).every("#") {
			for range size {
				free[0] = max(free[0], q.whole(burst[0])) + work
				slices.Sort(free)
			}
		}
		return fmt.Sprintf("At minute %d.", slices.Max(free))
	},
	// SB-TX-2, SB-TX-7
	"send-then-crash": func(q reading) string {
		sent := q.number("holds #")
		rows := sent + q.number("On # of the")
		if q.says("no transaction") {
			sent = rows
		}
		return fmt.Sprintf("%d rows, and %d messages in `audit`.", rows, sent)
	},
}
