package quiz

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/quiz/internal/progress"
	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// This file holds what the tests of the full screen and the plain console share: a bank, a template and a lab.

func formats(t *testing.T, topics ...string) Options {
	t.Helper()
	return Options{Banks: []string{"testdata/formats.yaml"}, Topics: topics, Seed: 1, Home: t.TempDir(), SaveFolder: t.TempDir()}
}

func writeBank(t *testing.T, name, content string) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return []string{path}
}

func logOf(t *testing.T, options Options) *progress.Log {
	t.Helper()
	log, err := progress.Open(options.Home)
	require.NoError(t, err)
	return log
}

var optionLine = regexp.MustCompile(`(?m)^[ >]*(?:[(\[].[)\]] )?([a-z])\) (.*)$`)

// letters reads the options on show, and returns those that are right, in order, or else as many wrong ones.
func letters(shown string, right bool) []string {
	options := optionLine.FindAllStringSubmatch(shown, -1)
	slices.SortStableFunc(options, func(a, b []string) int { return strings.Compare(a[2], b[2]) })
	var good, bad []string
	for _, option := range options {
		if regexp.MustCompile(`^(RIGHT|Yes|I knew)`).MatchString(option[2]) {
			good = append(good, option[1])
		} else {
			bad = append(bad, option[1])
		}
	}
	if right {
		return good
	}
	return bad[:min(len(bad), len(good))]
}

const slowHandler = `
queues: {orders: {lockDuration: 30s, maxDeliveryCount: %d}}
producers: {shop: {to: orders, count: 1}}
consumers: {worker: {from: orders, work: 40s, maxAutoLockRenewalDuration: 0}}
`

// withExercises puts one template and one lab beside the built-in bank, in place of the real ones.
func withExercises(t *testing.T) Options {
	templates, labs := builtinTemplates, builtinLabs
	t.Cleanup(func() { builtinTemplates, builtinLabs = templates, labs })
	builtinTemplates = func() []exercise.Template {
		return []exercise.Template{{ID: "predict/slow", Topic: "lock-expiry", Exams: bank.Exams(), Draw: drawSlowHandler}}
	}
	builtinLabs = func() ([]exercise.Lab, error) {
		return []exercise.Lab{{
			ID: "slow", Number: 1, Title: "A slow handler", Topic: "lock-expiry", Lesson: "locks", Level: "easy",
			Symptom: "Orders are handled twice.", Goal: "Each order is completed.", Debrief: "The lock now outlasts the work.",
			Settings: []exercise.Setting{{Path: "queues.orders.lockDuration", Value: "30s", About: "How long a lock lasts."}},
			Hints:    []string{"Time the handler.", "It takes 40 s."}, Judge: judgeSlowHandler,
		}}, nil
	}
	return Options{Seed: 1, Home: t.TempDir(), SaveFolder: t.TempDir()}
}

func drawSlowHandler(_ context.Context, seed uint64) (*bank.Question, error) {
	limit := 2 + seed%5
	scenario, err := yamlfile.Parse("slow", fmt.Appendf(nil, slowHandler, limit))
	return &bank.Question{
		Type: bank.Single, Prompt: fmt.Sprintf("The limit is %d. Where does it end?", limit),
		Proof: &bank.Proof{Scenario: scenario, Message: "shop-1"},
		Parts: []bank.Part{{Options: []bank.Option{{Text: "RIGHT dead-lettered", Correct: true}, {Text: "completed"}}}},
	}, err
}

func judgeSlowHandler(ctx context.Context, changes *yamlfile.Node) (*exercise.Verdict, error) {
	root, err := yamlfile.Parse("slow", fmt.Appendf(nil, slowHandler+"variants: {mine: {set: {}}}", 2))
	if err != nil {
		return nil, err
	}
	root.Get("variants").Get("mine").Pairs[0].Value = changes
	file, err := scenarios.Decode(root)
	if err != nil {
		return nil, err
	}
	scenario, err := file.Resolve("mine")
	if err != nil {
		return nil, err
	}
	result, err := sim.Run(ctx, scenario, 1)
	if err != nil {
		return nil, err
	}
	completed := result.Metrics.Get(model.Completed).Value
	goal := exercise.Figure{Label: "Completed", Value: fmt.Sprint(completed), Want: "1", Met: completed == 1}
	return &exercise.Verdict{Goals: []exercise.Figure{goal}, Seeds: 1, Demo: bank.Demo{Source: []byte(root.Block())}}, nil
}

func labFile(t *testing.T, options Options) string {
	t.Helper()
	return readFile(t, filepath.Join(options.Home, "labs", "slow.yaml"))
}

func TestExercisesFollowTheTopicAndTheBank(t *testing.T) {
	options := withExercises(t)
	options.Topics = []string{"fifo"}
	q, err := New(options)
	require.NoError(t, err)
	assert.ErrorContains(t, q.Predict(t.Context()), "there are some on lock-expiry")
	assert.ErrorContains(t, q.Lab(t.Context(), ""), "there are some on lock-expiry")

	options.Topics = nil
	q, err = New(options)
	require.NoError(t, err)
	assert.ErrorContains(t, q.Lab(t.Context(), "slwo"), "did you mean slow?")

	q, err = New(formats(t))
	require.NoError(t, err)
	assert.ErrorContains(t, q.Predict(t.Context()), "leave out --bank")
}
