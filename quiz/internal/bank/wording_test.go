package bank

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios/course"
)

// asked returns all that a learner reads before answering.
func asked(q *Question) string {
	texts := []string{q.Prompt, q.Code}
	if q.Case != nil {
		texts = append(texts, q.Case.Text)
	}
	for _, part := range q.Parts {
		texts = append(texts, part.Label)
		for _, option := range part.Options {
			texts = append(texts, option.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func TestTheBankAsksAsTheExamDoes(t *testing.T) {
	// The lessons' own questions come on top of these.
	files, err := filepath.Glob("questions/*.yaml")
	require.NoError(t, err)
	loaded, err := Load(files...)
	require.NoError(t, err)
	questions := loaded.Questions
	count := func(is func(*Question) bool) int {
		return len(slices.DeleteFunc(slices.Clone(questions), func(q *Question) bool { return !is(q) }))
	}
	situationNeedQuestion := regexp.MustCompile(`(?s)^.+\.\n\nYou need to .+\.\n\n[^\n]+\?$`)
	assert.GreaterOrEqual(t, count(func(q *Question) bool { return situationNeedQuestion.MatchString(q.Prompt) }), 50)

	command := regexp.MustCompile(`\baz (servicebus|storage) `)
	for _, format := range []Type{Single, Ordering, Completion} {
		assert.Positive(t, count(func(q *Question) bool { return q.Type == format && command.MatchString(asked(q)) }), format)
	}
	assert.GreaterOrEqual(t, count(func(q *Question) bool { return command.MatchString(asked(q)) }), 10)

	assert.GreaterOrEqual(t, count(func(q *Question) bool { return q.Topic == "functions" }), 10)
	for _, language := range []string{"csharp", "python"} {
		assert.Positive(t, count(func(q *Question) bool { return q.Topic == "functions" && q.Language == language }), language)
	}

	eventService := regexp.MustCompile(`Event Grid|Event Hubs|event hub`)
	queueService := regexp.MustCompile(`Service Bus|Storage queue`)
	assert.GreaterOrEqual(t, count(func(q *Question) bool {
		return q.Topic == "events" && eventService.MatchString(asked(q)) && queueService.MatchString(asked(q))
	}), 8)
}

func TestEveryQuestionHasALessonThatIsNotBeforeItsTopic(t *testing.T) {
	for _, q := range builtin(t) {
		assert.GreaterOrEqual(t, course.ByID(q.Lesson).Number, course.ByTopic(q.Topic).Number, q.ID)
	}
}

func TestNoQuestionUsesAnIdiomForOneOfAzuresTerms(t *testing.T) {
	idiom := regexp.MustCompile(`(?i)\b(offered|(runs?|ran) out|likeness|lapse[sd]?|tills?|(goes|go) missing|becomes of|` +
		`things stand|for good|in hand|straight away|gives up on)\b`)
	for _, q := range builtin(t) {
		words := asked(q) + "\n" + q.Explanation
		for _, part := range q.Parts {
			for _, option := range part.Options {
				words += "\n" + option.Why
			}
		}
		assert.Empty(t, idiom.FindAllString(strings.Join(strings.Fields(words), " "), -1), q.ID)
	}
}
