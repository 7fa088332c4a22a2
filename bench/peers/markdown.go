package main

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/queuelab/bench"
)

const (
	figuresBegin = "<!-- figures: go run -C bench/peers . -->\n"
	figuresEnd   = "<!-- end of figures -->\n"
)

func replaceFigures(page []byte, figures string) ([]byte, error) {
	before, rest, _ := bytes.Cut(page, []byte(figuresBegin))
	_, after, found := bytes.Cut(rest, []byte(figuresEnd))
	if !found {
		return nil, fmt.Errorf("%s needs the lines %q and %q", pagePath, figuresBegin, figuresEnd)
	}
	return slices.Concat(before, []byte(figuresBegin+"\n"+figures+"\n"+figuresEnd), after), nil
}

// document is Markdown in the making.
type document struct{ strings.Builder }

func (d *document) table(heading, caption string, columns ...string) {
	fmt.Fprintf(d, "\n### %s\n\n%s\n\n", heading, caption)
	d.row(columns...)
	d.row(append([]string{"---"}, slices.Repeat([]string{"---:"}, len(columns)-1)...)...)
}

func (d *document) row(cells ...string) { fmt.Fprintf(d, "| %s |\n", strings.Join(cells, " | ")) }

// figure keeps two or three digits, as the rest is noise.
func figure(x float64) string {
	decimals := 0
	for scaled := x; scaled < 9.95 && decimals < 4; scaled *= 10 {
		decimals++
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

func (s spread) text(unit string) string {
	return fmt.Sprintf("%s%s (%s–%s)", figure(s.median), unit, figure(s.low), figure(s.high))
}

func (p *plan) markdown(machine string, missing []string) string {
	var d document
	fmt.Fprintf(&d, "Measured on %s. Each figure is the median of %d rounds, with the lowest and highest in brackets.\n",
		machine, p.rounds)
	for _, notice := range missing {
		fmt.Fprintf(&d, "\n%s\n", notice)
	}
	p.writeWorkloads(&d)
	p.writeShapes(&d)
	p.writeProduct(&d)
	p.writeIdleTime(&d)
	return d.String()
}

func (p *plan) writeWorkloads(d *document) {
	columns := []string{"Simulator"}
	for _, w := range p.workloads {
		columns = append(columns, w.name)
	}
	line := func(i int, cell func(row) string) {
		cells := []string{p.contenders[i].name}
		for _, w := range p.workloads {
			cells = append(cells, cell(w))
		}
		d.row(cells...)
	}
	d.table("Throughput", "Millions of messages a second, or of events for hold. In round trips every simulator plays the same\n"+
		"eight events a message. In the next column QueueLab still plays eight, and the others two.", columns...)
	for i := range p.contenders {
		line(i, func(w row) string { return w.trials[i].rate().text("") })
	}
	d.table("Against the baseline", "Speed over that of Go's `container/heap` in the same round.", columns...)
	for i := range p.contenders {
		if i != 1 {
			line(i, func(w row) string { return w.trials[i].against(w.trials[1]).text("×") })
		}
	}
}

func (p *plan) writeShapes(d *document) {
	columns := []string{"Workload"}
	for _, size := range holdSizes {
		columns = append(columns, size.name+" pending")
	}
	d.table("Awkward times", "QueueLab's speed over the baseline's.", columns...)
	for _, r := range p.shapes {
		cells := []string{r.name}
		for pair := range slices.Chunk(r.trials, 2) {
			cells = append(cells, pair[0].against(pair[1]).text("×"))
		}
		d.row(cells...)
	}
}

func (p *plan) writeProduct(d *document) {
	allocations := func(t *trial) string {
		return fmt.Sprintf("%.3f", float64(t.replies[0].Allocations)/float64(t.replies[0].Count))
	}
	d.table("Other paths", "Whole runs. Allocations include those that set a run up.",
		"Scenario", "Million messages a second", "Allocations a message")
	for _, r := range append([]row{{"round-trips", p.roundTrips.trials}, {"peek-lock", p.peekLock.trials}}, p.features...) {
		d.row(r.name, r.trials[0].rate().text(""), allocations(r.trials[0]))
	}

	d.table("Growth", "The same number of messages, with ten times as much of one thing.",
		"What grows", "Million messages a second, before", "Time a message, after over before", "Allocations a message, after")
	for _, r := range p.growth {
		d.row(r.name, r.trials[0].rate().text(""), r.trials[0].against(r.trials[1]).text("×"), allocations(r.trials[1]))
	}

	d.table("Growth of two things", "Two things grow together, such as faults and messages. All of `simulate run` is timed: loading,\n"+
		"the run, the report and the warnings. A ratio near 1 means that time follows the size.",
		"Shape", "Seconds, after", "Time for each unit of size, after over before")
	for _, r := range p.pairs {
		seconds := r.trials[1].over(func(_ int, r reply) float64 { return r.Seconds })
		d.row(r.name, figure(seconds.median), r.trials[0].against(r.trials[1]).text("×"))
	}

	d.table("Memory", "The process's peak resident memory, in one run.", "Scenario", "Messages", "Peak", "Bytes a message")
	memory := func(name string, t *trial) {
		r := t.replies[0]
		d.row(name, strconv.Itoa(r.Count), figure(r.peakBytes/(1<<20))+" MB", figure(r.peakBytes/float64(r.Count)))
	}
	memory("peek-lock", p.shortRun)
	memory("peek-lock", p.longRun)
	memory("all waiting, no consumer", p.waiting)
	memory("all waiting for a late consumer", p.lateConsumer)
}

func (p *plan) writeIdleTime(d *document) {
	d.table("Idle time", "160 Storage handlers poll a queue that gets one message a day.",
		"Days", "Seconds", fmt.Sprintf("Time over that of %d million round trips", bench.RoundTripMessages/1_000_000))
	seconds := p.idle.over(func(_ int, r reply) float64 { return r.Seconds })
	share := p.idle.over(func(round int, r reply) float64 {
		trips := p.roundTrips.trials[0].replies[round]
		return r.Seconds / (trips.Seconds * bench.RoundTripMessages / float64(trips.Count))
	})
	d.row(strconv.Itoa(p.idleDays), seconds.text(""), share.text("×"))
}
