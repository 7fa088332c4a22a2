package quiz

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/code"
)

// This file has stand-ins for Python, dotnet and the judge. A program's text is what it prints, and these words in it act:
// TYPO does not compile, HANG never ends, and RIGHT passes. .ci/checks/exercises.sh uses the real ones.

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"python3": fakePython, "dotnet": fakeDotnet})
}

func fakePython() {
	switch os.Args[1] {
	case "-c":
		self, _ := exec.LookPath("python3")
		packages := map[string]string{}
		for _, name := range os.Args[3:] {
			packages[name] = "99"
		}
		delete(packages, os.Getenv("FAKE_MISSING"))
		_ = json.NewEncoder(os.Stdout).Encode(struct {
			Executable string
			Version    []int
			Packages   map[string]string
		}{self, []int{3, 13}, packages})
	case "-I":
		fakeCompile("main.py", "SyntaxError: invalid syntax")
	default:
		fakeRun(os.Args[1])
	}
}

func fakeDotnet() {
	if calls, err := os.OpenFile(os.Getenv("FAKE_CALLS"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(calls, strings.Join(os.Args[1:], " "))
	}
	switch {
	case os.Args[1] == "--list-sdks", os.Args[1] == "--version":
		fmt.Println(os.Getenv("FAKE_SDK"), "[/sdk]")
	case os.Args[1] == "build" && os.Getenv("FAKE_MISSING") != "":
		fmt.Println("x.csproj : error NU1301: Unable to load the service index")
		os.Exit(1)
	case os.Args[1] == "build":
		_ = os.Mkdir("obj", 0o700)
		_ = os.WriteFile("obj/project.assets.json", nil, 0o600)
		fakeCompile("Program.cs", "Program.cs(1,1): error CS1002: ; expected")
	case !slices.Contains(os.Args, "-shutdown"):
		fakeRun("Program.cs")
	}
}

func fakeCompile(name, message string) {
	if source, _ := os.ReadFile(name); strings.Contains(string(source), "TYPO") {
		fmt.Println(message)
		os.Exit(1)
	}
}

func fakeRun(name string) {
	source, _ := os.ReadFile(name)
	if strings.Contains(string(source), "HANG") {
		_ = os.WriteFile("hanging", nil, 0o600)
		time.Sleep(time.Hour)
	}
	fmt.Print(os.ExpandEnv(string(source)))
}

func fakeJudge(ctx context.Context, _ *code.Exercise, newCommand func() *exec.Cmd) (*code.Verdict, error) {
	var output strings.Builder
	cmd := newCommand()
	cmd.Stdout = &output
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() })()
	_ = cmd.Wait()
	goal := code.Goal{Text: "Each order is done", Met: strings.Contains(output.String(), "RIGHT"), Why: "One was lost."}
	return &code.Verdict{Goals: []code.Goal{goal}, Messages: []string{"order-1 was received."}, Output: output.String()}, nil
}

// withFakeTools makes an empty folder the current one, and leaves only the stand-ins on PATH.
func withFakeTools(t *testing.T) Options {
	python, err := exec.LookPath("python3")
	require.NoError(t, err)
	t.Setenv("PATH", filepath.Dir(python))
	t.Setenv("VIRTUAL_ENV", "")
	t.Setenv("FAKE_SDK", "8.0.100")
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	t.Chdir(t.TempDir())
	t.Cleanup(func() { judgeCode = code.Judge })
	judgeCode = fakeJudge
	return Options{Seed: 1, Home: t.TempDir()}
}
