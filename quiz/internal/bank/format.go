package bank

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/filter"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// This file is the YAML format: the one source of both the loader and the JSON Schema.

const (
	formatVersion = 1
	trapCount     = 25
)

// Schema returns the JSON Schema of a YAML bank.
func Schema() []byte { return fileType().Schema.Document("QueueLab question bank") }

// shared is what a file can state once for all its questions.
type shared struct {
	lesson         string
	topic          string
	exams, sources []string
}

type fileEntry struct {
	shared
	cases     []caseEntry
	questions []questionEntry
}

type caseEntry struct {
	yf.Given
	Case
}

type questionEntry struct {
	yf.Given
	shared
	filterInput
	id, prompt, code, language       string
	explanation, answer              string
	check, caseID                    string
	rules                            []string
	traps                            []int
	options, steps, pairs, proposals []optionEntry
	blanks                           [][]optionEntry
	scenario                         *yf.Node
	goal                             *outcome
}

type optionEntry struct {
	yf.Given
	setup
	text, why, item string
	last            bool
	outcome         *outcome
	event           *eventPattern
}

var (
	bounded = yf.Convert(yf.Text(), func(text string) (string, error) {
		if len(text) > maxText {
			return "", fmt.Errorf("this text is longer than the limit of %d KB; shorten it", maxText>>10)
		}
		return text, nil
	})
	// prose is text that is not empty.
	prose = yf.Convert(bounded, func(text string) (string, error) {
		text = strings.TrimSpace(text)
		if text == "" {
			return "", errors.New("this is empty; write something, or remove the key")
		}
		return text, nil
	})
	title = yf.Convert(prose, func(text string) (string, error) { return oneLine(text), nil })

	// The length is checked separately, because a pattern with {1,100} takes 10 ms to compile at every start.
	wordPattern = regexp.MustCompile(`^[\pL\pM\pN._#+-]+$`)
	word        = yf.Convert(yf.Text(), func(text string) (string, error) {
		if utf8.RuneCountInString(text) > 100 || !wordPattern.MatchString(text) {
			return "", fmt.Errorf("%s is not one word; use up to 100 letters, digits, dots, hyphens and underscores", yf.Quote(text))
		}
		return text, nil
	})

	link = yf.Convert(prose, func(text string) (string, error) {
		if strings.HasPrefix(text, "/") {
			text = course.LearnSite + text
		}
		address, err := url.Parse(text)
		if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
			return "", fmt.Errorf("%s is not a link; start it with https://, or with / for a page on %s", yf.Quote(text), course.LearnSite)
		}
		return text, nil
	})
)

// oneOf is one of some names, and decodes to its spelling here, however it was typed.
func oneOf(names ...string) yf.Type[string] {
	return yf.Convert(yf.Enum[int](names...), func(i int) (string, error) { return names[i], nil })
}

var sharedFields = []yf.Field[shared]{
	yf.Key("topic", "The topic. Without one, the file's name.", title, func(s *shared) *string { return &s.topic }),
	yf.Key("lesson", "The lesson that teaches it, which a wrong answer names.",
		oneOf(course.IDs()...), func(s *shared) *string { return &s.lesson }),
	yf.Key("exams", "The exams served. Without this, both.",
		yf.OneOrMore(oneOf(Exams()...)), func(s *shared) *[]string { return &s.exams }).Alias("exam"),
	yf.Key("sources", "Links. One that starts with / is on learn.microsoft.com.",
		yf.OneOrMore(link), func(s *shared) *[]string { return &s.sources }).Alias("source"),
}

var fileType = sync.OnceValue(func() yf.Type[fileEntry] {
	type file = fileEntry
	caseStudy := yf.Table[caseEntry]{What: "a case study", Fields: []yf.Field[caseEntry]{
		yf.Key("id", "What its questions give as their case.", word, func(c *caseEntry) *string { return &c.ID }).Required(),
		yf.Key("title", "A few words that name it.", title, func(c *caseEntry) *string { return &c.Title }).Required(),
		yf.Key("text", "The situation, in Markdown.", prose, func(c *caseEntry) *string { return &c.Text }).Required(),
	}}
	return yf.Table[file]{What: "a bank", Fields: append([]yf.Field[file]{
		yf.Key("questions", "The questions.", yf.List(questionType()), func(f *file) *[]questionEntry { return &f.questions }),
		yf.Key("cases", "Case studies: texts that several questions share.",
			yf.List(caseStudy.Type()), func(f *file) *[]caseEntry { return &f.cases }),
		yf.Key[file]("version", "The format's version.", yf.Int(1, formatVersion), nil),
	}, yf.Within(func(f *file) *shared { return &f.shared }, sharedFields...)...)}.Type()
})

func questionType() yf.Type[questionEntry] {
	type q = questionEntry
	type list = []optionEntry
	options := yf.List(optionType())
	return yf.Table[q]{What: "a question", Fields: slices.Concat([]yf.Field[q]{
		yf.Key("id", "It must be unique, and progress is filed under it.", word, func(q *q) *string { return &q.id }).Required(),
		yf.Key("prompt", "It is the question, in Markdown.", prose, func(q *q) *string { return &q.prompt }).Required(),
		yf.Key("code", "Code shown under the prompt.", bounded, func(q *q) *string { return &q.code }),
		yf.Key("language", "The code's language, such as csharp or python.", word, func(q *q) *string { return &q.language }),
		yf.Key("options", "Single choice or, with several right, multiple answer.", options, func(q *q) *list { return &q.options }),
		yf.Key("steps", "Ordering: the right steps in order, and any wrong ones.", options, func(q *q) *list { return &q.steps }),
		yf.Key("pairs", "Matching: each item with its right match, and any wrong matches.",
			options, func(q *q) *list { return &q.pairs }),
		yf.Key("proposals", "A yes/no series: right means yes.", options, func(q *q) *list { return &q.proposals }),
		yf.Key("blanks", "Code completion: a list of options for each of [[1]], [[2]], ...",
			yf.List(options), func(q *q) *[]list { return &q.blanks }),
		yf.Key("answer", "An open question's model answer.", prose, func(q *q) *string { return &q.answer }),
		yf.Key("explanation", "Shown after the options' own reasons.", prose, func(q *q) *string { return &q.explanation }),
		yf.Key("rules", "Ids of the Azure rules that the answer rests on.",
			yf.OneOrMore(word), func(q *q) *[]string { return &q.rules }),
		yf.Key("traps", "Numbers of the common mistakes tested.",
			yf.OneOrMore(yf.Int(1, trapCount)), func(q *q) *[]int { return &q.traps }),
		yf.Key("check", "The knowledge-check concept served.",
			oneOf(slices.Concat(Concepts(AZ204), Concepts(AI200))...), func(q *q) *string { return &q.check }),
		yf.Key("case", "The id of its case study.", word, func(q *q) *string { return &q.caseID }),
		yf.Key("scenario", "A scenario that proves the answer.",
			yf.Raw(yf.OfType("object")), func(q *q) **yf.Node { return &q.scenario }),
		yf.Key("goal", "The if of each option that has none.", outcomeType(), func(q *q) **outcome { return &q.goal }),
	},
		yf.Within(func(q *q) *shared { return &q.shared }, sharedFields...),
		yf.Within(func(q *q) *filterInput { return &q.filterInput }, filterFields...),
	), Hints: map[string]string{
		"type":     "the format follows from which of options, steps, pairs, proposals, blanks and answer it has",
		"question": "write the question under prompt",
		"why":      "why belongs to an option; a question has explanation",
	}}.Type()
}

func optionType() yf.Type[optionEntry] {
	type o = optionEntry
	const shape = `write "right: TEXT" or "wrong: TEXT"`
	return yf.Table[o]{What: "an option", Fields: append([]yf.Field[o]{
		yf.Key("right", "The text of a right option.", prose, func(o *o) *string { return &o.text }),
		yf.Key("wrong", "The text of a wrong option.", prose, func(o *o) *string { return &o.text }),
		yf.Key("why", "Why it is right or wrong.", prose, func(o *o) *string { return &o.why }),
		yf.Key("item", "In pairs, what is matched.", prose, func(o *o) *string { return &o.item }),
		yf.Key("last", "Keep it at the end when options are shuffled.", yf.Bool(), func(o *o) *bool { return &o.last }),
		yf.Key("if", "What the proof's result must be for it to be right.", outcomeType(), func(o *o) **outcome { return &o.outcome }),
		yf.Key("event", "In steps, the trace event that it stands for.",
			yf.Pointer(eventType()), func(o *o) **eventPattern { return &o.event }),
		yf.Key("set", "Changes to the scenario, by dotted path.",
			yf.Named(yf.Raw(&yf.Schema{})), func(o *o) *[]yf.Entry[*yf.Node] { return &o.set }),
		yf.Key("variant", "The scenario's variant to run.", title, func(o *o) *string { return &o.variant }),
	}, yf.Within(func(o *o) *filterInput { return &o.filterInput }, filterFields...)...),
		Hints: map[string]string{"text": shape, "correct": shape},
	}.Type()
}

func outcomeType() yf.Type[*outcome] {
	order := yf.List(yf.Text())
	result := oneOf(filter.True.String(), filter.False.String(), filter.Unknown.String(), filter.Error.String(), refused)
	result.Schema = yf.AnyOf(result.Schema, yf.OfType("boolean"))
	results := yf.OneOrMore(result)
	schema := &yf.Schema{
		Type:       []string{"object"},
		Properties: map[string]*yf.Schema{"order": order.Schema, "result": results.Schema},
		Values:     &yf.Schema{},
	}
	for _, metric := range model.AllMetrics() {
		schema.Properties[metric.String()] = &yf.Schema{}
	}
	return yf.Type[*outcome]{Schema: schema, Decode: func(d *yf.Decoder, n *yf.Node) *outcome {
		if len(n.Pairs) == 0 {
			d.Expected(n, "what must hold, such as {completed: 1} or {result: true}")
		}
		o := &outcome{expect: &yf.Node{Position: n.Position, Kind: yf.MapKind}}
		for _, pair := range n.Pairs {
			switch strings.ToLower(pair.Key.Text) {
			case "order":
				o.order = order.Decode(d, pair.Value)
			case "result":
				o.results = results.Decode(d, pair.Value)
			default:
				o.expect.Pairs = append(o.expect.Pairs, pair)
			}
		}
		return o
	}}
}

func eventType() yf.Type[eventPattern] {
	type e = eventPattern
	var kinds []string
	for kind := range model.EventKindCount {
		if !kind.IsAnnouncement() {
			kinds = append(kinds, kind.String())
		}
	}
	return yf.Table[e]{What: "an event", Fields: []yf.Field[e]{
		yf.Key("event", "It is the kind, as a trace names it.", oneOf(kinds...), func(e *e) *string { return &e.kind }).Required(),
		yf.Key("message", "The message's id.", prose, func(e *e) *string { return &e.message }),
		yf.Key("delivery", "The delivery count that the handler sees.", yf.Int(1, 100_000), func(e *e) *int { return &e.delivery }),
		yf.Key("entity", "The queue or subscription.", prose, func(e *e) *string { return &e.entity }),
		yf.Key("consumer", "The consumer's name.", prose, func(e *e) *string { return &e.consumer }),
	}}.Type()
}

var filterFields = []yf.Field[filterInput]{
	yf.Key("filter", "A SQL filter that proves the answer.", prose, func(s *filterInput) *string { return &s.filter }),
	yf.Key("message", "The message to try the filter on.", messageType(), func(s *filterInput) **sample { return &s.message }),
}

func messageType() yf.Type[*sample] {
	type m = filter.Message
	var fields []yf.Field[m]
	text := yf.Convert(yf.Text(), func(text string) (filter.Value, error) { return filter.String(text), nil })
	for field := range filter.FieldCount {
		key := yf.Key(field.String(), "A system property.", text, func(m *m) *filter.Value { return &m.System[field] })
		if field == filter.Label {
			key = key.Alias("Subject") // The SDKs' name for it (F-NAME-8).
		}
		fields = append(fields, key)
	}
	type scopes struct {
		yf.Given
		sys  m
		user []yf.Entry[filter.Value]
	}
	value := yf.Convert(yf.Raw(yf.OfType("string", "number", "boolean", "null")), propertyValue)
	return yf.Convert(yf.Table[scopes]{What: "a message", Fields: []yf.Field[scopes]{
		yf.Key("user", "Application properties.", yf.Named(value), func(s *scopes) *[]yf.Entry[filter.Value] { return &s.user }),
		yf.Key("sys", "System properties.", yf.Table[m]{What: "sys", Fields: fields}.Type(), func(s *scopes) *m { return &s.sys }),
	}}.Type(), func(s scopes) (*sample, error) {
		for _, property := range s.user {
			s.sys.User = append(s.sys.User, filter.Property{Name: property.Name, Value: property.Value})
		}
		return &sample{s.sys, s.Value("user")}, nil
	})
}

func propertyValue(n *yf.Node) (filter.Value, error) {
	switch n.Kind {
	case yf.NullKind:
		return filter.Value{}, nil
	case yf.StringKind:
		return filter.String(n.Text), nil
	case yf.BoolKind:
		return filter.Bool(strings.EqualFold(n.Text, "true")), nil
	case yf.IntKind:
		return filter.String(n.Text).Convert(filter.KindInt)
	case yf.FloatKind:
		return filter.String(n.Text).Convert(filter.KindDouble)
	}
	return filter.Value{}, errors.New("a property is text, a number, true, false or null")
}
