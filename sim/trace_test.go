package sim_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/scenariotest"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/story"
	tracefile "example.com/queuelab/sim/report/trace"
)

func TestATraceOfARandomScenarioGivesBackItsRun(t *testing.T) {
	t.Parallel()
	for seed := *firstScenario; seed < *firstScenario+*scenarioCount/4; seed++ {
		s, err := resolve(withProductionKeys(randomScenario(seed), seed))
		require.NoError(t, err)
		t.Run(fmt.Sprint(seed), func(t *testing.T) { checkRoundTrip(t, s) })
	}
}

func TestATraceOfABuiltInScenarioGivesBackItsRun(t *testing.T) {
	t.Parallel()
	for _, entry := range scenarios.Catalogue() {
		t.Run(entry.Name, func(t *testing.T) {
			file, err := scenarios.Open(entry.Name)
			require.NoError(t, err)
			for _, s := range scenariotest.Resolve(t, file) {
				s.Until = timeOfEvent(t, s, 3000)
				checkRoundTrip(t, s)
			}
		})
	}
}

// timeOfEvent returns an until that keeps a run to about this many events.
func timeOfEvent(t *testing.T, s *model.Scenario, events int) time.Duration {
	run, err := sim.Start(s, s.Seed, sim.Observe(func(model.Event) { events-- }))
	require.NoError(t, err)
	defer run.Close()
	for !run.Done() {
		require.NoError(t, run.Step())
		if events < 0 {
			return max(run.Now(), time.Millisecond)
		}
	}
	return s.Until
}

// checkRoundTrip requires a trace to give the events, the figures and the stories that its scenario does.
func checkRoundTrip(t *testing.T, s *model.Scenario) {
	var written bytes.Buffer
	var events []model.Event
	writer := tracefile.NewWriter(&written)
	result, err := sim.Run(t.Context(), s, s.Seed, sim.ObserveAll(writer.Observe), sim.ObserveAll(func(e model.Event) {
		events = append(events, comparableEvent(e))
	}))
	require.NoError(t, err)
	writer.End(result.End)

	file, err := tracefile.Open("trace", bytes.NewReader(written.Bytes()))
	require.NoError(t, err)
	require.Len(t, file.Runs, 1)
	stream, err := file.Runs[0].Open(func(e model.Event) {
		if e = comparableEvent(e); e != events[0] {
			require.Equal(t, events[0], e)
		}
		events = events[1:]
	})
	require.NoError(t, err)
	require.NoError(t, stream.RunUntil(t.Context(), model.Never))
	require.Empty(t, events)
	read, err := stream.Result()
	require.NoError(t, err)
	require.Equal(t, result, read)

	want, err := story.Pick(t.Context(), []*model.Scenario{s}, s.Seed)
	require.NoError(t, err)
	got, err := story.PickFrom(t.Context(), []sim.Source{file.Runs[0]})
	require.NoError(t, err)
	require.Equal(t, want, got)
}

// comparableEvent leaves out the pointers, which stories test.
func comparableEvent(e model.Event) model.Event {
	e.Fields, e.Definition = nil, nil
	return e
}
