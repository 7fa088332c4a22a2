package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/sim/kit/text"
)

// Summary closes a round, or says why it had no questions.
func Summary(round *learning.Round, stats learning.Stats) []text.Para {
	var paras []text.Para
	switch missed := learning.Missed(round.Answered); {
	case round.Length == 0:
		paras = append(paras, text.Literal(text.Strong, "Nothing is due for review."))
	case len(round.Answered) == 0:
		paras = append(paras, text.Literal(text.Strong, "Summary: 0 of %s answered.", text.Plural(round.Length, "question")))
	default:
		total := learning.Total(round.Answered)
		paras = append(paras, text.Literal(text.Strong, "Summary: %d of %d correct (%d of %s).",
			len(round.Answered)-len(missed), len(round.Answered), total.Points, text.Plural(total.Of, "point")))
		if left := round.Length - len(round.Answered); left > 0 {
			paras = append(paras, text.Literal(text.Normal, "%s not answered, and not counted.", text.Plural(left, "question")))
		}
		if len(missed) > 0 {
			topics := topicsOf(missed)
			paras = append(paras, text.Literal(text.Normal, "Missed in: %s.", strings.Join(topics, ", ")))
		}
	}
	return append(append(paras, gap), advice(stats)...)
}

func topicsOf(items []*learning.Item) (topics []string) {
	for _, item := range items {
		topics = append(topics, item.Topic)
	}
	slices.Sort(topics)
	return slices.Compact(topics)
}

// Clock returns a duration as minutes and seconds, rounded up so that 0:00 means that time is over.
func Clock(d time.Duration) string {
	seconds := (d + time.Second - 1) / time.Second
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

// ExamIntro says what is ahead.
func ExamIntro(exam *learning.Exam) []text.Para {
	head := text.Literal(text.Strong, "Mock exam: %s, %s on the clock.", text.Plural(len(exam.Items), "question"), Clock(exam.Limit))
	if exam.Resumed {
		head = text.Literal(text.Strong, "Resuming your exam: %d of %d answered, %s left.",
			exam.Answered(), len(exam.Items), Clock(exam.Left()))
	}
	paras := []text.Para{head, gap}
	if exam.Changed > 0 {
		paras = append(paras, text.Literal(text.Bad, "The bank has changed in %s since then. "+
			"Removed ones are dropped, and edited ones asked again.", text.Plural(exam.Changed, "question")), gap)
	}
	for _, rule := range []string{
		"There is no feedback until you finish. Each right part earns a point, and a wrong answer costs nothing.",
		"You can skip a question, mark it for review and come back to it, except to a proposal of a yes/no series.",
		"If you stop, the clock stops, and quiz exam resumes where you were.",
	} {
		paras = append(paras, text.Literal(text.Normal, "%s", rule).After("- ", text.Faint))
	}
	return paras
}

// ExamStatus lists what is left to look at before finishing.
func ExamStatus(exam *learning.Exam) []text.Para {
	paras := []text.Para{text.Literal(text.Strong, "%d of %d answered.", exam.Answered(), len(exam.Items))}
	list := func(title string, is func(*learning.Item) bool) {
		if numbers := exam.Numbers(is); len(numbers) > 0 {
			paras = append(paras, text.Literal(text.Normal, "%s: %s.", title, ranges(numbers)))
		}
	}
	list("Not answered", func(item *learning.Item) bool { return !item.Complete() })
	list("Marked for review", func(item *learning.Item) bool { return item.Marked })
	return paras
}

// ranges lists rising numbers, with three or more in a row as "4 to 9".
func ranges(numbers []int) string {
	var texts []string
	for len(numbers) > 0 {
		length := 1
		for length < len(numbers) && numbers[length] == numbers[0]+length {
			length++
		}
		if length < 3 {
			texts = append(texts, Numbers(numbers[:length]))
		} else {
			texts = append(texts, fmt.Sprintf("%d to %d", numbers[0], numbers[length-1]))
		}
		numbers = numbers[length:]
	}
	return strings.Join(texts, ", ")
}

// Numbers lists the numbers of questions.
func Numbers(numbers []int) string {
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = strconv.Itoa(number)
	}
	return strings.Join(texts, ", ")
}

// ExamPaused tells the learner how to go on.
func ExamPaused(exam *learning.Exam) text.Para {
	return text.Literal(text.Normal, "Summary: exam paused with %d of %d answered and %s left. Run %s to resume it.",
		exam.Answered(), len(exam.Items), Clock(exam.Left()), Command("exam", exam.Flags()...))
}

// ExamScore counts the right, wrong and unanswered questions, and gives the points and what to do next.
func ExamScore(exam *learning.Exam, stats learning.Stats) []text.Para {
	var paras []text.Para
	if exam.Left() == 0 {
		paras = append(paras, text.Literal(text.Bad, "Time is up."))
	}
	points := func(s bank.Score) string {
		return fmt.Sprintf("%d of %s (%d%%)", s.Points, text.Plural(s.Of, "point"), 100*s.Points/s.Of)
	}
	marks, _ := exam.Marks()
	paras = append(paras, text.Literal(text.Strong, "Results: %d right, %d wrong, %d not answered. Time: %s.",
		marks.Right, marks.Wrong, marks.Unanswered, Clock(exam.Spent())))
	if marks.Unanswered > 0 && marks.Answered.Of > 0 {
		paras = append(paras, text.Literal(text.Normal, "The questions that you answered: %s.", points(marks.Answered)))
	}
	const caveat = "This is practice, not an official score. " +
		"Microsoft scales its scores, so no percentage here means a pass or a fail."
	paras = append(paras, text.Literal(text.Normal, "The whole exam: %s.", points(learning.Total(exam.Items))),
		text.Literal(text.Normal, caveat), gap)
	return append(paras, advice(stats)...)
}

// ExamResults gives the score, and then the topics. The weakest come first, going by the questions that were answered,
// and those with no answer come last.
func ExamResults(exam *learning.Exam, stats learning.Stats) []text.Para {
	paras := append(ExamScore(exam, stats), gap)
	_, marks := exam.Marks()
	topics := slices.SortedFunc(maps.Keys(marks), func(a, b string) int {
		x, y := marks[a].Answered, marks[b].Answered
		return cmp.Or(min(y.Of, 1)-min(x.Of, 1), x.Points*y.Of-y.Points*x.Of, cmp.Compare(a, b))
	})
	width := nameWidth(topics)
	const row = "%s  %5v  %5v  %12v  %8s"
	paras = append(paras, text.Literal(text.Accent, row, text.PadRight("Topic", width), "Right", "Wrong", "Not answered", "Points"))
	for _, topic := range topics {
		m, points, tone := marks[topic], "-", text.Faint
		if m.Answered.Of > 0 {
			points, tone = fmt.Sprintf("%d of %d", m.Answered.Points, m.Answered.Of), text.Normal
		}
		paras = append(paras, text.Literal(tone, row, text.PadRight(topic, width), m.Right, m.Wrong, m.Unanswered, points))
	}
	return paras
}

// A Reviewed is a question that is explained after an exam.
type Reviewed struct {
	*learning.Item
	// Heading is "Wrong 1 of 3: question 7".
	Heading string
}

// ExamReview lists the wrong answers, and then the questions that were not answered.
func ExamReview(exam *learning.Exam) (review []Reviewed) {
	add := func(kind string, is func(*learning.Item) bool) {
		numbers := exam.Numbers(is)
		for i, number := range numbers {
			heading := fmt.Sprintf("%s %d of %d: question %d", kind, i+1, len(numbers), number)
			review = append(review, Reviewed{exam.Items[number-1], heading})
		}
	}
	add("Wrong", (*learning.Item).Wrong)
	add("Not answered", (*learning.Item).Unanswered)
	return review
}

// Unsaved warns that progress is not on disk.
func Unsaved(err error) string {
	return fmt.Sprintf("Progress is not being saved: %v. The quiz goes on, and tries again after each answer.", err)
}
