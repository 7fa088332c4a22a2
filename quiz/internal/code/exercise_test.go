package code

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/scenarios/course"
)

var languages = []sandbox.Language{sandbox.CSharp, sandbox.Python}

// Learners' folders and progress are named by these, so a new exercise goes at the end.
func TestNumbersAndIDsStay(t *testing.T) {
	var ids []string
	for i, e := range All() {
		assert.Equal(t, i+1, e.Number)
		ids = append(ids, e.ID)
	}
	assert.Equal(t, strings.Fields(`send-and-receive settle-after-work lock-expiry dead-letter resubmit sessions rule request-reply
		send-twice run-twice schedule batches prefetch pop-receipt poison encoding`), ids)

	folders, err := fs.Glob(files, "exercises/*")
	require.NoError(t, err)
	assert.Len(t, folders, len(ids))
}

func TestEachExerciseIsWhole(t *testing.T) {
	const widest = 104
	for _, e := range All() {
		t.Run(e.ID, func(t *testing.T) {
			assert.NotEmpty(t, e.Title)
			assert.Contains(t, course.ByID(e.Lesson).Topics, e.Topic)
			for _, l := range languages {
				require.Len(t, e.Hints(l), 3)
				for _, words := range append(e.Hints(l), e.Task(l), e.Debrief(l)) {
					assert.NotEmpty(t, words)
					assert.NotRegexp(t, `\{\{|\}\}|\||^#`, words)
					assert.Zero(t, strings.Count(words, "`")%2, words)
				}
				assert.Contains(t, e.Given(l), "TODO")
				assert.NotContains(t, e.Solution(l), "TODO")
				for line := range strings.Lines(e.Given(l) + e.Solution(l)) {
					assert.LessOrEqual(t, len(line), widest, line)
				}
				assert.NotEmpty(t, otherAttempts(t, e, sandbox.Python), "each has another right or wrong program")
				otherAttempts(t, e, l) // Its edits must still fit the solution.
			}
		})
	}
}

func TestWordsNameOnlyTheirOwnSDK(t *testing.T) {
	foreign := map[sandbox.Language]string{sandbox.CSharp: `[a-z]_[a-z]`, sandbox.Python: `[a-z]Async\b`}
	for _, e := range All() {
		for _, l := range languages {
			assert.NotRegexp(t, foreign[l], e.Task(l)+strings.Join(e.Hints(l), "\n")+e.Debrief(l), e.ID)
		}
	}
}

func TestCitedRulesExist(t *testing.T) {
	sheets, err := filepath.Glob("../../../docs/azure/*.md")
	require.NoError(t, err)
	var rules strings.Builder
	for _, sheet := range sheets {
		content, err := os.ReadFile(sheet)
		require.NoError(t, err)
		rules.Write(content)
	}
	for _, e := range All() {
		line, _, _ := strings.Cut(e.read("exercise.md"), "\n")
		ids, found := strings.CutPrefix(line, "Rules: ")
		require.True(t, found, e.ID)
		for id := range strings.SplitSeq(ids, ", ") {
			assert.True(t, regexp.MustCompile(`(?m)^(- \*\*|\| )`+id+`\b`).MatchString(rules.String()), "%s cites %s", e.ID, id)
		}
	}
}
