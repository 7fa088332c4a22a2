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
const ThaiNotice = "คำแปลภาษาไทยนี้ เขียนโดยโมเดล AI จึงอาจมีข้อผิดพลาด (The Thai translation is model-written, and may have mistakes.)"

// Text is one paragraph of Markdown in both languages.
type Text struct{ English, Thai string }

// An Entry explains one term.
type Entry struct {
	Term string
	// Lesson is the id of the lesson that teaches the term fully.
	Lesson string
	// Topics are those of the questions about the term.
	Topics     []string
	Definition Text
	// ServiceBus and StorageQueue give each service's limits and defaults. An entry has both or neither.
	ServiceBus, StorageQueue Text
	// Limits are those of a service that is neither of the two.
	Limits Text
	// See has the terms of related entries.
	See []string
	// Source is the path of a page of Microsoft Learn.
	Source string

	rules []string // of docs/azure
	// prose has the forms that the term takes in a sentence, and except the phrases in which such a form means something else.
	prose, except []string
	names         []string // further words that find the entry
}

//go:embed entries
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

func textType() yamlfile.Type[Text] {
	return yamlfile.Table[Text]{What: "a text", Fields: []yamlfile.Field[Text]{
		yamlfile.Key("en", "In English.", yamlfile.Text(), func(t *Text) *string { return &t.English }).Required(),
		yamlfile.Key("th", "In Thai, with spaces between phrases.", yamlfile.Text(), func(t *Text) *string { return &t.Thai }),
	}}.Type()
}

func entryType() yamlfile.Type[Entry] {
	word, words, both := yamlfile.Text(), yamlfile.List(yamlfile.Text()), textType()
	return yamlfile.Table[Entry]{What: "an entry", Fields: []yamlfile.Field[Entry]{
		yamlfile.Key("term", "The heading.", word, func(e *Entry) *string { return &e.Term }).Required(),
		yamlfile.Key("topics", "Topics of the questions.", words, func(e *Entry) *[]string { return &e.Topics }).Required(),
		yamlfile.Key("prose", "The term's forms in a sentence.", words, func(e *Entry) *[]string { return &e.prose }),
		yamlfile.Key("except", "Phrases in which a form is not the term.", words, func(e *Entry) *[]string { return &e.except }),
		yamlfile.Key("names", "Further words that find the entry.", words, func(e *Entry) *[]string { return &e.names }),
		yamlfile.Key("see", "Related terms.", words, func(e *Entry) *[]string { return &e.See }).Required(),
		yamlfile.Key("rules", "Rules of docs/azure.", words, func(e *Entry) *[]string { return &e.rules }).Required(),
		yamlfile.Key("source", "A path on Microsoft Learn.", word, func(e *Entry) *string { return &e.Source }).Required(),
		yamlfile.Key("definition", "What the term means.", both, func(e *Entry) *Text { return &e.Definition }).Required(),
		yamlfile.Key("serviceBus", "Limits and defaults in Service Bus.", both, func(e *Entry) *Text { return &e.ServiceBus }),
		yamlfile.Key("storageQueue", "Those in Storage queues.", both, func(e *Entry) *Text { return &e.StorageQueue }),
		yamlfile.Key("limits", "Those of another service.", both, func(e *Entry) *Text { return &e.Limits }),
	}}.Type()
}
