package glossary

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/kit/text"
)

func everything(t *testing.T, layout Layout) []string {
	t.Helper()
	sheet, err := layout.CheatSheet()
	require.NoError(t, err)
	return slices.Concat(sheet, layout.Entries(all(t)))
}

func TestEverythingFitsItsWindowAndNoThaiPhraseIsBroken(t *testing.T) {
	thaiPhrase := regexp.MustCompile(`\p{Thai}+`)
	phrases := map[string]bool{}
	for _, run := range thaiPhrase.FindAllString(strings.Join(everything(t, Layout{Width: 1000, Thai: true}), "\n"), -1) {
		phrases[run] = true
	}
	require.NotEmpty(t, phrases)
	for _, width := range []int{40, 55, 56, 60, 80} {
		for _, line := range append(everything(t, Layout{Width: width}), everything(t, Layout{Width: width, Thai: true})...) {
			if !strings.HasPrefix(line, "https:") {
				assert.LessOrEqual(t, text.Width(line), width, line)
			}
			for _, run := range thaiPhrase.FindAllString(line, -1) {
				assert.True(t, phrases[run], "%s, in %d columns", run, width)
			}
		}
	}
}

func TestANarrowWindowStacksATable(t *testing.T) {
	assert.Contains(t, strings.Join(everything(t, Layout{Width: 40}), "\n"),
		"\nOrder\n  Service Bus: FIFO with sessions\n  Storage queue: Not guaranteed\n")
	assert.NotEmpty(t, everything(t, Layout{Width: 1}))
}
