package page

import (
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/report/internal/chart"
)

const columnGap = 2

// column holds the widths of a table's column: of its texts, and of the notes to their right.
type column struct{ index, text, note int }

func (c column) width() int { return c.text + c.note }

// A table that is too wide first has its headings and words wrapped, and then continues below with its other columns.
func (tb Table) text(t *terminal) (lines []string) {
	columns := tb.fit(t.width)
	for rest := columns[1:]; ; lines = append(lines, "") {
		n, used := 0, columns[0].width()
		for n < len(rest) && (n == 0 || used+columnGap+rest[n].width() <= t.width) {
			n, used = n+1, used+columnGap+rest[n].width()
		}
		lines = append(lines, tb.part(t, append(columns[:1:1], rest[:n]...), used)...)
		rest = rest[n:]
		if len(rest) == 0 {
			return lines
		}
	}
}

func (tb Table) fit(width int) []column {
	const minWidth = 10
	columns := make([]column, len(tb.Head))
	// Two lower bounds for the width of each column's texts. The first keeps the words of its heading whole.
	unbroken, minimums := make([]int, len(columns)), make([]int, len(columns))
	total := -columnGap
	for i := range columns {
		c := column{index: i}
		for _, row := range tb.Rows {
			if i < len(row.Cells) {
				c.text = max(c.text, text.Width(text.Safe(row.Cells[i].Text)))
				if note := row.Cells[i].Note; note != "" {
					c.note = max(c.note, 1+text.Width(text.Safe(note)))
				}
			}
		}
		c.text = min(c.text, width/2)
		unbroken[i], minimums[i] = c.text, max(c.text, minWidth-c.note)
		if tb.Words {
			unbroken[i], minimums[i] = minWidth+minWidth/2, minWidth+minWidth/2
		}
		for word := range strings.FieldsSeq(text.Safe(tb.Head[i].Text)) {
			unbroken[i] = max(unbroken[i], text.Width(word)-c.note)
		}
		c.text = min(max(c.text, text.Width(text.Safe(tb.Head[i].Text))-c.note), width/2-columnGap)
		columns[i], total = c, total+columnGap+c.width()
	}
	excess := shrink(columns, unbroken, total-width)
	// Words are broken only if that saves the table from being continued.
	if broken := slices.Clone(columns); shrink(broken, minimums, excess) <= 0 {
		columns = broken
	}
	// The first column has to fit beside any one other, even if its labels must wrap.
	for _, c := range columns[1:] {
		columns[0].text = min(columns[0].text, max(width-columnGap-c.width()-columns[0].note, minWidth/2))
	}
	return columns
}

// shrink takes the excess from the columns that are furthest above their minimums, and returns what is left of it.
func shrink(columns []column, minimums []int, excess int) int {
	for ; excess > 0; excess-- {
		widest := 0
		for i, c := range columns {
			if c.text-minimums[i] > columns[widest].text-minimums[widest] {
				widest = i
			}
		}
		if columns[widest].text <= minimums[widest] {
			break
		}
		columns[widest].text--
	}
	return excess
}

func (tb Table) part(t *terminal, columns []column, width int) []string {
	lines := append(tb.row(t, columns, tb.Head, true), t.paint(strings.Repeat("─", width), faint))
	for i, row := range tb.Rows {
		if row.Cells != nil {
			lines = append(lines, tb.row(t, columns, row.Cells, false)...)
			continue
		}
		if i > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, t.wrap(row.Group, bold)...)
	}
	return lines
}

func (tb Table) row(t *terminal, columns []column, cells []Cell, head bool) []string {
	wrapped, height := make([][]string, len(columns)), 1
	for i, c := range columns {
		width := c.text
		if head {
			width = c.width()
		}
		wrapped[i] = wrap(cells[c.index].Text, width)
		height = max(height, len(wrapped[i]))
	}
	lines := make([]string, height)
	for i, c := range columns {
		cell, blank := cells[c.index], make([]string, height-len(wrapped[i]))
		texts, style := append(wrapped[i], blank...), toneStyles[cell.Tone]
		if head {
			texts, style, c = append(blank, wrapped[i]...), bold, column{text: c.width()}
		}
		if cell.Variant > 0 {
			style = bold + ";" + chart.ANSI(cell.Variant-1)
		}
		note := " " + text.Safe(cell.Note)
		for y, s := range texts {
			pad := text.Repeat(" ", c.text-text.Width(s))
			if i == 0 || tb.Words {
				lines[y] += t.paint(s, style) + pad
			} else {
				lines[y] += pad + t.paint(s, style)
			}
			if c.note > 0 {
				lines[y] += t.paint(note, faint) + strings.Repeat(" ", c.note-text.Width(note))
			}
			lines[y], note = lines[y]+strings.Repeat(" ", columnGap), ""
		}
	}
	return lines
}
