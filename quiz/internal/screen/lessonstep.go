package screen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/lesson"
	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
)

// A stepPage shows the steps of a lesson, a screen at a time. It closes after the last, or when the learner stops.
type stepPage struct {
	*page
	ui     *UI
	lesson *learning.Lesson
	line   commandLine
	// reminder says why Enter did nothing.
	reminder string
	stopped  bool
}

func newStepPage(u *UI, l *learning.Lesson) *stepPage {
	s := &stepPage{ui: u, lesson: l}
	s.page = &page{
		title: l.String(), cursor: noCursor, build: s.layOut, keys: s.stepKeys, status: s.progress, footer: s.prompt,
		shouldClose: func() bool { return s.stopped || l.Step() == nil },
		onOtherKey:  func(event *tcell.EventKey) bool { return s.hasPrompt() && s.line.press(event) },
	}
	return s
}

// hasPrompt reports whether the learner can type: on a screen with the sandbox, and for a guess.
func (s *stepPage) hasPrompt() bool {
	return s.lesson.UsesSandbox(s.lesson.At()) || s.lesson.Step().Options != nil
}

func (s *stepPage) progress() string {
	progress := fmt.Sprintf("%d/%d", s.lesson.At()+1, s.lesson.Length())
	if s.lesson.UsesSandbox(s.lesson.At()) {
		return "clock " + s.lesson.Sandbox.Now() + " · " + progress
	}
	return progress
}

// layOut opens at the latest command, so that its reply and the text after it are in view.
func (s *stepPage) layOut(b *body) {
	heading := s.lesson.Turns[0].Step.Heading.Text
	if s.lesson.Resumed {
		heading += " (resumed where you stopped)"
	}
	b.add(text.Literal(text.Accent, "%s", heading))
	afterReply := false
	for _, turn := range s.lesson.Turns {
		paras := view.Turn(s.lesson, turn)
		if turn.Step == nil {
			b.anchorHere()
			b.add(view.Typed(turn.Command))
		} else if afterReply && len(paras) > 0 {
			b.add(text.Para{})
		}
		b.add(paras...)
		afterReply = turn.Step == nil || afterReply && len(paras) == 0
	}
	if last := len(b.rows) - 1; b.rows[last].Width() == 0 {
		b.rows = b.rows[:last]
	}
}

func (s *stepPage) prompt(width, height int) []text.Line {
	if !s.hasPrompt() {
		return nil
	}
	step, prompt := s.lesson.Step(), "> "
	var note text.Para
	switch {
	case step.Options != nil:
		prompt = fmt.Sprintf("Your guess, a to %s: ", view.Letter(len(step.Options)-1))
		note = text.Literal(text.Bad, "%s", s.reminder)
	case step.Command != "":
		note = text.Literal(text.Strong, "%s", step.Command).After("Next command: ", text.Accent)
	}
	return s.line.footer(s.lesson.Sandbox, note, prompt, width, height)
}

func (s *stepPage) stepKeys() []tui.Key {
	step, help := s.lesson.Step(), "go on"
	switch {
	case !s.line.isEmpty() && step.Options != nil:
		help = "guess"
	case !s.line.isEmpty():
		help = "run"
	case s.hasMoreBelow():
		help = "read on"
	case step.Options != nil:
		help = "guess"
	case step.Command != "":
		help = "run it"
	}
	keys := []tui.Key{tui.Enter(help, s.enter)}
	if s.lesson.UsesSandbox(s.lesson.At()) && step.Options == nil {
		keys = append(keys, tui.Hint("Type", "your own command"), tui.Code(tcell.KeyTab, "Tab", "complete", s.complete))
	}
	if s.line.isEmpty() && s.lesson.At() > 0 {
		keys = append(keys, tui.Code(tcell.KeyLeft, "←", "back", func() { s.lesson.Back(); s.scrollToAnchor = true }))
	}
	if !s.hasPrompt() {
		keys = append(keys, s.readingKeys()...)
	}
	return append(keys, s.line.escapeKey("stop", func() { s.stopped = true }))
}

// readingKeys are those of a screen with no prompt, where letters are free.
func (s *stepPage) readingKeys() []tui.Key {
	keys := []tui.Key{
		{Runes: " ", Codes: []tcell.Key{tcell.KeyRight}, Run: s.enter},
		tui.Letter('?', "look up a term", func() { s.ui.Lookup() }),
	}
	if slices.ContainsFunc(s.lesson.Step().Blocks, func(b lesson.Block) bool { return b.Language != "" }) {
		other := sandbox.Python
		if s.lesson.Sandbox.Language == other {
			other = sandbox.CSharp
		}
		keys = append(keys, tui.Letter('l', "show "+other.Name(), func() {
			s.lesson.Sandbox.Language = other
			s.ui.learner.SetLanguage(other)
		}))
	}
	return keys
}

// complete fills in the step's command while the learner is typing that one.
func (s *stepPage) complete() {
	if command := s.lesson.Step().Command; command != "" && strings.HasPrefix(command, s.line.input.String()) {
		s.line.input.Set(command)
		return
	}
	s.line.complete(s.lesson.Sandbox)
}

func (s *stepPage) enter() {
	step, typed := s.lesson.Step(), s.line.take()
	guess := parseGuess(typed, len(step.Options))
	s.reminder = ""
	switch {
	case typed == "" && s.hasMoreBelow():
		s.pager.Press(tcell.KeyPgDn)
		return
	case guess >= 0:
		s.lesson.MakeGuess(guess)
	case step.Options != nil && len(typed) <= 1:
		s.reminder = "Type the letter of your guess first. A wrong guess costs nothing."
	case typed == "":
		s.line.remember(step.Command)
		s.lesson.Next()
	default:
		s.line.remember(typed)
		s.stopped = s.lesson.Type(typed)
	}
	s.scrollToAnchor = true
}

// parseGuess takes an option's letter or, for keyboards in another script, its number. It returns -1 for anything else.
func parseGuess(typed string, options int) int {
	for i := range options {
		if strings.EqualFold(typed, view.Letter(i)) || typed == fmt.Sprint(i+1) {
			return i
		}
	}
	return -1
}
