package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/kit/suggest"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/mistake"
	"example.com/queuelab/sim/report/story"
	"example.com/queuelab/sim/report/trace"
)

// Explanation is what a trace has to tell.
type Explanation struct {
	Notes []string // about the trace itself
	parts []explained
}

// explained is the stories of some runs, or the stories and findings of one served run.
type explained struct {
	chapters []story.Chapter
	variant  string // "" if there are no findings
	findings mistake.Findings
}

// ExplainTrace tells the story of each message, in the runs of these names, or with none in all. With no ids, it picks
// the messages. The runs of a simulation are variants, and are told side by side. Those that resets divide have nothing
// in common, so each is judged by itself, and with no names only the last.
func ExplainTrace(ctx context.Context, file *trace.File, variants []string, ids ...string) (*Explanation, error) {
	runs, err := selectRuns(file.Runs, variants)
	if err != nil {
		return nil, err
	}
	x := &Explanation{}
	if runs[0].Served && len(ids) == 0 && len(variants) == 0 {
		runs = x.lastServed(runs)
	}
	if slices.ContainsFunc(runs, func(run *trace.Run) bool { return !run.Ended }) {
		x.Notes = append(x.Notes, "The trace has no end: its run is still going on, or its writer was killed. "+
			"So the run ends here at its last whole line.")
	}
	switch {
	case len(ids) > 0:
		err = x.tell(ctx, runs, ids)
	case runs[0].Served:
		err = x.judge(ctx, runs)
	default:
		x.parts = make([]explained, 1)
		x.parts[0].chapters, err = story.PickFrom(ctx, sourcesOf(runs))
	}
	return x, err
}

func sourcesOf(runs []*trace.Run) (sources []sim.Source) {
	for _, run := range runs {
		sources = append(sources, run)
	}
	return sources
}

func (x *Explanation) tell(ctx context.Context, runs []*trace.Run, ids []string) error {
	for _, id := range ids {
		chapter, err := story.TellFrom(ctx, sourcesOf(runs), id)
		if err != nil {
			return err
		}
		if runs[0].Served { // Each test of a suite has messages of its own.
			chapter.Stories = slices.DeleteFunc(chapter.Stories, func(s story.Story) bool { return len(s.Parts) == 0 })
		}
		x.parts = append(x.parts, explained{chapters: []story.Chapter{chapter}})
	}
	return nil
}

func (x *Explanation) judge(ctx context.Context, runs []*trace.Run) error {
	for _, run := range runs {
		findings, err := findMistakes(ctx, run)
		if err != nil {
			return err
		}
		chapters, err := story.PickFrom(ctx, []sim.Source{run}, examplesOf(findings)...)
		if err != nil {
			return err
		}
		x.parts = append(x.parts, explained{chapters, run.Variant, findings})
	}
	return nil
}

func findMistakes(ctx context.Context, run *trace.Run) (found mistake.Findings, err error) {
	var finder mistake.Finder
	tally := sim.NewTally()
	stream, err := run.Open(func(e model.Event) {
		tally.Add(e)
		finder.Observe(e)
	})
	if err != nil {
		return found, err
	}
	if err := errors.Join(stream.RunUntil(ctx, model.Never), stream.Close()); err != nil {
		return found, err
	}
	result, err := tally.Result(stream.Now())
	if err != nil {
		return found, fmt.Errorf("the trace has been changed: %w", err)
	}
	return finder.Findings(result), nil
}

// selectRuns takes names in any letter case, and several to an item with commas between.
func selectRuns(all []*trace.Run, variants []string) (runs []*trace.Run, err error) {
	if len(variants) == 0 {
		return all, nil
	}
	names := runNames(all)
	for _, item := range variants {
		wanted := []string{item}
		if !slices.Contains(names, item) {
			wanted = strings.Split(item, ",")
		}
		for _, name := range wanted {
			i := slices.Index(names, name)
			if i < 0 {
				i = slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, strings.TrimSpace(name)) })
			}
			if i < 0 {
				return nil, fmt.Errorf("the trace has no variant %q; %s", name, suggest.Fix(name, names))
			}
			if !slices.Contains(runs, all[i]) {
				runs = append(runs, all[i])
			}
		}
	}
	return runs, nil
}

func runNames(runs []*trace.Run) (names []string) {
	for _, run := range runs {
		names = append(names, run.Variant)
	}
	return names
}

// lastServed picks the last run in which a message was sent.
func (x *Explanation) lastServed(runs []*trace.Run) []*trace.Run {
	used := slices.DeleteFunc(slices.Clone(runs), func(run *trace.Run) bool { return !run.HasMessages })
	if len(used) == 0 {
		return runs[len(runs)-1:]
	}
	if others := runNames(used[:len(used)-1]); len(others) > 0 {
		x.Notes = append(x.Notes, fmt.Sprintf("Resets divide this trace into %s with messages, and this is the last. "+
			"With --variant it can be %s.", text.Plural(len(used), "run"), listFew(others, "or")))
	}
	return used[len(used)-1:]
}

// Write prints the explanation for a terminal. The findings come last, where they stay in view.
func (x *Explanation) Write(w io.Writer, style story.Style) error {
	var b strings.Builder
	for i, part := range x.parts {
		if i > 0 {
			b.WriteString("\n\n")
		}
		if len(part.chapters) == 0 {
			b.WriteString("No message is sent in this run, so there is no story to tell.\n")
		}
		_ = story.Write(&b, part.chapters, style) // A Builder does not fail.
		b.WriteString(part.findings.Text(cmp.Or(style.Width, math.MaxInt)))
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// WriteJSON prints the explanation as one JSON object.
func (x *Explanation) WriteJSON(w io.Writer) error {
	var chapters []story.Chapter
	var program []programJSON
	for _, part := range x.parts {
		chapters = append(chapters, part.chapters...)
		if part.variant != "" {
			program = append(program, programOf(part.variant, part.findings))
		}
	}
	return writeJSON(w, struct {
		story.Document
		Program []programJSON `json:"program,omitempty"`
	}{story.DocumentOf(chapters), program})
}
