package page

import (
	"fmt"
	"html"
	"strings"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"

	"example.com/queuelab/sim/kit/text"
)

// Term is a name with its description, which is plain text or one line of a user's Markdown.
type Term struct{ Name, Text, Markdown string }

// Terms lists names with their descriptions.
func Terms(terms []Term) Prose {
	var b strings.Builder
	for _, t := range terms {
		b.WriteString("- " + strong(escapeMarkdown(t.Name)) + " " + escapeMarkdown(t.Text) + t.Markdown + "\n")
	}
	return Prose(b.String())
}

// proseTree writes a user's Markdown again as HTML or Markdown, using only the kinds of node that are harmless.
type proseTree struct{ text.Tree }

func (p Prose) parse() proseTree {
	const maxLength = 64 << 10 // Markdown takes quadratic time at worst, and the page holds the whole scenario anyway.
	return proseTree{text.ParseTree(text.SafeLines(fmt.Sprintf("%.*s", maxLength, string(p))), text.ScenarioDialect)}
}

func (p Prose) text(t *terminal) []string { return t.paintLines(p.parse().Lines(text.Normal, t.width)) }

func (p Prose) html(b *strings.Builder) {
	if tree := p.parse(); tree.Root.HasChildren() {
		b.WriteString(`<div class="prose">` + tree.html(tree.Root) + "</div>\n")
	}
}

func (p Prose) markdown() string {
	tree := p.parse()
	return tree.markdown(tree.Root)
}

func children(parent ast.Node, write func(ast.Node) string, separator string) string {
	var parts []string
	for child := range text.Children(parent) {
		parts = append(parts, write(child))
	}
	return strings.Join(parts, separator)
}

// span flattens a piece of text, code, a link or an image.
func (t proseTree) span(node ast.Node) Span {
	words, url := t.Link(node)
	return Span{Text: words, Link: url, Code: node.Kind() == ast.KindCodeSpan}
}

var proseTags = map[ast.NodeKind]string{
	ast.KindParagraph: "p", ast.KindHeading: "h3", ast.KindBlockquote: "blockquote", ast.KindListItem: "li",
	tables.KindTable: "table", tables.KindTableHeader: "tr", tables.KindTableRow: "tr", tables.KindTableCell: "td",
}

func (t proseTree) html(node ast.Node) string {
	tag := proseTags[node.Kind()]
	switch n := node.(type) {
	case *ast.Document, *ast.TextBlock:
		return children(n, t.html, "")
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		return "<pre><code>" + html.EscapeString(t.Source(n)) + "</code></pre>"
	case *ast.Emphasis:
		tag = [...]string{1: "em", 2: "strong"}[n.Level]
	case *ast.List:
		tag = "ul"
		if n.IsOrdered() {
			tag = "ol"
		}
	}
	if tag == "" {
		return t.span(node).markup()
	}
	return "<" + tag + ">" + children(node, t.html, "") + "</" + tag + ">"
}

func (t proseTree) markdown(node ast.Node) string {
	indented := func(first, others string) string {
		return first + strings.ReplaceAll(children(node, t.markdown, "\n\n"), "\n", "\n"+others)
	}
	switch n := node.(type) {
	case *ast.Document:
		return children(n, t.markdown, "\n\n")
	case *ast.Paragraph, *ast.TextBlock, *tables.TableCell:
		// An exclamation mark that ends one span must not turn the link after it into an image.
		return strings.ReplaceAll(children(n, t.markdown, ""), "![", `\![`)
	case *ast.Heading:
		return "### " + escapeMarkdown(t.Plain(n))
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		return Code{Text: t.Source(n)}.markdown()
	case *ast.Blockquote:
		return indented("> ", "> ")
	case *ast.List, *tables.Table:
		return children(n, t.markdown, "\n")
	case *ast.ListItem:
		if list, ok := n.Parent().(*ast.List); ok && list.IsOrdered() {
			return indented("1. ", "   ")
		}
		return indented("- ", "  ")
	case *tables.TableHeader:
		return "| " + children(n, t.markdown, " | ") + " |\n|" + strings.Repeat(" --- |", n.ChildCount())
	case *tables.TableRow:
		return "| " + children(n, t.markdown, " | ") + " |"
	case *ast.Emphasis:
		stars := strings.Repeat("*", n.Level)
		return stars + children(n, t.markdown, "") + stars
	}
	return t.span(node).markdown()
}
