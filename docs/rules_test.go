package docs

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoTwoRulesHaveTheSameID(t *testing.T) {
	// A rule starts an item of a list, or has the first cell of a row to itself.
	definition := regexp.MustCompile(`(?m)^(?:(?:- )?\*\*([A-Z]+-[A-Z]+-\d+)\*\*|\| \**([A-Z]+-[A-Z]+-\d+)\** \|)`)
	sheets, err := filepath.Glob("azure/*.md")
	require.NoError(t, err)
	seen := map[string]bool{}
	for _, sheet := range sheets {
		rules, _, _ := strings.Cut(prose(t, sheet), "| Rule | Azure, or our choice | Azurite |") // That table only cites.
		for _, match := range definition.FindAllStringSubmatch(rules, -1) {
			id := match[1] + match[2]
			assert.False(t, seen[id], "%s is defined again in %s", id, sheet)
			seen[id] = true
		}
	}
	assert.Contains(t, seen, "SB-LOCK-7")
}
