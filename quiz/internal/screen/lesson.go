package screen

import (
	"slices"

	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/lesson"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/tui"
)

// Lessons lists the lessons until the learner leaves.
func (u *UI) Lessons() {
	lessons, paras := u.learner.Lessons(), view.Lessons(u.learner)
	var p *page
	pointAtNext := func() {
		next, _ := u.learner.NextLesson()
		p.cursor = max(slices.IndexFunc(lessons, func(l learning.LessonProgress) bool { return l.ID == next.ID }), 0)
	}
	p = listPage("Lessons", func(b *body) {
		heading := len(paras) - len(lessons)
		b.add(paras[:heading]...)
		for _, row := range paras[heading:] {
			b.addChoice(row)
		}
	}, func(choice int) {
		u.showError(p.title, u.Learn(lessons[choice].Lesson))
		paras = view.Lessons(u.learner)
		pointAtNext()
	}, func() []tui.Key { return []tui.Key{p.backKey()} })
	pointAtNext()
	u.show(p)
}

// Learn plays a lesson, and then those that follow it, until the learner stops.
func (u *UI) Learn(place course.Lesson) error {
	for more := true; more; place, more = u.learner.NextLesson() {
		l, err := u.learner.OpenLesson(place)
		if err != nil {
			return err
		}
		goOn, err := u.playLesson(l, false)
		u.closingText = view.LessonSummary(l, u.learner.Stats())
		if !goOn || err != nil {
			return err
		}
	}
	return nil
}

// playLesson reports whether the learner finished the lesson and wants the next. One that is opened from an exercise
// offers no next.
func (u *UI) playLesson(l *learning.Lesson, isFromExercise bool) (goOn bool, _ error) {
	steps := newStepPage(u, l)
	for stopped := false; !l.Finished(); stopped = stopped || steps.stopped || u.quitting() {
		if stopped {
			return false, nil
		}
		if l.Step() != nil {
			u.show(steps.page)
			continue
		}
		item, err := l.Round.Item(u.term.Context(), l.Question())
		if err != nil {
			return false, err
		}
		stopped = u.ask(l.Round, l.Question(), item, nil)
		if !stopped || slices.Contains(l.Round.Answered, item) {
			l.Next()
		}
	}
	return u.closeLesson(l, isFromExercise), nil
}

// closeLesson shows the closing lines, and offers the lesson's scenarios, labs and exercises.
func (u *UI) closeLesson(l *learning.Lesson, isFromExercise bool) (goOn bool) {
	p := readingPage(l.String(), view.Closing(l, u.learner))
	help, names, labs, watched := "done", lesson.Scenarios(l.Lesson.Lesson), l.Labs(), 0
	if _, more := u.learner.NextLesson(); more && !isFromExercise {
		help = "next lesson"
	}
	p.keys = func() []tui.Key {
		keys := []tui.Key{tui.Enter(help, func() { goOn = true; p.close() })}
		if len(names) > 0 {
			name := names[watched%len(names)]
			keys = append(keys, tui.Letter('w', "watch "+name, func() { u.showError(p.title, u.watchScenario(name)); watched++ }))
		}
		if len(labs) > 0 {
			keys = append(keys, tui.Letter('l', "lab", func() { u.Lab(labs[max(learning.FirstUnsolved(labs), 0)]) }))
		}
		if exercises := l.Exercises(); len(exercises) > 0 && !isFromExercise {
			keys = append(keys, tui.Letter('c', "code", func() { u.openCode(exercises[0]) }))
		}
		return append(keys, tui.Escape("stop", p.close))
	}
	u.show(p)
	return goOn
}

func (u *UI) watchScenario(name string) error {
	file, err := scenarios.Open(name)
	if err != nil {
		return err
	}
	variants, err := file.ResolveAll()
	if err != nil {
		return err
	}
	return u.play(variants, "")
}
