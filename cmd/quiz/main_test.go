package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"quiz": main}) }

// TestScripts runs the stories in testdata/script, with progress in $WORK/home. Besides testscript's
// own commands they have `refuses ARGS...`, which runs quiz and requires the exit code for bad input.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("QUEUELAB_HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("ONLY_QUIZ", filepath.SplitList(env.Getenv("PATH"))[0]) // A PATH with no other program.
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"refuses": refuses},
	})
}

func refuses(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec("quiz", args...)
	if exit, failed := errors.AsType[*exec.ExitError](err); !failed || exit.ExitCode() != exitBadInput {
		ts.Fatalf("quiz did not exit with %d: %v", exitBadInput, err)
	}
}

func TestAClosedPipeEndsQuietly(t *testing.T) {
	for _, mode := range []string{"export", "schema", "stats", "practice", "exam"} {
		reader, writer, err := os.Pipe()
		require.NoError(t, err)
		require.NoError(t, reader.Close())
		var notices strings.Builder
		cmd := exec.CommandContext(t.Context(), "quiz", mode)
		cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "QUEUELAB_HOME="+t.TempDir()), writer, &notices
		assert.NoError(t, cmd.Run(), mode)
		assert.Empty(t, notices.String(), mode)
		require.NoError(t, writer.Close())
	}
}
