package plain

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/view"
)

// Exam resumes the interrupted exam, unless fresh is set, or starts one. Stopping early pauses it.
func (c *Console) Exam(ctx context.Context, fresh bool) error {
	exam, err := c.learner.NextExam(fresh)
	if err != nil {
		return err
	}
	c.Print(view.ExamIntro(exam)...)
	if exam.Resumed {
		c.say("To drop it and start another, run %s.", view.Command("exam --new", exam.Flags()...))
	}
	exam.Begin()
	c.WarnIfUnsaved()
	timed, cancel := context.WithTimeout(ctx, exam.Left())
	defer cancel()
	err = c.askExam(timed, exam)

	// If the input ends with every question answered, there is nothing to resume.
	allAnswered := c.inputEnded && exam.Answered() == len(exam.Items)
	if errors.Is(err, errFinish) || errors.Is(err, context.DeadlineExceeded) || allAnswered {
		exam.Finish()
		c.WarnIfUnsaved()
		c.results(exam)
		c.showProven(ctx, exam)
		return nil
	}
	exam.Pause()
	c.WarnIfUnsaved()
	c.write("\n")
	c.Print(view.ExamPaused(exam))
	return nil
}

// askExam goes through the questions, and then back to those that the learner names. It returns why it stopped.
func (c *Console) askExam(ctx context.Context, exam *learning.Exam) error {
	var item, previous *learning.Item
	var next int
	save := func() {
		exam.Save(item)
		c.WarnIfUnsaved()
	}
	commands := []command{
		skip,
		{"back", func() error { next = max(exam.Current-1, 0); return errLeave }},
		{"mark", func() error {
			item.Marked = !item.Marked
			if item.Marked {
				c.say("Marked for review.")
			} else {
				c.say("No longer marked.")
			}
			save()
			return nil
		}},
		{"review", func() error { next = len(exam.Items); return errLeave }},
		finish, quit,
	}
	c.say("Answer with letters, such as b or a,c. Or type: %s.", words(commands))
	for reviewing := false; ; exam.Current = next {
		if exam.Current == len(exam.Items) {
			if !reviewing && len(exam.Numbers(func(item *learning.Item) bool { return item.Marked || !item.Complete() })) == 0 {
				return errFinish
			}
			chosen, err := c.chooseQuestion(ctx, exam)
			if err != nil {
				return err
			}
			next, reviewing = chosen, true
			continue
		}
		previous, item, next = item, exam.Items[exam.Current], exam.Current+1
		if reviewing && item.Complete() {
			next = len(exam.Items)
		}
		heading := fmt.Sprintf("Question %d of %d (%s left)", exam.Current+1, len(exam.Items), view.Clock(exam.Left()))
		if item.Marked {
			heading += ", marked"
		}
		c.present(item, heading, previous)
		if err := c.ask(ctx, item, commands, save); err != nil && !errors.Is(err, errLeave) {
			return err
		}
		for reviewing && next > exam.Current && next < len(exam.Items) && exam.Items[next].Complete() {
			next++
		}
	}
}

func (c *Console) chooseQuestion(ctx context.Context, exam *learning.Exam) (int, error) {
	c.write("\n")
	c.Print(view.ExamStatus(exam)...)
	for {
		line, err := c.readAnswer(ctx, "Type a question's number, or finish:", 0, []command{finish, quit})
		if err != nil {
			return 0, err
		}
		if number, err := strconv.Atoi(line); err == nil && number >= 1 && number <= len(exam.Items) {
			return number - 1, nil
		}
		c.say("The questions are 1 to %d. Type finish for your results, or quit to pause.", len(exam.Items))
	}
}

func (c *Console) results(exam *learning.Exam) {
	c.write("\n")
	c.Print(view.ExamResults(exam, c.learner.Stats())...)
	var previous *learning.Item
	for _, item := range view.ExamReview(exam) {
		c.present(item.Item, fmt.Sprintf("%s (%s)", item.Heading, item.Topic), previous)
		c.Print(view.Feedback(item.Item)...)
		previous = item.Item
	}
}
