package sandbox

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/kit/text"
)

func after(t *testing.T, commands ...string) *Sandbox {
	t.Helper()
	s := New(CSharp)
	s.Lookup = func(term string) []text.Para { return []text.Para{{Text: "about " + term}} }
	for _, command := range commands {
		reply := s.Run(command)
		require.False(t, reply.Invalid, command)
		for _, p := range reply.Said {
			require.NotEqual(t, text.Bad, p.Tone, "%s: %s", command, p.Text)
		}
	}
	return s
}

func TestHelpFitsOneScreenAndItsExamplesRun(t *testing.T) {
	pages := []string{"help", "help create"}
	for _, v := range verbs() {
		pages = append(pages, "help "+v.name)
		after(t, v.example...)
		words, _, err := split(v.lastExample())
		require.NoError(t, err)
		shown, _, _ := findVerb(words)
		assert.Same(t, v, shown)
		for part := range strings.FieldsSeq(v.name) {
			assert.Contains(t, oneLine(New(CSharp).Run("help").Said...), part)
		}
	}
	for _, page := range pages {
		reply := New(CSharp).Run(page)
		require.False(t, reply.Invalid, page)
		assert.LessOrEqual(t, len(text.Wrapped(reply.Said, 76)), 19, page)
	}
}

func TestTheFirstCommandsUseFewTerms(t *testing.T) {
	s, said := New(CSharp), ""
	assert.Nil(t, s.State())
	for _, command := range []string{"create queue q", "receive q", "send q a", "receive q", "wait 2m", "receive q", "complete 1"} {
		said += oneLine(append(s.Run(command).Said, s.State()...)...)
	}
	assert.NotRegexp(t, `(?i)namespace|entity|peek|sequence|session|dead|settle|tier|delivery count`, said)
}

func TestReplies(t *testing.T) {
	s := New(CSharp)
	for _, line := range []string{"", "  \r\n", "// a note", "\ufeff"} {
		assert.Zero(t, s.Run(line))
	}
	assert.True(t, s.Run("\ufeffcreate queue q\r\n").Acted)
	assert.False(t, s.Run("show").Acted)
	assert.True(t, s.Run("send q a\x1b[2J").Invalid)
	assert.True(t, s.Run("send q "+strings.Repeat("x", maxLine)).Invalid)
	assert.Equal(t, "about peek lock", oneLine(after(t).Run("look up peek lock").Said...))
	s.Run("language PY")
	assert.Equal(t, "Python  ", s.Run("send q a").Code[0].Lead.Text)
	s.Run("wait 31s")
	assert.Equal(t, "0:31", s.Now())
	assert.True(t, s.Run("EXIT").Quit)
}

func TestParseLanguage(t *testing.T) {
	for name, want := range map[string]Language{"C#": CSharp, "cs": CSharp, "DotNet": CSharp, " py ": Python, "Python": Python} {
		got, err := ParseLanguage(name)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := ParseLanguage("pyton")
	assert.ErrorContains(t, err, "did you mean python?")
}

func TestCompletions(t *testing.T) {
	s := after(t, "create queue orders", "create topic sales", "create subscription sales/eu", `send orders "a" "b"`,
		"receive orders as=ann")
	for line, want := range map[string][]string{
		"co":                        {"complete", "commit"},
		"create sto":                {"create storage-queue", "create storage-account"},
		"create queue x LOCK":       {"create queue x lockDuration="},
		"create subscription ":      {"create subscription sales/"},
		"send ":                     {"send orders", "send sales"},
		"receive ":                  {"receive orders", "receive sales/eu"},
		"receive orders/d":          {"receive orders/dlq"},
		"receive orders mode=r":     {"receive orders mode=receive-and-delete"},
		"complete ":                 {"complete 1"},
		"complete 1 as=a":           {"complete 1 as=ann"},
		"show #":                    {"show #1", "show #2"},
		"update orders maxD":        {"update orders maxDeliveryCount="},
		"delete rule sales/eu ":     {"delete rule sales/eu $Default"},
		"create client c role=Cont": {"create client c role=Contributor"},
		`send orders "a b`:          nil,
		"nonsense ":                 nil,
	} {
		assert.Equal(t, want, s.Completions(line), line)
	}
}

func TestManyMessagesKeepRepliesShortAndWorkLinear(t *testing.T) {
	s := after(t, "reset tier=premium", "create queue q", "send q count=40 sessionId={n}")
	cycle := func() {
		n := len(s.world.messages) + 1
		for _, command := range []string{"send q x", "receive q", "wait 1s", fmt.Sprint("show ", n)} {
			require.LessOrEqual(t, len(text.Wrapped(append(s.Run(command).Said, s.State()...), 76)), 12, command)
		}
	}
	s.Run("send q count=60")
	few := testing.AllocsPerRun(20, cycle)
	s.Run("send q count=5000")
	assert.Less(t, testing.AllocsPerRun(20, cycle), 2*few)
	assert.Less(t, len(s.Run("receive q count=3000").Said), 3)
	assert.Less(t, len(text.Wrapped(s.Run("wait 1h").Said, 76)), 20)
	s.Run("send q count=1000")
	s.Run("wait 1s")
	assert.Contains(t, oneLine(s.Run("undo").Said...), "Too much has happened")
}
