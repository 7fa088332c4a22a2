// Package page holds a document as blocks, and writes it for a terminal, as Markdown or as HTML.
//
// Every string in a block is plain text, except [Prose]. Each writer escapes it in its own way, so that nothing a
// user typed can become markup.
package page

import "strings"

// Page is a document.
type Page struct {
	Title  string
	Back   Span // a link above the title, if it has one
	Blocks []Block
}

// Add appends blocks.
func (p *Page) Add(blocks ...Block) { p.Blocks = append(p.Blocks, blocks...) }

// Block is a part of a page, which writes itself in each of the three formats.
type Block interface {
	text(*terminal) []string
	markdown() string
	html(*strings.Builder)
}

// Span is a part of a line.
type Span struct {
	Text string
	Link string // not escaped in Markdown, so never a user's unchecked text
	Code bool
}

// Line is the spans of one paragraph.
type Line []Span

// Plain makes a line of one span.
func Plain(text string) Line { return Line{{Text: text}} }

// Lead is the finding. Its first sentence stands out.
type Lead struct {
	Sentences []string
	Variants  []string // on a web page each has its colour, wherever a sentence has it [Quoted]
}

// Quoted marks a name in a sentence.
func Quoted(name string) string { return "“" + name + "”" }

// Heading starts a section.
type Heading string

// Subheading starts a part of a section.
type Subheading string

// Paragraph is running text.
type Paragraph Line

// Note is small print.
type Note string

// Prose is a user's Markdown. Its HTML, images and unsafe links are shown as text.
type Prose string

// List has a bullet for each line.
type List []Line

// Code is text that keeps its layout.
type Code struct{ Language, Text string }

// Folded is detail that a reader opens if they want it.
type Folded struct {
	Summary string
	Blocks  []Block
	Aside   bool // it is printed only if it was opened
}

// Figure is a titled chart.
type Figure struct {
	Title, Caption string
	Chart          Chart
}

// Chart draws itself. It escapes its own text.
type Chart interface {
	HTML(title string) string
	// Text draws in characters. With color it may use ANSI colours.
	Text(width int, color bool) []string
}

// Table has a heading for each column and each row.
type Table struct {
	Head []Cell
	Rows []Row
	// Words is set if the cells hold phrases, which wrap and are aligned left. Figures are aligned right.
	Words bool
}

// Transposed turns the rows of a table without groups into its columns.
func (tb Table) Transposed() Table {
	turned := Table{Head: []Cell{tb.Head[0]}, Words: tb.Words}
	for _, head := range tb.Head[1:] {
		turned.Rows = append(turned.Rows, Row{Cells: []Cell{head}})
	}
	for _, row := range tb.Rows {
		turned.Head = append(turned.Head, row.Cells[0])
		for i, cell := range row.Cells[1:] {
			turned.Rows[i].Cells = append(turned.Rows[i].Cells, cell)
		}
	}
	return turned
}

// Captioned is a table with its note directly below it.
type Captioned struct {
	Table Table
	Note  Note
}

// Row is a row of a table, or with Group alone a heading over the rows that follow.
type Row struct {
	Group string
	Cells []Cell
}

// Cell is a cell of a table.
type Cell struct {
	Span
	Note    string // after the text, less prominent: an interval, or evidence
	Tone    Tone
	Variant int // from 1: the cell carries that variant's colour
}

// Text makes a plain cell.
func Text(text string) Cell { return Cell{Span: Span{Text: text}} }

// Tone colours a cell. The text must say the same without it.
type Tone uint8

// The tones.
const (
	Neutral Tone = iota
	Good
	Bad
	Faint
)
