// Package study runs variants, replications and sweeps on all cores, and works out means, intervals and cost.
//
// Its results do not depend on the number of cores: runs are independent, and are added up in a fixed order.
package study

import (
	"context"
	"errors"
	"fmt"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/model"
)

// Options adjust how a study is run. The zero value is ready to use.
type Options struct {
	Prices *Prices // nil: DefaultPrices
	// Progress is told of each finished run, from one goroutine.
	Progress func(done, total int)
	// Observe is asked for a listener to each variant's first replication, and may return nil. Observed runs take place
	// one after another, in order. The listener gets the announcements too.
	Observe func(*model.Scenario) func(model.Event)
	// Observed is told of the end of each observed run.
	Observed func(*model.Result)
	// Overhear is as Observe, but leaves the runs in parallel: the listeners of different variants must share nothing.
	// They may miss idle polls; see [sim.SkipIdlePolls].
	Overhear func(variant int) func(model.Event)
}

// Comparison is a scenario's variants, run on the same random draws.
type Comparison struct {
	Variants []*Variant
	Prices   *Prices
}

// Missed counts the expectations that were not met.
func (c *Comparison) Missed() int {
	missed := 0
	for _, v := range c.Variants {
		for _, check := range v.Checks {
			if !check.OK {
				missed++
			}
		}
	}
	return missed
}

// Compare runs every replication of every variant, and checks each variant's expectations against its means.
func Compare(ctx context.Context, variants []*model.Scenario, options Options) (*Comparison, error) {
	if len(variants) == 0 {
		return nil, errors.New("there is no variant to run")
	}
	c := &Comparison{Prices: options.prices()}
	var jobs []job
	for i, s := range variants {
		c.Variants = append(c.Variants, &Variant{Scenario: s})
		if options.Observe != nil {
			result, err := c.Prices.replicate(ctx, s, 0, options.Observe(s), options.overhear(job{i, 0}))
			if err != nil {
				return nil, inVariant(s, len(variants), err)
			}
			c.Variants[i].add(result)
			if options.Observed != nil {
				options.Observed(result)
			}
		}
		for r := c.Variants[i].Replications; r < replications(s); r++ {
			jobs = append(jobs, job{i, r})
		}
	}
	err := InOrder(ctx, len(jobs), func(ctx context.Context, i int) (*model.Result, error) {
		s := variants[jobs[i].index]
		result, err := c.Prices.replicate(ctx, s, jobs[i].replication, nil, options.overhear(jobs[i]))
		return result, inVariant(s, len(variants), err)
	}, func(i int, result *model.Result) {
		c.Variants[jobs[i].index].add(result)
		options.progress(i+1, len(jobs))
	})
	if err != nil {
		return nil, err
	}
	for _, v := range c.Variants {
		v.setChecks(v.Scenario.Expect)
	}
	return c, nil
}

// job is one run: a replication of the variant, or of the point of a sweep, at an index.
type job struct{ index, replication int }

func replications(s *model.Scenario) int { return max(s.Replications, 1) }

// replicationSeed keeps the first replication the run that the seed alone gives. The others are drawn, not counted up,
// so that seeds 1 and 2 share none of them.
func replicationSeed(seed uint64, replication int) uint64 {
	if replication == 0 {
		return seed
	}
	return uint64(engine.NewStream(seed, "replication").Draw(uint64(replication), 0)) >> 11 // exact in JSON
}

// Run is [sim.Run], with the costs in the result filled in at the built-in prices.
func Run(ctx context.Context, s *model.Scenario, seed uint64, options ...sim.Option) (*model.Result, error) {
	return DefaultPrices().run(ctx, s, seed, options...)
}

func (p *Prices) run(ctx context.Context, s *model.Scenario, seed uint64, options ...sim.Option) (*model.Result, error) {
	result, err := sim.Run(ctx, s, seed, options...)
	if err != nil {
		return nil, err
	}
	Reclaim(result)
	result.Metrics.Set(model.Cost, p.Cost(s, result))
	if result.Metrics.Get(model.Cost).Known {
		result.Metrics.Set(model.ComputeCost, pricedCompute(s, result))
	}
	result.Metrics.Set(model.CostPerMillion, p.costPerMillion(s, result))
	return result, nil
}

// replicate runs replication n of a scenario, counted from 0. The listeners, those of [Options], may be nil.
func (p *Prices) replicate(ctx context.Context, s *model.Scenario, n int, observe, overhear func(model.Event)) (*model.Result, error) {
	options := []sim.Option{sim.SkipIdlePolls()}
	if observe != nil {
		options = []sim.Option{sim.ObserveAll(observe)}
	}
	if overhear != nil {
		options = append(options, sim.ObserveAll(overhear))
	}
	seed := replicationSeed(s.Seed, n)
	result, err := p.run(ctx, s, seed, options...)
	if err != nil && n > 0 {
		return nil, fmt.Errorf("replication %d (seed %d): %w", n+1, seed, err)
	}
	return result, err
}

func inVariant(s *model.Scenario, variants int, err error) error {
	if err == nil || variants == 1 {
		return err
	}
	return fmt.Errorf("variant %s: %w", s.Variant, err)
}

func (o Options) prices() *Prices {
	if o.Prices == nil {
		return DefaultPrices()
	}
	return o.Prices
}

func (o Options) overhear(j job) func(model.Event) {
	if o.Overhear == nil || j.replication > 0 {
		return nil
	}
	return o.Overhear(j.index)
}

func (o Options) progress(done, total int) {
	if o.Progress != nil {
		o.Progress(done, total)
	}
}
