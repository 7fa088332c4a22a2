package report_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
	"github.com/stretchr/testify/assert"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/model"
)

var (
	variantName = regexp.MustCompile(`“[^”]*”`)
	figure      = regexp.MustCompile(`\b\d+(\.\d+)?`)
)

// TestFindings runs the files in testdata/findings. Each case is
//
//	finding [scenario=NAME [unfocused]] [figures=(N, ...)]
//	[a scenario's YAML]
//	----
//	the finding, a sentence to a line
//
// `go test ./sim/report -run Findings -rewrite` writes the findings again. It leaves the figures alone: those are
// worked out from the rules, and the finding must give them, in that order.
func TestFindings(t *testing.T) {
	var named []string
	datadriven.Walk(t, "testdata/findings", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			scenario := d.Input
			if d.MaybeScanArgs(t, "scenario", &scenario) && !d.HasArg("unfocused") {
				named = append(named, scenario)
			}
			r := run(t, scenario)
			if d.HasArg("unfocused") {
				r.Variants[0].Scenario.Focus = model.Focus{}
			}
			finding := documentOf(t, r).Finding
			var want []string
			d.MaybeScanArgs(t, "figures", &want)
			rest := figure.FindAllString(strings.ReplaceAll(variantName.ReplaceAllString(finding, ""), ",", ""), -1)
			for _, n := range want {
				i := slices.Index(rest, n)
				assert.NotEqual(t, -1, i, "%s: %s is missing or out of order in: %s", d.Pos, n, finding)
				rest = rest[i+1:]
			}
			return strings.ReplaceAll(finding, ". ", ".\n")
		})
	})
	for _, entry := range scenarios.Catalogue() {
		assert.Contains(t, named, entry.Name, "each built-in scenario needs a case")
	}
}
