package quiz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"example.com/queuelab/quiz/internal/code"
	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/quiz/internal/screen"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/quiz/internal/workspace"
	"example.com/queuelab/sim/kit/shell"
	"example.com/queuelab/sim/kit/text"
)

// ErrNotSolved means that a program ran once, or did not compile, and missed a goal. The report has been printed.
var ErrNotSolved = errors.New("an exercise is not solved")

var errNoCode = errors.New("code exercises come with the built-in bank only; leave out --bank")

// A CodeAction is what [Quiz.Code] does.
type CodeAction int

// The actions.
const (
	// WatchCode runs the exercise again on each save, until the learner leaves.
	WatchCode CodeAction = iota
	// RunCodeOnce and RunAllCode are for scripts. They return [ErrNotSolved] unless all that they ran passed.
	RunCodeOnce
	RunAllCode
	ListCode
	PrintHint
	PrintSolution
)

// CodeExercises lists the ids of the code exercises, by number.
func CodeExercises() []string {
	return collect(code.All(), func(e *code.Exercise) string { return e.ID })
}

// InitCode writes the code exercises to a folder, or adds the files that it lacks. It never changes a file.
func (q *Quiz) InitCode(ctx context.Context, folder string) error {
	if q.learner.Judge == nil {
		return errNoCode
	}
	language := q.namedLanguage()
	if old, _ := workspace.Find(folder); old != nil {
		language = cmp.Or(language, old.Language)
	} else if q.learner.Log.Language() != "" {
		language = cmp.Or(language, q.learner.Language())
	}
	if language == "" {
		return errors.New("which language? Add --language csharp or --language python")
	}
	written, err := workspace.Write(folder, language)
	if err != nil {
		return err
	}
	coding := q.learner.StartCoding(written.Workspace)
	defer coding.Close()
	setup := coding.CheckTools(ctx)
	if ctx.Err() != nil {
		return nil
	}
	return q.printUnwrapped(view.Written(written, coding.Exercises, setup)...)
}

// namedLanguage is the language of the options, or "".
func (q *Quiz) namedLanguage() sandbox.Language {
	language, _ := sandbox.ParseLanguage(q.options.Language) // New has refused a bad one.
	return language
}

// printUnwrapped leaves commands and a program's output whole, to be copied. It also reports progress that was not saved.
func (q *Quiz) printUnwrapped(paras ...text.Para) error {
	q.console.Print(paras...)
	q.console.WarnIfUnsaved()
	return q.console.Err()
}

// Code works on the code exercises. The names are a folder or a file in a workspace, an exercise, both or neither.
// Without a folder it takes the current one, or else the latest. Without an exercise it takes the first that is unsolved.
func (q *Quiz) Code(ctx context.Context, action CodeAction, names ...string) error {
	if q.learner.Judge == nil {
		return errNoCode
	}
	w, id, err := q.locate(action, names)
	switch {
	case err != nil:
		return err
	case w == nil && action == ListCode:
		return q.print(slices.Concat(view.Exercises(q.learner.Exercises(q.learner.Language())), []text.Para{{}}, view.NoWorkspace()))
	case w == nil:
		lines := collect(view.NoWorkspace(), text.Para.String)
		return errors.New("there is no folder of exercises here.\n" + strings.Join(lines, "\n"))
	}
	coding := q.learner.StartCoding(w)
	defer coding.Close()
	e := coding.Choose(id)
	switch {
	case action == ListCode:
		return q.print(append(view.Exercises(coding.Exercises), text.Para{}, text.Literal(text.Normal, "They are in %s", w.Root)))
	case e == nil && action != WatchCode && action != RunAllCode:
		return q.print([]text.Para{view.ExercisesIntro(coding.Exercises), text.Literal(text.Normal, "Name one, or run them with --all.")})
	case action == PrintHint:
		q.console.Hint(e)
		return q.console.Err()
	case action == PrintSolution:
		_, err := io.WriteString(q.options.Out, e.TakeSolution())
		q.console.WarnIfUnsaved()
		return err
	}
	// On the ordinary screen, the commands that install a tool stay in view and can be copied.
	if err := coding.CheckTools(ctx); err != nil {
		return err
	}
	switch action {
	case RunCodeOnce:
		return q.runOnce(ctx, coding, e)
	case RunAllCode:
		return q.runAll(ctx, coding)
	}
	return q.run(ctx, func() error { q.console.Code(ctx, coding, e); return nil }, func(ui *screen.UI) error { ui.Code(coding, e); return nil })
}

// locate returns the workspace, or nil if none is named or known, and the id of the exercise that is meant, if one is.
func (q *Quiz) locate(action CodeAction, names []string) (w *workspace.Workspace, id string, err error) {
	exercises, language := q.learner.Exercises(q.learner.Language()), q.namedLanguage()
	var within *code.Exercise // the one whose folder was named, or is the current one
	isNamed := false
	for _, name := range names {
		found, its := workspace.Find(name)
		_, statErr := os.Stat(name)
		e, err := learning.FindExercise(exercises, name)
		switch {
		case found != nil && statErr == nil && w == nil:
			w, within, isNamed = found, its, true
		case err == nil && id != "" && id != e.ID:
			return nil, "", errors.New("give one exercise; --all runs every one")
		case err == nil:
			id = e.ID
		case statErr == nil || strings.ContainsAny(name, `/\`):
			return nil, "", fmt.Errorf("%s has no exercises; quiz code init %s writes them", name, shell.QuoteLocal(name))
		default:
			return nil, "", fmt.Errorf("%w (it is not a folder either)", err)
		}
	}
	if (id != "" || within != nil) && action == RunAllCode {
		return nil, "", errors.New("--all runs every exercise; for one, use --once")
	}
	if w == nil {
		w = q.learner.NearestWorkspace(language)
		if here, its := workspace.Find("."); here != nil && w != nil && *here == *w {
			within = its
		}
	} else if language != "" && language != w.Language {
		return nil, "", fmt.Errorf("%s has the exercises in %s; for %s, write another folder with quiz code init", w.Root,
			w.Language.Name(), language.Name())
	}
	// A learner who stays in the folder of an exercise that they have solved wants to go on.
	if id == "" && within != nil && (isNamed || action != WatchCode || !q.learner.Log.Code(within.ID, string(w.Language)).Solved) {
		id = within.ID
	}
	return w, id, nil
}

func (q *Quiz) runOnce(ctx context.Context, coding *learning.Coding, e *learning.Exercise) error {
	q.console.Print(text.Literal(text.Strong, "%s", view.ExerciseName(e)))
	run := coding.RunOnce(ctx, e)
	if !run.Counts() {
		return cmp.Or(ctx.Err(), run.Err)
	}
	err := q.printUnwrapped(view.RunReport(e, run)...)
	if !run.Passed() {
		return ErrNotSolved // A closed pipe must not turn this into a success.
	}
	return err
}

func (q *Quiz) runAll(ctx context.Context, coding *learning.Coding) error {
	passed := 0
	for _, e := range coding.Exercises {
		run := coding.RunOnce(ctx, e)
		if !run.Counts() {
			return cmp.Or(ctx.Err(), run.Err)
		} else if run.Passed() {
			passed++
		}
		q.console.Print(view.RunRow(e, run))
	}
	err := q.printUnwrapped(text.Para{}, text.Literal(text.Strong, "%d of %d programs pass.", passed, len(coding.Exercises)))
	if passed < len(coding.Exercises) {
		return ErrNotSolved
	}
	return err
}
