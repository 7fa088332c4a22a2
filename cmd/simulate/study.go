package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/report"
	"example.com/queuelab/sim/study"
)

// studyFlags are the flags of the commands that write a report.
type studyFlags struct {
	scenarioFlags
	format, output string
}

func (f *studyFlags) register(cmd *cobra.Command, outputUsage string, formats ...string) {
	f.scenarioFlags.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.replications, "replications", "", "average `N` runs, and give 95% intervals")
	flags.StringVar(&f.format, "format", "", "`FORMAT`: "+text.List(formats, "or"))
	flags.StringVarP(&f.output, "output", "o", "", outputUsage)
	registerPrices(cmd, &f.prices)
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
}

func (f *studyFlags) registerAllFormats(cmd *cobra.Command) {
	f.register(cmd, "write to `FILE`, whose extension picks the format", "text", "json", "csv", "md", "html")
}

func (f *studyFlags) style(cmd *cobra.Command) (style report.Style, err error) {
	byExtension, known := report.FormatOf(f.output)
	if extension := filepath.Ext(f.output); !known && extension != "" && f.format == "" {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: %s is not a format, so the file will hold plain text; "+
			"the others are .json, .csv, .md and .html\n", text.Safe(extension))
	}
	style.Format, err = report.ParseFormat(cmp.Or(f.format, string(byExtension), string(report.Text)))
	if err != nil {
		return style, fmt.Errorf("--format: %w", err)
	}
	if isStandardStream(f.output) {
		style.Width, style.Color = textWidth(cmd.OutOrStdout()), wantsColor(cmd.OutOrStdout())
	}
	return style, nil
}

// textOrJSON is the --format of a command that has only those two.
type textOrJSON string

func (f *textOrJSON) register(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(f), "format", "text", "`FORMAT`: text or json")
}

func (f textOrJSON) isJSON() (bool, error) {
	format, _ := report.ParseFormat(string(f))
	if format != report.Text && format != report.JSON {
		return false, fmt.Errorf("--format is text or json, not %q", f)
	}
	return format == report.JSON, nil
}

func registerPrices(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "prices", "", "take prices from `FILE`; see simulate prices")
}

// readPrices reads the file of --prices. With no path, it returns the built-in prices.
func readPrices(path string) (*study.Prices, error) {
	if path == "" {
		return study.DefaultPrices(), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fileError("read", path, err)
	}
	defer file.Close()
	return study.ReadPrices(path, file)
}

// refuseOverwriting returns an error if an output is the scenario's file or the prices file.
func (f *studyFlags) refuseOverwriting(scenario string, outputs ...string) error {
	for _, output := range outputs {
		for _, input := range []string{scenario, f.prices} {
			if err := refuseSameFile(input, output); err != nil {
				return err
			}
		}
	}
	return nil
}
