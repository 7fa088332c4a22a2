package study

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/model"
)

// Plan says what a sweep tries and what it looks for.
type Plan struct {
	Variants []string
	Axes     []Axis
	Require  []model.Expectation
	Goal     *Goal // nil: the first point that qualifies is the best
	// Resolve returns a variant's checked scenario with one value from each axis. It is called from several goroutines.
	Resolve func(variant string, values []string) (*model.Scenario, error)
}

// Goal is what the best point has least of, or most.
type Goal struct {
	Metric   model.Metric
	Path     string // if not "", the value on this axis is the goal instead of a metric
	Maximize bool
}

// Sweep is the result of a [Plan].
type Sweep struct {
	Plan
	Prices *Prices
	// Scenario is the first point's, for what all points share, such as the title.
	Scenario *model.Scenario
	Points   []Point // by variant, then by each axis in turn; the last axis changes fastest
	// Best qualifies and does best on the goal; of equals, it is the first. It is nil if no point qualifies, or if the
	// plan has neither a goal nor a requirement.
	Best *Point
	// Closest is set if no point qualifies.
	Closest *Point
	// PassedOver has the points that meet the requirements and would rank ahead of Best, but for an objection. The
	// best on the goal is first.
	PassedOver []*Point
}

// Point is one variant with one value from each axis.
type Point struct {
	Variant            string
	Values             []string
	Checks             []Check // one for each requirement
	Overloaded         bool
	OverloadedEntities []string
	SendersOverloaded  bool
	// FailedShare is the [Failures] that no requirement bounds, as a share of the offered messages.
	FailedShare  float64
	Objection    Objection     // only if the plan has a goal or a requirement
	End          time.Duration // of the first replication
	Replications int
	estimates    []Estimate
}

// Estimate returns the mean of one of the variant's metrics.
func (p *Point) Estimate(m model.Metric) Estimate { return p.estimates[m] }

// Meets reports whether the point meets every requirement.
func (p *Point) Meets() bool {
	return !slices.ContainsFunc(p.Checks, func(c Check) bool { return !c.OK })
}

// Run checks every point's scenario, and only then runs them all. Options.Observe is not used.
func (p Plan) Run(ctx context.Context, options Options) (*Sweep, error) {
	s := &Sweep{Plan: p, Prices: options.prices()}
	if err := s.makePoints(); err != nil {
		return nil, err
	}
	// Scenarios are resolved again for each run: keeping 100,000 of them would take more memory than the runs do.
	firstJobs := make([]int, len(s.Points)+1)
	err := InOrder(ctx, len(s.Points), func(_ context.Context, i int) (*model.Scenario, error) {
		return s.resolve(&s.Points[i])
	}, func(i int, scenario *model.Scenario) {
		if i == 0 {
			s.Scenario = scenario
		}
		firstJobs[i+1] = firstJobs[i] + replications(scenario)
	})
	if err != nil {
		return nil, err
	}
	if err := s.runPoints(ctx, firstJobs, options); err != nil {
		return nil, err
	}
	if err := s.chooseBest(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Sweep) makePoints() error {
	count := len(s.Variants)
	for i, axis := range s.Axes {
		if slices.ContainsFunc(s.Axes[:i], func(a Axis) bool { return strings.EqualFold(a.Path, axis.Path) }) {
			return fmt.Errorf("%s is varied twice; give all its values in one list", axis.Path)
		}
		if len(axis.Values) > 0 && count > maxSweepPoints/len(axis.Values) {
			return errTooManyPoints
		}
		count *= len(axis.Values)
	}
	if count == 0 {
		return errors.New("the sweep has no points")
	}
	if s.Goal != nil && s.Goal.Path != "" {
		if i := s.goalAxis(); i < 0 {
			return fmt.Errorf("%s is not a setting that is varied", s.Goal.Path)
		} else if _, ok := s.Axes[i].Numbers(); !ok {
			return fmt.Errorf("the values of %s are not numbers of one kind, so none is the least or the most", s.Goal.Path)
		}
	}
	s.Points = make([]Point, count)
	for i := range s.Points {
		values, rest := make([]string, len(s.Axes)), i
		for a, axis := range slices.Backward(s.Axes) {
			values[a], rest = axis.Values[rest%len(axis.Values)], rest/len(axis.Values)
		}
		s.Points[i] = Point{Variant: s.Variants[rest], Values: values}
	}
	return nil
}

func (s *Sweep) resolve(p *Point) (*model.Scenario, error) {
	scenario, err := s.Resolve(p.Variant, p.Values)
	if err != nil {
		return nil, s.inPoint(p, err)
	}
	_, err = s.requirementsOn(scenario)
	return scenario, s.inPoint(p, err)
}

// requirementsOn spells the entities that the requirements name as a scenario does.
func (s *Sweep) requirementsOn(scenario *model.Scenario) ([]model.Expectation, error) {
	requirements := slices.Clone(s.Require)
	for i, r := range requirements {
		if r.Entity == "" {
			continue
		}
		var names []string
		for _, e := range scenario.Entities() {
			if e.Kind != model.TopicEntity {
				names = append(names, e.Name)
			}
		}
		found := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, r.Entity) })
		if found < 0 {
			const maxNames = 8
			if len(names) > maxNames {
				names = append(names[:maxNames], "...")
			}
			return nil, fmt.Errorf("a requirement names %q, which is not a queue or subscription here; there are: %s",
				r.Entity, strings.Join(names, ", "))
		}
		requirements[i].Entity = names[found]
	}
	return requirements, nil
}

// runPoints runs each replication as a job of its own. Point i's jobs start at firstJobs[i].
func (s *Sweep) runPoints(ctx context.Context, firstJobs []int, options Options) error {
	type finished struct {
		job
		scenario *model.Scenario
		result   *model.Result
	}
	total := firstJobs[len(s.Points)]
	var current *Variant
	return InOrder(ctx, total, func(ctx context.Context, i int) (f finished, err error) {
		next, _ := slices.BinarySearch(firstJobs, i+1)
		f.job = job{next - 1, i - firstJobs[next-1]}
		point := &s.Points[f.index]
		f.scenario, err = s.Resolve(point.Variant, point.Values)
		if err == nil {
			f.result, err = s.Prices.replicate(ctx, f.scenario, f.replication, nil, nil)
		}
		if err == nil {
			err = s.Goal.checkCost(f.scenario, f.result)
		}
		return f, s.inPoint(point, err)
	}, func(i int, f finished) {
		if f.replication == 0 {
			current = &Variant{Scenario: f.scenario}
		}
		current.add(f.result)
		if i+1 == firstJobs[f.index+1] {
			s.summarize(&s.Points[f.index], current)
		}
		options.progress(i+1, total)
	})
}

// summarize stores the results of a point's replications.
func (s *Sweep) summarize(p *Point, v *Variant) {
	requirements, _ := s.requirementsOn(v.Scenario) // Run has checked them.
	p.Checks, p.FailedShare = v.check(requirements), failedShare(v, requirements)
	p.Overloaded, p.OverloadedEntities, p.SendersOverloaded = v.Overloaded(), v.OverloadedEntities(), v.SendersOverloaded()
	p.End, p.Replications = v.First.End, v.Replications
	metrics := model.AllMetrics()
	p.estimates = make([]Estimate, len(metrics))
	for _, m := range metrics {
		p.estimates[m] = v.Estimate("", m)
	}
}

func (s *Sweep) inPoint(p *Point, err error) error {
	if err == nil {
		return nil
	}
	var where []string
	if len(s.Variants) > 1 {
		where = append(where, "variant "+p.Variant)
	}
	for i, axis := range s.Axes {
		// An error in the value itself names it already.
		if setting := axis.Path + "=" + p.Values[i]; !strings.HasPrefix(err.Error(), setting+":") {
			where = append(where, setting)
		}
	}
	if where == nil {
		return err
	}
	return fmt.Errorf("with %s: %w", strings.Join(where, ", "), err)
}

func (s *Sweep) goalAxis() int {
	return slices.IndexFunc(s.Axes, func(a Axis) bool { return strings.EqualFold(a.Path, s.Goal.Path) })
}
