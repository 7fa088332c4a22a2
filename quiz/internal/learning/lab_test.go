package learning

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/quiz/internal/progress"
)

func TestLabsFollowTheCourseAndKeepTheirNumbers(t *testing.T) {
	log, err := progress.Open(t.TempDir())
	require.NoError(t, err)
	learner := &Learner{Log: log, LoadLabs: func() ([]exercise.Lab, error) {
		return []exercise.Lab{
			{ID: "a", Number: 1, Lesson: "functions"}, {ID: "b", Number: 4, Lesson: "locks"}, {ID: "c", Number: 7, Lesson: "functions"},
		}, nil
	}}
	labs, err := learner.Labs()
	require.NoError(t, err)
	assert.Equal(t, []string{"b", "a", "c"}, []string{labs[0].ID, labs[1].ID, labs[2].ID})
	for name, id := range map[string]string{"1": "a", " 04 ": "b", "7": "c", "C": "c"} {
		lab, err := FindLab(labs, name)
		require.NoError(t, err)
		assert.Equal(t, id, lab.ID)
	}
	_, err = FindLab(labs, "2")
	assert.ErrorContains(t, err, `there is no lab "2"`)
}
