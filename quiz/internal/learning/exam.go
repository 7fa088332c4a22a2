package learning

import (
	"cmp"
	cryptorand "crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/progress"
)

const (
	timePerQuestion = 2 * time.Minute
	// maxExamTime is longer than any real limit. It keeps the times in a damaged log from overflowing.
	maxExamTime = 365 * 24 * time.Hour
	// maxCaseShare is the part of an exam that its case study may take: a third.
	maxCaseShare = 3
)

// An Exam is a timed series of questions with no feedback until it is finished.
// Its clock runs from Begin until the program stops, so a pause costs no time.
type Exam struct {
	Items []*Item
	// Current is the index of the item to show.
	Current int
	Limit   time.Duration
	Resumed bool
	// Changed counts the questions of a resumed exam that have been removed, or edited since they were answered.
	Changed int

	learner  *Learner
	replaces *Exam
	start    progress.ExamStart
	spent    time.Duration // before the program started
	began    time.Time
}

// NextExam returns the interrupted exam if there is one, and otherwise draws one from the pool.
// With fresh it always draws, and the interrupted one is abandoned when the new one begins.
func (l *Learner) NextExam(fresh bool) (*Exam, error) {
	unfinished := l.UnfinishedExam()
	if unfinished != nil && !fresh {
		return unfinished, nil
	}
	pool := slices.DeleteFunc(l.shuffledPool(), func(q *bank.Question) bool { return q.Type == bank.Open })
	if len(pool) == 0 {
		return nil, errors.New("an exam needs questions with options, and these are all open ones; use quiz practice")
	}
	questions := drawExam(pool, min(cmp.Or(l.Count, examCount), len(pool)))
	exam := &Exam{learner: l, replaces: unfinished, Limit: cmp.Or(l.TimeLimit, time.Duration(len(questions))*timePerQuestion)}
	exam.start = progress.ExamStart{Exam: cryptorand.Text(), Seed: l.Random.Uint64(), LimitSeconds: exam.Limit.Seconds()}
	for _, q := range questions {
		exam.start.Questions = append(exam.start.Questions, q.ID)
		exam.Items = append(exam.Items, exam.item(q))
	}
	return exam, nil
}

// drawExam takes count questions from a shuffled pool, so each topic has about the same share as in the bank.
// It ends with one whole case study if that fits, and uses others only to make up the number.
func drawExam(pool []*bank.Question, count int) []*bank.Question {
	var alone []*bank.Question
	var cases [][]*bank.Question
	index := map[*bank.Case]int{}
	for _, q := range pool {
		if q.Case == nil {
			alone = append(alone, q)
			continue
		}
		if _, known := index[q.Case]; !known {
			index[q.Case] = len(cases)
			cases = append(cases, nil)
		}
		cases[index[q.Case]] = append(cases[index[q.Case]], q)
	}
	room := count
	if len(cases) > 0 && len(cases[0]) <= count/maxCaseShare {
		room -= len(cases[0])
	}
	return append(alone[:min(room, len(alone))], slices.Concat(cases...)...)[:count]
}

// item shuffles by the exam's seed and the question's id alone, so that a resumed exam looks the same.
func (e *Exam) item(q *bank.Question) *Item {
	return newItem(q.Shuffled(rand.New(rand.NewPCG(e.start.Seed, q.IDHash()))))
}

// UnfinishedExam returns the latest interrupted exam on this bank, or nil.
func (l *Learner) UnfinishedExam() *Exam {
	byID := make(map[string]*bank.Question, len(l.Bank))
	for _, q := range l.Bank {
		byID[q.ID] = q
	}
	for _, saved := range slices.Backward(l.Log.Unfinished()) {
		if exam := l.restore(saved, byID); len(exam.Items) > 0 {
			return exam
		}
	}
	return nil
}

func (l *Learner) restore(saved *progress.Exam, byID map[string]*bank.Question) *Exam {
	seconds := func(n float64) time.Duration {
		return time.Duration(min(max(n, 0), maxExamTime.Seconds()) * float64(time.Second))
	}
	exam := &Exam{
		learner: l, start: saved.ExamStart, Resumed: true,
		Limit: seconds(saved.LimitSeconds), spent: seconds(saved.Latest.SpentSeconds),
	}
	for _, id := range saved.Questions {
		q := byID[id]
		if q == nil || q.Type == bank.Open {
			exam.Changed++
			continue
		}
		item := exam.item(q)
		step := saved.Steps[id]
		item.Marked = step.Marked
		if exam.showed(step, q) && fits(step.Picks, item.Question) {
			copy(item.Response, step.Picks)
		} else if len(slices.Concat(step.Picks...)) > 0 {
			exam.Changed++
		}
		exam.Items = append(exam.Items, item)
		if id == saved.Latest.Question {
			exam.Current = len(exam.Items) - 1
		}
	}
	for exam.Current < len(exam.Items) && exam.Items[exam.Current].Complete() {
		exam.Current++
	}
	return exam
}

// showed reports whether a step was saved for this question, in its present words or in those of the release.
func (e *Exam) showed(step progress.ExamStep, q *bank.Question) bool {
	if step.Shown == fingerprint(e.item(q).Question) {
		return true
	}
	if step.Shown == "" {
		return false
	}
	released := q.AsReleased()
	return released != nil && step.Shown == fingerprint(e.item(released).Question)
}

// fingerprint identifies what the learner saw. The key and the reasons are left out, so correcting them keeps the answer.
func fingerprint(q *bank.Question) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q%q%q", q.Type, q.Prompt, q.Code)
	for _, part := range q.Parts {
		fmt.Fprintf(hash, "\n%q", part.Label)
		for _, option := range part.Options {
			fmt.Fprintf(hash, "%q", option.Text)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

func fits(picks [][]int, q *bank.Question) bool {
	for i, part := range q.Parts {
		if slices.ContainsFunc(bank.Response(picks).Picks(i), func(pick int) bool { return pick < 0 || pick >= len(part.Options) }) {
			return false
		}
	}
	return true
}

// Begin starts the clock.
func (e *Exam) Begin() {
	e.began = e.learner.Now()
	if e.replaces != nil {
		e.learner.save(progress.Event{ExamEnd: &progress.ExamEnd{Exam: e.replaces.start.Exam}})
	}
	if !e.Resumed {
		e.learner.save(progress.Event{ExamStart: &e.start})
	}
}

// Flags returns the arguments with which the exam can be resumed.
func (e *Exam) Flags() []string { return e.learner.Flags() }

// Left returns the time that remains, or 0.
func (e *Exam) Left() time.Duration { return max(e.Limit-e.Spent(), 0) }

// Spent returns the time used, before and after any pause.
func (e *Exam) Spent() time.Duration {
	if e.began.IsZero() {
		return e.spent
	}
	return min(e.spent+max(e.learner.Now().Sub(e.began), 0), e.Limit)
}

// Save stores an item's response and mark, and the time used.
func (e *Exam) Save(item *Item) {
	step := progress.ExamStep{
		Exam: e.start.Exam, Question: item.ID, Shown: fingerprint(item.Question),
		Marked: item.Marked, SpentSeconds: e.Spent().Round(time.Millisecond).Seconds(),
	}
	for _, picks := range item.Response {
		step.Picks = append(step.Picks, append([]int{}, picks...))
	}
	e.learner.save(progress.Event{ExamStep: &step})
}

// Pause stores where the learner is and the time used.
func (e *Exam) Pause() { e.Save(e.Items[min(e.Current, len(e.Items)-1)]) }

// Finish ends the exam and stops its clock. Only the questions that were answered enter
// the review schedule: running out of time says nothing about memory.
func (e *Exam) Finish() {
	e.spent, e.began = e.Spent(), time.Time{}
	end := progress.ExamEnd{Exam: e.start.Exam}
	for _, item := range e.Items {
		if !item.Unanswered() {
			end.Answers = append(end.Answers, item.graded(examMode))
		}
	}
	e.learner.save(progress.Event{ExamEnd: &end})
}

// Unanswered reports whether some part has no answer, and no part has a wrong one.
func (i *Item) Unanswered() bool {
	possible := 0
	for part, picks := range i.Response {
		if len(picks) > 0 {
			possible += len(i.Parts[part].Key())
		}
	}
	return !i.Complete() && i.Score().Points == possible
}

// Wrong reports whether an answer that was given lost a point.
func (i *Item) Wrong() bool { return !i.Score().Full() && !i.Unanswered() }

// Marks counts the questions of an exam, or of one of its topics.
type Marks struct {
	Right, Wrong, Unanswered int
	// Answered is the score of the right and the wrong ones.
	Answered bank.Score
}

func (m Marks) with(item *Item) Marks {
	switch {
	case item.Unanswered():
		m.Unanswered++
		return m
	case item.Wrong():
		m.Wrong++
	default:
		m.Right++
	}
	m.Answered = m.Answered.Plus(item.Score())
	return m
}

// Marks counts the exam's questions, in all and by topic.
func (e *Exam) Marks() (total Marks, byTopic map[string]Marks) {
	byTopic = map[string]Marks{}
	for _, item := range e.Items {
		total, byTopic[item.Topic] = total.with(item), byTopic[item.Topic].with(item)
	}
	return total, byTopic
}

// Numbers returns the numbers, from 1, of the items for which is reports true.
func (e *Exam) Numbers(is func(*Item) bool) []int {
	var numbers []int
	for i, item := range e.Items {
		if is(item) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// Answered counts the items that have an answer to every part.
func (e *Exam) Answered() int { return len(e.Numbers((*Item).Complete)) }
