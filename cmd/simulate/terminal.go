package main

import (
	"fmt"
	"io"
	"os"

	"github.com/gdamore/tcell/v2"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"example.com/queuelab/sim/kit/tui"
	"example.com/queuelab/sim/report/progress"
)

// isTerminal reports whether a standard stream, such as cmd.OutOrStdout(), is a terminal.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// openScreen takes over the terminal. Its errors name who wants it, and end with what the user can do instead.
func openScreen(out io.Writer, who, instead string) (tcell.Screen, error) {
	if !isTerminal(out) || os.Getenv("TERM") == "dumb" {
		return nil, fmt.Errorf("%s needs a terminal. %s", who, instead)
	}
	screen, err := tui.Open()
	if err != nil {
		return nil, fmt.Errorf("%s cannot use this terminal: %w. %s", who, err, instead)
	}
	return screen, nil
}

// wantsColor follows the terminal and NO_COLOR.
func wantsColor(w io.Writer) bool {
	return isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// textWidth is the width to lay text out in: 80 columns, or less in a narrower terminal.
func textWidth(w io.Writer) int {
	const maxWidth, minWidth = 80, 40
	if file, ok := w.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			return max(min(columns, maxWidth), minWidth)
		}
	}
	return maxWidth
}

// newProgress returns a progress line on standard error. It shows nothing unless that is a terminal.
func newProgress(cmd *cobra.Command) *progress.Line {
	stderr := cmd.ErrOrStderr()
	if !isTerminal(stderr) {
		return new(progress.Line)
	}
	return progress.New(stderr, func() int { return textWidth(stderr) })
}
