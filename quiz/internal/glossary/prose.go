package glossary

import (
	"regexp"
	"slices"
	"strings"
)

// FirstUse returns the bytes of the first use of the term in English prose. It finds whole words in any letter case,
// as a plural or a form of the verb, and joined by a space, a hyphen or nothing: "Dead letters", "lockDuration".
// A term that is also an everyday word, such as "event", is found only in a phrase that leaves no doubt, or never.
func (e Entry) FirstUse(prose string) (start, end int, found bool) {
	others := matches(prose, e.except, `\s+`, " ")
	for _, use := range matches(prose, e.prose, `(?:[-_/]|\s+)?`, " -/") {
		if !slices.ContainsFunc(others, func(other []int) bool { return other[0] <= use[0] && use[1] <= other[1] }) {
			return use[0], use[1], true
		}
	}
	return 0, 0, false
}

// matches finds the phrases in prose. Where a phrase has one of the separators, the prose may have what joint matches.
func matches(prose string, phrases []string, joint, separators string) [][]int {
	if len(phrases) == 0 {
		return nil
	}
	var patterns []string
	for _, phrase := range phrases {
		for _, form := range inflections(strings.ToLower(phrase)) {
			words := strings.FieldsFunc(form, func(r rune) bool { return strings.ContainsRune(separators, r) })
			for i, word := range words {
				words[i] = regexp.QuoteMeta(word)
			}
			patterns = append(patterns, strings.Join(words, joint))
		}
	}
	return regexp.MustCompile(`(?i)\b(?:`+strings.Join(patterns, "|")+`)\b`).FindAllStringIndex(prose, -1)
}

// inflections returns a phrase in lower case with each regular ending. Some are not words, which does no harm.
func inflections(phrase string) []string {
	forms := []string{phrase, phrase + "s"}
	switch stem, last := phrase[:len(phrase)-1], phrase[len(phrase)-1:]; last {
	case "e":
		return append(forms, stem+"ed", stem+"ing")
	case "y":
		return append(forms, stem+"ies", stem+"ied", phrase+"ing")
	case "r":
		forms = append(forms, phrase+"red", phrase+"ring")
	}
	return append(forms, phrase+"es", phrase+"ed", phrase+"ing")
}
