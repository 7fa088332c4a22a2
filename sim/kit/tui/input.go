package tui

import (
	"slices"
	"unicode"

	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/sim/kit/text"
)

// An Input is one line of text being typed. The zero Input is empty.
type Input struct {
	runes []rune
	caret int
	// selected means that the text is still the old value, which the first character typed replaces.
	selected bool
}

// NewInput starts with a value that is selected.
func NewInput(value string) *Input {
	runes := []rune(value)
	return &Input{runes: runes, caret: len(runes), selected: true}
}

func (in *Input) String() string { return string(in.runes) }

// Set replaces the text, and puts the caret at its end.
func (in *Input) Set(value string) {
	runes := []rune(value)
	*in = Input{runes: runes, caret: len(runes)}
}

// Press reports whether the key was one for editing.
func (in *Input) Press(event *tcell.EventKey) bool {
	remove := func(from, to int) {
		if in.selected {
			from, to = 0, len(in.runes)
		}
		in.runes, in.caret = slices.Delete(in.runes, from, to), from
	}
	switch event.Key() {
	case tcell.KeyRune:
		remove(in.caret, in.caret)
		if unicode.IsPrint(event.Rune()) {
			in.runes = slices.Insert(in.runes, in.caret, event.Rune())
			in.caret++
		}
	case tcell.KeyBackspace, tcell.KeyBackspace2:
		remove(max(in.caret-1, 0), in.caret)
	case tcell.KeyDelete:
		remove(in.caret, min(in.caret+1, len(in.runes)))
	case tcell.KeyCtrlU:
		remove(0, in.caret)
	case tcell.KeyLeft:
		in.caret = max(in.caret-1, 0)
	case tcell.KeyRight:
		in.caret = min(in.caret+1, len(in.runes))
	case tcell.KeyHome, tcell.KeyCtrlA:
		in.caret = 0
	case tcell.KeyEnd, tcell.KeyCtrlE:
		in.caret = len(in.runes)
	default:
		return false
	}
	in.selected = false
	return true
}

// CaretColumn is the width of the text before the caret, for a caller that shows the terminal's own cursor.
func (in *Input) CaretColumn() int { return text.Width(string(in.runes[:in.caret])) }

// Line shows the text with its selection or caret highlighted.
func (in *Input) Line() text.Line {
	runes := append(slices.Clone(in.runes), ' ')
	from, to := in.caret, in.caret+1
	if in.selected {
		from = 0
	}
	part := func(runes []rune) string { return text.Clean(string(runes)) }
	return text.NewLine(text.Normal, part(runes[:from])).Add(text.Selected, part(runes[from:to])).Add(text.Normal, part(runes[to:]))
}
