package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"example.com/queuelab/quiz"
	"example.com/queuelab/scenarios/course"
)

func newLearnCommand(f *flags) *cobra.Command {
	var (
		cmd    *cobra.Command
		folder string
		list   bool
	)
	const example = `  quiz learn                   from where you stopped
  quiz learn 5 --lang th       one lesson, with its closing lines in Thai
  quiz learn --export lessons  all of them as Markdown pages`
	cmd = f.newModeCommand("learn [LESSON]", "Take the lessons, from nothing to the knowledge check", example,
		func(q *quiz.Quiz, ctx context.Context) error {
			name, exports := strings.Join(cmd.Flags().Args(), " "), cmd.Flags().Changed("export")
			switch {
			case name != "" && (exports || list):
				return usageError(cmd, errors.New("--export and --list are for all lessons; leave out the lesson"))
			case exports && folder == "":
				return usageError(cmd, errors.New("--export needs a folder"))
			case exports:
				return q.ExportLessons(folder)
			case list:
				return q.ListLessons()
			}
			return q.Learn(ctx, name)
		})
	cmd.Args, cmd.ValidArgsFunction = cobra.ArbitraryArgs, cobra.FixedCompletions(course.IDs(), cobra.ShellCompDirectiveNoFileComp)
	cmd.Flags().StringVar(&folder, "export", "", "write the lessons to this `folder`, as Markdown pages")
	cmd.Flags().BoolVar(&list, "list", false, "list the lessons, and which are finished")
	cmd.MarkFlagsMutuallyExclusive("export", "list")
	_ = cmd.MarkFlagDirname("export")
	return cmd
}

func newPlanCommand(f *flags) *cobra.Command {
	var (
		cmd  *cobra.Command
		days int
	)
	cmd = f.newModeCommand("plan", "Lay out the days until your exam",
		"  quiz plan --days 7\n  quiz plan           the same exam, on a later day",
		func(q *quiz.Quiz, _ context.Context) error {
			if cmd.Flags().Changed("days") {
				return q.Plan(&days)
			}
			return q.Plan(nil)
		})
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			return usageError(cmd, errors.New("give the days until your exam with --days, as in --days 7"))
		}
		return nil
	}
	cmd.Flags().IntVar(&days, "days", 0, "the days until your exam; its date is remembered")
	_ = cmd.RegisterFlagCompletionFunc("days", cobra.NoFileCompletions)
	return cmd
}
