package glossary

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/suggest"
)

// An Index finds entries by what a learner types.
type Index struct {
	entries []Entry
	// byKey has the places in entries for each key: first of the terms, then of other names, then of their inflections.
	// The first that has a key wins, so "polling" is that term and not a form of another entry's name.
	byKey [3]map[string][]int
}

// LoadIndex returns the index of all the entries. It is made once, since a screen looks its term up for every frame.
func LoadIndex() (*Index, error) { return loadIndex() }

var loadIndex = sync.OnceValues(func() (*Index, error) {
	entries, err := loadEntries()
	x := &Index{entries: entries, byKey: [3]map[string][]int{{}, {}, {}}}
	for place, e := range entries {
		x.byKey[0][key(e.Term)] = []int{place}
		for _, name := range e.allNames() {
			addOnce(x.byKey[1], key(name), place)
			for _, form := range otherForms(key(name)) {
				addOnce(x.byKey[2], form, place)
			}
		}
	}
	return x, err
})

func addOnce(places map[string][]int, key string, place int) {
	if !slices.Contains(places[key], place) {
		places[key] = append(places[key], place)
	}
}

func (e Entry) allNames() []string { return slices.Concat([]string{e.Term}, e.prose, e.names, e.code) }

// key drops what differs between peek-lock, PeekLock and `PEEK_LOCK`.
func key(name string) string { return strings.Join(split(name), "") }

// split returns the words of a text in lower case. A dollar is a letter, so that "default" is not the rule $Default.
func split(text string) []string {
	return strings.FieldsFunc(strings.ToLower(norm.NFKC.String(text)), func(r rune) bool {
		return r != '$' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
}

// otherForms adds the singular of a plural, and the endings in which the SDKs' names differ.
func otherForms(key string) []string {
	forms := append(inflections(key), key+"async", key+"error", key+"exception", strings.TrimSuffix(key, "async"))
	if stem, ok := strings.CutSuffix(key, "ies"); ok {
		return append(forms, stem+"y")
	}
	return append(forms, strings.TrimSuffix(key, "s"))
}

func (x *Index) named(name string) (entries []Entry) {
	name = key(name)
	for _, places := range x.byKey {
		for _, place := range places[name] {
			entries = append(entries, x.entries[place])
		}
		if len(entries) > 0 {
			break
		}
	}
	return entries
}

// fillers are words of a question that name nothing: "what is the default TTL". "To" is a property only when it is alone.
var fillers = strings.Fields("a an and are azure between default difference for how in is limit limits max maximum microsoft " +
	"of or the to versus vs what")

// Find returns the entries that some words name, such as "dlq" or "peek vs peek-lock", or none if a word names nothing.
func (x *Index) Find(typed string) (found []Entry) {
	const longestName = 8 // words
	words := split(typed)
	if len(words) == 1 {
		return x.named(typed)
	}
	for len(words) > 0 {
		length := min(len(words), longestName)
		for length > 0 && len(x.named(strings.Join(words[:length], ""))) == 0 {
			length--
		}
		if length <= 1 && slices.Contains(fillers, words[0]) {
			words = words[1:]
			continue
		}
		if length == 0 {
			return nil
		}
		for _, e := range x.named(strings.Join(words[:length], "")) {
			if !slices.ContainsFunc(found, func(other Entry) bool { return other.Term == e.Term }) {
				found = append(found, e)
			}
		}
		words = words[length:]
	}
	return found
}

// Mentioning returns the entries that have all the words, in either language.
func (x *Index) Mentioning(typed string) []Entry {
	wanted := split(typed)
	return slices.DeleteFunc(slices.Clone(x.entries), func(e Entry) bool {
		texts := e.allNames()
		for _, p := range e.phrases() {
			texts = append(texts, p.english, p.thai)
		}
		words := split(strings.Join(texts, " "))
		return len(wanted) == 0 || slices.ContainsFunc(wanted, func(word string) bool { return !mentions(words, word) })
	})
}

func mentions(words []string, wanted string) bool {
	forms := otherForms(wanted)
	isThai := strings.ContainsFunc(wanted, func(r rune) bool { return unicode.Is(unicode.Thai, r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(forms, word) || isThai && strings.Contains(word, wanted) // Thai has no spaces between words.
	})
}

// Nearest returns up to three names that are equally close to what was typed. A part of a term gives the whole term.
func (x *Index) Nearest(typed string) (nearest []string) {
	typed = key(typed)
	entries := slices.Clone(x.entries)
	for least := math.MaxInt; len(nearest) < 3; {
		var names []string
		for _, e := range entries {
			names = append(names, e.allNames()...)
		}
		name := suggest.Closest(typed, names)
		if name == "" {
			break
		}
		distance := levenshtein.ComputeDistance(typed, key(name))
		if distance > least {
			break
		}
		place := slices.IndexFunc(entries, func(e Entry) bool { return slices.Contains(e.allNames(), name) })
		if term := entries[place].Term; strings.Contains(key(term), key(name)) {
			name = term
		}
		if !slices.Contains(nearest, name) {
			nearest = append(nearest, name)
		}
		entries, least = slices.Delete(entries, place, place+1), distance
	}
	return nearest
}

// Topics returns the topics of the questions that a lesson's id or an entry's name stands for.
func (x *Index) Topics(name string) (topics []string) {
	for _, lesson := range course.Lessons() {
		if key(lesson.ID) == key(name) {
			return lesson.Topics
		}
	}
	for _, e := range x.named(name) {
		topics = append(topics, e.topics...)
	}
	return topics
}

// Complete returns what can follow some whole words and the start of another, with hyphens for spaces.
// It offers the terms, and other names too once something is typed.
func (x *Index) Complete(before []string, start string) (completions []string) {
	done := hyphenated(strings.Join(before, " "))
	if done != "" {
		done += "-"
	}
	for _, e := range x.entries {
		names := e.allNames()
		if done+start == "" {
			names = names[:1]
		}
		for _, name := range names {
			if rest, ok := strings.CutPrefix(hyphenated(name), done+strings.ToLower(start)); ok && !strings.Contains(name, "$") {
				completions = append(completions, start+rest)
				break
			}
		}
	}
	slices.Sort(completions)
	return slices.Compact(completions)
}

func hyphenated(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), "-")) }
