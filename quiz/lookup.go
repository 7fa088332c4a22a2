package quiz

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/queuelab/quiz/internal/glossary"
)

// The glossary has tables and indented text, so it is wrapped in a pipe too.
const defaultLookupWidth, maxLookupWidth = 80, 100

// Lookup writes to Out the glossary's entries for some words or, for none, the cheat sheet. It reads no bank and no progress.
func Lookup(options Options, words string) error {
	layout := glossary.Layout{Width: min(cmp.Or(options.Width, defaultLookupWidth), maxLookupWidth), Thai: options.Thai}
	lines, err := layout.Lookup(words)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(options.Out, strings.Join(lines, "\n"))
	return err
}

// CompleteTerm returns the ways to finish a term of the glossary, of which some whole words and the start of another are typed.
func CompleteTerm(before []string, start string) []string {
	index, _ := glossary.LoadIndex() // Looking a term up reports the error.
	return index.Complete(before, start)
}
