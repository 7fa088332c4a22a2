package predict

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// maxLockMinutes is the lock duration of the templates in which no lock may expire during a handler's work.
const maxLockMinutes = int(model.MaxLockDuration / time.Minute)

// nouns are what a question's messages can be. A template writes $item for the noun, and $items for its plural,
// in words and YAML alike.
var nouns = []string{"order", "invoice", "payment", "booking", "report", "refund", "upload", "ticket"}

var inWords = [...]string{"no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}

// f is fmt.Sprintf, which nearly every line of a template calls.
func f(format string, args ...any) string { return fmt.Sprintf(format, args...) }

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// between draws a whole number from low to high, both included.
func between(random *rand.Rand, low, high int) int { return low + random.IntN(high-low+1) }

// someOf draws n of the choices, in a random order.
func someOf[T any](random *rand.Rand, n int, choices ...T) []T {
	drawn := make([]T, n)
	for i, from := range random.Perm(len(choices))[:n] {
		drawn[i] = choices[from]
	}
	return drawn
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// ceilDiv divides, and rounds up.
func ceilDiv(a, b int) int { return (a + b - 1) / b }

func commas(items []string) string { return strings.Join(items, ", ") }

func serviceName(storage bool) string { return either(storage, "storage", "servicebus") }

func outOf(n, count int) string { return f("%d of the %d.", n, count) }

func atSecond(n int) string { return f("At %d s.", n) }

func atMinute(n int) string { return f("At minute %d.", n) }

// theseMessages words a set of message ids as an option.
func theseMessages(names []string) string {
	if len(names) == 0 {
		return "None of them."
	}
	return text.List(slices.Sorted(slices.Values(names)), "and") + either(len(names) == 1, " only.", ".")
}

// sublist makes a fact with a list under it.
func sublist(lead string, items []string) string {
	return lead + "\n  - " + strings.Join(items, "\n  - ")
}

// messageID names the message at an index. A letter would be mistaken for that of an option.
func messageID(i int) string { return f("M%d", i+1) }

// fate words the end of a run's only message.
func fate(r *run) string {
	end := either(r.count(model.Lost) > 0, "lost", "completed")
	return runsThen(r.count(model.Runs), either(r.count(model.DeadLettered) > 0, "dead-lettered", end))
}

func runsThen(runs int, end string) string {
	return f("The handler is called %s, and the message is %s.", text.Times(runs), end)
}
