package view

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/workspace"
	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/shell"
	"example.com/queuelab/sim/kit/text"
)

// ExerciseName is how every screen names a code exercise.
func ExerciseName(e *learning.Exercise) string {
	return fmt.Sprintf("Exercise %d: %s", e.Number, e.Title)
}

func exerciseCommand(e *learning.Exercise) string { return Command("code", strconv.Itoa(e.Number)) }

func commandLine(command string) text.Para {
	return text.Literal(text.Code, "%s", command).After("  ", text.Normal)
}

// NoWorkspace says how to begin.
func NoWorkspace() []text.Para {
	return []text.Para{
		text.Literal(text.Normal, "The code exercises are small programs that you repair in your own editor. "+
			"They need the .NET SDK or Python, and no Azure account. To write them to a new folder, run one of these:"),
		gap, commandLine("quiz code init exercises --language csharp"), commandLine("quiz code init exercises --language python"),
		gap, text.Literal(text.Normal, "If you have such a folder, run quiz code in it."),
	}
}

// Written says what init did, and what to do next. Setup is what [learning.Coding.CheckTools] gave.
func Written(w *workspace.Written, exercises []*learning.Exercise, setup error) (paras []text.Para) {
	folder, language := nearPath(w.Root), w.Language.Name()
	if folder == "." {
		folder = "this folder"
	}
	say := func(format string, args ...any) { paras = append(paras, text.Literal(text.Normal, format, args...)) }
	switch {
	case w.IsNew:
		say("Wrote %d exercises in %s to %s.", len(exercises), language, folder)
		if len(w.Kept) > 0 {
			say("Kept your own %s.", text.List(w.Kept, "and"))
		}
	case len(w.Added) == 0:
		say("All %d exercises in %s are in %s already. No file was changed.", len(exercises), language, folder)
	default:
		say("Added %s to %s, and changed no other:", text.Plural(len(w.Added), "missing file"), folder)
		for _, path := range w.Added {
			paras = append(paras, commandLine(path))
		}
	}
	if setup != nil {
		return slices.Concat(paras, []text.Para{gap}, Setup(setup), []text.Para{gap, text.Literal(text.Normal, "Then run: quiz code")})
	}
	say("")
	say("Open the folder in your editor. Then start the exercises, which run again each time you save:")
	if nearPath(w.Root) != "." {
		paras = append(paras, commandLine("cd "+shell.QuoteLocal(folder)))
	}
	return append(paras, commandLine("quiz code"))
}

// nearPath writes a path from the current folder, if it is in that folder.
func nearPath(path string) string {
	here, _ := os.Getwd()
	if near, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(near) {
		return near
	}
	return path
}

// ExercisesIntro heads the list of exercises.
func ExercisesIntro(exercises []*learning.Exercise) text.Para {
	solved, language := learning.Solved(exercises), exercises[0].Language.Name()
	if solved.Done == solved.Of {
		return text.Literal(text.Good, "You have solved all %d exercises in %s.", solved.Of, language)
	}
	return text.Literal(text.Normal, "Each exercise is a program to repair. You have solved %d of %d in %s.", solved.Done, solved.Of,
		language)
}

// ExerciseRow is an exercise's line in the list.
func ExerciseRow(e *learning.Exercise) text.Para {
	state, tone := "new", text.Faint
	switch done := e.Progress(); {
	case done.Solved:
		state, tone = "solved", text.Good
	case done.Runs+done.Hints > 0 || done.SawSolution:
		state, tone = "begun", text.Normal
	}
	lead := fmt.Sprintf("%2d  %-6s  lesson %-2d  ", e.Number, state, course.ByID(e.Lesson).Number)
	return text.Literal(text.Normal, "%s (%s)", e.Title, e.ID).After(lead, tone)
}

// Exercises lists the exercises.
func Exercises(exercises []*learning.Exercise) []text.Para {
	paras := []text.Para{ExercisesIntro(exercises), gap}
	for _, e := range exercises {
		paras = append(paras, ExerciseRow(e))
	}
	return paras
}

// ExerciseBrief gives the file to edit, the lesson and the task.
func ExerciseBrief(w *workspace.Workspace, e *learning.Exercise) []text.Para {
	return []text.Para{
		text.Literal(text.Code, "%s", nearPath(w.Program(e.Exercise))).After("Edit: ", text.Accent),
		text.Literal(text.Faint, "Do this after %s", lessonWithCommand(course.ByID(e.Lesson))), gap,
		text.Markdown(e.Task(e.Language)),
	}
}

// ExerciseHints lists the hints taken, from an index on.
func ExerciseHints(e *learning.Exercise, from int) []text.Para {
	return hints(e.HintsTaken(), from, len(e.AllHints()))
}

// SolutionQuestion is asked before a solution is shown.
const SolutionQuestion = "Show the solution? Your progress will say that you saw it. Your file is not changed."

// Solution shows how a solution differs from the given program, and then all of it.
func Solution(e *learning.Exercise, solution string) []text.Para {
	paras := []text.Para{text.Literal(text.Accent, "What changes in the given program"), gap}
	_, changes, _ := strings.Cut(string(diff.Diff("", []byte(e.Given(e.Language)), "", []byte(solution))), " @@\n")
	for line := range strings.Lines(changes) {
		mark, source := line[:1], strings.TrimSuffix(line[1:], "\n")
		if mark == "@" {
			mark, source = " ", "..."
		}
		tone := map[string]text.Tone{"+": text.Good, "-": text.Bad}[mark]
		paras = append(paras, text.Literal(tone, "%s", source).After(mark+" ", tone))
	}
	return append(paras, gap, text.Literal(text.Accent, "The whole solution"), gap, text.Literal(text.Code, "%s", solution))
}

// ExerciseSummary is shown when the learner leaves the exercises.
func ExerciseSummary(c *learning.Coding) text.Para {
	solved := learning.Solved(c.Exercises)
	summary := fmt.Sprintf("Summary: %d of %d exercises in %s are solved.", solved.Done, solved.Of, c.Workspace.Language.Name())
	next := c.Current
	if next == nil || next.Progress().Solved {
		next = learning.NextUnsolved(c.Exercises, next)
	}
	if next != nil {
		summary += " Run " + exerciseCommand(next) + " to go on."
	}
	return text.Literal(text.Strong, "%s", summary)
}

func codeProgress(stats learning.CodeStats) string {
	line := fmt.Sprintf("%d of %d exercises solved", stats.Done, stats.Of)
	if stats.Hints+stats.SolutionsSeen > 0 {
		line += fmt.Sprintf("; %s and %s seen", text.Plural(stats.Hints, "hint"), text.Plural(stats.SolutionsSeen, "solution"))
	}
	return line
}

// lessonExercises takes one line, however many exercises follow the lesson.
func lessonExercises(exercises []*learning.Exercise) []text.Para {
	if len(exercises) == 0 {
		return nil
	}
	name := exercises[0].Title
	if len(exercises) > 1 {
		var numbers []string
		for _, e := range exercises {
			numbers = append(numbers, strconv.Itoa(e.Number))
		}
		name = "exercises " + text.List(numbers, "and")
	}
	return []text.Para{labelled("Code:", "%s (%s)", name, exerciseCommand(exercises[0]))}
}
