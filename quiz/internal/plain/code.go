package plain

import (
	"context"
	"errors"
	"strings"

	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/text"
)

// openCode opens the latest workspace at an exercise or, for nil, at the first unsolved one.
func (c *Console) openCode(ctx context.Context, e *learning.Exercise) {
	w, id := c.learner.NearestWorkspace(""), ""
	if w == nil {
		c.Print(view.NoWorkspace()...)
		return
	}
	if e != nil {
		id = e.ID
	}
	coding := c.learner.StartCoding(w)
	defer coding.Close()
	c.Code(ctx, coding, coding.Choose(id))
}

// A codeConsole is a learner's time with the code exercises.
type codeConsole struct {
	*Console
	coding *learning.Coding
	// news says that the coding has something to report.
	news chan struct{}
}

const codeHelp = "Save your file, and it runs again. Or type: hint, solution, next, list, an exercise's number, run, task, lesson, quit."

// Code runs an exercise on each save, and takes commands until the learner quits or the input ends.
// For nil it starts with the list.
func (c *Console) Code(ctx context.Context, coding *learning.Coding, first *learning.Exercise) {
	w := codeConsole{c, coding, make(chan struct{}, 1)}
	if first == nil {
		c.Print(view.Exercises(coding.Exercises)...)
	} else {
		w.open(ctx, first)
	}
	for {
		line, err := w.readCommand(ctx)
		if err != nil || w.obey(ctx, line) != nil {
			break
		}
	}
	coding.Pause()
	c.WarnIfUnsaved()
	c.write("\n")
	c.Print(view.ExerciseSummary(coding))
}

func (c codeConsole) open(ctx context.Context, e *learning.Exercise) {
	c.watch(ctx, e)
	c.task()
	c.say("\n%s", codeHelp)
}

func (c codeConsole) task() {
	e := c.coding.Current
	c.say("%s", view.ExerciseName(e))
	c.Print(view.ExerciseBrief(c.coding.Workspace, e)...)
	c.Print(view.ExerciseHints(e, 0)...)
}

func (c codeConsole) watch(ctx context.Context, e *learning.Exercise) {
	c.coding.Watch(ctx, e, func() {
		select {
		case c.news <- struct{}{}:
		default:
		}
	})
}

// readCommand reports the runs until a line is typed. Input from a pipe waits for the run, so that a script sees each result.
func (c codeConsole) readCommand(ctx context.Context) (string, error) {
	for isPrompted := false; c.writeErr == nil; {
		if c.report() {
			isPrompted = false
		}
		isBusy := c.coding.Current != nil && c.coding.Run.Stage != learning.Ended
		if isBusy && c.echo {
			select {
			case <-c.news:
				continue
			case <-ctx.Done():
				return "", ctx.Err()
			}
		}
		if !isBusy && !isPrompted {
			c.write("\nCode command: ")
			isPrompted = true
		}
		if line, err := c.await(ctx, c.news); !errors.Is(err, errInterrupted) {
			return line, err
		}
	}
	return "", errStop
}

// report prints what has happened, and says whether anything had.
func (c codeConsole) report() bool {
	runs := c.coding.Update()
	for _, run := range runs {
		switch {
		case run.Stage == learning.Building && run.AfterSave:
			c.say("\n\nSaved. Running it again.")
		case run.Stage == learning.Building:
			c.say("\nRunning your program.")
		case run.Stage == learning.Ended:
			c.Print(view.RunReport(c.coding.Current, run)...)
			if run.Passed() && learning.NextUnsolved(c.coding.Exercises, c.coding.Current) != nil {
				c.say("\nType next for the next exercise.")
			}
		}
	}
	c.WarnIfUnsaved()
	return len(runs) > 0
}

// obey does a command, which its first letter can stand for. An error ends the exercises.
func (c codeConsole) obey(ctx context.Context, line string) error {
	is := func(word string) bool { return line == word || line == word[:1] }
	e := c.coding.Current
	switch {
	case is("quit"):
		return errStop
	case is("list"):
		c.Print(view.Exercises(c.coding.Exercises)...)
	case e == nil || line == "" || line == "help" || line == "?":
		c.choose(ctx, line)
	case is("run"):
		c.watch(ctx, e)
	case is("task"):
		c.task()
	case is("hint"):
		c.Hint(e)
	case is("solution"):
		return c.solution(ctx)
	case is("next"):
		c.next(ctx)
	case line == "lesson":
		return c.lesson(ctx)
	default:
		c.choose(ctx, line)
	}
	return nil
}

func (c codeConsole) choose(ctx context.Context, name string) {
	e, err := learning.FindExercise(c.coding.Exercises, name)
	switch {
	case err == nil:
		c.open(ctx, e)
	case strings.ContainsAny(name, "0123456789-"):
		c.Print(view.Failure(err)...)
	case c.coding.Current == nil:
		c.say("Type an exercise's number, or quit.")
	default:
		c.say("%s", codeHelp)
	}
}

func (c codeConsole) next(ctx context.Context) {
	if next := learning.NextUnsolved(c.coding.Exercises, c.coding.Current); next != nil {
		c.open(ctx, next)
	} else {
		c.say("Every other exercise is solved.")
	}
}

// Hint takes an exercise's next hint and prints it. When none is left, it prints them all.
func (c *Console) Hint(e *learning.Exercise) {
	c.takeHint(len(e.HintsTaken()), e.TakeHint, func(from int) []text.Para { return view.ExerciseHints(e, from) })
}

func (c codeConsole) solution(ctx context.Context) error {
	e := c.coding.Current
	if e.IsSolutionHidden() {
		answer, err := c.read(ctx, view.SolutionQuestion+" Type yes or no:")
		if err != nil || answer != "yes" && answer != "y" {
			return err
		}
	}
	c.Print(view.Solution(e, e.TakeSolution())...)
	return nil
}

func (c codeConsole) lesson(ctx context.Context) error {
	l, err := c.learner.OpenLesson(course.ByID(c.coding.Current.Lesson))
	if err == nil {
		err = c.playLesson(ctx, l)
	}
	if err != nil && !errors.Is(err, errStop) && ctx.Err() == nil {
		c.Print(view.Failure(err)...)
	}
	c.say("\nBack to %s", view.ExerciseName(c.coding.Current))
	return ctx.Err()
}
