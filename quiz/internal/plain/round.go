package plain

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/view"
)

// Round asks a round's questions, with feedback on each, and ends with a summary however it stops.
func (c *Console) Round(ctx context.Context, round *learning.Round) error {
	var err error
	if round.Length > 0 {
		err = c.askAll(ctx, round)
		c.write("\n")
	}
	c.Print(view.Summary(round, c.learner.Stats())...)
	if errors.Is(err, errStop) || ctx.Err() != nil {
		return nil
	}
	return err
}

// askAll offers an answer's story at the next question's prompt, and not at one of its own,
// so that a script gives exactly one line for each answer.
func (c *Console) askAll(ctx context.Context, round *learning.Round) error {
	commands := []command{skip, quit}
	c.say("%s. Answer with letters, such as b or a,c. Or type: %s.", round.Title, words(commands))
	var previous, answered *learning.Item
	for i := range round.Length {
		item, err := round.Item(ctx, i)
		if err != nil {
			return err
		}
		answered, err = c.askInRound(ctx, round, i, item, previous, answered, commands)
		if err != nil {
			return err
		}
		previous = item
	}
	return c.offerLastStory(ctx, answered)
}

// askInRound asks one question and gives feedback. Answered is the question before, if it was answered.
// It returns the item, or nil if the learner skipped it.
func (c *Console) askInRound(ctx context.Context, round *learning.Round, index int, item, previous, answered *learning.Item,
	commands []command,
) (*learning.Item, error) {
	present := func() {
		c.present(item, fmt.Sprintf("Question %d of %d (%s)", index+1, round.Length, item.Topic), previous)
	}
	present()
	show := c.showMe(ctx, answered, func() { present(); c.presentPart(item, max(item.FirstOpenPart(), 0)) })
	err := c.ask(ctx, item, slices.Concat(commands, show), func() {})
	if errors.Is(err, errLeave) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	round.Submit(item)
	c.WarnIfUnsaved()
	c.write("\n")
	c.Print(view.Feedback(item)...)
	if item.Proof != nil {
		c.say("At the next prompt, type story to follow a message through it, or save to keep its scenario.")
	}
	return item, nil
}

// offerLastStory gives the last answer's story a prompt of its own.
func (c *Console) offerLastStory(ctx context.Context, answered *learning.Item) error {
	if show := c.showMe(ctx, answered, func() {}); show != nil {
		_, err := c.readAnswer(ctx, "\nType story or save, or press Enter to finish:", 0, show)
		return err
	}
	return nil
}
