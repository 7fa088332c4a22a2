package page

import (
	"regexp"
	"strings"

	"example.com/queuelab/sim/kit/text"
)

// Markdown writes the page for GitHub and similar sites. Charts are drawn in characters, so that it stays one file.
func (p *Page) Markdown() string {
	page := "# " + escapeMarkdown(p.Title) + "\n\n" + markdownOf(p.Blocks) + "\n"
	if p.Back.Link != "" {
		return p.Back.markdown() + "\n\n" + page
	}
	return page
}

func markdownOf(blocks []Block) string {
	var parts []string
	for _, b := range blocks {
		if part := b.markdown(); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "\n\n")
}

var (
	markEscaper = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`,
		"<", "&lt;", ">", "&gt;", "&", "&amp;", "|", `\|`, "~", `\~`, "#", `\#`, "$", `\$`)
	listStart = regexp.MustCompile(`^(\d{1,9})([.)](?: |$))|^([-+=](?:[-+= ]|$))`)
)

func escapeMarkdown(s string) string {
	return listStart.ReplaceAllString(markEscaper.Replace(text.Safe(s)), `$1\$2$3`)
}

func (s Span) markdown() string {
	content := escapeMarkdown(s.Text)
	// Inside backticks nothing can be escaped, so text that could end a cell or look like a tag is not put in them.
	if s.Code && s.Text != "" && !strings.ContainsAny(s.Text, "`|<\\") {
		content = "`" + text.Safe(s.Text) + "`"
	}
	if s.Link != "" {
		return "[" + content + "](" + s.Link + ")"
	}
	return content
}

func (l Line) markdown() string {
	var b strings.Builder
	for _, s := range l {
		b.WriteString(s.markdown())
	}
	return strings.TrimSpace(b.String())
}

func strong(markdown string) string {
	markdown = strings.TrimSpace(markdown)
	if markdown == "" {
		return ""
	}
	return "**" + markdown + "**"
}

func (l Lead) markdown() string {
	first, others := escapeMarkdown(l.Sentences[0]), escapeMarkdown(strings.Join(l.Sentences[1:], " "))
	return strings.TrimSpace(strong(first) + " " + others)
}

func (h Subheading) markdown() string { return "#" + Heading(h).markdown() }
func (h Heading) markdown() string    { return "## " + escapeMarkdown(string(h)) }
func (p Paragraph) markdown() string  { return Line(p).markdown() }
func (n Note) markdown() string       { return Plain(string(n)).markdown() }

func (l List) markdown() string {
	items := make([]string, len(l))
	for i, item := range l {
		items[i] = "- " + item.markdown()
	}
	return strings.Join(items, "\n")
}

func (c Code) markdown() string { return text.Fenced(c.Language, text.SafeLines(c.Text)) }

func (f Folded) markdown() string {
	return "<details>\n<summary>" + escapeHTML(f.Summary) + "</summary>\n\n" + markdownOf(f.Blocks) + "\n\n</details>"
}

func (f Figure) markdown() string {
	const width = 88
	lines := f.Chart.Text(width, false)
	if len(lines) == 0 {
		return ""
	}
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	drawing := Code{"text", strings.Join(lines, "\n")}
	return strong(escapeMarkdown(f.Title)) + "\n\n" + markdownOf([]Block{drawing, Note(f.Caption)})
}

func (tb Table) markdown() string {
	row := func(cells []Cell) string {
		line := "|"
		for _, c := range cells {
			content := c.markdown()
			if c.Tone == Bad {
				content = strong(content)
			}
			if note := escapeMarkdown(c.Note); note != "" && tb.Words {
				content += "<br>*" + note + "*"
			} else if note != "" {
				content += " " + note
			}
			line += " " + content + " |"
		}
		return line
	}
	alignment := " ---: |"
	if tb.Words {
		alignment = " --- |"
	}
	lines := []string{row(tb.Head), "| --- |" + strings.Repeat(alignment, len(tb.Head)-1)}
	for _, r := range tb.Rows {
		if r.Cells != nil {
			lines = append(lines, row(r.Cells))
		} else if r.Group != "" {
			lines = append(lines, "| "+strong(escapeMarkdown(r.Group))+" |"+strings.Repeat(" |", len(tb.Head)-1))
		}
	}
	return strings.Join(lines, "\n")
}

func (c Captioned) markdown() string { return markdownOf([]Block{c.Table, c.Note}) }
