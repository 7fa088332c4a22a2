package sandbox

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// The files hold every shape of code that the sandbox shows, so that checks can give it to the real SDKs and the real CLI.
// Run this test with -rewrite after a change.
func TestCode(t *testing.T) {
	datadriven.Walk(t, "testdata/code", func(t *testing.T, path string) {
		cSharp, python := New(CSharp), New(Python)
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			var out strings.Builder
			for line := range strings.Lines(d.Input) {
				reply := cSharp.Run(line)
				require.False(t, reply.Invalid, "%s: %v", line, reply.Said)
				shown := map[string]string{}
				for _, p := range append(reply.Code, python.Run(line).Code...) {
					shown[strings.TrimSpace(p.Lead.Text)] = p.Text
					for row := range strings.Lines(p.String()) {
						assert.LessOrEqual(t, text.Width(row), 77, row)
					}
				}
				for _, language := range []string{"C#", "Python", "CLI"} {
					if code, has := shown[language]; has {
						fmt.Fprintf(&out, "[%s]\n%s\n", language, code)
					}
				}
			}
			return out.String()
		})
	})
}

func TestCodeShowsEveryKeyOfAnEntity(t *testing.T) {
	golden, err := os.ReadFile("testdata/code/management")
	require.NoError(t, err)
	for kind, keys := range entityKeys() {
		for _, k := range keys {
			assert.Regexp(t, "(?m)^create "+kindName(model.Entity{Kind: kind})+" .* "+k.Name+"=", string(golden))
		}
	}
}

func TestCodeKeepsTextAsText(t *testing.T) {
	for language, want := range map[Language]string{
		CSharp: `new ServiceBusMessage("a\"); \\ {x} \u202e")`, Python: `ServiceBusMessage("a\"); \\ {x} \u202e")`,
	} {
		s := New(language)
		s.Run("create queue q")
		assert.Contains(t, s.Run("send q 'a\"); \\\\ {x} \u202e'").Code[0].Text, want)
	}
	s := New(CSharp)
	s.Run("create topic t")
	s.Run("create subscription t/s")
	assert.Contains(t, s.Run(`create rule t/s r sql="a = '$HOME'"`).Code[1].Text, `'a = '\''$HOME'\'''`)
}
