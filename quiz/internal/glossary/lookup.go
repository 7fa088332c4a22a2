package glossary

import (
	"fmt"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/yamlfile"
)

// Lookup returns the entries for some words or, for none, the cheat sheet.
func (l Layout) Lookup(words string) ([]string, error) {
	words = strings.TrimSpace(words)
	if words == "" {
		return l.CheatSheet()
	}
	index, err := LoadIndex()
	if err != nil {
		return nil, err
	}
	if entries := index.Find(words); len(entries) > 0 {
		return l.Entries(entries), nil
	}
	if entries := index.Mentioning(words); len(entries) > 0 {
		return l.Mentions(words, entries), nil
	}
	fix := "try one word, or none for the cheat sheet"
	if nearest := index.Nearest(words); len(nearest) > 0 {
		fix = "did you mean " + text.List(nearest, "or") + "?"
	}
	return nil, fmt.Errorf("the glossary has no %s; %s", yamlfile.Quote(words), fix)
}
