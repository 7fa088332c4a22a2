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
	late      time.Duration // how much later than the simulated event a real one may be
	simulated history
	missed    []string // how the simulated run falls short of its file
	plan      plan
}

// The bounds on the time of a real event. Scenarios keep each deadline a second or more from whatever it races with.
const (
	// mayBeEarly covers the jitter of a few retries or renewals (SB-RETRY-2, SB-PROC-4).
	mayBeEarly = 500 * time.Millisecond
	// mayBeLate covers a busy machine, and the round trips that open a connection and a link. A simulated client makes none.
	mayBeLate = time.Second
)

// A scenario whose client opens many links says so in a comment, such as "# May be 2s late, because ...".
var lateComment = regexp.MustCompile(`(?m)^# May be (\S+) late, because `)

func loadTwin(ctx context.Context, path string) (*twin, error) {
	file, err := scenarios.Open(path)
	if err != nil {
		return nil, err
	}
	t := &twin{name: strings.TrimSuffix(filepath.Base(path), ".yaml"), late: mayBeLate}
	if len(file.Variants) != 1 {
		return nil, fmt.Errorf("%s: a twin has no variants", path)
	}
	if t.scenario, err = file.Resolve(file.Variants[0]); err != nil {
		return nil, err
	}
	if match := lateComment.FindStringSubmatch(file.Source); match != nil {
		if t.late, err = time.ParseDuration(match[1]); err != nil {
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
	for _, e := range t.simulated {
		if name := t.nameOf(e); name != "" && e.At+t.late >= t.scenario.Until {
			t.missed = append(t.missed, fmt.Sprintf("%s is at %v, so the real one could come after until", name, e.At))
		}
	}
	t.plan, err = newPlan(t.scenario, offers)
	t.plan.Twin = t.name
	return err
}

// takes reports whether the consumers use receive-and-delete.
func (t *twin) takes() bool {
	return len(t.scenario.Consumers) > 0 && t.scenario.Consumers[0].Mode == model.ReceiveAndDelete
}
