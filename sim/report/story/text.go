package story

import (
	"io"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/report/internal/ordered"
)

// Row is one line of a chapter that has been laid out.
type Row struct {
	Margin string // spaces, with the time if a step begins here
	Text   string
	Role   Role
}

// Role says what a [Row] is, so that a screen can give it a look.
type Role uint8

// The roles.
const (
	Body      Role = iota // a step, or an empty line
	Heading               // of the chapter or of a part
	Variant               // names the variants of the story below
	Ending                // of a story
	BadEnding             // of one whose worst fate is [Fate.Bad]
	Aside                 // an underline or a link
)

// Style says how [Write] lays text out.
type Style struct {
	Width int  // in columns; 0 wraps nothing
	Color bool // use a terminal's escape codes
}

// Write prints chapters as timelines.
func Write(w io.Writer, chapters []Chapter, style Style) error {
	codes := map[Role]string{Heading: "1", Variant: "1;36", Ending: "1", BadEnding: "1;31", Aside: "2"}
	var b strings.Builder
	for i, chapter := range chapters {
		if i > 0 {
			b.WriteString("\n\n")
		}
		for _, row := range chapter.Rows(style.Width) {
			if code := codes[row.Role]; style.Color && code != "" {
				row.Text = "\x1b[" + code + "m" + row.Text + "\x1b[0m"
			}
			b.WriteString(row.Margin + row.Text + "\n")
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// Rows lays the chapter out in a width; 0 wraps nothing. Links come last. They and commands are never broken across lines.
func (c *Chapter) Rows(width int) []Row {
	p := layout{width: width}
	p.paragraph("", c.Heading, Heading)
	underline := text.Width(c.Heading)
	if width > 0 {
		underline = min(underline, width)
	}
	p.rows = append(p.rows, Row{Text: strings.Repeat("─", underline), Role: Aside})
	column := 0
	for _, s := range c.Stories {
		for _, part := range s.Parts {
			for _, step := range part.Steps {
				column = max(column, len(step.Time))
			}
		}
	}
	for i, s := range c.Stories {
		if i > 0 {
			p.rows = append(p.rows, Row{})
		}
		if len(c.Stories) > 1 || !slices.Equal(s.Variants, []string{defaultVariant}) {
			p.paragraph("", "In "+text.List(s.Variants, "and")+":", Variant)
		}
		p.story(s, column)
	}
	links := c.links()
	if len(links) > 0 {
		p.rows = append(p.rows, Row{})
		p.paragraph("", "Microsoft's pages on these rules:", Aside)
	}
	for _, link := range links {
		p.rows = append(p.rows, Row{Text: link.URL, Role: Aside})
	}
	return p.rows
}

// links leaves out the general pages if some story has a particular one.
func (c *Chapter) links() []Link {
	var particular, general []Link
	for _, s := range c.Stories {
		if s.generalLink {
			general = append(general, s.Links...)
		} else {
			particular = append(particular, s.Links...)
		}
	}
	if len(particular) == 0 {
		return ordered.Distinct(general)
	}
	return ordered.Distinct(particular)
}

type layout struct {
	width int
	rows  []Row
}

func (p *layout) story(s Story, column int) {
	for _, part := range s.Parts {
		if part.Title != "" {
			p.paragraph("  ", part.Title+":", Heading)
		}
		for _, step := range part.Steps {
			p.paragraph("  "+text.PadLeft(step.Time, column)+"  ", step.Text, Body)
		}
	}
	role := Ending
	if len(s.Fates) > 0 && s.Fates[0].Bad() {
		role = BadEnding
	}
	p.paragraph("  ", s.Ending, role)
	label := "Try: "
	for _, c := range s.Cures {
		if c.Command != "" { // on one line, so that it can be pasted
			p.rows = append(p.rows, Row{"  " + label, c.Command, Body})
			label = " or: "
		}
	}
}

// paragraph adds text after a margin, under which further lines are indented.
func (p *layout) paragraph(margin, paragraph string, role Role) {
	lines := []string{paragraph}
	if p.width > 0 {
		lines = text.Wrap(paragraph, p.width-len(margin))
	}
	for _, line := range lines {
		p.rows = append(p.rows, Row{margin, line, role})
		margin = strings.Repeat(" ", len(margin))
	}
}
