package glossary

import (
	"slices"
	"strings"
	"sync"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/yamlfile"
)

// A section of the cheat sheet is a table if it has a header, and otherwise a list.
type section struct {
	title, header phrase
	rows          []row
}

type row struct {
	phrase
	rules []string // of docs/azure
}

var (
	sheetTitle = phrase{"Cheat sheet: Azure Service Bus and Storage queues", "สรุปก่อนสอบ: Azure Service Bus และ Storage queue"}
	sheetEnd   = phrase{"For any term, run `quiz lookup TERM`.", "ดูความหมายของแต่ละคำได้ด้วย `quiz lookup TERM --lang th`"}
)

// CheatSheet returns what to read just before the exam.
func (l Layout) CheatSheet() ([]string, error) {
	sections, err := loadSections()
	if err != nil {
		return nil, err
	}
	lines := l.heading(l.say(sheetTitle))
	for _, s := range sections {
		lines = append(append(lines, ""), l.heading(l.say(s.title))...)
		if s.header.english != "" {
			lines = append(lines, l.table(s)...)
			continue
		}
		for _, r := range s.rows {
			lines = append(lines, l.hang("- ", l.say(r.phrase))...)
		}
	}
	return l.withNotice(append(append(lines, ""), l.hang("", l.say(sheetEnd))...)), nil
}

func (l Layout) table(s section) (lines []string) {
	const gap = "   "
	rows := [][]string{l.cells(s.header)}
	for _, r := range s.rows {
		rows = append(rows, l.cells(r.phrase))
	}
	columns, ok := text.FitColumns(rows, l.Width-len(gap)*(len(rows[0])-1))
	if !ok {
		return l.stacked(rows[0], rows[1:])
	}
	lines = append(columns.Row(rows[0], gap), columns.Rule(gap))
	// Where a first cell wraps, only an empty line shows where the next row starts.
	spaced := slices.ContainsFunc(rows, func(cells []string) bool { return text.Width(cells[0]) > columns[0] })
	for i, cells := range rows[1:] {
		if spaced && i > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, columns.Row(cells, gap)...)
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines
}

// stacked is a table for a narrow window: the first cell of each row, and under it the others with their headers.
func (l Layout) stacked(header []string, rows [][]string) (lines []string) {
	for _, cells := range rows {
		lines = append(lines, l.hang("", cells[0])...)
		for i := 1; i < len(cells); i++ {
			if cells[i] != emptyCell {
				lines = append(lines, l.hang("  ", header[i]+": "+cells[i])...)
			}
		}
	}
	return lines
}

const emptyCell = "-"

func (l Layout) cells(p phrase) []string { return strings.Split(l.say(p), " | ") }

var loadSections = sync.OnceValues(func() ([]section, error) {
	rowFields := append(yamlfile.Within(func(r *row) *phrase { return &r.phrase }, phraseFields()...),
		yamlfile.Key("rules", "Rules of docs/azure.", yamlfile.List(yamlfile.Text()), func(r *row) *[]string { return &r.rules }))
	rows := yamlfile.List(yamlfile.Table[row]{What: "a row", Fields: rowFields}.Type())
	return decodeFile("cheatsheet.yaml", yamlfile.List(yamlfile.Table[section]{What: "a section", Fields: []yamlfile.Field[section]{
		yamlfile.Key("title", "The heading.", phraseType(), func(s *section) *phrase { return &s.title }).Required(),
		yamlfile.Key("header", "The names of the columns.", phraseType(), func(s *section) *phrase { return &s.header }),
		yamlfile.Key("rows", "The rows or items.", rows, func(s *section) *[]row { return &s.rows }).Required(),
	}}.Type()))
})
