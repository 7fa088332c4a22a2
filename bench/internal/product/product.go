// Package product holds the workloads that go through the whole of QueueLab: loader, clients, broker, ledger and metrics.
package product

import (
	"context"
	"fmt"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/model"
)

// Job is a scenario to time. Its expectations show that it did the work that its name says.
type Job struct {
	Name string
	YAML string
}

// Load checks the job's scenario.
func (j Job) Load() (*model.Scenario, error) {
	file, err := scenarios.Parse(j.Name, []byte(j.YAML))
	if err != nil {
		return nil, err
	}
	return file.Resolve("default")
}

// Run runs a scenario, and fails if it misses an expectation.
func Run(scenario *model.Scenario) (*model.Result, error) {
	result, err := sim.Run(context.Background(), scenario, scenario.Seed)
	if err != nil {
		return nil, err
	}
	for _, want := range scenario.Expect {
		if got, ok := want.Check(result); !ok {
			return nil, fmt.Errorf("%v is %v, want %s", want.Metric, got.Value, want.Text)
		}
	}
	return result, nil
}

// Messages returns how many messages a run was offered.
func Messages(result *model.Result) int { return int(result.Metrics.Get(model.Offered).Value) }
