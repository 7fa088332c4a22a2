package quiz

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/lesson"
	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/quiz/internal/screen"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/text"
)

var errNoLessons = errors.New("lessons come with the built-in bank only; leave out --bank")

// Languages lists the values of [Options.Language].
func Languages() []string { return []string{string(sandbox.CSharp), string(sandbox.Python)} }

func setLanguage(learner *learning.Learner, name string) error {
	if name == "" {
		return nil
	}
	language, err := sandbox.ParseLanguage(name)
	if err != nil {
		return fmt.Errorf("--language: %w; for Thai, use --lang th", err)
	}
	learner.SetLanguage(language)
	return nil
}

// Sandbox takes commands for the simulated services.
func (q *Quiz) Sandbox(ctx context.Context) error {
	return q.run(ctx, func() error { q.console.Sandbox(ctx); return nil }, func(ui *screen.UI) error { ui.Sandbox(); return nil })
}

// Learn plays the lesson with this number, id or topic, and then those that follow. For "" it resumes the course or,
// if that is finished, lists the lessons to choose from.
func (q *Quiz) Learn(ctx context.Context, name string) error {
	if len(q.options.Banks) > 0 {
		return errNoLessons
	}
	place, found := q.learner.NextLesson()
	if name == "" && len(q.options.Topics) > 0 {
		name = q.learner.Pool[0].Topic
	}
	if name != "" {
		var err error
		if place, err = course.Find(name); err != nil {
			return fmt.Errorf("%w (quiz learn --list shows them)", err)
		}
	} else if !found {
		return q.run(ctx, func() error { return q.console.Lessons(ctx) }, func(ui *screen.UI) error { ui.Lessons(); return nil })
	}
	return q.run(ctx, func() error { return q.console.Learn(ctx, place) }, func(ui *screen.UI) error { return ui.Learn(place) })
}

// ListLessons prints the lessons, and which are finished.
func (q *Quiz) ListLessons() error {
	if len(q.options.Banks) > 0 {
		return errNoLessons
	}
	return q.print(view.Lessons(q.learner))
}

// ExportLessons writes the lessons to a folder as Markdown pages. They have code in both languages, unless the options name one.
func (q *Quiz) ExportLessons(folder string) error {
	if len(q.options.Banks) > 0 {
		return errNoLessons
	}
	export := lesson.Export{Bank: q.learner.Bank, Labs: q.learner.AllLabs(), Thai: q.options.Thai}
	for _, l := range q.learner.Lessons() {
		export.Lessons = append(export.Lessons, l.Lesson)
	}
	if q.options.Language != "" {
		export.Language = q.learner.Language()
	}
	if err := export.Write(folder); err != nil {
		return err
	}
	return q.print([]text.Para{
		text.Literal(text.Normal, "Wrote %d lessons. Start at %s", len(export.Lessons), filepath.Join(folder, lesson.IndexName)),
	})
}

// Plan prints what to do on each day until the exam. A number of days, if given, is remembered as the exam's date.
func (q *Quiz) Plan(days *int) error {
	if days != nil {
		if *days < 1 || *days > learning.MaxPlanDays {
			return fmt.Errorf("--days is %d; give the days until your exam, from 1 to %d", *days, learning.MaxPlanDays)
		}
		q.learner.SetExamDay(*days)
	}
	if err := q.learner.Log.SaveError(); err != nil {
		q.options.notice("The day of your exam was not saved: %v.", err)
	}
	return q.print(view.Plan(q.learner.Plan(), view.PlanFlag))
}
