package watch

import (
	"cmp"
	"slices"
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
)

const (
	minPaneWidth = 28
	minHeight    = 10
	dividerWidth = 3 // columns between the panes
	// minShownSpeed is the lowest automatic speed that is given as a number.
	minShownSpeed = 0.1
	// travelTime is how long, on the wall clock, a message is seen to travel.
	travelTime = 600 * time.Millisecond
)

func (p *player) draw(term *tui.Terminal) {
	width, height := term.NewFrame()
	defer term.Show()
	if width < minPaneWidth || height < minHeight {
		term.PutLines(0, 0, width, wrap(text.Normal, text.Clock(p.clock)+" The window is too small. q quits.", width)...)
		return
	}
	term.PutTitleBar(cmp.Or(p.firstRun.Title, "QueueLab"), p.status(), width*2/3)
	footer := p.footer(width - 1)
	if p.overlay != nil {
		footer = p.overlay.draw(term, width, height-2)
	} else if len(p.panes) > 0 {
		situation := p.situationRows(width-2, height)
		term.PutLines(1, 1, width-2, situation...)
		p.drawPanes(term, 1+len(situation), width, height-3-len(situation))
		term.PutLines(0, height-2, width, p.paceLine(width))
	} else { // It can be read while the runs are read ahead.
		term.PutLines(1, 1, width-2, p.situationRows(width-2, height)...)
	}
	term.PutLines(1, height-1, width-1, footer)
}

func (p *player) status() string {
	if len(p.panes) == 0 {
		return ""
	}
	clock, speed := text.Clock(p.clock), text.Number(p.speed)+"×"
	if l, isPaced := p.presentLeg(); isPaced && (l.pace == slow || l.speed() < minShownSpeed) {
		speed = "slow"
	} else if isPaced {
		speed = text.Number(roundSpeed(l.speed())) + "×"
	}
	switch {
	case p.isOver():
		return "ended  " + clock
	case p.playing():
		return "▶ " + speed + "  " + clock
	case p.isPaced:
		return "paused  " + clock
	}
	return "paused " + speed + "  " + clock
}

func (p *player) drawPanes(term *tui.Terminal, top, width, height int) {
	panes := p.panes
	if width < 2*minPaneWidth+dividerWidth {
		panes = panes[:1]
	}
	margin := 1
	if width <= 80 && len(panes) == 2 {
		margin = 0 // Every column is needed.
	}
	l := p.layOut(panes, (width-2*margin-dividerWidth*(len(panes)-1))/len(panes), height)
	for i := range panes {
		x, rows := margin+i*(l.width+dividerWidth), l.paneRows(i)
		term.PutLines(x, top, l.width, rows[:min(len(rows), height)]...)
		if i > 0 {
			term.PutLines(x-2, top, 1, slices.Repeat([]text.Line{text.NewLine(text.Faint, "│")}, height)...)
		}
	}
}

// shortClock leaves out the digits that a run of this length does not need.
func shortClock(t, length time.Duration) string {
	clock := text.Clock(t)
	switch {
	case length >= 48*time.Hour && t >= 24*time.Hour:
		return clock[:len(clock)-len(":00.000")]
	case length >= 20*time.Second:
		return clock[:len(clock)-len(".000")]
	case length >= 2*time.Second:
		return clock[:len(clock)-len("00")]
	}
	return clock
}
