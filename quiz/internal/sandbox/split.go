package sandbox

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/units"
)

// word is a word of a command, or the value of a setting.
type word struct {
	text   string
	quoted bool
}

// is reports whether the word is one of these, with no quotes and in any letter case.
func (w word) is(names ...string) bool {
	return !w.quoted && slices.Contains(names, strings.ToLower(w.text))
}

type setting struct {
	key string
	word
	property bool // It names an application property, and none of the verb's keys.
}

var (
	keyStart = regexp.MustCompile(`^(?:--)?([\pL\pN_$][\pL\pM\pN_.$-]*) *=`)
	quantity = regexp.MustCompile(`^\d+(\.\d+)?$`)
)

const doubleQuotes, singleQuotes = `"“”„`, `'‘’`

// split cuts a command into its words and its settings.
func split(line string) (words []word, settings []setting, err error) {
	if utf8.RuneCountInString(line) > maxLine {
		return nil, nil, mistake("A command has %s characters at most. For a large message, add size=300KB.", text.Count(maxLine))
	}
	line = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, line)
	if strings.ContainsFunc(line, unicode.IsControl) {
		return nil, nil, mistake("The command has a control character in it. Type it again.")
	}
	for rest := strings.TrimPrefix(line, ">"); ; { // A line that is pasted from a lesson starts with the prompt.
		if rest = strings.TrimLeft(rest, " "); rest == "" || strings.HasPrefix(rest, "//") {
			return words, settings, nil
		}
		key := keyStart.FindStringSubmatch(rest)
		var w word
		if key == nil {
			w, rest, err = cutWord(rest)
			words = append(words, w)
		} else {
			w, rest, err = cutValue(rest[len(key[0]):])
			settings = append(settings, setting{key: key[1], word: w})
		}
		if err != nil {
			return nil, nil, err
		}
	}
}

// cutValue reads what follows "=". A number keeps a unit that is written apart from it, as in "5 min".
func cutValue(s string) (word, string, error) {
	if s = strings.TrimLeft(s, " "); s == "" {
		return word{}, "", nil
	}
	w, rest, err := cutWord(s)
	unit, after, _ := strings.Cut(strings.TrimLeft(rest, " "), " ")
	_, notSize := units.ParseSize("1" + unit)
	isUnit := units.IsTimeUnit(strings.ToLower(unit)) || notSize == nil && strings.ContainsAny(unit, "bB")
	if !w.quoted && quantity.MatchString(w.text) && isUnit {
		return word{text: w.text + unit}, after, nil
	}
	return w, rest, err
}

// cutWord reads a word, or text in quotes. Only a quote before a space closes it, so that JSON and SQL need few escapes.
func cutWord(s string) (word, string, error) {
	first, size := utf8.DecodeRuneInString(s)
	quotes := doubleQuotes
	if strings.ContainsRune(singleQuotes, first) {
		quotes = singleQuotes
	} else if !strings.ContainsRune(doubleQuotes, first) {
		plain, rest, _ := strings.Cut(s, " ")
		return word{text: plain}, rest, nil
	}
	var inside strings.Builder
	for rest := s[size:]; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		rest = rest[size:]
		next, nextSize := utf8.DecodeRuneInString(rest)
		switch {
		case r == '\\' && (next == '\\' || strings.ContainsRune(quotes, next)):
			r, rest = next, rest[nextSize:]
		case strings.ContainsRune(quotes, r) && (rest == "" || next == ' '):
			return word{inside.String(), true}, rest, nil
		}
		inside.WriteRune(r)
	}
	return word{}, "", mistake("A quote is not closed. End the text with %c, and put a space after it.", quotes[0])
}

// joinWords gives the text of some words.
func joinWords(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	return strings.Join(texts, " ")
}
