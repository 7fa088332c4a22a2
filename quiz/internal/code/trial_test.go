package code

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve"
)

const behaviourVariable = "QUEUELAB_TEST_PROGRAM"

// TestMain lets the test's own binary stand for a learner's program.
func TestMain(m *testing.M) {
	switch os.Getenv(behaviourVariable) {
	case "":
		m.Run()
	case "echoes":
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			fmt.Println(lines.Text())
		}
	case "throws":
		fmt.Fprintln(os.Stderr, "no such queue")
		os.Exit(3)
	case "hangs":
		time.Sleep(time.Hour)
	}
}

func program(behaviour string) func() *exec.Cmd {
	return func() *exec.Cmd {
		cmd := exec.Command(os.Args[0])
		// With -race, a process otherwise waits for a second before it ends.
		cmd.Env = append(os.Environ(), behaviourVariable+"="+behaviour, "GORACE=atexit_sleep_ms=0")
		return cmd
	}
}

func goalOf(t *testing.T, v *Verdict, id string) Goal {
	t.Helper()
	i := slices.IndexFunc(v.Goals, func(g Goal) bool { return g.ID == id })
	require.GreaterOrEqual(t, i, 0, "no goal %s in:\n%s", id, describe(v))
	return v.Goals[i]
}

func TestAnEmptyProgramPassesNone(t *testing.T) {
	for _, e := range All() {
		t.Run(e.ID, func(t *testing.T) {
			t.Parallel()
			v, err := Judge(t.Context(), e, program("does nothing"))
			require.NoError(t, err)
			assert.False(t, v.Passed())
			assert.Empty(t, v.Ending)
			assert.NotEmpty(t, v.Messages)
			goalOf(t, v, taught[e.ID].misses)
			assert.NotRegexp(t, taught[e.ID].shows, describe(v), "the sign must tell the given program from one that does nothing")
			for _, g := range v.Goals {
				assert.Equal(t, g.Met, g.Why == "", g.Text)
			}
		})
	}
}

func TestTheInputDiffersFromRunToRun(t *testing.T) {
	var inputs []string
	for range 2 {
		v, err := Judge(t.Context(), All()[0], program("echoes"))
		require.NoError(t, err)
		assert.Regexp(t, `^(order-\d{4}\n){3}$`, v.Output)
		assert.False(t, v.Passed(), "it only prints")
		inputs = append(inputs, v.Output)
	}
	assert.NotEqual(t, inputs[0], inputs[1])
}

func TestAProgramThatThrows(t *testing.T) {
	v, err := Judge(t.Context(), All()[0], program("throws"))
	require.NoError(t, err)
	assert.False(t, goalOf(t, v, "ends").Met)
	assert.Equal(t, "The program ended with exit code 3.", v.Ending)
	assert.Equal(t, "no such queue\n", v.Output)
}

func TestAProgramThatHangs(t *testing.T) {
	trial := &trial{ctx: t.Context(), newCommand: program("hangs"), history: newHistory(), patience: usualPatience}
	trial.patience.start = 50 * time.Millisecond
	v, err := trial.hold(All()[0])
	require.NoError(t, err)
	assert.Equal(t, "It made no call in 50 ms, and did not end.", goalOf(t, v, "ends").Why)
}

func TestACancelledJudgeEndsItsProgram(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var started *exec.Cmd
	_, err := Judge(ctx, All()[1], func() *exec.Cmd {
		cancel()
		started = program("hangs")()
		return started
	})
	require.ErrorIs(t, err, context.Canceled)
	assert.NotNil(t, started.ProcessState)
}

func TestAProgramThatCannotStart(t *testing.T) {
	_, err := Judge(t.Context(), All()[0], func() *exec.Cmd { return exec.Command("./no-such-program") })
	assert.ErrorContains(t, err, "starting the program")
}

func TestTheCrashComesInsideItsCall(t *testing.T) {
	h, cmd := newHistory(), program("hangs")()
	h.observe(model.Event{Kind: model.EventOffer, Offer: 1, Message: "a", Producer: serve.SetupClient})
	require.NoError(t, h.start(cmd, plan{
		crash: func(_ *record, e model.Event) bool { return e.Kind == model.EventWorkDone }, unfinished: true,
	}))
	h.observe(model.Event{Kind: model.EventDeliver, Offer: 1})
	h.observe(model.Event{Kind: model.EventWorkDone, Offer: 1})

	require.Error(t, cmd.Wait())
	assert.True(t, h.stop())
	assert.Equal(t, "received, program killed. Still in the queue", h.snapshot().lives["a"].story(model.ServiceBus))
}

func TestLongOutputKeepsItsStartAndItsEnd(t *testing.T) {
	var o output
	fmt.Fprint(&o, "first\r\n", strings.Repeat("again\r\n", 5))
	for i := range 100_000 {
		fmt.Fprintln(&o, i)
	}
	fmt.Fprintln(&o, "the error")
	kept := o.String()
	assert.Regexp(t, `(?s)^first\nagain \[5 times\]\n0\n.*of output is left out.*99999\nthe error\n$`, kept)
	assert.Less(t, len(kept), 3*keptBytes)
}
