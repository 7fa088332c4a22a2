// Package tui is what the full-screen programs share: reading keys and clicks, drawing lines of text, key hints, a
// pager and a text input. Lines and their tones come from package text.
//
// A program draws a whole frame, waits in [Terminal.Next], acts on the event, and draws again. It does all that in one
// goroutine, so a deferred [Terminal.Close] restores the terminal after a panic too.
package tui

import (
	"context"
	"slices"
	"time"

	"github.com/gdamore/tcell/v2"
)

// Open takes over the process's terminal. The screen's Fini, or [Terminal.Close], restores it.
func Open() (tcell.Screen, error) {
	screen, err := tcell.NewScreen()
	if err != nil {
		return nil, err
	}
	return screen, screen.Init()
}

// A Terminal is a screen while one program uses it. Only Wake and Context may be used from other goroutines.
type Terminal struct {
	Screen tcell.Screen

	palette     palette
	ctx         context.Context
	cancel      context.CancelFunc
	stopWaking  func() bool
	timer       *time.Timer
	unread      []tcell.Event
	clickAreas  []clickArea
	isMouseDown bool
	// The lines of [Terminal.PutCopyable] in this frame, and those that the terminal has.
	copyable, shownCopyable []copyableLine
	isWrapOff               bool
}

// Attach starts to use an initialised screen.
func Attach(ctx context.Context, screen tcell.Screen, theme Theme) *Terminal {
	t := &Terminal{Screen: screen, palette: theme.palette()}
	t.ctx, t.cancel = context.WithCancel(ctx)
	t.stopWaking = context.AfterFunc(t.ctx, t.Wake) // With ctx, the wake could come before t.ctx ends, and be lost.
	return t
}

// Detach stops using the screen, and leaves it open for its owner.
func (t *Terminal) Detach() {
	t.stopWaking()
	t.CancelWake()
	t.cancel()
	t.restoreWrap()
}

// Close detaches, and restores the terminal.
func (t *Terminal) Close() {
	t.Detach()
	t.Screen.Fini()
}

// Context ends when the program should: on Ctrl-C, when the terminal is lost, on Quit, or with the context given to Attach.
func (t *Terminal) Context() context.Context { return t.ctx }

// Quit ends the context.
func (t *Terminal) Quit() { t.cancel() }

// PollingContext is Context for long work in the terminal's own goroutine: its Err also looks for Ctrl-C, for which a
// terminal in raw mode sends no signal. Other events are kept for Next.
func (t *Terminal) PollingContext() context.Context {
	return &pollingContext{Context: t.ctx, terminal: t}
}

type pollingContext struct {
	context.Context
	terminal *Terminal
	calls    int
}

func (c *pollingContext) Err() error {
	const callsPerPoll = 1024
	c.calls++
	if t := c.terminal; c.calls%callsPerPoll == 0 && t.Screen.HasPendingEvent() {
		t.unread = append(t.unread, t.read())
	}
	return c.Context.Err()
}

// Next waits for an event. It returns a [*tcell.EventKey] or a [*tcell.EventMouse] for the caller to act on. Otherwise
// it returns nil, and the caller should check the context and draw again.
func (t *Terminal) Next() tcell.Event {
	if len(t.unread) == 0 {
		return t.read()
	}
	event := t.unread[0]
	t.unread = t.unread[1:]
	return event
}

func (t *Terminal) read() tcell.Event {
	switch event := t.Screen.PollEvent().(type) {
	case nil, *tcell.EventError: // The terminal is lost.
		t.cancel()
	case *tcell.EventResize:
		t.sync()
	case *tcell.EventMouse:
		return event
	case *tcell.EventKey:
		switch event.Key() {
		case tcell.KeyCtrlC:
			t.cancel()
		case tcell.KeyCtrlL:
			t.sync()
		default:
			return event
		}
	}
	return nil
}

func (t *Terminal) sync() {
	t.Screen.Sync()
	t.shownCopyable = nil
}

// HasEvent reports whether Next would return at once.
func (t *Terminal) HasEvent() bool { return len(t.unread) > 0 || t.Screen.HasPendingEvent() }

// Unread puts events back, for Next to return before any others.
func (t *Terminal) Unread(events ...tcell.Event) { t.unread = slices.Concat(events, t.unread) }

// Wake makes Next return.
func (t *Terminal) Wake() {
	_ = t.Screen.PostEvent(tcell.NewEventInterrupt(nil)) // It fails if the queue is full, and then Next returns anyway.
}

// WakeAfter calls Wake after a delay. It replaces an earlier WakeAfter.
func (t *Terminal) WakeAfter(delay time.Duration) {
	t.CancelWake()
	t.timer = time.AfterFunc(delay, t.Wake)
}

// CancelWake undoes WakeAfter.
func (t *Terminal) CancelWake() {
	if t.timer != nil {
		t.timer.Stop()
	}
}
