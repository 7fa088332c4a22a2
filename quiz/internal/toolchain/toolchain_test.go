package toolchain

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The outputs are those of the .NET SDK 10.0.401.
func TestABuildsFailureIsTheProgramsOrTheTools(t *testing.T) {
	folder, exit := filepath.FromSlash("/exercises/01-send"), errors.New("exit status 1")
	project := filepath.Join(folder, "send.csproj")
	line := filepath.Join(folder, "Program.cs") + "(6,14): error CS0103: The name 'foo' does not exist in the current context [" +
		project + "]\r\n"
	err := buildFailure(line+"\r\nBuild FAILED.\r\n\r\n"+line+"    0 Warning(s)\r\n    1 Error(s)\r\n", folder, exit)
	assert.Equal(t, &CompileError{"Program.cs(6,14): error CS0103: The name 'foo' does not exist in the current context"}, err)

	for printed, want := range map[string]string{
		project + " : error NU1301: Unable to load the service index for source x.": "(?s)^NuGet could not.*\nsend.csproj : error NU1301",
		project + "(1,1): error MSB4025: The project file could not be loaded.":     "(?s)^dotnet could not build the project.*MSB4025",
		"Killed": "(?s)^dotnet could not build the project.*Killed\nexit status 1",
	} {
		var setup *SetupError
		require.ErrorAs(t, buildFailure(printed, folder, exit), &setup)
		assert.Regexp(t, want, setup.Error())
	}
}

func TestOnlyTheFirstErrorsAreKept(t *testing.T) {
	kept := firstLines(strings.Fields(strings.Repeat("error ", 1000)))
	assert.Equal(t, strings.Repeat("error\n", 40)+"... and 960 more lines", kept)
}

func TestEachSystemGetsItsOwnInstaller(t *testing.T) {
	for _, c := range []struct{ goos, release, dotnet, python string }{
		{"windows", "", "winget ", "winget "},
		{"darwin", "", "brew ", "brew "},
		{"linux", "ID=debian\nVERSION_ID=\"12\"\n", "dotnet-install.sh", "apt install python3 python3-venv"},
		{"linux", "VERSION_ID=\"22.04\"\nID=ubuntu\nID_LIKE=debian\n", "apt install dotnet-sdk-8.0", "apt "},
		{"linux", "ID=linuxmint\nID_LIKE=\"ubuntu debian\"\n", "apt install dotnet-sdk-10.0", "apt "},
		{"linux", "ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\"\n", "dnf ", "dnf "},
	} {
		s := newSystem(c.goos, c.release)
		assert.Contains(t, s.installDotnet()[0], c.dotnet, s)
		assert.Contains(t, s.installPython()[0], c.python, s)
	}
}

func TestPackagesGoIntoAVirtualEnvironment(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the paths and their quotes are those of Unix")
	}
	root := t.TempDir()
	t.Chdir(root)
	require.NoError(t, os.WriteFile("requirements.txt", nil, 0o600))
	const apt, pip = "sudo apt update && sudo apt install python3-venv", " -m pip install -r requirements.txt"
	debian, windows := newSystem("linux", "ID=debian"), newSystem("windows", "")
	assert.Equal(t, []string{apt, "python3 -m venv .venv", ".venv/bin/python" + pip},
		debian.installPackages(&interpreter{command: []string{"python3"}, HasPip: true}, root))
	assert.Equal(t, []string{apt, ".venv/bin/python -m ensurepip", ".venv/bin/python" + pip},
		debian.installPackages(&interpreter{IsVirtual: true, Executable: root + "/.venv/bin/python"}, root))
	assert.Equal(t, []string{"'/my env/bin/python'" + pip},
		debian.installPackages(&interpreter{IsVirtual: true, HasPip: true, Executable: "/my env/bin/python"}, root))
	assert.Equal(t, []string{"py -3 -m venv .venv", `.venv\Scripts\python.exe` + pip},
		windows.installPackages(&interpreter{command: []string{"py", "-3"}, HasEnsurepip: true}, root))
}

// azure-servicebus can connect without TLS from 7.14.0, by its changelog.
func TestAnOldPackageIsMissing(t *testing.T) {
	found := interpreter{Packages: map[string]string{"azure-servicebus": "7.9.0", "azure-storage-queue": "12.14.0b1"}}
	assert.Equal(t, []string{"azure-servicebus 7.14 or later (it has 7.9.0)", "requests"}, found.missing())
	found.Packages["azure-servicebus"], found.Packages["requests"] = "7.14.0", "2.32.3"
	assert.Empty(t, found.missing())
}

func TestAProgramGetsNoRealAccount(t *testing.T) {
	kept := []string{"PATH=/bin", "PYTHONPATH=/src/azure.servicebus.tests", "HOME=/home/azure_user"}
	assert.Equal(t, kept, withoutAzure(append([]string{
		"SERVICEBUS_CONNECTION_STRING=x", "azure_client_secret=x", "Orders=Endpoint=sb://shop/;SharedAccessKeyName=a;sharedaccesskey=b",
		"AzureWebJobsStorage=AccountName=shop;AccountKey=a2V5", "Bus__fullyQualifiedNamespace=shop.servicebus.windows.net",
		"JOBS=https://shop.queue.core.windows.net/jobs?sig=x",
	}, kept...)))
}
