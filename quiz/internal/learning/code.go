package learning

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/queuelab/quiz/internal/code"
	"example.com/queuelab/quiz/internal/progress"
	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/quiz/internal/workspace"
	"example.com/queuelab/sim/kit/suggest"
	"example.com/queuelab/sim/kit/yamlfile"
)

// An Exercise is a learner's work on one code exercise, in one language.
type Exercise struct {
	*code.Exercise
	Language sandbox.Language

	learner *Learner
}

// Exercises returns the code exercises by number. A bank of the learner's own has none.
func (l *Learner) Exercises(language sandbox.Language) (exercises []*Exercise) {
	if l.Judge == nil {
		return nil
	}
	for _, e := range code.All() {
		exercises = append(exercises, &Exercise{e, language, l})
	}
	return exercises
}

// FindExercise finds an exercise by its number, its id or the name of its folder.
func FindExercise(exercises []*Exercise, name string) (*Exercise, error) {
	name = strings.TrimRight(strings.TrimSpace(name), `/\`)
	number, err := strconv.Atoi(name)
	var ids []string
	for _, e := range exercises {
		if err == nil && number == e.Number || strings.EqualFold(name, e.ID) || strings.EqualFold(name, workspace.FolderName(e.Exercise)) {
			return e, nil
		}
		ids = append(ids, e.ID)
	}
	fix := suggest.Fix(name, ids)
	if err == nil {
		fix = fmt.Sprint("they are numbered from 1 to ", len(exercises))
	}
	return nil, fmt.Errorf("there is no exercise %s; %s", yamlfile.Quote(name), fix)
}

// NextUnsolved returns the first unsolved exercise after one, going round to the start, or nil if there is no other.
// After nil, it starts at the first.
func NextUnsolved(exercises []*Exercise, after *Exercise) *Exercise {
	if i := slices.Index(exercises, after); i >= 0 {
		exercises = slices.Concat(exercises[i+1:], exercises[:i])
	}
	if i := slices.IndexFunc(exercises, func(e *Exercise) bool { return !e.Progress().Solved }); i >= 0 {
		return exercises[i]
	}
	return nil
}

// Solved counts the exercises that are solved in their own language.
func Solved(exercises []*Exercise) Count {
	return countOf(exercises, func(e *Exercise) bool { return e.Progress().Solved })
}

// Progress says how far the learner has come, by the whole log.
func (e *Exercise) Progress() progress.Code { return e.learner.Log.Code(e.ID, string(e.Language)) }

// inAnyLanguage sums up both languages, for the stats and the plan.
func (e *Exercise) inAnyLanguage() progress.Code {
	a, b := e.learner.Log.Code(e.ID, string(sandbox.CSharp)), e.learner.Log.Code(e.ID, string(sandbox.Python))
	return progress.Code{
		Runs: a.Runs + b.Runs, Hints: max(a.Hints, b.Hints), SawSolution: a.SawSolution || b.SawSolution, Solved: a.Solved || b.Solved,
	}
}

// AllHints returns the hints, taken or not.
func (e *Exercise) AllHints() []string { return e.Hints(e.Language) }

// HintsTaken returns the hints that have been asked for.
func (e *Exercise) HintsTaken() []string {
	return e.AllHints()[:min(e.Progress().Hints, len(e.AllHints()))]
}

// TakeHint reveals one more hint, and reports whether there was one.
func (e *Exercise) TakeHint() bool {
	next := len(e.HintsTaken()) + 1
	if next > len(e.AllHints()) {
		return false
	}
	e.save(progress.CodeStep{Hint: next})
	return true
}

// IsSolutionHidden reports whether the solution would give away something that the learner has not seen or found.
func (e *Exercise) IsSolutionHidden() bool { return !e.Progress().Solved && !e.Progress().SawSolution }

// TakeSolution returns a program that passes. Seeing it counts only before the exercise is solved.
func (e *Exercise) TakeSolution() string {
	if e.IsSolutionHidden() {
		e.save(progress.CodeStep{Solution: true})
	}
	return e.Solution(e.Language)
}

func (e *Exercise) save(step progress.CodeStep) {
	step.Exercise, step.Language = e.ID, string(e.Language)
	e.learner.save(progress.Event{Code: &step})
}

// RememberWorkspace makes a workspace the one that is opened from any other folder.
func (l *Learner) RememberWorkspace(w *workspace.Workspace) {
	if slices.Index(l.Log.CodeFolders(), w.Root) != 0 {
		l.save(progress.Event{CodeFolder: w.Root})
	}
}

// NearestWorkspace returns the workspace in a language, or in any for "", that the current folder is in, or else the latest.
func (l *Learner) NearestWorkspace(language sandbox.Language) *workspace.Workspace {
	if w, _ := workspace.Find("."); w != nil && (language == "" || language == w.Language) {
		return w
	}
	return l.latestWorkspace(language)
}

// latestWorkspace returns the workspace in a language, or in any for "", that was opened last and is still there, or nil.
func (l *Learner) latestWorkspace(language sandbox.Language) *workspace.Workspace {
	for _, folder := range l.Log.CodeFolders() {
		if w := workspace.Open(folder); w != nil && (language == "" || language == w.Language) {
			return w
		}
	}
	return nil
}

// plannedExercises returns none until the learner has run one. So a learner who lacks the tools is never sent to them.
func (l *Learner) plannedExercises() []*Exercise {
	w := l.latestWorkspace("")
	if w == nil {
		return nil
	}
	exercises := l.Exercises(w.Language)
	if !slices.ContainsFunc(exercises, func(e *Exercise) bool { return e.Progress().Runs > 0 }) {
		return nil
	}
	return exercises
}

// CodeStats sums up the code exercises. One counts as solved in either language.
type CodeStats struct {
	Count
	Hints, SolutionsSeen int
	// IsPlanned says that the path has the unsolved ones.
	IsPlanned bool
}

func (l *Learner) codeStats() CodeStats {
	exercises := l.Exercises(l.Language())
	stats := CodeStats{Count: countOf(exercises, func(e *Exercise) bool { return e.inAnyLanguage().Solved })}
	stats.SolutionsSeen = countOf(exercises, func(e *Exercise) bool { return e.inAnyLanguage().SawSolution }).Done
	for _, e := range exercises {
		stats.Hints += e.inAnyLanguage().Hints
	}
	stats.IsPlanned = len(l.plannedExercises()) > 0
	return stats
}

// Exercises returns the code exercises that follow the lesson.
func (l *Lesson) Exercises() []*Exercise {
	return slices.DeleteFunc(l.learner.Exercises(l.learner.Language()), func(e *Exercise) bool { return e.Lesson != l.ID })
}
