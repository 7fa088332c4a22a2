// Package learning chooses questions, takes answers and keeps score. It draws nothing:
// the full screen and the plain console both work on a [Learner].
package learning

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/quiz/internal/progress"
	"example.com/queuelab/scenarios/course"
)

// mode is a way of studying. Its name is stored with each answer.
type mode string

// The modes that ask questions.
const (
	checkMode    mode = "check"
	practiceMode mode = "practice"
	reviewMode   mode = "review"
	predictMode  mode = "predict"
	examMode     mode = "exam"
	lessonMode   mode = "lesson"
)

// How many questions a mode asks when the learner does not say.
const (
	practiceCount = 10
	reviewCount   = 20
	predictCount  = 10
	examCount     = 50
)

// A Learner is one person's progress, and the questions and exercises that they chose.
type Learner struct {
	// Bank is every question, and Pool those that the chosen topics and exam leave.
	Bank, Pool []*bank.Question
	// Templates are narrowed as Pool is.
	Templates []exercise.Template
	// LoadLabs reads the labs, which most modes do not need. It is nil where there are none.
	LoadLabs func() ([]exercise.Lab, error)
	// Judge runs the program of a code exercise. It is nil where there are none.
	Judge Judge
	// AllTopics is the same learner with no topics chosen, or nil if none were. What to study next is decided by it,
	// so that every command gives the same advice.
	AllTopics *Learner
	// Thai says that the learner asked for Thai, where there is a translation.
	Thai bool
	// Exam is the exam that the learner named, or empty.
	Exam string
	// BankPaths are the files that the learner named in place of the built-in bank.
	BankPaths []string
	// Count and TimeLimit are 0 for each mode's default.
	Count     int
	TimeLimit time.Duration

	Log    *progress.Log
	Random *rand.Rand
	Now    func() time.Time
	// SaveFolder is where scenarios are saved for editing.
	SaveFolder string
	// Edit opens a file in the learner's editor and waits. It is nil where there is no terminal.
	Edit func(path string) error
}

// Flags returns the arguments with which another command reaches the same bank and exam.
func (l *Learner) Flags() []string {
	var flags []string
	for _, path := range l.BankPaths {
		flags = append(flags, "--bank", path)
	}
	if l.Exam != "" {
		flags = append(flags, "--exam", l.Exam)
	}
	return flags
}

func (l *Learner) today() progress.Day { return progress.DayOf(l.Now()) }

// save goes on after an error, which the screens take from the log.
func (l *Learner) save(event progress.Event) { _ = l.Log.Save(l.Now(), event) }

// Check picks one question for each concept of the module's knowledge check.
// A bank that names no concepts gets as many questions of practice.
func (l *Learner) Check() *Round {
	concepts := bank.Concepts(l.Exam)
	pool := l.shuffledPool()
	var chosen []*bank.Question
	for _, concept := range concepts {
		if i := slices.IndexFunc(pool, func(q *bank.Question) bool { return q.Check == concept }); i >= 0 {
			chosen = append(chosen, pool[i])
		}
	}
	if len(chosen) == 0 {
		chosen = pool
	}
	return l.round(checkMode, "Knowledge check", entries(chosen), len(concepts))
}

// Practice goes topic by topic, weakest first; within one, it asks what was missed, then what
// is new, then what is least remembered. With a topic, it keeps to that one.
func (l *Learner) Practice(topic string) *Round {
	pool := l.shuffledPool()
	if topic != "" {
		pool = slices.DeleteFunc(pool, func(q *bank.Question) bool { return q.Topic != topic })
	}
	rank := map[string]int{}
	for i, topic := range l.WeakestFirst() {
		rank[topic.Name] = i
	}
	today := l.today()
	recall := func(q *bank.Question) float64 {
		card := l.Log.Card(q.ID)
		if card.Missed {
			return -1
		}
		return card.Recall(today)
	}
	slices.SortStableFunc(pool, func(a, b *bank.Question) int {
		return cmp.Or(l.wait(a, today)-l.wait(b, today), rank[a.Topic]-rank[b.Topic], cmp.Compare(recall(a), recall(b)))
	})
	round := l.round(practiceMode, "Practice", entries(pool), practiceCount)
	round.Another = func() *Round { return l.Practice(topic) }
	return round
}

// wait orders questions for practice, whatever their topics. First come those that are due, or new and taught. Then come
// the other new ones, in the order of their lessons. Last are those that were answered and are not due yet.
func (l *Learner) wait(q *bank.Question, today progress.Day) int {
	card := l.Log.Card(q.ID)
	switch {
	case card.Answers > 0 && !card.IsDue(today):
		return math.MaxInt16
	case card.Answers == 0 && !l.Log.Lesson(q.Lesson).Done:
		return course.ByID(q.Lesson).Number
	}
	return 0
}

// Review asks what is due, least remembered first. A template comes back with new numbers.
func (l *Learner) Review() *Round {
	today := l.today()
	due := slices.DeleteFunc(l.tracked(), func(e entry) bool { return !l.Log.Card(e.id).IsDue(today) })
	l.Random.Shuffle(len(due), func(a, b int) { due[a], due[b] = due[b], due[a] })
	slices.SortStableFunc(due, func(a, b entry) int {
		return cmp.Compare(l.Log.Card(a.id).Recall(today), l.Log.Card(b.id).Recall(today))
	})
	round := l.round(reviewMode, "Review", due, reviewCount)
	round.Another = l.Review
	return round
}

// Predict takes the templates in turn, for as long as is asked. The seed alone decides its questions.
// There must be a template.
func (l *Learner) Predict() *Round {
	var turns []entry
	for _, i := range l.Random.Perm(len(l.Templates)) {
		turns = append(turns, templateEntry(&l.Templates[i]))
	}
	round := l.round(predictMode, "Predict", turns, predictCount)
	round.Length, round.Another = cmp.Or(l.Count, predictCount), l.Predict
	return round
}

func (l *Learner) shuffledPool() []*bank.Question {
	pool := slices.Clone(l.Pool)
	l.Random.Shuffle(len(pool), func(a, b int) { pool[a], pool[b] = pool[b], pool[a] })
	return pool
}

func (l *Learner) round(mode mode, title string, entries []entry, defaultCount int) *Round {
	length := min(cmp.Or(l.Count, defaultCount), len(entries))
	return &Round{Title: title, Length: length, mode: mode, learner: l, entries: entries}
}

// An entry is something that progress is saved for: a question, or a template of them.
type entry struct {
	id, topic string
	question  *bank.Question
	template  *exercise.Template
}

func entries(questions []*bank.Question) []entry {
	all := make([]entry, len(questions))
	for i, q := range questions {
		all[i] = entry{id: q.ID, topic: q.Topic, question: q}
	}
	return all
}

func templateEntry(t *exercise.Template) entry { return entry{id: t.ID, topic: t.Topic, template: t} }

// tracked is what review covers: the pool, and each template once it has been tried.
func (l *Learner) tracked() []entry {
	all := entries(l.Pool)
	for i, template := range l.Templates {
		if l.Log.Card(template.ID).Answers > 0 {
			all = append(all, templateEntry(&l.Templates[i]))
		}
	}
	return all
}
