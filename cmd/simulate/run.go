package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"example.com/queuelab/scenarios/command"
	"example.com/queuelab/sim/kit/shell"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report"
	"example.com/queuelab/sim/study"
)

type runFlags struct {
	studyFlags
	trace, log string
	full       bool
}

func newRunCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run SCENARIO",
		Short: "Run a scenario and compare its variants",
		Long: `Run each variant of a scenario on the same arrivals and work, and compare them.
SCENARIO is a name from simulate list, a YAML file, or - for standard input.
It exits with 1 if one of the scenario's expectations is missed.`,
		Example: `  simulate run fifo
  simulate run fifo --full
  simulate run fifo --replications 20 -o fifo.html
  simulate run receive-modes --variant peek-lock --set queues.orders.lockDuration=5m
  simulate run mine.yaml --format json --trace events.jsonl`,
		Args: oneScenario,
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	flags.registerAllFormats(cmd)
	cmd.Flags().BoolVar(&flags.full, "full", false, "show all the figures, not only those that the scenario is about")
	cmd.Flags().StringVar(&flags.trace, "trace", "", "write every event to `FILE`, as JSON Lines")
	cmd.Flags().StringVar(&flags.log, "log", "", "write Storage's request log to `FILE`, as JSON Lines")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, name string) error {
	style, err := f.style(cmd)
	if err != nil {
		return err
	}
	style.Full = f.full
	prices, err := readPrices(f.prices)
	if err != nil {
		return err
	}
	selection, err := f.load(cmd, name)
	if err != nil {
		return err
	}
	if err := cmp.Or(f.refuseOverwriting(name, f.output, f.trace, f.log), f.checkOutputs(selection.Variants)); err != nil {
		return err
	}
	out, err := createOutput(cmd, f.output)
	if err != nil {
		return err
	}
	run, err := f.record(cmd, selection, prices, style.Format)
	if err != nil {
		return err
	}
	// A program reads a trace or log on standard output, so no report may follow it there.
	if !isStandardStream(f.output) || f.trace != "-" && f.log != "-" {
		err = cmp.Or(run.Write(out, style), out.commit())
	}
	if err != nil && !shell.IsClosedPipe(err) {
		return err
	}
	selection.MentionWarnings(cmd.ErrOrStderr())
	return selection.CheckExpectations(run)
}

func (f *runFlags) checkOutputs(variants []*model.Scenario) error {
	if f.log != "" && !slices.ContainsFunc(variants, func(s *model.Scenario) bool { return s.Storage.Logging }) {
		return errors.New("--log has nothing to write: as on Azure, logging is off until you turn it on; " +
			"add --set storage.logging=true")
	}
	return refuseSharedOutput(f.output, f.trace, f.log)
}

// record runs the variants, and writes the trace and the log meanwhile. A failure to write stops the run.
func (f *runFlags) record(cmd *cobra.Command, s *command.Selection, prices *study.Prices, format report.Format) (*report.Run, error) {
	ctx, cancel := context.WithCancelCause(cmd.Context())
	defer cancel(nil)
	var writers [2]io.Writer
	var outputs []*output
	for i, path := range []string{f.trace, f.log} {
		if path == "" {
			continue
		}
		out, err := createOutput(cmd, path)
		if err != nil {
			return nil, err
		}
		out.onError = cancel
		writers[i], outputs = out, append(outputs, out)
	}
	line := newProgress(cmd)
	options := study.Options{Prices: prices, Progress: line.Update}
	report.Record(&options, writers[0], writers[1])
	run, err := s.Run(line.Follow(ctx), options, format)
	line.Clear()
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return run, commitAll(outputs)
}
