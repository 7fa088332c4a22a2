package watch

import (
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
	"example.com/queuelab/sim/model"
)

// maxWaitingCalls bounds what a key that is held down can ask of services that are busy.
const maxWaitingCalls = 4

// livePlayer holds all that the keys change.
type livePlayer struct {
	*Live
	services Services
	options  LiveOptions
	calls    chan func()            // for callServices
	notice   atomic.Pointer[notice] // that goroutine sets it too

	lastNotice    *notice // the one that the latest key took off the screen
	frame         liveFrame
	laidOutFor    [3]int // the run's number, the width and the height
	diagramHeight int
	scroll        int
	targetIndex   int // see faultTarget
	overlay       overlay
	typed         *tui.Input // nil unless the user is typing for the command
	paused, quit  bool
}

// notice says what a key did, or why it could not.
type notice struct {
	text string
	tone text.Tone
	at   time.Time
}

func (n *notice) isShown() bool { return n != nil && time.Since(n.at) < noticeTime }

func newLivePlayer(l *Live, services Services, options LiveOptions) *livePlayer {
	return &livePlayer{Live: l, services: services, options: options, calls: make(chan func(), maxWaitingCalls)}
}

func (p *livePlayer) tell(tone text.Tone, sentence string) {
	p.notice.Store(&notice{sentence, tone, time.Now()})
}

// call has the services called, and does not wait for them.
func (p *livePlayer) call(f func()) {
	select {
	case p.calls <- f:
	default:
		p.tell(text.Warning, "The services are still busy with your last keys.")
	}
}

// Why a key does nothing.
const (
	noCommand = "There is no command. Start serve with -- COMMAND."
	runIsOver = "The run is over."
)

// refusing returns a key that is left out of the help, and only says why it cannot act.
func (p *livePlayer) refusing(k tui.Key, why string) tui.Key {
	k.Run = func() { p.tell(text.Warning, why) }
	return k.Hidden()
}

func (p *livePlayer) keys() []tui.Key {
	help := &textOverlay{rows: func(width int) []text.Line { return helpRows(p.keys(), liveSymbolRows(), width) }}
	output := key("v", "vV", "view the command's output", p.openOutput)
	if p.options.Output == nil {
		output = p.refusing(output, noCommand)
	}
	return slices.Concat(p.faultKeys(), []tui.Key{
		key("m", "mM", "messages, with their properties", func() { p.overlay = &inspector{live: p.Live} }, tcell.KeyEnter),
		key("e", "eE", "the latest events", p.openEvents),
		output,
		p.inputKey(),
		key("f", "fF", "all figures so far", p.openFigures),
		key("i", "iI", "how to connect", func() { p.overlay = &welcomeOverlay{welcome: p.options.Welcome} }),
		key("space", " ", "pause or resume the picture", func() { p.paused = !p.paused }),
		key("↑", "k", "scroll up", func() { p.scroll = max(p.scroll-1, 0) }, tcell.KeyUp),
		key("↓", "j", "scroll down", func() { p.scroll++ }, tcell.KeyDown),
		key("", "", "", func() { p.scroll = max(p.scroll-p.diagramHeight, 0) }, tcell.KeyPgUp),
		key("", "", "", func() { p.scroll += p.diagramHeight }, tcell.KeyPgDn),
		key("?", "?hH", "this help", func() { p.overlay = help }, tcell.KeyF1),
		// Not Esc: one too many of those, after a page is closed, would lose every message.
		key("q", "qQ", "quit, and stop the services", func() { p.quit = true }),
	})
}

func liveSymbolRows() []text.Line {
	return append(stateSymbolRows(),
		helpRow(text.Bad, "!", "a client has it, but not its lock"),
		helpRow(text.Good, "▆▆▁", "the part of a lock that is left"),
		helpRow(text.Normal, "a:m", "message m, of session a"),
		helpRow(text.Normal, "3f9…", "a part of a long id"),
		helpRow(text.Bad, "▲", "a fault, under the backlog chart"),
		helpRow(text.Normal, "", "client 1 is one AMQP connection"))
}

func (p *livePlayer) press(event *tcell.EventKey) {
	p.lastNotice = p.notice.Swap(nil)
	switch {
	case p.typed != nil:
		p.pressInInput(event)
	case p.overlay == nil:
		tui.Dispatch(p.keys(), event)
	case p.overlay.press(event):
		p.overlay = nil
	}
}

func (p *livePlayer) footer(width int) text.Line {
	if n := p.notice.Load(); n.isShown() {
		return text.NewLine(n.tone, n.text)
	}
	if p.typed != nil {
		return p.inputRow(width)
	}
	wanted := []tui.Key{tui.Hint("m", "messages")}
	if p.frame.ending == "" {
		if p.options.Command != "" || p.frame.hasWorkers {
			wanted = append(wanted, tui.Hint("c", "crash"))
		}
		wanted = append(wanted, tui.Hint("x", "cut"), tui.Hint("o", "outage"), tui.Hint("t", "skip 30s"), tui.Hint("d", "drop locks"),
			tui.Hint("l", "lose replies"))
	}
	if p.options.Output != nil {
		wanted = append(wanted, tui.Hint("v", "output"))
	}
	wanted = append(wanted, tui.Hint("e", "events"), tui.Hint("f", "figures"))
	if p.frame.ending == "" {
		wanted = append(wanted, tui.Hint("r", "reset"))
	}
	return fitHints(wanted, tui.Hint("q", "quit"), width)
}

// openAtEnd shows text that stands still, so that it can be read while more comes.
func (p *livePlayer) openAtEnd(rows func(width int) []text.Line) {
	var kept []text.Line
	keptWidth := 0
	page := &textOverlay{rows: func(width int) []text.Line {
		if width != keptWidth {
			kept, keptWidth = rows(width), width
		}
		return kept
	}}
	page.pager.ScrollToEnd()
	p.overlay = page
}

func (p *livePlayer) openEvents() {
	var notes []note
	p.with(func(run *liveRun) {
		for _, n := range run.notes {
			notes = append(notes, *n)
		}
	})
	p.openAtEnd(func(width int) []text.Line {
		rows := []text.Line{text.NewLine(text.Strong, "The latest events")}
		for _, n := range notes {
			rows = append(rows, liveNoteRows(&n, width)...)
		}
		return rows
	})
}

func (p *livePlayer) openOutput() {
	const maxLines = 2000
	lines := p.options.Output.lastLines(maxLines)
	p.openAtEnd(func(width int) []text.Line {
		rows := []text.Line{text.NewLine(text.Strong, "The latest output of "+p.options.Command)}
		for _, line := range lines {
			rows = append(rows, outputLineRows(line, width)...)
		}
		return rows
	})
}

// openFigures asks only once, since the answer takes long if there are millions of messages.
func (p *livePlayer) openFigures() {
	type answer struct {
		result *model.Result
		err    error
	}
	var got atomic.Pointer[answer]
	p.call(func() {
		var a answer
		if p.with(func(*liveRun) { a.result = p.result }); a.result == nil {
			a.result, a.err = p.services.Result()
		}
		got.Store(&a)
	})
	p.overlay = &textOverlay{rows: func(width int) []text.Line {
		switch a := got.Load(); {
		case a == nil:
			return wrap(text.Faint, "Counting…", width)
		case a.err != nil:
			return wrap(text.Bad, text.Safe(a.err.Error()), width)
		default:
			return figureTable([]string{"At " + shortClock(a.result.End, time.Minute)}, []*model.Result{a.result}, width)
		}
	}}
}

// welcomeOverlay is a textOverlay whose long lines can be copied.
type welcomeOverlay struct {
	textOverlay
	welcome func(width int) string
}

func (o *welcomeOverlay) draw(term *tui.Terminal, width, height int) text.Line {
	lines := strings.Split(strings.TrimSuffix(o.welcome(min(width, tui.MaxTextWidth)), "\n"), "\n")
	rows := 0
	heightOf := func(line string) int { return max(len(tui.CopyableRows(line, width)), 1) }
	for _, line := range lines {
		rows += heightOf(line)
	}
	o.rows = func(int) []text.Line { return make([]text.Line, rows) }
	footer := o.textOverlay.draw(term, width, height)
	y := 1 - o.pager.Top
	for _, line := range lines {
		term.PutCopyable(y, line, 1, 1+height)
		y += heightOf(line)
	}
	return footer
}
