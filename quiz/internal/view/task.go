package view

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/sim/kit/shell"
	"example.com/queuelab/sim/kit/text"
)

// TaskName says what a task of the path is. Every screen names it in these words.
func TaskName(task learning.Task) string {
	questions := text.Plural(task.Questions, "question")
	switch {
	case task.Kind == learning.LessonTask && task.Begun:
		return fmt.Sprintf("Resume lesson %d: %s", task.Lesson.Number, task.Lesson.Title)
	case task.Kind == learning.LessonTask:
		return task.Lesson.String()
	case task.Kind == learning.LabTask:
		return fmt.Sprintf("Lab %d: %s", task.Lab.Number, task.Lab.Title)
	case task.Kind == learning.CodeTask:
		return ExerciseName(task.Exercise)
	case task.Kind == learning.ReviewTask:
		return "Review: " + questions
	case task.Kind == learning.CheckTask:
		return "The knowledge check: " + questions
	case task.Kind == learning.ExamTask && task.Begun:
		return "Resume your mock exam"
	case task.Kind == learning.ExamTask:
		return "A mock exam: " + questions
	case task.Topic != "":
		return "Practice: " + task.Topic
	}
	return "Practice: " + questions
}

// taskCommand returns the command that starts a task.
func taskCommand(task learning.Task, flags []string) string {
	with := func(arguments ...string) []string { return slices.Concat(flags, arguments) }
	switch {
	case task.Kind == learning.LessonTask:
		return Command("learn "+strconv.Itoa(task.Lesson.Number), flags...)
	case task.Kind == learning.LabTask:
		return Command("lab " + strconv.Itoa(task.Lab.Number))
	case task.Kind == learning.CodeTask:
		return exerciseCommand(task.Exercise)
	case task.Kind == learning.ReviewTask:
		return Command("review", flags...)
	case task.Kind == learning.CheckTask:
		return Command("check", flags...)
	case task.Kind == learning.ExamTask:
		return Command("exam", flags...)
	case task.Topic != "":
		return Command("practice", with("--topic", task.Topic)...)
	}
	return Command("practice", with("--count", strconv.Itoa(task.Questions))...)
}

const labelWidth = len("Study next: ")

// labelled is a line of a list whose labels are aligned.
func labelled(label, format string, args ...any) text.Para {
	return text.Literal(text.Normal, format, args...).After(text.PadRight(label, labelWidth), text.Accent)
}

// advice says what is due and what to study next.
func advice(stats learning.Stats) []text.Para {
	due := labelled("Due now:", "nothing")
	switch {
	case stats.DueNow > 0:
		due = labelled("Due now:", "%s (%s)", text.Plural(stats.DueNow, "question"), Command("review", stats.Flags...))
	case stats.DueThen > 0:
		due = labelled("Due next:", "%s on %s", text.Plural(stats.DueThen, "question"), stats.NextDue)
	}
	paras := []text.Para{due, studyNext(stats)}
	if command := bank.Demonstration(stats.Next.Topic); command != "" {
		paras = append(paras, labelled("See it run:", "%s", command))
	}
	return paras
}

func studyNext(stats learning.Stats) text.Para {
	return labelled("Study next:", "%s (%s)", TaskName(stats.Next), taskCommand(stats.Next, stats.Flags))
}

// Command returns a line that the learner can paste into a shell.
func Command(mode string, arguments ...string) string {
	line := "quiz " + mode
	for _, argument := range arguments {
		line += " " + shell.QuoteLocal(argument)
	}
	return line
}
