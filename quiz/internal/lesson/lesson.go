// Package lesson holds the lessons of the course, and writes them as pages.
//
// A lesson is one Markdown file in the folder lessons. docs/course.md describes the format.
package lesson

import (
	"embed"
	"fmt"
	"slices"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/scenarios/course"
)

//go:embed lessons/*.md
var files embed.FS

// A Lesson is what a learner reads and does in one place of the course.
type Lesson struct {
	course.Lesson
	Steps []Step
	// Questions are ids in the built-in bank. They follow the steps.
	Questions []string
	// Remember has the closing lines, in Markdown.
	Remember, RememberThai []string
	// Rules are ids of docs/azure. Sources are Microsoft's pages, the main one first.
	Rules, Sources []string
}

// A Step is some text, and then one thing for the learner to do: run Command, guess among Options, or else just go on.
type Step struct {
	// Heading is set on the first step of a screen.
	Heading Heading
	Blocks  []Block
	Command string
	// Expected are pieces of the sandbox's reply that the text relies on.
	Expected []string
	Options  []Option
	// Settles holds the options of an earlier guess, if this is the first step after its result.
	Settles []Option
}

// A Heading starts a screen. Level is as in Markdown.
type Heading struct {
	Text  string
	Level int
}

// A Block is a piece of Markdown. Language is set for code that only learners of that language see.
type Block struct {
	Markdown string
	Language sandbox.Language
}

// An Option is one possible result, in a guess.
type Option struct {
	Text    string
	Correct bool
}

// Key returns the index of the right option.
func Key(options []Option) int {
	return slices.IndexFunc(options, func(o Option) bool { return o.Correct })
}

// Open reads a lesson.
func Open(place course.Lesson) (*Lesson, error) {
	name := fileName(place)
	source, err := files.ReadFile("lessons/" + name)
	if err != nil {
		return nil, err
	}
	lesson := &Lesson{Lesson: place}
	if err := lesson.parse(name, string(source)); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return lesson, nil
}

func fileName(place course.Lesson) string { return fmt.Sprintf("%02d-%s.md", place.Number, place.ID) }

// BlocksFor returns the text that a learner of one language sees. With no language, it returns all.
func (s Step) BlocksFor(language sandbox.Language) []Block {
	return slices.DeleteFunc(slices.Clone(s.Blocks), func(b Block) bool {
		return language != "" && b.Language != "" && b.Language != language
	})
}

// Screen returns the steps that share a screen with one: first <= step < end.
func (l *Lesson) Screen(step int) (first, end int) {
	first, end = step, step+1
	for l.Steps[first].Heading.Text == "" {
		first--
	}
	for end < len(l.Steps) && l.Steps[end].Heading.Text == "" {
		end++
	}
	return first, end
}

// UsesSandbox reports whether the screen of a step has a command.
func (l *Lesson) UsesSandbox(step int) bool {
	first, end := l.Screen(step)
	return slices.ContainsFunc(l.Steps[first:end], func(s Step) bool { return s.Command != "" })
}

// QuestionsOf finds the lesson's questions in a bank.
func (l *Lesson) QuestionsOf(all []*bank.Question) (questions []*bank.Question, _ error) {
	for _, id := range l.Questions {
		i := slices.IndexFunc(all, func(q *bank.Question) bool { return q.ID == id })
		if i < 0 {
			return nil, fmt.Errorf("lesson %d asks the question %s, which is not in the bank", l.Number, id)
		}
		questions = append(questions, all[i])
	}
	return questions, nil
}
