package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/queuelab/quiz"
)

var codeFlags = []struct {
	name, usage string
	action      quiz.CodeAction
}{
	{"list", "list the exercises, and which are solved", quiz.ListCode},
	{"once", "run the exercise once; the exit code is 0 if it passes, and 1 if not", quiz.RunCodeOnce},
	{"all", "run every exercise once; the exit code is 0 if all pass, and 1 if not", quiz.RunAllCode},
	{"hint", "print the exercise's next hint", quiz.PrintHint},
	{"solution", "print a solution of the exercise", quiz.PrintSolution},
}

func newCodeCommand(f *flags) *cobra.Command {
	const example = `  quiz code init exercises --language python   write the programs to a folder
  quiz code                                    run the next unsolved one, and again on each save
  quiz code 3                                  one exercise, by its number or its name
  quiz code exercises --all                    run every one, for a script`
	var cmd *cobra.Command
	cmd = f.newModeCommand("code [FOLDER] [EXERCISE]", "Repair small C# or Python programs that use Azure's SDKs", example,
		func(q *quiz.Quiz, ctx context.Context) error {
			action := quiz.WatchCode
			for _, flag := range codeFlags {
				if isSet, _ := cmd.Flags().GetBool(flag.name); isSet {
					action = flag.action
				}
			}
			return q.Code(ctx, action, cmd.Flags().Args()...)
		})
	cmd.Args, cmd.ValidArgsFunction = codeArguments, cobra.FixedCompletions(quiz.CodeExercises(), cobra.ShellCompDirectiveDefault)
	var names []string
	for _, flag := range codeFlags {
		cmd.Flags().Bool(flag.name, false, flag.usage)
		names = append(names, flag.name)
	}
	cmd.MarkFlagsMutuallyExclusive(names...)
	cmd.AddCommand(newCodeInitCommand(f))
	return cmd
}

func codeArguments(cmd *cobra.Command, args []string) error {
	for _, flag := range codeFlags {
		if len(args) > 0 && args[0] == flag.name {
			return usageError(cmd, fmt.Errorf("write --%s, or ./%[1]s for a folder of that name", flag.name))
		}
	}
	if len(args) > 2 {
		return usageError(cmd, errors.New("give at most a folder and an exercise"))
	}
	return nil
}

func newCodeInitCommand(f *flags) *cobra.Command {
	var cmd *cobra.Command
	cmd = f.newModeCommand("init FOLDER", "Write the exercises to a folder, or add the files that it lacks; no file is replaced",
		"  quiz code init exercises --language csharp",
		func(q *quiz.Quiz, ctx context.Context) error { return q.InitCode(ctx, cmd.Flags().Arg(0)) })
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || args[0] == "" {
			return usageError(cmd, errors.New("give one folder, as in: quiz code init exercises --language python"))
		}
		return nil
	}
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	return cmd
}
