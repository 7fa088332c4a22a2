// Package glossary defines the terms of the course, in English and in Thai.
package glossary

import (
	"embed"
	"fmt"
	"slices"
	"sync"

	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/yamlfile"
)

// ThaiNotice goes with every text in Thai.
const ThaiNotice = "คำแปลภาษาไทยนี้เขียนโดยโมเดล AI จึงอาจมีข้อผิดพลาด (The Thai translation is model-written, and may have mistakes.)"

// A phrase is a text in both languages. Names from code are in backticks.
type phrase struct{ english, thai string }

// An Entry explains one term.
type Entry struct {
	Term string
	// Lesson is the id of the lesson that teaches the term fully.
	Lesson string

	definition phrase
	// An entry gives limits and defaults for both services or for neither. One about a single service has only limits.
	serviceBus, storageQueue, limits phrase
	// prose has the forms that the term takes in a sentence, and except the phrases in which such a form means something else.
	prose, except []string
	// names and code are further words that find the entry. Those from code are shown.
	names, code []string
	topics      []string // of the questions about the term
	see         []string // the terms of related entries
	rules       []string // of docs/azure
	source      string   // a path on Microsoft Learn
}

func (e Entry) phrases() []phrase {
	return []phrase{e.definition, e.serviceBus, e.storageQueue, e.limits}
}

//go:embed entries cheatsheet.yaml
var files embed.FS

// All returns the entries, in the order of the lessons.
func All() ([]Entry, error) {
	entries, err := loadEntries()
	return slices.Clone(entries), err
}

// The files are read on first use, since most runs of the quiz need none of them.
var loadEntries = sync.OnceValues(func() (all []Entry, err error) {
	entryList := yamlfile.List(entryType())
	for _, lesson := range course.Lessons() {
		entries, err := decodeFile(fmt.Sprintf("entries/%02d-%s.yaml", lesson.Number, lesson.ID), entryList)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			entry.Lesson = lesson.ID
			all = append(all, entry)
		}
	}
	return all, nil
})

func decodeFile[T any](name string, t yamlfile.Type[T]) (value T, err error) {
	source, err := files.ReadFile(name)
	if err != nil {
		return value, err
	}
	node, err := yamlfile.Parse(name, source)
	if err != nil {
		return value, err
	}
	var decoder yamlfile.Decoder
	value = t.Decode(&decoder, node)
	return value, decoder.Err()
}

func phraseFields() []yamlfile.Field[phrase] {
	return []yamlfile.Field[phrase]{
		yamlfile.Key("en", "In English.", yamlfile.Text(), func(p *phrase) *string { return &p.english }).Required(),
		yamlfile.Key("th", "In Thai.", yamlfile.Text(), func(p *phrase) *string { return &p.thai }).Required(),
	}
}

func phraseType() yamlfile.Type[phrase] {
	return yamlfile.Table[phrase]{What: "a text", Fields: phraseFields()}.Type()
}

func entryType() yamlfile.Type[Entry] {
	word, words, both := yamlfile.Text(), yamlfile.List(yamlfile.Text()), phraseType()
	return yamlfile.Table[Entry]{What: "an entry", Fields: []yamlfile.Field[Entry]{
		yamlfile.Key("term", "The heading.", word, func(e *Entry) *string { return &e.Term }).Required(),
		yamlfile.Key("topics", "Topics of the questions.", words, func(e *Entry) *[]string { return &e.topics }).Required(),
		yamlfile.Key("prose", "The term's forms in a sentence.", words, func(e *Entry) *[]string { return &e.prose }),
		yamlfile.Key("except", "Phrases in which a form is not the term.", words, func(e *Entry) *[]string { return &e.except }),
		yamlfile.Key("names", "Further words that find the entry.", words, func(e *Entry) *[]string { return &e.names }),
		yamlfile.Key("code", "Names in the SDKs and in settings.", words, func(e *Entry) *[]string { return &e.code }),
		yamlfile.Key("see", "Related terms.", words, func(e *Entry) *[]string { return &e.see }).Required(),
		yamlfile.Key("rules", "Rules of docs/azure.", words, func(e *Entry) *[]string { return &e.rules }).Required(),
		yamlfile.Key("source", "A path on Microsoft Learn.", word, func(e *Entry) *string { return &e.source }).Required(),
		yamlfile.Key("definition", "What the term means.", both, func(e *Entry) *phrase { return &e.definition }).Required(),
		yamlfile.Key("serviceBus", "Limits and defaults in Service Bus.", both, func(e *Entry) *phrase { return &e.serviceBus }),
		yamlfile.Key("storageQueue", "Those in Storage queues.", both, func(e *Entry) *phrase { return &e.storageQueue }),
		yamlfile.Key("limits", "Those of an entry about one service.", both, func(e *Entry) *phrase { return &e.limits }),
	}}.Type()
}
