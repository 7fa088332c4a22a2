package predict

import (
	"context"
	"flag"
	"maps"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/showme"
	"example.com/queuelab/scenarios/course"
)

var seeds = flag.Uint64("seeds", 200, "how many questions to draw from each template")

func TestEveryAnswerAgreesWithAzuresRules(t *testing.T) {
	// Thousands of short runs on a tiny heap would otherwise spend most of their time collecting garbage.
	defer debug.SetGCPercent(debug.SetGCPercent(1000))
	require.Len(t, rules, len(templates))
	for _, template := range templates {
		t.Run(template.name, func(t *testing.T) {
			rightAnswers := map[string]int{}
			for seed := range *seeds {
				q, err := template.question(t.Context(), seed)
				require.NoError(t, err, "seed %d", seed)
				want := rules[template.name](reading{t, q.Prompt})
				rightAnswers[want]++
				checkOptions(t, q, want)
			}
			assert.Less(t, slices.Max(slices.Collect(maps.Values(rightAnswers))), int(*seeds)*2/3, "one answer is nearly always right")
		})
	}
}

func checkOptions(t *testing.T, q *bank.Question, want string) {
	t.Helper()
	options := q.Parts[0].Options
	require.Contains(t, []int{3, 4}, len(options), q.Prompt)
	var texts []string
	for _, option := range options {
		require.Equal(t, option.Text == want, option.Correct, "%s\n\n%s\nThe rules say: %s", q.Prompt, option.Text, want)
		require.NotEmpty(t, option.Why)
		require.Equal(t, !option.Correct, strings.HasPrefix(option.Why, "This answer wrongly assumes that "), option.Why)
		require.NotContains(t, q.Prompt+option.Text+option.Why, "%!")
		require.NotContains(t, texts, strings.ToLower(option.Text), q.Prompt)
		texts = append(texts, strings.ToLower(option.Text))
	}
	require.Contains(t, texts, strings.ToLower(want), q.Prompt)
}

func TestASeedGivesTheSameQuestionAndAStory(t *testing.T) {
	for _, template := range Templates() {
		for seed := range uint64(4) {
			q, err := template.Draw(t.Context(), seed)
			require.NoError(t, err)
			again, err := template.Draw(t.Context(), seed)
			require.NoError(t, err)
			assert.Equal(t, q, again)

			if q.Lesson != "" {
				assert.Greater(t, course.ByID(q.Lesson).Number, course.ByTopic(template.Topic).Number, template.ID)
			}

			q.ID = template.ID
			show, err := showme.Question(q)
			require.NoError(t, err, template.ID)
			outcome, err := show.Run(t.Context())
			require.NoError(t, err, template.ID)
			assert.NotEmpty(t, outcome.Chapters, template.ID)
		}
	}
}

func TestTemplatesCountTowardsTopicsOfTheBank(t *testing.T) {
	questions, err := bank.Builtin()
	require.NoError(t, err)
	for _, template := range Templates() {
		for _, exam := range template.Exams {
			assert.True(t, slices.ContainsFunc(questions.Questions, func(q *bank.Question) bool {
				return q.Topic == template.Topic && slices.Contains(q.Exams, exam)
			}), "%s: %s has no topic %s", template.ID, exam, template.Topic)
		}
	}
}

// racing is work against a lock of 30 s that is not renewed.
func racing(work string) situation {
	return situation{
		scenario: `
queues: {orders: {lockDuration: 30s, maxDeliveryCount: 2}}
producers: {shop: {to: orders, count: 1}}
consumers: {worker: {from: orders, maxAutoLockRenewalDuration: 0, work: ` + work + `}}`,
		answer:  fate,
		beliefs: []belief{{prediction: fixed("Something.")}, {prediction: fixed("Something else.")}},
	}
}

func TestADrawIsThrownAwayIfATieOrLatencyDecidesIt(t *testing.T) {
	for work, fair := range map[string]bool{"29s": true, "29990ms": false, "30s": false, "31s": true} {
		q, err := racing(work).ask(t.Context())
		require.NoError(t, err)
		assert.Equal(t, fair, q != nil, work)
	}
}

func TestATemplateWithNoFairDrawIsAnError(t *testing.T) {
	hopeless := template{draw: func(*rand.Rand) situation { return situation{unfair: true} }}
	_, err := hopeless.question(t.Context(), 1)
	assert.ErrorContains(t, err, "fair question")
}

func TestDrawingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Templates()[0].Draw(ctx, 1)
	assert.ErrorIs(t, err, context.Canceled)
}

func BenchmarkQuestion(b *testing.B) {
	for _, template := range templates {
		b.Run(template.name, func(b *testing.B) {
			var slowest time.Duration
			for seed := uint64(0); b.Loop(); seed++ {
				start := time.Now()
				if _, err := template.question(b.Context(), seed); err != nil {
					b.Fatal(err)
				}
				slowest = max(slowest, time.Since(start))
			}
			b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
		})
	}
}
