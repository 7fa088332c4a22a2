// Package quiz teaches Azure messaging at a terminal: lessons on a sandbox, a glossary, a knowledge check, practice,
// spaced review, a mock exam, generated what-happens questions, labs and code exercises.
//
// Each mode runs full screen or, for pipes and screen readers, line by line. [Validate] and [Export] are for those who
// write question banks.
package quiz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/plain"
	"example.com/queuelab/quiz/internal/progress"
	"example.com/queuelab/quiz/internal/screen"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/sim/kit/text"
)

// Options says what to study, and where.
type Options struct {
	// Banks are the files and folders of the questions. None means the built-in bank, which alone has generated
	// questions and labs.
	Banks []string
	// Topics and Exam narrow the bank. Each entry of Topics may be a list with commas.
	Topics []string
	Exam   string
	// Count is the number of questions, and TimeLimit a mock exam's time. Zero means the mode's default.
	Count     int
	TimeLimit time.Duration
	// Seed decides the choice and order of questions and options.
	Seed uint64
	// Language, if set, is one of [Languages]. It is remembered as the language in which to show code.
	Language string
	// Thai gives the glossary, the cheat sheet and each lesson's closing lines in Thai.
	Thai bool
	// Home is the folder for progress. If it is empty, nothing is saved.
	Home string
	// SaveFolder is where the learner's copies of scenarios go. Empty means the current folder.
	SaveFolder string
	// Edit, if set, opens a lab's file in an editor and waits for it.
	Edit func(path string) error

	// Screen is a screen that has not been initialised. If it is nil, the quiz runs line by line.
	Screen tcell.Screen
	Colour bool
	In     io.Reader
	// Typed says that In is a terminal. Otherwise each answer is repeated on Out.
	Typed        bool
	Out, Notices io.Writer
	// Width, if set, is where to wrap what is printed outside a line-by-line conversation: stats and summaries.
	Width int
}

// A Quiz is one learner's use of the quiz. Its modes return when the learner leaves, the input ends or the context is done;
// none of those is an error, and nothing answered is lost.
type Quiz struct {
	options Options
	learner *learning.Learner
	console *plain.Console
}

// New reads the learner's progress. If that fails it prints a notice and goes on, unless the log is in a newer format.
func New(options Options) (*Quiz, error) {
	learner := &learning.Learner{
		BankPaths: options.Banks, Exam: options.Exam, Count: options.Count, TimeLimit: options.TimeLimit,
		SaveFolder: options.SaveFolder, Edit: options.Edit, Thai: options.Thai,
		Random: rand.New(rand.NewPCG(options.Seed, 0)), Now: time.Now,
	}
	var err error
	learner.Bank, learner.Pool, err = selectQuestions(options)
	if err != nil {
		return nil, err
	}
	learner.Log, err = progress.Open(options.Home)
	if errors.Is(err, progress.ErrNewer) {
		return nil, err
	}
	if err != nil {
		options.notice("Progress cannot be read: %v. The quiz goes on without it.", err)
	}
	if lines := learner.Log.Damaged(); len(lines) > 0 {
		options.notice("%s: %s passed over; the rest of your progress counts.", learner.Log.Path(), describeDamage(lines))
	}
	if err := setLanguage(learner, options.Language); err != nil {
		return nil, err
	}
	addExercises(learner, options)
	if len(options.Topics) > 0 {
		learner.AllTopics = withAllTopics(*learner, options)
	}
	return &Quiz{options, learner, plain.New(learner, options.In, options.Out, options.Notices, options.Typed)}, nil
}

func withAllTopics(learner learning.Learner, options Options) *learning.Learner {
	options.Topics = nil
	learner.Pool, _ = (&bank.Bank{Questions: learner.Bank}).Select(nil, options.Exam) // The narrower choice was not empty.
	addExercises(&learner, options)
	return &learner
}

func describeDamage(lines []int) string {
	const maxListed = 5
	if len(lines) == 1 {
		return fmt.Sprintf("line %d is damaged. It is kept and", lines[0])
	}
	var numbers []string
	for _, line := range lines[:min(len(lines), maxListed)] {
		numbers = append(numbers, strconv.Itoa(line))
	}
	if len(lines) > maxListed {
		numbers = append(numbers, fmt.Sprint(len(lines)-maxListed, " more"))
	}
	return fmt.Sprintf("lines %s are damaged. They are kept and", text.List(numbers, "and"))
}

func (o Options) notice(format string, args ...any) {
	fmt.Fprintln(o.Notices, "quiz:", text.Safe(fmt.Sprintf(format, args...)))
}

// Menu offers every mode.
func (q *Quiz) Menu(ctx context.Context) error {
	return q.run(ctx, func() error { q.console.Menu(ctx); return nil }, func(ui *screen.UI) error { ui.Menu(); return nil })
}

// Check asks one question on each concept of the Microsoft Learn module's knowledge check.
func (q *Quiz) Check(ctx context.Context) error { return q.round(ctx, q.learner.Check()) }

// Practice asks questions by topic, weakest first.
func (q *Quiz) Practice(ctx context.Context) error { return q.round(ctx, q.learner.Practice("")) }

// Review asks what is due.
func (q *Quiz) Review(ctx context.Context) error { return q.round(ctx, q.learner.Review()) }

// Predict asks generated questions, whose answers come from the simulator.
func (q *Quiz) Predict(ctx context.Context) error {
	if len(q.learner.Templates) == 0 {
		return q.noExercises("generated questions", collect(builtinTemplates(), func(t exercise.Template) string { return t.Topic }))
	}
	return q.round(ctx, q.learner.Predict())
}

// Lab opens the lab with this id or number or, for "", lists them to choose from.
func (q *Quiz) Lab(ctx context.Context, name string) error {
	labs, err := q.learner.Labs()
	switch {
	case err != nil:
		return err
	case len(labs) == 0:
		all, _ := builtinLabs() // An error would have come from Labs.
		return q.noExercises("labs", collect(all, func(lab exercise.Lab) string { return lab.Topic }))
	case name == "":
		return q.run(ctx, func() error { q.console.Labs(ctx, labs); return nil },
			func(ui *screen.UI) error { ui.Labs(labs); return nil })
	}
	lab, err := learning.FindLab(labs, name)
	if err != nil {
		return err
	}
	return q.run(ctx, func() error { q.console.Lab(ctx, lab); return nil }, func(ui *screen.UI) error { ui.Lab(lab); return nil })
}

func (q *Quiz) noExercises(what string, topics []string) error {
	if len(q.options.Banks) > 0 {
		return fmt.Errorf("%s come with the built-in bank only; leave out --bank", what)
	}
	slices.Sort(topics)
	topics = slices.Compact(topics)
	return fmt.Errorf("there are no %s for this topic and exam; there are some on %s", what, text.List(topics, "and"))
}

// Exam resumes an interrupted mock exam, or starts one. With fresh, an interrupted one is dropped.
func (q *Quiz) Exam(ctx context.Context, fresh bool) error {
	return q.run(ctx, func() error { return q.console.Exam(ctx, fresh) }, func(ui *screen.UI) error { return ui.Exam(fresh) })
}

// Stats prints accuracy and coverage by topic, what is due, and what to study next.
func (q *Quiz) Stats() error { return q.print(view.Stats(q.learner.Stats(), q.options.Screen != nil)) }

func (q *Quiz) round(ctx context.Context, round *learning.Round) error {
	if round.Length == 0 {
		return q.print(view.Summary(round, q.learner.Stats()))
	}
	return q.run(ctx, func() error { return q.console.Round(ctx, round) }, func(ui *screen.UI) error { return ui.Round(round) })
}

// run takes a mode in both its forms, and uses the one that the terminal allows.
func (q *Quiz) run(ctx context.Context, lineByLine func() error, fullScreen func(*screen.UI) error) error {
	if q.options.Screen != nil {
		err := q.options.Screen.Init()
		if err == nil {
			summary, err := screen.Run(ctx, q.options.Screen, q.learner, q.options.Colour, fullScreen)
			if err := q.learner.Log.SaveError(); err != nil {
				q.options.notice("Your latest progress was not saved: %v.", err)
			}
			return cmp.Or(err, q.print(summary))
		}
		q.options.notice("This terminal cannot show the full screen (%v), so the quiz runs line by line.", err)
	}
	return cmp.Or(lineByLine(), q.console.Err())
}

func (q *Quiz) print(paras []text.Para) error {
	if q.options.Width > 0 {
		paras = text.Wrapped(paras, q.options.Width)
	}
	q.console.Print(paras...)
	return q.console.Err()
}
