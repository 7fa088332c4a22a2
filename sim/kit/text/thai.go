package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Thai has spaces between phrases, but none between words. A line ends at a space where it can. Finding the words of
// a longer phrase would take a dictionary, so this file finds the places that the spelling alone shows to be safe.

const (
	// leadingVowels are written before the consonant that they belong to.
	leadingVowels = "เแโใไ"
	// followingSigns take a column, and belong to what is before them.
	followingSigns = "ะาำๅๆฯ"
	// openVowels need a further letter in their syllable.
	openVowels = "ัื็"
	// silencer marks the consonant under it as the silent end of a syllable.
	silencer = "์"
)

// thaiBreak returns the head of a text, shortened if it would end inside Thai. It then ends between syllables if one
// is sure to start in it, and else between clusters of characters. A head with no such place is returned whole.
func thaiBreak(text, head string) string {
	before, _ := utf8.DecodeLastRuneInString(strings.TrimRight(head, " "))
	if !unicode.Is(unicode.Thai, before) || !startsWithThai(text[len(head):]) {
		return head
	}
	for _, mayBreak := range []func(before, after string) bool{betweenSyllables, betweenClusters} {
		for end := len(head); end > 0; end-- {
			if utf8.RuneStart(text[end]) && mayBreak(text[:end], text[end:]) {
				return text[:end]
			}
		}
	}
	return head
}

func betweenSyllables(before, after string) bool {
	return betweenClusters(before, after) && (startsWithAny(after, leadingVowels) || endsWithAny(before, " ะำๆ"))
}

// betweenClusters reports whether a break leaves each vowel and mark with its consonant.
func betweenClusters(before, after string) bool {
	next, size := utf8.DecodeRuneInString(after)
	isSilent := strings.HasPrefix(strings.TrimLeft(after[size:], "ิุ"), silencer)
	if unicode.IsMark(next) || startsWithAny(after, followingSigns) || isSilent {
		return false
	}
	before = strings.TrimRight(before, "่้๊๋") // A tone mark is typed after the vowel.
	isCompoundVowel := endsWithAny(before, "ี") && next == 'ย'
	return !endsWithAny(before, leadingVowels+openVowels) && !isCompoundVowel
}

// thaiSuffix returns the sign of repetition that text starts with, if any, and the spaces after it. It is often
// written after a space, but never starts a line.
func thaiSuffix(text string) string {
	rest := strings.TrimLeft(text, "ๆ")
	if rest == text {
		return ""
	}
	return text[:len(text)-len(strings.TrimLeft(rest, " "))]
}

func startsWithThai(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.Is(unicode.Thai, first)
}

func startsWithAny(text, chars string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune(chars, first)
}

func endsWithAny(text, chars string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return strings.ContainsRune(chars, last)
}
