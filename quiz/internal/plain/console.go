// Package plain runs the quiz line by line, for pipes and screen readers.
// It prints no colour, never moves the cursor, and leaves wrapping to the terminal.
package plain

import (
	"bufio"
	"fmt"
	"io"

	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/sim/kit/text"
)

// maxLineBytes is where a line of input is cut. The sandbox refuses a far shorter one, so it never runs part of a line.
const maxLineBytes = 64 << 10

// A Console runs the modes for one learner.
type Console struct {
	prompter
	learner *learning.Learner
	notices io.Writer
	warned  bool
}

// New returns a console. With typed set, the input is a terminal, which shows the answers itself.
func New(learner *learning.Learner, in io.Reader, out, notices io.Writer, typed bool) *Console {
	return &Console{prompter: prompter{in: bufio.NewReaderSize(in, maxLineBytes), out: out, echo: !typed}, learner: learner,
		notices: notices}
}

// WarnIfUnsaved prints a notice once when saving starts to fail, and once when it works again.
func (c *Console) WarnIfUnsaved() {
	err := c.learner.Log.SaveError()
	failing := err != nil
	switch {
	case failing && !c.warned:
		fmt.Fprintln(c.notices, "quiz:", text.Clean(view.Unsaved(err)))
	case !failing && c.warned:
		fmt.Fprintln(c.notices, "quiz: Progress is saved again, the earlier answers too.")
	}
	c.warned = failing
}
