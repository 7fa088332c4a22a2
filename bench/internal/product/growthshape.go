package product

import (
	"context"
	"fmt"
	"io"
	"strings"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/command"
	"example.com/queuelab/sim/report"
	"example.com/queuelab/sim/study"
)

// GrowthShape is a scenario in which two things grow together, such as faults and messages. If each of the one visits all of
// the other, ten times the size takes a hundred times as long. Its file grows too, so all of a command is timed.
type GrowthShape struct {
	Name   string
	Size   int // The smaller of the two sizes compared; the other is ten times it.
	format report.Format
	yaml   func(size int) string
}

// Job returns the shape's scenario at a size.
func (s GrowthShape) Job(size int) Job { return Job{fmt.Sprintf("%s=%d", s.Name, size), s.yaml(size)} }

// Run does what simulate run does with one of the shape's jobs: it loads it, runs it, writes the report and looks for warnings.
// It fails if an expectation is missed.
func (s GrowthShape) Run(job Job) error {
	file, err := scenarios.Parse(job.Name, []byte(job.YAML))
	if err != nil {
		return err
	}
	selection, err := command.Select(file, command.Request{Name: job.Name})
	if err != nil {
		return err
	}
	if err := selection.Resolve(); err != nil {
		return err
	}
	run, err := selection.Run(context.Background(), study.Options{}, s.format)
	if err != nil {
		return err
	}
	if err := run.Write(io.Discard, report.Style{Format: s.format}); err != nil {
		return err
	}
	selection.MentionWarnings(io.Discard)
	return selection.CheckExpectations(run)
}

// items writes an item of a list or a map for each number from 1 to count, which takes the place of each # in it.
func items(count int, item string) string {
	all := make([]string, count)
	for i := range all {
		all[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i+1))
	}
	return strings.Join(all, ",\n    ")
}
