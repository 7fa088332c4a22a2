package tui_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
)

func attach(t *testing.T, theme tui.Theme) (*tui.Terminal, tcell.SimulationScreen) {
	t.Helper()
	screen := tcell.NewSimulationScreen("UTF-8")
	require.NoError(t, screen.Init())
	screen.SetSize(20, 5)
	term := tui.Attach(t.Context(), screen, theme)
	t.Cleanup(term.Close)
	return term, screen
}

func letter(r rune) *tcell.EventKey { return tcell.NewEventKey(tcell.KeyRune, r, 0) }

func TestCtrlCIsSeenDuringWorkAndOtherKeysAreKept(t *testing.T) {
	term, screen := attach(t, tui.Theme{})
	screen.InjectKey(tcell.KeyRune, 'x', 0)
	screen.InjectKey(tcell.KeyCtrlC, 0, tcell.ModCtrl)
	ctx := term.PollingContext()
	for range 10_000 {
		_ = ctx.Err()
	}
	require.ErrorIs(t, term.Context().Err(), context.Canceled)

	term.Unread(letter('w'))
	for _, want := range "wx" {
		require.True(t, term.HasEvent())
		assert.Equal(t, want, term.Next().(*tcell.EventKey).Rune())
	}
}

func TestOnlyTheLatestWakeAfterCounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		term, _ := attach(t, tui.Theme{})
		start := time.Now()
		term.WakeAfter(time.Second)
		term.WakeAfter(time.Minute)
		assert.Nil(t, term.Next())
		assert.Equal(t, time.Minute, time.Since(start))
	})
}

func TestAHintRunsOnItsKeyOrOnOneClick(t *testing.T) {
	term, _ := attach(t, tui.Theme{})
	runs := 0
	keys := []tui.Key{tui.Hint("↑↓", "move"), tui.Letter('r', "run", func() { runs++ }), tui.Escape("", nil).Hidden()}
	assert.True(t, tui.Dispatch(keys, letter('R')))
	assert.False(t, tui.Dispatch(keys, letter('x')))
	assert.Equal(t, "↑↓ move  r run", tui.Hints(text.Strong, tui.HintRows(keys, 14)[0]...).String())
	assert.Len(t, tui.HintRows(keys, 13), 2)

	term.PutHints(0, 4, text.Strong, keys[:2])
	for _, x := range []int{9, 10, 11} { // The button is held while the mouse moves.
		term.HandleMouse(tcell.NewEventMouse(x, 4, tcell.ButtonPrimary, 0), nil)
	}
	assert.Equal(t, 2, runs)
}

func TestThePagerStaysWithinTheText(t *testing.T) {
	pager := tui.Pager{Height: 10}
	for _, step := range []struct {
		key tcell.Key
		top int
	}{{tcell.KeyUp, 0}, {tcell.KeyPgDn, 9}, {tcell.KeyPgDn, 15}, {tcell.KeyUp, 14}, {tcell.KeyHome, 0}, {tcell.KeyEnd, 15}} {
		require.True(t, pager.Press(step.key))
		first, end := pager.Fit(25)
		assert.Equal(t, []int{step.top, step.top + 10}, []int{first, end})
	}
	pager.Reveal(2, 30)
	assert.Equal(t, 2, pager.Top)
	first, end := pager.Fit(4)
	assert.Equal(t, []int{0, 4}, []int{first, end})
}

func TestTypingReplacesTheOldValueAndThenEdits(t *testing.T) {
	input := tui.NewInput("old")
	input.Press(letter('注'))
	input.Press(letter('c'))
	input.Press(tcell.NewEventKey(tcell.KeyLeft, 0, 0))
	input.Press(letter('b'))
	assert.Equal(t, "注bc", input.String())
	assert.Equal(t, 3, input.CaretColumn())
	assert.Equal(t, text.Span{Text: "c", Tone: text.Selected}, input.Line()[1])
	input.Press(tcell.NewEventKey(tcell.KeyCtrlU, 0, 0))
	assert.Equal(t, "c", input.String())
	assert.False(t, input.Press(tcell.NewEventKey(tcell.KeyEnter, 0, 0)))
}

func TestTheTitleGivesWayToTheStatus(t *testing.T) {
	term, screen := attach(t, tui.Theme{})
	term.PutTitleBar("a very long title", "1:00", 10)
	row := ""
	for x := range 20 {
		cell, _, _ := screen.Get(x, 0)
		row += cell
	}
	assert.Equal(t, " a very long … 1:00 ", row)
}

// ttyScreen is a screen whose terminal keeps what is written straight to it.
type ttyScreen struct {
	tcell.SimulationScreen
	tty *writtenTty
}

type writtenTty struct {
	tcell.Tty
	writes []string
}

func (s ttyScreen) Tty() (tcell.Tty, bool) { return s.tty, true }

func (w *writtenTty) Write(p []byte) (int, error) {
	w.writes = append(w.writes, string(p))
	return len(p), nil
}

func TestACopyableLineReachesTheTerminalWholeAndOnce(t *testing.T) {
	term, screen := attach(t, tui.Theme{})
	tty := &writtenTty{}
	term.Screen = ttyScreen{screen, tty}
	drawAt := func(y int) {
		term.NewFrame()
		term.PutCopyable(y, "0123456789012345678901234\x1b", 0, 4)
		term.Show()
	}
	drawAt(1)
	drawAt(1)
	require.Len(t, tty.writes, 1)
	assert.Contains(t, tty.writes[0], "\x1b[2;1H"+`0123456789012345678901234\x1b`)
	drawAt(3)
	assert.Len(t, tty.writes, 1, "it would run past the last row")
	term.Detach()
	assert.Equal(t, "\x1b[?7h", tty.writes[len(tty.writes)-1], "the shell's long lines wrap again")
}

// wakeWatcher reports, at each wake, whether a program that looked at its context would stop.
type wakeWatcher struct {
	tcell.Screen
	terminal *tui.Terminal
	ended    chan bool
}

func (w *wakeWatcher) PostEvent(tcell.Event) error {
	w.ended <- w.terminal.Context().Err() != nil
	return nil
}

func TestTheContextHasEndedWhenItsEndWakesAProgram(t *testing.T) {
	for range 20 {
		ctx, cancel := context.WithCancel(t.Context())
		for range 2000 { // A context ends its children one by one, in any order.
			context.AfterFunc(ctx, func() {})
		}
		w := &wakeWatcher{ended: make(chan bool)}
		w.terminal = tui.Attach(ctx, w, tui.Theme{})
		cancel()
		assert.True(t, <-w.ended)
	}
}
