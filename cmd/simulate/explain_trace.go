package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"example.com/queuelab/sim/report"
	"example.com/queuelab/sim/report/story"
	"example.com/queuelab/sim/report/trace"
)

func checkTraceArgs(cmd *cobra.Command, args []string) error {
	switch flags := cmd.Flags(); {
	case len(args) > 1:
		return usageError(cmd, errors.New("with --trace, explain takes no scenario, and at most one message's id"))
	case flags.Changed("set") || flags.Changed("seed"):
		return usageError(cmd, errors.New("a trace is a run that is over, so --set and --seed cannot change it"))
	case cmd.Flag("trace").Value.String() == "":
		return usageError(cmd, errors.New("--trace needs the name of a file"))
	}
	return nil
}

func (f *explainFlags) explainTrace(cmd *cobra.Command, ids []string) error {
	asJSON, err := f.format.isJSON()
	if err != nil {
		return err
	}
	name, input := "standard input", cmd.InOrStdin()
	if f.trace != "-" {
		opened, err := os.Open(f.trace)
		if err != nil {
			return fileError("read", f.trace, err)
		}
		defer opened.Close()
		name, input = f.trace, opened
	}
	file, err := trace.Open(name, input)
	if err != nil {
		return err
	}
	defer file.Close()
	line := newProgress(cmd)
	explanation, err := report.ExplainTrace(line.Follow(cmd.Context()), file, f.variants, ids...)
	line.Clear()
	if err != nil {
		return err
	}
	writeNotes(cmd.ErrOrStderr(), explanation.Notes)
	out := cmd.OutOrStdout()
	if asJSON {
		return explanation.WriteJSON(out)
	}
	return explanation.Write(out, story.Style{Width: textWidth(out), Color: wantsColor(out)})
}
