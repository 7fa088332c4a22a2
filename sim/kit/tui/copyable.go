package tui

import (
	"fmt"
	"slices"

	"example.com/queuelab/sim/kit/text"
)

// These say whether the terminal wraps a line at its edge.
const wrapOn, wrapOff = "\x1b[?7h", "\x1b[?7l"

type copyableLine struct {
	y    int
	text string
}

// PutCopyable draws text from the left edge, on as many rows as it needs. A user who selects it gets one line.
// It draws only the rows from top up to, but not including, bottom.
func (t *Terminal) PutCopyable(y int, literal string, top, bottom int) {
	width, _ := t.Screen.Size()
	rows := CopyableRows(literal, width)
	for i, row := range rows {
		if y+i >= top && y+i < bottom {
			t.Put(0, y+i, row)
		}
	}
	if len(rows) > 1 && y >= top && y+len(rows) <= bottom {
		t.copyable = append(t.copyable, copyableLine{y, text.Safe(literal)})
	}
}

// CopyableRows is what [Terminal.PutCopyable] draws in a window of this width.
func CopyableRows(literal string, width int) []text.Line {
	return text.NewLine(text.Normal, literal).Fold(width)
}

// showCopyable writes each line again over its own cells, and lets the terminal wrap it. Only then does a terminal know
// that the rows are one line. It does so once, because a write can end the user's selection.
func (t *Terminal) showCopyable() {
	const saveCursor, resetStyle, restoreCursor = "\x1b7", "\x1b[0m", "\x1b8"
	if tty, ok := t.Screen.Tty(); ok && !slices.Equal(t.copyable, t.shownCopyable) {
		for _, line := range t.copyable {
			fmt.Fprintf(tty, saveCursor+resetStyle+wrapOn+"\x1b[%d;1H%s"+wrapOff+restoreCursor, line.y+1, line.text)
			t.isWrapOff = true
		}
	}
	t.shownCopyable = t.copyable
}

// restoreWrap is needed because tcell does that only for the kinds of terminal in which it turns wrapping off itself.
func (t *Terminal) restoreWrap() {
	if tty, ok := t.Screen.Tty(); ok && t.isWrapOff {
		fmt.Fprint(tty, wrapOn)
	}
}
