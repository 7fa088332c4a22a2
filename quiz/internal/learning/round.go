package learning

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/progress"
	"example.com/queuelab/scenarios/course"
)

// An Item is a question as it is shown, options shuffled, with the learner's response.
type Item struct {
	*bank.Question
	// Response has an entry for every part, empty until that part is answered.
	Response bank.Response
	// Marked is an exam's mark for review.
	Marked bool
	// Generated says that a template made the question.
	Generated bool
}

func newItem(q *bank.Question) *Item {
	return &Item{Question: q, Response: make(bank.Response, len(q.Parts))}
}

// Score grades the response so far.
func (i *Item) Score() bank.Score { return i.Grade(i.Response) }

// Attempted reports whether any part has an answer.
func (i *Item) Attempted() bool {
	return slices.ContainsFunc(i.Response, func(picks []int) bool { return len(picks) > 0 })
}

// FirstOpenPart returns the first part with no answer, or -1.
func (i *Item) FirstOpenPart() int {
	return slices.IndexFunc(i.Response, func(picks []int) bool { return len(picks) == 0 })
}

// Complete reports whether every part has an answer.
func (i *Item) Complete() bool { return i.FirstOpenPart() < 0 }

// Locked reports whether a part can no longer be changed: in a series there is no going back.
func (i *Item) Locked(part int) bool { return i.Type == bank.Series && len(i.Response[part]) > 0 }

func (i *Item) graded(mode mode) progress.Answer {
	score := i.Score()
	return progress.Answer{Question: i.ID, Topic: i.Topic, Mode: string(mode), Points: score.Points, Of: score.Of}
}

// A Round is a series of questions with feedback after each.
type Round struct {
	Title string
	// Length is the number of questions.
	Length int
	// Answered holds the items that were submitted, in order.
	Answered []*Item
	// Another, if set, makes the next round of the same kind. It may be empty.
	Another func() *Round

	learner *Learner
	entries []entry
	mode    mode
}

// Item makes the question at an index. A generated one takes a simulation, so it is not made until it is wanted.
func (r *Round) Item(ctx context.Context, index int) (*Item, error) {
	e, random := r.entries[index%len(r.entries)], r.learner.Random
	if e.template == nil {
		return newItem(e.question.Shuffled(random)), nil
	}
	seed := random.Uint64()
	if r.mode == reviewMode { // The seed that drew a missed question must not draw it again.
		seed += uint64(r.learner.Log.Card(e.id).Answers)
	}
	q, err := e.template.Draw(ctx, seed)
	if err != nil {
		return nil, fmt.Errorf("cannot make a question from %s: %w", e.id, err)
	}
	item := newItem(q.Shuffled(random))
	item.ID, item.Topic, item.Exams, item.Generated = e.id, e.topic, e.template.Exams, true
	item.Lesson = cmp.Or(item.Lesson, course.ByTopic(e.topic).ID)
	return item, nil
}

// Submit takes an item's response as final, and saves it.
func (r *Round) Submit(item *Item) {
	r.Answered = append(r.Answered, item)
	r.learner.save(progress.Event{Answer: new(item.graded(r.mode))})
}

// Total adds up the scores of items.
func Total(items []*Item) bank.Score {
	var total bank.Score
	for _, item := range items {
		total = total.Plus(item.Score())
	}
	return total
}

// Missed returns the items that lost a point.
func Missed(items []*Item) []*Item {
	return slices.DeleteFunc(slices.Clone(items), func(item *Item) bool { return item.Score().Full() })
}
