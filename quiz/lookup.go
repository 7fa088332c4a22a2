package quiz

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/queuelab/quiz/internal/glossary"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/yamlfile"
)

// The glossary has tables and indented text, so it is wrapped in a pipe too.
const defaultLookupWidth, maxLookupWidth = 80, 100

// Lookup writes to Out the glossary's entries for some words or, for none, the cheat sheet. It reads no bank and no progress.
func Lookup(options Options, words string) error {
	layout := glossary.Layout{Width: min(cmp.Or(options.Width, defaultLookupWidth), maxLookupWidth), Thai: options.Thai}
	lines, err := lookupLines(layout, strings.TrimSpace(words))
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(options.Out, strings.Join(lines, "\n"))
	return err
}

func lookupLines(layout glossary.Layout, words string) ([]string, error) {
	if words == "" {
		return layout.CheatSheet()
	}
	index, err := glossary.NewIndex()
	if err != nil {
		return nil, err
	}
	if entries := index.Find(words); len(entries) > 0 {
		return layout.Entries(entries), nil
	}
	if entries := index.Mentioning(words); len(entries) > 0 {
		return layout.Mentions(words, entries), nil
	}
	fix := "try one word, or run quiz lookup alone for the cheat sheet"
	if nearest := index.Nearest(words); len(nearest) > 0 {
		fix = "did you mean " + text.List(nearest, "or") + "?"
	}
	return nil, fmt.Errorf("the glossary has no %s; %s", yamlfile.Quote(words), fix)
}

// CompleteTerm returns the ways to finish a term of the glossary, of which some whole words and the start of another are typed.
func CompleteTerm(before []string, start string) []string {
	index, _ := glossary.NewIndex() // Looking a term up reports the error.
	return index.Complete(before, start)
}
