// Package code holds the exercises of quiz code: small programs in C# and Python that are wrong or unfinished in one way.
//
// [Judge] runs a learner's program against served brokers, and judges what it does. It never reads the program's text.
// Finding, building and watching that program belong to the caller.
package code

import (
	"embed"
	"path"
	"regexp"
	"strings"

	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/scenarios/course"
)

// An exercise's folder has its words in exercise.md, and its programs in given and solution.
//
//go:embed exercises
var files embed.FS

// Exercise is one program to repair.
type Exercise struct {
	// ID never changes, because progress is saved under it.
	ID     string
	Number int // from 1, in the order of the lessons
	Title  string
	// Topic is that of the questions on the same matter, and Lesson is the id of the lesson that teaches it.
	Topic, Lesson string

	entities string // as a scenario writes them
	judge    func(*trial)
}

// All returns the exercises in order. It reads no file.
func All() []*Exercise {
	all := make([]*Exercise, len(catalogue))
	for i, e := range catalogue {
		e.Number, e.Lesson = i+1, course.ByTopic(e.Topic).ID
		all[i] = &e
	}
	return all
}

// FileName is the name of a program's one source file.
func FileName(l sandbox.Language) string {
	if l == sandbox.Python {
		return "main.py"
	}
	return "Program.cs"
}

// Given returns the program that the learner starts from.
func (e *Exercise) Given(l sandbox.Language) string { return e.read("given", FileName(l)) }

// Solution returns a program that passes.
func (e *Exercise) Solution(l sandbox.Language) string { return e.read("solution", FileName(l)) }

// Task says, in Markdown, what the program must do and what will happen to it.
func (e *Exercise) Task(l sandbox.Language) string { return e.sections("Task", l)[0] }

// Hints go from a nudge to nearly the answer. Each is Markdown.
func (e *Exercise) Hints(l sandbox.Language) []string { return e.sections("Hint", l) }

// Debrief says, in Markdown, what to remember. It gives the answer away.
func (e *Exercise) Debrief(l sandbox.Language) string { return e.sections("Debrief", l)[0] }

// byLanguage matches {{words for C#|words for Python}}.
var byLanguage = regexp.MustCompile(`(?s)\{\{(.*?)\|(.*?)\}\}`)

// sections returns the text under each heading of this name.
func (e *Exercise) sections(heading string, l sandbox.Language) (texts []string) {
	choice := "$1"
	if l == sandbox.Python {
		choice = "$2"
	}
	for section := range strings.SplitSeq("\n"+e.read("exercise.md"), "\n## ") {
		if body, found := strings.CutPrefix(section, heading+"\n"); found {
			texts = append(texts, strings.TrimSpace(byLanguage.ReplaceAllString(body, choice)))
		}
	}
	return texts
}

func (e *Exercise) read(names ...string) string {
	content, err := files.ReadFile(path.Join("exercises", e.ID, path.Join(names...)))
	if err != nil {
		panic(err) // The files are part of the program.
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n") // Git on Windows may have changed the line ends.
}
