package quiz

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/code"
	"example.com/queuelab/quiz/internal/progress"
	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/quiz/internal/workspace"
	"example.com/queuelab/scenarios/course"
)

var exercises = code.All()

// initCode writes the exercises to a folder that is named for their language, and returns what that printed.
func initCode(t *testing.T, options Options, language string) string {
	t.Helper()
	options.Language = language
	return runPlain(t, options, func(q *Quiz, ctx context.Context) error { return q.InitCode(ctx, language) })
}

// save replaces an exercise's program by a rename, as many editors do.
func save(t *testing.T, folder string, number int, source string) string {
	t.Helper()
	path := workspace.Open(folder).Program(exercises[number-1])
	require.NoError(t, os.WriteFile(path+".new", []byte(source), 0o600))
	require.NoError(t, os.Rename(path+".new", path))
	return path
}

func watchCode(q *Quiz, ctx context.Context) error { return q.Code(ctx, WatchCode) }

func runCode(t *testing.T, options Options, action CodeAction, names ...string) (string, error) {
	t.Helper()
	var out strings.Builder
	options.Out, options.Notices, options.In = &out, &out, strings.NewReader("")
	q, err := New(options)
	require.NoError(t, err)
	err = q.Code(t.Context(), action, names...)
	return out.String(), err
}

func eventually(t *testing.T, what string, isTrue func() bool) {
	t.Helper()
	for start := time.Now(); !isTrue(); time.Sleep(5 * time.Millisecond) {
		require.Less(t, time.Since(start), time.Minute, what)
	}
}

func (term *terminal) await(want string) {
	term.t.Helper()
	eventually(term.t, want, func() bool { return strings.Contains(term.text(), want) })
}

func awaitHang(t *testing.T, program string) {
	t.Helper()
	eventually(t, "the program starts", func() bool { return os.Remove(filepath.Join(filepath.Dir(program), "hanging")) == nil })
}

func TestEachSaveRunsTheExerciseAgain(t *testing.T) {
	options := withFakeTools(t)
	initCode(t, options, "python")
	term := start(t, options, watchCode)
	term.await("Not yet: 0 of 1 goal met. Save your file")
	term.see("Exercise 1 · "+exercises[0].Title, "Edit: "+filepath.Join("python", workspace.FolderName(exercises[0]), "main.py"))

	save(t, "python", 1, "\x1b[2Jwrong")
	term.await(`\x1b[2Jwrong`)
	term.see("missed  Each order is done", "One was lost.", "order-1 was received.")
	save(t, "python", 1, "TYPO")
	term.await("SyntaxError")
	awaitHang(t, save(t, "python", 1, "HANG"))
	save(t, "python", 1, "RIGHT")
	term.await("Solved: every goal is met. Press n")
	term.see(fmt.Sprintf("1 of %d solved", len(exercises)))

	hanging := save(t, "python", 2, "HANG")
	term.press("n")
	term.see("Exercise 2")
	awaitHang(t, hanging)
	term.press("Ctrl-C")
	assert.Contains(t, term.end(), "Run quiz code 2 to go on.")
	log := logOf(t, options)
	assert.Equal(t, progress.Code{Runs: 4, Solved: true}, log.Code(exercises[0].ID, "python"), "a cancelled run does not count")
	assert.Zero(t, log.Code(exercises[1].ID, "python"))
}

func TestTheKeysOfAnExercise(t *testing.T) {
	options := withFakeTools(t)
	initCode(t, options, "python")
	program := save(t, "python", 2, "my work")
	term := start(t, options, (*Quiz).Menu)
	term.click("Code")
	term.press("l", "Down", "Enter")
	term.await("Not yet")
	term.press("h")
	term.see("Exercise 2", "Hint 1 of")
	term.press("s", "n")
	assert.False(t, logOf(t, options).Code(exercises[1].ID, "python").SawSolution)
	term.press("s")
	term.see("Show the solution?")
	term.press("y")
	term.see("What changes in the given program", "\n + ")
	term.press("Enter", "t")
	term.see(course.ByID(exercises[1].Lesson).Title)
	term.press("Esc", "q")
	term.see("QueueLab quiz")
	assert.Equal(t, "my work", readFile(t, program))
	assert.Contains(t, runPlain(t, options, stats), "exercises solved; 1 hint and 1 solution seen")
}

func stats(q *Quiz, _ context.Context) error { return q.Stats() }

func TestCommandsFromAPipeWaitForTheRun(t *testing.T) {
	options := withFakeTools(t)
	initCode(t, options, "python")
	save(t, "python", 1, "RIGHT")
	out := runPlain(t, options, watchCode, "next", "h", "solution", "no", "99", "what?", "LIST", exercises[2].ID, "s", "YES")
	assert.Regexp(t, `(?s)^Exercise 1: .*Solved: .*command: next\nExercise 2: .*Not yet.*Hint 1 of .*no: no\n\nCode command: 99\n`+
		`[^\n]*numbered from 1 to .*Or type: hint.* 1  solved .* 2  begun .* 3  new .*Exercise 3: .*The whole solution.*Summary: 1 of`, out)
}

func TestASaveRunsAgainWhileALineIsAwaited(t *testing.T) {
	options := withFakeTools(t)
	initCode(t, options, "python")
	reader, writer := io.Pipe()
	options.In, options.Typed = reader, true
	hanging := save(t, "python", 1, "HANG")
	go func() {
		defer writer.Close()
		awaitHang(t, hanging)
		save(t, "python", 1, "RIGHT")
		eventually(t, "it is solved", func() bool { return logOf(t, options).Code(exercises[0].ID, "python").Solved })
	}()
	assert.Regexp(t, `(?s)Saved\. Running it again\.\nSolved: .*Summary: 1 of`, runPlain(t, options, watchCode))
}

func TestOneRunGivesItsResultToAScript(t *testing.T) {
	options := withFakeTools(t)
	initCode(t, options, "csharp")
	t.Setenv("ORDERS", "Endpoint=sb://shop/;SharedAccessKey=secret")
	t.Setenv("COLOUR", "green")
	for source, want := range map[string]string{"TYPO": "does not compile.\n\n  Program.cs(1,1): error CS1002", "[$ORDERS$COLOUR]": "[green]"} {
		save(t, "csharp", 1, source)
		out, err := runCode(t, options, RunCodeOnce)
		assert.ErrorIs(t, err, ErrNotSolved)
		assert.Contains(t, out, want)
	}
	save(t, "csharp", 1, "RIGHT")
	_, err := runCode(t, options, RunCodeOnce)
	assert.NoError(t, err)

	t.Setenv("FAKE_MISSING", "NuGet")
	_, err = runCode(t, options, RunCodeOnce)
	assert.ErrorContains(t, err, "NuGet could not restore")
	assert.Zero(t, logOf(t, options).Code(exercises[1].ID, "csharp"), "it is no attempt")
}

func TestAllPassOnlyIfEachDoes(t *testing.T) {
	options := withFakeTools(t)
	initCode(t, options, "python")
	for _, e := range exercises[1:] {
		save(t, "python", e.Number, "RIGHT")
	}
	out, err := runCode(t, options, RunAllCode)
	assert.ErrorIs(t, err, ErrNotSolved)
	assert.Contains(t, out, fmt.Sprintf(" 1  not yet  %s: missed \"Each order is done\"\n 2  solved ", exercises[0].ID))
	save(t, "python", 1, "RIGHT")
	_, err = runCode(t, options, RunAllCode)
	assert.NoError(t, err)
	assert.Contains(t, runPlain(t, options, watchCode, "hint"), "You have solved all")

	save(t, "python", 1, "wrong again")
	_, err = runCode(t, options, RunCodeOnce, "1")
	assert.ErrorIs(t, err, ErrNotSolved, "the exit code is this run's, whatever the progress says")
}

func TestPackagesAreRestoredOnceAndTheCompilerIsEnded(t *testing.T) {
	options, calls := withFakeTools(t), filepath.Join(t.TempDir(), "calls")
	initCode(t, options, "csharp")
	t.Setenv("FAKE_CALLS", calls)
	runPlain(t, options, watchCode, "run", "run")
	assert.Equal(t, 3, strings.Count(readFile(t, calls), "\nbuild "))
	assert.Equal(t, 2, strings.Count(readFile(t, calls), "--no-restore"))
	assert.Regexp(t, `VBCSCompiler.dll -shutdown -pipename:queuelab-\w+\n$`, readFile(t, calls))
}

func TestAMissingToolGetsItsCommand(t *testing.T) {
	options := withFakeTools(t)
	t.Setenv("FAKE_MISSING", "azure-storage-queue")
	t.Setenv("FAKE_SDK", "6.0.428")
	assert.Regexp(t, `(?s)^Wrote .*Python 3.13 lacks azure-storage-queue\..*python3 -m venv .venv\n.* -m pip install -r requirements.txt\n`,
		initCode(t, options, "python"))
	assert.Contains(t, initCode(t, options, "csharp"), "need the .NET SDK 8 or later, and this one is 6.0.428.")

	t.Setenv("PATH", t.TempDir())
	_, err := runCode(t, options, WatchCode, "python")
	assert.ErrorContains(t, err, "Python 3.9 or later, and none was found")
	_, err = runCode(t, options, WatchCode, "csharp")
	assert.ErrorContains(t, err, "dotnet was not found")
	// The menu opens the folder that was used last.
	out := runPlain(t, options, (*Quiz).Menu, "code", "quit", "plan")
	assert.Contains(t, out, "dotnet was not found")
	assert.Contains(t, out, "The code exercises are optional")
	assert.NotContains(t, out, "quiz code 2")
}

func TestExercisesJoinThePlanAfterARun(t *testing.T) {
	options := withFakeTools(t)
	plan := func(q *Quiz, _ context.Context) error { return q.Plan(nil) }
	initCode(t, options, "python")
	assert.NotContains(t, runPlain(t, options, plan), "Exercise 2")

	save(t, "python", 1, "RIGHT")
	runPlain(t, options, watchCode)
	out := runPlain(t, options, plan)
	assert.Contains(t, out, fmt.Sprintf("1 of %d code exercises", len(exercises)))
	assert.NotContains(t, out, "quiz code 1\n")
	lesson := course.ByID(exercises[1].Lesson).Number
	assert.Regexp(t, fmt.Sprintf(`(?s)quiz learn %d\n.*Exercise 2: [^\n]* quiz code 2\n.*quiz learn %d\n`, lesson, lesson+1), out)

	require.NoError(t, os.RemoveAll("python"))
	assert.NotContains(t, runPlain(t, options, plan), "Exercise 2", "deleting the folder is the way to opt out")
	assert.Contains(t, runPlain(t, options, stats), fmt.Sprintf("1 of %d exercises solved", len(exercises)))
}

func TestTheFolderAndTheExerciseAreFound(t *testing.T) {
	options := withFakeTools(t)
	initCode(t, options, "csharp")
	initCode(t, options, "python")
	second, third := workspace.FolderName(exercises[1]), workspace.FolderName(exercises[2])
	top, err := os.Getwd()
	require.NoError(t, err)
	for _, c := range []struct {
		from, flag, names string
		language          sandbox.Language
		number            int
	}{
		{"", "", "", sandbox.Python, 1},
		{"", "C#", "3", sandbox.CSharp, 3},
		{"", "", "", sandbox.CSharp, 1}, // It is now the latest.
		{"", "", "python 02", sandbox.Python, 2},
		{"", "", strings.ToUpper(exercises[1].ID) + " csharp", sandbox.CSharp, 2},
		{"", "", "python/" + third + "/main.py", sandbox.Python, 3},
		{"csharp", "", second + "/", sandbox.CSharp, 2},
		{"python/" + second, "", "", sandbox.Python, 2},
		{"python/" + second, "", ". 3", sandbox.Python, 3},
	} {
		t.Chdir(filepath.Join(top, c.from))
		options.Language = c.flag
		out, err := runCode(t, options, PrintSolution, strings.Fields(c.names)...)
		require.NoError(t, err, c)
		assert.Equal(t, exercises[c.number-1].Solution(c.language), out, c)
	}
}

func TestTwoQuizzesBothSaveTheirExercises(t *testing.T) {
	options := withFakeTools(t)
	initCode(t, options, "python")
	initCode(t, options, "csharp")
	save(t, "python", 1, "RIGHT")
	save(t, "csharp", 1, "RIGHT")
	options.Out = io.Discard
	early, err := New(options)
	require.NoError(t, err)
	_, err = runCode(t, options, RunCodeOnce, "csharp")
	require.NoError(t, err)
	require.NoError(t, early.Code(t.Context(), RunCodeOnce, "python"))
	log := logOf(t, options)
	assert.True(t, log.Code(exercises[0].ID, "python").Solved && log.Code(exercises[0].ID, "csharp").Solved)
	assert.Contains(t, runPlain(t, options, stats), fmt.Sprintf("1 of %d exercises solved", len(exercises)))
	assert.NotContains(t, readFile(t, log.Path()), `"version":2`, "the release refuses a later format, and passes over a new kind")
}
