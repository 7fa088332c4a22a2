package view

import (
	"fmt"

	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/sim/kit/text"
)

// An Entry is a line of the menu.
type Entry struct{ Name, About string }

// The entries are named as the commands are. The first is the next task on the learner's path.
const (
	NextEntry     = "Next"
	LearnEntry    = "Learn"
	SandboxEntry  = "Sandbox"
	CheckEntry    = "Check"
	PracticeEntry = "Practice"
	ReviewEntry   = "Review"
	ExamEntry     = "Exam"
	PredictEntry  = "Predict"
	LabEntry      = "Lab"
	LookupEntry   = "Lookup"
	PlanEntry     = "Plan"
	StatsEntry    = "Stats"
	CodeEntry     = "Code"
)

// Menu lists the modes, each with the learner's progress in it.
func Menu(learner *learning.Learner) []Entry {
	stats := learner.Stats()
	entries := []Entry{{NextEntry, TaskName(stats.Next)}}
	add := func(isOffered bool, name, format string, args ...any) {
		if isOffered {
			entries = append(entries, Entry{name, fmt.Sprintf(format, args...)})
		}
	}
	review, exam, accuracy := "nothing is due", "a timed mock exam", "no question is answered yet"
	if due := stats.Due + stats.Generated.Due; due > 0 {
		review = text.Plural(due, "question") + " due"
	}
	if stats.Paused != nil {
		exam = fmt.Sprintf("resume yours, with %d of %d answered", stats.Paused.Answered(), len(stats.Paused.Items))
	}
	if stats.Seen > 0 {
		accuracy = fmt.Sprintf("%s right, with %d of %d seen", percent(stats.Right, stats.Seen), stats.Seen, stats.Questions)
	}
	hasCourse := stats.Lessons.Of > 0
	// Labs that cannot be read stay on the menu, where choosing them gives the reason.
	labs, err := learner.Labs()
	add(hasCourse, LearnEntry, "short lessons that start from nothing; %d of %d finished", stats.Lessons.Done, stats.Lessons.Of)
	add(hasCourse, SandboxEntry, "send and receive messages yourself")
	add(true, CheckEntry, "the module's knowledge check, in a few minutes")
	add(true, PracticeEntry, "by topic, weakest first")
	add(true, ReviewEntry, "%s", review)
	add(true, ExamEntry, "%s", exam)
	add(len(learner.Templates) > 0, PredictEntry, "what happens? New numbers every time")
	add(err != nil || len(labs) > 0, LabEntry, "repair a broken system; %d of %d solved", solved(labs), len(labs))
	add(hasCourse, LookupEntry, "a term, or the cheat sheet")
	add(true, PlanEntry, "the days until your exam")
	add(true, StatsEntry, "%s", accuracy)
	add(stats.Code.Of > 0, CodeEntry, "repair a C# or Python program; %d of %d solved", stats.Code.Done, stats.Code.Of)
	return entries
}
