package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"example.com/queuelab/sim/kit/shell"
)

// The exit codes that shells give.
const (
	exitCannotRun = 126
	exitNotFound  = 127
	exitSignalled = 128 // plus the signal's number
)

// ExitError is a command that did not succeed.
type ExitError struct {
	Code   int    // as a shell would give it
	Reason string // "" if the command chose the code, and so could say why itself
}

func (e *ExitError) Error() string { return cmp.Or(e.Reason, fmt.Sprint("exit code ", e.Code)) }

// FindCommand prepares a command for [Server.Run]. It looks for the program at once. The error is an [*ExitError].
func FindCommand(name string, args ...string) (*exec.Cmd, error) {
	if _, err := exec.LookPath(name); err != nil {
		return nil, cannotStart(name, err)
	}
	return exec.Command(name, args...), nil
}

func cannotStart(name string, err error) *ExitError {
	reason := func(format string, args ...any) string {
		return "cannot run " + shell.QuoteLocal(name) + ": " + fmt.Sprintf(format, args...)
	}
	info, statErr := os.Stat(name)
	onPath := errors.Is(err, exec.ErrNotFound) || errors.Is(err, exec.ErrDot)
	switch {
	case onPath && statErr == nil && !info.IsDir():
		return &ExitError{exitNotFound, reason("it is not on PATH; for the file in this folder, write .%c%s", os.PathSeparator, name)}
	case !onPath && statErr == nil && errors.Is(err, fs.ErrNotExist):
		return &ExitError{exitCannotRun, reason("the interpreter that its first line names was not found")}
	case onPath || errors.Is(err, fs.ErrNotExist):
		fix := ""
		if strings.ContainsAny(name, " =") {
			fix = "; no shell reads COMMAND, so give each word apart, and set variables before simulate"
		}
		return &ExitError{exitNotFound, reason("no such program was found%s", fix)}
	case errors.Is(err, syscall.ENOEXEC):
		return &ExitError{exitCannotRun, reason("it is not a program for this system; a script needs a first line such as #!/bin/sh")}
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return &ExitError{exitCannotRun, reason("%v", err)}
}

// Run runs a command with the connection strings and the certificate authority in its environment, and waits for it.
// A crash fault starts it anew, and two of its starts may write to cmd's Stdout at once. Run passes the signals on.
// If the command does not succeed, the error is an [*ExitError]. When the run is [Server.Over] or ctx ends, Run stops the
// command, and returns nil or ctx's error.
func (s *Server) Run(ctx context.Context, cmd *exec.Cmd, signals <-chan os.Signal) error {
	folder, err := os.MkdirTemp("", "queuelab-")
	if err != nil {
		return fmt.Errorf("cannot write the certificate for the command: %w", err)
	}
	defer os.RemoveAll(folder)
	services, err := s.Environment(folder)
	if err != nil {
		return err
	}
	cmd.Env = append(cmd.Environ(), services...)
	byItself, err := s.supervise(ctx, cmd, signals)
	s.awaitLastCalls()
	if byItself {
		s.recordExit()
	}
	return err
}

// supervise returns when no process of the command is left. ByItself says that nothing asked it to end.
func (s *Server) supervise(ctx context.Context, cmd *exec.Cmd, signals <-chan os.Signal) (byItself bool, err error) {
	defer s.command.end()
	signalled := false
	for ended := s.command.begin(cmd); ; {
		select {
		case signal := <-signals:
			signalled = true
			running := s.command.release()
			if running == nil && len(ended) == 0 { // It is down after a crash.
				return false, nil
			}
			// Many programs take a second Ctrl-C as an order to skip their cleaning up.
			if running != nil && !reachesCommand(signal) {
				_ = running.Signal(signal) // It may have ended.
			}
		case err := <-ended:
			return !signalled && len(signals) == 0, err
		case <-s.over:
			return false, nil
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
}

// awaitLastCalls gives the services a moment to read what a command wrote just before it ended, such as a settlement.
func (s *Server) awaitLastCalls() {
	const patience = 100 * time.Millisecond // Another client may keep a connection open.
	isBusy := func(p *port) bool {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		return len(p.open) > 0
	}
	for start := time.Now(); (isBusy(s.serviceBus) || isBusy(s.admin) || isBusy(s.storage)) && time.Since(start) < patience; {
		time.Sleep(time.Millisecond)
	}
}

func exitOf(cmd *exec.Cmd, err error) error {
	exit, ok := errors.AsType[*exec.ExitError](err)
	switch {
	case errors.Is(err, exec.ErrWaitDelay):
		return nil
	case !ok:
		return err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return &ExitError{exitSignalled + int(status.Signal()),
			fmt.Sprintf("%s was ended by signal %d (%v)", shell.QuoteLocal(cmd.Args[0]), status.Signal(), status.Signal())}
	}
	return &ExitError{Code: exit.ExitCode()}
}
