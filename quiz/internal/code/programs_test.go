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

// attempt is a program, the goal that it must miss, and a pattern that its report must match. With no goal, it must pass.
type attempt struct{ name, source, misses, shows string }

// taught has the goal that each given program must miss, and the sign of its mistake. A program that only fails misses
// most goals too, but does not show that sign.
var taught = map[string]struct{ misses, shows string }{
	"send-and-receive":  {"sent", `orders has 0 messages\.\n.*: received.*Still in the queue`},
	"settle-after-work": {"worked", `: received, completed, program killed\.`},
	"lock-expiry":       {"locked", `: received, lock expired.*work done`},
	"dead-letter":       {"dead-lettered", `\(received, abandoned\) 9 times; .*MaxDeliveryCountExceeded`},
	"resubmit":          {"resubmitted", `: received.*Still in the dead-letter queue\.\nNow orders has 0 messages`},
	"sessions":          {"worked", `refused the call Receive .* InvalidOperation`},
	"rule":              {"no-others", `review got 7 messages\. Its rules: \$Default and large-emea`},
	"request-reply":     {"matched", `waits at app-replies\. The reply is in web-replies, with no CorrelationId`},
	"send-twice":        {"once", `payments has 8 messages\.\nDuplicate detection dropped 0`},
	"run-twice":         {"once", `work done, program killed.*; received, work done, completed`},
	"schedule":          {"due", `can be received now, and expires in`},
	"batches":           {"sent", `made 1 call to send|MessageSizeExceededError`},
	"prefetch":          {"locked", `locked 7 photos before the work on the first`},
	"pop-receipt":       {"removed", `refused the call DeleteMessage once, with MessageNotFound`},
	"poison":            {"moved", `\(received, visible again\) \d times`},
	"encoding":          {"base64", `It is not Base64`},
}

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
				attempt{"given", e.Given(language), taught[e.ID].misses, taught[e.ID].shows},
				attempt{name: "solution", source: e.Solution(language)},
				attempt{name: "empty", source: map[sandbox.Language]string{sandbox.CSharp: "return;\n"}[language], misses: anyGoal})
			for _, a := range attempts {
				t.Run(fmt.Sprint(string(language), "/", e.ID, "/", a.name), func(t *testing.T) {
					t.Parallel()
					v, err := Judge(t.Context(), e, build(t, language, tool, a.source))
					require.NoError(t, err)
					t.Log("\n" + describe(v))
					checkVerdict(t, v, a.misses)
					assert.Regexp(t, a.shows, describe(v))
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
			attempts = append(attempts, attempt{name: name, source: source, misses: misses})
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
