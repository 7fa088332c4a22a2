package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz"
	"example.com/queuelab/sim/kit/doctest"
)

func manual(t *testing.T) string {
	return doctest.Read(t, "banks.md", "code.md", "course.md", "labs.md", "quiz.md", "lookup.md")
}

// blocks returns the code blocks in one language of the quiz's pages of the manual.
func blocks(t *testing.T, language string) []string { return doctest.Blocks(t, manual(t), language) }

// runIn runs a line of the manual, with progress kept in the folder.
func runIn(t *testing.T, folder, line, input string) string {
	t.Helper()
	require.Equal(t, "quiz", doctest.Words(line)[0])
	// With no PATH, the result does not depend on the tools that this machine has.
	return doctest.Run(t, folder, line, input, "QUEUELAB_HOME="+folder, "PATH=", "VIRTUAL_ENV=")
}

// missedAnswer is the progress with which each command starts.
const missedAnswer = `{"version":1,"at":"2026-03-02T12:00:00Z",` +
	`"answer":{"question":"swallowed-exception","topic":"dead-letter","mode":"practice","points":0,"of":1}}`

// promised has the output of each command that the manual gives without one. Three dots stand for any text.
var promised = map[string]string{
	"quiz check":    "Knowledge check. ...Question 1 of 6 (fifo)...Summary: 0 of 6 questions answered...",
	"quiz practice": "Practice. ...Question 1 of 10 (dead-letter)...Summary: 0 of 10 questions answered...",
	"quiz predict":  "Predict. ...Question 1 of 10 (...Choose one...Summary: 0 of 10 questions answered...",
	"quiz review":   "Review. ...Question 1 of 1 (dead-letter)...Due now:    1 question (quiz review)...",
	"quiz stats": "Accuracy:   0%, 0 right of 1 answered\nCoverage:   1%, 1 of ...Study next: Review: 1 question (quiz review)" +
		"...Seen  Accuracy  Due\nload-leveling ...\nevents ...",
	"quiz exam --exam ai-200": "Mock exam: 50 questions, 100:00 on the clock...Question 1 of 50" +
		"...Run quiz exam --exam ai-200 to resume it.\n",

	"quiz learn":                  "Lesson 1: Why a queue...The situation...Summary: lesson 1 is stopped at step 1 of...",
	"quiz learn 5":                "Lesson 5: Locks, redelivery and dead letters...",
	"quiz learn --list":           "...You have finished 0 of 18... 1  new ...(why-a-queue)...18  new ...(events)\n",
	"quiz learn --export lessons": "Wrote 18 lessons. Start at lessons...index.md\n",
	"quiz plan --days 7":          "Your exam is in 7 days...Day 1, ...quiz review...quiz learn 1...Day 7, ...quiz exam...the exam...",

	"quiz lab":   "...You have solved 0 of 15... 1  easy    new ...(missing-orders)...12  hard    new ...(carrier-down)...",
	"quiz lab 1": "Lab: Orders vanish when the worker restarts (easy)...1) consumers.worker.mode: receive-and-delete...",
	"quiz lab overdrawn --plain": "Lab: Withdrawals overtake deposits (hard)...Goal: ...You may change:" +
		"...Summary: overdrawn is not solved yet...",

	"quiz code --list":                           "...You have solved 0 of ... 1  new ...(send-and-receive)...quiz code init exercises --language python...",
	"quiz code init exercises --language python": "Wrote ... exercises in Python to exercises.\n...quiz code\n",

	"quiz validate my-bank.yaml":        "OK: 1 question on 1 topic, 0 proven, 0 warnings.\n",
	"quiz practice --bank my-bank.yaml": "...Question 1 of 1 (receive-modes)...Which receive mode keeps the order?...) Peek-lock...",
	"quiz schema":                       `{..."title": "QueueLab question bank"..."questions": {..."prompt": {...}` + "\n",
}

func TestTheManualsCommandsDoWhatItSays(t *testing.T) {
	var commands []string
	for line := range strings.Lines(strings.Join(blocks(t, "sh"), "")) {
		command := strings.Join(doctest.Words(line), " ")
		if command == "quiz code" {
			continue // It needs Python, so .ci/checks/exercises.sh runs it.
		}
		commands = append(commands, command)
		folder := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(folder, "my-bank.yaml"), []byte(blocks(t, "yaml")[0]), 0o600))
		require.NoError(t, os.WriteFile(filepath.Join(folder, "progress.jsonl"), []byte(missedAnswer), 0o600))
		require.Contains(t, promised, command)
		assert.Regexp(t, doctest.Step{Output: promised[command]}.Pattern(), runIn(t, folder, command, ""), command)
	}
	assert.Subset(t, commands, slices.Collect(maps.Keys(promised)), "a command has left the manual")
}

// What follows a prompt in a transcript is typed, and a line of three dots stands for any lines.
func TestTheManualsTranscriptsAreReal(t *testing.T) {
	answer := regexp.MustCompile(`(?m)(?:^Your answer:|Enter to finish:|^>) (.*\n)`)
	for _, step := range doctest.Steps(t, manual(t)+doctest.Read(t, "../README.md")) {
		if doctest.Words(step.Command)[0] != "quiz" {
			continue // cmd/simulate runs the others.
		}
		var typed strings.Builder
		for _, match := range answer.FindAllStringSubmatch(step.Output, -1) {
			typed.WriteString(match[1])
		}
		assert.Regexp(t, step.Pattern(), runIn(t, t.TempDir(), step.Command, typed.String()))
	}
}

func TestTheReadmeCountsTheQuestions(t *testing.T) {
	counts := regexp.MustCompile(`(\d+) questions on (\d+) topics, (\d+) proven`).FindStringSubmatch(manual(t))
	require.NotNil(t, counts)
	assert.Contains(t, doctest.Read(t, "../README.md"),
		fmt.Sprintf("%s original questions on %s topics, and a test proves the key of %s ", counts[1], counts[2], counts[3]))
}

func TestTheManualListsTheExercises(t *testing.T) {
	rows := regexp.MustCompile(`(?m)^ ?(\d+)  new +lesson (\d+) +(.*) \((.*)\)$`).
		FindAllStringSubmatch(runIn(t, t.TempDir(), "quiz code --list", ""), -1)
	require.Len(t, rows, len(quiz.CodeExercises()))
	for _, row := range rows {
		assert.Contains(t, doctest.Read(t, "code.md"), fmt.Sprintf("| %s | `%s` | %s | %s |", row[1], row[4], row[3], row[2]))
	}
}

func TestTheManualsLineOfProgressCounts(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "progress.jsonl"), []byte(blocks(t, "json")[0]), 0o600))
	assert.Regexp(t, `^Accuracy: +100%, 1 right of 1 answered\n`, runIn(t, folder, "quiz stats", ""))
}
