package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// printOutcomes gives two lines for each twin, and the events of those that differ.
func printOutcomes(outcomes []*outcome, verbose bool) error {
	differing := 0
	for _, o := range outcomes {
		verdict := "ok  "
		if !o.agrees() {
			verdict = "FAIL"
			differing++
		}
		fmt.Printf("%s %s: %d events, from %v early to %v late (%v allowed)\n     %s\n",
			verdict, o.name, o.events, o.early, o.comparison.late, o.twin.late, o.countsSideBySide())
		printLines(o.differences)
		if verbose || !o.agrees() {
			printLines(o.timeline())
		}
	}
	if differing > 0 {
		return fmt.Errorf("%d of %d twins differ", differing, len(outcomes))
	}
	fmt.Printf("All %d twins agree. Counts are simulated/real.\n", len(outcomes))
	return nil
}

func printLines(lines []string) {
	const most = 150
	for _, line := range lines[:min(len(lines), most)] {
		fmt.Println("       " + line)
	}
	if len(lines) > most {
		fmt.Printf("       and %d more\n", len(lines)-most)
	}
}

// countsSideBySide leaves out the counts that are 0 in both runs.
func (o *outcome) countsSideBySide() string {
	var parts []string
	realCounts := o.count(o.real.history)
	for i, simulated := range o.count(o.simulated) {
		if simulated.value != 0 || realCounts[i].value != 0 {
			parts = append(parts, fmt.Sprintf("%s %d/%d", simulated.name, simulated.value, realCounts[i].value))
		}
	}
	return strings.Join(parts, ", ")
}

// timeline has the simulated events on the left, and on the right the real ones and the processor's errors.
func (o *outcome) timeline() []string {
	type row struct {
		at              time.Duration
		simulated, real string
	}
	var rows []row
	for _, e := range o.simulated {
		rows = append(rows, row{at: e.At, simulated: o.nameOf(e)})
	}
	for _, e := range o.real.history {
		rows = append(rows, row{at: e.At, real: o.nameOf(e)})
	}
	for _, r := range o.real.errors {
		rows = append(rows, row{at: seconds(r.At), real: "(" + r.Detail + ")"})
	}
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.at, b.at) })
	lines := []string{fmt.Sprintf("%7s  %-44s %s", "seconds", "simulated", "real")}
	for _, r := range rows {
		if r.simulated != "" || r.real != "" {
			lines = append(lines, strings.TrimRight(fmt.Sprintf("%7.3f  %-44s %s", r.at.Seconds(), r.simulated, r.real), " "))
		}
	}
	return lines
}
