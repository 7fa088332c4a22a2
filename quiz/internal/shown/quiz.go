package main

import (
	"context"
	"fmt"
	"math"
	"strings"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/code"
	"example.com/queuelab/quiz/internal/glossary"
	"example.com/queuelab/quiz/internal/lab"
	"example.com/queuelab/quiz/internal/lesson"
	"example.com/queuelab/quiz/internal/predict"
	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/scenarios/course"
)

func (s *Shown) addLessons() error {
	for _, place := range course.Lessons() {
		l, err := lesson.Open(place)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("lesson %02d-%s", place.Number, place.ID)
		where := name
		for _, step := range l.Steps {
			if step.Heading.Text != "" {
				where = fmt.Sprintf("%s, under %q", name, step.Heading.Text)
			}
			for _, block := range step.Blocks {
				s.addMarkdown("lessons", where, block.Markdown)
			}
			for _, option := range step.Options {
				if option.Correct {
					s.addMarkdown("lessons", where, option.Text)
				}
			}
		}
		s.addMarkdown("lessons", name+", under Remember", append(l.Remember, l.RememberThai...)...)
	}
	return nil
}

func (s *Shown) addQuestions() error {
	b, err := bank.Builtin()
	if err != nil {
		return err
	}
	for _, q := range b.Questions {
		s.addQuestion("question "+q.ID, q)
	}
	return nil
}

// A generated question's words depend on its seed, so each is drawn several times.
const draws = 5

func (s *Shown) addGeneratedQuestions() error {
	for _, template := range predict.Templates() {
		for seed := range uint64(draws) {
			q, err := template.Draw(context.Background(), seed)
			if err != nil {
				return fmt.Errorf("%s: %w", template.ID, err)
			}
			s.addQuestion(fmt.Sprintf("question %s, seed %d", template.ID, seed), q)
		}
	}
	return nil
}

// addQuestion leaves out the text of the wrong options, which is wrong on purpose.
func (s *Shown) addQuestion(where string, q *bank.Question) {
	const source = "questions"
	s.addMarkdown(source, where, q.Prompt, q.Explanation)
	if q.Case != nil {
		s.addMarkdown(source, "case study "+q.Case.ID, q.Case.Text)
	}
	for _, part := range q.Parts {
		s.addMarkdown(source, where, part.Label)
		for _, option := range part.Options {
			s.addMarkdown(source, where, option.Why)
			if option.Correct && q.Type != bank.Completion {
				s.addMarkdown(source, where, option.Text)
			}
		}
	}
	for _, solved := range solutions(q) {
		s.addSample(source, where, q.Language, solved)
	}
}

// solutions returns a question's code, once for each right way to fill its blanks.
func solutions(q *bank.Question) []string {
	if q.Code == "" {
		return nil
	}
	all := []string{q.Code}
	if q.Type != bank.Completion {
		return all
	}
	for i, part := range q.Parts {
		var filled []string
		for _, right := range part.Key() {
			for _, partly := range all {
				filled = append(filled, strings.ReplaceAll(partly, fmt.Sprintf("[[%d]]", i+1), part.Options[right].Text))
			}
		}
		all = filled
	}
	return all
}

func (s *Shown) addLabs() error {
	labs, err := lab.All()
	for _, l := range labs {
		s.addMarkdown("labs", "lab "+l.ID, append(l.Hints, l.Symptom, l.Goal, l.Debrief)...)
	}
	return err
}

// addExercises adds their words. The checks of the exercises build and run their programs.
func (s *Shown) addExercises() error {
	for _, e := range code.All() {
		for _, l := range []sandbox.Language{sandbox.CSharp, sandbox.Python} {
			s.addMarkdown("exercises", "exercise "+e.ID, append(e.Hints(l), e.Task(l), e.Debrief(l))...)
		}
	}
	return nil
}

func (s *Shown) addGlossary() error {
	entries, err := glossary.All()
	if err != nil {
		return err
	}
	for _, thai := range []bool{false, true} {
		layout := glossary.Layout{Width: math.MaxInt16, Thai: thai} // No name or call is wrapped.
		for i, entry := range entries {
			s.addMarkdown("glossary", "glossary entry "+entry.Term, trimmed(layout.Entries(entries[i:i+1]))...)
		}
		sheet, err := layout.CheatSheet()
		if err != nil {
			return err
		}
		s.addMarkdown("glossary", "cheat sheet", trimmed(sheet)...)
	}
	return nil
}

// trimmed keeps Markdown from taking an indented line for a block of code.
func trimmed(lines []string) []string {
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return lines
}
