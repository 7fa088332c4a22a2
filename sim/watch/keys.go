package watch

import (
	"cmp"
	"slices"
	"time"

	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
	"example.com/queuelab/sim/model"
)

const (
	// skipTime is how much playing time the keys for going forward and back cover.
	skipTime = 5 * time.Second
	// speedStep makes three presses a power of ten.
	speedStep = 2.15
)

func key(label, runes, help string, run func(), codes ...tcell.Key) tui.Key {
	return tui.Key{Label: label, Help: help, Runes: runes, Codes: codes, Run: run}
}

func (p *player) keys() []tui.Key {
	changes, notes := func(p pane) int { return p.changes }, func(p pane) int { return p.noteCount }
	skip := func() { p.seek("Skipping", engine.Add(p.clock, p.skipLength()), never) }
	skipBack := func() { p.replayTo(max(p.clock-p.skipLength(), 0)) }
	figures := &textOverlay{rows: func(width int) []text.Line { return paneFigures(p.panes, width) }}
	help := &textOverlay{rows: func(width int) []text.Line { return helpRows(p.keys(), symbolRows(), width) }}
	return []tui.Key{
		key("space", " ", "pause or play", p.togglePause),
		key("→", ".", "step to the next change", func() { p.seekChange("Stepping", changes) }, tcell.KeyRight),
		p.needsSeek(key("←", ",", "step back", func() { p.goBack(pane.changeBefore) }, tcell.KeyLeft)),
		key("n", "nN", "jump to the next notable event", func() { p.seekChange("Looking for the next event", notes) }),
		p.needsSeek(key("p", "pP", "jump to the previous one", func() { p.goBack(pane.noteBefore) })),
		key("]", "]", "skip 5 seconds of playing", skip, tcell.KeyPgDn),
		p.needsSeek(key("[", "[", "go back as far", skipBack, tcell.KeyPgUp)),
		key("+", "+=", "faster", func() { p.chooseSpeed(speedStep) }),
		key("-", "-_", "slower", func() { p.chooseSpeed(1 / speedStep) }),
		p.needsSeek(key("a", "aA", "automatic speed", p.resumePacing)),
		key("e", "eE", "go to the end", func() { p.seek("Running to the end", model.Never, never) }, tcell.KeyEnd),
		p.needsSeek(key("r", "rR", "restart, without your crashes", p.restart, tcell.KeyHome)),
		p.needsCrash(key("c", "cC", "crash a worker now, for 10s", p.crashNow)),
		p.needsCrash(key("w", "wW", "choose which worker (*)", p.nextCrashTarget, tcell.KeyTab)),
		p.needsSeek(key("v", "v2", "another variant on the right", func() { p.nextVariant(len(p.shown) - 1) })),
		p.needsSeek(key("V", "V1", "another on the left", func() { p.nextVariant(0) })),
		key("x", "xX", "swap left and right", func() { slices.Reverse(p.shown); slices.Reverse(p.panes) }),
		p.needsSeek(key("s", "sS", "a message's story", func() { p.overlay = newPicker(p) }, tcell.KeyEnter)),
		key("f", "fF", "all figures so far", func() { p.overlay = figures }),
		key("i", "iI", "read the whole description", func() { p.overlay = &textOverlay{rows: p.aboutRows} }),
		key("↑", "k", "scroll up", func() { p.scroll = max(p.scroll-1, 0) }, tcell.KeyUp),
		key("↓", "j", "scroll down", func() { p.scroll++ }, tcell.KeyDown),
		key("?", "?hH", "this help", func() { p.overlay = help }, tcell.KeyF1),
		p.quitKey(),
	}
}

// skipLength does not follow the pacing, in which five seconds may be an instant or the whole run.
func (p *player) skipLength() time.Duration {
	if p.isPaced {
		return seconds(skipTime.Seconds() * p.usualSpeed())
	}
	return p.runTime(skipTime)
}

func (p *player) quitKey() tui.Key {
	return key("q", "qQ", "quit", func() { p.quit = true }, tcell.KeyEscape)
}

func (p *player) needsSeek(k tui.Key) tui.Key {
	return p.onlyIf(p.seekable, k, "That needs a replay, and this run can be read only once.")
}

func (p *player) needsCrash(k tui.Key) tui.Key {
	return p.onlyIf(p.canCrash(), k, "The workers of this run cannot be crashed from here.")
}

// onlyIf hides a key that the sources cannot serve, and makes it say why.
func (p *player) onlyIf(possible bool, k tui.Key, reason string) tui.Key {
	if !possible {
		k.Label, k.Run = "", func() { p.notice = reason }
	}
	return k
}

func (p *player) press(event *tcell.EventKey) {
	p.notice = ""
	switch {
	case p.job != nil && len(p.panes) > 0 && event.Key() == tcell.KeyEscape:
		p.cancelJob()
		p.paused = true
	case p.job != nil:
		p.quit = p.quitKey().Matches(event)
	case p.overlay != nil:
		if closed := p.overlay.press(event); closed {
			p.overlay = nil
		}
	default:
		tui.Dispatch(p.keys(), event)
	}
}

func (p *player) togglePause() {
	if p.isOver() {
		p.needsSeek(tui.Key{Run: p.restart}).Run()
	} else {
		p.paused = !p.paused
	}
}

func hints(keys ...tui.Key) text.Line { return tui.Hints(text.Strong, keys...) }

// footer names as many keys as fit, and always those for help and for leaving.
func (p *player) footer(width int) text.Line {
	leave := tui.Hint("q", cmp.Or(p.options.Back, "quit"))
	switch {
	case p.job != nil && len(p.panes) == 0:
		return text.NewLine(text.Accent, p.job.label+"…  ").Join(hints(leave))
	case p.job != nil:
		return text.NewLine(text.Accent, p.job.label+"…  ").Join(hints(tui.Hint("Esc", "stop"), leave))
	case p.notice != "":
		return text.NewLine(text.Warning, p.notice)
	}
	return fitHints(p.usefulHints(), leave, width)
}

// fitHints leaves out the last of the wanted keys until the line fits.
func fitHints(wanted []tui.Key, leave tui.Key, width int) text.Line {
	for ; ; wanted = wanted[:len(wanted)-1] {
		if line := hints(append(slices.Clip(wanted), tui.Hint("?", "help"), leave)...); line.Width() <= width || len(wanted) == 0 {
			return line
		}
	}
}

// usefulHints lists the most useful first.
func (p *player) usefulHints() []tui.Key {
	pause, step := tui.Hint("space", "pause"), tui.Hint("←→", "step")
	if p.paused {
		pause.Help = "play"
	}
	if !p.seekable {
		step.Label = "→"
	}
	story, figures := p.needsSeek(tui.Hint("s", "story")), tui.Hint("f", "figures")
	all := []tui.Key{
		pause, tui.Hint("n", "next event"), p.needsCrash(tui.Hint("c", "crash")), story, step, tui.Hint("+-", "speed"), figures,
	}
	if p.isOver() {
		all = []tui.Key{
			p.needsSeek(tui.Hint("r", "restart")), story, figures,
			p.needsSeek(tui.Hint("p", "previous event")), p.needsSeek(tui.Hint("←", "step back")),
		}
	}
	if len(p.sources) > len(p.shown) {
		all = slices.Insert(all, 4, tui.Hint("v", "variant"))
	}
	return slices.DeleteFunc(all, func(k tui.Key) bool { return k.Label == "" })
}
