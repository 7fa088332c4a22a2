package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/queuelab/sim/kit/shell"
	"example.com/queuelab/sim/report/story"
)

type explainFlags struct {
	scenarioFlags
	format textOrJSON
	trace  string
}

func newExplainCommand() *cobra.Command {
	var flags explainFlags
	cmd := &cobra.Command{
		Use:   "explain {SCENARIO | --trace FILE} [MESSAGE]",
		Short: "Tell what happened to one message, step by step",
		Long: `Tell what happened to one message: each step with its time, its cause and the
setting behind it, under every variant. Where it came to harm, the story ends
with cures, and with a command that tries each.

MESSAGE is an id, such as shop-3. Where messages share an id, ID#7 is the
seventh of them. Without one, explain picks a message of each bad fate, and the
slowest.

With --trace, the stories are those of a run that serve --trace or run --trace
recorded. Without a MESSAGE, it also names what a real program did wrong.`,
		Example: `  simulate explain orders.yaml
  simulate explain orders.yaml shop-3 --variant peek-lock
  simulate explain orders.yaml shop-3 --set queues.orders.lockDuration=5s
  simulate explain orders.yaml --format json
  simulate explain --trace run.jsonl
  simulate explain --trace run.jsonl order-7 --variant reset-1`,
		Args: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("trace") {
				return checkTraceArgs(cmd, args)
			}
			if len(args) < 1 || len(args) > 2 {
				return usageError(cmd, errors.New("explain takes a scenario, and at most one message's id"))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("trace") {
				return flags.explainTrace(cmd, args)
			}
			return flags.explain(cmd, args[0], args[1:])
		},
	}
	flags.register(cmd)
	flags.format.register(cmd)
	cmd.Flags().StringVar(&flags.trace, "trace", "", "tell the run that is recorded in `FILE`; - is standard input")
	return cmd
}

func (f *explainFlags) explain(cmd *cobra.Command, name string, ids []string) error {
	asJSON, err := f.format.isJSON()
	if err != nil {
		return err
	}
	if beginsAsTrace(name) {
		return fmt.Errorf("%s is a trace, not a scenario; use: simulate explain --trace %s", name, shell.QuoteLocal(name))
	}
	selection, err := f.load(cmd, name)
	if err != nil {
		return err
	}
	line := newProgress(cmd)
	chapters, err := selection.Explain(line.Follow(cmd.Context()), ids...)
	line.Clear()
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	switch {
	case asJSON:
		return story.WriteJSON(out, chapters)
	case len(chapters) == 0:
		_, err := fmt.Fprintln(out, "No message is sent in this scenario, so there is nothing to tell.")
		return err
	}
	return story.Write(out, chapters, story.Style{Width: textWidth(out), Color: wantsColor(out)})
}
