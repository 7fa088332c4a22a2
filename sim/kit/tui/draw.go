package tui

import (
	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/sim/kit/text"
)

// MaxTextWidth keeps lines easy to read in a very wide window.
const MaxTextWidth = 110

// A Theme decides how tones look. It uses only the terminal's own colours, which suit its background.
type Theme struct {
	Color bool
	// ForReading suits pages of text: accents are bold, and without colour nothing is dimmed.
	// Otherwise the theme suits diagrams, in which accents are too many to be bold.
	ForReading bool
}

type palette map[text.Tone]tcell.Style

func (theme Theme) palette() palette {
	normal := tcell.StyleDefault
	bold := normal.Bold(true)
	p := palette{text.Strong: bold, text.Bad: bold, text.Selected: normal.Reverse(true)}
	if theme.ForReading {
		p[text.Good], p[text.Accent] = bold, bold
	}
	if theme.Color || !theme.ForReading {
		p[text.Faint] = normal.Dim(true)
	}
	if theme.Color {
		for tone, color := range map[text.Tone]tcell.Color{
			text.Code: tcell.ColorTeal, text.Accent: tcell.ColorTeal, text.Good: tcell.ColorGreen,
			text.Warning: tcell.ColorOlive, text.Bad: tcell.ColorMaroon, text.Postponed: tcell.ColorPurple,
		} {
			p[tone] = p[tone].Foreground(color)
		}
	}
	return p
}

// NewFrame clears the screen, and returns its size. The user sees nothing of the frame before Show.
func (t *Terminal) NewFrame() (width, height int) {
	t.Screen.Clear()
	t.Screen.HideCursor()
	t.clickAreas, t.copyable = nil, nil
	return t.Screen.Size()
}

// Show puts the frame on the terminal.
func (t *Terminal) Show() {
	t.Screen.Show()
	t.showCopyable()
}

// Put draws a line, and returns the column after it.
func (t *Terminal) Put(x, y int, line text.Line) int { return t.PutLink(x, y, line, "") }

// PutLink is Put for a line that opens a URL when it is clicked, in terminals that can.
func (t *Terminal) PutLink(x, y int, line text.Line, url string) int {
	for _, span := range line { // Whole strings, not runes, so that Thai and other combining marks stay with their letters.
		t.Screen.PutStrStyled(x, y, span.Text, t.palette[span.Tone].Url(url))
		x += text.Width(span.Text)
	}
	return x
}

// PutLines draws lines downwards from a row, each truncated to the width.
func (t *Terminal) PutLines(x, y, width int, lines ...text.Line) {
	for i, line := range lines {
		t.Put(x, y+i, line.Truncate(width))
	}
}

// PutTitleBar fills the first row: the title on the left, and the status on the right in at most maxStatus columns.
func (t *Terminal) PutTitleBar(title, status string, maxStatus int) {
	width, _ := t.Screen.Size()
	status = text.Truncate(text.Safe(status)+" ", maxStatus)
	room := max(width-text.Width(status)-2, 1)
	title = text.PadRight(text.Truncate(text.Safe(title), room), room)
	t.Put(0, 0, text.NewLine(text.Selected, " "+title+" "+status))
}
