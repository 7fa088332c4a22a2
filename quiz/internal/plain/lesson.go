package plain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/text"
)

// Lessons lists the lessons, and plays the one that the learner names.
func (c *Console) Lessons(ctx context.Context) error {
	c.Print(view.Lessons(c.learner)...)
	for {
		line, err := c.readAnswer(ctx, "Type a lesson's number, or quit:", 0, []command{quit})
		if err != nil || line == "" {
			return nil
		}
		place, err := course.Find(line)
		if err == nil {
			return c.Learn(ctx, place)
		}
		c.Print(view.Failure(err)...)
	}
}

// Learn plays a lesson, and then those that follow it, until the learner stops.
func (c *Console) Learn(ctx context.Context, place course.Lesson) error {
	for more := true; more; {
		l, err := c.learner.OpenLesson(place)
		if err != nil {
			return err
		}
		err = c.playLesson(ctx, l)
		if place, more = c.learner.NextLesson(); err == nil && more {
			_, err = c.readAnswer(ctx, fmt.Sprintf("\nPress Enter for lesson %d, or type quit:", place.Number), 0, []command{quit})
		}
		c.write("\n")
		if errors.Is(err, errStop) || ctx.Err() != nil {
			c.Print(view.LessonSummary(l, c.learner.Stats())...)
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (c *Console) playLesson(ctx context.Context, l *learning.Lesson) error {
	c.say("%s", l)
	c.say("Press Enter to go on. Or type: back, restart, quit, or a command of the sandbox, such as help.")
	if l.Resumed {
		c.say("This resumes where you stopped.")
	}
	var printed []learning.Turn
	var answered *learning.Item
	for !l.Finished() {
		var err error
		if l.Step() == nil {
			answered, err = c.askInLesson(ctx, l, answered)
		} else {
			c.printTurns(l, printed)
			printed = l.Turns
			err = c.takeStep(ctx, l, func() { printed = nil })
		}
		if err != nil {
			return err
		}
		c.WarnIfUnsaved()
	}
	if err := c.offerLastStory(ctx, answered); err != nil && !errors.Is(err, errStop) {
		return err
	}
	c.write("\n")
	c.printProse(view.Closing(l, c.learner))
	return nil
}

// printTurns prints what is new on the lesson's screen, or all of it if it is another screen.
func (c *Console) printTurns(l *learning.Lesson, printed []learning.Turn) {
	heading := l.Turns[0].Step
	if len(printed) == 0 || printed[0].Step != heading {
		printed = nil
		c.say("\n%s", heading.Heading.Text)
		c.write("\n")
	}
	for i, turn := range l.Turns[len(printed):] {
		if turn.Step == nil && (printed == nil || !turn.Typed) {
			c.Print(view.Typed(turn.Command))
		}
		c.printProse(view.Turn(l, turn))
		isLatest := !slices.ContainsFunc(l.Turns[len(printed)+i+1:], func(later learning.Turn) bool { return later.Step == nil })
		if turn.Step == nil {
			turn.Reply.Acted = turn.Reply.Acted && isLatest // The sandbox has only the present state.
			c.printState(l.Sandbox, turn.Reply)
		}
	}
}

// printProse prints a lesson's Markdown without its marks, and each paragraph on one line. Code stays as it is, to be copied.
func (c *Console) printProse(paras []text.Para) {
	const endless = 10_000
	for _, para := range paras {
		if para.Markdown && !strings.HasPrefix(para.Text, "```") {
			c.Print(text.Wrapped([]text.Para{para}, endless)...)
		} else {
			c.Print(para)
		}
	}
}

// takeStep reads one line for the lesson's step. It calls moved if the learner goes back.
func (c *Console) takeStep(ctx context.Context, l *learning.Lesson, moved func()) error {
	step, prompt := l.Step(), "Press Enter to go on:"
	switch {
	case step.Options != nil:
		prompt = fmt.Sprintf("Your guess, a to %s (Enter for none):", view.Letter(len(step.Options)-1))
	case step.Command != "":
		c.say("Next command: %s", step.Command)
		prompt = "Type it, or press Enter:"
	}
	line, err := c.readAnswer(ctx, prompt, len(step.Options), []command{quit})
	if err != nil {
		return err
	}
	switch picks := parsePicks(line, len(step.Options)); {
	case len(picks) == 1:
		l.MakeGuess(picks[0])
		c.write("\n")
	case line == "" || line == skip.word:
		if step.Options != nil {
			c.write("\n")
		}
		l.Next()
	case line == "back":
		l.Back()
		moved()
	case line == "restart":
		l.Restart()
		moved()
	case step.Options != nil && len(line) == 1:
		c.say("%s", answerHelp(len(step.Options), 1))
	default:
		if quits := l.Type(c.lastLine); quits {
			return errStop
		}
	}
	return nil
}

// askInLesson asks the lesson's next question, and returns it if it was answered.
func (c *Console) askInLesson(ctx context.Context, l *learning.Lesson, answered *learning.Item) (*learning.Item, error) {
	item, err := l.Round.Item(ctx, l.Question())
	if err != nil {
		return nil, err
	}
	// Enter has moved the whole lesson on, so the first one here may be a slip.
	warned := false
	enter := command{"", func() error {
		if warned {
			return errLeave
		}
		warned = true
		c.say("Type the letter of your answer, or press Enter again to skip the question.")
		return nil
	}}
	answered, err = c.askInRound(ctx, l.Round, l.Question(), item, nil, answered, []command{skip, quit, enter})
	if err == nil {
		l.Next()
	}
	return answered, err
}
