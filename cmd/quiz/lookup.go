package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"example.com/queuelab/quiz"
)

func newLookupCommand(f *flags) *cobra.Command {
	return &cobra.Command{
		Use: "lookup [TERM...]", Short: "Explain a term, with its limits and defaults; or print the cheat sheet",
		Example: "  quiz lookup message size\n  quiz lookup dlq --lang th\n  quiz lookup                 the cheat sheet",
		ValidArgsFunction: func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			return quiz.CompleteTerm(args, typed), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			options := f.options()
			options.Width, _, _ = term.GetSize(int(os.Stdout.Fd())) // A pipe gives 0.
			return quiz.Lookup(options, strings.Join(args, " "))
		},
	}
}
