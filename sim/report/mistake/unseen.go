package mistake

import (
	"fmt"
	"slices"
	"time"

	"example.com/queuelab/sim/model"
)

// A broker cannot see finished work. This file says so when it matters, and shows how a program reports it.

func (f *Finder) noteCompletion(m *message, d *delivery, at time.Duration) {
	in := m.in
	in.completions++
	in.lastCompleted = example{in, m.id, m.offer}
	f.trouble.life.lastCompletion = completion{in.lastCompleted, d.at, at, d.state == taken}
	if first := &m.deliveries[0]; first != d && first.state != givenBack && first.excuse != noExcuse {
		in.cameAgain = in.lastCompleted
	}
}

// mayHaveCompletedFirst is for a life that a crash has ended. A quick program that was idle looks the same.
func (l *life) mayHaveCompletedFirst() bool {
	c := &l.lastCompletion
	return c.taken || l.heldAtEnd == 0 && l.endedAt-c.at > c.at-c.deliveredAt
}

// unreported returns the first entity that fits, or nil. It returns nil too if the program has reported any work.
func (f *Finder) unreported(fits func(*entity) bool) *entity {
	i := slices.IndexFunc(f.entities, fits)
	if i < 0 || slices.ContainsFunc(f.entities, func(in *entity) bool { return in.reports > 0 }) {
		return nil
	}
	return f.entities[i]
}

func hasCompletions(in *entity) bool { return in.completions > 0 }

func (f *Finder) expectNeedsReports() bool {
	isOfWork := func(e model.Expectation) bool { return e.Metric == model.Lost || e.Metric == model.DuplicateRuns }
	return slices.ContainsFunc(f.run.Expect, isOfWork) && f.unreported(hasCompletions) != nil
}

// explainUnseenWork gives one note at most, for the strongest reason that there is to report work.
func (f *Finder) explainUnseenWork() []Finding {
	note := Finding{Kind: WorkNotSeen}
	var about example
	crashed, again := f.trouble.crashed, f.unreported(func(in *entity) bool { return in.cameAgain.in != nil })
	switch {
	case crashed != nil && crashed.lastCompletion.in.reports == 0:
		about = crashed.lastCompletion.example
		explainCrash(crashed, &note)
	case again != nil:
		about, note.Title = again.cameAgain, "A broker cannot see finished work, so some may have been done twice."
		note.Evidence = fmt.Sprintf("%s came again after a fault (%s).", about.name(), about.on("SB-RECV-4", "SQ-VIS-6"))
	case f.expectNeedsReports():
		about, note.Title = f.unreported(hasCompletions).lastCompleted, "A broker cannot see finished work, and the expectations are about it."
		note.Evidence = fmt.Sprintf("%s was %s, but its work may have been lost, or done twice.", about.name(), about.on("completed", "deleted"))
	default:
		return nil
	}
	note.Count = about.in.completions
	note.setExample(about)
	note.Cure = "To know, add this line at the end of the work. In any other language, POST the same JSON."
	note.Code = about.code(reportCode, storageReportCode)
	return []Finding{note}
}

func explainCrash(crashed *life, note *Finding) {
	c := &crashed.lastCompletion
	sinceCompletion := brief(crashed.endedAt - c.at)
	note.Title = "A broker cannot see finished work, so the crash may have lost some."
	if c.taken {
		note.Evidence = fmt.Sprintf("%s was removed as it was received (SB-RECV-2), %s before the crash. If its work was not done by then, "+
			"it is lost. Use peek-lock, and complete after the work.", c.name(), sinceCompletion)
	} else {
		complete := c.on("complete", "delete")
		note.Evidence = fmt.Sprintf("%s was %sd %s after it was received, and the crash came %s later. ",
			c.name(), complete, brief(c.at-c.deliveredAt), sinceCompletion)
		if crashed.mayHaveCompletedFirst() {
			note.Title = fmt.Sprintf("If the program %ss a message before its work, the crash lost that work.", complete)
			note.Evidence += "No message was unsettled then, so none comes again. "
		}
		note.Evidence += fmt.Sprintf("A program is safe only if it does the work first, and %ss the message after it (%s).",
			complete, c.on("SB-RECV-4", "SQ-VIS-6"))
	}
	if c.example == c.in.lastCompleted { // It has had no later chance to report.
		note.Evidence += " If the program has the line below already, the crash came before it, and the work is lost."
	}
}
