package learning

import (
	"slices"
	"time"

	"example.com/queuelab/quiz/internal/progress"
)

// MaxPlanDays is how far away an exam may be.
const MaxPlanDays = 365

const (
	defaultPlanDays = 7
	// A day has at least minDay of work while any is left. Above maxDay, the plan leaves out code, then labs, then practice.
	minDay = 20 * time.Minute
	maxDay = 4 * time.Hour
)

// A Plan spreads the path over the days before the exam.
type Plan struct {
	Today, ExamDay progress.Day
	// Assumed says that the learner has given no day for the exam, or that it has passed.
	Assumed bool
	// Days has the tasks of each day, from today to the one before the exam. A day may have none.
	Days [][]Task
	// LeftOut has the kinds of task for which there is no time.
	LeftOut []TaskKind
	// Stats says what is done.
	Stats Stats
}

// SetExamDay remembers that the exam is some days from today.
func (l *Learner) SetExamDay(days int) {
	if day := l.today() + progress.Day(days); day != l.Log.ExamDay() {
		l.save(progress.Event{ExamDay: &day})
	}
}

// Plan lays out the days until the exam.
func (l *Learner) Plan() Plan {
	plan := Plan{Today: l.today(), ExamDay: l.Log.ExamDay(), Stats: l.whole().Stats()}
	if plan.ExamDay < plan.Today || plan.ExamDay > plan.Today+MaxPlanDays {
		plan.ExamDay, plan.Assumed = plan.Today+defaultPlanDays, true
	}
	days := int(plan.ExamDay - plan.Today)
	if days == 0 {
		return plan
	}
	tasks := l.Path()
	if len(tasks) > 1 { // The last is the practice that never ends.
		tasks = tasks[:len(tasks)-1]
	}
	for _, kind := range []TaskKind{CodeTask, LabTask, PracticeTask} {
		// The first task stays, so that the plan starts with what the menu offers.
		rest := slices.DeleteFunc(slices.Clone(tasks[1:]), func(t Task) bool { return t.Kind == kind })
		if TotalTime(tasks) > time.Duration(days)*maxDay && len(rest) < len(tasks)-1 {
			tasks, plan.LeftOut = append(tasks[:1], rest...), append(plan.LeftOut, kind)
		}
	}
	plan.Days = spread(tasks, days, l.timeToday())
	if last := &plan.Days[days-1]; len(*last) == 0 && days > 1 {
		*last = l.whole().mockExam()
	}
	return plan
}

// timeToday estimates how long the learner has studied today.
func (l *Learner) timeToday() time.Duration {
	work := l.Log.WorkToday(l.today())
	answers := max(work.Answers-questionsPerLesson*work.Lessons, 0)
	return time.Duration(work.Lessons)*lessonTime + time.Duration(work.Labs)*labTime +
		time.Duration(work.Exercises)*exerciseTime + time.Duration(answers)*questionTime
}

// spread gives each day about the same time, and keeps the order. The first day has already had some.
func spread(tasks []Task, days int, used time.Duration) [][]Task {
	spread := make([][]Task, days)
	for day := range spread {
		share := max((used+TotalTime(tasks))/time.Duration(days-day), minDay)
		for len(tasks) > 0 && (used == 0 || used+tasks[0].Time/2 <= share || day == days-1) {
			spread[day], used, tasks = append(spread[day], tasks[0]), used+tasks[0].Time, tasks[1:]
		}
		used = 0
	}
	return spread
}

// TotalTime adds up the times of tasks.
func TotalTime(tasks []Task) (total time.Duration) {
	for _, task := range tasks {
		total += task.Time
	}
	return total
}
