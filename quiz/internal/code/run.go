package code

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve"
)

// patience says how long a program is waited for. No goal depends on it, unless the program hangs.
type patience struct {
	start time.Duration // for its first call
	idle  time.Duration // for anything more to happen to a message
	total time.Duration // for each start
	// Once the verdict is sure: for its last words, or for the error that it is going to meet.
	over, failed time.Duration
}

var usualPatience = patience{
	start: 30 * time.Second, idle: 15 * time.Second, total: time.Minute, over: 700 * time.Millisecond, failed: 2 * time.Second,
}

// A plan says what is done to a program while it runs. Its functions are called with the history's lock held.
type plan struct {
	// over reports whether the verdict is sure, so that the program can be stopped. Nil: the program must end by itself.
	over func(*record) bool
	// failed is like over, for a program that is about to get an error which the learner should see.
	failed func(*record) bool
	// crash picks the event at which the program is killed, once. It dies before it hears the answer to that call, and is
	// started again when its locks have expired.
	crash func(*record, model.Event) bool
	// unfinished says that a report of work at which the program is killed does not count.
	unfinished bool
	// whileDown is called between the crash and the next start.
	whileDown func()
	// mayChangeEntities lets the program create, change and delete them.
	mayChangeEntities bool
}

// run runs the program to its end, and again after a crash. It does not use [serve.Server.Run], whose crashes come at a
// time: here the program must die inside one call, however slow the machine is.
func (t *trial) run(p plan) {
	services, err := t.server.Environment(t.folder)
	t.check(err)
	t.environment = append(slices.Concat(t.environment, services),
		"NO_PROXY=127.0.0.1,localhost", "no_proxy=127.0.0.1,localhost",
		"PYTHONUNBUFFERED=1", "PYTHONUTF8=1") // A program that is killed must have written what it printed.
	if t.err == nil && t.runOnce(p) {
		fmt.Fprintln(&t.output, "[The program is killed here, and started again.]")
		// The brokers may not have seen its sockets close yet, and would give the freed messages to its old receivers.
		t.check(t.server.AddFault(model.Fault{Kind: model.Disconnect, Target: model.RealClients}))
		t.check(t.server.Skip(model.DefaultLockDuration))
		if p.whileDown != nil {
			p.whileDown()
		}
		p.crash = nil
		t.runOnce(p)
	}
	if changed := t.history.snapshot().changed; changed != "" && !p.mayChangeEntities {
		t.goal("entities", "The queues keep their settings", "The program changed "+changed+". Here, only its code may change.")
	}
}

func (t *trial) runOnce(p plan) (crashed bool) {
	cmd := t.newCommand()
	cmd.Env = append(cmd.Environ(), t.environment...)
	cmd.Stdout, cmd.Stderr = &t.output, &t.output
	if len(t.input) > 0 {
		cmd.Stdin = strings.NewReader(strings.Join(t.input, "\n") + "\n")
	} else { // It stays open, for a program that runs a processor until Enter is pressed.
		_, err := cmd.StdinPipe()
		t.check(err)
	}
	cmd.WaitDelay = time.Second // A child of the program may keep its streams open.
	if err := t.history.start(cmd, p); err != nil {
		t.check(fmt.Errorf("starting the program: %w", err))
		return false
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()

	const interval = 20 * time.Millisecond
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case err := <-exited:
			if crashed = t.history.stop(); !crashed {
				t.noteExit(err)
			}
			return crashed
		case <-ticker.C:
			ending, failure := t.reasonToStop(p)
			if ending == "" && t.ctx.Err() == nil {
				continue
			}
			crashed = t.history.stop()
			serve.Kill(cmd.Process)
			<-exited
			if !crashed {
				t.verdict.Ending, t.failure = ending, failure
			}
			return crashed && t.ctx.Err() == nil
		}
	}
}

func (t *trial) noteExit(err error) {
	exit, isExit := errors.AsType[*exec.ExitError](err)
	if !isExit {
		if !errors.Is(err, exec.ErrWaitDelay) {
			t.check(err)
		}
		return
	}
	t.verdict.Ending, t.failure = "The program ended with an error.", "It failed. See its output."
	if exit.Exited() { // There is no code after a signal. .NET ends by one on an exception that nothing catches.
		t.verdict.Ending = fmt.Sprintf("The program ended with exit code %d.", exit.ExitCode())
	}
}

// reasonToStop gives the words for a program that is to be stopped now, or "". The failure is "" if that is not its fault.
func (t *trial) reasonToStop(p plan) (ending, failure string) {
	now := t.history.progress()
	switch {
	case !now.overAt.IsZero():
		if wait := time.Since(now.overAt); wait < t.patience.over || now.failed && wait < t.patience.failed {
			return "", ""
		}
		return "The program was stopped, because the result was clear.", ""
	case now.loop != "":
		failure = "It seems to be in an endless loop: " + now.loop + "."
	case now.activeAt.IsZero() && time.Since(now.startedAt) > t.patience.start:
		failure = "It made no call in " + text.Duration(t.patience.start) + ", and did not end."
	case !now.activeAt.IsZero() && time.Since(now.activeAt) > t.patience.idle:
		ending = "The program was stopped, because nothing had happened to a message for " + text.Duration(t.patience.idle) + "."
		return ending, faultIf(p.over == nil, "It did not end by itself.")
	case time.Since(now.startedAt) > t.patience.total:
		failure = "It had not finished after " + text.Duration(t.patience.total) + "."
	default:
		return "", ""
	}
	return "The program was stopped.", failure
}
