package predict

import (
	"math/rand/v2"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// rulesPath is where the templates with one subscription have its rules.
const rulesPath = "topics.$items.subscriptions.review.rules"

// fanOut asks who gets a copy, and who shares one (SB-TOP-1, SB-RECV-1).
func fanOut(random *rand.Rand) situation {
	count := oneOf(random, 3, 4, 5, 6, 10)
	names := someOf(random, between(random, 2, 4), "billing", "audit", "search", "email", "archive")
	var listed, subscriptions, consumers []string
	read, workers := 0, 0
	for i, name := range names {
		n := between(random, either(i == 0, 2, 0), 3)
		listed = append(listed, f("`%s` has %s", name, either(n == 0, "no worker", text.Plural(n, "worker"))))
		subscriptions = append(subscriptions, name+": {}")
		if n > 0 {
			read, workers = read+1, workers+n
			consumers = append(consumers, f("%s-worker: {from: $items/%s, instances: %d, work: 1s}", name, name, n))
		}
	}
	outcome := func(runs, left int) string {
		return f("Workers handle %d messages, and %s waiting.", runs, either(left == 0, "none are", f("%d are still", left)))
	}
	unread := (len(names) - read) * count
	return situation{
		facts: []string{
			f("A Service Bus topic has %d subscriptions, and each accepts every message: %s.", len(names), text.List(listed, "and")),
			f("%d $items are sent to the topic. Nothing fails or expires.", count),
		},
		question: "What happens in all the subscriptions together?",
		scenario: f(`
topics: {$items: {subscriptions: {%s}}}
producers: {$item: {to: $items, count: %d}}
consumers: {%s}`, commas(subscriptions), count, commas(consumers)),
		message: "$item-1",
		answer:  func(r *run) string { return outcome(r.count(model.Runs), r.count(model.Pending)) },
		why: f("Each subscription gets its own copy of all %d, and its workers share those: %d × %d.", count, read, count) +
			either(unread > 0, " A subscription with no worker keeps its copies.", ""),
		beliefs: []belief{
			{"every worker gets a copy", "Workers on one subscription compete.", fixed(outcome(workers*count, unread))},
			{"a subscription gets copies only while a worker is connected", "It stores them, as a queue does.",
				fixed(outcome(read*count, 0))},
			{"subscriptions compete for each message", "That is how workers share a queue.",
				rerun("topics=null", "queues={$items: {}}", "consumers={worker: {from: $items}}")},
			{"the topic also keeps each message", "Only subscriptions hold messages for receivers.",
				fixed(outcome(read*count, unread+count))},
		},
	}
}

// ruleCopies asks how many copies a subscription's rules make (SB-TOP-3, SB-TOP-4, SB-TOP-5).
func ruleCopies(random *rand.Rand) situation {
	const defaultRule = "`" + model.DefaultRuleName + "`"
	color, amount := oneOf(random, "red", "blue"), oneOf(random, 20, 70, 150, 300)
	conditions := someOf(random, between(random, 3, 4), []struct {
		sql     string
		matches bool
	}{
		{"color = 'red'", color == "red"}, {"color = 'blue'", color == "blue"}, {"color <> 'green'", true},
		{"amount > 10", true}, {"amount > 100", amount > 100}, {"amount < 200", amount < 200}, {"amount < 50", amount < 50},
	}...)
	var listed, rules, plain, acting, filters, addActions, removeActions []string
	keepsDefault := random.IntN(3) == 0
	if keepsDefault {
		listed, plain = []string{defaultRule + ", which was never removed"}, []string{defaultRule}
		rules = []string{model.DefaultRuleName + ": {sql: 1=1}"}
		addActions = []string{f("%s.%s.action=SET tag = 0", rulesPath, model.DefaultRuleName)}
	}
	for i, c := range conditions {
		name, action, acts := f("r%d", i+1), f("SET tag = %d", i+1), random.IntN(5) < 2
		listed = append(listed, f("%s: `%s`", name, c.sql)+either(acts, f(", with the action `%s`", action), ""))
		rules = append(rules, f(`%s: {sql: "%s"%s}`, name, c.sql, either(acts, ", action: "+action, "")))
		filters = append(filters, c.sql)
		setAction := f("%s.%s.action=", rulesPath, name)
		addActions, removeActions = append(addActions, setAction+action), append(removeActions, setAction+"null")
		if c.matches && acts {
			acting = append(acting, name)
		} else if c.matches {
			plain = append(plain, name)
		}
	}
	matching := func(names []string) string { return either(len(names) == 0, "none", text.List(names, "and")) }
	return situation{
		facts: []string{
			sublist("A Service Bus subscription has these rules, and no others:", listed),
			f("One $item is sent to its topic, with the properties `color` = '%s' and `amount` = %d.", color, amount),
		},
		question: "How many copies does the subscription get?",
		lesson:   "filters",
		scenario: f(`
topics: {$items: {subscriptions: {review: {rules: {%s}}}}}
producers: {$item: {to: $items, count: 1, properties: {color: %s, amount: %d}}}`, commas(rules), color, amount),
		message: "$item-1",
		answer: func(r *run) string {
			n := r.count(model.Enqueued)
			return either(n == 1, "1 copy.", f("%d copies.", n))
		},
		why: f("Matching rules without an action (%s) share one copy. Each matching rule with an action (%s) makes its own.",
			matching(plain), matching(acting)),
		beliefs: []belief{
			{"every matching rule makes a copy", "Those without an action share one.", rerun(addActions...)},
			{"a subscription gets at most one copy", "Each matching rule with an action adds one.", rerun(removeActions...)},
			{"adding a rule disables " + defaultRule, "It matches everything until it is removed.",
				rerun(f("%s.%s=null", rulesPath, model.DefaultRuleName)).onlyIf(keepsDefault)},
			{"a message must match every rule", "One is enough.",
				rerun(f(`%s={all: {sql: "%s"}}`, rulesPath, strings.Join(filters, " AND ")))},
		},
	}
}

// A sample is a message that a filter is tried on. A field that is empty is not on the message.
type sample struct{ subject, color, amount string }

// describeSamples describes messages M1, M2 and so on in words, and as producers that send them to the topic.
func describeSamples(messages []sample) (listed []string, producers string) {
	var senders []string
	for i, m := range messages {
		var words, properties []string
		var subject string
		if m.subject != "" {
			words, subject = append(words, f("`Subject` '%s'", m.subject)), "subject: "+m.subject+", "
		}
		words = append(words, either(m.color == "", "no `color`", f("`color` '%s'", m.color)))
		if m.color != "" {
			properties = append(properties, "color: "+m.color)
		}
		if m.amount != "" {
			words, properties = append(words, "`amount` "+m.amount), append(properties, "amount: "+m.amount)
		}
		id := messageID(i)
		listed = append(listed, id+": "+commas(words))
		senders = append(senders,
			f("sender-of-%s: {to: $items, count: 1, messageId: %s, %sproperties: {%s}}", id, id, subject, commas(properties)))
	}
	return listed, "{" + commas(senders) + "}"
}

func selected(r *run) string { return theseMessages(r.messages(model.EventEnqueue)) }

// ignoresCase is the belief that 'Red' equals 'red'. The filters are in lower case, so it puts the messages in lower case too.
func ignoresCase(messages []sample) belief {
	messages = slices.Clone(messages)
	for i, m := range messages {
		messages[i].subject, messages[i].color = strings.ToLower(m.subject), strings.ToLower(m.color)
	}
	_, producers := describeSamples(messages)
	return belief{"the comparison of values ignores letter case",
		"Values must match exactly. Only the names of properties ignore case.", rerun("producers=" + producers)}
}

func withFilter(sql string) prediction { return rerun(f(`%s.wanted={sql: "%s"}`, rulesPath, sql)) }

// sqlFilter asks what a filter makes of missing properties and letter case (F-UNK-2, F-UNK-7, F-TYPE-6).
func sqlFilter(random *rand.Rand) situation {
	colors, limit := someOf(random, 2, "red", "blue", "green"), oneOf(random, 10, 50, 100)
	var messages []sample
	var colorless string // the id of the message with no color
	var large bool       // whether its amount is over the limit
	for i, color := range someOf(random, 4, colors[0], text.Capital(colors[0]), colors[1], "") {
		amount := limit + oneOf(random, -5, 5, 20)
		messages = append(messages, sample{color: color, amount: f("%d", amount)})
		if color == "" {
			colorless, large = messageID(i), amount > limit
		}
	}
	is, isNot, over := f("color = '%s'", colors[0]), f("color <> '%s'", colors[0]), f("amount > %d", limit)
	// The test of the color goes in place of the %s.
	form := oneOf(random, "%s", "%s AND "+over, "%s OR "+over, "NOT (%s AND "+over+")", "NOT (%s OR "+over+")")
	negated := strings.HasPrefix(form, "NOT")
	test := either(negated, is, oneOf(random, is, isNot, isNot))
	sql := f(form, test)
	listed, producers := describeSamples(messages)
	whole := "."
	if form != "%s" {
		amountDecides := large == strings.Contains(form, " OR ")
		result := either(amountDecides, f("%t", large != negated), "unknown")
		whole = f(". Its `%s` is %t, so the whole filter is %s.", over, large, result)
	}
	return situation{
		facts: []string{
			f("A Service Bus subscription has one rule, the SQL filter `%s`.", sql),
			sublist("Four $items are sent to its topic, with these properties:", listed),
		},
		question: "Which does the subscription get?",
		scenario: f(`
topics: {$items: {subscriptions: {review: {rules: {wanted: {sql: "%s"}}}}}}
producers: %s`, sql, producers),
		message: colorless,
		answer:  selected,
		why: f("A message is selected only if the filter is true. '%s' is not '%s'. ", text.Capital(colors[0]), colors[0]) +
			f("For %s, which has no `color`, `%s` is unknown, neither true nor false", colorless, test) + whole,
		beliefs: []belief{
			{"a missing property is different from every value", "Comparing it gives unknown, and so does `NOT` of that.",
				withFilter(f(form, either(test == is, "(EXISTS(color) AND "+is+")", "(NOT EXISTS(color) OR "+isNot+")")))},
			ignoresCase(messages),
			{"a missing property always excludes a message", "The rest of the filter can still make it true.",
				withFilter("EXISTS(color) AND (" + sql + ")")},
			{"a test of a missing property is true", "It is unknown.", withFilter(f(form, "(NOT EXISTS(color) OR "+test+")"))},
		},
	}
}

// correlationFilter asks what a correlation filter with two fields selects (F-CORR-2, F-CORR-3, F-CORR-5).
func correlationFilter(random *rand.Rand) situation {
	subjects, colors := someOf(random, 2, "new", "paid", "late"), someOf(random, 2, "red", "blue", "green")
	subject, color := subjects[0], colors[0]
	messages := someOf(random, 4,
		sample{subject, color, ""}, sample{subject, color, "20"}, sample{subject, colors[1], ""}, sample{subjects[1], color, ""},
		sample{subject, "", ""}, sample{text.Capital(subject), color, ""}, sample{subject, text.Capital(color), "5"})
	listed, producers := describeSamples(messages)
	with := func(form string) prediction {
		return withFilter(f(form, "sys.Label = '"+subject+"'", "color = '"+color+"'"))
	}
	return situation{
		facts: []string{
			f("A Service Bus subscription has one rule, a correlation filter with `Subject` '%s' and the property `color` '%s'.",
				subject, color),
			sublist("Four $items are sent to its topic:", listed),
		},
		question: "Which does the subscription get?",
		scenario: f(`
topics: {$items: {subscriptions: {review: {rules: {wanted: {correlation: {subject: %s, properties: {color: %s}}}}}}}}
producers: %s`, subject, color, producers),
		answer: selected,
		why: "The message must have every property that the filter sets, with an equal value in the same letter case. " +
			"Other properties make no difference.",
		beliefs: []belief{
			{"one matching property is enough", "All must match. To accept either one, use two rules.", with("%s OR %s")},
			ignoresCase(messages),
			{"a property that is not in the filter prevents a match", "It is ignored.", with("%s AND %s AND NOT EXISTS(amount)")},
			{"a property that the message does not have is ignored", "It does not match.", with("%s AND (%s OR NOT EXISTS(color))")},
		},
	}
}
