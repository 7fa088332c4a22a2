// Command peers times QueueLab and other simulators turn about, checks that they do the same work, and writes the
// tables of docs/performance.md and their chart. It needs Linux. From the top of the repository:
//
//	go run -C bench/peers .
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"

	"example.com/queuelab/bench/internal/machine"
)

// Paths from this folder, in which go run -C starts the command.
const (
	profilePath = "../../cmd/simulate/default.pgo"
	pagePath    = "../../docs/performance.md"
	chartPath   = "../../docs/images/performance.svg"
)

func main() {
	quick := flag.Bool("quick", false, "run each workload once, briefly, and write no file")
	requireAll := flag.Bool("require-all", false, "fail if a peer is not installed")
	flag.Parse()

	err := errors.New("measuring needs Linux; elsewhere, use go test ./bench -bench . from the top of the repository")
	if runtime.GOOS == "linux" {
		err = compare(*quick, *requireAll)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "peers:", err)
		os.Exit(1)
	}
}

func compare(quick, requireAll bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	page, err := os.ReadFile(pagePath)
	if err != nil {
		return fmt.Errorf("run this as go run -C bench/peers . from the top of the repository: %w", err)
	}
	buildDir, err := os.MkdirTemp("", "queuelab-peers")
	if err != nil {
		return err
	}
	defer os.RemoveAll(buildDir)

	contenders, missing, err := findContenders(ctx, buildDir)
	if err != nil {
		return err
	}
	for _, notice := range missing {
		fmt.Fprintln(os.Stderr, notice)
	}
	if requireAll && len(missing) > 0 {
		return errors.New("a peer is missing")
	}

	effort := fullEffort
	if quick {
		effort = quickEffort
	}
	p := newPlan(contenders, effort)
	if err := p.run(ctx); err != nil {
		return err
	}
	tables, chart := p.markdown(machine.Describe(), missing), p.chart()
	fmt.Print(tables)
	page, err = replaceFigures(page, tables)
	if err != nil || quick {
		return err
	}
	return errors.Join(os.WriteFile(pagePath, page, 0o666), os.WriteFile(chartPath, chart, 0o666))
}
