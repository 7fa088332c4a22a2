package learning

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/quiz/internal/progress"
)

// A fixture has a clock and a folder that outlast each Learner.
type fixture struct {
	t    testing.TB
	home string
	now  time.Time
	bank []*bank.Question
}

// question takes its topic from the start of its id.
func question(id string) *bank.Question {
	topic, _, _ := strings.Cut(id, "-")
	return &bank.Question{ID: id, Topic: topic, Type: bank.Single, Prompt: id, Parts: []bank.Part{{Options: []bank.Option{
		{Text: "yes", Correct: true}, {Text: "no"}, {Text: "maybe"},
	}}}}
}

func newFixture(t testing.TB, ids ...string) *fixture {
	f := &fixture{t: t, home: t.TempDir(), now: time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)}
	for _, id := range ids {
		f.bank = append(f.bank, question(id))
	}
	return f
}

// restart starts the program afresh, always with the same seed.
func (f *fixture) restart() *Learner {
	log, err := progress.Open(f.home)
	require.NoError(f.t, err)
	draw := func(_ context.Context, seed uint64) (*bank.Question, error) { return question(fmt.Sprint(seed)), nil }
	return &Learner{
		Bank: f.bank, Pool: f.bank, Log: log, Random: rand.New(rand.NewPCG(1, 0)), Now: func() time.Time { return f.now },
		Templates: []exercise.Template{{ID: "predict/a", Topic: "a", Draw: draw}},
	}
}

func respond(item *Item, right bool) {
	item.Response[0] = item.Parts[0].Key()
	if !right {
		item.Response[0][0] = (item.Response[0][0] + 1) % 3
	}
}

func (f *fixture) items(round *Round) (items []*Item) {
	for i := range round.Length {
		item, err := round.Item(context.Background(), i)
		require.NoError(f.t, err)
		items = append(items, item)
	}
	return items
}

func (f *fixture) ids(round *Round) (ids []string) {
	for _, item := range f.items(round) {
		ids = append(ids, item.ID)
	}
	return ids
}

func (f *fixture) answer(right bool, ids ...string) {
	round := f.restart().Practice("")
	for _, item := range f.items(round) {
		if slices.Contains(ids, item.ID) {
			respond(item, right)
			round.Submit(item)
		}
	}
}

func (f *fixture) wait(days int) { f.now = f.now.AddDate(0, 0, days) }

func TestPracticeAsksMissesThenTheNewThenTheKnown(t *testing.T) {
	f := newFixture(t, "a-1", "b-1", "c-1", "c-2")
	f.answer(true, "a-1")
	f.answer(false, "c-2")
	assert.Equal(t, []string{"c-2", "c-1", "b-1", "a-1"}, f.ids(f.restart().Practice("")))
	assert.Equal(t, []string{"b-1"}, f.ids(f.restart().Practice("b")))
	assert.Equal(t, "c", f.restart().WeakestFirst()[0].Name)
}

// FSRS-6 gives a first good answer a stability of 2.3 days.
func TestReviewAsksWhatIsDue(t *testing.T) {
	f := newFixture(t, "a-1", "a-2", "a-3")
	f.answer(true, "a-1")
	f.answer(false, "a-2")
	f.wait(1)
	assert.Equal(t, []string{"a-2"}, f.ids(f.restart().Review()))
	assert.Equal(t, "2026-03-04", f.restart().Stats().NextDue.String())
	f.wait(1)
	assert.Equal(t, []string{"a-2", "a-1"}, f.ids(f.restart().Review()))
}

func TestAccuracyIsOfTheLatestAnswersAndIgnoresRemovedQuestions(t *testing.T) {
	f := newFixture(t, "a-1", "a-2", "a-3", "gone-1")
	f.answer(true, "a-1", "a-2", "gone-1")
	f.answer(false, "a-2")
	f.bank = f.bank[:3]
	stats := f.restart().Stats()
	assert.Equal(t, []int{3, 2, 1}, []int{stats.Questions, stats.Seen, stats.Right})
}

func TestATopicGetsWeakerAsItIsForgotten(t *testing.T) {
	f := newFixture(t, "a-1", "b-1")
	f.answer(true, "b-1")
	f.wait(60)
	f.answer(true, "a-1")
	f.wait(30)
	assert.Equal(t, "b", f.restart().WeakestFirst()[0].Name)
}

func TestTheCheckFollowsTheModule(t *testing.T) {
	f := newFixture(t, "other-1")
	for _, concept := range slices.Concat(bank.Concepts(bank.AI200), bank.Concepts(bank.AZ204)) {
		q := question(concept)
		q.Check = concept
		f.bank = append(f.bank, q)
	}
	s := f.restart()
	assert.Equal(t, bank.Concepts(bank.AZ204), f.ids(s.Check()))
	s.Exam = bank.AI200
	assert.Equal(t, bank.Concepts(bank.AI200), f.ids(s.Check()))
}

func TestAMissedTemplateComesBackWithNewNumbers(t *testing.T) {
	f := newFixture(t, "a-1")
	round := f.restart().Predict()
	items := f.items(round)
	require.Len(t, items, predictCount)
	assert.NotEqual(t, items[0].Prompt, items[1].Prompt)
	respond(items[0], false)
	round.Submit(items[0])
	assert.Equal(t, items[0].Prompt, f.items(f.restart().Predict())[0].Prompt, "the seed alone decides")

	round = f.restart().Review()
	again := f.items(round)
	require.Len(t, again, 1)
	assert.Equal(t, "predict/a", again[0].ID)
	assert.NotEqual(t, items[0].Prompt, again[0].Prompt)
	respond(again[0], true)
	round.Submit(again[0])
	stats := f.restart().Stats()
	assert.Equal(t, []int{1, 0, 1}, []int{stats.Questions, stats.Seen, stats.Generated.Right}, "it is not one of the bank's questions")
}

func (f *fixture) beginExam(fresh bool) *Exam {
	exam, err := f.restart().NextExam(fresh)
	require.NoError(f.t, err)
	exam.Begin()
	return exam
}

func TestAKilledExamResumesWithItsAnswersMarksAndClock(t *testing.T) {
	f := newFixture(t, "a-1", "a-2", "a-3")
	exam := f.beginExam(false)
	f.now = f.now.Add(time.Minute)
	respond(exam.Items[0], true)
	exam.Items[0].Marked = true
	exam.Save(exam.Items[0])
	f.wait(3)

	resumed := f.beginExam(false)
	assert.Equal(t, exam.Items, resumed.Items)
	assert.Equal(t, 1, resumed.Current)
	assert.Equal(t, 5*time.Minute, resumed.Left())
	assert.Zero(t, f.restart().Stats().Seen)

	resumed.Finish()
	assert.Equal(t, 1, f.restart().Stats().Seen, "only what was attempted counts")
	assert.Nil(t, f.restart().UnfinishedExam())
}

func TestAnExamSurvivesEditsToTheBank(t *testing.T) {
	f := newFixture(t, "kept-1", "edited-1", "removed-1")
	exam := f.beginExam(false)
	for _, item := range exam.Items {
		respond(item, true)
		exam.Save(item)
	}
	f.bank[0].Explanation, f.bank[1].Prompt, f.bank = "Mended.", "Another question", f.bank[:2]
	resumed := f.beginExam(false)
	assert.Equal(t, 2, resumed.Changed)
	assert.Equal(t, bank.Score{Points: 1, Of: 2}, Total(resumed.Items))
	assert.Equal(t, "edited-1", resumed.Items[resumed.Current].ID)
}

func TestANewExamReplacesTheOldOnlyWhenItBegins(t *testing.T) {
	f := newFixture(t, "a-1")
	f.beginExam(false)
	_, err := f.restart().NextExam(true)
	require.NoError(t, err)
	require.NotNil(t, f.restart().UnfinishedExam())
	f.beginExam(true).Finish()
	assert.Nil(t, f.restart().UnfinishedExam())
}

func TestAnExamEndsWithAWholeCaseStudy(t *testing.T) {
	f := newFixture(t)
	shops := []*bank.Case{{ID: "one"}, {ID: "two"}}
	for i := range 20 {
		q := question(fmt.Sprint("a-", i))
		if i < 6 {
			q.Case = shops[i%2]
		}
		f.bank = append(f.bank, q)
	}
	s := f.restart()
	s.Count = 9
	exam, err := s.NextExam(false)
	require.NoError(t, err)
	last := exam.Items[8].Case
	assert.Equal(t, []int{7, 8, 9}, exam.Numbers(func(item *Item) bool { return item.Case != nil }))
	assert.Equal(t, []int{7, 8, 9}, exam.Numbers(func(item *Item) bool { return item.Case == last }))
}

// Whatever a log says of an exam, the exam can be taken up and finished.
func FuzzResume(fuzz *testing.F) {
	shown := fingerprint((&Exam{}).item(question("a-1")).Question)
	fuzz.Add(`"limitSeconds":60,"questions":["a-1","a-2"]`,
		`"question":"a-1","shown":"`+shown+`","picks":[[2,2,0],[9]],"spentSeconds":3`)
	fuzz.Add(`"limitSeconds":1e300,"questions":["a-1","a-1","x"]`,
		`"question":"a-1","shown":"`+shown+`","picks":[[-1]],"spentSeconds":-1e300`)
	fuzz.Fuzz(func(t *testing.T, start, step string) {
		f := newFixture(t, "a-1", "a-2")
		const line = `{"version":1,"at":"2026-03-02T12:00:00Z",%q:{"exam":"e",%s}}` + "\n"
		log := fmt.Sprintf(line, "examStart", start) + fmt.Sprintf(line, "examStep", step)
		require.NoError(t, os.WriteFile(filepath.Join(f.home, "progress.jsonl"), []byte(log), 0o600))
		if _, err := progress.Open(f.home); err != nil {
			return
		}
		exam := f.beginExam(false)
		assert.True(t, exam.Left() >= 0 && exam.Left() <= exam.Limit, "%v of %v", exam.Left(), exam.Limit)
		exam.Pause()
		exam.Finish()
		require.NoError(t, exam.learner.Log.SaveError())
		assert.Positive(t, Total(exam.Items).Of)
	})
}
