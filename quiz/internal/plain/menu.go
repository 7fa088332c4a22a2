package plain

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/sim/kit/text"
)

// Menu offers the modes until the learner quits or the input ends.
func (c *Console) Menu(ctx context.Context) {
	for {
		entries := view.Menu(c.learner)
		c.say("QueueLab quiz")
		for i, entry := range entries {
			c.say("  %s) %s: %s", view.Letter(i), entry.Name, entry.About)
		}
		entry, err := c.readEntry(ctx, entries)
		if err != nil {
			return
		}
		c.write("\n")
		if err := c.open(ctx, entry); err != nil && ctx.Err() == nil {
			c.Print(view.Failure(err)...)
		}
		if c.inputEnded || ctx.Err() != nil {
			return
		}
		c.write("\n")
	}
}

func (c *Console) open(ctx context.Context, entry view.Entry) error {
	switch entry.Name {
	case view.NextEntry:
		return c.start(ctx, c.learner.Path()[0])
	case view.LearnEntry:
		return c.Lessons(ctx)
	case view.SandboxEntry:
		c.Sandbox(ctx)
		return nil
	case view.LookupEntry:
		c.lookup(ctx)
		return nil
	case view.PlanEntry:
		c.Print(view.Plan(c.learner.Plan(), view.PlanFlag)...)
		return nil
	case view.CheckEntry:
		return c.Round(ctx, c.learner.Check())
	case view.PracticeEntry:
		if topic, err := c.readTopic(ctx); err == nil {
			return c.Round(ctx, c.learner.Practice(topic))
		}
		return nil
	case view.ReviewEntry:
		return c.Round(ctx, c.learner.Review())
	case view.ExamEntry:
		return c.Exam(ctx, false)
	case view.PredictEntry:
		return c.Round(ctx, c.learner.Predict())
	case view.CodeEntry:
		c.openCode(ctx, nil)
		return nil
	case view.LabEntry:
		labs, err := c.learner.Labs()
		if err == nil {
			c.Labs(ctx, labs)
		}
		return err
	}
	c.Print(view.Stats(c.learner.Stats(), false)...)
	return nil
}

func (c *Console) start(ctx context.Context, task learning.Task) error {
	switch task.Kind {
	case learning.LessonTask:
		return c.Learn(ctx, task.Lesson)
	case learning.LabTask:
		c.Lab(ctx, task.Lab)
		return nil
	case learning.CodeTask:
		c.openCode(ctx, task.Exercise)
		return nil
	case learning.ExamTask:
		return c.Exam(ctx, false)
	}
	return c.Round(ctx, c.learner.Round(task))
}

func (c *Console) lookup(ctx context.Context) {
	for {
		if _, err := c.readAnswer(ctx, "Type a term, or quit, or press Enter for the cheat sheet:", 0, []command{quit}); err != nil {
			return
		}
		c.Print(append(c.learner.Lookup(c.lastLine, learning.LookupWidth), text.Para{})...)
	}
}

// readTopic returns the topic that the learner names, or "" for all.
func (c *Console) readTopic(ctx context.Context) (string, error) {
	topics := c.learner.WeakestFirst()
	list := command{"list", func() error {
		header, rows := view.TopicTable(topics, false)
		c.Print(slices.Insert(rows, 0, header)...)
		return nil
	}}
	for {
		line, err := c.readAnswer(ctx, "Type a topic, or list to see them, or press Enter for the weakest first:",
			0, []command{list, quit})
		if err != nil || line == "" {
			return "", err
		}
		questions, err := (&bank.Bank{Questions: c.learner.Pool}).Select([]string{line}, "")
		if err == nil {
			return questions[0].Topic, nil
		}
		c.Print(view.Failure(err)...)
	}
}

func (c *Console) readEntry(ctx context.Context, entries []view.Entry) (view.Entry, error) {
	for {
		line, err := c.readAnswer(ctx, "Your choice (Enter for a):", len(entries), []command{quit})
		if err != nil {
			return view.Entry{}, err
		}
		if picks := parsePicks(cmp.Or(line, "a"), len(entries)); len(picks) == 1 {
			return entries[picks[0]], nil
		}
		if i := slices.IndexFunc(entries, func(entry view.Entry) bool { return strings.EqualFold(entry.Name, line) }); i >= 0 {
			return entries[i], nil
		}
		c.say("%s Or type: quit.", answerHelp(len(entries), 1))
	}
}
