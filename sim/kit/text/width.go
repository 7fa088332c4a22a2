package text

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Width is the number of terminal columns that the text takes. A combining mark takes none; Thai's SARA AM takes one.
func Width(text string) int { return uniseg.StringWidth(text) }

// Repeat is [strings.Repeat] for a count that may be negative, as in a window that is too narrow.
func Repeat(text string, count int) string { return strings.Repeat(text, max(count, 0)) }

// PadRight adds spaces after the text up to the width.
func PadRight(text string, width int) string { return text + Repeat(" ", width-Width(text)) }

// PadLeft adds spaces before the text up to the width.
func PadLeft(text string, width int) string { return Repeat(" ", width-Width(text)) + text }

// Truncate cuts text that is wider than width, and ends it with an ellipsis.
func Truncate(text string, width int) string {
	if Width(text) <= width {
		return text
	}
	if width < 1 {
		return ""
	}
	return prefix(text, width-1) + "…"
}

// prefix returns as many whole characters as fit. A letter is never parted from its combining marks.
func prefix(text string, width int) string {
	rest := text
	for state := -1; rest != ""; {
		_, after, columns, next := uniseg.FirstGraphemeClusterInString(rest, state)
		if columns > width {
			break
		}
		rest, state, width = after, next, width-columns
	}
	return text[:len(text)-len(rest)]
}
