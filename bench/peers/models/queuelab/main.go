// Command queuelab runs a trial on QueueLab. Besides the arguments of the Go baseline it takes "scenario YAML" and
// "shape NAME SIZE".
package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"

	"example.com/queuelab/bench"
	"example.com/queuelab/bench/internal/product"
	"example.com/queuelab/bench/internal/workload"
	"example.com/queuelab/bench/peers/internal/child"
	"example.com/queuelab/sim/model"
)

func main() {
	args := os.Args[1:]
	if len(args) == 2 && args[0] == "scenario" {
		child.Finish(timeJob(product.Job{Name: "scenario", YAML: args[1]}))
		return
	}
	if len(args) == 3 && args[0] == "shape" {
		child.Finish(timeShape(args[1], args[2]))
		return
	}
	child.Finish(child.Model{
		Hold:       workload.EngineHold,
		Timers:     workload.EngineTimers,
		PeekLock:   func(messages int) (child.Reply, error) { return timeJob(bench.PeekLock(messages)) },
		RoundTrips: func(messages int) (child.Reply, error) { return timeJob(bench.RoundTrips(messages)) },
	}.Run(args))
}

func timeShape(name, sizeText string) (child.Reply, error) {
	i := slices.IndexFunc(product.GrowthShapes, func(s product.GrowthShape) bool { return s.Name == name })
	size, err := strconv.Atoi(sizeText)
	if i < 0 || err != nil {
		return child.Reply{}, fmt.Errorf("there is no shape %s of size %s", name, sizeText)
	}
	shape := product.GrowthShapes[i]
	job, start := shape.Job(size), child.CPUSeconds()
	err = shape.Run(job)
	return child.Reply{Count: size, Seconds: child.CPUSeconds() - start}, err
}

func timeJob(job product.Job) (child.Reply, error) {
	scenario, err := job.Load()
	if err != nil {
		return child.Reply{}, err
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := child.CPUSeconds()
	result, err := product.Run(scenario)
	if err != nil {
		return child.Reply{}, err
	}
	seconds := child.CPUSeconds() - start
	runtime.ReadMemStats(&after)
	return child.Reply{
		Count:       product.Messages(result),
		Seconds:     seconds,
		Allocations: after.Mallocs - before.Mallocs,
		Outcome: workload.Outcome{
			Acknowledged: int(result.Metrics.Get(model.Acknowledged).Value),
			Completed:    int(result.Metrics.Get(model.Completed).Value),
			Deliveries:   int(result.Metrics.Get(model.Deliveries).Value),
			LatencyMean:  result.Metrics.Get(model.LatencyMean).Value,
		},
	}, nil
}
