package serve

import (
	"os"
	"os/exec"
	"sync"
	"time"

	"example.com/queuelab/sim/model"
)

const (
	// exitGrace is how long a command has to end when it is asked to.
	exitGrace = 3 * time.Second
	// outputGrace is how long the output of a command that has ended is read, if its children keep the pipe open.
	outputGrace = time.Second
	// maxSuspended bounds the processes that silent crashes leave hanging.
	maxSuspended = 8
)

// supervisor runs the command, and implements [live.Process].
type supervisor struct {
	onStart func() // may be nil

	mutex     sync.Mutex
	template  *exec.Cmd // nil unless it is supervising
	running   *process  // nil while it is down
	suspended []*process
	// ended gets the outcome of the first process that ends, or cannot start, other than by a crash.
	ended   chan error
	waiting sync.WaitGroup
}

// process is one start of the command.
type process struct {
	*os.Process
	exited chan struct{}
}

// signalTree signals the process and all that it has started. A command is often a launcher, as dotnet run and npm are.
func (p *process) signalTree(signal treeSignal) {
	select {
	case <-p.exited: // Its number may be another's by now.
	default:
		signalTree(p.Process, signal)
	}
}

func (s *supervisor) isSupervising() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.template != nil
}

// begin starts the command for the first time.
func (s *supervisor) begin(template *exec.Cmd) (ended <-chan error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.template, s.ended = template, make(chan error, 1)
	s.start()
	return s.ended
}

func (s *supervisor) start() {
	t := s.template
	cmd := &exec.Cmd{
		Path: t.Path, Args: t.Args, Env: t.Env, Dir: t.Dir, Stdin: t.Stdin, Stdout: t.Stdout, Stderr: t.Stderr,
		SysProcAttr: t.SysProcAttr, Err: t.Err, WaitDelay: outputGrace,
	}
	if err := cmd.Start(); err != nil {
		s.report(cannotStart(cmd.Args[0], err))
		return
	}
	if s.onStart != nil {
		s.onStart()
	}
	p := &process{cmd.Process, make(chan struct{})}
	s.running = p
	s.waiting.Go(func() {
		err := cmd.Wait()
		close(p.exited)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if s.running == p {
			s.report(exitOf(cmd, err))
		}
	})
}

// report ends the supervising, so that no crash or restart follows.
func (s *supervisor) report(err error) {
	s.template, s.running = nil, nil
	s.ended <- err
}

// Kill implements [live.Process].
func (s *supervisor) Kill(silent bool) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	p := s.running
	s.running = nil
	switch {
	case s.template == nil: // It has not begun, or is being stopped.
		s.running = p
		return false
	case p == nil:
	case silent:
		p.signalTree(suspendTree)
		// By then its locks have ended, so its connections no longer matter.
		time.AfterFunc(model.MaxLockDuration, func() { p.signalTree(killTree) })
		if s.suspended = append(s.suspended, p); len(s.suspended) > maxSuspended {
			s.suspended[0].signalTree(killTree)
			s.suspended = s.suspended[1:]
		}
	default:
		p.signalTree(killTree)
	}
	return true
}

// Restart implements [live.Process]. It does nothing unless the command is down.
func (s *supervisor) Restart() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.template != nil && s.running == nil {
		s.start()
	}
}

// release ends the crashes and restarts, and returns the process, or nil if the command is down or has ended.
func (s *supervisor) release() *process {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.template = nil
	return s.running
}

// end stops every process that is left, and waits for them.
func (s *supervisor) end() {
	if p := s.release(); p != nil {
		p.signalTree(terminateTree)
		select {
		case <-p.exited:
		case <-time.After(exitGrace):
			p.signalTree(killTree)
		}
	}
	for _, p := range s.suspended {
		p.signalTree(killTree)
	}
	s.suspended = nil
	s.waiting.Wait()
}
