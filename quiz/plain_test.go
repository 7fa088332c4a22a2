package quiz

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A typist gives a line for each prompt. For "+" and "-" it answers the options last shown rightly or wrongly.
type typist struct {
	out   *strings.Builder
	lines []string
}

func (p *typist) Read(buffer []byte) (int, error) {
	if len(p.lines) == 0 {
		return 0, io.EOF
	}
	line, shown := p.lines[0], p.out.String()
	p.lines = p.lines[1:]
	if line == "+" || line == "-" {
		line = strings.Join(letters(shown[strings.LastIndex(shown, "\n  a) "):], line == "+"), ",")
	}
	return copy(buffer, line+"\n"), nil
}

func runPlain(t *testing.T, options Options, mode func(*Quiz, context.Context) error, lines ...string) string {
	t.Helper()
	var out strings.Builder
	options.Out, options.Notices = &out, &out
	if options.In == nil {
		options.In = &typist{&out, lines}
	}
	q, err := New(options)
	require.NoError(t, err)
	require.NoError(t, mode(q, t.Context()))
	return out.String()
}

func exam(q *Quiz, ctx context.Context) error { return q.Exam(ctx, false) }

func labs(q *Quiz, ctx context.Context) error { return q.Lab(ctx, "") }

func TestPlainTakesEveryFormat(t *testing.T) {
	for _, c := range []struct {
		topic, lines string
		want         []string
	}{
		{"single", "+", []string{"Correct.", "The limit counts deliveries.", "It does not count retries.",
			"Source: https://learn.microsoft.com/", "1 of 1 correct"}},
		{"single", "-", []string{"Not quite. The answer is", "You: wrong", "0 of 1 correct", "Due now:    1 question"}},
		{"multiple", "+", []string{"Case study: A ticket shop", "Choose 2.", "(2 of 2 points)"}},
		{"multiple", "-", []string{"(0 of 2 points)"}},
		{"ordering", "+", []string{"Choose 3, in order.", "left out", "(3 of 3 points)"}},
		{"matching", "+|-", []string{"Match 2 of 2", "Partly right: 1 of 2 points. You missed number 2.", "Fits none: Event Grid"}},
		{"series", "YES|n", []string{"Proposal 2 of 2", "One receiver holds a session.", "(1 of 2 points)"}},
		{"completion", "+|+", []string{"    receiver.[[2]](message)", "(2 of 2 points)"}},
		{"completion", "-|+", []string{"You missed [[1]]."}},
		{"open", "|y", []string{"Delivery is at least once.", "Counted as known."}},
	} {
		out := runPlain(t, formats(t, c.topic), (*Quiz).Practice, strings.Split(c.lines, "|")...)
		for _, want := range c.want {
			assert.Contains(t, out, want)
		}
	}
}

func TestPlainShowsAnAnswerAtTheNextPrompt(t *testing.T) {
	options := withExercises(t)
	options.Count = 2
	out := runPlain(t, options, (*Quiz).Predict, "+", "story", "+", "save", "save", "")
	assert.Regexp(t, `(?s)Question 2 of 2.*shop-1.*dead-letter.*Question 2 of 2.*2 of 2 correct`, out)
	assert.Equal(t, 2, logOf(t, options).Card("predict/slow").Answers)

	saved := filepath.Join(options.SaveFolder, "quiz-predict-slow.yaml")
	assert.Equal(t, 2, strings.Count(out, "Saved as "+saved))
	require.NoError(t, os.WriteFile(saved, []byte("my edit"), 0o600))
	assert.Contains(t, runPlain(t, options, (*Quiz).Predict, "+", "save"), "quiz-predict-slow-2.yaml")
	kept, err := os.ReadFile(saved)
	require.NoError(t, err)
	assert.Equal(t, "my edit", string(kept))
}

func TestPlainExamWithAMarkAPauseAndAChangeOfMind(t *testing.T) {
	options := formats(t, "single", "multiple", "ordering")
	out := runPlain(t, options, exam, "mark", "+", "skip")
	assert.Contains(t, out, "exam paused with 1 of 3 answered")
	assert.NotContains(t, out, "Correct")

	out = runPlain(t, options, exam, "+", "2", "+", "1", "+", "finish", "story 9", "")
	assert.Contains(t, out, "Resuming your exam: 1 of 3 answered")
	assert.Contains(t, out, "Marked for review: 1.")
	assert.Contains(t, out, "The whole exam: 6 of 6 points (100%)")
	assert.Contains(t, out, "not an official score")
	assert.Equal(t, 1, logOf(t, options).Card("ordering").Answers)
}

func TestPlainExamEndsWhenTimeIsUp(t *testing.T) {
	options := formats(t, "single")
	synctest.Test(t, func(t *testing.T) {
		silence, keyboard := io.Pipe()
		time.AfterFunc(time.Hour, func() { keyboard.Close() })
		options.In, options.TimeLimit = silence, 90*time.Second
		assert.Regexp(t, `(?s)Time is up.\nResults: 0 right, 0 wrong, 1 not answered. Time: 1:30.*Not answered.*The limit counts deliveries`,
			runPlain(t, options, exam))
	})
}

func TestPlainLab(t *testing.T) {
	options := withExercises(t)
	out := runPlain(t, options, labs, "7", "1", "story", "run", "story", "hint", "set 1 9m", "run", "set work 1s")
	for _, want := range []string{
		`no lab "7"`, "Orders are handled twice.", "no run to show yet", "Not yet: 0 of 1 goal met", "shop-1",
		"Hint 1 of 2: Time the handler.",
		"slow.yaml:7:29: 9m is out of range", "work is not a setting of this lab", "not solved yet, after 1 run and 1 hint",
	} {
		assert.Contains(t, out, want)
	}
	assert.NotContains(t, out, "It takes 40 s.")
	assert.NotContains(t, out, "outlasts")

	out = runPlain(t, options, labs, "slow", "lockDuration = PT1M", "RUN", "quit")
	assert.Regexp(t, `(?s)begun.*9m \(was 30s\).*Time the handler.*Solved.*`+
		`The lock now outlasts the work.*slow is solved, with 2 runs`, out)
	assert.Contains(t, labFile(t, options), "lockDuration: PT1M\n")
}

func TestPlainMenuReachesEveryMode(t *testing.T) {
	out := runPlain(t, withExercises(t), (*Quiz).Menu, "", "q", "b", "99", "2", "q", "c", "create queue q", "quit", "d", "q",
		"practice", "list", "fofo", "FIFO", "q", "f", "g", "q", "h", "+", "q", "i", "q", "j", "dlq", "quit", "k", "l", "quit")
	assert.Regexp(t, `(?s)Lesson 1: Why a queue\nPress.*from 1 to 18.*Lesson 2: .*q is created.*Knowledge check\..*did you mean fifo.*`+
		`Practice\..*of \d+ \(fifo\).*Nothing is due.*exam paused.*Predict\..*broken system to repair.*[Dd]ead-letter queue.*`+
		`Day 7,.*Predict: +1 right of 1 kind`, out)
}

func TestTheQuizGoesOnWhereNothingCanBeSaved(t *testing.T) {
	options := formats(t, "single", "multiple")
	for _, options.Home = range []string{"testdata/formats.yaml/home", ""} {
		out := runPlain(t, options, (*Quiz).Practice, "+", "+")
		assert.Equal(t, 1, strings.Count(out, "Progress is not being saved"))
		assert.Contains(t, out, "2 of 2 correct")
	}
	assert.NoFileExists(t, "progress.jsonl")
}
