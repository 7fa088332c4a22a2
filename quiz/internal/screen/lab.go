package screen

import (
	"context"
	"errors"
	"fmt"

	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/quiz/internal/labfile"
	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
)

// Labs lists the labs until the learner leaves.
func (u *UI) Labs(labs []*learning.Lab) {
	var p *page
	p = listPage("Labs", func(b *body) {
		b.add(view.LabsIntro(labs), text.Para{})
		for i, lab := range labs {
			b.add(view.LabHeading(labs, i)...)
			b.addChoice(view.LabRow(lab))
		}
	}, func(choice int) {
		u.Lab(labs[choice])
		if next := learning.FirstUnsolved(labs); next >= 0 && labs[choice].Progress().Solved {
			p.cursor, p.scrollToCursor = next, true
		}
	}, func() []tui.Key { return []tui.Key{p.backKey()} })
	p.cursor = max(learning.FirstUnsolved(labs), 0)
	u.show(p)
}

// A labPage is the page of one lab: the incident, the settings and the hints.
type labPage struct {
	*UI
	page *page
	lab  *learning.Lab
	// values is what the file held when it was last read, and readError is why it could not be read.
	values    []labfile.Value
	readError error
}

// Lab lets the learner change settings and run the system until they leave.
func (u *UI) Lab(lab *learning.Lab) {
	l := &labPage{UI: u, lab: lab}
	l.page = newPage(fmt.Sprintf("Lab %d · %s", lab.Number, lab.Title), l.layOut)
	l.page.keys, l.page.onClick, l.page.status = l.keys, l.change, l.status
	l.reread()
	u.show(l.page)
	u.closingText = []text.Para{view.LabSummary(lab)}
}

func (l *labPage) reread() { l.values, l.readError = l.lab.File.Values() }

func (l *labPage) status() string {
	switch {
	case l.lab.Verdict != nil:
		return "last run: " + view.LabStatus(l.lab.Verdict)
	case l.lab.Progress().Solved:
		return "solved"
	}
	return l.lab.Level
}

func (l *labPage) layOut(b *body) {
	b.add(view.LabBrief(l.lab)...)
	if l.readError != nil {
		b.add(append(view.Failure(l.readError), text.Para{})...)
	}
	b.add(text.Literal(text.Accent, "You may change:"))
	for i, value := range l.values {
		b.addChoice(view.LabSetting(i+1, value))
	}
	if err := l.lab.File.SaveError(); err != nil {
		b.add(text.Literal(text.Bad, "%s", view.LabUnsaved(err)))
	}
	if hints := view.LabHints(l.lab, 0); len(hints) > 0 {
		b.add(text.Para{})
		b.add(hints...)
	}
}

func (l *labPage) keys() []tui.Key {
	numbered := min(len(l.values), 9)
	keys := []tui.Key{tui.Letter('r', "run", l.run), tui.Hint(fmt.Sprint("1-", numbered), "change")}
	for i := range numbered {
		keys = append(keys, tui.Letter(rune('1'+i), "", func() { l.change(i) }).Hidden())
	}
	if l.page.cursor != noCursor {
		keys = append(keys, tui.Enter("change", func() { l.change(l.page.cursor) }))
	}
	if l.learner.Edit != nil {
		keys = append(keys, tui.Letter('e', "editor", l.edit))
	}
	if len(l.lab.HintsTaken()) < len(l.lab.Hints) {
		keys = append(keys, tui.Letter('h', "hint", func() {
			l.lab.TakeHint()
			l.page.pager.ScrollToEnd()
		}))
	}
	return append(keys, tui.Hint("↑↓", "move"), tui.Escape("leave", l.page.close))
}

// change asks for one setting's new value.
func (l *labPage) change(setting int) {
	l.reread()
	value := l.values[setting]
	input := tui.NewInput(value.Now)
	var setError error
	p := newPage(l.page.title, func(b *body) {
		b.add(text.Literal(text.Strong, "%s", value.Path), text.Literal(text.Normal, "%s", value.About), text.Para{})
		b.rows = append(b.rows, text.NewLine(text.Accent, "> ").Join(input.Line()).Fold(b.width)...)
		const help = "Type a new value, or edit this one with ← and →. An empty one puts back %s."
		b.add(text.Para{}, text.Literal(text.Faint, help, value.Value), text.Para{})
		if setError != nil {
			b.add(view.LabRejected(setError))
		} else {
			b.add(text.Literal(text.Faint, "It takes %s.", value.Takes))
		}
	})
	p.onOtherKey = input.Press
	p.keys = func() []tui.Key {
		return []tui.Key{tui.Enter("set", func() {
			setError = l.lab.File.Set(value.Setting, input.String())
			p.closed = setError == nil
		}), tui.Escape("cancel", p.close)}
	}
	l.show(p)
	l.reread()
	l.page.cursor, l.page.scrollToCursor = setting, true
}

func (l *labPage) edit() {
	err := l.lab.File.Create()
	if err == nil {
		err = l.editFile(l.lab.File.Path())
	}
	l.showError(l.page.title, err)
	l.reread()
}

func (l *labPage) run() {
	var verdict *exercise.Verdict
	err := l.runWithProgress(l.page.title, func(ctx context.Context) (err error) {
		verdict, err = l.lab.Try(ctx)
		return err
	})
	l.reread()
	if errors.Is(err, context.Canceled) {
		return
	} else if err != nil {
		l.showText(l.page.title, view.LabError(err))
		return
	}
	l.lab.Record(verdict)
	p := newPage(l.page.title, func(b *body) { b.add(view.LabVerdict(l.lab)...) })
	p.keys = func() []tui.Key {
		keys := []tui.Key{tui.Enter("settings", p.close), tui.Escape("", p.close).Hidden()}
		if verdict.Passed() {
			keys = []tui.Key{tui.Enter("done", func() { p.close(); l.page.close() }), tui.Escape("settings", p.close)}
		}
		return append(append(keys, l.scenarioKeys(l.lab.Show)...), tui.Hint("↑↓", "scroll"))
	}
	l.show(p)
}
