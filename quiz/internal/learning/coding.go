package learning

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"sync"

	"example.com/queuelab/quiz/internal/code"
	"example.com/queuelab/quiz/internal/progress"
	"example.com/queuelab/quiz/internal/toolchain"
	"example.com/queuelab/quiz/internal/workspace"
)

// A Judge is [code.Judge].
type Judge = func(context.Context, *code.Exercise, func() *exec.Cmd) (*code.Verdict, error)

// A Stage is how far a run has come.
type Stage int

// The stages, in order.
const (
	Building Stage = iota
	Running
	Ended
)

// A Run is one attempt at an exercise. Once it is Ended it has a Verdict, or else an Err.
type Run struct {
	Stage   Stage
	Verdict *code.Verdict
	// Err is a [*toolchain.CompileError], a [*toolchain.SetupError], or a failure of the services.
	Err error
	// AfterSave says that a save started the run.
	AfterSave bool
}

// Passed reports whether the program met every goal.
func (r Run) Passed() bool { return r.Verdict != nil && r.Verdict.Passed() }

// CompileError returns the compiler's messages, or nil if the run did not end with those.
func (r Run) CompileError() *toolchain.CompileError {
	err, _ := errors.AsType[*toolchain.CompileError](r.Err)
	return err
}

// Counts reports whether the run says something about the program, and not about the tools.
func (r Run) Counts() bool { return r.Verdict != nil || r.CompileError() != nil }

// Coding is a learner's time in one workspace. Its methods are for one goroutine, and it must be closed.
type Coding struct {
	Workspace *workspace.Workspace
	Exercises []*Exercise
	// Current is the exercise that is watched, and Run its latest run, as far as [Coding.Update] has taken it.
	Current *Exercise
	Run     Run

	judge Judge
	tools *toolchain.Toolchain
	// stop ends the watching, and waits for that.
	stop func()

	mutex sync.Mutex
	news  []Run
}

// StartCoding opens a workspace, and remembers it.
func (l *Learner) StartCoding(w *workspace.Workspace) *Coding {
	l.RememberWorkspace(w)
	return &Coding{Workspace: w, Exercises: l.Exercises(w.Language), judge: l.Judge, tools: toolchain.New(w), stop: func() {}}
}

// Choose returns the exercise with an id. For "" it returns the first unsolved one, or nil.
func (c *Coding) Choose(id string) *Exercise {
	if i := slices.IndexFunc(c.Exercises, func(e *Exercise) bool { return e.ID == id }); i >= 0 {
		return c.Exercises[i]
	}
	return NextUnsolved(c.Exercises, nil)
}

// CheckTools returns a [*toolchain.SetupError] if no exercise could run. Nothing may be watched.
func (c *Coding) CheckTools(ctx context.Context) error { return c.tools.Check(ctx) }

// RunOnce runs an exercise, and records the result. Nothing may be watched.
func (c *Coding) RunOnce(ctx context.Context, e *Exercise) Run {
	c.Current = e
	c.attempt(ctx, e.Exercise, c.accept)
	return c.Run
}

// Watch runs an exercise now, and again on each save, in place of the one that was watched. A save ends the run in progress.
// When there is something for [Coding.Update], another goroutine calls wake, which must not wait.
func (c *Coding) Watch(ctx context.Context, e *Exercise, wake func()) {
	c.Pause()
	c.Current, c.Run = e, Run{}
	ctx, cancel := context.WithCancel(ctx)
	var watching sync.WaitGroup
	c.stop = func() { cancel(); watching.Wait() }
	watching.Go(func() {
		for afterSave := false; ctx.Err() == nil; afterSave = true {
			c.runUntilSave(ctx, e.Exercise, func(run Run) {
				run.AfterSave = afterSave
				c.mutex.Lock()
				c.news = append(c.news, run)
				c.mutex.Unlock()
				wake()
			})
		}
	})
}

func (c *Coding) runUntilSave(ctx context.Context, e *code.Exercise, report func(Run)) {
	sources := c.Workspace.Snapshot(e) // It is taken before the build reads them, so that no save is missed.
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { c.attempt(ctx, e, report) })
	c.Workspace.AwaitSave(ctx, e, sources)
	cancel()
	running.Wait()
}

// attempt reports each stage of a run. One that is cancelled never finishes.
func (c *Coding) attempt(ctx context.Context, e *code.Exercise, report func(Run)) {
	report(Run{Stage: Building})
	run := Run{Stage: Ended}
	newCommand, err := c.tools.Build(ctx, e)
	if err == nil {
		report(Run{Stage: Running})
		run.Verdict, err = c.judge(ctx, e, newCommand)
	}
	if run.Err = err; ctx.Err() == nil {
		report(run)
	}
}

// Update takes what has happened since the last call, records the runs that have finished, and returns each step.
func (c *Coding) Update() []Run {
	c.mutex.Lock()
	news := c.news
	c.news = nil
	c.mutex.Unlock()
	for _, run := range news {
		c.accept(run)
	}
	return news
}

func (c *Coding) accept(run Run) {
	c.Run = run
	if run.Counts() {
		c.Current.save(progress.CodeStep{Passed: run.Passed()})
	}
}

// Pause ends the run in progress and the watching.
func (c *Coding) Pause() {
	c.stop()
	c.Update()
}

// Close leaves no process running.
func (c *Coding) Close() {
	c.Pause()
	c.tools.Close()
}
