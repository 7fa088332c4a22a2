package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/kit/text"
)

func oneLine(paras ...text.Para) string {
	var all []string
	for _, p := range paras {
		all = append(all, strings.Fields(p.String())...)
	}
	return strings.Join(all, " ")
}

// play runs a script in a new sandbox. A line that starts with "> " is a command, and one that starts with "? " is a command
// that must not be understood. Each indented line after it must be in the reply or the state, or with "not:" must not be.
func play(t *testing.T, script string) {
	t.Helper()
	s, command, shown := New(CSharp), "", ""
	for line := range strings.Lines(script) {
		claim := strings.Join(strings.Fields(line), " ")
		switch absent, negative := strings.CutPrefix(claim, "not: "); {
		case strings.HasPrefix(line, "> "), strings.HasPrefix(line, "? "):
			command = strings.TrimSpace(line[2:])
			reply := s.Run(command)
			shown = oneLine(append(reply.Said, s.State()...)...)
			require.Equal(t, line[0] == '?', reply.Invalid, "%s\n%s", command, shown)
		case !strings.HasPrefix(line, "  "):
		case negative:
			assert.NotContains(t, shown, absent, command)
		default:
			assert.Contains(t, shown, claim, command)
		}
	}
	_, err := s.world.Result()
	require.NoError(t, err)
}

// Each script starts with a heading, which names the rules of docs/azure that its claims come from.
func TestScripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/scripts/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		for _, script := range strings.Split("\n"+string(content), "\n# ")[1:] {
			heading, _, _ := strings.Cut(script, "\n")
			t.Run(filepath.Base(path)+"/"+heading, func(t *testing.T) { play(t, script) })
		}
	}
}

func TestTheManualsExamplesRun(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/sandbox.md")
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```sandbox\r?\n(.*?)```").FindAllStringSubmatch(string(manual), -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		play(t, block[1])
	}
	for _, v := range verbs() {
		assert.Contains(t, string(manual), "`"+v.name)
	}
}
