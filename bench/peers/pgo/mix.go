package main

import (
	"context"
	"io"
	"time"

	"example.com/queuelab/bench"
	"example.com/queuelab/bench/internal/product"
	"example.com/queuelab/bench/internal/workload"
	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/command"
	"example.com/queuelab/sim/report"
	"example.com/queuelab/sim/study"
)

// mix is what a program is trained on.
type mix []part

// part is work that is repeated until it has had its share of the time.
type part struct {
	percent time.Duration
	work    func() error
}

func (m mix) play(length time.Duration) error {
	for _, p := range m {
		for start := time.Now(); time.Since(start) < length*p.percent/100; {
			if err := p.work(); err != nil {
				return err
			}
		}
	}
	return nil
}

// simulateMix gives the published benchmark a small share, so that users' scenarios gain as much as it does.
func simulateMix() mix {
	const messages = 100_000
	return mix{
		{40, reportBuiltIns},
		{45, runAll(product.Features(messages)...)},
		{15, runAll(bench.RoundTrips(5 * messages))},
	}
}

// reportBuiltIns does the work of simulate report: every variant, with its stories and its page.
func reportBuiltIns() error {
	site, files := command.Site{Format: report.HTML}, []io.Writer{io.Discard}
	for _, entry := range scenarios.Catalogue() {
		file, err := scenarios.Open(entry.Name)
		if err != nil {
			return err
		}
		selection, err := command.Select(file, command.Request{Name: entry.Name})
		if err == nil {
			err = selection.Resolve()
		}
		if err != nil {
			return err
		}
		site.Selections, files = append(site.Selections, selection), append(files, io.Discard)
	}
	return site.Write(context.Background(), files, study.Options{}, func(int, int) {})
}

func runAll(jobs ...product.Job) func() error {
	return func() error {
		for _, job := range jobs {
			scenario, err := job.Load()
			if err == nil {
				_, err = product.Run(scenario)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}

// baselineMix is the very workloads that the baseline is measured on, which can only favour it.
func baselineMix() mix {
	const messages, events = 100_000, 300_000
	return mix{
		{40, func() error { workload.HeapRoundTrips(messages); return nil }},
		{20, func() error { workload.HeapPeekLock(messages); return nil }},
		{40, func() error {
			for _, pending := range []int{10, 1000, 100_000} {
				workload.HeapHold(pending, workload.Exponential).Fire(events)
				workload.HeapTimers(pending).Fire(events / 4)
			}
			return nil
		}},
	}
}
