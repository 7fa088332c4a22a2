package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"

	"example.com/queuelab/bench"
	"example.com/queuelab/bench/internal/product"
	"example.com/queuelab/bench/internal/workload"
)

// effort says how long to measure.
type effort struct {
	rounds      int
	holdSeconds float64
	divisor     int // Of every number of messages, and of the sizes that grow.
	idleDays    int
}

var (
	fullEffort  = effort{rounds: 5, holdSeconds: 0.5, divisor: 1, idleDays: bench.DaysInYear}
	quickEffort = effort{rounds: 1, holdSeconds: 0.02, divisor: 20, idleDays: 2}
)

const (
	roundTripsName = "Round trips"
	twoEventsName  = "Two events"
)

var holdSizes = []struct {
	name    string
	pending int
}{{"10", 10}, {"1k", 1000}, {"100k", 100_000}, {"1M", 1_000_000}}

// row is a line of a table, or a panel of the chart.
type row struct {
	name   string
	trials []*trial
}

// plan holds every trial, arranged as the tables show them.
type plan struct {
	effort
	contenders []contender

	roundTrips, peekLock row // A trial for each contender.

	workloads []row // Those two, and each size of hold.
	shapes    []row // For each hold size, QueueLab's trial and the baseline's.
	features  []row // One trial.
	growth    []row // A size, and ten times it.
	pairs     []row // The same, for shapes in which two things grow.
	idle      *trial

	// Memory barely varies, so these run once.
	shortRun, longRun, waiting, lateConsumer *trial
}

func newPlan(contenders []contender, e effort) *plan {
	p := &plan{effort: e, contenders: contenders}
	p.planWorkloads()
	p.planShapes()
	p.planProduct()
	return p
}

func (c contender) peekLock(messages int) *trial {
	return c.trial("peek-lock", checkPeekLock(messages), "peek-lock", strconv.Itoa(messages))
}

func (p *plan) planWorkloads() {
	p.roundTrips.name, p.peekLock.name = roundTripsName, twoEventsName
	for _, c := range p.contenders {
		trips := c.roundTrips / p.divisor
		p.roundTrips.trials = append(p.roundTrips.trials,
			c.trial("round trips", checkRoundTrips(trips), "round-trips", strconv.Itoa(trips)))
		p.peekLock.trials = append(p.peekLock.trials, c.peekLock(c.peekLocks/p.divisor))
	}
	p.workloads = []row{p.roundTrips, p.peekLock}
	for _, size := range holdSizes {
		hold := row{name: "Hold " + size.name}
		for _, c := range p.contenders {
			hold.trials = append(hold.trials,
				c.trial(hold.name, checkHold(size.pending), "hold", strconv.Itoa(size.pending), fmt.Sprint(p.holdSeconds)))
		}
		p.workloads = append(p.workloads, hold)
	}
}

// planShapes needs no checks: a test in package bench shows that both sides reach the very same clock.
func (p *plan) planShapes() {
	add := func(name, kind string, shape workload.Shape) {
		r := row{name: name}
		for _, size := range holdSizes {
			for _, c := range p.contenders[:2] {
				r.trials = append(r.trials,
					c.trial(name, nil, kind, strconv.Itoa(size.pending), fmt.Sprint(p.holdSeconds/2), strconv.Itoa(int(shape))))
			}
		}
		p.shapes = append(p.shapes, r)
	}
	for _, shape := range []workload.Shape{workload.Bursty, workload.Bimodal, workload.AllEqual} {
		add(shape.String(), "hold", shape)
	}
	add("timers", "timers", workload.Exponential)
}

// planProduct leaves the checks to the scenarios' own expectations.
func (p *plan) planProduct() {
	queueLab, messages := p.contenders[0], 500_000/p.divisor
	trialOf := func(job product.Job) *trial { return queueLab.trial(job.Name, nil, "scenario", job.YAML) }
	for _, job := range product.Features(messages / 2) {
		p.features = append(p.features, row{job.Name, []*trial{trialOf(job)}})
	}
	for _, d := range product.Dimensions {
		size := d.Size / p.divisor
		p.growth = append(p.growth, row{
			fmt.Sprintf("%s, %d to %d", d.Name, size, 10*size),
			[]*trial{trialOf(d.Job(size, messages)), trialOf(d.Job(10*size, messages))},
		})
	}
	for _, shape := range product.GrowthShapes {
		size := max(shape.Size/p.divisor, shape.Size/10)
		trialAt := func(size int) *trial { return queueLab.trial(shape.Name, nil, "shape", shape.Name, strconv.Itoa(size)) }
		p.pairs = append(p.pairs, row{fmt.Sprintf("%s, %d to %d", shape.Name, size, 10*size), []*trial{trialAt(size), trialAt(10 * size)}})
	}
	p.shortRun, p.longRun = queueLab.peekLock(1_000_000/p.divisor), queueLab.peekLock(10_000_000/p.divisor)
	p.waiting = trialOf(product.Waiting(3_000_000 / p.divisor))
	p.lateConsumer = trialOf(bench.LateConsumer(3_000_000 / p.divisor))
	p.idle = trialOf(bench.IdleDays(p.idleDays))
}

func (p *plan) run(ctx context.Context) error {
	var trials []*trial
	for _, r := range slices.Concat(p.workloads, p.shapes, p.features, p.growth, p.pairs) {
		trials = append(trials, r.trials...)
	}
	trials = append(trials, p.idle)
	for round := 1; round <= p.rounds; round++ {
		fmt.Fprintf(os.Stderr, "round %d of %d\n", round, p.rounds)
		if round == p.rounds {
			trials = append(trials, p.shortRun, p.longRun, p.waiting, p.lateConsumer)
		}
		for _, t := range trials {
			if err := t.run(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}
