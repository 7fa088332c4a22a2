package screen

import (
	"slices"
	"strings"

	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
)

// A commandLine is the prompt of the sandbox, with history and completion.
type commandLine struct {
	input tui.Input
	// history has the lines that were entered, oldest first. The learner is back lines from its end.
	history []string
	back    int
	// draft is what was being typed before the learner went back in the history.
	draft string
	// candidates are the words that Tab could not choose between.
	candidates []string
}

func (c *commandLine) isEmpty() bool { return strings.TrimSpace(c.input.String()) == "" }

// take returns the line, and empties the prompt.
func (c *commandLine) take() string {
	line := strings.TrimSpace(c.input.String())
	c.input, c.back, c.candidates = tui.Input{}, 0, nil
	return line
}

func (c *commandLine) remember(line string) {
	if line != "" && (len(c.history) == 0 || c.history[len(c.history)-1] != line) {
		c.history = append(c.history, line)
	}
}

// press reports whether the key was one for editing or for the history.
func (c *commandLine) press(event *tcell.EventKey) bool {
	c.candidates = nil
	switch event.Key() {
	case tcell.KeyUp:
		c.recall(c.back + 1)
	case tcell.KeyDown:
		c.recall(c.back - 1)
	default:
		return c.input.Press(event)
	}
	return true
}

// escapeKey clears the line or, if it is empty, leaves.
func (c *commandLine) escapeKey(help string, leave func()) tui.Key {
	if c.isEmpty() {
		return tui.Escape(help, leave)
	}
	return tui.Escape("clear", func() { c.take() })
}

func (c *commandLine) recall(back int) {
	if back < 0 || back > len(c.history) {
		return
	}
	if c.back == 0 {
		c.draft = c.input.String()
	}
	c.back = back
	if back == 0 {
		c.input.Set(c.draft)
	} else {
		c.input.Set(c.history[len(c.history)-back])
	}
}

// complete extends the last word as far as all its completions agree, and lists them if there are several.
func (c *commandLine) complete(box *sandbox.Sandbox) {
	typed := c.input.String()
	lines := box.Completions(typed)
	c.candidates = nil
	switch {
	case len(lines) == 0:
	case len(lines) == 1 && strings.TrimRight(lines[0], "=/ ") == lines[0]:
		c.input.Set(lines[0] + " ")
	case len(lines) == 1:
		c.input.Set(lines[0])
	default:
		if common := commonPrefix(slices.Min(lines), slices.Max(lines)); len(common) >= len(typed) {
			c.input.Set(common)
		}
		for _, line := range lines {
			line = strings.TrimSpace(line)
			c.candidates = append(c.candidates, line[strings.LastIndex(line, " ")+1:])
		}
	}
}

func commonPrefix(a, b string) string {
	for i, r := range a {
		if !strings.HasPrefix(b[min(i, len(b)):], string(r)) {
			return a[:i]
		}
	}
	return a
}

// footer lays out the sandbox's state, a note if there is one, and the prompt, in at most half of the screen.
func (c *commandLine) footer(box *sandbox.Sandbox, note text.Para, prompt string, width, height int) []text.Line {
	wrap := func(limit int, more string, paras ...text.Para) (lines []text.Line) {
		for _, para := range paras {
			lines = append(lines, para.Wrap(width)...)
		}
		if len(lines) > limit {
			lines = append(lines[:max(limit-1, 0)], text.NewLine(text.Faint, more))
		}
		return lines
	}
	lines := wrap(height/4, "… and more: type show", box.State()...)
	if len(c.candidates) > 0 {
		lines = append(lines, wrap(height/6, "… and more: type a letter",
			text.Literal(text.Faint, "%s", strings.Join(c.candidates, "  ")))...)
	} else if note.Text != "" {
		lines = append(lines, note.Wrap(width)...)
	}
	typed := text.NewLine(text.Accent, prompt).Join(c.input.Line()).Fold(width)
	return append(lines, typed[max(len(typed)-max(height/6, 1), 0):]...)
}
