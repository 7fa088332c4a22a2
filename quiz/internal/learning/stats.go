package learning

import (
	"cmp"
	"math"
	"slices"

	"example.com/queuelab/quiz/internal/progress"
)

// A Tally sums up the learner's answers to some questions.
type Tally struct {
	// Right counts those whose latest answer lost no point.
	Questions, Seen, Right, Due int
	recall                      float64
}

func (t *Tally) add(card progress.Card, today progress.Day) {
	t.Questions++
	t.recall += card.Recall(today)
	if card.Answers > 0 {
		t.Seen++
	}
	if isRight(card) {
		t.Right++
	}
	if card.IsDue(today) {
		t.Due++
	}
}

func isRight(card progress.Card) bool { return card.Answers > 0 && !card.Missed }

// A Topic is the tally of one topic.
type Topic struct {
	Name string
	// Tally is of the bank's questions, and Generated of the templates that were tried.
	Tally
	Generated Tally
	// wait is the least [Learner.wait] of its questions.
	wait int
}

// strength is the mean chance of recall, with 50% for each question that was never asked. So a topic
// with misses comes first, then an untried one, then one that went well.
func (t Topic) strength() float64 {
	return (t.recall + t.Generated.recall + float64(t.Questions-t.Seen)/2) / float64(t.Questions+t.Generated.Questions)
}

// Stats is the learner's progress today. Answers to questions that have left the bank stay in the log and count for nothing.
type Stats struct {
	// Tally is of the bank's questions, and Generated of the templates.
	Tally
	Generated Tally
	// Topics are in the bank's order.
	Topics []Topic

	// The rest is about all topics, whichever were chosen.

	Lessons, Labs Count
	Code          CodeStats
	// Paused is the mock exam that can be resumed, or nil.
	Paused *Exam
	// DueNow counts what review would ask. NextDue is the first later day on which something is due, and DueThen how much.
	DueNow, DueThen int
	NextDue         progress.Day
	// Next is the first task of the path.
	Next Task
	// Flags are those of [Learner.Flags].
	Flags []string
}

// A Count says how many of some lessons or labs are done.
type Count struct{ Done, Of int }

func countOf[T any](items []T, isDone func(T) bool) Count {
	return Count{len(items) - len(slices.DeleteFunc(slices.Clone(items), isDone)), len(items)}
}

// Finished counts the lessons that are done.
func Finished(lessons []LessonProgress) Count {
	return countOf(lessons, func(lesson LessonProgress) bool { return lesson.Done })
}

// Stats sums up the pool, and says what comes next.
func (l *Learner) Stats() Stats {
	today, whole := l.today(), l.whole()
	labs, _ := whole.Labs() // Opening them reports the error.
	stats := Stats{
		Topics: l.topics(), Paused: l.UnfinishedExam(), Next: l.Path()[0], Flags: l.Flags(),
		Lessons: Finished(l.Lessons()), Code: l.codeStats(),
		Labs: countOf(labs, func(lab *Lab) bool { return lab.Progress().Solved }),
	}
	for _, q := range l.Pool {
		stats.add(l.Log.Card(q.ID), today)
	}
	for _, template := range l.Templates {
		stats.Generated.add(l.Log.Card(template.ID), today)
	}
	for _, e := range whole.tracked() {
		card := l.Log.Card(e.id)
		switch {
		case card.Answers == 0:
		case card.IsDue(today):
			stats.DueNow++
		case stats.DueThen == 0 || card.Due < stats.NextDue:
			stats.NextDue, stats.DueThen = card.Due, 1
		case card.Due == stats.NextDue:
			stats.DueThen++
		}
	}
	return stats
}

// WeakestFirst returns the pool's topics in the order in which practice takes them.
func (l *Learner) WeakestFirst() []Topic {
	topics := l.topics()
	slices.SortStableFunc(topics, func(a, b Topic) int { return cmp.Or(a.wait-b.wait, cmp.Compare(a.strength(), b.strength())) })
	return topics
}

// topics tallies the pool by topic, in order of first appearance.
func (l *Learner) topics() []Topic {
	var topics []Topic
	index := map[string]int{}
	today := l.today()
	for _, e := range l.tracked() {
		if _, known := index[e.topic]; !known {
			index[e.topic] = len(topics)
			topics = append(topics, Topic{Name: e.topic, wait: math.MaxInt16})
		}
		topic := &topics[index[e.topic]]
		if e.question == nil {
			topic.Generated.add(l.Log.Card(e.id), today)
			continue
		}
		topic.add(l.Log.Card(e.id), today)
		topic.wait = min(topic.wait, l.wait(e.question, today))
	}
	return topics
}
