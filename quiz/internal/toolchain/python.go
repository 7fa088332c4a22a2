package toolchain

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/queuelab/quiz/internal/code"
	"example.com/queuelab/quiz/internal/workspace"
	"example.com/queuelab/sim/kit/text"
)

var (
	//go:embed probe.py
	probeScript string
	//go:embed syntax.py
	syntaxScript string

	oldestPython = []int{3, 9}
	// requirement matches a package's name and its oldest version.
	requirement = regexp.MustCompile(`(?m)^([\w-]+)>=([\d.]+)`)
)

type python struct {
	workspace *workspace.Workspace
	path      string
}

// An interpreter is what probe.py prints.
type interpreter struct {
	Executable                      string
	Version                         []int
	IsVirtual, HasPip, HasEnsurepip bool
	Packages                        map[string]string

	// command is how it was started.
	command []string
}

// find takes the first Python that has the packages. If none has, the advice is for the first that is new enough.
func (p *python) find(ctx context.Context) error {
	if p.path != "" {
		return nil
	}
	var first *interpreter
	reason := "none was found"
	for _, command := range p.candidates() {
		found := p.probe(ctx, command)
		switch {
		case found == nil:
		case slices.Compare(found.Version, oldestPython) < 0:
			reason = fmt.Sprintf("%s is %s", command[0], dotted(found.Version))
		case len(found.missing()) == 0:
			p.path = found.Executable
			return nil
		default:
			first = cmp.Or(first, found)
		}
	}
	if first == nil {
		return &SetupError{
			Problem: fmt.Sprintf("The Python exercises need Python %s or later, and %s. Install it from "+
				"https://www.python.org/downloads, or with:", dotted(oldestPython), reason),
			Commands: thisSystem().installPython(),
		}
	}
	return &SetupError{
		Problem:  fmt.Sprintf("Python %s lacks %s. To install:", dotted(first.Version), text.List(first.missing(), "and")),
		Commands: thisSystem().installPackages(first, p.workspace.Root),
	}
}

// candidates lists the active virtual environment, those in the workspace, and then the usual commands.
func (p *python) candidates() (commands [][]string) {
	system, root := thisSystem(), p.workspace.Root
	for _, folder := range []string{os.Getenv("VIRTUAL_ENV"), filepath.Join(root, ".venv"), filepath.Join(root, "venv")} {
		if folder != "" {
			commands = append(commands, []string{system.pythonIn(folder)})
		}
	}
	return append(commands, []string{"python3"}, []string{"python"}, []string{"py", "-3"})
}

// probe returns nil for a command that is not a working Python, such as Windows's link to its store.
func (p *python) probe(ctx context.Context, command []string) *interpreter {
	args := slices.Concat(command[1:], []string{"-c", probeScript})
	for _, match := range requirement.FindAllStringSubmatch(workspace.Requirements, -1) {
		args = append(args, match[1])
	}
	output, err := tool(ctx, p.workspace.Root, command[0], args...).Output()
	output = bytes.TrimSpace(output)
	found := &interpreter{command: command}
	if err != nil || json.Unmarshal(output[bytes.LastIndexByte(output, '\n')+1:], found) != nil {
		return nil
	}
	return found
}

func (i *interpreter) missing() (names []string) {
	for _, match := range requirement.FindAllStringSubmatch(workspace.Requirements, -1) {
		name, oldest := match[1], match[2]
		version, installed := i.Packages[name]
		if !installed {
			names = append(names, name)
		} else if slices.Compare(numbers(version), numbers(oldest)) < 0 {
			names = append(names, fmt.Sprintf("%s %s or later (it has %s)", name, oldest, version))
		}
	}
	return names
}

func numbers(version string) (parts []int) {
	for part := range strings.FieldsFuncSeq(version, func(r rune) bool { return r < '0' || r > '9' }) {
		number, _ := strconv.Atoi(part)
		parts = append(parts, number)
	}
	return parts
}

func dotted(version []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(version), "[]"), " ", ".")
}

func (p *python) build(ctx context.Context, e *code.Exercise) ([]string, error) {
	name := filepath.Base(p.workspace.Program(e))
	// -I keeps a file of the learner's from standing in for a module that the script imports.
	output, err := tool(ctx, p.workspace.Folder(e), p.path, "-I", "-X", "utf8", "-c", syntaxScript, name).CombinedOutput()
	if err == nil {
		return []string{p.path, name}, nil
	}
	if len(output) == 0 {
		path := p.path
		p.path = "" // Its virtual environment may be gone, so the next run looks again.
		return nil, &SetupError{Problem: fmt.Sprintf("%s does not run: %v.", path, err)}
	}
	lines := strings.Split(strings.TrimRight(string(output), "\r\n"), "\n")
	if source, _ := os.ReadFile(p.workspace.Program(e)); !utf8.Valid(source) || bytes.Contains(source, []byte{0}) {
		lines = append(lines, name+" is not in UTF-8, which Python needs. Save it with that encoding.")
	}
	return nil, &CompileError{firstLines(lines)}
}

func (p *python) close() {}
