package text

import (
	"slices"
	"strings"
)

// Columns are the widths of a table's columns.
type Columns []int

// FitColumns shares a width among the columns of some rows, each with as many cells as the first, by narrowing the widest.
// It reports false if a word would have to be broken.
func FitColumns(rows [][]string, width int) (columns Columns, ok bool) {
	columns = make(Columns, len(rows[0]))
	narrowest := make(Columns, len(columns))
	for _, row := range rows {
		for i, cell := range row {
			columns[i] = max(columns[i], min(Width(cell), width+1))
			for word := range words(cell, width, atSpaces) {
				narrowest[i] = max(narrowest[i], Width(strings.TrimSpace(word)))
			}
		}
	}
	if narrowest.total() > width {
		return nil, false
	}
	for excess := columns.total() - width; excess > 0; excess-- {
		widest := -1
		for i, column := range columns {
			if column > narrowest[i] && (widest < 0 || column > columns[widest]) {
				widest = i
			}
		}
		columns[widest]--
	}
	return columns, true
}

func (c Columns) total() (sum int) {
	for _, column := range c {
		sum += column
	}
	return sum
}

// Row wraps each cell in its column, and returns the lines with a gap between columns. All have the full width.
func (c Columns) Row(cells []string, gap string) (lines []string) {
	wrapped, heights := make([][]string, len(c)), []int{1}
	for i, cell := range cells {
		wrapped[i] = Wrap(cell, c[i])
		heights = append(heights, len(wrapped[i]))
	}
	for line := range slices.Max(heights) {
		parts := make([]string, len(c))
		for i := range c {
			if line < len(wrapped[i]) {
				parts[i] = wrapped[i][line]
			}
			parts[i] = PadRight(parts[i], c[i])
		}
		lines = append(lines, strings.Join(parts, gap))
	}
	return lines
}

// Rule returns a line of dashes under each column.
func (c Columns) Rule(gap string) string {
	var dashes []string
	for _, column := range c {
		dashes = append(dashes, strings.Repeat("-", column))
	}
	return strings.Join(dashes, gap)
}
