package page

import (
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
)

type terminal struct {
	width int
	color bool
}

// ANSI styles.
const (
	bold  = "1"
	faint = "2"
)

var toneStyles = [...]string{Neutral: "", Good: "32", Bad: "1;31", Faint: faint}

// Text lays the page out for a terminal of that width.
func (p *Page) Text(width int, color bool) string {
	t := &terminal{width, color}
	lines := t.wrap(p.Title, bold)
	for _, line := range t.blocks(p.Blocks) {
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return strings.TrimLeft(strings.Join(lines, "\n"), "\n") + "\n"
}

// blocks puts an empty line before each block.
func (t *terminal) blocks(blocks []Block) (lines []string) {
	for _, b := range blocks {
		if more := b.text(t); len(more) > 0 {
			lines = append(append(lines, ""), more...)
		}
	}
	return lines
}

func (t *terminal) paint(s, style string) string {
	if !t.color || style == "" || strings.TrimSpace(s) == "" {
		return s
	}
	return "\x1b[" + style + "m" + s + "\x1b[0m"
}

// paintLines shows strong text in bold. A report has no use for the other tones.
func (t *terminal) paintLines(lines []text.Line) []string {
	painted := make([]string, len(lines))
	for i, line := range lines {
		for _, span := range line {
			if span.Tone == text.Strong {
				span.Text = t.paint(span.Text, bold)
			}
			painted[i] += span.Text
		}
	}
	return painted
}

func (t *terminal) wrap(s, style string) []string {
	lines := wrap(s, t.width)
	for i := range lines {
		lines[i] = t.paint(lines[i], style)
	}
	return lines
}

func wrap(s string, width int) []string { return text.Wrap(text.Safe(s), width) }

func (l Line) plain() string {
	var b strings.Builder
	for _, s := range l {
		b.WriteString(s.Text)
		if strings.HasPrefix(s.Link, "https:") {
			b.WriteString(" (" + s.Link + ")")
		}
	}
	return b.String()
}

func (l Lead) text(t *terminal) (lines []string) {
	style := bold
	for _, sentence := range l.Sentences {
		lines, style = append(lines, t.wrap(sentence, style)...), ""
	}
	return lines
}

func (h Heading) text(t *terminal) []string    { return t.wrap(string(h), bold) }
func (h Subheading) text(t *terminal) []string { return Heading(h).text(t) }
func (p Paragraph) text(t *terminal) []string  { return t.wrap(Line(p).plain(), "") }
func (n Note) text(t *terminal) []string       { return t.wrap(string(n), faint) }

func (l List) text(t *terminal) (lines []string) {
	for _, item := range l {
		bullet := "- "
		for _, line := range wrap(item.plain(), t.width-2) {
			lines, bullet = append(lines, bullet+line), "  "
		}
	}
	return lines
}

func (c Code) text(*terminal) (lines []string) {
	for line := range strings.Lines(text.SafeLines(c.Text)) {
		lines = append(lines, "  "+strings.TrimSuffix(line, "\n"))
	}
	return lines
}

func (f Folded) text(t *terminal) []string {
	return append(t.wrap(f.Summary, bold), t.blocks(f.Blocks)...)
}

func (f Figure) text(t *terminal) []string {
	return slices.Concat(t.wrap(f.Title, bold), f.Chart.Text(t.width, t.color), t.wrap(f.Caption, faint))
}

func (c Captioned) text(t *terminal) []string { return append(c.Table.text(t), c.Note.text(t)...) }
