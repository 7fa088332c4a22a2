// Package view has the text of everything that the quiz shows, for both the full screen and the plain console.
package view

import (
	"fmt"
	"slices"
	"strings"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/text"
)

// gap is an empty line.
var gap text.Para

// Letter returns the letter of the option at an index.
func Letter(option int) string { return string(rune('a' + option)) }

// Case returns a question's case study, if it has one.
func Case(q *bank.Question) []text.Para {
	if q.Case == nil {
		return nil
	}
	return []text.Para{text.Literal(text.Accent, "Case study: %s", q.Case.Title), gap, text.Markdown(q.Case.Text), gap}
}

// Prompt returns the question and its code.
func Prompt(q *bank.Question) []text.Para {
	paras := []text.Para{text.Markdown(q.Prompt), gap}
	if q.Code != "" {
		paras = append(paras, text.Markdown(text.Fenced(q.Language, q.Code)), gap)
	}
	return paras
}

// Filled returns the question with the answers so far in its blanks, except for the blank that is being asked.
func Filled(item *learning.Item, asked int) *bank.Question {
	if item.Type != bank.Completion {
		return item.Question
	}
	filled := *item.Question
	for i, part := range item.Parts {
		if picks := item.Response[i]; i != asked && len(picks) > 0 {
			filled.Code = strings.ReplaceAll(filled.Code, Blank(part), strings.Trim(part.Options[picks[0]].Text, "`"))
		}
	}
	return &filled
}

// Blank returns the mark that stands for a completion's part in its code.
func Blank(part bank.Part) string { return strings.Trim(part.Label, "`") }

// Items lists what is to be matched from a part on, since the other items affect each answer.
func Items(heading string, q *bank.Question, from int) []text.Para {
	if q.Type != bank.Matching || from == len(q.Parts) {
		return nil
	}
	paras := []text.Para{text.Literal(text.Faint, "%s", heading)}
	for _, part := range q.Parts[from:] {
		paras = append(paras, text.Para{Text: part.Label, Markdown: true, Tone: text.Faint}.After("- ", text.Faint))
	}
	return paras
}

// Task says what to do with a part.
func Task(q *bank.Question, part int) string {
	wanted, place := len(q.Parts[part].Key()), fmt.Sprintf("%d of %d", part+1, len(q.Parts))
	switch q.Type {
	case bank.Multiple:
		return fmt.Sprintf("Choose %d.", wanted)
	case bank.Ordering:
		if wanted == len(q.Parts[part].Options) {
			return fmt.Sprintf("Put all %d in order.", wanted)
		}
		return fmt.Sprintf("Choose %d, in order.", wanted)
	case bank.Matching:
		return "Match " + place + ". A match may fit several items, or none."
	case bank.Series:
		return "Proposal " + place + ". Yes or no? You cannot come back to it."
	case bank.Completion:
		return "Blank " + place + ". Choose one."
	case bank.Open:
		return "Grade yourself."
	}
	return "Choose one."
}

// ModelAnswer reveals the answer to an open question.
func ModelAnswer(q *bank.Question) []text.Para {
	if q.Explanation == "" {
		return []text.Para{text.Literal(text.Faint, "The bank gives no answer to this one."), gap}
	}
	return []text.Para{text.Literal(text.Accent, "Answer"), text.Markdown(q.Explanation), gap}
}

// Feedback gives the verdict, the lesson for a miss, the reason for each option, and where to read more.
func Feedback(item *learning.Item) []text.Para {
	paras := []text.Para{verdict(item)}
	if lesson := course.ByID(item.Lesson); lesson.Number > 0 && !item.Score().Full() {
		paras = append(paras, text.Literal(text.Normal, "%s", lessonWithCommand(lesson)).After("Taught in ", text.Accent))
	}
	paras = append(paras, gap)
	switch item.Type {
	case bank.Open:
	case bank.Ordering:
		paras = append(paras, stepReasons(item)...)
	case bank.Matching, bank.Series:
		paras = append(paras, labelReasons(item)...)
	default:
		for i, part := range item.Parts {
			if part.Label != "" {
				paras = append(paras, text.Para{Text: part.Label, Markdown: true, Tone: text.Strong})
			}
			paras = append(append(paras, optionReasons(part, item.Response[i])...), gap)
		}
	}
	if item.Explanation != "" && item.Type != bank.Open {
		paras = append(paras, text.Markdown(item.Explanation), gap)
	}
	if item.Generated {
		paras = append(paras, text.Literal(text.Faint, "This answer comes from running it in the simulator."))
	} else if item.Proof != nil {
		paras = append(paras, text.Literal(text.Faint, "This answer is proven by running it in the simulator."))
	}
	paras = append(paras, sources(item.Sources)...)
	if paras[len(paras)-1] == gap {
		paras = paras[:len(paras)-1]
	}
	return paras
}

func sources(links []string) (paras []text.Para) {
	for _, link := range links {
		paras = append(paras, text.Para{Text: "Source: " + link, Tone: text.Faint, Link: link})
	}
	return paras
}

func verdict(item *learning.Item) text.Para {
	score, answer := item.Score(), ""
	if len(item.Parts) == 1 && item.Type != bank.Series {
		answer = " The answer is " + Letters(item.Parts[0].Key()) + "."
	} else if score.Points > 0 {
		answer = " You missed " + text.List(missedParts(item), "and") + "."
	}
	switch {
	case item.Type == bank.Open && score.Full():
		return text.Literal(text.Good, "Counted as known.")
	case item.Type == bank.Open:
		return text.Literal(text.Bad, "Counted as missed: it will be in your next review.")
	case score.Full():
		return text.Literal(text.Good, "Correct.")
	case !item.Attempted():
		return text.Literal(text.Strong, "Not answered.%s", answer)
	case item.Unanswered():
		return text.Literal(text.Strong, "Not answered to the end. The parts that you answered are right.")
	case score.Points > 0:
		return text.Literal(text.Bad, "Partly right: %d of %d points.%s", score.Points, score.Of, answer)
	}
	return text.Literal(text.Bad, "Not quite.%s", answer)
}

// missedParts names the parts that lost their point as the feedback labels them, since they may be below the screen.
func missedParts(item *learning.Item) (names []string) {
	for i, part := range item.Parts {
		switch {
		case slices.Equal(item.Response[i], part.Key()):
		case item.Type == bank.Completion:
			names = append(names, Blank(part))
		default:
			names = append(names, fmt.Sprint("number ", i+1))
		}
	}
	return names
}

// Letters returns options' letters as a learner would type them.
func Letters(options []int) string {
	letters := make([]string, len(options))
	for i, option := range options {
		letters[i] = Letter(option)
	}
	return strings.Join(letters, ", ")
}

// reason shows an option as right or wrong, in words, with why underneath.
func reason(lead string, tone text.Tone, option bank.Option) []text.Para {
	paras := []text.Para{text.Markdown(option.Text).After(lead, tone)}
	if option.Why != "" {
		why := text.Para{Text: option.Why, Markdown: true, Tone: text.Faint}
		paras = append(paras, why.After(strings.Repeat(" ", text.Width(lead)), text.Normal))
	}
	return paras
}

func optionReasons(part bank.Part, picks []int) []text.Para {
	var paras []text.Para
	for i, option := range part.Options {
		mark, tone, yours := "wrong", text.Faint, "     "
		if slices.Contains(picks, i) {
			tone, yours = text.Bad, "You: "
		}
		if option.Correct {
			mark, tone = "right", text.Good
		}
		paras = append(paras, reason(fmt.Sprintf("%s%s %s) ", yours, mark, Letter(i)), tone, option)...)
	}
	return paras
}

func stepReasons(item *learning.Item) []text.Para {
	var paras []text.Para
	if item.Attempted() && !item.Score().Full() {
		paras = append(paras, text.Literal(text.Normal, "You gave %s.", Letters(item.Response[0])), gap)
	}
	steps := item.Parts[0]
	for n, i := range steps.Key() {
		paras = append(paras, reason(fmt.Sprintf("%-8s %s) ", fmt.Sprint("step ", n+1), Letter(i)), text.Good, steps.Options[i])...)
	}
	for i, option := range steps.Options {
		if !option.Correct {
			paras = append(paras, reason("left out "+Letter(i)+") ", text.Faint, option)...)
		}
	}
	return append(paras, gap)
}

// labelReasons shows each item or proposal with its right answer, and the learner's if that differs.
func labelReasons(item *learning.Item) []text.Para {
	var paras []text.Para
	for i, part := range item.Parts {
		right, picks := part.Key()[0], item.Response[i]
		paras = append(paras, text.Markdown(part.Label).After(fmt.Sprintf("%d. ", i+1), text.Strong))
		lead := "     right "
		if slices.Contains(picks, right) {
			lead = "You: right "
		} else if len(picks) > 0 {
			paras = append(paras, text.Markdown(part.Options[picks[0]].Text).After("You: wrong ", text.Bad))
		}
		paras = append(append(paras, reason(lead, text.Good, part.Options[right])...), gap)
	}
	for _, option := range item.UnusedMatches() {
		paras = append(append(paras, reason("Fits none: ", text.Faint, option)...), gap)
	}
	return paras
}
