package glossary

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/doctest"
	"example.com/queuelab/sim/kit/text"
)

func all(t *testing.T) []Entry {
	t.Helper()
	entries, err := All()
	require.NoError(t, err)
	return entries
}

func entry(t *testing.T, term string) Entry {
	t.Helper()
	entries := all(t)
	i := slices.IndexFunc(entries, func(e Entry) bool { return e.Term == term })
	require.GreaterOrEqual(t, i, 0, "no entry is called %q", term)
	return entries[i]
}

// claims returns every text of the entries and the cheat sheet, with the rules that it rests on.
func claims(t *testing.T) (rows []row) {
	t.Helper()
	for _, e := range all(t) {
		for _, p := range e.phrases() {
			if p != (phrase{}) {
				rows = append(rows, row{p, e.rules})
			}
		}
	}
	sections, err := loadSections()
	require.NoError(t, err)
	for _, s := range sections {
		for _, r := range s.rows {
			assert.Equal(t, strings.Count(s.header.english, "|"), strings.Count(r.english, "|"), r.english)
		}
		rows = append(rows, s.rows...)
	}
	return rows
}

func TestEveryEntryIsWhole(t *testing.T) {
	taught := map[string]bool{}
	for _, e := range all(t) {
		taught[e.Lesson] = true
		assert.NotEmpty(t, e.topics, e.Term)
		assert.Subset(t, course.Topics(), e.topics, e.Term)
		assert.Regexp(t, `^/(azure|rest)/[a-z0-9/-]+$`, e.source, e.Term)
		assert.Equal(t, e.serviceBus == phrase{}, e.storageQueue == phrase{}, "%s speaks of only one service", e.Term)
		assert.NotEmpty(t, e.see, e.Term)
		for _, term := range e.see {
			assert.NotEqual(t, e.Term, entry(t, term).Term)
		}
	}
	assert.Len(t, taught, len(course.Lessons()))
	names, err := files.ReadDir("entries")
	require.NoError(t, err)
	assert.Len(t, names, len(course.Lessons()), "a file belongs to no lesson")
}

var (
	ruleLine = regexp.MustCompile(`(?m)^(?:- \*\*|\| |\*\*)([A-Z]+-[A-Z]+-\d+)(?:\*\*| \|)(.*` +
		`(?:\n\n?\| Key .*|\n\| [^A-Z].*|\n\| [A-Z][a-z].*|\n\|-.*)*)`)
	assumption = regexp.MustCompile(`(?m)\**OPEN.*$`)
	figure     = regexp.MustCompile(`\b\d+(?:[,.]\d+)*\b`)
	codeSpan   = regexp.MustCompile("`[^`]+`")
)

// azureRules gives the text of each rule, with the table that follows it. What is OPEN is our assumption, and is left out.
func azureRules(t *testing.T) map[string]string {
	t.Helper()
	sheets := doctest.Read(t, "azure/service-bus.md", "azure/storage-queues.md", "azure/filters.md", "azure/functions.md",
		"azure/choosing.md", "azure/cli.md")
	rules := map[string]string{}
	for _, match := range ruleLine.FindAllStringSubmatch(sheets, -1) {
		if _, seen := rules[match[1]]; !seen { // A later table says where Azurite differs.
			rules[match[1]] = assumption.ReplaceAllString(match[2], "")
		}
	}
	return rules
}

func TestEveryFigureIsInARuleThatItsTextNames(t *testing.T) {
	// The rules give these in another form.
	sameAs := strings.NewReplacer("60 s", "60 s, 1 minute", "`00:01:00`", "1", "`00:05:00`", "5", "`00:00:00`", "0", "Zero", "0",
		"`floor(batchSize/2) * cores`", "8", "`4*ceil(n/3)`", "4 3")
	rules := azureRules(t)
	for _, claim := range claims(t) {
		require.NotEmpty(t, claim.rules, claim.english)
		var stated []string
		for _, id := range claim.rules {
			assert.NotEmpty(t, strings.TrimSpace(rules[id]), "%s is no rule, or is OPEN", id)
			stated = append(stated, figure.FindAllString(sameAs.Replace(rules[id]), -1)...)
		}
		assert.Subset(t, stated, figure.FindAllString(codeSpan.ReplaceAllString(claim.english, ""), -1), claim.english)
	}
}

func TestTheThaiHasTheSameFiguresAndNames(t *testing.T) {
	unit := strings.NewReplacer(" วินาที", " second", " นาที", " minute", " วัน", " day")
	quantity := regexp.MustCompile(`\d+ (?:[KMG]B|TiB|second|minute|day)`)
	name := regexp.MustCompile(`\b(?:[A-Z]{2,}|Base64|Basic|Standard|Premium)`)
	for _, claim := range claims(t) {
		thai := unit.Replace(claim.thai)
		for _, kind := range []*regexp.Regexp{figure, quantity, codeSpan} {
			assert.ElementsMatch(t, kind.FindAllString(claim.english, -1), kind.FindAllString(thai, -1), claim.thai)
		}
		// Thai may repeat a name where English has "it".
		assert.Subset(t, name.FindAllString(claim.thai, -1), name.FindAllString(claim.english, -1), claim.thai)
		assert.Equal(t, strings.Count(claim.english, "|"), strings.Count(claim.thai, "|"), claim.thai)
	}
}

// Lines break at spaces, because Thai has none between its words.
func TestTheThaiHasSpacesBetweenItsPhrases(t *testing.T) {
	const longestPhrase = 30
	for _, claim := range append(claims(t), row{phrase: phrase{thai: ThaiNotice}}) {
		assert.NotRegexp(t, `\p{Thai}[A-Za-z0-9]|[A-Za-z0-9]\p{Thai}`, claim.thai, "an English word needs a space on each side")
		for _, run := range regexp.MustCompile(`\p{Thai}+`).FindAllString(claim.thai, -1) {
			assert.LessOrEqual(t, text.Width(run), longestPhrase, run)
		}
	}
}
