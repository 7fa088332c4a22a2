// Package report writes a comparison, a sweep or an index of comparisons as text, Markdown, HTML, JSON or CSV.
//
// The first three lay out one page of rounded figures; the last two give the same figures in full. Whatever a user
// typed stays text in all five.
package report

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"example.com/queuelab/sim/report/internal/page"
)

// Format is a form in which a report can be written.
type Format string

// The formats. Each is also its file extension, except for text.
const (
	Text     Format = "text"
	JSON     Format = "json"
	CSV      Format = "csv"
	Markdown Format = "md"
	HTML     Format = "html"
)

// ParseFormat reads a format's name or its extension, in any letter case.
func ParseFormat(name string) (Format, error) {
	switch strings.ToLower(name) {
	case "text", "txt":
		return Text, nil
	case "json":
		return JSON, nil
	case "csv":
		return CSV, nil
	case "md", "markdown":
		return Markdown, nil
	case "html", "htm":
		return HTML, nil
	}
	return "", fmt.Errorf("%q is not a format; choose from text, json, csv, md and html", name)
}

// FormatOf returns the format that a file's extension stands for.
func FormatOf(path string) (Format, bool) {
	format, err := ParseFormat(strings.TrimPrefix(filepath.Ext(path), "."))
	return format, err == nil
}

// Style says how to write a report. Width, Color and Full apply to text alone.
type Style struct {
	Format Format
	Width  int // 0: 80 columns
	Color  bool
	Full   bool // every figure, and not only those of a summary
}

func (s Style) write(w io.Writer, p *page.Page) error {
	var content string
	switch s.Format {
	case Markdown:
		content = p.Markdown()
	case HTML:
		content = p.HTML()
	case Text:
		const defaultWidth, minWidth = 80, 40
		content = p.Text(max(cmp.Or(s.Width, defaultWidth), minWidth), s.Color)
	default:
		return fmt.Errorf("this report cannot be written as %q", s.Format)
	}
	_, err := io.WriteString(w, content)
	return err
}
