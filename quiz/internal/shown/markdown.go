package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"

	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/sim/kit/text"
)

// addSample gives C# and Python one name each. Any other language keeps the name that it was given.
func (s *Shown) addSample(source, where, language, code string) {
	if known, err := sandbox.ParseLanguage(language); err == nil {
		language = string(known)
	}
	s.Samples = append(s.Samples, Sample{source, where, language, code})
}

// Code within a sentence is a sample if it is a whole call.
var (
	cSharpCall = regexp.MustCompile(`^(await .*|new [A-Z]\w*|[a-z]\w*(\.\w+)*\.[A-Z]\w*)\(.*\);?$`)
	pythonCall = regexp.MustCompile(`^\w+(\.\w+)*\.[a-z]\w*\(.*\)$`)
)

// addMarkdown adds the blocks of code, the calls within sentences, and the prose.
func (s *Shown) addMarkdown(source, where string, texts ...string) {
	for _, markdown := range texts {
		tree := text.ParseTree(markdown, text.BankDialect)
		walk(tree.Root, func(node ast.Node) {
			switch node.Kind() {
			case ast.KindFencedCodeBlock, ast.KindCodeBlock:
				s.addSample(source, where, languageOf(node, markdown), tree.Source(node))
			case ast.KindParagraph, ast.KindTextBlock, ast.KindHeading:
				s.Texts = append(s.Texts, Text{where, tree.Plain(node)})
			case ast.KindCodeSpan:
				if span := tree.Plain(node); cSharpCall.MatchString(span) {
					s.addSample(source, where, string(sandbox.CSharp), strings.TrimSuffix(span, ";")+";")
				} else if pythonCall.MatchString(span) {
					s.addSample(source, where, string(sandbox.Python), span)
				}
			}
		})
	}
}

// addManualPage adds only the blocks of code. The manual's sentences have names and calls from many other SDKs and tools.
func (s *Shown) addManualPage(name, markdown string) {
	tree := text.ParseTree(markdown, text.ScenarioDialect)
	walk(tree.Root, func(node ast.Node) {
		if node.Kind() == ast.KindFencedCodeBlock || node.Kind() == ast.KindCodeBlock {
			where := fmt.Sprintf("%s:%d", name, 1+strings.Count(markdown[:node.Pos()], "\n"))
			s.addSample("docs", where, languageOf(node, markdown), tree.Source(node))
		}
	})
}

func languageOf(block ast.Node, markdown string) string {
	if fenced, is := block.(*ast.FencedCodeBlock); is {
		return string(fenced.Language([]byte(markdown)))
	}
	return ""
}

func walk(node ast.Node, visit func(ast.Node)) {
	visit(node)
	for child := range text.Children(node) {
		walk(child, visit)
	}
}
