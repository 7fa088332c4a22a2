package main

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"example.com/queuelab/quiz"
)

// version is set by the release script. Other builds report the module's version.
var version string

func newRootCommand() *cobra.Command {
	var f flags
	mode := f.newModeCommand
	root := mode("quiz", "Learn Azure Service Bus and Storage queues, from the first lesson to a mock exam",
		"  quiz          the menu, which starts with what to do next\n  quiz learn    the lessons, from where you stopped",
		(*quiz.Quiz).Menu)
	root.Version, root.SilenceErrors, root.SilenceUsage = versionText(), true, true
	root.Args = nil // Leaves cobra to suggest the command that was meant.
	root.SetFlagErrorFunc(usageError)
	f.register(root)

	var fresh bool
	exam := mode("exam", "Take a timed mock exam, or resume an interrupted one", "  quiz exam --exam ai-200 --count 40 --time 100m",
		func(q *quiz.Quiz, ctx context.Context) error { return q.Exam(ctx, fresh) })
	exam.Flags().BoolVar(&fresh, "new", false, "drop an interrupted exam and start another")
	exam.Flags().Var(&f.timeLimit, "time", "the time limit, such as 100m (default 2m a question)")
	_ = exam.RegisterFlagCompletionFunc("time", cobra.NoFileCompletions)

	var labName string
	lab := mode("lab [NAME]", "Repair a broken system", "  quiz lab      the list\n  quiz lab 1    the easiest",
		func(q *quiz.Quiz, ctx context.Context) error { return q.Lab(ctx, labName) })
	lab.Args, lab.ValidArgsFunction = cobra.MaximumNArgs(1), completeLab
	lab.PreRun = func(_ *cobra.Command, args []string) { labName = strings.Join(args, "") }

	cobra.EnableCommandSorting = false
	root.AddCommand(
		newLearnCommand(&f),
		mode("sandbox", "Send, receive, wait and crash by hand, on the simulated services",
			"  quiz sandbox --language python\n  quiz sandbox --plain < commands.txt", (*quiz.Quiz).Sandbox),
		newPlanCommand(&f),
		mode("check", "Take the module's knowledge check, with feedback on each answer", "  quiz check --exam ai-200",
			(*quiz.Quiz).Check),
		mode("practice", "Practise by topic, weakest first", "  quiz practice --topic dead-letter,lock-expiry --count 5",
			(*quiz.Quiz).Practice),
		mode("review", "Answer what is due for review", "", (*quiz.Quiz).Review),
		exam,
		mode("predict", "Say what will happen; the simulator makes the questions and the answers",
			"  quiz predict --topic lock-expiry --count 5", (*quiz.Quiz).Predict),
		lab,
		newCodeCommand(&f),
		mode("stats", "Show accuracy and coverage by topic, what is due and what to study next", "",
			func(q *quiz.Quiz, _ context.Context) error { return q.Stats() }),
		newLookupCommand(&f),
		newExportCommand(&f), newValidateCommand(&f), newSchemaCommand(),
	)
	return root
}

// newModeCommand makes a command that takes no arguments, and runs on the learner's progress.
func (f *flags) newModeCommand(use, short, example string, run func(*quiz.Quiz, context.Context) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Example: example,
		Args: noArguments, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			q, err := f.newQuiz(cmd)
			if err != nil {
				return err
			}
			return run(q, cmd.Context())
		},
	}
}

func completeLab(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return quiz.Labs(), cobra.ShellCompDirectiveNoFileComp
}

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return usageError(cmd, fmt.Errorf("unexpected argument %q; give a topic with --topic, and a bank with --bank", args[0]))
	}
	return nil
}

func versionText() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// usageError adds a pointer to the help to a mistake on the command line.
func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nSee '%s --help'", err, cmd.CommandPath())
}
