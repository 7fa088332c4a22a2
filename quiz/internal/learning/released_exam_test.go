package learning

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/progress"
)

// releasedExam returns a fixture with the built-in bank and the exam that the release paused.
func releasedExam(t *testing.T) *fixture {
	t.Helper()
	f := newFixture(t)
	builtin, err := bank.Builtin()
	require.NoError(t, err)
	f.bank = builtin.Questions
	paused, err := os.ReadFile("testdata/released-exam/paused.jsonl")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(f.home, "progress.jsonl"), paused, 0o600))
	return f
}

func TestAReleasedExamKeepsItsAnswersToRewordedQuestions(t *testing.T) {
	record, err := os.ReadFile("testdata/released-exam/finished.json")
	require.NoError(t, err)
	var released progress.Event
	require.NoError(t, json.Unmarshal(record, &released))
	require.Len(t, released.ExamEnd.Answers, 199)

	f := releasedExam(t)
	// The second time, the pause has saved one question in its present words beside the others.
	for range 2 {
		exam := f.restart().UnfinishedExam()
		require.NotNil(t, exam)
		assert.Zero(t, exam.Changed)
		assert.Equal(t, 199, exam.Answered())
		assert.True(t, exam.Items[198].Marked)
		for i, want := range released.ExamEnd.Answers {
			assert.Equal(t, want.Question, exam.Items[i].ID)
			assert.Equal(t, bank.Score{Points: want.Points, Of: want.Of}, exam.Items[i].Score(), want.Question)
		}
		exam.Begin()
		exam.Pause()
	}
}

func TestAReleasedAnswerIsAskedAgainIfItsOptionsHaveMoved(t *testing.T) {
	f := releasedExam(t)
	moved := f.bank[slices.IndexFunc(f.bank, func(q *bank.Question) bool { return q.ID == "unreadable-image-fate" })]
	slices.Reverse(moved.Parts[0].Options)
	exam := f.restart().UnfinishedExam()
	assert.Equal(t, 1, exam.Changed)
	assert.Equal(t, 198, exam.Answered())
}
