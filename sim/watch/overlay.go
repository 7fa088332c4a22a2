package watch

import (
	"cmp"
	"slices"

	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
	"example.com/queuelab/sim/model"
)

// An overlay replaces the panes, and stops the clock, until it is closed.
type overlay interface {
	// draw fills the rows from 1 to height, and returns the hints for the bottom row.
	draw(term *tui.Terminal, width, height int) text.Line
	press(key *tcell.EventKey) (closed bool)
}

// textOverlay is text that scrolls. Any other key closes it.
type textOverlay struct {
	rows  func(width int) []text.Line
	pager tui.Pager
}

func (o *textOverlay) draw(term *tui.Terminal, width, height int) text.Line {
	rows := o.rows(min(width-2, tui.MaxTextWidth))
	o.pager.Height = height
	first, end := o.pager.Fit(len(rows))
	term.PutLines(1, 1, width-1, rows[first:end]...)
	keys := []tui.Key{tui.Hint("Esc", "back")}
	if len(rows) > height {
		keys = append(keys, tui.Hint("↑↓ PgUp PgDn", "scroll"))
	}
	if end < len(rows) {
		return spread(hints(keys...), text.NewLine(text.Accent, "↓ more "), width-1)
	}
	return hints(keys...)
}

var scrollLetters = map[rune]tcell.Key{'k': tcell.KeyUp, 'j': tcell.KeyDown, ' ': tcell.KeyPgDn}

func (o *textOverlay) press(key *tcell.EventKey) (closed bool) {
	return !o.pager.Press(cmp.Or(scrollLetters[key.Rune()], key.Key()))
}

func helpRow(tone text.Tone, label, meaning string) text.Line {
	return text.NewLine(tone, text.PadLeft(label, 5)).Add(text.Normal, " "+meaning)
}

func helpRows(keys []tui.Key, symbols []text.Line, width int) []text.Line {
	var keyRows []text.Line
	for _, key := range keys {
		if key.Label != "" {
			keyRows = append(keyRows, helpRow(text.Strong, key.Label, key.Help))
		}
	}
	return slices.Concat(
		[]text.Line{text.NewLine(text.Strong, "Keys")}, twoColumns(keyRows, width),
		[]text.Line{nil, text.NewLine(text.Strong, "Symbols")}, twoColumns(symbols, width))
}

func stateSymbolRows() []text.Line {
	state := func(s model.State, meaning string) text.Line {
		return helpRow(stateStyles[s].tone, stateStyles[s].glyph, meaning)
	}
	return []text.Line{
		state(model.Available, "waiting; the next is on the left"),
		helpRow(text.Warning, returnedGlyph, "waiting again after a delivery"),
		state(model.Locked, "locked, with the time left"),
		state(model.Hidden, "hidden (Storage), likewise"),
		state(model.Scheduled, "scheduled, with the time left"),
		state(model.Deferred, "deferred"),
		helpRow(text.Bad, deadGlyph, "dead-lettered, poison or rejected"),
	}
}

func symbolRows() []text.Line {
	return append(stateSymbolRows(),
		helpRow(text.Bad, "!", "a worker has it, but not its lock"),
		helpRow(text.Good, "▂▅▇", "handlers, filling as they work"),
		helpRow(text.Faint, "╳╳╳", "a worker that is down"),
		helpRow(text.Normal, "a:3", "message 3, of session a"),
		helpRow(text.Bad, "▲", "a fault, under the backlog chart"))
}

// twoColumns puts the second half of the rows beside the first, if there is room.
func twoColumns(rows []text.Line, width int) []text.Line {
	const column = 38
	if width < 2*column {
		return rows
	}
	half := (len(rows) + 1) / 2
	for i, right := range rows[half:] {
		rows[i] = rows[i].Fit(min(width/2, column+6)).Join(right)
	}
	return rows[:half]
}
