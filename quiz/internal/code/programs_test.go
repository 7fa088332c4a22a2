package code

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/sandbox"
)

var (
	pythonFlag = flag.String("python", "", "a Python that has Azure's SDKs")
	csharpFlag = flag.String("csharp", "", "a program that builds SOURCE into FOLDER/program.dll, given those two")
)

// attempt is a program, and the goal that it must miss. With none, it must pass.
type attempt struct{ name, source, misses string }

// anyGoal stands for whichever goal is missed.
const anyGoal = "any"

var extensions = map[sandbox.Language]string{sandbox.CSharp: ".cs", sandbox.Python: ".py"}

// TestPrograms judges programs that use Azure's SDKs. .ci/checks/exercise-judges.sh gives it its flags.
func TestPrograms(t *testing.T) {
	if *pythonFlag == "" && *csharpFlag == "" {
		t.Skip("needs -python or -csharp")
	}
	for language, tool := range map[sandbox.Language]string{sandbox.CSharp: *csharpFlag, sandbox.Python: *pythonFlag} {
		if tool == "" {
			continue
		}
		for _, e := range All() {
			attempts := append(otherAttempts(t, e, language),
				attempt{"given", e.Given(language), e.Misses}, attempt{"solution", e.Solution(language), ""},
				attempt{"empty", map[sandbox.Language]string{sandbox.CSharp: "return;\n"}[language], anyGoal})
			for _, a := range attempts {
				t.Run(fmt.Sprint(string(language), "/", e.ID, "/", a.name), func(t *testing.T) {
					t.Parallel()
					v, err := Judge(t.Context(), e, build(t, language, tool, a.source))
					require.NoError(t, err)
					t.Log("\n" + describe(v))
					checkVerdict(t, v, a.misses)
				})
			}
		}
	}
}

func build(t *testing.T, language sandbox.Language, tool, source string) func() *exec.Cmd {
	folder := t.TempDir()
	file := filepath.Join(folder, FileName(language))
	require.NoError(t, os.WriteFile(file, []byte(source), 0o600))
	command := []string{tool, file}
	if language == sandbox.CSharp {
		output, err := exec.Command(tool, file, folder).CombinedOutput()
		require.NoError(t, err, "%s", output)
		command = []string{"dotnet", filepath.Join(folder, "program.dll")}
	}
	return func() *exec.Cmd {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir = folder
		return cmd
	}
}

func checkVerdict(t *testing.T, v *Verdict, misses string) {
	t.Helper()
	var missed []string
	for _, g := range v.Goals {
		if !g.Met {
			missed = append(missed, g.ID)
		}
	}
	switch misses {
	case "":
		assert.Empty(t, missed)
	case anyGoal:
		assert.NotEmpty(t, missed)
	default:
		assert.Contains(t, missed, misses)
	}
	assert.Equal(t, misses == "", v.Passed())
}

func describe(v *Verdict) string {
	var b strings.Builder
	for _, g := range v.Goals {
		fmt.Fprintf(&b, "%-5v %s. %s\n", g.Met, g.Text, g.Why)
	}
	fmt.Fprintf(&b, "%s\n%s\n--\n%s", strings.Join(v.Messages, "\n"), v.Ending, v.Output)
	return b.String()
}

// otherAttempts reads testdata/attempts.txtar, whose first lines give its form.
func otherAttempts(t *testing.T, e *Exercise, language sandbox.Language) (attempts []attempt) {
	archive, err := txtar.ParseFile("testdata/attempts.txtar")
	require.NoError(t, err)
	for _, file := range archive.Files {
		path, misses, _ := strings.Cut(file.Name, " misses ")
		id, name, _ := strings.Cut(path, "/")
		require.True(t, slices.ContainsFunc(All(), func(e *Exercise) bool { return e.ID == id }), file.Name)
		if name, found := strings.CutSuffix(name, extensions[language]); found && id == e.ID {
			source := strings.ReplaceAll(string(file.Data), "\r\n", "\n")
			if strings.HasPrefix(source, "<") {
				source = edit(t, e.Solution(language), source)
			}
			attempts = append(attempts, attempt{name, source, misses})
		}
	}
	return attempts
}

var editPattern = regexp.MustCompile(`(?m)((?:^<.*\n)+)((?:^>.*\n)*)`)

func edit(t *testing.T, source, edits string) string {
	unmarked := func(lines string) string {
		return strings.TrimSuffix(regexp.MustCompile(`(?m)^[<>] ?`).ReplaceAllString(lines, ""), "\n")
	}
	for _, e := range editPattern.FindAllStringSubmatch(edits, -1) {
		require.Equal(t, 1, strings.Count(source, unmarked(e[1])), "the solution must have this once:\n%s", e[1])
		source = strings.Replace(source, unmarked(e[1]), unmarked(e[2]), 1)
	}
	return source
}
