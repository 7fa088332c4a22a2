// Package exercise describes the two kinds of exercise that the simulator answers: generated questions and labs.
// Packages predict and lab supply them; the modes and screens know them only in this form.
package exercise

import (
	"context"
	"slices"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/sim/kit/yamlfile"
)

// A Template draws what-happens questions of one kind.
type Template struct {
	// ID starts with "predict/", which no bank's id can. Progress is saved under it, whatever the numbers were.
	ID    string
	Topic string
	Exams []string
	// Draw gives the same question for the same seed, with a proof that holds its scenario.
	// The caller fills in its id, topic and exams, and shuffles its options.
	Draw func(ctx context.Context, seed uint64) (*bank.Question, error)
}

// A Lab is a broken system to repair. Its longer texts are Markdown.
type Lab struct {
	// ID is a word that can name a file. Progress is saved under it.
	ID, Title, Topic string
	// Number names the lab too, and does not change. It counts from 1, easiest first.
	Number int
	// Lesson is the id of the last lesson that the lab needs.
	Lesson string
	// Level is easy, medium or hard.
	Level string
	// Symptom is the system and the incident as the engineer on call sees them, and Goal what must hold afterwards.
	Symptom, Goal string
	// Settings are all that the learner may change.
	Settings []Setting
	Hints    []string
	// Debrief says why the fix works and what it costs.
	Debrief string
	// Judge runs the system on several seeds with the learner's changes, a map from paths of Settings to values.
	// A path may be absent, and changes may be null. What the loader refuses comes back as [yamlfile.Diagnostics].
	Judge func(ctx context.Context, changes *yamlfile.Node) (*Verdict, error)
	// Check, if set, returns what Judge would refuse, without a run.
	Check func(changes *yamlfile.Node) error
}

// A Setting is one thing that a lab lets the learner change.
type Setting struct {
	// Path is as in a scenario's set, and Value what the broken system has, as one line of YAML.
	Path, Value string
	// About says in one line of plain text what it is.
	About string
	// Takes gives its range, to follow "It takes": "a duration from 5s to 5m".
	Takes string
}

// A Verdict is how one attempt at a lab went.
type Verdict struct {
	// Goals has an entry for each part of the goal, and Figures the other measures worth seeing.
	Goals, Figures []Figure
	// Seeds is how many runs were judged.
	Seeds int
	// Demo is the system with the learner's changes, on a seed that misses the goal if any does.
	Demo bank.Demo
	// Start is the broken system on the same seed, as a scenario file.
	Start []byte
}

// A Figure is one measure of a run, in words: "Lost" and "12".
type Figure struct {
	Label, Value string
	// Want and Met are for a goal, whose Value is that of its worst seed. Want is a text such as "under 5 s".
	Want string
	Met  bool
}

// GoalsMet counts the goals that were met on every seed.
func (v *Verdict) GoalsMet() int {
	return len(slices.DeleteFunc(slices.Clone(v.Goals), func(goal Figure) bool { return !goal.Met }))
}

// Passed reports whether every goal was met.
func (v *Verdict) Passed() bool { return v.GoalsMet() == len(v.Goals) }
