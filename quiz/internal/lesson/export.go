package lesson

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/quiz/internal/glossary"
	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/atomicfile"
	"example.com/queuelab/sim/kit/text"
)

// IndexName is the page that lists the others.
const IndexName = "index.md"

// An Export writes lessons as Markdown pages that need no program.
type Export struct {
	Lessons []course.Lesson
	Bank    []*bank.Question
	// Labs are in the course's order.
	Labs []exercise.Lab
	// Language, if set, leaves out the code in the other one.
	Language sandbox.Language
	// Thai adds the closing lines in Thai.
	Thai bool
}

// Write writes a page for each lesson, and an index. It makes the folder if it is missing.
func (e Export) Write(folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	index := "# The QueueLab course\n\nAzure Service Bus and Storage queues, from nothing. `quiz learn` plays the same lessons " +
		"on the sandbox.\nQueueLab is not affiliated with Microsoft.\n\n"
	for i, place := range e.Lessons {
		page, err := e.page(place, e.Lessons[i+1:])
		if err == nil {
			err = writeFile(filepath.Join(folder, fileName(place)), page)
		}
		if err != nil {
			return err
		}
		index += "- " + link(place) + "\n"
	}
	return writeFile(filepath.Join(folder, IndexName), index)
}

func link(place course.Lesson) string { return fmt.Sprintf("[%s](%s)", place, fileName(place)) }

func writeFile(path, content string) error {
	file, err := atomicfile.Create(path)
	if err == nil {
		_, err = file.Write([]byte(content))
	}
	if err == nil {
		err = file.Commit()
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// A page collects blocks of Markdown.
type page []string

func (p *page) add(format string, args ...any) { *p = append(*p, fmt.Sprintf(format, args...)) }

func (p *page) addList(items []string) { p.add("- %s", strings.Join(items, "\n- ")) }

func (e Export) page(place course.Lesson, later []course.Lesson) (string, error) {
	l, err := Open(place)
	if err != nil {
		return "", err
	}
	questions, err := l.QuestionsOf(e.Bank)
	if err != nil {
		return "", err
	}
	var p, answers page
	p.add("# %s", place)
	e.addSteps(&p, l.Steps)
	p.add("## Questions")
	for i, q := range questions {
		question, answer := q.Printed()
		p.add("### Question %d\n\n%s", i+1, question)
		answers.add("### Answer %d\n\n%s", i+1, answer)
	}
	p.add("## Answers")
	p = append(p, answers...)
	p.add("## %s", rememberHeading)
	p.addList(l.Remember)
	if e.Thai {
		p.add("%s", glossary.ThaiNotice)
		p.addList(l.RememberThai)
	}
	p.add("## Next")
	p.addList(e.next(l, later))
	return strings.Join(p, "\n\n") + "\n", nil
}

func (e Export) next(l *Lesson, later []course.Lesson) (items []string) {
	for _, source := range l.Sources {
		items = append(items, "Microsoft's page: <"+source+">")
	}
	for _, related := range l.Related(e.Labs) {
		items = append(items, related.Label+": "+related.Markdown)
	}
	if len(later) == 0 {
		return append(items, "The knowledge check: `quiz check`")
	}
	return append(items, link(later[0]))
}

// addSteps runs the commands, so that the page has what the sandbox says, and its state after each group of them.
func (e Export) addSteps(p *page, steps []Step) {
	box := sandbox.New(sandbox.CSharp)
	var transcript []string
	say := func(paras []text.Para) {
		const width = 96
		for _, line := range text.Wrapped(paras, width) {
			transcript = append(transcript, "  "+line.Text)
		}
	}
	for _, step := range steps { // The last step has no command, so it ends any transcript.
		if len(transcript) > 0 && (step.Command == "" || len(step.Blocks) > 0) {
			transcript = append(transcript, "")
			say(box.State())
			p.add("%s", text.Fenced("text", strings.Join(transcript, "\n")))
			transcript = nil
		}
		e.addText(p, step)
		if step.Command != "" {
			transcript = append(transcript, "> "+step.Command)
			say(box.Run(step.Command).Said)
		}
	}
}

func (e Export) addText(p *page, step Step) {
	if step.Heading.Text != "" {
		p.add("%s %s", strings.Repeat("#", step.Heading.Level), step.Heading.Text)
	}
	if key := Key(step.Settles); key >= 0 {
		p.add("**The answer is %c.**", 'a'+key)
	}
	for _, block := range step.BlocksFor(e.Language) {
		p.add("%s", block.Markdown)
	}
	var options []string
	for i, option := range step.Options {
		options = append(options, fmt.Sprintf("%c) %s", 'a'+i, option.Text))
	}
	if options != nil {
		p.addList(options)
		p.add("*Guess before you read on.*")
	}
}
