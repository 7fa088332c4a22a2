package quiz

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/bank"
)

// Each prompt says what the learner does with the question.
const resultsBank = `questions:
- {id: a, topic: all-skipped, prompt: SKIP, options: [{right: RIGHT}, {wrong: other}]}
- {id: b, topic: half-done, prompt: HALF, pairs: [{item: one, right: RIGHT}, {item: two, right: RIGHT}, {wrong: other}]}
- {id: c, topic: known, prompt: KNOW, options: [{right: RIGHT}, {wrong: other}]}
- {id: d, topic: known, prompt: SKIP, options: [{right: RIGHT}, {wrong: other}]}
- {id: e, topic: lock-expiry, lesson: locks, prompt: MISS, options: [{right: RIGHT}, {wrong: other}]}
`

const locksLesson = "Lesson 5: Locks, redelivery and dead letters (quiz learn 5)"

// sitExam answers each question as its prompt says, and leaves the exam paused.
func sitExam(t *testing.T) Options {
	t.Helper()
	options := Options{Banks: writeBank(t, "bank.yaml", resultsBank), Home: t.TempDir(), Seed: 1}
	term := start(t, options, exam)
	term.press("Enter")
	for range 5 {
		shown := term.text()
		if !strings.Contains(shown, "SKIP") {
			term.answer(!strings.Contains(shown, "MISS"))
		}
		if strings.Contains(shown, "SKIP") || strings.Contains(shown, "HALF") {
			term.press("Right")
		}
	}
	term.press("Esc")
	term.end()
	return options
}

func TestAnExamCountsUnansweredQuestionsApart(t *testing.T) {
	const results = `(?s)1 right, 1 wrong, 3 not answered.*you answered: 1 of 2 points \(50%\).*whole exam: 2 of 6 points.*` +
		`lock-expiry +0 +1 +0 +0 of 1\s+known +1 +0 +1 +1 of 1\s+all-skipped +0 +0 +1 +-\s+half-done +0 +0 +1 +-`

	options := sitExam(t)
	out := runPlain(t, options, exam, "finish")
	assert.Regexp(t, results+`.*Wrong 1 of 1: question \d \(lock-expiry\).*Not answered 1 of 3.*Not answered 3 of 3`, out)
	assert.Contains(t, out, "The parts that you answered are right.")
	assert.Equal(t, 1, strings.Count(out, "Taught in "+locksLesson))
	for id, answers := range map[string]int{"a": 0, "b": 0, "c": 1, "d": 0, "e": 1} {
		assert.Equal(t, answers, logOf(t, options).Card(id).Answers, id)
	}

	term := start(t, sitExam(t), exam)
	term.press("Enter", "Tab", "f", "y")
	assert.Regexp(t, results, term.text())
	term.press("Enter")
	term.see("Wrong 1 of 1", locksLesson, "next unanswered")
	term.press("Enter")
	term.see("Not answered 1 of 3")
}

func TestOnlyAWrongAnswerNamesItsLesson(t *testing.T) {
	options := Options{Banks: writeBank(t, "bank.yaml", resultsBank), Topics: []string{"lock-expiry"}}
	assert.Contains(t, runPlain(t, options, (*Quiz).Practice, "-"), "Taught in "+locksLesson)
	assert.NotContains(t, runPlain(t, options, (*Quiz).Practice, "+"), "Taught in")
	options.Topics = []string{"all-skipped"}
	assert.NotContains(t, runPlain(t, options, (*Quiz).Practice, "-"), "Taught in")
}

func TestEveryBuiltInQuestionThatIsMissedNamesALesson(t *testing.T) {
	builtin, err := bank.Builtin()
	require.NoError(t, err)
	options := Options{Count: len(builtin.Questions), Home: t.TempDir()}
	out := runPlain(t, options, exam, "finish")
	require.Greater(t, strings.Count(out, "\nNot answered."), len(builtin.Questions)/2)
	assert.Equal(t, strings.Count(out, "\nNot answered."), strings.Count(out, "\nTaught in Lesson "))
}
