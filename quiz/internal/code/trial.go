package code

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve"
)

// Judge runs a program under the exercise's conditions, against fresh brokers on free loopback ports.
//
// NewCommand is called for each start of the program. It must give the program itself and not a launcher such as
// dotnet run, because the judge kills it. Judge sets its three streams, and adds to its environment.
// A program that fails or hangs gets a verdict. An error means that there is none. Several judges can run at once.
func Judge(ctx context.Context, e *Exercise, newCommand func() *exec.Cmd) (*Verdict, error) {
	t := &trial{ctx: ctx, newCommand: newCommand, history: newHistory(), patience: usualPatience}
	return t.hold(e)
}

// A trial is one judging of a program. An exercise's judge sends messages, runs the program, and then states the goals.
// It need not check for errors: the first one is kept, and no program is run after it.
type trial struct {
	ctx        context.Context
	newCommand func() *exec.Cmd
	patience   patience
	server     *serve.Server
	history    *history
	folder     string // temporary
	err        error

	input       []string // the lines of the program's standard input
	environment []string
	output      output
	verdict     Verdict
	failure     string // why the program did not end well
	numbers     map[int]bool
}

func (t *trial) hold(e *Exercise) (*Verdict, error) {
	file, err := scenarios.Parse(e.ID, []byte(e.entities))
	if err != nil {
		return nil, err
	}
	scenario, err := file.Resolve("default")
	if err != nil {
		return nil, err
	}
	if t.folder, err = os.MkdirTemp("", "queuelab-exercise-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(t.folder)
	t.server, err = serve.Start(serve.Config{Scenario: scenario, NoThrottle: true, Observers: []func(model.Event){t.history.observe}})
	if err != nil {
		return nil, fmt.Errorf("starting the brokers: %w", err)
	}
	defer t.server.Close()

	e.judge(t)
	if err := cmp.Or(t.ctx.Err(), t.err); err != nil {
		return nil, err
	}
	if t.failure != "" {
		t.goal("ends", "The program runs with no error", t.failure)
	}
	t.verdict.Messages = append(t.verdict.Messages, t.history.refusals()...)
	t.verdict.Output = t.output.String()
	return &t.verdict, nil
}

func (t *trial) check(err error) { t.err = cmp.Or(t.err, err) }

// goal adds one. It is met if every fault is "".
func (t *trial) goal(id, words string, faults ...string) {
	why := cmp.Or(faults...)
	t.verdict.Goals = append(t.verdict.Goals, Goal{ID: id, Text: words, Met: why == "", Why: why})
}

// say adds a line on what happened to the messages.
func (t *trial) say(format string, args ...any) {
	t.verdict.Messages = append(t.verdict.Messages, fmt.Sprintf(format, args...))
}

// names makes names such as order-4821. They differ from run to run, so that no program can have them in its text.
func (t *trial) names(kind string, count int) (names []string) {
	if t.numbers == nil {
		t.numbers = map[int]bool{}
	}
	for len(names) < count {
		if n := 1000 + rand.IntN(9000); !t.numbers[n] {
			t.numbers[n] = true
			names = append(names, fmt.Sprint(kind, "-", n))
		}
	}
	slices.Sort(names)
	return names
}

// newMessage makes one whose name is its MessageId. A Storage message has no such field, but events still show it.
func newMessage(name, body string) (m serve.Message) {
	m.Body, m.Fields.System[filter.MessageID] = body, filter.String(name)
	return m
}

func (t *trial) send(to string, messages ...serve.Message) { t.check(t.server.Send(to, messages...)) }

// sendEach sends a message for each name.
func (t *trial) sendEach(to string, names []string, body func(name string) string) {
	for _, name := range names {
		t.send(to, newMessage(name, body(name)))
	}
}

func itsName(name string) string { return name }

// bodies counts the messages of an entity by their body.
func (t *trial) bodies(entity string) map[string]int {
	counts := map[string]int{}
	for _, m := range t.server.Contents(entity) {
		counts[m.Body]++
	}
	return counts
}

// field is a system property's text, or "".
func field(m serve.Message, f filter.Field) string {
	if m.Fields.System[f].IsNull() {
		return ""
	}
	return m.Fields.System[f].Text()
}

// fault says which of the names are wrong, as in "Never received: order-1 and order-2." It is "" if none is.
func fault(what string, names []string, isWrong func(name string) bool) string {
	wrong := those(names, isWrong)
	if len(wrong) == 0 {
		return ""
	}
	return what + ": " + shortList(wrong) + "."
}

// faultIf is the sentence if something is wrong, and otherwise "".
func faultIf(isWrong bool, format string, args ...any) string {
	if !isWrong {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

func those(names []string, keep func(name string) bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !keep(name) })
}

func shortList(names []string) string {
	const most = 4
	if len(names) > most {
		names = append(slices.Clone(names[:most-1]), text.Count(len(names)-most+1)+" more")
	}
	return text.List(names, "and")
}

// quote shows the start of what a program has sent.
func quote(s string) string {
	const width = 50
	return `"` + text.Truncate(text.Safe(strings.ToValidUTF8(s[:min(len(s), 8*width)], "?")), width) + `"`
}
