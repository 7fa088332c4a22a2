package report

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/kit/suggest"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/report/story"
	"example.com/queuelab/sim/report/trace"
)

// Explanation is what a trace has to tell.
type Explanation struct {
	Chapters []story.Chapter
	Notes    []string // about the trace itself
}

// ExplainTrace tells the story of each message, in the runs of these names, or with none in all. With no ids, it picks
// the messages. The runs of a simulation are variants, and are told side by side. Those that resets divide have nothing
// in common, so it picks among the messages of the last.
func ExplainTrace(ctx context.Context, file *trace.File, variants []string, ids ...string) (*Explanation, error) {
	runs, err := selectRuns(file.Runs, variants)
	if err != nil {
		return nil, err
	}
	x := &Explanation{}
	if runs[0].Served && len(ids) == 0 && len(variants) == 0 {
		runs = x.lastServed(runs)
	}
	var sources []sim.Source
	for _, run := range runs {
		sources = append(sources, run)
		if !run.Ended {
			x.Notes = append(x.Notes, "The trace has no end: its run is still going on, or its writer was killed. "+
				"So the run ends here at its last whole line.")
		}
	}
	if len(ids) == 0 {
		x.Chapters, err = story.PickFrom(ctx, sources)
	}
	for _, id := range ids {
		chapter, err := story.TellFrom(ctx, sources, id)
		if err != nil {
			return nil, err
		}
		x.Chapters = append(x.Chapters, chapter)
	}
	for i := range x.Chapters {
		if c := &x.Chapters[i]; runs[0].Served {
			c.Stories = slices.DeleteFunc(c.Stories, func(s story.Story) bool { return len(s.Parts) == 0 })
		}
	}
	return x, err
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

// Write prints the explanation for a terminal.
func (x *Explanation) Write(w io.Writer, style story.Style) error {
	return story.Write(w, x.Chapters, style)
}

// WriteJSON prints the explanation as one JSON object.
func (x *Explanation) WriteJSON(w io.Writer) error {
	return story.WriteJSON(w, x.Chapters)
}
