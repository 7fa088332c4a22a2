package learning

import (
	"cmp"
	"slices"
	"time"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/scenarios/course"
)

// A TaskKind is one way to study.
type TaskKind int

// The kinds of task.
const (
	ReviewTask TaskKind = iota
	LessonTask
	LabTask
	CodeTask
	CheckTask
	PracticeTask
	ExamTask
)

// A Task is one thing to do on the way to the exam.
type Task struct {
	Kind     TaskKind
	Lesson   course.Lesson
	Lab      *Lab
	Exercise *Exercise
	// Topic is where practice starts, if that is known.
	Topic string
	// Questions is how many a review, a practice or a mock exam has.
	Questions int
	// Begun says that the task is a lesson or a mock exam to resume.
	Begun bool
	Time  time.Duration
}

// These times are our estimates, for the plan. A lesson's includes its scenarios.
const (
	lessonTime   = 10 * time.Minute
	exerciseTime = 10 * time.Minute
	labTime      = 10 * time.Minute
	questionTime = time.Minute
)

// questionsPerLesson is how many of the bank's questions a lesson asks.
const questionsPerLesson = 2

// LessonProgress is a lesson, and how far the learner has come in it.
type LessonProgress struct {
	course.Lesson
	Begun, Done bool
	// Known says that the learner answers most of its questions rightly, so that the path leaves it out.
	Known bool
}

func (l *Learner) whole() *Learner { return cmp.Or(l.AllTopics, l) }

// Lessons returns the lessons that have a question for the learner's exam. A bank of the learner's own has none.
func (l *Learner) Lessons() (lessons []LessonProgress) {
	if len(l.BankPaths) > 0 {
		return nil
	}
	tallies, today := map[string]Tally{}, l.today()
	for _, q := range l.whole().Pool {
		tally := tallies[q.Lesson]
		tally.add(l.Log.Card(q.ID), today)
		tallies[q.Lesson] = tally
	}
	for _, lesson := range course.Lessons() {
		if tally, saved := tallies[lesson.ID], l.Log.Lesson(lesson.ID); tally.Questions > 0 {
			lessons = append(lessons, LessonProgress{lesson, saved.Step > 0, saved.Done, 4*tally.Right >= 3*tally.Questions})
		}
	}
	return lessons
}

// Path returns what is left to do, in order. It always ends with a round of practice, which is never done.
// The menu, the plan, the stats and each summary take their advice from it.
func (l *Learner) Path() []Task {
	l = l.whole()
	var path []Task
	paused := l.UnfinishedExam()
	if paused != nil {
		path = append(path, Task{Kind: ExamTask, Questions: len(paused.Items), Begun: true, Time: paused.Left()})
	}
	if due := l.dueSinceEarlierDays(); due > 0 {
		path = append(path, questionTask(ReviewTask, min(due, reviewCount)))
	}
	lessons, laterRepairs := l.courseTasks()
	path = append(path, lessons...)
	if concepts := l.checkConcepts(); concepts.Done < concepts.Of {
		path = append(path, questionTask(CheckTask, concepts.Of))
	}
	if paused == nil && l.Log.ExamsFinished() == 0 {
		path = append(path, l.examTasks(countOf(lessons, func(t Task) bool { return t.Kind == LessonTask }).Done)...)
	}
	path = append(append(path, laterRepairs...), questionTask(PracticeTask, min(practiceCount, len(l.Pool))))
	if path[0].Kind == PracticeTask {
		path[0].Topic = l.WeakestFirst()[0].Name
	}
	return path
}

func questionTask(kind TaskKind, questions int) Task {
	return Task{Kind: kind, Questions: questions, Time: time.Duration(questions) * questionTime}
}

// dueSinceEarlierDays counts what is due, unless all of it was missed today: one miss must not interrupt the course.
func (l *Learner) dueSinceEarlierDays() int {
	today, due, isOld := l.today(), 0, false
	for _, e := range l.tracked() {
		if card := l.Log.Card(e.id); card.IsDue(today) {
			due, isOld = due+1, isOld || card.Last < today
		}
	}
	if !isOld {
		return 0
	}
	return due
}

// courseTasks returns the lessons from the learner's place onwards, each followed by its labs and code exercises, and then the
// lessons that they left out. What they passed over comes apart, so that an unsolved lab does not hold up the course.
func (l *Learner) courseTasks() (tasks, laterRepairs []Task) {
	labs, _ := l.Labs() // Opening them reports the error.
	exercises := l.plannedExercises()
	place := course.ByID(l.Log.LatestLesson()).Number
	var leftOut []Task
	for _, lesson := range l.Lessons() {
		var repairs []Task
		for _, lab := range labs {
			if lab.Lesson == lesson.ID && !lab.Progress().Solved {
				repairs = append(repairs, Task{Kind: LabTask, Lesson: lesson.Lesson, Lab: lab, Time: labTime})
			}
		}
		for _, e := range exercises {
			if e.Lesson == lesson.ID && !e.inAnyLanguage().Solved {
				repairs = append(repairs, Task{Kind: CodeTask, Lesson: lesson.Lesson, Exercise: e, Time: exerciseTime})
			}
		}
		own := append([]Task{{Kind: LessonTask, Lesson: lesson.Lesson, Begun: lesson.Begun, Time: lessonTime}}, repairs...)
		switch {
		case lesson.Done && lesson.Number == place:
			tasks = append(tasks, repairs...)
		case lesson.Done || lesson.Known && !lesson.Begun:
			laterRepairs = append(laterRepairs, repairs...)
		case lesson.Number < place:
			leftOut = append(leftOut, own...)
		default:
			tasks = append(tasks, own...)
		}
	}
	return append(tasks, leftOut...), laterRepairs
}

// checkConcepts counts the concepts of the knowledge check, and those on which the learner has a right answer.
func (l *Learner) checkConcepts() Count {
	has := func(concept string, onlyRight bool) bool {
		return slices.ContainsFunc(l.Pool, func(q *bank.Question) bool {
			return q.Check == concept && (!onlyRight || isRight(l.Log.Card(q.ID)))
		})
	}
	concepts := slices.DeleteFunc(bank.Concepts(l.Exam), func(concept string) bool { return !has(concept, false) })
	return countOf(concepts, func(concept string) bool { return has(concept, true) })
}

// examTasks returns practice until half of the questions are seen, and then the first mock exam.
func (l *Learner) examTasks(lessonsLeft int) (tasks []Task) {
	seen := countOf(l.Pool, func(q *bank.Question) bool { return l.Log.Card(q.ID).Answers > 0 }).Done
	for seen += questionsPerLesson * lessonsLeft; 2*seen < len(l.Pool); seen += practiceCount {
		tasks = append(tasks, questionTask(PracticeTask, min(practiceCount, len(l.Pool))))
	}
	return append(tasks, l.mockExam()...)
}

// mockExam returns the task of a new mock exam, unless all questions are open ones.
func (l *Learner) mockExam() []Task {
	questions := min(examCount, countOf(l.Pool, func(q *bank.Question) bool { return q.Type != bank.Open }).Done)
	if questions == 0 {
		return nil
	}
	return []Task{{Kind: ExamTask, Questions: questions, Time: time.Duration(questions) * timePerQuestion}}
}

// Round returns the questions of a review, a check or a practice on the path.
func (l *Learner) Round(task Task) *Round {
	switch task.Kind {
	case ReviewTask:
		return l.whole().Review()
	case CheckTask:
		return l.whole().Check()
	}
	return l.whole().Practice("")
}
