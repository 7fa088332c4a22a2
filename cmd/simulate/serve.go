package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/azurefiles"
	"example.com/queuelab/scenarios/command"
	"example.com/queuelab/sim/kit/shell"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/serve"
)

type serveFlags struct {
	scenarioFlags
	config           serve.Config
	record           recordFlags
	azure            azurefiles.Options
	queues           []string
	keysPath, caPath string
	watch            serveWatch
}

func newServeCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve [flags] [FILE...] [-- COMMAND...]",
		Short: "Serve both services to Azure's own SDKs",
		Long: `Serves a Service Bus namespace and a Storage account on Azure's protocols, and
prints their connection strings. It is a lab: all state is in memory.
Ctrl-C stops it, with a summary of what happened.

The entities come from one scenario (a file, a built-in name or -), or from
files that import reads, such as the Service Bus emulator's Config.json.
With no FILE, there is an empty Standard namespace and an empty account.

After --, a COMMAND runs against fresh services. The exit code is the command's
if that fails, and otherwise 1 if the run misses the scenario's expect.
It gets SERVICEBUS_CONNECTION_STRING, AZURE_STORAGE_CONNECTION_STRING,
QUEUELAB_URL and, for TLS, QUEUELAB_CA_FILE. That certificate is also added to
SSL_CERT_FILE, REQUESTS_CA_BUNDLE and NODE_EXTRA_CA_CERTS. Java reads none of
those, nor do Go and .NET on macOS and Windows: give them the file yourself.

The scenario's faults act on real clients, which they name command:

  faults:
    - {crash: command, at: 5s, down: 1s}
    - {disconnect: command, at: 10s}

QUEUELAB_URL is an HTTP API for tests. It takes and gives JSON:

  POST /skip    {"by": "5m"}               brings every deadline nearer
  POST /faults  {"disconnect": "command"}  causes a fault
  POST /done    {"id": "order-1"}          reports that a message's work is done
  POST /reset                              begins a new run
  GET  /metrics                            gives the figures so far

On loopback it takes the emulators' published keys. On any other address it
takes only the keys that it makes at the start, or those of a --keys file:

  rules:
    - {name: sender, rights: [Send], key: "KEY"}
  storage: {account: lab, key: "KEY IN BASE64"}`,
		Example: `  simulate serve --queue orders
  simulate serve --queue orders --watch -- python consumer.py
  simulate serve crash.yaml --simulate shop --trace run.jsonl -- dotnet run
  simulate serve Config.json
  simulate serve --queue orders --set servicebus.tier=premium
  simulate serve Config.json --port 0 --storage-port 0 -- npm test`,
		DisableFlagsInUseLine: true,
		ValidArgsFunction:     completeServe,
		RunE:                  f.serve,
	}
	flags, c := cmd.Flags(), &f.config
	flags.SortFlags = false
	flags.StringArrayVar(&f.queues, "queue", nil, "add the Service Bus queue `NAME`; may be repeated")
	flags.StringArrayVar(&c.Simulate, "simulate", nil, "play the scenario's producer or consumer `NAME`;\nmay be repeated")
	f.watch.register(cmd)
	f.registerChanges(cmd)
	flags.Lookup("variant").Usage = "serve the variant `NAME` (default: the first)"
	flags.StringVar(&f.azure.Namespace, "namespace", "", "from Azure's files, only the namespace `NAME`")
	flags.StringVar(&f.azure.StorageAccount, "storage-account", "", "from Azure's files, only the account `NAME`")
	flags.IntVar(&c.Port, "port", serve.DefaultPort, "Service Bus's `PORT`; 0 picks one")
	flags.IntVar(&c.AdminPort, "admin-port", serve.DefaultAdminPort,
		"a second `PORT` for the admin API and /health;\n0 if --port is 0")
	flags.IntVar(&c.StoragePort, "storage-port", serve.DefaultStoragePort, "Storage's `PORT`; 0 picks one")
	flags.IntVar(&c.ControlPort, "control-port", 0, "the `PORT` of QUEUELAB_URL (default: a free one)")
	flags.StringVar(&c.Host, "host", serve.DefaultHost, "listen on this `ADDRESS`")
	flags.StringVar(&f.keysPath, "keys", "", "take the keys in this `FILE`")
	flags.StringVar(&f.caPath, "ca-file", "", "write the certificate to trust for TLS to `FILE`")
	flags.StringArrayVar(&c.TLSNames, "tls-name", nil, "add `NAME` to the certificate; may be repeated")
	flags.BoolVar(&c.NoThrottle, "no-throttle", false,
		"lift Azure's limits on the rate of calls, and\nthe wait for a deleted Storage queue's name")
	f.record.register(cmd)
	for _, name := range []string{
		"queue", "set", "namespace", "storage-account", "port", "admin-port", "storage-port", "control-port", "simulate", "tls-name",
	} {
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.NoFileCompletions)
	}
	hosts := []string{
		cobra.CompletionWithDesc(serve.DefaultHost, "only this computer"), cobra.CompletionWithDesc("0.0.0.0", "other computers too"),
	}
	_ = cmd.RegisterFlagCompletionFunc("host", cobra.FixedCompletions(hosts, cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.MarkFlagFilename("keys", "yaml", "yml", "json")
	return cmd
}

// completeServe offers scenarios for the first FILE, and leaves other files and COMMAND to the shell.
func completeServe(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	// Cobra parses the line with a -- of its own, so ArgsLenAtDash cannot tell.
	if len(args) > 0 || slices.Contains(os.Args[:len(os.Args)-1], "--") {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return completeScenarios(cmd, args, prefix)
}

func (f *serveFlags) serve(cmd *cobra.Command, args []string) error {
	paths, child, err := splitCommand(cmd, args)
	if err != nil {
		return err
	}
	notes, err := f.readFiles(cmd, paths)
	if err != nil {
		return err
	}
	if err := serve.CheckCrashes(f.config.Scenario, child != nil); err != nil {
		return err
	}
	if err := f.watch.prepare(cmd, &f.config, paths, child); err != nil {
		return err
	}
	var authority *output
	if f.caPath != "" {
		if authority, err = createAuthorityFile(cmd, f.caPath); err != nil {
			return err
		}
	}
	if f.config.Port == 0 && !cmd.Flags().Changed("admin-port") {
		f.config.AdminPort = 0
	}
	f.config.ParseFault = scenarios.ParseFault
	notices := newFaultNotices(cmd.ErrOrStderr())
	if !f.watch.isOn { // Its screen tells them.
		f.config.Observers = append(f.config.Observers, notices.observe)
	}
	if err := f.record.open(cmd, &f.config); err != nil {
		return err
	}
	defer f.record.close()
	f.record.stderr = f.watch.afterScreen(f.record.stderr)
	server, err := serve.Start(f.config)
	if err != nil {
		return err
	}
	defer server.Close()
	if err := f.record.begin(); err != nil {
		return err
	}
	signals := takeInterrupts() // Before any sign that it is ready.
	if authority != nil {
		_, _ = authority.Write(server.Authority()) // commit reports a failure.
		if err := authority.commit(); err != nil {
			return err
		}
	}

	// The services go on if nobody reads these lines, so errors in writing them are dropped.
	out, last := cmd.OutOrStdout(), "Ready. Press Ctrl-C to stop."
	if child != nil {
		out = cmd.ErrOrStderr()
		last = "Running " + text.Safe(shell.QuoteLocal(child.Args[0])) + ", with these strings in its environment.\n"
	}
	fmt.Fprintln(out, server.Welcome(textWidth(out)))
	writeNotes(cmd.ErrOrStderr(), notes)
	fmt.Fprintln(out, last)
	ctx, signals, err := f.watch.open(cmd.Context(), server, notes, signals)
	if err != nil {
		return err
	}
	defer f.watch.restore()
	notices.start()
	isJudged, err := awaitEnd(ctx, server, child, signals)
	err = f.watch.endRun(server, err)
	notices.stop()
	summary, summaryErr := server.Summary()
	if summaryErr == nil {
		fmt.Fprint(f.watch.afterScreen(out), "\n"+summary.Text(textWidth(out)))
		if missed := summary.Missed(); isJudged && missed > 0 {
			summaryErr = command.Missed("the run missed " + text.Plural(missed, "expectation"))
		}
	}
	recordErr := f.record.finish(server)
	f.watch.close(server)
	return cmp.Or(recordErr, err, summaryErr)
}

// awaitEnd returns when the run ends. With no command, Ctrl-C is the usual way to stop, so expect does not then decide the exit code.
func awaitEnd(ctx context.Context, server *serve.Server, child *exec.Cmd, signals <-chan os.Signal) (isJudged bool, err error) {
	if child != nil {
		return true, server.Run(ctx, child, signals)
	}
	select {
	case <-server.Over():
		return true, nil
	case <-signals:
	case <-ctx.Done():
	}
	return false, nil
}

// splitCommand returns the arguments before --, and the command after it, if there is one.
func splitCommand(cmd *cobra.Command, args []string) (paths []string, child *exec.Cmd, err error) {
	switch dash := cmd.ArgsLenAtDash(); dash {
	case -1:
		return args, nil, nil
	case len(args):
		return nil, nil, usageError(cmd, errors.New("a command must follow --, as in: simulate serve -- npm test"))
	default:
		if child, err = serve.FindCommand(args[dash], args[dash+1:]...); err != nil {
			return nil, nil, err
		}
		child.Stdin, child.Stdout, child.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
		return args[:dash], child, nil
	}
}

func writeNotes(w io.Writer, notes []string) {
	for _, note := range notes {
		const lead = "note: "
		fmt.Fprintln(w, lead+strings.Join(text.Wrap(text.Safe(note), textWidth(w)-len(lead)), "\n"+text.Repeat(" ", len(lead))))
	}
	if len(notes) > 0 {
		fmt.Fprintln(w)
	}
}
