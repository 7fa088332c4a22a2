package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report"
)

func TestTheIndexGivesEvidenceForEachPoint(t *testing.T) {
	var index report.Index
	for _, entry := range scenarios.Catalogue() {
		index.Add(run(t, entry.Name), entry.Name, entry.Group, entry.Name+".md")
	}
	comparison, all, _ := strings.Cut(written(t, &index, report.Markdown), "## Every scenario")
	assert.Equal(t, len(scenarios.Catalogue()), strings.Count(all, ".md) |"))
	for _, row := range []string{
		`\[Order\]\(fifo.md\).*0 with “sessions”`,
		`\[Loss\]\(receive-modes.md\).*\*Lost: 0\* \|`,
		`\[Transactions\].*in shipping: 110 with “separate”; 100 with “transaction”.*in shipping: 110\* \|`,
		`\[Cost at low load\].*prices of 2024-07-01.* on the basic tier`,
		`\[Spikes\].*With no queue: sends failed: [1-9]`,
		`\[Queue size\].*Sends failed: 39,280\* \|.*Sends failed: 0\* \|`,
	} {
		assert.Regexp(t, row, comparison)
	}
	// The claims are prose, so this holds their figures to the model's.
	for _, claim := range []string{
		text.Size(model.MaxStandardMessage) + "; up to " + text.Size(model.MaxPremiumMessage),
		text.Size(model.MaxStorageMessage) + ", or " + text.Size(model.MaxBase64Body) + " before Base64",
		"Up to " + text.Size(model.MaxPremiumEntitySize),
		fmt.Sprint("A lock of up to ", model.MaxLockDuration.Minutes(), " minutes"),
		fmt.Sprint("A visibility timeout of up to ", model.MaxVisibilityTimeout.Hours()/24, " days"),
		fmt.Sprint(model.MaxBasicTimeToLive.Hours()/24, " days at most on Basic"),
		fmt.Sprint("Kept for ", model.DefaultStorageTimeToLive.Hours()/24, " days by default"),
		fmt.Sprint("Get up to ", model.MaxMessagesPerGet),
		text.Count(model.CreditsPerSecond) + " credits a second",
		"A target of " + text.Count(model.QueueRequestsPerSecond) + " messages",
	} {
		assert.Contains(t, comparison, claim)
	}
	for line := range strings.Lines(comparison) {
		if strings.HasPrefix(line, "| [") {
			assert.Equal(t, 3, strings.Count(line, "<br>"), "each service needs its evidence: %s", line)
		}
	}
}
