package command

import (
	"context"
	"fmt"
	"slices"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/report"
	"example.com/queuelab/sim/report/story"
	"example.com/queuelab/sim/study"
)

// Run runs the variants, and gathers what a report in that format shows.
func (s *Selection) Run(ctx context.Context, options study.Options, format report.Format) (*report.Run, error) {
	var search *story.Search
	if format == report.HTML || format == report.Markdown {
		search = story.NewSearch(s.Variants, s.Variants[0].Seed)
		options.Overhear = search.Listener
	}
	comparison, err := study.Compare(ctx, s.Variants, options)
	if err != nil {
		return nil, err
	}
	run := &report.Run{Comparison: comparison, Origin: s.origin("run", nil), Closing: placeInCourse(s.request.Name)}
	for _, o := range s.request.Overrides {
		if scenarios.ChangesDesign(o) {
			run.Changes = append(run.Changes, o.Path+"="+o.Value)
		}
	}
	if format != report.JSON && format != report.CSV {
		run.Settings = s.differences()
	}
	if search != nil {
		run.Stories, err = search.Pick(ctx)
	}
	return run, err
}

func (s *Selection) origin(verb string, args []string) report.Origin {
	args = slices.Concat(args, flagArgs("--prices", s.request.PricesPath))
	return report.Origin{Name: s.file.Name, Source: s.file.Source, Command: s.CommandLine(verb, args...)}
}

// differences lists the settings that are not the same in all the variants.
func (s *Selection) differences() (settings []report.Setting) {
	indexOf := map[string]int{}
	for v, name := range s.names {
		for _, setting := range s.file.Settings(name, s.request.Overrides...) {
			if _, ok := indexOf[setting.Path]; !ok {
				indexOf[setting.Path] = len(settings)
				settings = append(settings, report.Setting{Path: setting.Path, Values: make([]string, len(s.names))})
			}
			settings[indexOf[setting.Path]].Values[v] = setting.Value
		}
	}
	return slices.DeleteFunc(settings, func(s report.Setting) bool { return slices.Min(s.Values) == slices.Max(s.Values) })
}

// DescribeVariants says, by name, in which settings each variant differs from the others.
func (s *Selection) DescribeVariants() map[string]string {
	settings, described := s.differences(), map[string]string{}
	for i, v := range s.Variants {
		described[v.Variant] = report.DescribeSettings(settings, i)
	}
	return described
}

// Missed is an error which says that a command worked, but that its result misses an expectation or a requirement.
type Missed string

func (m Missed) Error() string { return string(m) }

// CheckExpectations returns a [Missed] that names the first expectation that the run missed, or nil.
func (s *Selection) CheckExpectations(run *report.Run) error {
	for _, v := range run.Variants {
		i := slices.IndexFunc(v.Checks, func(c study.Check) bool { return !c.OK })
		if i < 0 {
			continue
		}
		message := fmt.Sprintf("variant %s missed %s %s", v.Scenario.Variant, v.Checks[i].Metric, v.Checks[i].Text)
		if more := run.Missed() - 1; more > 0 {
			message += ", and " + text.Plural(more, "more expectation") + " failed"
		}
		if s.request.hasSets() {
			message += "\nThat may be what you meant: --set changes the scenario that the expectations were written for."
		}
		return Missed(message)
	}
	return nil
}
