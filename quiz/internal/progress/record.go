package progress

import (
	"slices"
	"time"
)

// version is the newest format that this program reads, and the one that it writes.
const version = 1

// A record is one line of the log.
type record struct {
	Version int       `json:"version"`
	At      time.Time `json:"at"`
	Event
}

// An Event is something that the learner did. It has one field set. A record with none is of a kind that a later
// program added, and is skipped. Only Answer and ExamEnd affect the review schedule.
type Event struct {
	Answer    *Answer     `json:"answer,omitempty"` // given outside an exam
	ExamStart *ExamStart  `json:"examStart,omitempty"`
	ExamStep  *ExamStep   `json:"examStep,omitempty"`
	ExamEnd   *ExamEnd    `json:"examEnd,omitempty"`
	Lab       *LabStep    `json:"lab,omitempty"`
	Lesson    *LessonStep `json:"lesson,omitempty"`
	Code      *CodeStep   `json:"code,omitempty"`
	// CodeFolder is the absolute path of a folder of code exercises that the learner has opened.
	CodeFolder string `json:"codeFolder,omitempty"`
	// Language is the one in which the learner wants to see code.
	Language string `json:"language,omitempty"`
	// ExamDay is the day of the real exam.
	ExamDay *Day `json:"examDay,omitempty"`
}

// An Answer is a graded answer to one question.
type Answer struct {
	// Question is the id that the schedule is kept under. It need not be in any bank.
	Question string `json:"question"`
	Topic    string `json:"topic"`
	Mode     string `json:"mode"`
	Points   int    `json:"points"`
	Of       int    `json:"of"`
}

// ExamStart says what a mock exam consists of.
type ExamStart struct {
	Exam         string   `json:"exam"`
	Seed         uint64   `json:"seed,string"` // Text, because many JSON tools round large numbers.
	LimitSeconds float64  `json:"limitSeconds"`
	Questions    []string `json:"questions"`
}

// An ExamStep is the state of one question of an exam. A later step replaces an earlier one.
type ExamStep struct {
	Exam     string `json:"exam"`
	Question string `json:"question"`
	// Shown identifies the question as it was shown, so that picks are not applied to an edited one.
	Shown        string  `json:"shown"`
	Picks        [][]int `json:"picks,omitempty"`
	Marked       bool    `json:"marked,omitempty"`
	SpentSeconds float64 `json:"spentSeconds"`
}

// ExamEnd closes an exam. Its answers share its line, so that a crash cannot save only some of them.
type ExamEnd struct {
	Exam    string   `json:"exam"`
	Answers []Answer `json:"answers,omitempty"`
}

// An Exam is one that was started and not ended.
type Exam struct {
	ExamStart
	// Steps holds the latest step of each question, by its id.
	Steps map[string]ExamStep
	// Latest is the step that was saved last.
	Latest ExamStep
}

// A LabStep is one thing done in a lab: a hint taken, or a run.
type LabStep struct {
	Lab string `json:"lab"`
	// Hint is the number of the hint, from 1, or 0 for a run.
	Hint   int  `json:"hint,omitempty"`
	Passed bool `json:"passed,omitempty"`
}

// A Lab sums up the steps of one lab.
type Lab struct {
	Runs, Hints int
	Solved      bool
}

func (l Lab) after(step LabStep) Lab {
	if step.Hint == 0 {
		l.Runs++
	}
	l.Hints, l.Solved = max(l.Hints, step.Hint), l.Solved || step.Passed
	return l
}

// A CodeStep is one thing done in a code exercise: a hint taken, the solution seen, or else a run.
type CodeStep struct {
	Exercise string `json:"exercise"`
	Language string `json:"language"`
	// Hint is the number of the hint, from 1.
	Hint     int  `json:"hint,omitempty"`
	Solution bool `json:"solution,omitempty"`
	Passed   bool `json:"passed,omitempty"`
}

// A Code sums up the steps of one code exercise in one language.
type Code struct {
	Runs, Hints         int
	SawSolution, Solved bool
}

func (c Code) after(step CodeStep) Code {
	if step.Hint == 0 && !step.Solution {
		c.Runs++
	}
	c.Hints, c.SawSolution, c.Solved = max(c.Hints, step.Hint), c.SawSolution || step.Solution, c.Solved || step.Passed
	return c
}

// A LessonStep says where the learner is in a lesson, or that they have finished it.
type LessonStep struct {
	Lesson string `json:"lesson"`
	Step   int    `json:"step,omitempty"`
	Done   bool   `json:"done,omitempty"`
}

// A Lesson sums up the steps of one lesson. One that is Done has a Step while the learner takes it again.
type Lesson struct {
	Step int
	Done bool
}

// Work counts what the learner did in one day. Lessons, labs and exercises count on the day that they were first finished.
type Work struct{ Lessons, Labs, Exercises, Answers int }

func (a Answer) isDamaged() bool {
	return a.Question == "" || a.Of < 1 || a.Points < 0 || a.Points > a.Of
}

func (r *record) isDamaged() bool {
	return r.Version < 1 || r.At.IsZero() || r.Answer != nil && r.Answer.isDamaged() ||
		r.ExamEnd != nil && slices.ContainsFunc(r.ExamEnd.Answers, Answer.isDamaged)
}
