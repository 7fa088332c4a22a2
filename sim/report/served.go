package report

import (
	"io"
	"slices"
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/page"
	"example.com/queuelab/sim/report/mistake"
	"example.com/queuelab/sim/report/story"
	"example.com/queuelab/sim/study"
)

// Served is the report on a run on the wall clock. It learns from the run's events as they happen, and its memory does not
// grow with the number of messages. After a reset, it is about the new run.
type Served struct {
	scenario *model.Scenario
	runs     int
	system   *servedSystem
	stories  *story.Picker
	finder   mistake.Finder
}

// NewServed returns a report that has had no event. The scenario gives the title and the expectations.
func NewServed(scenario *model.Scenario) *Served { return &Served{scenario: scenario} }

// Observe takes the next event.
func (s *Served) Observe(e model.Event) {
	if e.Kind == model.EventStart {
		s.runs++
		s.system, s.stories = newServedSystem(), story.NewPicker()
	}
	s.system.observe(&e)
	s.stories.Observe(e)
	s.finder.Observe(e)
}

// WriteServedJSON writes the figures of a run on the wall clock, in the shape that a simulated run's have. The scenario
// gives the title and the expectations.
func WriteServedJSON(w io.Writer, scenario *model.Scenario, result *model.Result) error {
	return servedRun(scenario, result).writeJSON(w)
}

func servedRun(scenario *model.Scenario, result *model.Result) *Run {
	r := &Run{Comparison: study.Served(scenario, result), Origin: Origin{Name: "A served run"}, served: true}
	r.scenario().Focus = model.Focus{} // Its words are about the simulated clients.
	return r
}

// Write writes the report, once the run is over.
func (s *Served) Write(w io.Writer, style Style, result *model.Result) error {
	r, found := servedRun(s.scenario, result), s.finder.Findings(result)
	if style.Format == JSON || style.Format == CSV {
		r.program = []programJSON{programOf(r.scenario().Variant, found)}
		return r.Write(w, style)
	}
	r.scenario().Variant = "this run" // as charts and tables name it
	vs, lead := variantList(r.Variants), r.lead()
	if n := len(found.Mistakes); n > 0 {
		lead.Sentences = slices.Insert(lead.Sentences, 0, "The program made "+text.Plural(n, "mistake")+".")
	}
	p := &page.Page{Title: r.title()}
	p.Add(page.Paragraph(page.Plain(s.situation(result.End))), lead)
	p.Add(findingSection("What the program did wrong", found.Mistakes)...)
	p.Add(faultSection(found.Faults)...)
	p.Add(findingSection("Notes", found.Notes)...)
	p.Add(expectationSection(r.Comparison)...)
	if vs.anyNonZero(overall(model.Offered)) {
		p.Add(page.Heading("What happened to the messages"), outcomeChart(vs))
		p.Add(page.Heading("Over time"), s.system.onWallClock(backlogChart(vs)),
			s.system.onWallClock(throughputChart(vs, s.system.successes())))
		p.Add(page.Heading("Latency"), latencyChart(vs, s.system.success()))
	}
	p.Add(page.Heading("Figures"), metricTable(vs, allRows(vs)), s.footnote(vs))
	if entities := entityRows(vs, allEntityMetrics(), maxEntities); len(entities) > 0 {
		p.Add(page.Folded{Summary: "By queue and subscription", Blocks: []page.Block{metricTable(vs, entities)}})
	}
	p.Add(s.system.section()...)
	p.Add(storySection(s.stories.End(result.End, examplesOf(found)...), false)...)
	p.Add(page.Heading("Assumptions"), assumptionsNote, s.system.assumptions())
	return style.write(w, p)
}

func (s *Served) situation(end time.Duration) string {
	about := "This was a real run on the wall clock, with simulate serve. It lasted " + text.Duration(end.Round(time.Millisecond))
	if s.system.skipped > 0 {
		about += ", of which " + text.Duration(s.system.skipped) + " was skipped"
	}
	about += ". Its times come from that computer and its programs, and not from Azure."
	if names := s.system.simulated(); len(names) > 0 {
		about += " QueueLab played " + listFew(names, "and") + "."
	}
	if s.system.IsReal(model.RealClients) {
		about += " All real clients have the name " + quoted(model.RealClients) + "."
	}
	if s.runs > 1 {
		about += " The services were reset " + text.Times(s.runs-1) + ", and this report is about the run after the last reset."
	}
	return about
}

func (s *Served) footnote(vs variantList) page.Note {
	note := s.system.workNote() + "There is no cost, since one run of a program says little about a month."
	if vs.isLowerBound(overall(model.LatencyMax)) {
		note += " " + lowerBoundNote
	}
	return page.Note(note)
}
