package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/kit/doctest"
)

// A cat of a file that is not there yet makes it. The quiz's commands are run by cmd/quiz.
func TestTheManualsTranscriptsAreReal(t *testing.T) {
	for _, page := range []string{
		"../README.md", "commands.md", "design-review.md", "explain.md", "filters.md", "import.md", "reports.md", "warnings.md",
	} {
		t.Run(filepath.Base(page), func(t *testing.T) {
			folder := t.TempDir()
			for _, step := range doctest.Steps(t, doctest.Read(t, page)) {
				switch words := doctest.Words(step.Command); words[0] {
				case "quiz":
				case "cat":
					path := filepath.Join(folder, words[1])
					if content, err := os.ReadFile(path); err == nil {
						assert.Regexp(t, step.Pattern(), string(content), step.Command)
					} else {
						require.NoError(t, os.WriteFile(path, []byte(step.Output), 0o666))
					}
				default:
					assert.Regexp(t, step.Pattern(), doctest.Run(t, folder, step.Command, ""), step.Command)
				}
			}
		})
	}
}

func TestTheManualNamesEveryCommandAndFlag(t *testing.T) {
	manual := doctest.Read(t, "commands.md", "reports.md")
	for _, cmd := range newRootCommand().Commands() {
		assert.Contains(t, manual, "| `"+cmd.Name())
		if name := cmd.Name(); name == "run" || name == "sweep" || name == "choose" || name == "serve" {
			cmd.Flags().VisitAll(func(flag *pflag.Flag) { assert.Contains(t, manual, "`--"+flag.Name) })
		}
	}
}
