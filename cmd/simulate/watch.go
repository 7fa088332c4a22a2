package main

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/watch"
)

type watchFlags struct {
	scenarioFlags
	at      string
	message string
	speed   float64
	paused  bool
}

func newWatchCommand() *cobra.Command {
	var flags watchFlags
	cmd := &cobra.Command{
		Use:   "watch SCENARIO",
		Short: "Play a run in the terminal",
		Long: `Play a run in the terminal, two variants side by side on one clock.

It opens on the problem beside its fix, or on the first two that --variant
names. It follows one message slowly through the event that matters, and passes
quickly through the time before it.

Space pauses, the arrows step, n jumps to the next notable event, c crashes a
worker, s tells a message's story, ? lists all keys and q quits.`,
		Example: `  simulate watch orders.yaml
  simulate watch orders.yaml --variant peek-lock --variant storage
  simulate watch orders.yaml --at 2m --speed 1 --paused`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageError(cmd, errors.New("watch takes one scenario"))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return flags.watch(cmd, args[0]) },
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&flags.at, "at", "0", "start at this `time` of the run, such as 1m30s")
	cmd.Flags().Float64Var(&flags.speed, "speed", 0, "simulated `seconds` a second (default: automatic)")
	cmd.Flags().StringVar(&flags.message, "message", "", "follow the message with this `ID`")
	cmd.Flags().BoolVar(&flags.paused, "paused", false, "start paused")
	return cmd
}

func (f *watchFlags) watch(cmd *cobra.Command, name string) error {
	at, err := units.ParseDuration(f.at)
	if err != nil {
		return usageError(cmd, fmt.Errorf("--at: %w", err))
	}
	if cmd.Flags().Changed("speed") && (!(f.speed > 0) || math.IsInf(f.speed, 0)) {
		return usageError(cmd, errors.New("--speed must be a number above 0; 1 is real time"))
	}
	selection, err := f.load(cmd, name)
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	screen, err := openScreen(out, "watch", "To read what happens instead, try:\n  "+selection.CommandLine("explain"))
	if err != nil {
		return err
	}
	defer screen.Fini()
	return watch.Play(cmd.Context(), screen, selection.Variants, watch.Options{
		Seed: selection.Variants[0].Seed, Color: wantsColor(out), Paused: f.paused, At: at, Speed: f.speed,
		Message: strings.TrimSpace(f.message), InOrder: len(f.variants) > 0, AddCommands: selection.AddCommands,
		Settings: selection.DescribeVariants(),
	})
}
