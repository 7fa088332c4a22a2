package quiz

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/view"
)

// askOnly starts practice or an exam at a question.
func askOnly(t *testing.T, question *bank.Question, inExam bool) *terminal {
	t.Helper()
	term := start(t, formats(t), func(q *Quiz, ctx context.Context) error {
		q.learner.Bank, q.learner.Pool = []*bank.Question{question}, []*bank.Question{question}
		if inExam {
			return exam(q, ctx)
		}
		return q.Practice(ctx)
	})
	if inExam {
		term.press("Enter")
	}
	return term
}

// opening is the first row of a question's prompt on a screen of 80 columns.
func opening(q *bank.Question) string { return view.Prompt(q)[0].Wrap(78)[0].String() }

func TestEveryQuestionOpensWithItsPromptAndAsManyOptionsAsFit(t *testing.T) {
	builtin, err := bank.Builtin()
	require.NoError(t, err)
	for _, q := range builtin.Questions {
		for _, inExam := range []bool{false, true} {
			if q.Type == bank.Open {
				continue
			}
			t.Run(fmt.Sprint(q.ID, "/exam=", inExam), func(t *testing.T) {
				term := askOnly(t, q, inExam)
				first, options := term.text(), len(q.Parts[0].Options)
				require.Contains(t, first, opening(q))
				if q.Case != nil {
					require.Contains(t, first, "Case study: "+q.Case.Title)
					require.Contains(t, first, "? case study")
				}
				last := view.Letter(options - 1)
				if strings.Contains(first, " "+last+") ") {
					return
				}
				// Nothing but the question itself may keep an option off the screen.
				t.Log("NOFIT\n" + first)
				require.Contains(t, first, "↓ more")
				require.Contains(t, strings.Join(strings.Split(first, "\n")[:5], "\n"), opening(q))
				term.press(last)
				term.see(" " + last + ") ")
				assert.NotRegexp(t, `\(•\)|\[[x1]\] `+last, term.text())
			})
		}
	}
}

func longQuestion(t *testing.T, format string) *bank.Question {
	t.Helper()
	long := strings.Repeat("A line.\\n\\n", 20)
	parsed, err := bank.Parse("bank.yaml", fmt.Appendf(nil, `
cases: [{id: c, title: A shop, text: "FIRST OF THE CASE\n\n%s"}]
questions:
- {id: q, case: c, prompt: "%s", %s}`, long, long, format))
	require.NoError(t, err)
	return parsed.Questions[0]
}

func TestNoKeyPicksAnOptionThatWasNotShown(t *testing.T) {
	for _, c := range []struct{ format, key string }{
		{"options: [{right: one}, {wrong: two}]", "b"},
		{"options: [{right: one}, {wrong: two}]", "2"},
		{"options: [{right: one}, {right: two}, {wrong: three}]", " "},
		{"proposals: [{right: one}, {wrong: two}]", "y"},
	} {
		term := askOnly(t, longQuestion(t, c.format), true)
		term.press(c.key)
		term.see("Read the options first", " b) ")
		term.press("Enter")
		term.see("Pick an answer first.")
		term.press(c.key)
		assert.Regexp(t, `\(•\)|\[x\]`, term.text(), c)
	}

	term := askOnly(t, longQuestion(t, "options: [{right: one}, {wrong: two}]"), false)
	for !strings.Contains(term.text(), " a) ") {
		term.press("Down")
		require.NotContains(t, term.text(), "(•)")
	}
	term.press("Down")
	term.see("(•) a)")
}

func TestTheCaseStudyIsOneKeyAwayAndKeepsThePick(t *testing.T) {
	q := longQuestion(t, "options: [{right: one}, {wrong: two}]")
	q.Prompt = "Which one?"
	term := askOnly(t, q, true)
	term.see("Case study: A shop. Press ?", "Which one?")
	term.press("a", "?")
	term.see("FIRST OF THE CASE", " left")
	term.press("b", "Down", "Enter")
	term.see("Which one?", "(•) a)")

	term.resize(80, 60)
	term.see("FIRST OF THE CASE", "Which one?", "(•) a)")
}
