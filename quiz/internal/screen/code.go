package screen

import (
	"fmt"
	"slices"

	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
)

// openCode opens the latest workspace at an exercise or, for nil, at the first unsolved one.
func (u *UI) openCode(e *learning.Exercise) {
	w, id := u.learner.NearestWorkspace(""), ""
	if w == nil {
		u.showText(view.CodeEntry, view.NoWorkspace())
		return
	}
	if e != nil {
		id = e.ID
	}
	coding := u.learner.StartCoding(w)
	defer coding.Close()
	u.Code(coding, coding.Choose(id))
}

// A codePage is the page of the exercise that is watched: the task, the hints and the latest run.
type codePage struct {
	*UI
	page   *page
	coding *learning.Coding
	// anchor is the part that the page last scrolled to.
	anchor codePart
	// hasAskedToRun says that the learner has had the chance to read the task, so a result may scroll it away.
	hasAskedToRun bool
}

type codePart int

const (
	taskPart codePart = iota
	latestHintPart
	reportPart
)

// Code runs an exercise on each save, until the learner leaves. For nil it starts with the list.
func (u *UI) Code(coding *learning.Coding, first *learning.Exercise) {
	c := &codePage{UI: u, coding: coding}
	c.page = newPage("", c.layOut)
	c.page.keys, c.page.status, c.page.footer, c.page.update = c.keys, c.status, c.footer, c.update
	if first == nil {
		c.list()
	} else {
		c.open(first)
	}
	if coding.Current != nil {
		u.show(c.page)
	}
	coding.Pause()
	u.closingText = []text.Para{view.ExerciseSummary(coding)}
}

func (c *codePage) open(e *learning.Exercise) {
	c.page.title, c.hasAskedToRun = fmt.Sprintf("Exercise %d · %s", e.Number, e.Title), false
	c.coding.Watch(c.term.Context(), e, c.term.Wake)
	c.scrollTo(taskPart)
}

func (c *codePage) runAgain() {
	c.hasAskedToRun = true
	c.coding.Watch(c.term.Context(), c.coding.Current, c.term.Wake)
}

func (c *codePage) scrollTo(part codePart) { c.anchor, c.page.scrollToAnchor = part, true }

func (c *codePage) update() {
	for _, run := range c.coding.Update() {
		if run.Stage == learning.Ended && (run.AfterSave || c.hasAskedToRun || !run.Counts()) {
			c.scrollTo(reportPart)
		}
	}
}

func (c *codePage) status() string {
	solved := learning.Solved(c.coding.Exercises)
	return fmt.Sprintf("%s · %d of %d solved", c.coding.Workspace.Language.Name(), solved.Done, solved.Of)
}

func (c *codePage) layOut(b *body) {
	e, run := c.coding.Current, c.coding.Run
	b.add(view.ExerciseBrief(c.coding.Workspace, e)...)
	for _, hint := range view.ExerciseHints(e, 0) {
		b.add(text.Para{})
		if c.anchor == latestHintPart {
			b.anchorHere()
		}
		b.add(hint)
	}
	if run.Stage == learning.Ended {
		b.add(text.Para{})
		if c.anchor == reportPart {
			b.anchorHere()
		}
		b.add(view.RunReport(e, run)...)
	}
}

// footer keeps the state of the run in view, wherever the page is scrolled.
func (c *codePage) footer(width, _ int) []text.Line {
	run := c.coding.Run
	status := view.RunStatus(run)
	line := text.NewLine(status.Tone, status.Text)
	switch {
	case run.Passed() && c.next() != nil:
		line = line.Add(text.Normal, " Press n for the next exercise.")
	case run.Passed():
		line = line.Add(text.Normal, " That was the last exercise. Well done.")
	case run.Counts():
		line = line.Add(text.Normal, " Save your file, and it runs again.")
	case run.Err != nil:
		line = line.Add(text.Normal, " Press r to try again.")
	case run.Stage == learning.Building && !run.AfterSave && c.coding.Workspace.Language == sandbox.CSharp:
		line = line.Add(text.Faint, " The first build takes longer.")
	}
	return []text.Line{line.Truncate(width)}
}

func (c *codePage) next() *learning.Exercise {
	return learning.NextUnsolved(c.coding.Exercises, c.coding.Current)
}

func (c *codePage) keys() (keys []tui.Key) {
	e := c.coding.Current
	hint := tui.Letter('h', "hint", func() {
		e.TakeHint()
		c.scrollTo(latestHintPart)
	})
	keys = append(keys, hint, tui.Letter('s', "solution", c.solution))
	if next := c.next(); next != nil {
		keys = append(keys, tui.Letter('n', "next", func() { c.open(next) }))
	}
	keys = append(keys, tui.Letter('l', "list", c.list), tui.Letter('r', "run", c.runAgain))
	if c.learner.Edit != nil {
		keys = append(keys, tui.Letter('e', "editor", func() {
			c.showError(c.page.title, c.editFile(c.coding.Workspace.Program(e.Exercise)))
		}))
	}
	return append(keys, tui.Letter('t', "lesson", c.lesson), tui.Letter('q', "quit", c.page.close), tui.Escape("", c.page.close).Hidden())
}

// showOver shows another page, while runs go on and are recorded.
func (c *codePage) showOver(p *page) {
	p.update = c.update
	c.show(p)
}

func (c *codePage) solution() {
	e := c.coding.Current
	agreed := !e.IsSolutionHidden()
	if !agreed {
		p := readingPage(c.page.title, []text.Para{text.Literal(text.Normal, view.SolutionQuestion)})
		p.keys = func() []tui.Key {
			return []tui.Key{
				tui.Letter('y', "show it", func() { agreed = true; p.close() }), tui.Letter('n', "not yet", p.close), p.backKey().Hidden(),
			}
		}
		c.showOver(p)
	}
	if agreed {
		c.showOver(readingPage(fmt.Sprintf("Exercise %d · A solution", e.Number), view.Solution(e, e.TakeSolution())))
	}
}

func (c *codePage) lesson() {
	l, err := c.learner.OpenLesson(course.ByID(c.coding.Current.Lesson))
	if err == nil {
		_, err = c.playLesson(l, true)
	}
	c.showError(c.page.title, err)
}

func (c *codePage) list() {
	exercises := c.coding.Exercises
	var p *page
	p = listPage("Code exercises", func(b *body) {
		b.add(view.ExercisesIntro(exercises), text.Para{})
		for _, e := range exercises {
			b.addChoice(view.ExerciseRow(e))
		}
	}, func(choice int) {
		c.open(exercises[choice])
		p.close()
	}, func() []tui.Key { return []tui.Key{p.backKey()} })
	p.cursor = max(slices.Index(exercises, c.coding.Current), 0)
	c.showOver(p)
}
