package text

import (
	"bufio"
	"html"
	"iter"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	ghtml "github.com/yuin/goldmark/renderer/html"
	gtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// A Dialect is the part of CommonMark that a kind of text may use, and how it looks in a terminal.
// No dialect has raw HTML, which would hide List<T>, or underlined headings, which would turn the text above a rule into one.
type Dialect uint8

const (
	// BankDialect is for the texts of a question bank. It adds horizontal rules, and a table stays as it was typed.
	BankDialect Dialect = iota
	// ScenarioDialect is for a scenario's about. It adds quotes, tables, link definitions and links in angle brackets.
	// Reports are often read without colour, so code keeps its backticks.
	ScenarioDialect
)

var converters = [...]func() goldmark.Markdown{
	BankDialect: newConverter(parser.WithBlockParsers(util.Prioritized(parser.NewThematicBreakParser(), 200))),
	ScenarioDialect: newConverter(
		parser.WithBlockParsers(util.Prioritized(parser.NewBlockquoteParser(), 800)),
		parser.WithInlineParsers(util.Prioritized(parser.NewAutoLinkParser(), 300)),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 200)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	),
}

// newConverter adds a dialect's own syntax to what all have. The priorities are goldmark's defaults.
func newConverter(syntax ...parser.Option) func() goldmark.Markdown {
	return sync.OnceValue(func() goldmark.Markdown {
		p := parser.NewParser(
			parser.WithBlockParsers(
				util.Prioritized(parser.NewListParser(), 300),
				util.Prioritized(parser.NewListItemParser(), 400),
				util.Prioritized(parser.NewCodeBlockParser(), 500),
				util.Prioritized(parser.NewATXHeadingParser(), 600),
				util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
				util.Prioritized(parser.NewParagraphParser(), 1000),
			),
			parser.WithInlineParsers(
				util.Prioritized(parser.NewCodeSpanParser(), 100),
				util.Prioritized(parser.NewLinkParser(), 200),
				util.Prioritized(parser.NewEmphasisParser(), 500),
			),
		)
		p.AddOptions(syntax...)
		return goldmark.New(goldmark.WithParser(p), goldmark.WithRendererOptions(ghtml.WithWriter(textWriter)))
	})
}

// backslashKeeper shows a backslash before a round bracket, which CommonMark would drop.
// People who type \(x\) mean a formula or a pattern, and not (x).
type backslashKeeper struct{ ghtml.Writer }

var (
	textWriter       = backslashKeeper{ghtml.DefaultWriter}
	backslashDoubler = strings.NewReplacer(`\\`, `\\`, `\(`, `\\(`, `\)`, `\\)`)
)

func (k backslashKeeper) Write(out util.BufWriter, source []byte) {
	k.Writer.Write(out, []byte(backslashDoubler.Replace(string(source))))
}

// A Tree is parsed Markdown.
type Tree struct {
	Root    ast.Node
	source  []byte
	dialect Dialect
}

// loneMark is a whole text that Markdown would take for an empty list or heading, such as the option "1)".
var loneMark = regexp.MustCompile(`^(?:\d+[.)]|[-+*]|#+)$`)

// ParseTree reads Markdown in a dialect.
func ParseTree(markdown string, dialect Dialect) Tree {
	if dialect == BankDialect {
		markdown = loneMark.ReplaceAllStringFunc(markdown, escapeLineStart)
	}
	source := []byte(markdown)
	return Tree{converters[dialect]().Parser().Parse(gtext.NewReader(source)), source, dialect}
}

// Children yields the nodes directly under a node.
func Children(parent ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
			if !yield(node) {
				return
			}
		}
	}
}

// Source returns the lines of a block as they were typed.
func (t Tree) Source(block ast.Node) string { return string(block.Lines().Value(t.source)) }

// Plain returns the words under a node, with no marks and a space for each line break. They are not yet [Safe].
func (t Tree) Plain(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Text:
		if node.SoftLineBreak() || node.HardLineBreak() {
			return t.unescaped(node) + " "
		}
		return t.unescaped(node)
	case *ast.AutoLink:
		return string(node.Label(t.source))
	}
	var plain strings.Builder
	for child := range Children(node) {
		plain.WriteString(t.Plain(child))
	}
	return plain.String()
}

// unescaped replaces each escape and entity with its character.
func (t Tree) unescaped(node *ast.Text) string {
	switch typed := node.Value(t.source); {
	case node.IsRaw():
		return string(typed)
	case t.dialect == BankDialect:
		return decode(typed, textWriter)
	default:
		return decode(typed, ghtml.DefaultWriter)
	}
}

// decode goes by way of HTML, which reads each escape and entity once, and gives the characters that an export shows.
func decode(typed []byte, writer ghtml.Writer) string {
	var page strings.Builder
	out := bufio.NewWriter(&page)
	writer.Write(out, typed)
	_ = out.Flush() // A Builder cannot fail.
	return html.UnescapeString(page.String())
}

// address returns where a link or an image leads, or "" for any other node.
func (t Tree) address(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Link:
		return decode(node.Destination, ghtml.DefaultWriter)
	case *ast.Image:
		return decode(node.Destination, ghtml.DefaultWriter)
	case *ast.AutoLink:
		return string(node.URL(t.source))
	}
	return ""
}

var (
	webAddress     = regexp.MustCompile(`^(?i)https?://[^\s<>"\\]+$`)
	addressEscaper = strings.NewReplacer("(", "%28", ")", "%29", "|", "%7C")
)

// Link returns the words of an inline node, and the address on the web that it links to, if any. Any other address
// could be harmful to follow, so it is added to the words.
func (t Tree) Link(node ast.Node) (words, url string) {
	words, address := t.Plain(node), t.address(node)
	switch {
	case webAddress.MatchString(address):
		return words, addressEscaper.Replace(address)
	case address != "" && address != words:
		return words + " (" + address + ")", ""
	}
	return words, ""
}

// isTypedTable reports whether a paragraph of a bank is a table.
func (t Tree) isTypedTable(paragraph ast.Node) bool {
	return t.dialect == BankDialect && strings.HasPrefix(t.Source(paragraph), "|")
}

// Fenced returns code as a Markdown block, in a fence longer than any that it holds.
func Fenced(language, code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimRight(code, "\n") + "\n" + fence
}
