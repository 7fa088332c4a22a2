package screen

import (
	"fmt"
	"strings"

	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
)

const examTitle = "Mock exam"

// Exam resumes the interrupted exam, unless fresh is set, or starts one. Leaving early pauses it.
func (u *UI) Exam(fresh bool) error {
	exam, err := u.confirmStart(fresh)
	if exam == nil {
		return err
	}
	exam.Begin()
	s := examSession{UI: u, exam: exam}
	s.run()
	if !s.finished && exam.Left() > 0 {
		exam.Pause()
		u.closingText = []text.Para{view.ExamPaused(exam)}
		return nil
	}
	exam.Finish()
	u.closingText = view.ExamScore(exam, u.learner.Stats())
	u.results(exam)
	return nil
}

// confirmStart returns the exam that the learner agrees to begin, or nil.
func (u *UI) confirmStart(fresh bool) (*learning.Exam, error) {
	exam, err := u.learner.NextExam(fresh)
	var agreed *learning.Exam
	p := newPage(examTitle, func(b *body) { b.add(view.ExamIntro(exam)...) })
	p.shouldClose = func() bool { return err != nil }
	p.keys = func() []tui.Key {
		keys := []tui.Key{tui.Enter("start the clock", func() { agreed = exam; p.close() })}
		if exam.Resumed {
			keys = append(keys, tui.Letter('n', "a new exam instead", func() { exam, err = u.learner.NextExam(true) }))
		}
		return append(keys, tui.Escape("not now", p.close))
	}
	u.show(p)
	return agreed, err
}

// An examSession is an exam while its clock runs.
type examSession struct {
	*UI
	exam             *learning.Exam
	finished, paused bool
}

func (s *examSession) run() {
	var previous *learning.Item
	for !s.finished && !s.paused && !s.quitting() && !s.timeIsUp() {
		if s.exam.Current == len(s.exam.Items) {
			s.overview()
			continue
		}
		item := s.exam.Items[s.exam.Current]
		s.ask(item, previous)
		previous = item
	}
}

// showTimed shows a page with the clock, until the time is up.
func (s *examSession) showTimed(p *page) {
	p.hasClock, p.shouldClose = true, s.timeIsUp
	if p.status == nil {
		p.status = s.clock
	}
	s.show(p)
}

func (s *examSession) timeIsUp() bool { return s.exam.Left() == 0 }

func (s *examSession) clock() string { return view.Clock(s.exam.Left()) + " left" }

func (s *examSession) ask(item, previous *learning.Item) {
	exam, here := s.exam, s.exam.Current
	var f *form
	goTo := func(index int) func() {
		return func() { exam.Current = max(index, 0); f.close() }
	}
	f = newForm(fmt.Sprintf("%s · question %d of %d", examTitle, here+1, len(exam.Items)), item, previous, func() []tui.Key {
		return []tui.Key{
			tui.Code(tcell.KeyLeft, "←", "back", goTo(here-1)),
			tui.Code(tcell.KeyRight, "→", "skip", goTo(here+1)),
			tui.Letter('*', "mark", func() { item.Marked = !item.Marked; exam.Save(item) }),
			tui.Code(tcell.KeyTab, "Tab", "list", goTo(len(exam.Items))),
			tui.Escape("pause", func() { s.paused = true; f.close() }),
		}
	})
	f.onAccept = func() { exam.Save(item) }
	f.status = func() string {
		if item.Marked {
			return "* marked · " + s.clock()
		}
		return s.clock()
	}
	s.showTimed(f.page)
	changed := f.savePicks()
	if changed {
		exam.Save(item)
	}
	if f.submitted {
		exam.Current++
	}
}

// overview lists the questions to go back to, and is where the exam is handed in.
func (s *examSession) overview() {
	exam := s.exam
	var p *page
	p = listPage(examTitle+" · all questions", func(b *body) {
		b.add(view.ExamStatus(exam)...)
		b.add(text.Para{})
		for i, item := range exam.Items {
			b.addChoice(overviewRow(i+1, item, b.width))
		}
	}, func(choice int) {
		exam.Current = choice
		p.close()
	}, func() []tui.Key {
		return []tui.Key{
			tui.Letter('f', "finish", func() { s.finished = s.confirmFinish(); p.closed = s.finished }),
			tui.Escape("pause", func() { s.paused = true; p.close() }),
		}
	})
	pending := exam.Numbers(func(item *learning.Item) bool { return item.Marked || !item.Complete() })
	if len(pending) > 0 {
		p.cursor = pending[0] - 1
	}
	s.showTimed(p)
}

func overviewRow(number int, item *learning.Item, width int) text.Para {
	mark, state, tone := " ", "answered", text.Faint
	if item.Marked {
		mark = "*"
	}
	switch {
	case !item.Attempted():
		state, tone = "no answer", text.Bad
	case !item.Complete():
		state, tone = "in part", text.Bad
	}
	lead := fmt.Sprintf("%3d %s %-10s", number, mark, state)
	opening, _, _ := strings.Cut(strings.ReplaceAll(text.Clean(item.Prompt), "`", ""), "\n")
	return text.Literal(text.Normal, "%s", text.Truncate(opening, width-len(lead)-2)).After(lead, tone)
}

func (s *examSession) confirmFinish() (confirmed bool) {
	if s.exam.Answered() == len(s.exam.Items) {
		return true
	}
	p := newPage(examTitle, func(b *body) {
		b.add(view.ExamStatus(s.exam)...)
		b.add(text.Para{}, text.Literal(text.Accent, "Finish anyway? A wrong answer costs nothing, so a guess is better than no answer."))
	})
	p.keys = func() []tui.Key {
		finish := tui.Letter('y', "finish", func() { confirmed = true; p.close() })
		return []tui.Key{finish, tui.Escape("go back", p.close), tui.Letter('n', "", p.close).Hidden()}
	}
	s.showTimed(p)
	return confirmed
}

// results shows the score, and then explains each question that was wrong or not answered.
func (u *UI) results(exam *learning.Exam) {
	results := view.ExamResults(exam, u.learner.Stats())
	review := view.ExamReview(exam)
	for at := 0; at <= len(review) && !u.quitting(); {
		var p *page
		goTo := func(index int) func() { return func() { at = index; p.close() } }
		keys := func() []tui.Key {
			next := "done"
			if at < len(review) && review[at].Wrong() {
				next = "next wrong answer"
			} else if at < len(review) {
				next = "next unanswered"
			}
			keys := []tui.Key{tui.Enter(next, goTo(at+1)), tui.Code(tcell.KeyRight, "", "", goTo(min(at+1, len(review))))}
			if at > 0 {
				keys = append(keys, tui.Code(tcell.KeyLeft, "←", "back", goTo(at-1)))
			}
			return append(keys, tui.Escape("close", goTo(len(review)+1)))
		}
		if at == 0 {
			p = readingPage(examTitle+" · results", results)
			p.keys = keys
		} else {
			item := review[at-1]
			p = u.feedbackPage(item.Heading+" · "+item.Topic, item.Item, keys)
		}
		u.show(p)
	}
}
