package main

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/model"
)

// twin is one scenario, and its simulated run.
type twin struct {
	name      string
	scenario  *model.Scenario
	bound     time.Duration // how far apart the two runs may have an event
	simulated history
	missed    []string // the file's expectations that the simulated run does not meet
	plan      plan
}

// defaultBound covers a slow machine. Scenarios keep their deadlines at least this far from whatever they race with.
const defaultBound = time.Second

// A scenario in which timing decides more says so in a comment: "# Bound: 2s, because ...".
var boundComment = regexp.MustCompile(`(?m)^# Bound: (\S+), because `)

func loadTwin(ctx context.Context, path string) (*twin, error) {
	file, err := scenarios.Open(path)
	if err != nil {
		return nil, err
	}
	t := &twin{name: strings.TrimSuffix(filepath.Base(path), ".yaml"), bound: defaultBound}
	if len(file.Variants) != 1 {
		return nil, fmt.Errorf("%s: a twin has no variants", path)
	}
	if t.scenario, err = file.Resolve(file.Variants[0]); err != nil {
		return nil, err
	}
	if match := boundComment.FindStringSubmatch(file.Source); match != nil {
		if t.bound, err = time.ParseDuration(match[1]); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	if err := t.simulate(ctx); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func (t *twin) simulate(ctx context.Context) error {
	var offers []model.Event
	result, err := sim.Run(ctx, t.scenario, t.scenario.Seed, sim.Observe(func(e model.Event) {
		if e.Kind == model.EventOffer {
			e.Fields = e.Fields.Clone()
			offers = append(offers, e)
		}
		t.simulated = append(t.simulated, e)
	}))
	if err != nil {
		return err
	}
	// The real run is compared with these counts, so they must be the ones that a user sees.
	for _, c := range t.count(t.simulated) {
		if metric, ok := model.MetricNamed(c.name); ok && result.Metrics.Get(metric).Value != float64(c.value) {
			return fmt.Errorf("the harness counts %s as %d, and the simulator as %v", c.name, c.value, result.Metrics.Get(metric).Value)
		}
	}
	for _, e := range t.scenario.Expect { // They show that the twin does what its title says.
		if got, ok := e.Check(result); !ok {
			t.missed = append(t.missed, fmt.Sprintf("expected %v %s, simulated %v", e.Metric, e.Text, got.Value))
		}
	}
	t.plan, err = newPlan(t.scenario, offers)
	return err
}

// takes reports whether the consumers use receive-and-delete.
func (t *twin) takes() bool {
	return len(t.scenario.Consumers) > 0 && t.scenario.Consumers[0].Mode == model.ReceiveAndDelete
}
