package learning

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/quiz/internal/labfile"
	"example.com/queuelab/quiz/internal/progress"
	"example.com/queuelab/quiz/internal/showme"
	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/suggest"
	"example.com/queuelab/sim/kit/yamlfile"
)

// A Lab is a learner's work on one lab.
type Lab struct {
	*exercise.Lab
	// File holds the learner's settings.
	File *labfile.File
	// Verdict is that of the latest run since the program started, or nil.
	Verdict *exercise.Verdict

	learner *Learner
}

// Labs returns the labs in the course's order. Those that follow one lesson are in the order of their numbers.
func (l *Learner) Labs() ([]*Lab, error) {
	if l.LoadLabs == nil {
		return nil, nil
	}
	definitions, err := l.LoadLabs()
	folder := filepath.Join(filepath.Dir(l.Log.Path()), "labs")
	if l.Log.Path() == "" {
		folder = filepath.Join(l.SaveFolder, "quiz-labs")
	}
	labs := make([]*Lab, len(definitions))
	for i := range definitions {
		path := filepath.Join(folder, definitions[i].ID+".yaml")
		labs[i] = &Lab{Lab: &definitions[i], File: labfile.New(path, &definitions[i]), learner: l}
	}
	slices.SortFunc(labs, func(a, b *Lab) int {
		return cmp.Or(course.ByID(a.Lesson).Number-course.ByID(b.Lesson).Number, a.Number-b.Number)
	})
	return labs, err
}

// FindLab finds a lab by its id or its number.
func FindLab(labs []*Lab, name string) (*Lab, error) {
	name = strings.TrimSpace(name)
	number, err := strconv.Atoi(name)
	var ids []string
	for _, lab := range labs {
		if strings.EqualFold(lab.ID, name) || err == nil && number == lab.Number {
			return lab, nil
		}
		ids = append(ids, lab.ID)
	}
	return nil, fmt.Errorf("there is no lab %s; %s", yamlfile.Quote(name), suggest.Fix(name, ids))
}

// FirstUnsolved returns the index of the lab to do next, or -1.
func FirstUnsolved(labs []*Lab) int {
	return slices.IndexFunc(labs, func(l *Lab) bool { return !l.Progress().Solved })
}

// Progress says how far the learner has come, by the whole log.
func (l *Lab) Progress() progress.Lab { return l.learner.Log.Lab(l.ID) }

// HintsTaken returns the hints that have been asked for.
func (l *Lab) HintsTaken() []string { return l.Hints[:min(l.Progress().Hints, len(l.Hints))] }

// TakeHint reveals one more hint, and reports whether there was one.
func (l *Lab) TakeHint() bool {
	next := len(l.HintsTaken()) + 1
	if next > len(l.Hints) {
		return false
	}
	l.save(progress.LabStep{Hint: next})
	return true
}

// Try runs the system with the settings in the file. It changes nothing, so another goroutine can call it.
func (l *Lab) Try(ctx context.Context) (*exercise.Verdict, error) {
	changes, err := l.File.Changes()
	if err != nil {
		return nil, err
	}
	return l.Judge(ctx, changes)
}

// Record takes a verdict of [Lab.Try] as the learner's latest run.
func (l *Lab) Record(verdict *exercise.Verdict) {
	l.Verdict = verdict
	l.save(progress.LabStep{Passed: verdict.Passed()})
}

// Show returns the replay of the latest run. There must have been one.
func (l *Lab) Show() (*showme.Show, error) { return showme.Lab(l.ID, l.Verdict) }

func (l *Lab) save(step progress.LabStep) {
	step.Lab = l.ID
	l.learner.save(progress.Event{Lab: &step})
}
