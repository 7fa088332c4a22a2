package learning

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/quiz/internal/progress"
	"example.com/queuelab/scenarios/course"
)

// newCourse has the first three lessons, with ten questions each: 1-0 to 3-9. Question 1-0 is of the knowledge check.
func newCourse(t *testing.T) *fixture {
	f := newFixture(t)
	for _, lesson := range course.Lessons()[:3] {
		for i := range 10 {
			q := question(fmt.Sprint(lesson.Number, "-", i))
			q.Lesson = lesson.ID
			f.bank = append(f.bank, q)
		}
	}
	f.bank[0].Check = bank.Concepts(bank.AZ204)[0]
	return f
}

// student is a learner of newCourse, with one lab after lesson 1.
func (f *fixture) student() *Learner {
	l := f.restart()
	l.LoadLabs = func() ([]exercise.Lab, error) { return []exercise.Lab{{ID: "lab", Lesson: course.IDs()[0]}}, nil }
	return l
}

func (f *fixture) study(number int, step progress.LessonStep) {
	step.Lesson = course.IDs()[number-1]
	f.restart().save(progress.Event{Lesson: &step})
}

func (f *fixture) finish(numbers ...int) {
	for _, number := range numbers {
		f.study(number, progress.LessonStep{Done: true})
	}
}

func (f *fixture) record(right bool, ids ...string) {
	for _, id := range ids {
		answer := progress.Answer{Question: id, Of: 1}
		if right {
			answer.Points = 1
		}
		f.restart().save(progress.Event{Answer: &answer})
	}
}

// outline writes tasks as words, with a lesson as its number.
func outline(tasks []Task) string {
	var words []string
	for _, task := range tasks {
		words = append(words, [...]string{
			ReviewTask: "review", LessonTask: fmt.Sprint(task.Lesson.Number), LabTask: "lab", CheckTask: "check",
			PracticeTask: "practice", ExamTask: "exam",
		}[task.Kind])
	}
	return strings.Join(words, " ")
}

func (f *fixture) path() string { return outline(f.student().Path()) }

func TestThePathGoesFromTheFirstLessonToAMockExam(t *testing.T) {
	f := newCourse(t)
	// The lessons ask 6 of the 30 questions, so one round of practice passes the half.
	assert.Equal(t, "1 lab 2 3 check practice exam practice", f.path())
	f.finish(1)
	assert.Equal(t, "lab 2 3 check practice practice exam practice", f.path())
	f.study(2, progress.LessonStep{Step: 3})
	assert.Equal(t, "2 3 check practice practice exam lab practice", f.path(), "a lab that was passed over holds nothing up")
	assert.True(t, f.student().Path()[0].Begun)
	f.finish(2, 3)
	f.record(false, "1-0")
	assert.Equal(t, "check practice practice exam lab practice", f.path())
	f.record(true, "1-0", "1-1", "1-2", "1-3", "1-4", "2-0", "2-1", "2-2", "2-3", "2-4", "3-0", "3-1", "3-2", "3-3", "3-4")
	assert.Equal(t, "exam lab practice", f.path())

	exam := f.beginExam(false)
	assert.True(t, f.student().Path()[0].Begun)
	respond(exam.Items[0], true)
	exam.Finish()
	assert.Equal(t, "lab practice", f.path())
}

func TestThePathFollowsALearnerWhoSkipsAheadOrLooksBack(t *testing.T) {
	f := newCourse(t)
	f.finish(2)
	assert.Regexp(t, "^3 1 lab check", f.path())
	f.study(3, progress.LessonStep{Step: 1})
	f.study(2, progress.LessonStep{Step: 4})
	assert.Regexp(t, "^3 1 lab check", f.path())
}

func TestThePathLeavesOutALessonThatIsKnown(t *testing.T) {
	f := newCourse(t)
	f.record(true, "1-1", "1-2", "1-3", "1-4", "1-5", "1-6", "1-7")
	assert.Regexp(t, "^1 ", f.path())
	f.record(true, "1-8")
	assert.Regexp(t, "^2 3 check .*lab", f.path())
}

func TestAMissIsReviewedFirstOnTheNextDay(t *testing.T) {
	f := newCourse(t)
	f.record(false, "2-0")
	assert.Regexp(t, "^1 ", f.path())
	f.wait(1)
	assert.Regexp(t, "^review 1 ", f.path())
}

func TestPracticeAsksWhatWasTaughtAndThenFollowsTheCourse(t *testing.T) {
	f := newCourse(t)
	f.bank[10].Topic = "1" // Its topic is in lesson 1, but it needs lesson 2.
	f.finish(3)
	l := f.restart()
	l.Count = len(f.bank)
	var lessons []byte
	for _, id := range f.ids(l.Practice("")) {
		lessons = append(lessons, id[0])
	}
	assert.Equal(t, "312", string(slices.Compact(lessons)))
	assert.Equal(t, "3", l.WeakestFirst()[0].Name)
}

func TestAPlanHasThePathInOrderOnAnyNumberOfDays(t *testing.T) {
	f := newCourse(t)
	for days := 1; days <= 40; days++ {
		f.student().SetExamDay(days)
		plan := f.student().Plan()
		require.Len(t, plan.Days, days)
		assert.NotEmpty(t, plan.Days[0])
		assert.Regexp(t, "^1 lab 2 3 check practice exam( exam)?$", outline(slices.Concat(plan.Days...)), days)
		assert.Regexp(t, "exam$", outline(plan.Days[days-1]), days)
	}
}

func TestAPlanAdjustsToTheDayAndToWhatIsDone(t *testing.T) {
	f := newCourse(t)
	assert.True(t, f.student().Plan().Assumed)
	f.student().SetExamDay(5)
	assert.Equal(t, "1 lab", outline(f.student().Plan().Days[0]))
	f.finish(1)
	assert.Equal(t, "lab", outline(f.student().Plan().Days[0]))
	f.finish(2, 3)
	assert.Empty(t, f.student().Plan().Days[0], "today's part is done")

	f.wait(3)
	plan := f.student().Plan()
	assert.Len(t, plan.Days, 2)
	assert.Regexp(t, "^check", outline(plan.Days[0]))
	f.wait(2)
	assert.Empty(t, f.student().Plan().Days)
	f.wait(1)
	assert.True(t, f.student().Plan().Assumed, "that exam is over")
}

func TestAShortPlanLeavesOutLabsBeforePractice(t *testing.T) {
	f := newCourse(t)
	l := f.student()
	l.LoadLabs = func() ([]exercise.Lab, error) {
		return slices.Repeat([]exercise.Lab{{Lesson: course.IDs()[0]}}, 20), nil
	}
	l.SetExamDay(1)
	plan := l.Plan()
	assert.Equal(t, []TaskKind{LabTask}, plan.LeftOut)
	assert.Equal(t, "1 2 3 check practice exam", outline(plan.Days[0]))
	assert.LessOrEqual(t, TotalTime(plan.Days[0]), 4*time.Hour)
}
