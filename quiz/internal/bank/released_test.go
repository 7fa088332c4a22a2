package bank

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryReleasedQuestionKeepsItsIDAndItsKey(t *testing.T) {
	questions := builtin(t)
	require.Len(t, releasedQuestions(), 199)
	for _, old := range releasedQuestions() {
		at := slices.IndexFunc(questions, func(q *Question) bool { return q.ID == old.ID })
		require.GreaterOrEqual(t, at, 0, old.ID)
		released := questions[at].AsReleased()
		require.NotNil(t, released, "%s: keep its options in number, order and key, or give it a new id", old.ID)
		assert.Equal(t, old.Prompt, released.Prompt)
	}
}

func TestOnlyABuiltInQuestionWithTheSameKeyHasReleasedWords(t *testing.T) {
	const id = "unreadable-image-fate"
	find := func(questions []*Question) *Question {
		return questions[slices.IndexFunc(questions, func(q *Question) bool { return q.ID == id })]
	}
	q := find(builtin(t))
	words := q.Parts[0].Options[2].Text
	assert.Equal(t, "It is deleted for good after four deliveries.", q.AsReleased().Parts[0].Options[2].Text)
	assert.Equal(t, words, q.Parts[0].Options[2].Text, "the question itself is unchanged")

	copied, err := Load("questions")
	require.NoError(t, err)
	assert.Nil(t, find(copied.Questions).AsReleased(), "a user's copy may have been edited in any way")

	for name, edit := range map[string]func(*Question){
		"another id":      func(q *Question) { q.ID += "-2" },
		"another format":  func(q *Question) { q.Type = Multiple },
		"another order":   func(q *Question) { slices.Reverse(q.Parts[0].Options) },
		"one option less": func(q *Question) { q.Parts[0].Options = q.Parts[0].Options[:3] },
	} {
		edited := find(builtin(t))
		edit(edited)
		assert.Nil(t, edited.AsReleased(), name)
	}
}
