package view

import (
	"fmt"
	"slices"
	"time"

	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/progress"
	"example.com/queuelab/sim/kit/text"
)

const (
	dateLayout = "Mon 2 Jan"
	// taskWidth leaves room for a short command beside each task, in 80 columns.
	taskWidth = 52
)

var leftOutNames = map[learning.TaskKind]string{
	learning.CodeTask: "the code exercises", learning.LabTask: "the labs", learning.PracticeTask: "practice",
}

// PlanFlag says how to change the day of the exam on the command line.
const PlanFlag = "To change that: quiz plan --days N"

// Plan lays out the days until the exam. ToChange says how to give another number of days.
func Plan(plan learning.Plan, toChange string) []text.Para {
	days, stats := text.Plural(len(plan.Days), "day"), plan.Stats
	if len(plan.Days) == 0 {
		return append([]text.Para{text.Literal(text.Strong, "Your exam is today."), gap}, examDay(plan)...)
	}
	paras := []text.Para{text.Literal(text.Strong, "Your exam is in %s, on %s. %s", days, plan.ExamDay.Format(dateLayout), toChange)}
	if plan.Assumed {
		paras[0] = text.Literal(text.Strong, "This plan is for an exam in %s. %s", days, toChange)
	}
	done := []string{fmt.Sprintf("%d of %s", stats.Seen, text.Plural(stats.Questions, "question"))}
	if stats.Lessons.Of > 0 {
		done = append([]string{
			fmt.Sprintf("%d of %d lessons", stats.Lessons.Done, stats.Lessons.Of), fmt.Sprintf("%d of %d labs", stats.Labs.Done, stats.Labs.Of),
		}, done...)
	}
	if stats.Code.IsPlanned {
		done = slices.Insert(done, len(done)-1, fmt.Sprintf("%d of %d code exercises", stats.Code.Done, stats.Code.Of))
	}
	paras = append(paras, text.Literal(text.Normal, "Done so far: %s.", text.List(done, "and")))
	if len(plan.LeftOut) > 0 {
		var names []string
		for _, kind := range plan.LeftOut {
			names = append(names, leftOutNames[kind])
		}
		paras = append(paras, text.Literal(text.Normal, "Time is short, so the plan leaves out %s.", text.List(names, "and")))
	}
	for day := 0; day < len(plan.Days); {
		end := day + 1
		for day > 0 && end < len(plan.Days) && len(plan.Days[day])+len(plan.Days[end]) == 0 {
			end++
		}
		paras, day = append(append(paras, gap), planDays(plan, day, end)...), end
	}
	paras = append(paras, gap, text.Literal(text.Accent, "%s: the exam", plan.ExamDay.Format(dateLayout)))
	note := "The times are our estimates. The plan changes with what you finish, so look at it each day."
	if stats.Code.Of > 0 && !stats.Code.IsPlanned {
		note += " The code exercises are optional, and need dotnet or Python. They join the plan once you have run one (quiz code)."
	}
	return slices.Concat(paras, examDay(plan), []text.Para{gap, text.Literal(text.Faint, "%s", note)})
}

func examDay(plan learning.Plan) []text.Para {
	if plan.Stats.Lessons.Of == 0 {
		return []text.Para{dailyReview(plan)}
	}
	return []text.Para{planRow("Read the cheat sheet", Command("lookup"))}
}

func dailyReview(plan learning.Plan) text.Para {
	return planRow("Review what is due", Command("review", plan.Stats.Flags...))
}

// planDays gives the days from first up to end. If there are several, none has a task.
func planDays(plan learning.Plan, first, end int) []text.Para {
	date := func(day int) string { return (plan.Today + progress.Day(day)).Format(dateLayout) }
	tasks := plan.Days[first]
	heading := fmt.Sprintf("Day %d, %s", first+1, date(first))
	switch {
	case first == 0:
		heading += " (today)"
	case end > first+1:
		heading = fmt.Sprintf("Days %d to %d, %s to %s", first+1, end, date(first), date(end-1))
	}
	if len(tasks) > 0 {
		heading += ": about " + text.Duration(max(learning.TotalTime(tasks).Round(5*time.Minute), 5*time.Minute))
	}
	paras := []text.Para{text.Literal(text.Accent, "%s", heading)}
	if first > 0 {
		paras = append(paras, dailyReview(plan))
	}
	switch {
	case len(tasks) == 0 && first == 0:
		paras = append(paras, text.Literal(text.Normal, "You have done today's part.").After("  ", text.Normal))
	case len(tasks) == 0:
		paras = append(paras, planRow("Practice", Command("practice", plan.Stats.Flags...)))
	}
	for _, task := range joinPractice(tasks) {
		paras = append(paras, planRow(TaskName(task), taskCommand(task, plan.Stats.Flags)))
	}
	return paras
}

// joinPractice makes one task of the rounds of practice that follow each other.
func joinPractice(tasks []learning.Task) (joined []learning.Task) {
	isPractice := func(task learning.Task) bool { return task.Kind == learning.PracticeTask && task.Topic == "" }
	for _, task := range tasks {
		if last := len(joined) - 1; last >= 0 && isPractice(joined[last]) && isPractice(task) {
			joined[last].Questions += task.Questions
		} else {
			joined = append(joined, task)
		}
	}
	return joined
}

func planRow(name, command string) text.Para {
	return text.Literal(text.Code, "%s", command).After("  "+text.PadRight(text.Truncate(name, taskWidth-1), taskWidth), text.Normal)
}
