package sandbox

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/queuelab/quiz/internal/sandbox/sdk"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
)

// clock writes a moment: 0:31.
func clock(t time.Duration) string { return strings.TrimSuffix(text.Clock(t), ".000") }

// span writes a length of time as a command does: 30s.
func span(d time.Duration) string { return units.FormatDuration(d) }

func quote(s string) string { return `"` + text.Truncate(text.Safe(s), 44) + `"` }

var (
	ruleID     = regexp.MustCompile(` \((SB|SQ|F|FN)-[A-Z]+-\d+\)`)
	numberPair = regexp.MustCompile(`\{([^{|}]*)\|([^{|}]*)\}`)
)

// withoutRules drops the ids of Azure's rules, which mean nothing to a learner.
func withoutRules(s string) string { return ruleID.ReplaceAllString(s, "") }

func endSentence(s string) string {
	if strings.HasSuffix(s, "?") || strings.HasSuffix(s, ".") {
		return s
	}
	return s + "."
}

func sentence(s string) string { return endSentence(text.Capital(s)) }

// agree chooses between the two halves of each {singular|plural} in a format.
func agree(count int, format string) string {
	if count == 1 {
		return numberPair.ReplaceAllString(format, "$1")
	}
	return numberPair.ReplaceAllString(format, "$2")
}

// pieces names messages, with a range for each long run. If that is still long, it only counts them.
func pieces(numbers []int) (all []string) {
	const shortestRange, mostPieces = 5, 8
	for rest := numbers; len(rest) > 0; {
		run := 1
		for run < len(rest) && rest[run] == rest[0]+run {
			run++
		}
		if run < shortestRange {
			all, rest = append(all, "#"+strconv.Itoa(rest[0])), rest[1:]
		} else {
			all, rest = append(all, fmt.Sprintf("#%d-#%d", rest[0], rest[run-1])), rest[run:]
		}
		if len(all) > mostPieces {
			return []string{text.Plural(len(numbers), "message")}
		}
	}
	return all
}

// list names messages in a sentence: #1, #2 and #5.
func list(numbers []int) string { return text.List(pieces(numbers), "and") }

func numbersOf(messages []*sim.Message) (numbers []int) {
	for _, m := range messages {
		numbers = append(numbers, m.Number)
	}
	return numbers
}

// label names a message with its body: #1 "first".
func label(number int, body string, padding int64) string {
	s := "#" + strconv.Itoa(number)
	if body != "" || padding == 0 {
		s += " " + quote(body)
	}
	if padding > 0 {
		s += " (" + text.Size(int64(len(body))+padding) + ")"
	}
	return s
}

func labelOf(m *sim.Message) string { return label(m.Number, m.Body, m.Padding) }

// valueText writes a property's value, with quotes only where text could be taken for something else.
func valueText(v filter.Value) string {
	if v.Kind() == filter.KindBool {
		return strings.ToLower(v.Text())
	}
	if s := v.Text(); v.Kind() == filter.KindString && (s == "" || propertyValue(word{text: s}) != v) {
		return quote(s)
	}
	return text.Truncate(text.Safe(v.Text()), 60)
}

// systemProperties writes those that are set, each as "Name: value".
func systemProperties(m *sim.Message, withID bool) (all []string) {
	for field := range filter.FieldCount {
		if v := m.Fields.System[field]; !v.IsNull() && (field != filter.MessageID || withID) {
			all = append(all, sdk.FieldName(field)+": "+text.Truncate(text.Safe(v.Text()), 60))
		}
	}
	return all
}

func applicationProperties(m *sim.Message) (all []string) {
	for _, p := range m.Fields.User {
		value := valueText(p.Value)
		if p.Name == model.DeadLetterReasonProperty {
			switch value { // The simulator has names of its own where Azure has none, or another spelling.
			case model.DeadLetteredByHandler.String(), model.DestinationRefused.String():
				continue
			case model.SessionIDIsNull.String():
				value = sessionIDIsNull
			}
		}
		all = append(all, p.Name+": "+value)
	}
	return all
}

const sessionIDIsNull = "Session ID is null" // SB-DLQ-7

// place names an entity in a sentence.
func place(name string) string {
	if owner, is := strings.CutSuffix(name, model.TransferDeadLetterSuffix); is {
		return "the transfer dead-letter queue of " + owner
	}
	if owner, is := strings.CutSuffix(name, model.DeadLetterSuffix); is {
		return "the dead-letter queue of " + owner
	}
	return name
}

// shortName is an entity's name as a command can give it.
func shortName(name string) string {
	if strings.HasSuffix(name, model.TransferDeadLetterSuffix) {
		return name
	}
	return strings.Replace(name, model.DeadLetterSuffix, "/dlq", 1)
}

func kindName(e model.Entity) string {
	switch {
	case e.Service == model.Storage:
		return "Storage queue"
	case e.Kind == model.TopicEntity:
		return "topic"
	case e.Kind == model.SubscriptionEntity:
		return "subscription"
	case e.Kind.IsDeadLetterQueue():
		return "dead-letter queue"
	}
	return "queue"
}

// some keeps the first items of a long list, and counts the others.
func some(items []string, most int) []string {
	if len(items) <= most {
		return items
	}
	return append(slices.Clone(items[:most-1]), text.Count(len(items)-most+1)+" more")
}
