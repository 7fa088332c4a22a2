// Package toolchain builds a learner's program with the dotnet or the Python that they have, and says how to install what they lack.
package toolchain

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"time"

	"example.com/queuelab/quiz/internal/code"
	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/quiz/internal/workspace"
	"example.com/queuelab/sim/kit/shell"
)

// A Toolchain builds the exercises of one workspace. It is for one goroutine at a time.
type Toolchain struct {
	workspace *workspace.Workspace
	tools     tools
}

// tools are those of one language.
type tools interface {
	// find looks for the tools, unless it has found them before.
	find(ctx context.Context) error
	// build returns the command line of the program itself, with no launcher that a kill would leave it behind.
	build(ctx context.Context, e *code.Exercise) ([]string, error)
	// close ends the processes that builds have left running.
	close()
}

// A SetupError says that a tool or a package is missing. It is no fault of the program.
type SetupError struct {
	// Problem is one or more sentences, and Commands, if any, are the lines of shell that they lead to.
	Problem  string
	Commands []string
	// Output is what the tool printed.
	Output string
}

func (e *SetupError) Error() string {
	lines := []string{e.Problem}
	for _, command := range e.Commands {
		lines = append(lines, "  "+command)
	}
	return strings.TrimSpace(strings.Join(append(lines, e.Output), "\n"))
}

// A CompileError has the compiler's messages about the program.
type CompileError struct{ Output string }

func (e *CompileError) Error() string { return e.Output }

// New returns the toolchain for a workspace's language. It runs nothing yet.
func New(w *workspace.Workspace) *Toolchain {
	if w.Language == sandbox.Python {
		return &Toolchain{w, &python{workspace: w}}
	}
	return &Toolchain{w, &dotnet{workspace: w, restored: map[string]string{}}}
}

// Check returns a [*SetupError] if the language's tools are missing.
func (t *Toolchain) Check(ctx context.Context) error { return orCancelled(ctx, t.tools.find(ctx)) }

// Build compiles an exercise, and returns what makes a command for its program.
// Unless the context has ended, the error is a [*SetupError] or a [*CompileError].
func (t *Toolchain) Build(ctx context.Context, e *code.Exercise) (func() *exec.Cmd, error) {
	if err := t.Check(ctx); err != nil {
		return nil, err
	}
	if _, err := readGiven(t.workspace, t.workspace.Program(e)); err != nil {
		return nil, err
	}
	line, err := t.tools.build(ctx, e)
	if err != nil {
		return nil, orCancelled(ctx, err)
	}
	return func() *exec.Cmd {
		cmd := exec.Command(line[0], line[1:]...)
		cmd.Dir = t.workspace.Folder(e)
		cmd.Env = withoutAzure(cmd.Environ())
		return cmd
	}, nil
}

// Close ends every process that the toolchain has started.
func (t *Toolchain) Close() { t.tools.close() }

// orCancelled keeps a tool that was killed from being taken for one that failed.
func orCancelled(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// readGiven reads a file that init wrote.
func readGiven(w *workspace.Workspace, path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &SetupError{
			Problem:  fmt.Sprintf("%s is missing. This writes it again, and changes no other file:", path),
			Commands: []string{"quiz code init " + shell.QuoteLocal(w.Root)},
		}
	} else if err != nil {
		return nil, &SetupError{Problem: fmt.Sprintf("A file cannot be read: %v.", err)}
	}
	return content, nil
}

// tool prepares a tool to run in a folder. When the context ends, it is killed with the processes that it has started.
func tool(ctx context.Context, folder, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.WaitDelay = folder, time.Second
	cmd.Env = append(cmd.Environ(), "DOTNET_NOLOGO=1")
	cancelWithChildren(cmd)
	return cmd
}

// firstLines keeps a compiler's first messages, which are the ones to mend first.
func firstLines(lines []string) string {
	const most = 40
	if len(lines) > most {
		lines = append(lines[:most:most], fmt.Sprintf("... and %d more lines", len(lines)-most))
	}
	return strings.Join(lines, "\n")
}
