package screen

import (
	"slices"

	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
)

// Menu offers the modes until the learner quits.
func (u *UI) Menu() {
	entries := view.Menu(u.learner)
	var menu *page
	open := func(choice int) {
		u.showError(entries[choice].Name, u.open(entries[choice]))
		menu.cursor = 0
		entries = view.Menu(u.learner)
	}
	menu = listPage("QueueLab quiz", func(b *body) {
		b.add(text.Literal(text.Normal, "Learn Azure Service Bus and Storage queues. Press Enter for what comes next."), text.Para{})
		for i, entry := range entries {
			name := view.Letter(i) + ") " + text.PadRight(entry.Name, 10)
			b.addChoice(text.Literal(text.Normal, "%s", entry.About).After(name, text.Strong))
		}
	}, open, func() []tui.Key {
		return append(choiceKeys(len(entries), open), tui.Letter('q', "quit", menu.close), tui.Escape("", menu.close).Hidden())
	})
	u.show(menu)
}

func (u *UI) open(entry view.Entry) error {
	switch entry.Name {
	case view.NextEntry:
		return u.start(u.learner.Path()[0])
	case view.LearnEntry:
		u.Lessons()
	case view.SandboxEntry:
		u.Sandbox()
	case view.LookupEntry:
		u.Lookup()
	case view.PlanEntry:
		u.plan()
	case view.CheckEntry:
		return u.Round(u.learner.Check())
	case view.PracticeEntry:
		u.chooseTopic()
	case view.ReviewEntry:
		return u.Round(u.learner.Review())
	case view.ExamEntry:
		return u.Exam(false)
	case view.PredictEntry:
		return u.Round(u.learner.Predict())
	case view.LabEntry:
		labs, err := u.learner.Labs()
		if err != nil {
			return err
		}
		u.Labs(labs)
	case view.CodeEntry:
		u.openCode(nil)
	case view.StatsEntry:
		u.showText(entry.Name, view.Stats(u.learner.Stats(), true))
	}
	return nil
}

func (u *UI) start(task learning.Task) error {
	switch task.Kind {
	case learning.LessonTask:
		return u.Learn(task.Lesson)
	case learning.LabTask:
		u.Lab(task.Lab)
		return nil
	case learning.CodeTask:
		u.openCode(task.Exercise)
		return nil
	case learning.ExamTask:
		return u.Exam(false)
	}
	return u.Round(u.learner.Round(task))
}

func (u *UI) plan() {
	const toChange = "Press + or - to move the day."
	plan := u.learner.Plan()
	p := newPage(view.PlanEntry, func(b *body) { b.add(view.Plan(plan, toChange)...) })
	move := func(by int) func() {
		return func() {
			u.learner.SetExamDay(min(max(len(plan.Days)+by, 0), learning.MaxPlanDays))
			plan, p.scrollToAnchor = u.learner.Plan(), true
		}
	}
	p.keys = func() []tui.Key {
		return []tui.Key{
			tui.Hint("↑↓", "scroll"), {Label: "+", Help: "a day later", Runes: "+=", Run: move(1)}, tui.Letter('-', "a day earlier", move(-1)),
			tui.Enter("done", p.close), p.backKey().Hidden(),
		}
	}
	u.show(p)
}

func (u *UI) chooseTopic() {
	topics := u.learner.WeakestFirst()
	header, rows := view.TopicTable(topics, true)
	rows = slices.Insert(rows, 0, text.Literal(text.Normal, "All topics, weakest first"))
	var p *page
	p = listPage(view.PracticeEntry, func(b *body) {
		for i, row := range rows {
			if i == 1 {
				b.add(text.Para{}, header.After("  ", text.Normal))
			}
			b.addChoice(row)
		}
	}, func(choice int) {
		topic := ""
		if choice > 0 {
			topic = topics[choice-1].Name
		}
		u.showError(view.PracticeEntry, u.Round(u.learner.Practice(topic)))
		p.close()
	}, func() []tui.Key { return []tui.Key{tui.Escape("back", p.close)} })
	u.show(p)
}
