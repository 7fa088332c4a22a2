package watch

import (
	"fmt"

	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
)

// inputKey lets the user type lines for the command, while the picture goes on.
func (p *livePlayer) inputKey() tui.Key {
	k := key("s", "sS", "send lines to the command", func() { p.typed = new(tui.Input) })
	switch {
	case p.frame.ending != "":
		return p.refusing(k, runIsOver)
	case p.options.Command == "":
		return p.refusing(k, noCommand)
	case p.options.Input == nil:
		return p.refusing(k, "The command reads the file or pipe that serve was given.")
	}
	return k
}

func (p *livePlayer) pressInInput(event *tcell.EventKey) {
	switch event.Key() {
	case tcell.KeyEscape:
		p.typed = nil
	case tcell.KeyEnter:
		line := p.typed.String() + "\n"
		if len(p.options.Input) == cap(p.options.Input) {
			p.tell(text.Warning, "The command does not read its input.")
			return
		}
		fmt.Fprint(p.options.Output, line) // As a terminal would, and before the command can answer.
		p.options.Input <- line
		p.typed.Set("")
	default:
		p.typed.Press(event)
	}
}

// inputRow shows the part of a long line that has the caret.
func (p *livePlayer) inputRow(width int) text.Line {
	prompt, keys := text.NewLine(text.Strong, "To the command: "), hints(tui.Hint("Enter", "send"), tui.Hint("Esc", "back"))
	room := max(width-prompt.Width()-keys.Width()-2, 1)
	rows := p.typed.Line().Fold(room)
	return spread(prompt.Join(rows[min(p.typed.CaretColumn()/room, len(rows)-1)]), keys, width-1)
}
