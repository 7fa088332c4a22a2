package toolchain

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/queuelab/quiz/internal/code"
	"example.com/queuelab/quiz/internal/workspace"
)

const oldestDotnet = 8

type dotnet struct {
	workspace *workspace.Workspace
	// path is the dotnet command, and sdk the folder of the SDK that it uses in the workspace.
	path, sdk string
	// restored has the text of each project whose packages are restored, by its path.
	restored map[string]string
	// server names the compiler that stays running between builds, which makes them about three times as fast.
	// The name is our own, so that close does not end an editor's compiler.
	server string
}

func (d *dotnet) find(ctx context.Context) error {
	if d.path != "" {
		return nil
	}
	path, err := exec.LookPath("dotnet")
	if err != nil {
		return needDotnet("dotnet was not found")
	}
	installed, err := tool(ctx, d.workspace.Root, path, "--list-sdks").CombinedOutput()
	if err != nil {
		return &SetupError{Problem: fmt.Sprintf("%s does not run: %v.", path, err), Output: string(installed)}
	} else if strings.TrimSpace(string(installed)) == "" {
		return needDotnet("this dotnet has no SDK")
	}
	// A global.json may choose any of them.
	output, err := tool(ctx, d.workspace.Root, path, "--version").CombinedOutput()
	version := sdkVersion.FindStringSubmatch(string(output))
	if err != nil || version == nil {
		return &SetupError{Problem: "dotnet --version fails in " + d.workspace.Root + ".", Output: string(output)}
	}
	if major, _ := strconv.Atoi(version[2]); major < oldestDotnet {
		return needDotnet("this one is " + version[1])
	}
	for line := range strings.Lines(string(installed)) {
		if folder, found := strings.CutPrefix(strings.TrimSpace(line), version[1]+" ["); found {
			d.sdk = filepath.Join(strings.TrimSuffix(folder, "]"), version[1])
		}
	}
	d.path = path
	return nil
}

var sdkVersion = regexp.MustCompile(`(?m)^((\d+)\.\d+\.\S+)`)

func needDotnet(reason string) error {
	return &SetupError{
		Problem: fmt.Sprintf("The C# exercises need the .NET SDK %d or later, and %s. Install it from "+
			"https://dotnet.microsoft.com/download, or with:", oldestDotnet, reason),
		Commands: thisSystem().installDotnet(),
	}
}

func (d *dotnet) build(ctx context.Context, e *code.Exercise) ([]string, error) {
	folder, project := d.workspace.Folder(e), d.workspace.Project(e)
	content, err := readGiven(d.workspace, project)
	if err != nil {
		return nil, err
	}
	if d.server == "" {
		d.server = "queuelab-" + rand.Text()[:8]
	}
	// An incremental build would miss a file that was put back with its old time.
	output := filepath.Join("bin", "quiz")
	args := []string{
		"build", filepath.Base(project), "--no-incremental", "--verbosity", "quiet", "-terminalLogger:off",
		"-consoleLoggerParameters:NoSummary;ErrorsOnly", "-nodeReuse:false", "-property:RunAnalyzers=false",
		"-property:SharedCompilationId=" + d.server,
		"-property:OutDir=" + output + "/", // --output makes the path absolute, and then fails if it has a comma.
	}
	// The learner may have deleted obj, where a restore leaves its result.
	if restored, ok := d.restored[project]; ok && restored == string(content) && exists(folder, "obj", "project.assets.json") {
		args = append(args, "--no-restore")
	}
	printed, err := tool(ctx, folder, d.path, args...).CombinedOutput()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		err = buildFailure(string(printed), folder, err)
		if _, isOfProgram := errors.AsType[*CompileError](err); !isOfProgram {
			delete(d.restored, project)
			return nil, err
		}
	} else {
		err = nil
	}
	d.restored[project] = string(content)
	return []string{d.path, filepath.Join(output, e.ID+".dll")}, err
}

var (
	// MSBuild translates the messages, but not these codes.
	compilerCode = regexp.MustCompile(`\berror CS\d{4}\b`)
	nugetCode    = regexp.MustCompile(`\berror NU\d{4}\b|NuGet\.targets`)
	errorLine    = regexp.MustCompile(`\berror( [A-Z]+\d+)? ?:`)
	projectLabel = regexp.MustCompile(`\s+\[[^\[]*\.csproj\]$`)
)

// buildFailure tells an error in the program from one in its packages or its project.
func buildFailure(printed, folder string, exit error) error {
	var lines []string
	for line := range strings.Lines(strings.ReplaceAll(printed, folder+string(filepath.Separator), "")) {
		line = projectLabel.ReplaceAllString(strings.TrimSpace(line), "")
		if errorLine.MatchString(line) && !slices.Contains(lines, line) { // The summary repeats each one.
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		lines = strings.Split(strings.TrimSpace(printed+"\n"+exit.Error()), "\n")
	}
	switch {
	case compilerCode.MatchString(printed):
		return &CompileError{firstLines(lines)}
	case strings.Contains(folder, "%"):
		return &SetupError{Problem: "dotnet could not build the project. MSBuild misreads a % in a path, so move or rename " +
			filepath.Dir(folder) + ".", Output: firstLines(lines)}
	case nugetCode.MatchString(printed):
		return &SetupError{
			Problem: "NuGet could not restore the Azure packages. This is not an error in your program. The first build needs " +
				"nuget.org, so check your network, your proxy, and the sources that this lists:",
			Commands: []string{"dotnet nuget list source"}, Output: firstLines(lines),
		}
	}
	return &SetupError{
		Problem: "dotnet could not build the project. If you changed the .csproj, delete it, and quiz code init writes it again.",
		Output:  firstLines(lines),
	}
}

func (d *dotnet) close() {
	if d.server == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 4*time.Second)
	defer cancel()
	compiler := filepath.Join(d.sdk, "Roslyn", "bincore", "VBCSCompiler.dll")
	// If this fails, the compiler ends by itself after ten idle minutes.
	_ = tool(ctx, "", d.path, compiler, "-shutdown", "-pipename:"+d.server).Run()
	d.server = ""
}
