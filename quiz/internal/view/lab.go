package view

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/quiz/internal/labfile"
	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/text"
)

// LabsIntro heads the list of labs.
func LabsIntro(labs []*learning.Lab) text.Para {
	return text.Literal(text.Normal, "Each lab is a broken system to repair. You have solved %d of %d.", solved(labs), len(labs))
}

func solved(labs []*learning.Lab) (count int) {
	for _, lab := range labs {
		if lab.Progress().Solved {
			count++
		}
	}
	return count
}

// LabHeading names the lesson of a lab in the list. It is empty if the lab before it has the same one.
func LabHeading(labs []*learning.Lab, i int) []text.Para {
	if i > 0 && labs[i-1].Lesson == labs[i].Lesson {
		return nil
	}
	return []text.Para{text.Literal(text.Accent, "After %s", course.ByID(labs[i].Lesson))}
}

// LabRow is a lab's line in the list.
func LabRow(lab *learning.Lab) text.Para {
	state, tone := "new", text.Faint
	switch done := lab.Progress(); {
	case done.Solved:
		state, tone = "solved", text.Good
	case done.Runs+done.Hints > 0:
		state, tone = "begun", text.Normal
	}
	lead := fmt.Sprintf("%2d  %-6s  %-6s  ", lab.Number, lab.Level, state)
	return text.Literal(text.Normal, "%s (%s)", lab.Title, lab.ID).After(lead, tone)
}

// LabBrief gives the lesson that the lab needs, the symptom and the goal.
func LabBrief(lab *learning.Lab) []text.Para {
	return []text.Para{
		text.Literal(text.Faint, "Do this after %s", lessonWithCommand(course.ByID(lab.Lesson))), gap,
		text.Markdown(lab.Symptom), gap, text.Markdown(lab.Goal).After("Goal: ", text.Accent), gap,
	}
}

func lessonWithCommand(lesson course.Lesson) string {
	return fmt.Sprintf("%s (%s)", lesson, Command("learn", strconv.Itoa(lesson.Number)))
}

// LabSetting shows a setting's value, and under it what it is.
func LabSetting(number int, value labfile.Value) (setting, about text.Para) {
	lead := fmt.Sprintf("%d) ", number)
	setting = text.Literal(text.Normal, "%s: %s", value.Path, value.Now).After(lead, text.Normal)
	if value.Changed {
		setting.Text += " (was " + value.Value + ")"
	}
	return setting, text.Literal(text.Faint, "%s", value.About).After(text.PadRight("", len(lead)), text.Normal)
}

// LabHints lists the hints taken, from an index on.
func LabHints(lab *learning.Lab, from int) []text.Para {
	return hints(lab.HintsTaken(), from, len(lab.Hints))
}

func hints(taken []string, from, of int) (paras []text.Para) {
	for i, hint := range taken[from:] {
		paras = append(paras, text.Markdown(hint).After(fmt.Sprintf("Hint %d of %d: ", from+i+1, of), text.Accent))
	}
	return paras
}

// LabStatus says in a few words how a run went.
func LabStatus(verdict *exercise.Verdict) string {
	return fmt.Sprintf("%d of %s met", verdict.GoalsMet(), text.Plural(len(verdict.Goals), "goal"))
}

// LabVerdict gives the latest run's figures and, if it passed, why that works.
func LabVerdict(lab *learning.Lab) []text.Para {
	verdict, runs := lab.Verdict, text.Plural(lab.Verdict.Seeds, "run")
	paras := []text.Para{text.Literal(text.Bad, "Not yet: %s. Each goal shows its worst of %s.", LabStatus(verdict), runs), gap}
	if verdict.Passed() {
		paras[0] = text.Literal(text.Good, "Solved: every goal is met in each of %s.", runs)
	}
	width := 0
	for _, figure := range slices.Concat(verdict.Goals, verdict.Figures) {
		width = max(width, text.Width(figure.Label))
	}
	row := func(figure exercise.Figure) string { return text.PadRight(figure.Label, width) + "  " + figure.Value }
	for _, goal := range verdict.Goals {
		mark, tone := "missed  ", text.Bad
		if goal.Met {
			mark, tone = "met     ", text.Good
		}
		paras = append(paras, text.Literal(text.Normal, "%s (goal: %s)", row(goal), goal.Want).After(mark, tone))
	}
	if len(verdict.Figures) > 0 {
		paras = append(paras, gap, text.Literal(text.Faint, "In the worst run, which the story tells:"))
	}
	for _, figure := range verdict.Figures {
		paras = append(paras, text.Literal(text.Faint, "%s", row(figure)).After("        ", text.Normal))
	}
	if verdict.Passed() {
		paras = append(paras, gap, text.Literal(text.Accent, "Why it works, and what it costs"), text.Markdown(lab.Debrief))
	}
	return paras
}

// LabError says why the settings could not be run.
func LabError(err error) []text.Para {
	const advice = "This did not count as a run, and your settings are kept. Correct them, and run again."
	return append(Failure(err), gap, text.Literal(text.Normal, advice))
}

// LabRejected says why a setting was not changed.
func LabRejected(err error) text.Para { return text.Literal(text.Bad, "%v.", err) }

// LabUnsaved warns that settings are not on disk.
func LabUnsaved(err error) string {
	return fmt.Sprintf("Your settings count for now, but are not saved: %v.", err)
}

// LabSummary is shown when the learner leaves a lab.
func LabSummary(lab *learning.Lab) text.Para {
	done := lab.Progress()
	effort := text.Plural(done.Runs, "run") + " and " + text.Plural(len(lab.HintsTaken()), "hint")
	if done.Solved {
		return text.Literal(text.Strong, "Summary: %s is solved, with %s.", lab.ID, effort)
	}
	return text.Literal(text.Strong, "Summary: %s is not solved yet, after %s. Run quiz lab %s to go on.", lab.ID, effort, lab.ID)
}
