package quiz

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/glossary"
	"example.com/queuelab/quiz/internal/lesson"
	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/doctest"
)

func newLearner(t *testing.T) Options {
	return Options{Seed: 1, Home: t.TempDir(), SaveFolder: t.TempDir()}
}

func learn(name string) func(*Quiz, context.Context) error {
	return func(q *Quiz, ctx context.Context) error { return q.Learn(ctx, name) }
}

func openLesson(t *testing.T, id string) *lesson.Lesson {
	t.Helper()
	l, err := lesson.Open(course.ByID(id))
	require.NoError(t, err)
	return l
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

func enters(n int) []string { return make([]string, n) }

func firstStep(l *lesson.Lesson, is func(lesson.Step) bool) int { return slices.IndexFunc(l.Steps, is) }

func isCommand(step lesson.Step) bool { return step.Command != "" }

func TestTheWholeCourseGoesFromTheMenuToTheCheck(t *testing.T) {
	options := newLearner(t)
	term := start(t, options, (*Quiz).Menu)
	term.see("Next      Lesson 1: Why a queue")
	term.press("Enter")
	for _, place := range course.Lessons() {
		l := openLesson(t, place.ID)
		for _, step := range l.Steps {
			term.see(place.String())
			require.Contains(t, oneLine(term.text()), step.Command)
			require.NotContains(t, term.text(), "↓ more", "the latest reply and its text fit the screen:\n%s", term.text())
			if step.Options != nil {
				term.press(string(rune('a' + lesson.Key(step.Options))))
			}
			if step.Settles != nil {
				term.see("Your guess was right")
			}
			term.press("Enter")
		}
		term.see("question 1 of 2")
		term.press("Tab", "Tab")
		term.see("Remember", "Source:")
		require.NotContains(t, term.text(), "↓ more", term.text())
		assert.True(t, logOf(t, options).Lesson(place.ID).Done)
		term.press("Enter")
	}
	term.see("Next      The knowledge check", "18 of 18 finished")
}

func TestALessonResumesAtItsStepWithTheSandboxAsItWas(t *testing.T) {
	options, l := newLearner(t), openLesson(t, "receive-modes")
	next := firstStep(l, isCommand) + 2
	out := runPlain(t, options, learn("4"), enters(next)...)
	assert.Contains(t, out, fmt.Sprintf("lesson 4 is stopped at step %d of", next+1))
	assert.Contains(t, out, "Study next: Resume lesson 4: Receive modes (quiz learn 4)")

	term := start(t, options, learn(""))
	term.see("Lesson 4", "resumed where you stopped", "> "+l.Steps[next-1].Command, "waiting #1", l.Steps[next].Command)
	term.press("Left")
	assert.NotContains(t, term.text(), "waiting #1")
}

func TestALearnersOwnCommandsDoNotChangeWhatALessonShows(t *testing.T) {
	l := openLesson(t, "locks")
	var lines []string
	for i, step := range l.Steps {
		if l.UsesSandbox(i) {
			lines = append(lines, "wait 1h", "reset")
		}
		lines = append(lines, strings.ToUpper(step.Command))
	}
	out := oneLine(runPlain(t, newLearner(t), learn("locks"), lines...))
	assert.Contains(t, out, "Your own commands were undone first.")
	for _, step := range l.Steps {
		for _, expected := range step.Expected {
			var found bool
			_, out, found = strings.Cut(out, oneLine(expected))
			require.True(t, found, "> %s\n%s", step.Command, expected)
		}
	}
}

func TestOnlyALearnersOwnCommandShowsItsCodeInALesson(t *testing.T) {
	lines := enters(firstStep(openLesson(t, "locks"), isCommand) + 1)
	assert.NotContains(t, runPlain(t, newLearner(t), learn("locks"), lines...), "CreateQueueAsync")
	assert.Contains(t, runPlain(t, newLearner(t), learn("locks"), append(lines, "create queue mine")...), `CreateQueueAsync("mine")`)
}

func TestAGuessIsJudgedAfterItsResult(t *testing.T) {
	l := openLesson(t, "why-a-queue")
	at := firstStep(l, func(step lesson.Step) bool { return step.Options != nil })
	key := lesson.Key(l.Steps[at].Options)
	wrong := string(rune('a' + (key+1)%len(l.Steps[at].Options)))
	lines := append(enters(at), "z", wrong)
	assert.NotContains(t, runPlain(t, newLearner(t), learn("1"), lines...), "You guessed")
	out := runPlain(t, newLearner(t), learn("1"), append(lines, enters(5)...)...)
	assert.Regexp(t, fmt.Sprintf(`(?s)Type one letter.*> %s.*You guessed %s. The answer is %c`, l.Steps[at+1].Command, wrong,
		'a'+key), out)
}

func TestALessonEndsWithItsQuestionsItsClosingLinesAndWhatComesNext(t *testing.T) {
	options, l := newLearner(t), openLesson(t, "locks")
	options.Thai = true
	out := runPlain(t, options, learn("dead-letter"), append(enters(len(l.Steps)), "", "", "skip", "quit")...)
	thai, _, _ := strings.Cut(l.RememberThai[0], "`")
	for _, want := range []string{
		"Question 2 of 2", thai, glossary.ThaiNotice, "Source: https://learn.microsoft.com/", "simulate run lock-expiry, then dead-letter",
		"(quiz lab 1)", "Order and sessions (quiz learn 6)", "lesson 5 is finished; that makes 1 of 18",
	} {
		assert.Contains(t, out, want)
	}
}

func TestTheLanguageOfCodeIsRemembered(t *testing.T) {
	options, steps := newLearner(t), []string{"create queue q", "send q hi"}
	assert.Contains(t, runPlain(t, options, (*Quiz).Sandbox, steps...), "SendMessageAsync")
	options.Language = "Py"
	runPlain(t, options, (*Quiz).Sandbox)
	options.Language = ""
	assert.Contains(t, runPlain(t, options, (*Quiz).Sandbox, steps...), "send_messages")
	out := runPlain(t, options, learn("1"), enters(len(openLesson(t, "why-a-queue").Steps))...)
	assert.Contains(t, out, "```python")
	assert.NotContains(t, out, "```csharp")
	runPlain(t, options, (*Quiz).Sandbox, "language c#")
	assert.Contains(t, runPlain(t, options, (*Quiz).Sandbox, steps...), "SendMessageAsync")
}

func TestTheSandboxsScreenCompletesRecallsAndUndoes(t *testing.T) {
	term := start(t, newLearner(t), (*Quiz).Sandbox)
	term.press("cre", "Tab", "qu", "Tab", "orders lockDuration=10s", "Enter", "send or", "Tab", "hi", "Enter", "Up", "Enter")
	term.see("> create queue orders lockDuration=10s", "waiting #1 #2")
	term.press("re", "Tab")
	term.see("receive", "renew")
	term.press("Esc", "receive orders", "Enter", "wait 11s", "Enter", "complete 1", "Enter")
	term.see("MessageLockLost", "clock 0:11")
	term.press("undo", "Enter", "undo", "Enter")
	term.see("locked #1", "clock 0:00")
	term.press("lookup dlq", "Enter")
	term.see("dead-letter queue", "Lesson")
	for _, size := range [][2]int{{1, 1}, {20, 5}, {200, 60}} {
		term.resize(size[0], size[1])
		term.press("Tab", "Enter")
	}
	term.press("quit", "Enter")
	term.end()
}

func TestExportedLessonsStandAlone(t *testing.T) {
	options, folder := newLearner(t), filepath.Join(t.TempDir(), "new", "course")
	options.Thai = true
	runPlain(t, options, func(q *Quiz, _ context.Context) error { return q.ExportLessons(folder) })
	pages, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Len(t, pages, len(course.Lessons())+1)
	for _, page := range pages {
		content := readFile(t, filepath.Join(folder, page.Name()))
		for _, link := range regexp.MustCompile(`\]\(([^)]+\.md)\)`).FindAllStringSubmatch(content, -1) {
			assert.FileExists(t, filepath.Join(folder, link[1]))
		}
		if page.Name() != lesson.IndexName {
			assert.Regexp(t, "(?s)^# Lesson .*## Guess.*The answer is.*```csharp.*```python.*### Question 2.*### Answer 2.*## Remember.*"+
				"model-written.*<https://learn.microsoft.com/", content)
			assert.NotContains(t, content, "[x]", "the guess's key is hidden")
		}
	}
	assert.Regexp(t, `> complete 2.*\n +MessageLockLost`, readFile(t, filepath.Join(folder, "05-locks.md")))
}

func TestTheManualGivesTheOrderOfStudy(t *testing.T) {
	q, err := New(newLearner(t))
	require.NoError(t, err)
	var table strings.Builder
	for _, place := range course.Lessons() {
		var names, labs []string
		for _, name := range lesson.Scenarios(place) {
			names = append(names, "`"+name+"`")
		}
		for _, lab := range q.learner.AllLabs() {
			if lab.Lesson == place.ID {
				labs = append(labs, fmt.Sprint(lab.Number))
			}
		}
		fmt.Fprintf(&table, "| %d | %s | %s | %s | ", place.Number, place.Title, strings.Join(names, ", "), strings.Join(labs, ", "))
	}
	assert.Contains(t, oneLine(doctest.Read(t, "course.md")), oneLine(table.String()))
}
