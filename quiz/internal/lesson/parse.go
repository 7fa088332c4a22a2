package lesson

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/text"
	yf "example.com/queuelab/sim/kit/yamlfile"
)

// The headings of the closing lines.
const (
	rememberHeading = "Remember"
	thaiHeading     = "Remember (Thai)"
)

func (l *Lesson) parse(name, source string) error {
	source = strings.ReplaceAll(source, "\r\n", "\n") // Git on Windows may have changed the line ends.
	header, body, found := strings.Cut(strings.TrimPrefix(source, "---"), "\n---\n")
	if !found {
		return errors.New("the header between two lines of --- is missing")
	}
	if err := l.parseHeader(name, header); err != nil {
		return err
	}
	p := parser{lesson: l, tree: text.ParseTree(body, text.BankDialect), source: body}
	nodes := slices.Collect(text.Children(p.tree.Root))
	for i, node := range nodes {
		end := len(body)
		if i+1 < len(nodes) {
			end = nodes[i+1].Pos()
		}
		if err := p.add(node, strings.TrimSpace(body[node.Pos():end])); err != nil {
			return err
		}
	}
	if len(l.Steps) == 0 || len(l.Remember) == 0 {
		return fmt.Errorf("a lesson needs sections, and then one headed %s", rememberHeading)
	}
	return nil
}

func (l *Lesson) parseHeader(name, header string) error {
	root, err := yf.Parse(name, []byte(header))
	if err != nil {
		return err
	}
	links := yf.List(yf.Convert(yf.Text(), func(path string) (string, error) { return course.LearnSite + path, nil }))
	var faults yf.Decoder
	read := yf.Table[Lesson]{What: "a lesson's header", Fields: []yf.Field[Lesson]{
		yf.Key("questions", "Ids in the bank.", yf.List(yf.Text()), func(l *Lesson) *[]string { return &l.Questions }).Required(),
		yf.Key("rules", "Ids of docs/azure.", yf.List(yf.Text()), func(l *Lesson) *[]string { return &l.Rules }),
		yf.Key("sources", "Paths on Microsoft Learn.", links, func(l *Lesson) *[]string { return &l.Sources }).Required(),
	}}.Type().Decode(&faults, root)
	l.Questions, l.Rules, l.Sources = read.Questions, read.Rules, read.Sources
	return faults.Err()
}

// A parser turns the blocks of a lesson's Markdown into steps.
type parser struct {
	lesson *Lesson
	tree   text.Tree
	source string
	// section is the latest heading, and step what has been read since the latest step ended.
	section string
	step    Step
	// guess holds the options of a guess whose result has not been shown yet.
	guess []Option
}

var optionMark = regexp.MustCompile(`^\[([ x])\] `)

func (p *parser) add(node ast.Node, markdown string) error {
	heading, isHeading := node.(*ast.Heading)
	code, isCode := node.(*ast.FencedCodeBlock)
	items := p.items(node)
	switch {
	case isHeading && heading.Level == 1:
		if title := p.tree.Plain(node); title != p.lesson.Title {
			return fmt.Errorf("the title is %q, but the course has %q", title, p.lesson.Title)
		}
	case isHeading:
		if p.section != "" && len(p.lesson.Remember) == 0 {
			p.endStep()
		}
		p.section = p.tree.Plain(node)
		p.step.Heading = Heading{p.section, heading.Level}
	case p.section == "":
		return errors.New("there is text before the first section")
	case p.section == rememberHeading:
		p.lesson.Remember = append(p.lesson.Remember, items...)
	case p.section == thaiHeading:
		p.lesson.RememberThai = append(p.lesson.RememberThai, items...)
	case isCode:
		return p.addCode(string(code.Language([]byte(p.source))), p.tree.Source(code), markdown)
	case len(items) > 0 && optionMark.MatchString(items[0]):
		return p.addGuess(items)
	default:
		p.step.Blocks = append(p.step.Blocks, Block{Markdown: markdown})
	}
	return nil
}

// items returns the Markdown of each item of a list, on one line.
func (p *parser) items(node ast.Node) (items []string) {
	if node.Kind() != ast.KindList {
		return nil
	}
	for item := range text.Children(node) {
		if item.HasChildren() {
			items = append(items, strings.Join(strings.Fields(p.tree.Source(item.FirstChild())), " "))
		}
	}
	return items
}

func (p *parser) addCode(language, code, markdown string) error {
	if language != "sandbox" {
		block := Block{Markdown: markdown}
		block.Language, _ = sandbox.ParseLanguage(language) // Every learner sees code in any other language.
		p.step.Blocks = append(p.step.Blocks, block)
		return nil
	}
	if !strings.HasPrefix(code, "> ") {
		return fmt.Errorf("a sandbox block in %q does not start with a command", p.section)
	}
	for turn := range strings.SplitSeq(code[len("> "):], "\n> ") {
		command, reply, _ := strings.Cut(turn, "\n")
		p.step.Command = strings.TrimSpace(command)
		for line := range strings.Lines(reply) {
			if line = strings.TrimSpace(line); line != "" {
				p.step.Expected = append(p.step.Expected, line)
			}
		}
		p.endStep()
	}
	return nil
}

func (p *parser) addGuess(items []string) error {
	var options []Option
	for _, item := range items {
		options = append(options, Option{optionMark.ReplaceAllString(item, ""), strings.HasPrefix(item, "[x]")})
	}
	if key := Key(options); key < 0 || Key(options[key+1:]) >= 0 {
		return fmt.Errorf("the guess in %q needs exactly one option marked [x]", p.section)
	}
	p.step.Options = options
	p.endStep()
	p.guess = options
	return nil
}

// endStep adds the step. A guess is settled at the first text after the commands that follow it or, with none, at once.
func (p *parser) endStep() {
	steps := p.lesson.Steps
	showsResult := p.step.Command != "" && (len(p.step.Blocks) == 0 || len(steps) > 0 && steps[len(steps)-1].Options != nil)
	if !showsResult {
		p.step.Settles, p.guess = p.guess, nil
	}
	p.lesson.Steps, p.step = append(steps, p.step), Step{}
}
