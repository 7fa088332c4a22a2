package bank

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios/course"
)

func builtin(t testing.TB) []*Question {
	t.Helper()
	b, err := Builtin()
	require.NoError(t, err)
	return b.Questions
}

func TestTheBankCoversTheSyllabus(t *testing.T) {
	questions := builtin(t)
	count := func(is func(*Question) bool) int {
		return len(slices.DeleteFunc(slices.Clone(questions), func(q *Question) bool { return !is(q) }))
	}
	assert.GreaterOrEqual(t, len(questions), 160)
	assert.GreaterOrEqual(t, count(func(q *Question) bool { return q.Proof != nil }), 60)
	assert.Positive(t, count(func(q *Question) bool { return q.Case != nil }), "case studies")
	assert.Zero(t, count(func(q *Question) bool { return !slices.Contains(course.Topics(), q.Topic) }), "unknown topics")
	for _, topic := range course.Topics() {
		assert.GreaterOrEqual(t, count(func(q *Question) bool { return q.Topic == topic }), 3, topic)
	}
	for _, format := range []Type{Single, Multiple, Ordering, Matching, Series, Completion} {
		assert.Positive(t, count(func(q *Question) bool { return q.Type == format }), format)
	}
	for _, language := range []string{"csharp", "python"} {
		assert.Positive(t, count(func(q *Question) bool { return q.Language == language }), language)
	}
	for trap := 1; trap <= trapCount; trap++ {
		assert.Positive(t, count(func(q *Question) bool { return slices.Contains(q.Traps, trap) }), "trap %d", trap)
	}
	for _, exam := range Exams() {
		for _, concept := range Concepts(exam) {
			assert.Positive(t, count(func(q *Question) bool { return q.Check == concept && slices.Contains(q.Exams, exam) }), concept)
		}
	}
}

func TestEveryAnswerIsExplainedAndSourced(t *testing.T) {
	for _, q := range builtin(t) {
		assert.True(t, slices.ContainsFunc(q.Sources, func(link string) bool { return strings.HasPrefix(link, course.LearnSite+"/") }), q.ID)
		for _, part := range q.Parts {
			for _, option := range part.Options {
				// A proposal or an item has one reason, which goes with its right answer.
				if option.Correct || q.Type != Series && q.Type != Matching {
					assert.NotEmpty(t, option.Why, "%s: %s", q.ID, option.Text)
				}
			}
		}
	}
}

func TestEveryRuleThatIsCitedIsOnASheet(t *testing.T) {
	sheets, err := filepath.Glob("../../../docs/azure/*.md")
	require.NoError(t, err)
	var rules []string
	for _, sheet := range sheets {
		page, err := os.ReadFile(sheet)
		require.NoError(t, err)
		for _, match := range regexp.MustCompile(`(?m)^(?:(?:- )?\*\*|\| \**)([A-Z]+-[A-Z]+-\d+)`).FindAllSubmatch(page, -1) {
			rules = append(rules, string(match[1]))
		}
	}
	for _, q := range builtin(t) {
		for _, rule := range q.Rules {
			assert.True(t, slices.Contains(rules, rule), "%s cites %s", q.ID, rule)
		}
	}
}

func TestLengthDoesNotGiveTheAnswerAway(t *testing.T) {
	singles, longest := 0, 0
	for _, q := range builtin(t) {
		if q.Type != Single {
			continue
		}
		singles++
		options := q.Parts[0].Options
		right := utf8.RuneCountInString(options[q.Parts[0].Key()[0]].Text)
		wrong := 0
		for _, option := range options {
			if !option.Correct {
				wrong = max(wrong, utf8.RuneCountInString(option.Text))
			}
		}
		if right >= wrong {
			longest++
		}
		assert.LessOrEqual(t, right, wrong+max(4, wrong*15/100), "%s: the right option is much longer than the others", q.ID)
	}
	assert.LessOrEqual(t, float64(longest)/float64(singles), 0.4)
}

// Exports such as JSON keep the order of the files, so that order must not be a cue either.
func TestNeitherPlaceNorBrevityGivesTheAnswerAway(t *testing.T) {
	singles, shortest, byPlace := 0, 0, map[int]int{}
	for _, q := range builtin(t) {
		if q.Type != Single {
			continue
		}
		singles++
		options, place := q.Parts[0].Options, q.Parts[0].Key()[0]
		byPlace[place]++
		right := utf8.RuneCountInString(options[place].Text)
		if !slices.ContainsFunc(options, func(o Option) bool { return utf8.RuneCountInString(o.Text) < right }) {
			shortest++
		}
	}
	assert.LessOrEqual(t, float64(shortest)/float64(singles), 0.4)
	for place, count := range byPlace {
		assert.LessOrEqual(t, float64(count)/float64(singles), 0.4, "option %d", place+1)
	}
}

func TestEveryProofConfirmsItsKeyAndNoOther(t *testing.T) {
	for _, q := range builtin(t) {
		if q.Proof != nil {
			t.Run(q.ID, func(t *testing.T) {
				t.Parallel()
				checkProof(t, q)
			})
		}
	}
}

func BenchmarkBuiltin(b *testing.B) {
	for b.Loop() {
		builtin(b)
	}
}
