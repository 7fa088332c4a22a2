package screen

import (
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
)

// Lookup shows the cheat sheet, and the glossary's entry for each term that the learner types.
func (u *UI) Lookup() {
	var (
		input tui.Input
		words string
	)
	p := newPage(view.LookupEntry, func(b *body) { b.add(u.learner.Lookup(words, b.width)...) })
	p.footer = func(width, _ int) []text.Line {
		return text.NewLine(text.Accent, "Term: ").Join(input.Line()).Fold(width)
	}
	p.onOtherKey = input.Press
	p.keys = func() []tui.Key {
		help := "look it up"
		if input.String() == "" {
			help = "cheat sheet"
		}
		lookUp := func() { words, input, p.scrollToAnchor = input.String(), tui.Input{}, true }
		return []tui.Key{tui.Hint("Type", "a term, such as dlq"), tui.Enter(help, lookUp), tui.Hint("↑↓", "scroll"),
			tui.Escape("back", p.close)}
	}
	u.show(p)
}
