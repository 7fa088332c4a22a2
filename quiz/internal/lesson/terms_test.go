package lesson

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/glossary"
	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/scenarios/course"
)

var (
	bold       = regexp.MustCompile(`\*\*[^*]+\*\*`)
	fencedCode = regexp.MustCompile("(?s)```.*?```")
)

// wording returns what a learner must understand to answer a question. With reasons, it has the feedback too.
func wording(q *bank.Question, reasons bool) string {
	texts := []string{q.Prompt}
	if q.Case != nil {
		texts = append(texts, q.Case.Text)
	}
	for _, part := range q.Parts {
		texts = append(texts, part.Label)
		for _, option := range part.Options {
			texts = append(texts, option.Text)
			if reasons {
				texts = append(texts, option.Why, q.Explanation)
			}
		}
	}
	return oneLine(fencedCode.ReplaceAllString(strings.Join(texts, " | "), ""))
}

// prose returns the words of a lesson in the order in which a learner meets them, without its code.
func prose(t *testing.T, lesson *Lesson, questions []*bank.Question) string {
	var texts []string
	box := sandbox.New(sandbox.CSharp)
	for _, step := range lesson.Steps {
		for _, block := range step.Blocks {
			texts = append(texts, fencedCode.ReplaceAllString(block.Markdown, ""))
		}
		for _, option := range step.Options {
			texts = append(texts, option.Text)
		}
		if step.Command != "" {
			texts = append(texts, shown(t, box, step.Command))
		}
	}
	for _, q := range questions {
		if slices.Contains(lesson.Questions, q.ID) {
			texts = append(texts, wording(q, true))
		}
	}
	return oneLine(strings.Join(slices.Concat(texts, lesson.Remember), " | "))
}

// definitions returns the number of the lesson that first uses each term, and requires that use to be in bold.
func definitions(t *testing.T, entries []glossary.Entry, questions []*bank.Question) map[string]int {
	const context = 50
	definedIn := map[string]int{}
	for _, lesson := range all(t) {
		words := prose(t, lesson, questions)
		for _, entry := range entries {
			start, end, found := entry.FirstUse(words)
			if !found || definedIn[entry.Term] > 0 {
				continue
			}
			definedIn[entry.Term] = lesson.Number
			isBold := slices.ContainsFunc(bold.FindAllStringIndex(words, -1), func(at []int) bool { return at[0] < end && start < at[1] })
			assert.True(t, isBold, "lesson %d uses %q before it is defined in bold: …%s…",
				lesson.Number, entry.Term, words[max(start-context, 0):min(end+context, len(words))])
		}
	}
	return definedIn
}

func TestNoTermIsUsedBeforeItIsDefined(t *testing.T) {
	entries, err := glossary.All()
	require.NoError(t, err)
	questions := builtinQuestions(t)
	definedIn := definitions(t, entries, questions)
	for _, q := range questions {
		for _, entry := range entries {
			if _, _, found := entry.FirstUse(wording(q, false)); found {
				number := definedIn[entry.Term]
				assert.True(t, number > 0 && number <= course.ByID(q.Lesson).Number,
					"the question %s (lesson %s) needs %q, which is defined in lesson %d", q.ID, q.Lesson, entry.Term, number)
			}
		}
	}
}
