package toolchain

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"example.com/queuelab/quiz/internal/workspace"
	"example.com/queuelab/sim/kit/shell"
)

// A system is an operating system, for the commands that install things on it.
type system struct {
	// names are Go's name for it and, on Linux, the distribution and those that it is like.
	names   []string
	version string
}

var releaseField = regexp.MustCompile(`(?m)^(ID|ID_LIKE|VERSION_ID)=["']?([^"'\n]*)`)

func thisSystem() system {
	release, _ := os.ReadFile("/etc/os-release") // Without it, the advice suits any Linux.
	return newSystem(runtime.GOOS, string(release))
}

func newSystem(goos, release string) system {
	s := system{names: []string{goos}}
	for _, field := range releaseField.FindAllStringSubmatch(release, -1) {
		if field[1] == "VERSION_ID" {
			s.version = field[2]
		} else {
			s.names = append(s.names, strings.Fields(field[2])...)
		}
	}
	return s
}

func (s system) is(name string) bool { return slices.Contains(s.names, name) }

func (s system) installDotnet() []string {
	switch {
	case s.is("windows"):
		return []string{"winget install Microsoft.DotNet.SDK.10"}
	case s.is("darwin"):
		return []string{"brew install --cask dotnet-sdk"}
	case s.is("ubuntu") && s.version == "22.04":
		return []string{"sudo apt update && sudo apt install dotnet-sdk-8.0"}
	case s.is("ubuntu"):
		return []string{"sudo apt update && sudo apt install dotnet-sdk-10.0"}
	case s.is("fedora"):
		return []string{"sudo dnf install dotnet-sdk-10.0"}
	case s.is("arch"):
		return []string{"sudo pacman -S dotnet-sdk"}
	}
	// Debian has no package of its own.
	return []string{"curl -sSL https://dot.net/v1/dotnet-install.sh | bash -s -- --channel LTS", `export PATH="$HOME/.dotnet:$PATH"`}
}

func (s system) installPython() []string {
	switch {
	case s.is("windows"):
		return []string{"winget install Python.Python.3.13"}
	case s.is("darwin"):
		return []string{"brew install python"}
	case s.is("fedora"):
		return []string{"sudo dnf install python3"}
	case s.is("arch"):
		return []string{"sudo pacman -S python"}
	case s.is("alpine"):
		return []string{"sudo apk add python3"}
	case s.is("suse"):
		return []string{"sudo zypper install python3"}
	}
	return []string{"sudo apt update && sudo apt install python3 python3-venv"}
}

// installPackages always installs into a virtual environment: Debian and Homebrew refuse pip outside one.
func (s system) installPackages(found *interpreter, root string) (commands []string) {
	if here, _ := os.Getwd(); here != root {
		commands = append(commands, "cd "+shell.QuoteLocal(root))
	}
	if !found.HasEnsurepip && s.is("debian") && (!found.IsVirtual || !found.HasPip) {
		commands = append(commands, "sudo apt update && sudo apt install python3-venv")
	}
	python := s.pythonIn(".venv")
	if found.IsVirtual {
		python = s.command(strings.TrimPrefix(found.Executable, root+string(filepath.Separator)))
	} else {
		commands = append(commands, strings.Join(found.command, " ")+" -m venv .venv")
	}
	if found.IsVirtual && !found.HasPip { // As in one that uv made, or that Debian left half made.
		commands = append(commands, python+" -m ensurepip")
	}
	if !exists(root, workspace.RequirementsName) {
		commands = append(commands, "quiz code init .")
	}
	return append(commands, python+" -m pip install -r "+workspace.RequirementsName)
}

// pythonIn returns the Python of a virtual environment.
func (s system) pythonIn(folder string) string {
	if s.is("windows") {
		return folder + `\Scripts\python.exe`
	}
	return folder + "/bin/python"
}

// command writes a program's path so that the shell runs it. PowerShell takes a quoted one for text.
func (s system) command(path string) string {
	quoted := shell.QuoteLocal(path)
	if s.is("windows") && quoted != path {
		return "& " + quoted
	}
	return quoted
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}
