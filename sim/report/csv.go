package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/study"
)

// textCell keeps a spreadsheet from taking a user's text for a formula.
func textCell(s string) string {
	s = text.Safe(s)
	if start := strings.TrimLeft(s, " "); start != "" && strings.ContainsRune("=+-@＝＋－＠", []rune(start)[0]) {
		return "'" + s
	}
	return s
}

func numberCell(f model.Figure) string {
	if !f.Known {
		return ""
	}
	return plainNumber(f.Value)
}

// figureColumns names a column for each measure, then pricesDate and atLeast, then the ends of any intervals.
func figureColumns(measures []measure, intervals bool) []string {
	var names, bounds []string
	for _, m := range measures {
		name := textCell(m.path())
		names = append(names, name)
		if intervals {
			bounds = append(bounds, name+"Low", name+"High")
		}
	}
	return append(append(names, "pricesDate", "atLeast"), bounds...)
}

func figureCells(measures []measure, intervals bool, prices *study.Prices, estimate func(measure) study.Estimate) []string {
	var cells, bounds, atLeast []string
	for _, m := range measures {
		e := estimate(m)
		cells = append(cells, numberCell(e.Figure))
		if e.AtLeast {
			atLeast = append(atLeast, m.path())
		}
		if low, high, ok := e.Interval(); ok && intervals {
			bounds = append(bounds, plainNumber(low), plainNumber(high))
		} else if intervals {
			bounds = append(bounds, "", "")
		}
	}
	return append(append(cells, prices.Date(), textCell(strings.Join(atLeast, " "))), bounds...)
}

// writeCSV gives a row for each variant, and below them one for each of their entities.
func (r *Run) writeCSV(w io.Writer) error {
	columns, intervals := allOverall(), variantList(r.Variants).replications() > 1
	rows := [][]string{append([]string{"variant", "entity", "overloaded"}, figureColumns(columns, intervals)...)}
	add := func(v *study.Variant, entity string, overloaded bool) {
		rows = append(rows, append([]string{textCell(v.Scenario.Variant), textCell(entity), strconv.FormatBool(overloaded)},
			figureCells(columns, intervals, r.Prices, func(m measure) study.Estimate { return v.Estimate(entity, m.metric) })...))
	}
	for _, v := range r.Variants {
		add(v, "", v.Overloaded())
	}
	for _, v := range r.Variants {
		for i := range v.First.Entities {
			name := v.First.Entities[i].Name
			add(v, name, v.IsOverloaded(name))
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
