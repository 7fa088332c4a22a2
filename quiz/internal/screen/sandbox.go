package screen

import (
	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
)

// maxTranscript is how many commands the sandbox's screen keeps. Every frame lays them all out.
const maxTranscript = 200

// Sandbox takes commands until the learner leaves.
func (u *UI) Sandbox() {
	box, transcript := u.learner.NewSandbox(), [][]text.Para{view.SandboxIntro()}
	var line commandLine
	p := newPage("Sandbox", func(b *body) {
		for i, paras := range transcript {
			if i > 0 {
				b.add(text.Para{})
			}
			b.anchorHere()
			b.add(paras...)
		}
	})
	enter := func() {
		command := line.take()
		if command == "" {
			return
		}
		line.remember(command)
		reply := u.learner.Run(box, command)
		transcript = append(transcript[max(len(transcript)-maxTranscript, 0):],
			append([]text.Para{view.Typed(command)}, view.Reply(reply)...))
		p.closed, p.scrollToAnchor = reply.Quit, true
	}
	p.status = func() string { return sandboxStatus(box) }
	p.footer = func(width, height int) []text.Line { return line.footer(box, text.Para{}, "> ", width, height) }
	p.onOtherKey = line.press
	p.keys = func() []tui.Key {
		return []tui.Key{
			tui.Enter("run", enter), tui.Code(tcell.KeyTab, "Tab", "complete", func() { line.complete(box) }),
			tui.Hint("↑↓", "history"), tui.Hint("PgUp", "scroll"), line.escapeKey("leave", p.close),
			tui.Code(tcell.KeyCtrlD, "", "", p.close),
		}
	}
	u.show(p)
}

func sandboxStatus(box *sandbox.Sandbox) string {
	return box.Language.Name() + " · clock " + box.Now()
}
