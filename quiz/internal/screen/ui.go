// Package screen runs the quiz on a full terminal screen.
//
// Each screen is a page: a title, a body that scrolls, and a list of keys. A mode is an ordinary
// function that shows one page after another.
package screen

import (
	"context"
	"errors"
	"time"

	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
)

// A UI is the quiz on one terminal.
type UI struct {
	term    *tui.Terminal
	learner *learning.Learner
	color   bool
	// closingText is printed after the terminal is restored.
	closingText []text.Para
}

// Run uses an initialised screen, and restores the terminal whatever happens, a panic included.
// It returns what to print afterwards.
func Run(ctx context.Context, screen tcell.Screen, l *learning.Learner, color bool, use func(*UI) error) ([]text.Para, error) {
	u := &UI{term: tui.Attach(ctx, screen, tui.Theme{Color: color, ForReading: true}), learner: l, color: color}
	defer u.term.Close()
	u.term.EnableMouse()
	err := use(u)
	return u.closingText, err
}

// quitting is true after Ctrl-C or a signal. Every page then closes, so that each mode saves as it returns.
func (u *UI) quitting() bool { return u.term.Context().Err() != nil }

// show runs a page until it is closed, or the learner quits.
func (u *UI) show(p *page) {
	p.closed, p.scrollToAnchor = false, true
	for !p.closed && !u.quitting() && (p.shouldClose == nil || !p.shouldClose()) {
		if p.update != nil {
			p.update()
		}
		u.draw(p)
		if p.hasClock {
			u.term.WakeAfter(time.Second / 2)
		}
		switch event := u.term.Next().(type) {
		case *tcell.EventKey:
			p.press(event)
		case *tcell.EventMouse:
			u.term.HandleMouse(event, &p.pager)
		}
	}
}

// editFile gives the terminal to the learner's editor until that ends.
func (u *UI) editFile(path string) error {
	if err := u.term.Screen.Suspend(); err != nil {
		return err
	}
	return errors.Join(u.learner.Edit(path), u.term.Screen.Resume())
}

// showText shows text until the learner is done with it.
func (u *UI) showText(title string, paras []text.Para) { u.show(readingPage(title, paras)) }

// showError shows an error, unless there is none or the learner stopped the work.
func (u *UI) showError(title string, err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		u.showText(title, view.Failure(err))
	}
}
