package quiz

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/progress"
)

// The expected values in this file are what an earlier release gave. See testdata/released/README.md.

// released makes a copy of testdata/released the current folder.
func released(t *testing.T, banks ...string) Options {
	t.Helper()
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS("testdata/released")))
	t.Chdir(folder)
	return Options{Banks: banks, Home: "home", Seed: 1}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// onReleaseDay runs a test with the clock on the day of the stored progress.
func onReleaseDay(t *testing.T, test func(*testing.T)) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2026, 12, 31, 12, 0, 0, 0, time.Local)))
		test(t)
	})
}

func TestAReleasedBankHasTheSameQuestionsAndProofs(t *testing.T) {
	options := released(t, "bank")
	var out strings.Builder
	options.Out, options.Notices = &out, &out
	require.NoError(t, Export(options, "json"))
	assert.JSONEq(t, readFile(t, "bank.json"), out.String())

	out.Reset()
	require.NoError(t, Validate(t.Context(), options))
	assert.Equal(t, "OK: 42 questions on 10 topics, 20 proven, 0 warnings.\n", out.String())

	// The export does not show "last: true".
	loaded, err := bank.Load("bank/other-keys.yaml")
	require.NoError(t, err)
	assert.True(t, loaded.Questions[0].Parts[0].Options[0].Pinned)
}

func TestReleasedProgressHasEveryAnswer(t *testing.T) {
	log := logOf(t, released(t))
	assert.Empty(t, log.Damaged())
	for _, c := range []struct {
		modes, question string
		answers         int
		missed          bool
	}{
		{"check", "ledger-pool-order", 1, true},
		{"practice", "confidence-band", 1, false},
		{"practice, review", "either-of-two-regions", 2, false},
		{"practice, review", "correlation-is-and", 2, true},
		{"predict", "predict/pop-receipt", 1, true},
		{"a finished exam", "ticket-shop-entity", 1, false},
		{"a finished exam, and a paused one", "slow-handler", 1, true},
		{"a dropped exam, and a paused one", "needs-standard", 0, false},
	} {
		card := log.Card(c.question)
		assert.Equal(t, c.answers, card.Answers, c.modes)
		assert.Equal(t, c.missed, card.Missed, c.modes)
	}
	assert.Len(t, log.Unfinished(), 1)
	assert.Equal(t, progress.Lab{Runs: 3, Hints: 1, Solved: true}, log.Lab("missing-orders"))
	assert.Equal(t, progress.Lab{Runs: 1, Hints: 2}, log.Lab("endless-video"))
}

func TestReleasedProgressGivesTheSameStats(t *testing.T) {
	options := released(t, "bank")
	onReleaseDay(t, func(t *testing.T) {
		// The release gave each topic's mastery last. Accuracy is in the column before Due.
		then := regexp.MustCompile(`(?m)^(\S+) +(\d+/\d+) +(\d+) +\d+%$`).FindAllStringSubmatch(readFile(t, "stats.txt"), -1)
		require.Len(t, then, 10)
		out := runPlain(t, options, stats)
		for _, row := range then {
			assert.Regexp(t, fmt.Sprintf(`(?m)^%s +%s +\S+ +%s$`, row[1], row[2], row[3]), out)
		}
		assert.Contains(t, out, "12 of 42 questions seen")
		assert.Contains(t, out, "Due now:    9 questions (quiz review --bank bank)")
		assert.Contains(t, out, "paused, with 6 of 8 answered and 30:00 left")
	})
}

func TestAReleasedPredictionComesBackInReview(t *testing.T) {
	options := released(t)
	options.Topics = []string{"fifo"}
	out := runPlain(t, options, (*Quiz).Review, "skip", "skip")
	assert.Contains(t, out, "Question 2 of 2 (fifo)") // The other one was missed in the knowledge check.
	assert.Contains(t, out, "In what order do they finish?")
}

func TestAReleasedExamResumes(t *testing.T) {
	options := released(t, "bank")
	before := readFile(t, "home/progress.jsonl")
	onReleaseDay(t, func(t *testing.T) {
		out := runPlain(t, options, exam, "review", "finish")
		assert.Contains(t, out, "Resuming your exam: 6 of 8 answered, 30:00 left.")
		assert.Contains(t, out, "Question 7 of 8")
		assert.Contains(t, out, "Not answered: 7, 8.\nMarked for review: 1.\n")
		assert.Contains(t, out, "Results: 1 right, 5 wrong, 2 not answered. Time: 0:01.")
		assert.Contains(t, out, "The whole exam: 2 of 11 points (18%).")
		assert.NotContains(t, out, "The bank has changed")
	})
	assert.True(t, strings.HasPrefix(readFile(t, "home/progress.jsonl"), before), "the old records are kept")
}

func TestReleasedLabFilesKeepTheirSettings(t *testing.T) {
	options := released(t)
	out := runPlain(t, options, labs, "missing-orders", "run")
	assert.Regexp(t, `solved .*\(missing-orders\)(?s:.*)begun .*\(endless-video\)`, out)
	assert.Contains(t, out, "consumers.worker.mode: peek-lock (was receive-and-delete)")
	assert.Contains(t, out, "consumers.worker.prefetchCount: 0 (was 20)")
	assert.Contains(t, out, "queues.orders.lockDuration: 30s (was 5m)")
	assert.Contains(t, out, "Solved: every goal is met")

	const path = "home/labs/endless-video.yaml"
	before := readFile(t, path)
	out = runPlain(t, options, labs, "endless-video", "set maxDeliveryCount 3")
	assert.Contains(t, out, "queues.videos.lockDuration: 2m (was 1m)")
	assert.Contains(t, out, "Hint 2 of")
	assert.Equal(t, strings.Replace(before, "maxDeliveryCount: 10", "maxDeliveryCount: 3", 1), readFile(t, path))
}
