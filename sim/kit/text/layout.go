package text

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	table "github.com/yuin/goldmark/extension/ast"
)

// Lines lays the Markdown out for a terminal. Ordinary text gets the tone.
func (t Tree) Lines(tone Tone, width int) []Line { return t.lines(t.Root, tone, width) }

func (t Tree) lines(node ast.Node, tone Tone, width int) (lines []Line) {
	switch node := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		return t.paragraphLines(node, tone, width)
	case *ast.Heading:
		return t.paragraphLines(node, Strong, width)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return t.codeLines(t.Source(node), width)
	case *ast.ThematicBreak:
		return []Line{{{"───", Faint}}}
	case *ast.List:
		return t.listLines(node, tone, width)
	case *table.TableHeader, *table.TableRow:
		var cells []string
		for cell := range Children(node) {
			cells = append(cells, t.marked(nil, cell, tone).String())
		}
		return NewLine(tone, strings.Join(cells, " | ")).wrap(width, atSpaces)
	}
	for child := range Children(node) {
		if len(lines) > 0 && node == t.Root {
			lines = append(lines, nil)
		}
		lines = append(lines, t.lines(child, tone, width)...)
	}
	return lines
}

func (t Tree) listLines(list *ast.List, tone Tone, width int) (lines []Line) {
	if width < minWidth { // Nested too deeply to indent any further.
		return []Line{{{"…", Faint}}}
	}
	number := list.Start
	for item := range Children(list) {
		bullet := "• "
		if list.IsOrdered() {
			bullet = strconv.Itoa(number) + ". "
		} else if t.dialect == ScenarioDialect {
			bullet = "- "
		}
		if inner := t.lines(item, tone, width-Width(bullet)); len(inner) > 0 || t.dialect == BankDialect {
			lines = append(lines, hang(Span{bullet, tone}, inner)...)
		}
		number++
	}
	return lines
}

// codeLines keeps every space. A screen must break a long line, and marks the rest of it. A report leaves it whole.
func (t Tree) codeLines(code string, width int) (lines []Line) {
	if t.dialect == ScenarioDialect {
		for line := range strings.Lines(SafeLines(code)) {
			lines = append(lines, Line{{"  " + strings.TrimSuffix(line, "\n"), Code}})
		}
		return lines
	}
	for rest := range strings.SplitSeq(Clean(strings.TrimRight(code, "\n")), "\n") {
		for gutter := "│ "; gutter == "│ " || rest != ""; gutter = "│ » " {
			head := nonEmptyPrefix(rest, max(width-Width(gutter), minWidth))
			lines, rest = append(lines, Line{{gutter, Faint}, {head, Code}}), rest[len(head):]
		}
	}
	return lines
}

func (t Tree) paragraphLines(node ast.Node, tone Tone, width int) []Line {
	isHeading := node.Kind() == ast.KindHeading
	switch {
	case t.dialect == ScenarioDialect:
		return t.marked(nil, node, tone).wrap(width, atSpaces)
	case !isHeading && t.isTypedTable(node):
		return Line{{fitTypedTable(Clean(t.Source(node)), width), tone}}.wrap(width, atUnicodeBreaks)
	}
	return t.styled(nil, node, tone).wrap(width, atUnicodeBreaks)
}

// fitTypedTable wraps the cells of a table that is too wide. Any other table stays as it was typed.
func fitTypedTable(typed string, width int) string {
	const gap = " | "
	var rows [][]string
	widest := 0
	for line := range strings.Lines(typed) {
		line = strings.TrimSpace(line)
		cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
		if len(rows) > 0 && len(cells) != len(rows[0]) {
			return typed
		}
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
			if len(rows) == 1 && strings.Trim(line, "|-: ") == "" {
				cells[i] = "-" // The rule under the header takes any width.
			}
		}
		rows, widest = append(rows, cells), max(widest, Width(line))
	}
	columns, ok := FitColumns(rows, width-len(gap)*len(rows[0])-1)
	if widest <= width || !ok {
		return typed
	}
	var lines []string
	for i, row := range rows {
		if i == 1 && strings.Trim(strings.Join(row, ""), "-") == "" {
			lines = append(lines, columns.Rule(gap))
		} else {
			lines = append(lines, columns.Row(row, gap)...)
		}
	}
	return "| " + strings.Join(lines, " |\n| ") + " |"
}

// styled appends the text under a node, and shows code, emphasis and addresses by their tones.
func (t Tree) styled(line Line, parent ast.Node, tone Tone) Line {
	for node := range Children(parent) {
		switch node := node.(type) {
		case *ast.Text:
			words := strings.ReplaceAll(Clean(t.unescaped(node)), "\n", " ")
			if node.HardLineBreak() {
				words += "\n"
			} else if node.SoftLineBreak() {
				words += " "
			}
			line = append(line, Span{words, tone})
		case *ast.CodeSpan:
			line = t.styled(line, node, Code)
		case *ast.Emphasis:
			for _, span := range t.styled(nil, node, Strong) {
				if span.Tone == Code { // Otherwise a name in bold code would not stand out from other code.
					span.Tone = Strong
				}
				line = append(line, span)
			}
		case *ast.Link, *ast.Image:
			line = t.styled(line, node, tone)
			if address := t.address(node); address != t.Plain(node) {
				line = line.Add(Faint, " ("+address+")")
			}
		}
	}
	return line
}

// marked appends the text under a node in one tone, with code in backticks. Only a bold term that opens it stands out.
func (t Tree) marked(line Line, parent ast.Node, tone Tone) Line {
	for node := range Children(parent) {
		words, address := t.Plain(node), t.address(node)
		emphasis, isEmphasis := node.(*ast.Emphasis)
		switch {
		case isEmphasis && emphasis.Level == 2 && line == nil:
			line = t.marked(line, node, Strong)
		case isEmphasis:
			line = t.marked(line, node, tone)
		case node.Kind() == ast.KindCodeSpan:
			line = line.Add(tone, "`"+words+"`")
		case address != "" && address != words:
			line = line.Add(tone, words+" ("+address+")")
		default:
			line = line.Add(tone, words)
		}
	}
	return line
}
