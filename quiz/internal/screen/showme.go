package screen

import (
	"context"
	"errors"

	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/showme"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/watch"
)

// scenarioKeys replay a scenario. Each comes back to the page that offers it.
func (u *UI) scenarioKeys(open func() (*showme.Show, error)) []tui.Key {
	offer := func(r rune, help string, use func(*showme.Show) error) tui.Key {
		return tui.Letter(r, help, func() {
			show, err := open()
			if err == nil {
				err = use(show)
			}
			u.showError("Show me", err)
		})
	}
	return []tui.Key{offer('s', "story", u.showStory), offer('w', "watch", u.watch), offer('v', "save", u.save)}
}

// proofKeys returns the keys for an item that was answered, if it has a scenario.
func (u *UI) proofKeys(item *learning.Item) []tui.Key {
	if item.Proof == nil {
		return nil
	}
	return u.scenarioKeys(func() (*showme.Show, error) { return showme.Question(item.Question) })
}

func (u *UI) showStory(show *showme.Show) error {
	const title = "What happened"
	var outcome *showme.Outcome
	err := u.runWithProgress(title, func(ctx context.Context) (err error) {
		outcome, err = show.Run(ctx)
		return err
	})
	if err == nil {
		u.showText(title, view.Outcome(show, outcome))
	}
	return err
}

func (u *UI) watch(show *showme.Show) error {
	if legend := view.Legend(show); legend != nil && !u.confirmPlay(legend) {
		return nil
	}
	return u.play(show.Variants, show.Message)
}

// play lends the terminal to the player of simulate watch, which follows a message if one is named.
func (u *UI) play(variants []*model.Scenario, message string) error {
	options := watch.Options{Seed: variants[0].Seed, Color: u.color, Message: message, Back: "back"}
	err := watch.Play(u.term.Context(), u.term.Screen, variants, options)
	if errors.Is(err, context.Canceled) {
		u.term.Quit()
	}
	u.term.EnableMouse()
	u.term.Screen.Sync()
	return err
}

// confirmPlay first says what the runs' names stand for, because the player has no room for that.
func (u *UI) confirmPlay(legend []text.Para) (wanted bool) {
	note := text.Literal(text.Normal, "They play under these names, and v brings up any that do not fit.")
	p := readingPage("Watch", append(legend, note))
	p.keys = func() []tui.Key {
		return []tui.Key{tui.Hint("↑↓", "scroll"), tui.Enter("play", func() { wanted = true; p.close() }), p.backKey()}
	}
	u.show(p)
	return wanted
}

func (u *UI) save(show *showme.Show) error {
	path, err := show.Save(u.learner.SaveFolder)
	if err == nil {
		u.showText("Scenario saved", view.Saved(path))
	}
	return err
}
