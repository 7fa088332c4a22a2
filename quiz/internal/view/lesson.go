package view

import (
	"fmt"
	"slices"

	"example.com/queuelab/quiz/internal/glossary"
	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/lesson"
	"example.com/queuelab/sim/kit/text"
)

// Lessons lists the course: a heading, a gap, and then a row for each of [learning.Learner.Lessons].
func Lessons(learner *learning.Learner) []text.Para {
	lessons := learner.Lessons()
	done := learning.Finished(lessons)
	paras := []text.Para{text.Literal(text.Normal, "Each lesson takes about five minutes. You have finished %d of %d.", done.Done,
		done.Of), gap}
	for _, l := range lessons {
		paras = append(paras, lessonRow(l))
	}
	return paras
}

func lessonRow(l learning.LessonProgress) text.Para {
	status := "new"
	switch {
	case l.Done:
		status = "finished"
	case l.Begun:
		status = "begun"
	case l.Known:
		status = "known"
	}
	return text.Literal(text.Normal, "%s (%s)", l.Title, l.ID).After(fmt.Sprintf("%2d  %-10s", l.Number, status), text.Normal)
}

// Turn gives one thing on a lesson's screen, without the command that was typed. It ends with a gap, unless it is a reply.
func Turn(l *learning.Lesson, turn learning.Turn) (paras []text.Para) {
	if turn.Step != nil {
		return stepText(l, turn.Step)
	}
	if turn.Undoes {
		paras = append(paras, text.Literal(text.Faint, "Your own commands were undone first."))
	}
	paras = slices.Concat(paras, turn.Reply.Said, turn.Reply.Code)
	if turn.Own {
		paras = append(paras, text.Literal(text.Faint, "Try what you like. It is undone when the lesson goes on."))
	}
	return Indented(paras)
}

func stepText(l *learning.Lesson, step *lesson.Step) (paras []text.Para) {
	if step.Settles != nil {
		paras = append(paras, guessVerdict(step.Settles, l.Guess), gap)
	}
	for _, block := range step.BlocksFor(l.Sandbox.Language) {
		paras = append(paras, text.Markdown(block.Markdown), gap)
	}
	for i, option := range step.Options {
		if i == l.Guess {
			option.Text += " **(your guess)**"
		}
		paras = append(paras, text.Markdown(option.Text).After("  "+Letter(i)+") ", text.Accent))
	}
	if step.Options != nil {
		paras = append(paras, gap)
	}
	return paras
}

func guessVerdict(options []lesson.Option, guess int) text.Para {
	key := lesson.Key(options)
	verdict, tone := "You guessed "+Letter(guess)+". The answer is", text.Warning
	switch guess {
	case key:
		verdict, tone = "Your guess was right. The answer is", text.Good
	case learning.NoGuess:
		verdict, tone = "The answer is", text.Accent
	}
	return text.Para{Text: fmt.Sprintf("%s %s) %s", verdict, Letter(key), options[key].Text), Tone: tone, Markdown: true}
}

// Closing gives what to remember, Microsoft's page, and the scenario, lab, exercise and lesson that come next.
func Closing(l *learning.Lesson, learner *learning.Learner) []text.Para {
	paras, lines := []text.Para{text.Literal(text.Accent, "Remember")}, l.Remember
	if learner.Thai {
		lines = l.RememberThai
	}
	for _, line := range lines {
		paras = append(paras, text.Markdown(line).After("- ", text.Accent))
	}
	if learner.Thai {
		paras = append(paras, text.Literal(text.Faint, "%s", glossary.ThaiNotice))
	}
	paras = slices.Concat(paras, []text.Para{gap}, sources(l.Sources[:1]), []text.Para{gap})
	for _, next := range l.Related(learner.AllLabs()) {
		paras = append(paras, text.Markdown(next.Markdown).After(text.PadRight(next.Label+":", labelWidth), text.Accent))
	}
	paras = append(paras, lessonExercises(l.Exercises())...)
	if next, found := learner.NextLesson(); found {
		return append(paras, labelled("Lesson:", "%d, %s (%s)", next.Number, next.Title, taskCommand(
			learning.Task{Kind: learning.LessonTask, Lesson: next}, learner.Flags())))
	}
	return append(paras, studyNext(learner.Stats()))
}

// LessonSummary says how far the learner came, and how to go on.
func LessonSummary(l *learning.Lesson, stats learning.Stats) []text.Para {
	summary := text.Literal(text.Strong, "Summary: lesson %d is finished; that makes %d of %d.", l.Number, stats.Lessons.Done,
		stats.Lessons.Of)
	if !l.Finished() {
		summary = text.Literal(text.Strong, "Summary: lesson %d is stopped at step %d of %d.", l.Number, l.At()+1, l.Length())
	}
	return []text.Para{summary, studyNext(stats)}
}
