// Quiz teaches Azure Service Bus and Storage queues by asking questions.
//
// It exits with 0, with 1 if quiz code --once or --all finds an exercise unsolved, with 2 for bad input or usage,
// and with 130 when interrupted.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"example.com/queuelab/quiz"
	"example.com/queuelab/sim/kit/atomicfile"
	"example.com/queuelab/sim/kit/shell"
	"example.com/queuelab/sim/kit/text"
)

const (
	exitNotSolved   = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

// grace is how long an interrupted command gets to save and to restore the terminal.
const grace = 5 * time.Second

func main() {
	// A closed pipe then shows as an error from Write, so that an exam can still be paused.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, func() {
		stop() // A second Ctrl-C does not wait.
		time.Sleep(grace)
		os.Exit(exitInterrupted)
	})
	err := newRootCommand().ExecuteContext(ctx)
	atomicfile.DiscardAll()
	switch {
	case ctx.Err() != nil:
		os.Exit(exitInterrupted)
	case err == nil || shell.IsClosedPipe(err):
		return
	case errors.Is(err, quiz.ErrNotSolved):
		os.Exit(exitNotSolved)
	}
	fmt.Fprintln(os.Stderr, "quiz:", text.SafeLines(err.Error()))
	os.Exit(exitBadInput)
}
