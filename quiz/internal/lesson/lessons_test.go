package lesson

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/doctest"
	"example.com/queuelab/sim/kit/text"
)

// The room for a lesson's text in a terminal of 80 by 24.
const columns, rows = 78, 19

func all(t *testing.T) (lessons []*Lesson) {
	t.Helper()
	for _, place := range course.Lessons() {
		lesson, err := Open(place)
		require.NoError(t, err)
		lessons = append(lessons, lesson)
	}
	return lessons
}

func forEach(t *testing.T, test func(*testing.T, *Lesson)) {
	for _, lesson := range all(t) {
		t.Run(fileName(lesson.Lesson), func(t *testing.T) { test(t, lesson) })
	}
}

func builtinQuestions(t *testing.T) []*bank.Question {
	t.Helper()
	loaded, err := bank.Builtin()
	require.NoError(t, err)
	return loaded.Questions
}

// oneLine collapses all white space, so that the place where a line is broken does not matter.
func oneLine(words string) string { return strings.Join(strings.Fields(words), " ") }

// shown runs a command, and returns what a learner sees after it.
func shown(t *testing.T, box *sandbox.Sandbox, command string) string {
	t.Helper()
	reply := box.Run(command)
	var lines []string
	for _, line := range text.Wrapped(slices.Concat(reply.Said, box.State()), 10_000) {
		lines = append(lines, line.Text)
	}
	said := oneLine(strings.Join(lines, " "))
	assert.False(t, reply.Invalid, "> %s\n%s", command, said)
	return said
}

func TestEveryStepDoesWhatTheLessonSays(t *testing.T) {
	needsNoCheck := regexp.MustCompile(`^(create|send) `)
	forEach(t, func(t *testing.T, lesson *Lesson) {
		box := sandbox.New(sandbox.CSharp)
		for _, step := range lesson.Steps {
			if step.Command == "" {
				continue
			}
			said := shown(t, box, step.Command)
			assert.True(t, len(step.Expected) > 0 || needsNoCheck.MatchString(step.Command), "> %s has no result", step.Command)
			for _, expected := range step.Expected {
				assert.Contains(t, said, oneLine(expected), "> %s", step.Command)
			}
		}
	})
}

func TestEveryLessonHasItsPartsInOrder(t *testing.T) {
	forEach(t, func(t *testing.T, lesson *Lesson) {
		var sections []string
		languages, guesses, settled, commands := map[sandbox.Language]int{}, 0, 0, 0
		for _, step := range lesson.Steps {
			if step.Heading.Level == 2 {
				sections = append(sections, step.Heading.Text)
			}
			for _, block := range step.Blocks {
				languages[block.Language]++
			}
			guesses, settled, commands = guesses+min(len(step.Options), 1), settled+min(len(step.Settles), 1),
				commands+min(len(step.Command), 1)
		}
		want := []string{"The situation", "The idea", "Try it", "Guess", "In code"}
		if lesson.Number == len(course.Lessons()) { // Its services are not simulated.
			want = slices.Delete(want, 2, 3)
		} else {
			assert.GreaterOrEqual(t, commands, 5)
		}
		assert.Equal(t, want, sections)
		assert.Positive(t, guesses)
		assert.Equal(t, guesses, settled)
		assert.Positive(t, languages[sandbox.CSharp])
		assert.Positive(t, languages[sandbox.Python])
		assert.Len(t, lesson.Questions, 2)
		assert.Len(t, lesson.Remember, 3)
		assert.Len(t, lesson.RememberThai, 3)
	})
}

func TestNoLetterIsUsuallyTheRightGuess(t *testing.T) {
	var keys [3]int
	for _, lesson := range all(t) {
		for _, step := range lesson.Steps {
			if step.Options != nil {
				keys[Key(step.Options)]++
			}
		}
	}
	assert.LessOrEqual(t, slices.Max(keys[:])-slices.Min(keys[:]), 2, keys)
}

func TestEveryLessonAsksItsOwnQuestions(t *testing.T) {
	questions := builtinQuestions(t)
	forEach(t, func(t *testing.T, lesson *Lesson) {
		for _, id := range lesson.Questions {
			isOwn := func(q *bank.Question) bool { return q.ID == id && q.Lesson == lesson.ID }
			assert.True(t, slices.ContainsFunc(questions, isOwn), id)
		}
	})
}

func TestEveryLessonRestsOnRulesAndMicrosoftsPages(t *testing.T) {
	sheets := doctest.Read(t, "azure/service-bus.md", "azure/storage-queues.md", "azure/filters.md", "azure/functions.md",
		"azure/choosing.md", "azure/cli.md")
	forEach(t, func(t *testing.T, lesson *Lesson) {
		assert.NotEmpty(t, lesson.Rules)
		for _, rule := range lesson.Rules {
			assert.True(t, regexp.MustCompile(`(?m)^(- \*\*|\| \**)`+rule+`\b`).MatchString(sheets), rule)
		}
		for _, source := range lesson.Sources {
			assert.Regexp(t, `^https://learn\.microsoft\.com/\S+$`, source)
		}
	})
}

func TestEveryScreenFitsASmallTerminal(t *testing.T) {
	const roomAboveCommands = 11
	forEach(t, func(t *testing.T, lesson *Lesson) {
		heading := ""
		for i, step := range lesson.Steps {
			if step.Heading.Text != "" {
				heading = step.Heading.Text
			}
			for _, language := range []sandbox.Language{sandbox.CSharp, sandbox.Python} {
				used := len(step.Options) - 1
				for _, block := range step.BlocksFor(language) {
					lines := text.Markdown(block.Markdown).Wrap(columns)
					used += len(lines) + 1
					if strings.HasPrefix(block.Markdown, "|") || strings.HasPrefix(block.Markdown, "```") {
						assert.Equal(t, text.Markdown(block.Markdown).Wrap(10_000), lines, "%s: a table or code is too wide", heading)
					}
					assert.NotRegexp(t, "^\\|[^`]*`", block.Markdown, "a table is shown as it was typed, with its backticks")
				}
				room := rows
				if lesson.UsesSandbox(i) {
					room = roomAboveCommands
				}
				assert.LessOrEqual(t, used, room, "%s, in %s", heading, language)
			}
		}
	})
}

func TestThaiLinesKeepTheFiguresAndBreakAtSpaces(t *testing.T) {
	const longestPhrase = 36
	figuresAndCode := regexp.MustCompile("`[^`]+`|\\d[\\d,.]*\\d|\\d")
	isThai := func(r rune) bool { return unicode.Is(unicode.Thai, r) }
	forEach(t, func(t *testing.T, lesson *Lesson) {
		for i, thai := range lesson.RememberThai[:min(len(lesson.RememberThai), len(lesson.Remember))] {
			assert.True(t, strings.ContainsFunc(thai, isThai), thai)
			assert.Subset(t, figuresAndCode.FindAllString(thai, -1), figuresAndCode.FindAllString(lesson.Remember[i], -1), thai)
			for phrase := range strings.FieldsSeq(thai) {
				assert.False(t, strings.ContainsFunc(phrase, isThai) && text.Width(phrase) > longestPhrase, "too long: %s", phrase)
			}
		}
	})
}
