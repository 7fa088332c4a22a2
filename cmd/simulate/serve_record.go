package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"

	"example.com/queuelab/sim/kit/shell"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report"
	"example.com/queuelab/sim/report/trace"
	"example.com/queuelab/sim/serve"
)

// recordFlags are serve's --trace and -o.
type recordFlags struct {
	tracePath, reportPath string
	stderr                io.Writer

	traceFile  *os.File
	traceIsNew bool // open made the file, and no run has ended in it
	// An earlier trace and report are kept until the COMMAND has started.
	awaitsCommand atomic.Bool
	startTrace    func() error // acts once
	unwritten     *trace.Background
	reportFile    *output
	style         report.Style

	mutex  sync.Mutex // for these two, which are nil once the run is over: the services go on a little longer
	trace  *trace.Writer
	report *report.Served
}

func (f *recordFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.tracePath, "trace", "", "write every event to `FILE`, for explain --trace")
	cmd.Flags().StringVarP(&f.reportPath, "output", "o", "", "write a report to `FILE` at the end: .html, .md,\n.txt, .json or .csv")
}

// open refuses a path that cannot be written, and adds an observer to the config. It changes no file that exists.
func (f *recordFlags) open(cmd *cobra.Command, config *serve.Config) (err error) {
	f.stderr = cmd.ErrOrStderr()
	if err := f.checkPaths(cmd); err != nil {
		return err
	}
	if f.reportPath != "" {
		if f.style, err = (&studyFlags{output: f.reportPath}).style(cmd); err != nil {
			return err
		}
		if f.reportFile, err = createOutput(cmd, f.reportPath); err != nil {
			return err
		}
		f.report = report.NewServed(config.Scenario)
	}
	if f.tracePath != "" {
		if err := f.openTrace(); err != nil {
			return err
		}
	}
	if f.trace != nil || f.report != nil {
		config.Observers, config.OnCommandStart = append(config.Observers, f.observe), f.onCommandStart
		f.awaitsCommand.Store(cmd.ArgsLenAtDash() >= 0)
	}
	return nil
}

func (f *recordFlags) checkPaths(cmd *cobra.Command) error {
	valueOf := func(flag string) string { return cmd.Flag(flag).Value.String() }
	if f.tracePath == "-" || f.reportPath == "-" {
		return errors.New("serve writes a trace or a report only to a file, as in --trace run.jsonl -o report.html")
	}
	for _, output := range []string{f.tracePath, f.reportPath} {
		for _, input := range append([]string{valueOf("keys")}, cmd.Flags().Args()...) { // COMMAND's files too
			if err := refuseSameFile(input, output); err != nil {
				return err
			}
		}
	}
	return refuseSharedOutput(f.tracePath, f.reportPath, valueOf("ca-file"))
}

// openTrace replaces no file but an earlier trace. For explain, a flag of this name is an input.
func (f *recordFlags) openTrace() (err error) {
	info, statErr := os.Stat(f.tracePath)
	if statErr == nil && info.Mode().IsRegular() && info.Size() > 0 && !beginsAsTrace(f.tracePath) {
		return fmt.Errorf("--trace would overwrite %s, which is not a trace; name a new file", f.tracePath)
	}
	// Unlike a report, it is written in place, so that it can be read meanwhile and outlasts a killed server.
	f.traceFile, err = os.OpenFile(f.tracePath, os.O_WRONLY|os.O_CREATE, 0o666)
	if errors.Is(err, os.ErrNotExist) {
		err = fmt.Errorf("the folder %s does not exist", filepath.Dir(f.tracePath))
	}
	if err != nil {
		return fileError("write", f.tracePath, err)
	}
	f.traceIsNew, f.unwritten, f.startTrace = statErr != nil, trace.NewBackground(), sync.OnceValue(f.replaceTrace)
	f.trace = trace.NewWriter(f.unwritten)
	f.trace.Served = true
	return nil
}

// beginsAsTrace reads only a regular file, since a pipe would lose what is read.
func beginsAsTrace(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	first := make([]byte, len(trace.Beginning))
	_, _ = io.ReadFull(file, first)
	return bytes.Equal(first, []byte(trace.Beginning))
}

// begin starts to write the trace, once the services are up. A start that fails leaves an earlier trace as it was.
func (f *recordFlags) begin() error {
	if f.traceFile == nil || f.awaitsCommand.Load() {
		return nil
	}
	return f.startTrace()
}

func (f *recordFlags) replaceTrace() error {
	if info, err := f.traceFile.Stat(); err == nil && info.Mode().IsRegular() {
		if err := f.traceFile.Truncate(0); err != nil {
			return fileError("write", f.tracePath, err)
		}
	}
	f.unwritten.Start(f.traceFile, func(err error) {
		fmt.Fprintf(f.stderr, "warning: %s. The trace stops here, and the services go on.\n",
			text.Safe(fileError("write", f.tracePath, err).Error()))
	})
	return nil
}

func (f *recordFlags) observe(e model.Event) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	e = trace.WithoutSecrets(e)
	if f.trace != nil {
		f.trace.Observe(e)
	}
	if f.report != nil {
		f.report.Observe(e)
	}
}

func (f *recordFlags) onCommandStart() {
	f.awaitsCommand.Store(false)
	_ = f.begin() // finish reports a failure.
}

// finish ends the trace and writes the report. It must follow begin.
func (f *recordFlags) finish(server *serve.Server) error {
	f.mutex.Lock()
	tracer, served := f.trace, f.report
	f.trace, f.report = nil, nil
	f.mutex.Unlock()
	if f.awaitsCommand.Load() {
		return nil
	}
	result, err := server.Result() // Only now, so that no event is later than its end.

	var traceErr, reportErr error
	if tracer != nil {
		tracer.End(server.Now())
		f.traceIsNew = false
		if traceErr = f.startTrace(); traceErr == nil {
			traceErr = fileError("write all of", f.tracePath, cmp.Or(f.unwritten.Close(), f.traceFile.Close()))
		}
	}
	if served != nil && err == nil {
		reportErr = cmp.Or(served.Write(f.reportFile, f.style, result), f.reportFile.commit())
	}
	if tracer != nil && traceErr == nil {
		fmt.Fprintf(f.stderr, "\nTo see what happened: simulate explain --trace %s\n", text.Safe(shell.QuoteLocal(f.tracePath)))
	}
	if served != nil && err == nil && reportErr == nil {
		fmt.Fprintf(f.stderr, "The report is in %s\n", text.Safe(f.reportPath))
	}
	return errors.Join(traceErr, reportErr)
}

// close removes the new trace of a start that failed.
func (f *recordFlags) close() {
	if f.traceFile != nil {
		f.traceFile.Close()
	}
	if f.traceIsNew {
		os.Remove(f.tracePath)
	}
}
