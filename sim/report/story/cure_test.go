package story

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/scenariotest"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/model"
)

// cureCase is a scenario with a harm, and what the story of one of its messages must offer.
type cureCase struct {
	name, scenario, id string
	harm               model.Metric
	atMost             float64  // of the harm that a cure may leave
	offers             []string // a phrase of each cure, in order
	// inCode is, as PATH=VALUE, the scenario's way to say what a cure with no settings asks for.
	inCode    []string
	rollsBack bool // a send, which counts as a failed one
}

func TestEveryCureEndsItsHarm(t *testing.T) {
	// No scenario has an external client, so TestExternalClients and TestRealPrograms try these cures.
	tried := map[string]bool{
		cureName(settledLate, entityCure(lockPastLateCall)):      true,
		cureName(takenByProgram, entityCure(receiveInPeekLock)):  true,
		cureName(removedBeforeWork, entityCure(removeAfterWork)): true,
	}
	for _, c := range slices.Concat(holdCures, handlerCures, sendCures, waitCures, productionCures, entityCures) {
		t.Run(c.name, func(t *testing.T) {
			file := scenariotest.File(t, c.scenario)
			variant := scenariotest.Resolve(t, file)[0]
			before := metricsOf(t, variant)
			require.Greater(t, before.Get(c.harm).Value, c.atMost, "the scenario shows no harm")

			followers, err := followAll(t.Context(), readersOf(sourcesOf([]*model.Scenario{variant}, 1)), messageRef{id: c.id})
			require.NoError(t, err)
			chapter, err := ChapterOf(followers...)
			require.NoError(t, err)
			told := chapter.Stories[0]
			require.Len(t, told.Cures, len(c.offers), told.Ending)
			for i, cure := range told.Cures {
				assert.Contains(t, cure.Text, c.offers[i])
				assert.Contains(t, told.Ending, cure.Text[1:])
				set := cure.Set
				if len(set) == 0 {
					set = parseOverrides(t, c.inCode)
					require.NotEmpty(t, set, cure.Text)
				}
				cured, err := file.Resolve(variant.Variant, set...)
				require.NoError(t, err, cure.Text)
				after := metricsOf(t, cured)
				assert.LessOrEqual(t, after.Get(c.harm).Value, c.atMost, cure.Text)
				assert.True(t, c.rollsBack || failures(after) <= failures(before), "%s makes more messages fail", cure.Text)
			}
			noteTried(tried, followers[0])
		})
	}
	for kind, alternatives := range cures {
		assert.Equal(t, kind != int(noProblem), len(alternatives) > 0, "cures of problem %d", kind)
		for _, size := range alternatives {
			assert.True(t, tried[cureName(problemKind(kind), size)], "no case tries %s", cureName(problemKind(kind), size))
		}
	}
}

func cureName(kind problemKind, size cureSizer) string {
	return fmt.Sprintf("%s for problem %d", path.Base(runtime.FuncForPC(reflect.ValueOf(size).Pointer()).Name()), kind)
}

func noteTried(tried map[string]bool, f *Follower) {
	for _, l := range f.groups[0].lineages {
		for _, m := range l.messages {
			for _, r := range append(ending{m}.remarks(), l.remarks()...) {
				for _, p := range r.problems {
					for _, sizer := range cures[p.kind] {
						name := cureName(p.kind, sizer)
						tried[name] = tried[name] || sizer.size(&cureInput{p, m.run, m.send}).Text != ""
					}
				}
			}
		}
	}
}

func parseOverrides(t *testing.T, settings []string) (set []model.Override) {
	t.Helper()
	for _, text := range settings {
		o, err := scenarios.ParseOverride(text)
		require.NoError(t, err)
		set = append(set, o)
	}
	return set
}

func metricsOf(t *testing.T, s *model.Scenario) *model.Metrics {
	t.Helper()
	result, err := sim.Run(t.Context(), s, 1)
	require.NoError(t, err)
	return &result.Metrics
}

// failures leaves out the dead letters, which some cures make on purpose so that a failure can be seen.
func failures(m *model.Metrics) float64 {
	return m.Get(model.SendFailed).Value + m.Get(model.Lost).Value + m.Get(model.Expired).Value
}

// The loader refuses a key that a host or service lacks, and a value past Azure's limits.
func TestEveryCureOfABuiltInScenarioLoads(t *testing.T) {
	for _, entry := range scenarios.Catalogue() {
		if entry.Name == "large-backlog" { // It takes seconds.
			continue
		}
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			file, err := scenarios.Open(entry.Name)
			require.NoError(t, err)
			variants := scenariotest.Resolve(t, file)
			chapters, err := Pick(t.Context(), variants, variants[0].Seed)
			require.NoError(t, err)
			for _, chapter := range chapters {
				for _, told := range chapter.Stories {
					for _, cure := range told.Cures {
						_, err := file.Resolve(told.Variants[0], cure.Set...)
						assert.NoError(t, err, "%s in %s", cure.Text, strings.Join(told.Variants, ", "))
					}
				}
			}
		})
	}
}
