package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/serve"
	"example.com/queuelab/sim/watch"
)

// serveWatch is serve's --watch. Without the flag, serve runs as it would without its methods.
type serveWatch struct {
	isOn    bool
	out     io.Writer
	live    *watch.Live
	options watch.LiveOptions

	hasQuit context.Context // ends when the user quits, or on a signal
	quit    context.CancelFunc
	closed  chan struct{} // when the terminal is restored; nil before the screen opens

	mutex     sync.Mutex // for these two
	isHolding bool
	held      []func()
}

// afterScreen returns a writer that keeps its lines back while the screen is open. It is for a few lines of our own.
func (w *serveWatch) afterScreen(to io.Writer) io.Writer { return heldWriter{w, to} }

type heldWriter struct {
	*serveWatch
	to io.Writer
}

func (h heldWriter) Write(p []byte) (int, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if !h.isHolding {
		return h.to.Write(p)
	}
	lines := string(p)
	h.held = append(h.held, func() { fmt.Fprint(h.to, lines) })
	return len(p), nil
}

func (w *serveWatch) setHolding(isHolding bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, write := range w.held {
		write()
	}
	w.isHolding, w.held = isHolding, nil
}

// stopTime is enough to stop the command and write the report. A window that closes sends two signals, and the second must not
// cut that short.
const stopTime = 5 * time.Second

const withoutWatch = "Leave --watch out; --trace FILE records what happens."

func (w *serveWatch) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&w.isOn, "watch", false, "show the messages live; keys cause faults")
}

// prepare comes before anything is served. Child may be nil.
func (w *serveWatch) prepare(cmd *cobra.Command, config *serve.Config, paths []string, child *exec.Cmd) error {
	if !w.isOn {
		return nil
	}
	w.out = cmd.OutOrStdout()
	screen, err := openScreen(w.out, "--watch", withoutWatch)
	if err != nil {
		return err
	}
	screen.Fini() // The first lines go to the usual screen, where they stay afterwards.
	w.live, w.options.Color = watch.NewLive(), wantsColor(w.out)
	config.Watcher = w.live.Observe
	if w.options.Title = "simulate serve"; len(paths) > 0 {
		w.options.Title += ": " + config.Scenario.Title
	}
	if child == nil {
		return nil
	}
	return w.connect(child)
}

// connect gives the command's streams to the screen.
func (w *serveWatch) connect(child *exec.Cmd) error {
	const maxTitle, maxWaitingLines = 40, 100
	title := strings.Join(append([]string{filepath.Base(child.Args[0])}, child.Args[1:]...), " ")
	w.options.Command, w.options.Output = text.Truncate(text.Safe(title), maxTitle), new(watch.Output)
	child.Stdout, child.Stderr, child.SysProcAttr = w.options.Output, w.options.Output, withoutTerminal()
	// Python would keep its output until it ends, and a crash would lose it. The user's own setting comes later, and wins.
	child.Env = append([]string{"PYTHONUNBUFFERED=1"}, child.Environ()...)
	if !isTerminal(child.Stdin) {
		return nil
	}
	// Many consumers run until Enter is pressed, so an empty input would end them at once.
	reader, writer, err := os.Pipe()
	if err != nil {
		return fmt.Errorf("cannot make the command's input: %w", err)
	}
	lines := make(chan string, maxWaitingLines)
	child.Stdin, w.options.Input = reader, lines
	go func() {
		for line := range lines {
			fmt.Fprint(writer, line)
		}
	}()
	return nil
}

// open shows the screen. It returns what the run has to heed: a context that ends when the user quits, and the signals
// that are left for it. The caller defers restore.
func (w *serveWatch) open(
	ctx context.Context, server *serve.Server, notes []string, signals <-chan os.Signal,
) (context.Context, <-chan os.Signal, error) {
	if !w.isOn {
		return ctx, signals, nil
	}
	screen, err := openScreen(w.out, "--watch", withoutWatch)
	if err != nil {
		return nil, nil, err
	}
	w.options.Variables = server.ShownVariables()
	w.options.Welcome = func(width int) string {
		page := server.Welcome(width)
		for _, note := range notes {
			page += "\n" + strings.Join(text.Wrap(text.Safe("note: "+note), width), "\n")
		}
		return page
	}
	w.setHolding(true)
	w.hasQuit, w.quit = context.WithCancel(ctx)
	w.closed = make(chan struct{})
	go func() {
		defer close(w.closed)
		defer w.quit()
		defer screen.Fini()
		w.live.Play(w.hasQuit, screen, server, w.options)
	}()
	go func() {
		select {
		case <-signals:
			w.quit()
		case <-w.hasQuit.Done():
		}
		time.Sleep(stopTime)
		notifyOfInterrupts(interrupts) // Another one now ends the program, even if the terminal is blocked.
	}()
	return w.hasQuit, nil, nil
}

// endRun stops the picture. It returns the outcome of the run, for which quitting is no error.
func (w *serveWatch) endRun(server *serve.Server, outcome error) error {
	if !w.isOn {
		notifyOfInterrupts(interrupts) // Another one now ends the program, even if its output is blocked.
		return outcome
	}
	if errors.Is(outcome, context.Canceled) {
		outcome = nil
	}
	result, err := server.Result()
	w.live.End(endingOf(server, cmp.Or(outcome, err)), result)
	return outcome
}

func endingOf(server *serve.Server, outcome error) string {
	if exit, ok := errors.AsType[*serve.ExitError](outcome); ok && exit.Reason == "" {
		return fmt.Sprintf("The command failed with exit code %d.", exit.Code)
	} else if outcome != nil {
		return text.Safe(outcome.Error()) + "."
	}
	select {
	case <-server.Over():
		return "The run is over."
	default:
		return "The command has ended."
	}
}

// close stops the services, and waits until the user quits. Then it prints the command's output, and the lines kept back.
func (w *serveWatch) close(server *serve.Server) {
	if w.closed == nil {
		return
	}
	server.Close()
	<-w.closed
	if w.options.Output != nil {
		fmt.Fprint(w.out, w.options.Output.Text())
	}
	w.setHolding(false)
}

// restore gives the terminal back at once. It is deferred, for a panic.
func (w *serveWatch) restore() {
	if w.closed != nil {
		w.quit()
		<-w.closed
	}
}
