package quiz

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"

	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/sim/kit/yamlfile"
)

func TestScreenTakesEveryFormat(t *testing.T) {
	partsByTopic := map[string]int{"single": 1, "multiple": 1, "ordering": 1, "matching": 2, "series": 2, "completion": 2, "open": 1}
	for topic, parts := range partsByTopic {
		t.Run(topic, func(t *testing.T) {
			options := formats(t, topic)
			term := start(t, options, (*Quiz).Practice)
			if topic == "open" {
				assert.NotContains(t, term.text(), "at least once")
				term.press("Enter")
				term.see("Delivery is at least once.")
			}
			term.press("Enter")
			term.see("Pick an answer first.")
			for range parts {
				term.answer(true)
			}
			term.see("1 of 1 correct")
			assert.Equal(t, 1, logOf(t, options).Card(topic).Answers, "saved before the feedback is read")
			term.press("Enter", "Enter")
			assert.Contains(t, term.end(), "Summary: 1 of 1 correct")
		})
	}
}

func TestPicksCanBeTakenBack(t *testing.T) {
	term := start(t, formats(t, "ordering"), (*Quiz).Practice)
	steps := letters(term.text(), true)
	term.press(steps[1], steps[0], steps[1])
	term.see("[1] " + steps[0])
	term.press(steps[1], "Enter")
	term.see("That is 2 of 3.")
	term.press("Enter")
	term.see("Partly right: 2 of 3 points.")
}

func TestBlanksFillAsTheyAreAnswered(t *testing.T) {
	term := start(t, formats(t, "completion"), (*Quiz).Practice)
	term.answer(false)
	term.see(`client.get_queue_sender("orders")`, "receiver.[[2]](message)")
	term.press("Backspace")
	term.see(`client.[[1]]("orders")`)
}

func TestAMatchShowsTheItemsToCome(t *testing.T) {
	term := start(t, formats(t, "matching"), (*Quiz).Practice)
	term.see("Still to match:", "Commands in order", "Transactions")
	term.answer(true)
	assert.NotContains(t, term.text(), "Still to match:")
}

func TestReviewOffersAnotherRoundUntilNothingIsDue(t *testing.T) {
	options := formats(t, "single")
	runPlain(t, options, (*Quiz).Practice, "-")
	term := start(t, options, (*Quiz).Review)
	term.answer(false)
	term.press("Enter")
	term.click("m 1 more question")
	term.answer(true)
	term.press("Enter")
	term.see("Summary: 1 of 1 correct")
	assert.NotContains(t, term.text(), "more question")
}

func TestTheMouseAloneIsEnough(t *testing.T) {
	term := start(t, formats(t, "single"), (*Quiz).Menu)
	for _, text := range []string{"weakest first", "All topics", "four times", "Enter answer"} {
		term.click(text)
	}
	term.see("Not quite.", "It does not count retries.")
	for _, text := range []string{"Enter next", "Enter done", "1 question due", "RIGHT", "RIGHT"} {
		term.click(text)
	}
	term.see("Review", "Correct.")
	for _, text := range []string{"Esc stop", "Enter done", "Stats", "Enter done", "q quit"} {
		term.click(text)
	}
	term.end()
}

func TestLongThaiTextScrollsAtAnySize(t *testing.T) {
	options := formats(t)
	options.Banks = writeBank(t, "ไทย.md", "Question: FIRST "+strings.Repeat("ข้อความนี้ถูกล็อกไว้ ", 200)+"\n- [x] ใช่\n- [ ] ไม่ใช่")
	term := start(t, options, (*Quiz).Practice)
	term.see("FIRST ข้อความนี้ถูกล็อกไว้", "↓ more")
	for range 20 {
		term.send(tcell.NewEventMouse(0, 0, tcell.WheelDown, 0))
	}
	term.see(") ไม่ใช่", "↑ more")
	for _, size := range [][2]int{{0, 0}, {1, 1}, {9, 4}, {300, 100}} {
		term.resize(size[0], size[1])
		term.press("Down", "PgDn", "Up")
	}
	term.see("FIRST", ") ไม่ใช่")
	term.resize(40, 12)
	term.press("Home")
	term.see("FIRST")
	term.press("2")
	term.see("(•) b)")
}

func TestWithoutColourNoCellHasAny(t *testing.T) {
	for _, colour := range []bool{false, true} {
		options := formats(t, "single")
		options.Colour = colour
		term := start(t, options, (*Quiz).Practice)
		term.answer(false)
		term.see("You: wrong", "right")
		coloured := false
		term.visit(func() tcell.Event {
			cells, _, _ := term.GetContents()
			for _, cell := range cells {
				foreground, background, _ := cell.Style.Decompose()
				coloured = coloured || foreground != tcell.ColorDefault || background != tcell.ColorDefault
			}
			return nil
		})
		assert.Equal(t, colour, coloured)
	}
}

func TestScreenExamFromStartToEveryMiss(t *testing.T) {
	options := formats(t, "single", "multiple", "ordering")
	term := start(t, options, exam)
	term.see("3 questions, 6:00 on the clock")
	term.press("Enter", "*")
	term.see("* marked")
	term.answer(true)
	term.see("question 2 of 3")
	term.press("Ctrl-C")
	assert.Contains(t, term.end(), "exam paused with 1 of 3 answered")

	term = start(t, options, exam)
	term.see("Resuming your exam")
	term.press("Enter", "Right")
	term.answer(true)
	term.see("Not answered: 2.", "Marked for review: 1.")
	term.press("f")
	term.see("Finish anyway?")
	term.press("y")
	term.see("2 right, 0 wrong, 1 not answered", "not an official score")
	term.press("Enter")
	term.see("Not answered 1 of 1: question 2", "Not answered.")
	term.press("Enter")
	assert.Contains(t, term.end(), "Results:")
	assert.Empty(t, logOf(t, options).Unfinished())
}

func TestAProposalCannotBeRevisited(t *testing.T) {
	term := start(t, formats(t, "series"), exam)
	term.press("Enter", "n", "Enter", "Backspace")
	term.see("Proposal 2 of 2")
	term.press("y", "Enter", "Enter")
	term.see("cannot be changed")
	term.press("a", "Enter", "f")
	term.see("1 of 2 points")
}

func TestTheClockEndsTheExamAndKeepsAPick(t *testing.T) {
	options := formats(t, "single")
	synctest.Test(t, func(t *testing.T) {
		term := start(t, options, exam)
		term.press("Enter")
		term.press(letters(term.text(), true)...)
		time.Sleep(61*time.Second + time.Millisecond)
		term.see("0:59 left")
		time.Sleep(time.Minute)
		term.see("Time is up.", "1 of 1 point")
	})
}

func TestShowMeComesBackToTheAnswer(t *testing.T) {
	options := formats(t, "single")
	term := start(t, options, (*Quiz).Practice)
	assert.NotContains(t, term.text(), "story", "it would give the answer away")
	term.answer(true)
	term.press("s")
	term.see("What happened", "The run: Handler runs: 3.", "shop-1", "dead-letter")
	term.press("Esc", "w")
	term.see("Quiz question single", "orders")
	term.press("q", "v")
	term.see("Saved as")
	assert.FileExists(t, filepath.Join(options.SaveFolder, "quiz-single.yaml"))
	term.press("Enter")
	term.see("Correct.")
	term.press("w", "Ctrl-C")
	assert.Contains(t, term.end(), "1 of 1 correct")
}

func TestWatchingSeveralRunsFirstSaysWhatEachIs(t *testing.T) {
	banks := writeBank(t, "bank.yaml", `questions:
- id: q
  prompt: Which limit gives one run?
  scenario:
    queues: {orders: {}}
    producers: {shop: {to: orders, count: 1}}
    consumers: {worker: {from: orders, handle: [{then: fail}]}}
  goal: {runs: 1}
  options: [{right: RIGHT one, set: {queues.orders.maxDeliveryCount: 1}}, {wrong: the default, last: true}]
`)
	term := start(t, Options{Banks: banks, Home: t.TempDir()}, (*Quiz).Practice)
	term.answer(true)
	term.press("w")
	term.see("option-a: RIGHT one", "option-b: the default")
	term.press("Esc")
	term.see("Correct.")
	term.press("w", "Enter")
	term.see("Quiz question q", "option-a", "option-b")
	term.press("Ctrl-C")
	assert.Contains(t, term.end(), "1 of 1 correct")
}

func TestScreenLab(t *testing.T) {
	options := withExercises(t)
	options.Edit = func(path string) error {
		return os.WriteFile(path, []byte("# my note\nqueues.orders.lockDuration: 9m\n"), 0o600)
	}
	term := start(t, options, labs)
	term.press("Enter", "h")
	term.see("Orders are handled twice.", "Goal: Each order is completed.", "Hint 1 of 2")
	term.press("r")
	term.see("Not yet", "Completed  0 (goal: 1)")
	term.press("s")
	term.see("shop-1")
	term.press("Esc", "Enter", "e", "r")
	term.see("slow.yaml:2:")
	term.press("Enter", "1", "[1m", "Enter")
	term.see("a [ is not closed")
	term.press("Home", "Delete", "End", "x", "Backspace", "Enter")
	term.see("lockDuration: 1m (was 30s)")
	assert.Equal(t, "# my note\nqueues.orders.lockDuration: 1m\n", labFile(t, options))
	term.press("r")
	term.see("Solved", "The lock now outlasts the work.")
	term.press("Enter")
	term.see("solved 1 of 1")
	term.press("Esc")
	assert.Contains(t, term.end(), "slow is solved, with 2 runs and 1 hint")
}

func judgedBy(judge func(context.Context, *yamlfile.Node) (*exercise.Verdict, error)) {
	labs, _ := builtinLabs()
	labs[0].Judge = judge
	builtinLabs = func() ([]exercise.Lab, error) { return labs, nil }
}

func TestALongRunCanBeStoppedAndKeysWaitForIt(t *testing.T) {
	options := withExercises(t)
	judgedBy(func(ctx context.Context, _ *yamlfile.Node) (*exercise.Verdict, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	})
	term := start(t, options, labs)
	term.press("Enter", "r", "h")
	assert.Contains(t, term.text(), "Running the simulation")
	term.press("Esc")
	term.see("Hint 1 of 2")
	assert.Zero(t, logOf(t, options).Lab("slow").Runs)
}

func TestTheTerminalIsRestoredAfterAPanicOrASignal(t *testing.T) {
	options := withExercises(t)
	judgedBy(func(context.Context, *yamlfile.Node) (*exercise.Verdict, error) { panic("broken invariant") })
	var cause string
	term := start(t, options, func(q *Quiz, ctx context.Context) error {
		defer func() { cause = fmt.Sprint(recover()) }()
		return q.Lab(ctx, "slow")
	})
	term.press("r")
	term.end()
	assert.Contains(t, cause, "broken invariant")

	term = start(t, formats(t), exam)
	term.press("Enter")
	term.see("question 1")
	term.stop()
	assert.Contains(t, term.end(), "exam paused")
}
