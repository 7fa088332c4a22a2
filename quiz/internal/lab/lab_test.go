package lab

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/doctest"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// eachLab runs a test for every lab, with its entry in testdata/attempts.yaml.
func eachLab(t *testing.T, test func(t *testing.T, d *definition, attempts *yf.Node)) {
	t.Helper()
	definitions, err := load()
	require.NoError(t, err)
	src, err := os.ReadFile("testdata/attempts.yaml")
	require.NoError(t, err)
	attempts := parse(t, string(src))
	require.Len(t, attempts.Pairs, len(definitions))
	for _, d := range definitions {
		t.Run(d.ID, func(t *testing.T) {
			require.NotNil(t, attempts.Get(d.ID))
			test(t, d, attempts.Get(d.ID))
		})
	}
}

func parse(t *testing.T, text string) *yf.Node {
	t.Helper()
	root, err := yf.Parse("mine.yaml", []byte(text))
	require.NoError(t, err)
	return root
}

// withFullPaths gives an attempt its settings' whole paths.
func withFullPaths(t *testing.T, d *definition, attempt *yf.Node) *yf.Node {
	t.Helper()
	var lines []string
	for _, pair := range attempt.Pairs {
		i := slices.IndexFunc(d.Settings, func(s exercise.Setting) bool { return strings.HasSuffix(s.Path, "."+pair.Key.Text) })
		require.GreaterOrEqual(t, i, 0, "no setting ends in %s", pair.Key.Text)
		lines = append(lines, d.Settings[i].Path+": "+pair.Value.String())
	}
	return parse(t, strings.Join(lines, "\n"))
}

func missed(verdict *exercise.Verdict) (labels []string) {
	for _, goal := range verdict.Goals {
		if !goal.Met {
			labels = append(labels, goal.Label)
		}
	}
	return labels
}

// A fix is tried on more seeds than are judged, so that it does not pass by luck.
func TestFixesPass(t *testing.T) {
	eachLab(t, func(t *testing.T, d *definition, attempts *yf.Node) {
		require.NotEmpty(t, attempts.Get("fixes").Items)
		for _, fix := range attempts.Get("fixes").Items {
			verdict, err := d.judge(t.Context(), withFullPaths(t, d, fix), 2*judgedSeeds)
			require.NoError(t, err)
			assert.Empty(t, missed(verdict), "%s: %v", fix, verdict.Goals)
		}
	})
}

func TestTheStartAndWrongFixesMissTheirGoals(t *testing.T) {
	eachLab(t, func(t *testing.T, d *definition, attempts *yf.Node) {
		misses := attempts.Get("misses").Pairs
		require.Empty(t, misses[0].Value.Items[0].Pairs, "the start comes first")
		require.Greater(t, len(misses), 1)
		for _, miss := range misses {
			for _, attempt := range miss.Value.Items {
				verdict, err := d.Judge(t.Context(), withFullPaths(t, d, attempt))
				require.NoError(t, err)
				assert.False(t, verdict.Passed(), attempt)
				assert.True(t, slices.ContainsFunc(missed(verdict), func(label string) bool {
					return strings.HasPrefix(label, miss.Key.Text) // A cost's label goes on with its date.
				}), "%s should miss %s: %v", attempt, miss.Key.Text, verdict.Goals)
			}
		}
	})
}

func TestLabsAreWholeAndInOrder(t *testing.T) {
	questions, err := bank.Builtin()
	require.NoError(t, err)
	manual := doctest.Read(t, "labs.md")
	var levels []int
	eachLab(t, func(t *testing.T, d *definition, _ *yf.Node) {
		levels = append(levels, slices.Index([]string{"easy", "medium", "hard"}, d.Level))
		assert.Contains(t, questions.Topics(), d.Topic)
		assert.GreaterOrEqual(t, len(d.Hints), 3)
		assert.Contains(t, d.Debrief, "**The cost:**")
		assert.LessOrEqual(t, len(d.Settings), 9, "each has a digit key")
		assert.Equal(t, len(levels), d.Number)
		lesson := course.ByID(d.Lesson).Number
		assert.GreaterOrEqual(t, lesson, course.ByTopic(d.Topic).Number)
		assert.Contains(t, manual, fmt.Sprintf("| %d | %d | `%s` | %s | %s |", lesson, d.Number, d.ID, d.Level, d.Title))

		start, err := d.set(nil)
		require.NoError(t, err)
		scenario, err := d.resolve(start)
		require.NoError(t, err)
		for need, uses := range map[string]bool{
			"functions":  strings.Contains(d.scenario.String(), "host: functions"),
			"visibility": slices.ContainsFunc(scenario.Entities(), func(e model.Entity) bool { return e.Service == model.Storage }),
		} {
			assert.False(t, uses && lesson < course.ByID(need).Number, "it needs the lesson %s", need)
		}
		assert.NotEqual(t, model.Never, scenario.Until, "no setting may make a run endless")
		verdict, err := d.judge(t.Context(), nil, 1)
		require.NoError(t, err)
		assert.Len(t, verdict.Goals, len(scenario.Expect)+min(d.maxHandlers, 1), "an expectation without a figure is not judged")
	})
	assert.True(t, slices.IsSorted(levels))
	assert.NotContains(t, levels, -1)
}
