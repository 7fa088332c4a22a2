//go:build unix

package serve_test

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios/scenariotest"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve"
)

// launcher stands for dotnet run: the real program is its child. Each start writes one line, and holds the pipe open.
const launcher = `sh -c 'echo started; exec sleep 600'; echo survived`

// supervised is a command under a lab.
type supervised struct {
	*lab
	output  *bufio.Reader
	pipe    *os.File
	signals chan os.Signal
	stop    context.CancelFunc
	ended   chan error
}

func supervise(t *testing.T, scenario, script string) *supervised {
	s := &supervised{signals: make(chan os.Signal, 1), ended: make(chan error, 1)}
	s.lab = startLab(t, serve.Config{Scenario: scenariotest.Variants(t, scenario)[0]})
	read, write, err := os.Pipe()
	require.NoError(t, err)
	cmd := exec.Command("sh", "-c", script)
	cmd.Stdout, s.pipe, s.output = write, write, bufio.NewReader(read)
	ctx, stop := context.WithCancel(t.Context())
	s.stop = stop
	go func() { s.ended <- s.Run(ctx, cmd, s.signals) }()
	s.requireStart()
	return s
}

func (s *supervised) requireStart() {
	line, err := s.output.ReadString('\n')
	require.NoError(s.t, err)
	require.Equal(s.t, "started\n", line)
}

// end waits for Run, and then for the pipe to close, which it does only when no process is left.
func (s *supervised) end() error {
	err := <-s.ended
	s.pipe.Close()
	rest, _ := io.ReadAll(s.output)
	assert.Empty(s.t, string(rest))
	return err
}

func (s *supervised) count(kind model.EventKind) (n int) {
	for _, e := range s.events() {
		if e.Kind == kind && e.Consumer == model.RealClients {
			n++
		}
	}
	return n
}

const crashOnce = "{queues: {jobs: {}}, faults: [{crash: command, at: 1h, down: 1h}], until: 1d}"

func TestACrashKillsTheCommandAndItsChildrenAndStartsItAgain(t *testing.T) {
	s := supervise(t, crashOnce, launcher)
	require.NoError(t, s.Skip(time.Hour))
	assert.Equal(t, []int{1, 0}, []int{s.count(model.EventCrash), s.count(model.EventRestart)})
	require.NoError(t, s.Skip(time.Hour))
	s.requireStart()
	assert.Equal(t, 1, s.count(model.EventRestart))
	require.NoError(t, s.Skip(24*time.Hour))
	assert.NoError(t, s.end(), "until stopped it, which is no failure")
}

func TestASecondCrashPutsOffTheRestart(t *testing.T) {
	s := supervise(t, crashOnce, launcher)
	require.NoError(t, s.Skip(90*time.Minute))
	s.post("/faults", `{"crash": "command", "down": "1h"}`)
	require.NoError(t, s.Skip(45*time.Minute))
	assert.Zero(t, s.count(model.EventRestart))
	require.NoError(t, s.Skip(15*time.Minute))
	s.requireStart()
	s.stop()
	assert.ErrorIs(t, s.end(), context.Canceled)
}

func TestASilentCrashLeavesNoProcessAtTheEnd(t *testing.T) {
	s := supervise(t, crashOnce, launcher)
	s.post("/faults", `{"crash": "command", "silent": true, "down": "0s"}`)
	s.requireStart()
	s.stop()
	assert.ErrorIs(t, s.end(), context.Canceled)
}

func TestAResetStartsACommandThatIsDown(t *testing.T) {
	s := supervise(t, crashOnce, launcher)
	require.NoError(t, s.Skip(time.Hour))
	require.NoError(t, s.Reset())
	s.requireStart()
	s.stop()
	assert.ErrorIs(t, s.end(), context.Canceled)
}

func TestAnInterruptEndsARunWhoseCommandIsDown(t *testing.T) {
	s := supervise(t, crashOnce, launcher)
	require.NoError(t, s.Skip(time.Hour))
	s.signals <- syscall.SIGTERM
	assert.NoError(t, s.end())
}

func TestTheExitCodeIsThatOfTheLastStart(t *testing.T) {
	t.Setenv("MARK", t.TempDir()+"/started")
	s := supervise(t, crashOnce, `test -e "$MARK" && exit 7; : >"$MARK"; `+launcher)
	require.NoError(t, s.Skip(2*time.Hour))
	assert.Equal(t, &serve.ExitError{Code: 7}, s.end())
}
