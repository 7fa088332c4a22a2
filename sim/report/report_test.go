package report_test

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/kit/doctest"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report"
	"example.com/queuelab/sim/report/story"
	"example.com/queuelab/sim/study"
)

// open takes a built-in name, a file, or YAML of several lines.
func open(t *testing.T, scenario string) *scenarios.File {
	t.Helper()
	file, err := scenarios.Open(scenario)
	if strings.Contains(scenario, "\n") {
		file, err = scenarios.Parse("test.yaml", []byte(scenario))
	}
	require.NoError(t, err)
	return file
}

func run(t *testing.T, scenario string, overrides ...scenarios.Override) *report.Run {
	t.Helper()
	file := open(t, scenario)
	var variants []*model.Scenario
	for _, name := range file.Variants {
		s, err := file.Resolve(name, overrides...)
		require.NoError(t, err)
		variants = append(variants, s)
	}
	comparison, err := study.Compare(t.Context(), variants, study.Options{})
	require.NoError(t, err)
	origin := report.Origin{Name: file.Name, Source: file.Source, Command: "simulate run it"}
	return &report.Run{Comparison: comparison, Origin: origin}
}

func replications(n int) scenarios.Override {
	return scenarios.Override{Path: "replications", Value: strconv.Itoa(n)}
}

type writer interface {
	Write(io.Writer, report.Style) error
}

func written(t *testing.T, r writer, format report.Format) string {
	t.Helper()
	var b strings.Builder
	require.NoError(t, r.Write(&b, report.Style{Format: format}))
	return b.String()
}

type document struct {
	Title, Finding string
	Variants       []struct {
		Name       string
		Metrics    map[string]*float64
		AtLeast    []string
		Intervals  map[string][]float64
		Difference *struct{ Metrics map[string]*float64 }
		Series     struct{ Backlog []int }
	}
}

func documentOf(t *testing.T, r writer) (d document) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(written(t, r, report.JSON)), &d))
	return d
}

func rowsOf(t *testing.T, r writer) (rows []map[string]string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(written(t, r, report.CSV))).ReadAll()
	require.NoError(t, err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// rendered is what a site that allows HTML in Markdown would show.
func rendered(t *testing.T, markdown string) string {
	t.Helper()
	var b strings.Builder
	site := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	require.NoError(t, site.Convert([]byte(markdown), &b))
	return b.String()
}

// pagesOf gives the report in the three formats that people read.
func pagesOf(t *testing.T, r writer) []string {
	return []string{written(t, r, report.Text), rendered(t, written(t, r, report.Markdown)), written(t, r, report.HTML)}
}

var tags = regexp.MustCompile(`<[^>]*>`)

func words(page string) string {
	return strings.Join(strings.Fields(tags.ReplaceAllString(page, " ")), " ")
}

func TestFiveFormatsHaveTheSameFigures(t *testing.T) {
	r := run(t, "receive-modes", replications(3))
	d, rows := documentOf(t, r), rowsOf(t, r)
	for i, v := range d.Variants {
		for name, value := range v.Metrics {
			if value == nil {
				assert.Empty(t, rows[i][name], name)
				continue
			}
			for suffix, want := range map[string]float64{"": *value, "Low": v.Intervals[name][0], "High": v.Intervals[name][1]} {
				assert.Equal(t, strconv.FormatFloat(want, 'f', -1, 64), rows[i][name+suffix], name+suffix)
			}
		}
	}
	assert.InDelta(t, -*d.Variants[0].Metrics["lost"], *d.Variants[1].Difference.Metrics["lost"], 1e-9)

	var full strings.Builder
	require.NoError(t, r.Write(&full, report.Style{Format: report.Text, Full: true}))
	pages := append(pagesOf(t, r)[1:], full.String())
	for _, m := range []model.Metric{model.Offered, model.Lost, model.Reruns, model.LatencyP99, model.Utilization, model.Cost} {
		var figures []string
		for _, v := range d.Variants {
			figures = append(figures, regexp.QuoteMeta(m.Format(model.FigureOf(*v.Metrics[m.String()]))))
		}
		for _, page := range pages {
			assert.Regexp(t, rowLabels[m]+" "+strings.Join(figures, `( ±\S+( m?s)?)? `), words(page))
		}
	}
	for _, page := range pages {
		assert.Regexp(t, `Cost per month [-+$±.\d ]+ (Means[^.]+\. )?Prices of 2024-07-01`, words(page))
	}
}

func TestThePageHasItsPartsInOrder(t *testing.T) {
	r := run(t, "receive-modes")
	r.Settings = []report.Setting{{Path: "consumers.worker.mode", Values: []string{"receive-and-delete", "", ""}}}
	for _, page := range []string{written(t, r, report.HTML), rendered(t, written(t, r, report.Markdown))} {
		rest := words(page)
		for _, part := range []string{
			"A shop sends", "Receive-and-delete lost", "Orders lost", "What happened to the messages", "Backlog over time",
			"Throughput over time", "Latency distribution", "Why", "at-most-once", "What to try",
			"What differs", "consumers.", "The system", "Figures", "Expectations", "Assumptions",
			"a killed process has closed its connection", "simulate run it", "rate: 20/s",
		} {
			var found bool
			_, rest, found = strings.Cut(rest, part)
			require.True(t, found, part)
		}
	}
	marks := strings.Count(written(t, r, report.HTML), "<title>crash of worker</title>")
	assert.Equal(t, 4*(1+3), marks, "four crashes, on the backlog and on each throughput")
}

func TestAPageDoesNotGrowWithTheRun(t *testing.T) {
	const steady = `
queues: {jobs: {}}
producers: {source: {to: jobs, rate: 1/s, for: 10m}}
consumers: {worker: {from: jobs, work: 500ms}}`
	short, long := run(t, steady), run(t, steady, scenarios.Override{Path: "producers.source.for", Value: "1d"})
	assert.Less(t, len(written(t, long, report.HTML)), 2*len(written(t, short, report.HTML)))
	points := func(r *report.Run) int { return len(documentOf(t, r).Variants[0].Series.Backlog) }
	assert.LessOrEqual(t, points(long), 2*points(short))
}

func TestTextFitsItsWidth(t *testing.T) {
	crowded := run(t, "testdata/crowded.yaml", replications(2))
	grid := []string{"consumers.worker.instances=1..3", "seed=1,2"}
	for _, r := range []writer{crowded, run(t, "testdata/empty.yaml"), run(t, "load-leveling"),
		sweep(t, "testdata/crowded.yaml", nil, grid[:1]), sweep(t, "testdata/crowded.yaml", nil, grid, "lost = 0")} {
		for _, width := range []int{40, 80} {
			var b strings.Builder
			require.NoError(t, r.Write(&b, report.Style{Format: report.Text, Width: width}))
			for line := range strings.SplitSeq(b.String(), "\n") {
				assert.LessOrEqual(t, text.Width(line), width, line)
			}
			assert.NotRegexp(t, `NaN|Inf|%!|\x1b`, b.String())
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	r := run(t, "testdata/markup.yaml", replications(2))
	var variants []*model.Scenario
	for _, v := range r.Variants {
		variants = append(variants, v.Scenario)
	}
	var err error
	r.Stories, err = story.Pick(t.Context(), variants, 1)
	require.NoError(t, err)
	values := slices.Repeat([]string{"<script>|[x](javascript:1)"}, len(variants))
	r.Settings = []report.Setting{{Path: "a|`<script>", Values: values}}
	var index report.Index
	index.Add(r, "", "<script>", "page.html")
	line := sweep(t, "testdata/markup.yaml", nil, []string{"about=<script>,=1+1,a|b"})
	grid := sweep(t, "testdata/markup.yaml", nil, []string{"about=<script>,=1+1", "title=<script>,a|b"})

	for _, w := range []writer{r, line, grid, &index} {
		for _, page := range []string{written(t, w, report.HTML), rendered(t, written(t, w, report.Markdown))} {
			assert.Contains(t, page, "&lt;script&gt;")
			for _, tag := range tags.FindAllString(page, -1) {
				assert.NotRegexp(t, `^<(script|img|i>|u>)|^<svg onload|href="javascript`, tag)
			}
			assertNoControls(t, page)
		}
	}
	for _, w := range []writer{r, line, grid} {
		for _, format := range []report.Format{report.Text, report.JSON, report.CSV} {
			assertNoControls(t, written(t, w, format))
		}
		for _, row := range rowsOf(t, w) {
			for column, cell := range row {
				if _, err := strconv.ParseFloat(cell, 64); err != nil || column == "variant" {
					assert.NotRegexp(t, `^[-+=@]`, cell, column)
				}
			}
		}
	}
	markdown := rendered(t, written(t, r, report.Markdown))
	assert.Regexp(t, `<th[^>]*>\+a\|b</th>`, markdown)
	assert.Contains(t, markdown, `<a href="https://example.com/queues">proper link</a>`)
	assert.Equal(t, r.Variants[0].Scenario.Title, documentOf(t, r).Title)
}

func assertNoControls(t *testing.T, page string) {
	t.Helper()
	isControl := func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	assert.False(t, strings.ContainsFunc(page, isControl))
}

func TestNegativeNumbersStayNumbersInCSV(t *testing.T) {
	rare := run(t, `
replications: 3
queues: {jobs: {}}
producers: {source: {to: jobs, count: 100, properties: {n: 0}}}
consumers: {worker: {from: jobs, handle: [{chance: 1%, then: dead-letter}]}}`)
	assert.Regexp(t, `^-\d`, rowsOf(t, rare)[0]["deadLetteredLow"])
	const path = "producers.source.properties.n"
	assert.Equal(t, "-5", rowsOf(t, sweep(t, rare.Source, nil, []string{path + "=-5"}))[0][path])
}

var rowLabels = map[model.Metric]string{
	model.Offered: "Messages sent", model.Acknowledged: "Sends accepted", model.SendFailed: "Sends failed",
	model.DuplicatesDropped: "Duplicates dropped", model.Unmatched: "Matched no rule", model.Enqueued: "Copies stored",
	model.Deliveries: "Deliveries", model.Runs: "Handler runs", model.Completed: "Completed",
	model.DeadLettered: "Dead-lettered", model.Expired: "Expired", model.Lost: "Lost", model.Cancelled: "Cancelled",
	model.Forwarded: "Forwarded", model.Pending: "Left in the queue", model.DuplicateRuns: "Duplicate runs",
	model.OutOfOrder: "Out of order", model.LockLost: "Lock lost errors", model.Throttled: "Calls throttled",
	model.Operations: "Billed operations", model.Cost: "Cost per month",
	model.CostPerMillion: "Cost per million messages", model.SendPending: "Still being sent",
	model.PeakBacklog: "Peak backlog", model.LastRunEnd: "Processing ended at", model.Utilization: "Handlers busy",
	model.WaitMean: "Wait, mean", model.LatencyMean: "Latency, mean", model.LatencyP50: "Latency, median",
	model.LatencyP95: "Latency, p95", model.LatencyP99: "Latency, p99", model.LatencyMax: "Latency, worst",
	model.Calls: "Calls to Azure", model.Unauthorized: "Calls unauthorized", model.Logged: "Requests logged",
	model.ClaimChecks: "Claim checks", model.WorkRedone: "Work repeated", model.Reruns: "Processed again",
	model.Replies: "Replies", model.MisroutedReplies: "Replies misrouted", model.RoundTripMean: "Round trip, mean",
	model.RoundTripP99: "Round trip, p99", model.Retried: "Replaced by a retry", model.EndToEndP50: "End to end, median",
	model.EndToEndP99: "End to end, p99", model.EndToEndMax: "End to end, worst", model.PeakInstances: "Most instances",
	model.InstanceHours: "Instance hours", model.ComputeCost: "Compute per month",
}

func TestEveryMetricHasARowWithItsOwnFigure(t *testing.T) {
	var expect []string
	for _, m := range model.AllMetrics() {
		expect = append(expect, m.String()+": null")
	}
	// Each handler does three jobs before the others expire. An expectation of a metric gives it a row.
	scenario := strings.Replace(twelveJobs, "count: 12", "count: 12, timeToLive: 2500ms", 1)
	page := written(t, run(t, scenario+"\nexpect: {"+strings.Join(expect, ", ")+"}"), report.Markdown)
	figures := map[model.Metric]string{
		model.Offered: "12 |", model.Completed: "3 |", model.Expired: "**9** |", model.Lost: "0 |", model.PeakBacklog: "11 |",
		model.WaitMean: "1 s |", model.LatencyMean: "2 s |", model.LatencyMax: "3 s |",
	}
	for _, m := range model.AllMetrics() {
		require.Contains(t, rowLabels, m)
		assert.Contains(t, page, "\n| "+rowLabels[m]+" | "+figures[m])
	}
}

func TestEveryFormatSaysAtLeast(t *testing.T) {
	// Of ten messages, six are done within the minute.
	r := run(t, `
until: 1m
servicebus: {latency: 0}
queues: {jobs: {}}
producers: {source: {to: jobs, count: 10}}
consumers: {worker: {from: jobs, work: 9s}}`)
	for _, page := range pagesOf(t, r) {
		assert.Contains(t, words(page), "Median latency was 45 s and p99 at least 1 min.")
		assert.Contains(t, words(page), "Latency, p99 at least 1 min")
	}
	atLeast := documentOf(t, r).Variants[0].AtLeast
	assert.Subset(t, atLeast, []string{"latencyP99", "entities.jobs.latencyP99"})
	assert.NotContains(t, atLeast, "latencyP50")
	assert.Equal(t, "waitMean latencyMean latencyP95 latencyP99 latencyMax endToEndP99 endToEndMax", rowsOf(t, r)[0]["atLeast"])
}

func TestABurstIsPricedByTheMillion(t *testing.T) {
	burst, paced := written(t, run(t, twelveJobs), report.Markdown), written(t, run(t, twelveJobs+"\nuntil: 1m"), report.Markdown)
	assert.Contains(t, burst, "| Cost per million messages | \\$2.40 |")
	assert.NotContains(t, burst, "| Cost per month |")
	assert.Contains(t, paced, "| Cost per month | \\$9.81 |")
	assert.NotContains(t, paced, "| Cost per million messages |")
}

func TestAnEmptyRunSaysSo(t *testing.T) {
	r := run(t, "testdata/empty.yaml")
	page := written(t, r, report.Markdown)
	assert.Contains(t, page, "**No message was sent.**")
	assert.Contains(t, page, "no latency to show")
	assert.NotContains(t, page, "**Time**")
	assert.Nil(t, documentOf(t, r).Variants[0].Metrics["latencyP99"])
}

func TestTheManualGivesEachMetricsLabel(t *testing.T) {
	manual := doctest.Read(t, "metrics.md")
	for _, m := range model.AllMetrics() {
		assert.Regexp(t, "(?m)^\\|[^|]*`"+m.String()+"`[^|]*\\|[^|]* "+m.Label()+"(;| \\|)", manual)
	}
}
