package mistake

import (
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// Kind is a kind of finding.
type Kind string

// The mistakes, the most harmful first.
const (
	CompletedEarly       Kind = "completed-early"
	LostWhenTaken        Kind = "receive-and-delete"
	NeverReported        Kind = "never-reported"
	NeverSettled         Kind = "never-settled"
	Prefetched           Kind = "prefetched"
	SettledLate          Kind = "settled-late"
	LockExpired          Kind = "lock-expired"
	StaleReceipt         Kind = "stale-receipt"
	WorkedTwice          Kind = "worked-twice"
	ConnectionPerMessage Kind = "connection-per-message"
)

// The notes, which blame nobody.
const (
	WorkNotSeen     Kind = "work-not-seen"
	RepeatedByFault Kind = "repeated-by-fault"
	LeftUnsettled   Kind = "left-unsettled"
)

// Finding is one kind of thing that happened on one service. Its text is plain, and has the program's own ids and names.
type Finding struct {
	Kind  Kind
	Count int // of messages

	// The example.
	Entity, Message string
	Offer           uint64

	Title, Evidence, Cure string
	Code                  []Code
}

// Findings is what a run has shown. Its size does not grow with the run.
type Findings struct {
	Faults          []string // what happened, in a sentence or two each
	Mistakes, Notes []Finding
	// ExpectNeedsReports says that an expectation is about lost or repeated work, and that the program has reported none.
	ExpectNeedsReports bool
}

// Findings judges the run so far, and changes nothing. The result is that of the same events.
func (f *Finder) Findings(result *model.Result) (found Findings) {
	for _, x := range f.faults {
		found.Faults = append(found.Faults, x.describe())
	}
	found.Faults = append(found.Faults, f.describeMissingFaults(result.End)...)
	found.ExpectNeedsReports = f.expectNeedsReports()
	cases := f.cases(result)
	for _, kind := range []Kind{
		CompletedEarly, LostWhenTaken, NeverReported, NeverSettled, Prefetched, SettledLate, LockExpired, StaleReceipt, WorkedTwice,
		ConnectionPerMessage,
	} {
		found.Mistakes = append(found.Mistakes, cases.explain(kind)...)
	}
	found.Notes = slices.Concat(f.explainUnseenWork(), cases.explain(RepeatedByFault), cases.explain(LeftUnsettled))
	return found
}

// Text writes the findings in lines of this width, each part after an empty line. It is empty if there are none.
func (fs Findings) Text(width int) string {
	var out strings.Builder
	say := func(lead, paragraph string) {
		for _, line := range text.Wrap(text.Safe(paragraph), width-len(lead)) {
			out.WriteString(lead + line + "\n")
			lead = text.Repeat(" ", len(lead))
		}
	}
	if len(fs.Faults) > 0 {
		out.WriteString("\nFaults\n")
	}
	for _, fault := range fs.Faults {
		say("  ", fault)
	}
	write := func(label string, findings []Finding) {
		for _, f := range findings {
			out.WriteString("\n")
			say(label, f.Title)
			say("  ", f.Evidence)
			say("  ", f.Cure)
			for _, code := range f.Code {
				code.write(&out)
			}
		}
	}
	write("Mistake: ", fs.Mistakes)
	write("Note: ", fs.Notes)
	return out.String()
}
