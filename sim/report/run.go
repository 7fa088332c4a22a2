package report

import (
	"cmp"
	"fmt"
	"io"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/page"
	"example.com/queuelab/sim/report/story"
	"example.com/queuelab/sim/study"
)

// Run is the report on one scenario's variants.
type Run struct {
	*study.Comparison
	Origin
	Settings []Setting
	Changes  []string        // PATH=VALUE for each override of the design
	Closing  string          // the last line of the text format
	Stories  []story.Chapter // for Markdown and HTML
	Index    string          // the address of an index to link back to, if there is one

	served  bool          // it was on the wall clock
	program []programJSON // of a served run, if it was judged
}

// Origin says where a report came from, so that a reader can make it again.
type Origin struct {
	Name    string // the title, if the scenario has none
	Source  string // the scenario's YAML
	Command string
}

// Setting is a setting that differs between the variants.
type Setting struct {
	Path   string
	Values []string // one for each variant; "" where it is not set
}

// Write writes the report. Text is a summary that fits a screen or two; Markdown and HTML have everything.
// All three give the situation, the finding, the figures, and then why and what to try.
func (r *Run) Write(w io.Writer, style Style) error {
	switch style.Format {
	case JSON:
		return r.writeJSON(w)
	case CSV:
		return r.writeCSV(w)
	case Text:
		return style.write(w, r.summaryPage(style.Full))
	}
	return style.write(w, r.fullPage())
}

func (r *Run) scenario() *model.Scenario { return r.Variants[0].Scenario }

func (r *Run) title() string { return cmp.Or(r.scenario().Title, r.Name) }

func (r *Run) lead() page.Lead {
	lead := page.Lead{Sentences: r.finding()}
	for _, v := range r.Variants {
		lead.Variants = append(lead.Variants, v.Scenario.Variant)
	}
	return lead
}

func (r *Run) summaryPage(full bool) *page.Page {
	vs := variantList(r.Variants)
	p := &page.Page{Title: r.title()}
	p.Add(r.situation()...)
	p.Add(r.lead())
	short := !full && r.focus().Figures != nil
	if short {
		p.Add(page.Captioned{Table: r.shortTable(), Note: r.shortNote()})
	} else {
		p.Add(metricTable(vs, summaryRows(vs, full)), r.footnote(r.methodNote()))
		if backlog := backlogChart(vs); vs.anyNonZero(overall(model.PeakBacklog)) && vs.end() > 0 {
			backlog.Caption = ""
			p.Add(backlog)
		}
		for _, instances := range instanceCharts(vs) {
			instances.Caption = ""
			p.Add(instances)
		}
	}
	p.Add(page.Prose(r.focus().Why), page.Prose(r.focus().Try))
	if !short || r.listsMissed() {
		p.Add(expectationSummary(r.Comparison)...)
	}
	p.Add(page.Paragraph(page.Plain(r.Closing)))
	return p
}

// footnote adds to a note what a table needs to say about bursts, lower bounds and transactions.
func (r *Run) footnote(note string) page.Note {
	vs := variantList(r.Variants)
	if vs.lacksCost() {
		note += " " + burstNote
	}
	if vs.isLowerBound(overall(model.LatencyMax)) {
		note += " " + lowerBoundNote
	}
	if vs.mayRollBack() {
		note += " " + rollbackNote
	}
	return page.Note(note)
}

const (
	burstNote      = "All the messages are sent at once, so there is no monthly cost; set until to get one."
	rollbackNote   = "A send that a transaction rolls back counts as failed."
	lowerBoundNote = "\"At least\" marks a time that counts messages still waiting at the end."
)

func (r *Run) fullPage() *page.Page {
	vs := variantList(r.Variants)
	p := &page.Page{Title: r.title()}
	if r.Index != "" {
		p.Back = page.Span{Text: "← All comparisons", Link: r.Index}
	}
	p.Add(r.situation()...)
	p.Add(r.lead())
	if r.focus().Figures != nil {
		p.Add(r.focusTable())
	}
	p.Add(page.Note(r.methodNote()))
	outcomes := []page.Block{page.Heading("What happened to the messages"), outcomeChart(vs)}
	if r.outcomesShowThePoint() {
		p.Add(outcomes...)
		outcomes = nil
	}
	if vs.end() > 0 {
		p.Add(page.Heading("Over time"), backlogChart(vs), throughputChart(vs, simulatedSuccesses))
	}
	for _, instances := range instanceCharts(vs) {
		p.Add(instances)
	}
	p.Add(page.Heading("Latency"), latencyChart(vs, simulatedSuccess))
	if why := r.focus().Why; why != "" {
		p.Add(page.Heading("Why"), page.Prose(why))
	}
	if try := r.focus().Try; try != "" {
		p.Add(page.Heading("What to try"), page.Prose(try))
	}
	if len(r.Settings) > 0 {
		p.Add(page.Heading("What differs"), settingsTable(vs, r.Settings))
	}
	p.Add(page.Heading("The system"))
	p.Add(diagrams(vs)...)
	p.Add(outcomes...)
	p.Add(page.Heading("Figures"), metricTable(vs, allRows(vs)), r.footnote(pricesNote(r.Prices)))
	if entities := entityRows(vs, allEntityMetrics(), maxEntities); len(entities) > 0 {
		p.Add(page.Folded{Summary: "By queue and subscription", Blocks: []page.Block{metricTable(vs, entities)}})
	}
	p.Add(differenceSection(vs, r.Prices)...)
	p.Add(expectationSection(r.Comparison)...)
	p.Add(storySection(r.Stories, len(vs) > 1)...)
	p.Add(page.Heading("Assumptions"), assumptionsNote, assumptions(vs.scenarios(), r.Prices))
	p.Add(r.reproductionSection()...)
	return p
}

func (o Origin) reproductionSection() []page.Block {
	return []page.Block{
		page.Heading("Reproduce it"),
		page.Code{Language: "sh", Text: o.Command},
		page.Folded{Summary: "The scenario", Blocks: []page.Block{page.Code{Language: "yaml", Text: o.Source}}},
	}
}

func (r *Run) methodNote() string {
	return methodNote(r.scenario().Seed, variantList(r.Variants).replications(), r.Prices)
}

func methodNote(seed uint64, replications int, prices *study.Prices) string {
	note := runsNote(seed, replications)
	if replications == 1 {
		note += "; --replications 20 adds intervals"
	}
	return note + ". " + pricesNote(prices)
}

func runsNote(seed uint64, replications int) string {
	if replications == 1 {
		return fmt.Sprintf("One run, seed %d", seed)
	}
	return fmt.Sprintf("Means of %s runs from seed %d; ± is the 95%% interval", text.Count(replications), seed)
}

func pricesNote(prices *study.Prices) string { return "Prices of " + prices.Date() + "." }
