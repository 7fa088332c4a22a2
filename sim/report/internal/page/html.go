package page

import (
	_ "embed"
	"fmt"
	"html"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/report/internal/chart"
)

//go:embed page.css
var styleSheet string

// The Content-Security-Policy blocks every script and request, in case the escaping misses something.
const htmlTemplate = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>%s · QueueLab</title>
<style>
%s%s</style>
</head>
<body>
<main>
%s</main>
<footer>Made by QueueLab, a simulator. Figures are simulated, not measured on Azure. Not affiliated with Microsoft.</footer>
</body>
</html>
`

// HTML writes the page as one file that needs no network and no script.
func (p *Page) HTML() string {
	var b strings.Builder
	if p.Back.Link != "" {
		b.WriteString("<nav>" + p.Back.markup() + "</nav>\n")
	}
	b.WriteString("<h1>" + escapeHTML(p.Title) + "</h1>\n")
	for _, block := range p.Blocks {
		block.html(&b)
	}
	return fmt.Sprintf(htmlTemplate, escapeHTML(p.Title), styleSheet, chart.StyleSheet(), b.String())
}

func escapeHTML(s string) string { return html.EscapeString(text.Safe(s)) }

func (s Span) markup() string {
	content := escapeHTML(s.Text)
	if s.Code {
		content = "<code>" + strings.ReplaceAll(content, ".", ".<wbr>") + "</code>"
	}
	if s.Link != "" {
		return `<a href="` + escapeHTML(s.Link) + `">` + content + "</a>"
	}
	return content
}

func (l Line) markup() string {
	var b strings.Builder
	for _, s := range l {
		b.WriteString(s.markup())
	}
	return b.String()
}

func (l Lead) html(b *strings.Builder) {
	var pairs []string
	for i, name := range l.Variants {
		pairs = append(pairs, escapeHTML(Quoted(name)), chart.Named(i, name))
	}
	names := strings.NewReplacer(pairs...)
	b.WriteString(`<div class="finding">`)
	for _, sentence := range l.Sentences {
		b.WriteString("<p>" + names.Replace(escapeHTML(sentence)) + "</p>")
	}
	b.WriteString("</div>\n")
}

func (h Heading) html(b *strings.Builder) { b.WriteString("<h2>" + escapeHTML(string(h)) + "</h2>\n") }
func (h Subheading) html(b *strings.Builder) {
	b.WriteString("<h3>" + escapeHTML(string(h)) + "</h3>\n")
}
func (p Paragraph) html(b *strings.Builder) { b.WriteString("<p>" + Line(p).markup() + "</p>\n") }

func (n Note) html(b *strings.Builder) {
	if n != "" {
		b.WriteString(`<p class="note">` + escapeHTML(string(n)) + "</p>\n")
	}
}

func (l List) html(b *strings.Builder) {
	b.WriteString("<ul>\n")
	for _, item := range l {
		b.WriteString("<li>" + item.markup() + "</li>\n")
	}
	b.WriteString("</ul>\n")
}

func (c Code) html(b *strings.Builder) {
	b.WriteString("<pre><code>" + html.EscapeString(strings.TrimRight(text.SafeLines(c.Text), "\n")) + "</code></pre>\n")
}

func (f Folded) html(b *strings.Builder) {
	class := ""
	if f.Aside {
		class = ` class="aside"`
	}
	b.WriteString("<details" + class + "><summary>" + escapeHTML(f.Summary) + "</summary>\n")
	for _, block := range f.Blocks {
		block.html(b)
	}
	b.WriteString("</details>\n")
}

func (f Figure) html(b *strings.Builder) {
	b.WriteString("<figure><figcaption>" + escapeHTML(f.Title) + "</figcaption>\n" + f.Chart.HTML(f.Title) + "\n")
	Note(f.Caption).html(b)
	b.WriteString("</figure>\n")
}

// On a phone, a table of words becomes a card for each row, and one of figures scrolls inside its frame.
func (tb Table) html(b *strings.Builder) {
	class := "figures"
	if tb.Words {
		class = "words"
	}
	fmt.Fprintf(b, `<div class="table" tabindex="0"><table class="%s columns-%d">`+"\n<thead><tr>", class, min(len(tb.Head), 7))
	for _, c := range tb.Head {
		b.WriteString(c.element("th", ` scope="col"`))
	}
	b.WriteString("</tr></thead>\n<tbody>\n")
	for _, row := range tb.Rows {
		if row.Cells == nil {
			const group = `<tr class="group"><th colspan="%d"><span>%s</span></th></tr>` + "\n"
			fmt.Fprintf(b, group, len(tb.Head), escapeHTML(row.Group))
			continue
		}
		b.WriteString("<tr>" + row.Cells[0].element("th", ` scope="row"`))
		for i, c := range row.Cells[1:] {
			label := ""
			if tb.Words {
				label = ` data-label="` + escapeHTML(tb.Head[i+1].Text) + `"`
			}
			b.WriteString(c.element("td", label))
		}
		b.WriteString("</tr>\n")
	}
	b.WriteString("</tbody></table></div>\n")
}

func (c Cell) element(tag, attributes string) string {
	content := c.markup()
	if c.Variant > 0 {
		content = chart.Key(c.Variant-1) + content
	}
	if c.Note != "" {
		content += " <small>" + escapeHTML(c.Note) + "</small>"
	}
	attributes += [...]string{Neutral: "", Good: ` class="good"`, Bad: ` class="bad"`, Faint: ` class="faint"`}[c.Tone]
	return "<" + tag + attributes + ">" + content + "</" + tag + ">"
}

func (c Captioned) html(b *strings.Builder) {
	c.Table.html(b)
	c.Note.html(b)
}
