package screen

import (
	"fmt"
	"slices"

	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
)

// Round asks a round's questions, with feedback on each, and ends with a summary, which offers another round.
func (u *UI) Round(round *learning.Round) error {
	for round != nil {
		if err := u.askAll(round); err != nil {
			return err
		}
		round = u.summarize(round)
	}
	return nil
}

// summarize shows the summary, and returns the next round, if the learner asks for one.
func (u *UI) summarize(round *learning.Round) (next *learning.Round) {
	u.closingText = view.Summary(round, u.learner.Stats())
	p := readingPage(round.Title, u.closingText)
	if round.Another != nil {
		if another, usual := round.Another(), p.keys; another.Length > 0 {
			more := tui.Letter('m', text.Plural(another.Length, "more question"), func() { next = another; p.close() })
			p.keys = func() []tui.Key { return append(usual(), more) }
		}
	}
	u.show(p)
	return next
}

func (u *UI) askAll(round *learning.Round) error {
	var previous *learning.Item
	for i := range round.Length {
		item, err := round.Item(u.term.Context(), i)
		if u.quitting() {
			break
		} else if err != nil {
			return err
		}
		if stopped := u.ask(round, i, item, previous); stopped {
			break
		}
		previous = item
	}
	return nil
}

// ask asks one question of a round, and gives feedback unless it is skipped.
func (u *UI) ask(round *learning.Round, index int, item, previous *learning.Item) (stopped bool) {
	score := func() string {
		return fmt.Sprintf("%d of %d correct", len(round.Answered)-len(learning.Missed(round.Answered)), len(round.Answered))
	}
	var current *page
	stop := tui.Escape("stop", func() { stopped = true; current.close() })
	title := fmt.Sprintf("%s · question %d of %d · %s", round.Title, index+1, round.Length, item.Topic)
	f := newForm(title, item, previous, func() []tui.Key {
		return []tui.Key{tui.Code(tcell.KeyTab, "Tab", "skip", current.close), stop}
	})
	current = f.page
	if len(round.Answered) > 0 {
		f.status = score
	}
	u.show(current)
	if f.submitted {
		round.Submit(item)
		current = u.feedbackPage(title, item, func() []tui.Key { return []tui.Key{tui.Enter("next", current.close), stop} })
		current.status = score
		u.show(current)
	}
	return stopped || u.quitting()
}

// feedbackPage is the page after an answer. It opens at the verdict, with the question above.
func (u *UI) feedbackPage(title string, item *learning.Item, keys func() []tui.Key) *page {
	return &page{
		title: title, cursor: noCursor,
		keys: func() []tui.Key {
			return slices.Concat([]tui.Key{tui.Hint("↑↓", "scroll")}, keys(), u.proofKeys(item))
		},
		build: func(b *body) {
			b.add(view.Case(item.Question)...)
			b.add(view.Prompt(item.Question)...)
			b.anchorHere()
			b.add(view.Feedback(item)...)
		},
	}
}
