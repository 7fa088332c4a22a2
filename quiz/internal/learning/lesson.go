package learning

import (
	"fmt"
	"slices"
	"strings"

	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/quiz/internal/lesson"
	"example.com/queuelab/quiz/internal/progress"
	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/scenarios/course"
)

// NoGuess is the Guess of a learner who made none, or who made it before the lesson was resumed.
const NoGuess = -1

// A Lesson is a learner's way through one lesson: its steps, then its questions, then its closing lines.
type Lesson struct {
	*lesson.Lesson
	Sandbox *sandbox.Sandbox
	// Turns is what the present screen has shown, oldest first.
	Turns []Turn
	// Guess is the index of the option that the learner guessed.
	Guess int
	// Round has the lesson's questions.
	Round   *Round
	Resumed bool

	learner *Learner
	// at counts the steps and then the questions that are done.
	at int
	// changed says that the learner's own commands have changed the sandbox.
	changed bool
}

// A Turn is one thing on a lesson's screen: the text of a Step, or else a Command and its Reply.
type Turn struct {
	Step    *lesson.Step
	Command string
	Reply   sandbox.Reply
	// Typed says that the learner typed the command. Own says that the command is the first of the learner's own to change the sandbox.
	// Undoes says that those were undone before this command.
	Typed, Own, Undoes bool
}

// NextLesson returns the first lesson on the path. It is false if none is left.
func (l *Learner) NextLesson() (course.Lesson, bool) {
	for _, task := range l.Path() {
		if task.Kind == LessonTask {
			return task.Lesson, true
		}
	}
	return course.Lesson{}, false
}

// OpenLesson starts a lesson, or resumes it where the learner stopped.
func (l *Learner) OpenLesson(place course.Lesson) (*Lesson, error) {
	definition, err := lesson.Open(place)
	if err != nil {
		return nil, err
	}
	questions, err := definition.QuestionsOf(l.Bank)
	if err != nil {
		return nil, err
	}
	round := &Round{Title: fmt.Sprint("Lesson ", place.Number), Length: len(questions), mode: lessonMode, learner: l,
		entries: entries(questions)}
	open := &Lesson{Lesson: definition, Guess: NoGuess, Round: round, learner: l}
	open.replayTo(min(l.Log.Lesson(place.ID).Step, open.Length()-1)) // A later version of the lesson may be shorter.
	open.Resumed = open.at > 0
	return open, nil
}

// Length counts the steps and the questions.
func (l *Lesson) Length() int { return len(l.Steps) + len(l.Questions) }

// At is how many of them are done.
func (l *Lesson) At() int { return l.at }

// Step returns the step that waits for the learner, or nil after the last.
func (l *Lesson) Step() *lesson.Step {
	if l.at >= len(l.Steps) {
		return nil
	}
	return &l.Steps[l.at]
}

// Question returns the index in Round of the question to ask, once there is no Step.
func (l *Lesson) Question() int { return l.at - len(l.Steps) }

// Finished reports whether only the closing lines are left.
func (l *Lesson) Finished() bool { return l.at == l.Length() }

// Next runs the step's command, if it has one, and goes on to the next step or question.
func (l *Lesson) Next() {
	l.advance(false)
	l.save()
}

func (l *Lesson) advance(typed bool) {
	if step := l.Step(); step != nil && step.Command != "" {
		turn := Turn{Command: step.Command, Typed: typed, Undoes: l.changed}
		if l.changed { // The text is true only of the lesson's own commands.
			l.rebuildSandbox()
		}
		turn.Reply = l.Sandbox.Run(step.Command)
		turn.Reply.Code = nil // A lesson gives its code on screens of their own.
		l.Turns = append(l.Turns, turn)
	}
	l.at++
	l.beginStep()
}

// MakeGuess records a guess, and goes on.
func (l *Lesson) MakeGuess(option int) {
	l.Guess = option
	l.Next()
}

// Type takes a command from the learner. The step's own command is the same as [Lesson.Next].
// It reports whether the learner asks to leave.
func (l *Lesson) Type(command string) (quit bool) {
	if wanted := l.Step().Command; wanted != "" && slices.Equal(words(command), words(wanted)) {
		l.advance(true)
		l.save()
		return false
	}
	reply := l.learner.Run(l.Sandbox, command)
	l.Turns = append(l.Turns, Turn{Command: command, Reply: reply, Typed: true, Own: reply.Acted && !l.changed})
	l.changed = l.changed || reply.Acted
	return reply.Quit
}

// words lets a command be typed in any letter case, and with or without quotes.
func words(command string) []string {
	return strings.FieldsFunc(strings.ToLower(command), func(r rune) bool { return strings.ContainsRune(" \t\"'“”‘’#", r) })
}

// Back returns to the start of the screen before. On the first screen it starts that one again.
func (l *Lesson) Back() {
	first := len(l.Steps)
	if l.Step() != nil {
		first, _ = l.Screen(l.at)
	}
	first, _ = l.Screen(max(first-1, 0))
	l.goTo(first)
}

// Restart returns to the first step.
func (l *Lesson) Restart() { l.goTo(0) }

func (l *Lesson) goTo(step int) {
	l.replayTo(step)
	l.save()
}

// replayTo does every step before one again, without the learner.
func (l *Lesson) replayTo(end int) {
	l.Sandbox, l.changed, l.Guess, l.Resumed = l.learner.NewSandbox(), false, NoGuess, false
	l.at = 0
	l.beginStep()
	for l.at < end {
		l.advance(false)
	}
}

func (l *Lesson) beginStep() {
	step := l.Step()
	if step == nil {
		return
	}
	if step.Heading.Text != "" {
		l.Turns = nil
		if l.changed {
			l.rebuildSandbox()
		}
	}
	if step.Options != nil {
		l.Guess = NoGuess
	}
	l.Turns = append(l.Turns, Turn{Step: step})
}

// rebuildSandbox leaves the sandbox as the lesson's commands so far have made it.
func (l *Lesson) rebuildSandbox() {
	l.Sandbox, l.changed = l.learner.NewSandbox(), false
	for _, step := range l.Steps[:l.at] {
		l.Sandbox.Run(step.Command)
	}
}

func (l *Lesson) save() {
	step := progress.LessonStep{Lesson: l.ID, Step: l.at}
	if l.Finished() {
		step = progress.LessonStep{Lesson: l.ID, Done: true}
	}
	l.learner.save(progress.Event{Lesson: &step})
}

// Labs returns the labs that follow the lesson.
func (l *Lesson) Labs() []*Lab {
	labs, _ := l.learner.whole().Labs() // Opening them reports the error.
	return slices.DeleteFunc(labs, func(lab *Lab) bool { return lab.Lesson != l.ID })
}

// AllLabs describes the labs of all topics, in the course's order.
func (l *Learner) AllLabs() (all []exercise.Lab) {
	labs, _ := l.whole().Labs() // Opening them reports the error.
	for _, lab := range labs {
		all = append(all, *lab.Lab)
	}
	return all
}
